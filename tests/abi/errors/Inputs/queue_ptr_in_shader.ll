define amdgpu_cs void @f() {
  %pointer = call ptr addrspace(4) @llvm.amdgcn.queue.ptr()
  store volatile ptr addrspace(4) %pointer, ptr addrspace(3) null
  ret void
}
