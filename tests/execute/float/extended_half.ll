; A load that takes over a sign extension still feeds the half that is read from the extended value's low bits.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 1 --arg 'u32[2]=0xc000' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 1 --arg 'u32[2]=0xc000' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --grid 1 --arg 'u32[2]=0xc000' --print 0 | FileCheck %s

; -2.0 extends to 0xffffc000, and doubles to 0xc400.
; CHECK: = 4294950912 50176{{$}}
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %id
  %bits = load i16, ptr addrspace(1) %at
  %extended = sext i16 %bits to i32
  %low = trunc i32 %extended to i16
  %x = bitcast i16 %low to half
  %twice = fadd half %x, %x
  store i32 %extended, ptr addrspace(1) %p
  %second = getelementptr i32, ptr addrspace(1) %p, i32 1
  store half %twice, ptr addrspace(1) %second
  ret void
}
