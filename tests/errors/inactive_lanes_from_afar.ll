; The lanes that were inactive in another block have not kept the value that was set for them.
;
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %lane, i32 0)
  %is.odd = trunc i32 %lane to i1
  br i1 %is.odd, label %odd, label %done
odd:
  %other = call i32 @llvm.amdgcn.ds.swizzle(i32 %all, i32 1055)
  ; CHECK: error: unsupported: whole-wave code that needs llvm.amdgcn.set.inactive from another block
  ; CHECK: %kept = call
  %kept = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %other)
  store i32 %kept, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
