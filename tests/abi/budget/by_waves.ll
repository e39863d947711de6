; The least and the most registers for each number of waves. The least is what an empty kernel is padded to. The
; allocatable SGPRs are the most, less 2 for VCC, within the addressable ones. HSA's trap handler takes 16 from each wave.
; RUN: wavelift compile %s --mcpu gfx700 --mtriple amdgcn-- | FileCheck %s --check-prefixes=CHECK,GFX7 --match-full-lines
; RUN: wavelift compile %s --mcpu gfx700 | FileCheck %s --check-prefixes=CHECK,GFX7HSA --match-full-lines
; RUN: wavelift compile %s --mcpu gfx700 --abi classic | FileCheck %s --check-prefixes=CHECK,GFX7OLD --match-full-lines
; RUN: wavelift compile %s --mcpu gfx803 --mattr -trap-handler | FileCheck %s --check-prefixes=CHECK,GFX8 --match-full-lines
; RUN: wavelift compile %s --mcpu gfx803 | FileCheck %s --check-prefixes=CHECK,GFX8HSA --match-full-lines
; RUN: wavelift compile %s --mcpu gfx803 --abi classic | FileCheck %s --check-prefixes=CHECK,GFX8OLD --match-full-lines

; CHECK-LABEL: waves_10:
; GFX7:    ; NumSGPRsForWavesPerEU: 1
; GFX7HSA: ; NumSGPRsForWavesPerEU: 1
; GFX7OLD: ; NumSGPRsForWavesPerEU: 1
; GFX8:    ; NumSGPRsForWavesPerEU: 1
; GFX8HSA: ; NumSGPRsForWavesPerEU: 1
; GFX8OLD: ; NumSGPRsForWavesPerEU: 1
; CHECK:   ; NumVGPRsForWavesPerEU: 1
; GFX7:    ; AllocatableSGPRs: 46
; GFX7HSA: ; AllocatableSGPRs: 30
; GFX7OLD: ; AllocatableSGPRs: 46
; GFX8:    ; AllocatableSGPRs: 78
; GFX8HSA: ; AllocatableSGPRs: 62
; GFX8OLD: ; AllocatableSGPRs: 78
; CHECK:   ; AllocatableVGPRs: 24
define amdgpu_kernel void @waves_10() "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="10,10" { ret void }

; CHECK-LABEL: waves_9:
; GFX7:    ; NumSGPRsForWavesPerEU: 49
; GFX7HSA: ; NumSGPRsForWavesPerEU: 33
; GFX7OLD: ; NumSGPRsForWavesPerEU: 49
; GFX8:    ; NumSGPRsForWavesPerEU: 81
; GFX8HSA: ; NumSGPRsForWavesPerEU: 65
; GFX8OLD: ; NumSGPRsForWavesPerEU: 1
; CHECK:   ; NumVGPRsForWavesPerEU: 25
; GFX7:    ; AllocatableSGPRs: 54
; GFX7HSA: ; AllocatableSGPRs: 38
; GFX7OLD: ; AllocatableSGPRs: 54
; GFX8:    ; AllocatableSGPRs: 78
; GFX8HSA: ; AllocatableSGPRs: 62
; GFX8OLD: ; AllocatableSGPRs: 78
; CHECK:   ; AllocatableVGPRs: 28
define amdgpu_kernel void @waves_9() "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="9,9" { ret void }

; CHECK-LABEL: waves_8:
; GFX7:    ; NumSGPRsForWavesPerEU: 57
; GFX7HSA: ; NumSGPRsForWavesPerEU: 41
; GFX7OLD: ; NumSGPRsForWavesPerEU: 57
; GFX8:    ; NumSGPRsForWavesPerEU: 81
; GFX8HSA: ; NumSGPRsForWavesPerEU: 65
; GFX8OLD: ; NumSGPRsForWavesPerEU: 81
; CHECK:   ; NumVGPRsForWavesPerEU: 29
; GFX7:    ; AllocatableSGPRs: 62
; GFX7HSA: ; AllocatableSGPRs: 46
; GFX7OLD: ; AllocatableSGPRs: 62
; GFX8:    ; AllocatableSGPRs: 94
; GFX8HSA: ; AllocatableSGPRs: 78
; GFX8OLD: ; AllocatableSGPRs: 94
; CHECK:   ; AllocatableVGPRs: 32
define amdgpu_kernel void @waves_8() "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="8,8" { ret void }

