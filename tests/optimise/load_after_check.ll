; The callee traps on an index that is out of range, so the invariant load after it must stay in the loop.
; RUN: not wavelift run %s --mcpu gfx900 --verify --grid 1 --arg u32[1] --arg u32[4]=1 --arg u32=100000000 2>&1 \
; RUN:   | FileCheck %s
; CHECK: s_trap

define internal void @check(i32 %index) noinline {
  %is_valid = icmp ult i32 %index, 4
  br i1 %is_valid, label %valid, label %invalid
invalid:
  call void @llvm.trap()
  unreachable
valid:
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) %steps, i32 %index) {
entry:
  %at = getelementptr i32, ptr addrspace(4) %steps, i32 %index
  br label %loop
loop:
  %sum = phi i32 [0, %entry], [%next, %loop]
  call void @check(i32 %index)
  %step = load i32, ptr addrspace(4) %at
  %next = add i32 %sum, %step
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  store i32 %next, ptr addrspace(1) %out
  ret void
}
