; One compile lists all that is unsupported, in every kernel, and each kind once.
;
; RUN: not wavelift compile %s --mcpu gfx900 --emit hsaco -o %t 2>&1 | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

declare i32 @elsewhere()

define amdgpu_kernel void @first(ptr addrspace(1) %out, double %x) {
  ; CHECK: error: unsupported: a call to 'elsewhere'
  %a = call i32 @elsewhere()
  ; CHECK-NOT: error: unsupported: a call to 'elsewhere'
  %b = call i32 @elsewhere()
  ; CHECK: error: unsupported: the intrinsic llvm.sin on double
  %c = call double @llvm.sin.f64(double %x)
  store double %c, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @second(ptr addrspace(8) %buffer) {
  ; CHECK-NOT: error: unsupported: a call to 'elsewhere'
  %a = call i32 @elsewhere()
  ; CHECK: error: unsupported: the intrinsic `llvm.fabs.of.another.kind`
  %b = call float @llvm.fabs.of.another.kind(float 1.0)
  ; CHECK: error: unsupported: the intrinsic llvm.amdgcn.raw.ptr.buffer.atomic.fadd on gfx900, which lacks it for float
  %c = call float @llvm.amdgcn.raw.ptr.buffer.atomic.fadd.f32(float %b, ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  ; CHECK: error: unsupported: the intrinsic llvm.amdgcn.raw.ptr.buffer.load with the cache policy 0x100
  %d = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 0, i32 0, i32 256)
  ; CHECK: error: unsupported: the intrinsic llvm.set.rounding on gfx900, which lacks rounding mode 4
  call void @llvm.set.rounding(i32 4)
  ; CHECK-NOT: error
  ret void
}
