; Work that is the same in every lane runs on the scalar unit, and leaves EXEC alone.
; RUN: wavelift compile %s --mcpu gfx803 --verify | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 --verify | FileCheck %s

; CHECK-LABEL: {{^}}arithmetic:
; CHECK-NOT: {{v_(mul|xor|lshr|add|cmp|cndmask)|(flat|global)_load}}
; CHECK: s_mul_i32
; CHECK-NOT: {{v_(mul|xor|lshr|add|cmp|cndmask)|(flat|global)_load}}
; CHECK: s_endpgm
define amdgpu_kernel void @arithmetic(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %a) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %at = getelementptr i32, ptr addrspace(4) %in, i32 %group
  %loaded = load i32, ptr addrspace(4) %at
  %product = mul i32 %loaded, %a
  %shifted = lshr i32 %product, %group
  %mixed = xor i32 %shifted, %a
  %is.small = icmp ult i32 %mixed, 100
  %result = select i1 %is.small, i32 %mixed, i32 %group
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; The counter and the coefficients are scalar although the sum is not. Nothing writes the coefficients before the end.
; CHECK-LABEL: {{^}}loop:
; CHECK-NOT: {{exec|(flat|global)_load}}
; CHECK: s_cbranch_scc
; CHECK-NOT: {{exec|(flat|global)_load}}
; CHECK: s_endpgm
define amdgpu_kernel void @loop(ptr addrspace(1) %out, ptr addrspace(1) %coefficients, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %horner
horner:
  %i = phi i32 [ 0, %entry ], [ %next, %horner ]
  %before = phi i32 [ 0, %entry ], [ %sum, %horner ]
  %at = getelementptr i32, ptr addrspace(1) %coefficients, i32 %i
  %coefficient = load i32, ptr addrspace(1) %at
  %scaled = mul i32 %before, %id
  %sum = add i32 %scaled, %coefficient
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, %n
  br i1 %stays, label %horner, label %done
done:
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %out.to
  ret void
}

; A divergent branch does not make the values within it divergent.
; CHECK-LABEL: {{^}}within_a_branch:
; CHECK-DAG: exec
; CHECK-DAG: s_mul_i32
; CHECK: s_endpgm
define amdgpu_kernel void @within_a_branch(ptr addrspace(1) %out, i32 %a, i32 %b) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %enters = icmp ult i32 %id, %a
  br i1 %enters, label %then, label %done
then:
  %product = mul i32 %a, %b
  store i32 %product, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
