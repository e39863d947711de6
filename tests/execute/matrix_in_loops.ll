; RUN: wavelift run %s --mcpu gfx90a --verify --grid 128 --block 128 --arg 'f32[128]' --arg u32=3 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --grid 128 --block 128 --arg 'f32[128]' --arg u32=3 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx950 --verify --grid 128 --block 128 --arg 'f32[128]' --arg u32=3 --print 0 \
; RUN:   --max-vgprs 40 | FileCheck %s

; Each product of ones adds 2. Only the first wave multiplies in the loop, where %old lives on although a product
; accumulates on it. So %old ends at 4 or 0, %sums at 6 or 0, and %last at 8 or 2.
; CHECK: arg0[0] = 864.0 864.0
; CHECK: arg0[64] = 200.0 200.0
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %rounds) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is.first.wave = icmp ult i32 %id, 64
  br label %loop

loop:
  %round = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = phi <16 x float> [ zeroinitializer, %entry ], [ %sums, %latch ]
  br i1 %is.first.wave, label %multiply, label %latch

multiply:
  %new = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float 1.0, float 1.0, <16 x float> %old, i32 0, i32 0, i32 0)
  br label %latch

latch:
  %sums = phi <16 x float> [ %old, %loop ], [ %new, %multiply ]
  %next = add i32 %round, 1
  %has.more = icmp ult i32 %next, %rounds
  br i1 %has.more, label %loop, label %exit

exit:
  %last = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float 1.0, float 1.0, <16 x float> %sums, i32 0, i32 0, i32 0)
  %ones = extractelement <16 x float> %old, i32 3
  %tens = extractelement <16 x float> %sums, i32 7
  %hundreds = extractelement <16 x float> %last, i32 15
  %low = call float @llvm.fma.f32(float %tens, float 10.0, float %ones)
  %digits = call float @llvm.fma.f32(float %hundreds, float 100.0, float %low)
  %place = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %digits, ptr addrspace(1) %place
  ret void
}
