; Storage classes, hexadecimal integers, byte types, newer flags, and directives that only LLVM's own tools read.
; RUN: wavelift run %s --mcpu gfx900 --grid 1 --arg f32[3] --print 0 | FileCheck %s

@half = dllexport addrspace(1) constant b32 u0x3F000000
@unused = external dllimport addrspace(1) global i32
declare dllimport void @imported()

; CHECK: arg0[0] = -1.0 0.5 4.0
define dllexport amdgpu_kernel void @k(ptr addrspace(1) nofreeobj %p) prefalign(64) {
  %minus = sitofp nsz i32 s0xFF to float
  store float %minus, ptr addrspace(1) %p

  %second = getelementptr b32, ptr addrspace(1) %p, i32 1
  %bytes = bitcast ptr addrspace(1) %second to b64
  %again = bitcast b64 %bytes to ptr addrspace(1)
  %value = load b32, ptr addrspace(1) @half
  store b32 %value, ptr addrspace(1) %again

  %start = ptrtoaddr ptr addrspace(1) %p to i64
  %end = ptrtoaddr ptr addrspace(1) %second to i64
  %size = sub i64 %end, %start
  %four = uitofp nnan nneg i64 %size to float
  %flat = addrspacecast nonnull ptr addrspace(1) %p to ptr
  %third = getelementptr float, ptr %flat, i32 2
  %old = atomicrmw fadd ptr %third, float %four monotonic, !atomic.ignore.denormal.mode !{}
  ret void

  uselistorder ptr addrspace(1) %second, { 1, 0 }
}

^0 = module: (path: "k.o", hash: (0, 0, 0, 0, 0))
^1 = blockcount: 0
