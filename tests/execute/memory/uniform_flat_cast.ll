; A flat pointer whose low word is in a VGPR, though the same in every lane, is still uniform.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 1 --arg 'u32[1]=3' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 1 --arg 'u32[1]=3' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --verify --grid 1 --arg 'u32[1]=3' --print 0 | FileCheck %s

; CHECK: = 1{{$}}
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %array = alloca [8 x i32], addrspace(5)
  %loaded = load volatile i32, ptr addrspace(1) %p
  %index = and i32 %loaded, 7
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %index
  %start = addrspacecast ptr addrspace(5) %array to ptr
  %inner = addrspacecast ptr addrspace(5) %element to ptr
  %is_later = icmp ugt ptr %inner, %start
  %result = zext i1 %is_later to i32
  store i32 %result, ptr addrspace(1) %p
  ret void
}
