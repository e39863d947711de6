define amdgpu_kernel void @f() {
  %pointer = call ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr()
  store volatile ptr addrspace(4) %pointer, ptr addrspace(3) null
  ret void
}
