; A call's result arrives in v0, but must stay in one register while other lanes may read it, across another call.
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 4 --arg 'u32[4]' --print 0 2>&1 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --verify --grid 4 --arg 'u32[4]' --print 0 2>&1 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --grid 4 --arg 'u32[4]' --print 0 2>&1 | FileCheck %s

; CHECK-NOT: warning
; CHECK: arg0[0] = 0 129 0 147
define internal i32 @triple(i32 %x) noinline {
  %result = mul i32 %x, 3
  ret i32 %result
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start = add i32 %id, 10
  %first = call i32 @triple(i32 %start)
  %is_odd = trunc i32 %id to i1
  br i1 %is_odd, label %odd, label %exit
odd:
  %second = call i32 @triple(i32 %first)
  %of_inactive = call i32 @llvm.amdgcn.readlane.i32(i32 %first, i32 0)
  %sum = add i32 %second, %of_inactive
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %at
  br label %exit
exit:
  ret void
}
