declare i32 @llvm.amdgcn.workitem.id.x()

; out[1 + i] = 0 + 1 + ... + (i - 1), and out[0] gets the total. llc makes one atomic and a scan across the wave of it.
define amdgpu_kernel void @scan(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %before = atomicrmw add ptr addrspace(1) %out, i32 %id syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}
  %place = getelementptr [1 x i32], ptr addrspace(1) %out, i32 1, i32 %id
  store i32 %before, ptr addrspace(1) %place
  ret void
}
