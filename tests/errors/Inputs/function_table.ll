@table = private addrspace(1) constant { i64, ptr } { i64 8, ptr @f }
@outer = private addrspace(1) constant ptr addrspace(1) @table

define internal void @f() {
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  store ptr addrspace(1) @outer, ptr addrspace(1) %out
  ret void
}
