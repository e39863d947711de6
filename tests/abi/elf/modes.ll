; The mode bits of RSRC1, and the LDS blocks of RSRC2, which an HSA runtime fills in itself.
; RUN: wavelift compile %s --mcpu gfx803 --emit obj | wavelift inspect - --descriptors | FileCheck %s -DRSRC2=0x0 -DLDS=1028
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-- --emit obj | wavelift inspect - --descriptors \
; RUN:   | FileCheck %s -DRSRC2=0x18000 -DLDS=1536
; RUN: wavelift compile %s --mcpu gfx600 --mtriple amdgcn-- --mattr +trap-handler --emit obj | wavelift inspect - --descriptors \
; RUN:   | FileCheck %s -DRSRC2=0x28040 -DLDS=1280

; CHECK-LABEL: defaults:
; CHECK: rsrc1 0xaf0000
define amdgpu_kernel void @defaults() { ret void }

; CHECK-LABEL: flushes_floats:
; CHECK: rsrc1 0xac0000
define amdgpu_kernel void @flushes_floats() "denormal-fp-math-f32"="preserve-sign,preserve-sign" { ret void }

; CHECK-LABEL: flushes_results:
; CHECK: rsrc1 0xa50000
define amdgpu_kernel void @flushes_results() "denormal-fp-math"="preserve-sign,ieee" { ret void }

; CHECK-LABEL: no_ieee_no_clamp:
; CHECK: rsrc1 0xf0000
define amdgpu_kernel void @no_ieee_no_clamp() "amdgpu-ieee"="false" "amdgpu-dx10-clamp"="false" { ret void }

@lds = internal addrspace(3) global [1028 x i8] poison, align 4

; CHECK-LABEL: uses_lds:
; CHECK: rsrc2 [[RSRC2]]{{$}}
; CHECK: lds-bytes [[LDS]]{{$}}
define amdgpu_kernel void @uses_lds() {
  store volatile i32 0, ptr addrspace(3) @lds
  ret void
}
