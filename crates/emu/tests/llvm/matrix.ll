; Each product uses the one before in another way: as C, as a factor, and through the vector unit. With three rounds
; and 1.0 in every element, %narrow holds 4, 8 and then 12, %wide ends at 2 * (4 + 8 + 12), and each lane stores 76.
define amdgpu_kernel void @products(ptr addrspace(1) %data, i32 %rounds) "amdgpu-flat-work-group-size"="64,64" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr float, ptr addrspace(1) %data, i32 %id
  %one = load float, ptr addrspace(1) %place
  br label %loop

loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %narrow.old = phi <4 x float> [ zeroinitializer, %entry ], [ %narrow, %loop ]
  %wide.old = phi <16 x float> [ zeroinitializer, %entry ], [ %wide, %loop ]
  %narrow = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %one, float %one, <4 x float> %narrow.old, i32 0, i32 0, i32 0)
  %factor = extractelement <4 x float> %narrow, i32 0
  %wide = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float %one, float %factor, <16 x float> %wide.old, i32 0, i32 0, i32 0)
  %next = add i32 %round, 1
  %is.done = icmp eq i32 %next, %rounds
  br i1 %is.done, label %exit, label %loop

exit:
  %last = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(
      <4 x half> splat (half 1.0), <4 x half> splat (half 1.0), <4 x float> %narrow, i32 0, i32 0, i32 0)
  %left = extractelement <16 x float> %wide, i32 5
  %right = extractelement <4 x float> %last, i32 1
  %sum = fadd float %left, %right
  store float %sum, ptr addrspace(1) %place
  ret void
}
