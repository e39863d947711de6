; How the four attributes set the budget. A value that cannot be met silently gives the default.
; RUN: wavelift compile %s --mcpu gfx803 | FileCheck %s --match-full-lines --check-prefixes=CHECK,NEW
; RUN: wavelift compile %s --mcpu gfx803 --abi classic | FileCheck %s --match-full-lines --check-prefixes=CHECK,OLD

; A group of 1024 work-items needs 4 waves on each SIMD.
; CHECK-LABEL: bare:
; CHECK: ; AllocatableVGPRs: 64
define amdgpu_kernel void @bare() { ret void }

; CHECK-LABEL: small_group:
; CHECK: ; AllocatableVGPRs: 256
define amdgpu_kernel void @small_group() "amdgpu-flat-work-group-size"="1,256" { ret void }

; CHECK-LABEL: middling_group:
; CHECK: ; AllocatableVGPRs: 128
define amdgpu_kernel void @middling_group() "amdgpu-flat-work-group-size"="257,257" { ret void }

; CHECK-LABEL: reversed_sizes:
; CHECK: ; AllocatableVGPRs: 64
define amdgpu_kernel void @reversed_sizes() "amdgpu-flat-work-group-size"="128,64" { ret void }

; CHECK-LABEL: no_work_items:
; CHECK: ; AllocatableVGPRs: 64
define amdgpu_kernel void @no_work_items() "amdgpu-flat-work-group-size"="0,64" { ret void }

; CHECK-LABEL: fewer_waves_than_the_group:
; CHECK: ; NumVGPRsForWavesPerEU: 1
; CHECK: ; AllocatableVGPRs: 64
define amdgpu_kernel void @fewer_waves_than_the_group() "amdgpu-waves-per-eu"="2,2" { ret void }

; CHECK-LABEL: too_many_waves:
; CHECK: ; AllocatableVGPRs: 64
define amdgpu_kernel void @too_many_waves() "amdgpu-waves-per-eu"="8,11" { ret void }

; CHECK-LABEL: least_waves_only:
; CHECK: ; NumVGPRsForWavesPerEU: 1
; CHECK: ; AllocatableVGPRs: 32
define amdgpu_kernel void @least_waves_only() "amdgpu-waves-per-eu"="8" { ret void }

@lds = internal addrspace(3) global [32768 x i8] poison, align 4

; Two groups of four waves fit in the LDS.
; CHECK-LABEL: much_lds:
; NEW:      ; NumSGPRsForWavesPerEU: 102
; NEW-NEXT: ; NumVGPRsForWavesPerEU: 85
; OLD:      ; NumVGPRsForWavesPerEU: {{[12]}}
; CHECK:    ; Occupancy: 2
define amdgpu_kernel void @much_lds() "amdgpu-flat-work-group-size"="1,256" {
  store volatile i32 0, ptr addrspace(3) @lds
  ret void
}

; The count includes the reserved SGPRs.
; CHECK-LABEL: sgprs:
; CHECK: ; AllocatableSGPRs: 28
define amdgpu_kernel void @sgprs() "amdgpu-num-sgpr"="30" { ret void }

; CHECK-LABEL: sgprs_all_reserved:
; CHECK: ; AllocatableSGPRs: 102
define amdgpu_kernel void @sgprs_all_reserved() "amdgpu-num-sgpr"="2" { ret void }

; CHECK-LABEL: sgprs_above_the_most:
; NEW: ; AllocatableSGPRs: 62
; OLD: ; AllocatableSGPRs: 78
define amdgpu_kernel void @sgprs_above_the_most() "amdgpu-num-sgpr"="90" "amdgpu-waves-per-eu"="10"
    "amdgpu-flat-work-group-size"="1,64" { ret void }

; CHECK-LABEL: sgprs_below_the_least:
; CHECK: ; AllocatableSGPRs: 102
define amdgpu_kernel void @sgprs_below_the_least() "amdgpu-num-sgpr"="30" "amdgpu-waves-per-eu"="4,4" { ret void }

; CHECK-LABEL: vgprs:
; CHECK: ; AllocatableVGPRs: 20
define amdgpu_kernel void @vgprs() "amdgpu-num-vgpr"="20" { ret void }

; LLVM 22 clamps a count that the classic rules drop.
; CHECK-LABEL: vgprs_below_the_least:
; NEW: ; AllocatableVGPRs: 49
; OLD: ; AllocatableVGPRs: 64
define amdgpu_kernel void @vgprs_below_the_least() "amdgpu-num-vgpr"="20" "amdgpu-waves-per-eu"="4,4" { ret void }

; CHECK-LABEL: vgprs_above_the_most:
; CHECK: ; AllocatableVGPRs: 64
define amdgpu_kernel void @vgprs_above_the_most() "amdgpu-num-vgpr"="100" { ret void }

; Only v0 is left, in which the work-item id arrives.
; CHECK-LABEL: no_vgprs:
; NEW: ; AllocatableVGPRs: 1
; OLD: ; AllocatableVGPRs: 64
define amdgpu_kernel void @no_vgprs() "amdgpu-num-vgpr"="0" { ret void }
