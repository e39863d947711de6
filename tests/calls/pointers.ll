; Lanes call different entries of a table. A table that nothing uses is left out, with its function.
; RUN: wavelift run %s --mcpu gfx600 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1150 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix ASM

; CHECK: arg0[0] = 0 101 4 103 16 105 36 107
; ASM-NOT: unused
@steps = internal addrspace(4) constant [2 x ptr] [ptr @square, ptr @add_lane]
@unused_table = internal addrspace(4) constant ptr @unused

define internal i32 @square(i32 %x) {
  %result = mul i32 %x, %x
  ret i32 %result
}

define internal i32 @add_lane(i32 %x) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %result = add i32 %lane, 100
  ret i32 %result
}

define internal void @unused() {
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %index = and i32 %lane, 1
  %entry = getelementptr ptr, ptr addrspace(4) @steps, i32 %index
  %step = load ptr, ptr addrspace(4) %entry
  %result = call i32 %step(i32 %lane)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}
