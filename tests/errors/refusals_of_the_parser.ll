; What the parser refuses is listed together with what the translator does, in the order of the text, each kind once.
;
; RUN: not wavelift compile %s --mcpu gfx900 --emit hsaco -o %t 2>&1 | FileCheck %s --implicit-check-not=error:

; CHECK: error: thread-local variables are not supported
@own = thread_local(localexec) addrspace(1) global i32 0

declare i32 @elsewhere()

; CHECK: error: the calling convention `ptx_kernel` is not supported
define ptx_kernel void @k(ptr addrspace(1) %p, ptr %address) {
entry:
  ; CHECK: error: type fp128 has no size on this target
  %a = load fp128, ptr addrspace(1) %p
  %b = fadd fp128 %a, 0xL00000000000000003FFF000000000000
  store fp128 %b, ptr addrspace(1) %p
  ; CHECK: error: unsupported: an intrinsic on fp128
  %c = call fp128 @llvm.sqrt.f128(fp128 %b)
  ; CHECK: error: unsupported: a call to 'elsewhere'
  %d = call i32 @elsewhere()
  ; CHECK: error: scalable vectors are not supported
  %e = load <vscale x 2 x i32>, ptr addrspace(1) %p
  ; CHECK: error: unknown scope "block"
  fence syncscope("block") acquire
  fence syncscope("block") release
  ; CHECK: error: `indirectbr` is not supported
  indirectbr ptr %address, [label %next]
next:
  %x = phi double [ 1.0, %entry ]
  ; CHECK: error: unsupported: the intrinsic llvm.sin on double
  %y = call double @llvm.sin.f64(double %x)
  store double %y, ptr addrspace(1) %p
  ret void
}