; CHECK-LABEL: waves_7:
; GFX7:    ; NumSGPRsForWavesPerEU: 65
; GFX7HSA: ; NumSGPRsForWavesPerEU: 49
; GFX7OLD: ; NumSGPRsForWavesPerEU: 65
; GFX8:    ; NumSGPRsForWavesPerEU: 97
; GFX8HSA: ; NumSGPRsForWavesPerEU: 81
; GFX8OLD: ; NumSGPRsForWavesPerEU: 97
; CHECK:   ; NumVGPRsForWavesPerEU: 33
; GFX7:    ; AllocatableSGPRs: 70
; GFX7HSA: ; AllocatableSGPRs: 54
; GFX7OLD: ; AllocatableSGPRs: 70
; GFX8:    ; AllocatableSGPRs: 102
; GFX8HSA: ; AllocatableSGPRs: 94
; GFX8OLD: ; AllocatableSGPRs: 102
; CHECK:   ; AllocatableVGPRs: 36
define amdgpu_kernel void @waves_7() "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="7,7" { ret void }

; CHECK-LABEL: waves_6:
; GFX7:    ; NumSGPRsForWavesPerEU: 73
; GFX7HSA: ; NumSGPRsForWavesPerEU: 57
; GFX7OLD: ; NumSGPRsForWavesPerEU: 73
; GFX8:    ; NumSGPRsForWavesPerEU: 102
; GFX8HSA: ; NumSGPRsForWavesPerEU: 97
; GFX8OLD: ; NumSGPRsForWavesPerEU: 97
; CHECK:   ; NumVGPRsForWavesPerEU: 37
; GFX7:    ; AllocatableSGPRs: 78
; GFX7HSA: ; AllocatableSGPRs: 62
; GFX7OLD: ; AllocatableSGPRs: 78
; GFX8:    ; AllocatableSGPRs: 102
; GFX8HSA: ; AllocatableSGPRs: 102
; GFX8OLD: ; AllocatableSGPRs: 102
; CHECK:   ; AllocatableVGPRs: 40
define amdgpu_kernel void @waves_6() "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="6,6" { ret void }

; CHECK-LABEL: waves_5:
; GFX7:    ; NumSGPRsForWavesPerEU: 81
; GFX7HSA: ; NumSGPRsForWavesPerEU: 65
; GFX7OLD: ; NumSGPRsForWavesPerEU: 81
; GFX8:    ; NumSGPRsForWavesPerEU: 102
; GFX8HSA: ; NumSGPRsForWavesPerEU: 102
; GFX8OLD: ; NumSGPRsForWavesPerEU: 97
; CHECK:   ; NumVGPRsForWavesPerEU: 41
; GFX7:    ; AllocatableSGPRs: 94
; GFX7HSA: ; AllocatableSGPRs: 78
; GFX7OLD: ; AllocatableSGPRs: 94
; GFX8:    ; AllocatableSGPRs: 102
; GFX8HSA: ; AllocatableSGPRs: 102
; GFX8OLD: ; AllocatableSGPRs: 102
; CHECK:   ; AllocatableVGPRs: 48
define amdgpu_kernel void @waves_5() "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="5,5" { ret void }

