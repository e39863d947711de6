; The direction of a `memmove` depends on the whole of each address, also where a flat one turns out to be global.
; RUN: wavelift run %s --mcpu gfx900 --verify --arg 'u8[8]=iota' --arg u32=4 --print 0 | FileCheck %s

; CHECK: arg0[0] = 0 3 4 5 6 5 6 7
define amdgpu_kernel void @move_down(ptr %bytes, i32 %length) {
  %global = addrspacecast ptr %bytes to ptr addrspace(1)
  %to = getelementptr i8, ptr addrspace(1) %global, i32 1
  %from = getelementptr i8, ptr %bytes, i32 3
  call void @llvm.memmove.p1.p0.i32(ptr addrspace(1) %to, ptr %from, i32 %length, i1 false)
  ret void
}
