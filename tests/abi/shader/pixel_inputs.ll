; A pixel shader's first 16 VGPR arguments are hardware inputs. Those outside ADDR (0x286d0) get no register, and ENA
; (0x286cc) has those that are used.
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn--mesa3d | FileCheck %s --check-prefix=CODE
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn--mesa3d --emit obj | wavelift inspect - --metadata \
; RUN:   | FileCheck %s --match-full-lines --implicit-check-not=0x286cc
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn--amdpal | FileCheck %s --check-prefix=PAL

; CODE-LABEL: moves_down:
; CODE-NEXT: v_mov_b32_e32 v0, v1
; CHECK:      config 0x286cc 0x4
; CHECK-NEXT: config 0x286d0 0x4
define amdgpu_ps float @moves_down(i32 inreg, <2 x float>, <2 x float>, <2 x float> %centroid) {
  %j = extractelement <2 x float> %centroid, i32 1
  ret float %j
}

; With nothing interpolated, input 0 is forced on and takes v0 and v1.
; CODE-LABEL: only_position:
; CODE-NEXT: v_mov_b32_e32 v0, v2
; CHECK:      config 0x286cc 0x201
; CHECK-NEXT: config 0x286d0 0x201
define amdgpu_ps float @only_position(float, float, float, float, float, float, float, float, float, float %y) {
  ret float %y
}

; So it is for input 11 with none of inputs 0 to 3.
; CODE-LABEL: w_without_perspective:
; CODE-NEXT: v_mov_b32_e32 v0, v3
; CHECK:      config 0x286cc 0x801
; CHECK-NEXT: config 0x286d0 0x811
define amdgpu_ps float @w_without_perspective(float, float, float, float, float, float, float, float, float, float, float,
                                              float %w) "InitialPSInputAddr"="16" {
  ret float %w
}

; CODE-LABEL: past_the_inputs:
; CODE-NEXT: v_mov_b32_e32 v0, v3
; CHECK:      config 0x286cc 0x1
; CHECK-NEXT: config 0x286d0 0x1
define amdgpu_ps float @past_the_inputs([16 x float], float, float %eighteenth) {
  ret float %eighteenth
}

; Where only ENA lacks an interpolated input, PAL gets ADDR's lowest and Mesa is left to choose.
; CHECK:      config 0x286cc 0x100
; CHECK-NEXT: config 0x286d0 0x106
; PAL:      (SPI_PS_INPUT_ENA)': 0x102
; PAL-NEXT: (SPI_PS_INPUT_ADDR)': 0x106
define amdgpu_ps float @allocated_only(float, float, float, float, float, float, float, float, float %x)
    "InitialPSInputAddr"="6" {
  ret float %x
}
