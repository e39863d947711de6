; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  ; CHECK: error: unsupported: the intrinsic llvm.amdgcn.mul.i24 for i64{{$}}
  %product = call i64 @llvm.amdgcn.mul.i24.i64(i32 %x, i32 %x)
  store i64 %product, ptr addrspace(1) %out
  ret void
}
