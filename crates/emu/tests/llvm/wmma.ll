; A is all twos, and each element of B is the number of its column. So each element of D is 1 + 16 * 2 * that number.
define amdgpu_kernel void @product(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %column = and i32 %id, 15
  %number = uitofp i32 %column to half
  %first = insertelement <FACTORS x half> poison, half %number, i32 0
  %b = shufflevector <FACTORS x half> %first, <FACTORS x half> poison, <FACTORS x i32> zeroinitializer
  %d = call <SUMS x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(
      <FACTORS x half> splat (half 2.0), <FACTORS x half> %b, <SUMS x float> splat (float 1.0))
  %place = getelementptr <SUMS x float>, ptr addrspace(1) %data, i32 %id
  store <SUMS x float> %d, ptr addrspace(1) %place
  ret void
}