; CHECK-LABEL: waves_4:
; GFX7:    ; NumSGPRsForWavesPerEU: 97
; GFX7HSA: ; NumSGPRsForWavesPerEU: 81
; GFX7OLD: ; NumSGPRsForWavesPerEU: 97
; GFX8:    ; NumSGPRsForWavesPerEU: 102
; GFX8HSA: ; NumSGPRsForWavesPerEU: 102
; GFX8OLD: ; NumSGPRsForWavesPerEU: 97
; CHECK:   ; NumVGPRsForWavesPerEU: 49
; GFX7:    ; AllocatableSGPRs: 102
; GFX7HSA: ; AllocatableSGPRs: 102
; GFX7OLD: ; AllocatableSGPRs: 102
; GFX8:    ; AllocatableSGPRs: 102
; GFX8HSA: ; AllocatableSGPRs: 102
; GFX8OLD: ; AllocatableSGPRs: 102
; CHECK:   ; AllocatableVGPRs: 64
define amdgpu_kernel void @waves_4() "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="4,4" { ret void }

; CHECK-LABEL: waves_3:
; GFX7:    ; NumSGPRsForWavesPerEU: 104
; GFX7HSA: ; NumSGPRsForWavesPerEU: 104
; GFX7OLD: ; NumSGPRsForWavesPerEU: 97
; GFX8:    ; NumSGPRsForWavesPerEU: 102
; GFX8HSA: ; NumSGPRsForWavesPerEU: 102
; GFX8OLD: ; NumSGPRsForWavesPerEU: 97
; CHECK:   ; NumVGPRsForWavesPerEU: 65
; GFX7:    ; AllocatableSGPRs: 102
; GFX7HSA: ; AllocatableSGPRs: 102
; GFX7OLD: ; AllocatableSGPRs: 102
; GFX8:    ; AllocatableSGPRs: 102
; GFX8HSA: ; AllocatableSGPRs: 102
; GFX8OLD: ; AllocatableSGPRs: 102
; CHECK:   ; AllocatableVGPRs: 84
define amdgpu_kernel void @waves_3() "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="3,3" { ret void }

; CHECK-LABEL: waves_2:
; GFX7:    ; NumSGPRsForWavesPerEU: 104
; GFX7HSA: ; NumSGPRsForWavesPerEU: 104
; GFX7OLD: ; NumSGPRsForWavesPerEU: 97
; GFX8:    ; NumSGPRsForWavesPerEU: 102
; GFX8HSA: ; NumSGPRsForWavesPerEU: 102
; GFX8OLD: ; NumSGPRsForWavesPerEU: 97
; CHECK:   ; NumVGPRsForWavesPerEU: 85
; GFX7:    ; AllocatableSGPRs: 102
; GFX7HSA: ; AllocatableSGPRs: 102
; GFX7OLD: ; AllocatableSGPRs: 102
; GFX8:    ; AllocatableSGPRs: 102
; GFX8HSA: ; AllocatableSGPRs: 102
; GFX8OLD: ; AllocatableSGPRs: 102
; CHECK:   ; AllocatableVGPRs: 128
define amdgpu_kernel void @waves_2() "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="2,2" { ret void }

; CHECK-LABEL: waves_1:
; GFX7:    ; NumSGPRsForWavesPerEU: 104
; GFX7HSA: ; NumSGPRsForWavesPerEU: 104
; GFX7OLD: ; NumSGPRsForWavesPerEU: 97
; GFX8:    ; NumSGPRsForWavesPerEU: 102
; GFX8HSA: ; NumSGPRsForWavesPerEU: 102
; GFX8OLD: ; NumSGPRsForWavesPerEU: 97
; CHECK:   ; NumVGPRsForWavesPerEU: 129
; GFX7:    ; AllocatableSGPRs: 102
; GFX7HSA: ; AllocatableSGPRs: 102
; GFX7OLD: ; AllocatableSGPRs: 102
; GFX8:    ; AllocatableSGPRs: 102
; GFX8HSA: ; AllocatableSGPRs: 102
; GFX8OLD: ; AllocatableSGPRs: 102
; CHECK:   ; AllocatableVGPRs: 256
define amdgpu_kernel void @waves_1() "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="1,1" { ret void }
