; The registers of each stage, in .AMDGPU.config and in PAL's metadata.
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-- --emit obj | wavelift inspect - --metadata \
; RUN:   | FileCheck %s --full-output --check-prefix=CONFIG
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn--amdpal --emit obj | wavelift inspect - --metadata \
; RUN:   | FileCheck %s --full-output --check-prefix=PAL

define amdgpu_cs void @compute(<5 x float>) { ret void }
define amdgpu_vs void @vertex(<9 x i32> inreg) { ret void }
define amdgpu_gs void @geometry() { ret void }
define amdgpu_es void @export() { ret void }
define amdgpu_hs void @hull() { ret void }
define amdgpu_ls void @local() { ret void }
define amdgpu_ps void @pixel() { ret void }

; CONFIG:      metadata
; CONFIG-NEXT:   config 0xb848 0x2f0001
; CONFIG-NEXT:   config 0xb84c 0x0
; CONFIG-NEXT:   config 0xb860 0x0
; CONFIG-NEXT:   config 0x4 0x0
; CONFIG-NEXT:   config 0x8 0x0
; CONFIG-NEXT:   config 0xb128 0x40
; CONFIG-NEXT:   config 0x286e8 0x0
; CONFIG-NEXT:   config 0x4 0x0
; CONFIG-NEXT:   config 0x8 0x0
; CONFIG-NEXT:   config 0xb228 0x0
; CONFIG-NEXT:   config 0x286e8 0x0
; CONFIG-NEXT:   config 0x4 0x0
; CONFIG-NEXT:   config 0x8 0x0
; CONFIG-NEXT:   config 0xb328 0x0
; CONFIG-NEXT:   config 0x286e8 0x0
; CONFIG-NEXT:   config 0x4 0x0
; CONFIG-NEXT:   config 0x8 0x0
; CONFIG-NEXT:   config 0xb428 0x0
; CONFIG-NEXT:   config 0x286e8 0x0
; CONFIG-NEXT:   config 0x4 0x0
; CONFIG-NEXT:   config 0x8 0x0
; CONFIG-NEXT:   config 0xb528 0x0
; CONFIG-NEXT:   config 0x286e8 0x0
; CONFIG-NEXT:   config 0x4 0x0
; CONFIG-NEXT:   config 0x8 0x0
; CONFIG-NEXT:   config 0xb028 0x0
; CONFIG-NEXT:   config 0x286e8 0x0
; CONFIG-NEXT:   config 0xb02c 0x0
; CONFIG-NEXT:   config 0x286cc 0x1
; CONFIG-NEXT:   config 0x286d0 0x1
; CONFIG-NEXT:   config 0x4 0x0
; CONFIG-NEXT:   config 0x8 0x0

; PAL:      metadata
; PAL-NEXT: ---
; PAL-NEXT: amdpal.pipelines:
; PAL-NEXT:   - .hardware_stages:
; PAL-NEXT:       .cs:
; PAL-NEXT:         .entry_point:    _amdgpu_cs_main
; PAL-NEXT:         .entry_point_symbol: compute
; PAL-NEXT:         .scratch_memory_size: 0
; PAL-NEXT:         .sgpr_count:     0x1
; PAL-NEXT:         .vgpr_count:     0x5
; PAL-NEXT:       .es:
; PAL-NEXT:         .entry_point:    _amdgpu_es_main
; PAL-NEXT:         .entry_point_symbol: export
; PAL-NEXT:         .scratch_memory_size: 0
; PAL-NEXT:         .sgpr_count:     0x1
; PAL-NEXT:         .vgpr_count:     0x1
; PAL-NEXT:       .gs:
; PAL-NEXT:         .entry_point:    _amdgpu_gs_main
; PAL-NEXT:         .entry_point_symbol: geometry
; PAL-NEXT:         .scratch_memory_size: 0
; PAL-NEXT:         .sgpr_count:     0x1
; PAL-NEXT:         .vgpr_count:     0x1
; PAL-NEXT:       .hs:
; PAL-NEXT:         .entry_point:    _amdgpu_hs_main
; PAL-NEXT:         .entry_point_symbol: hull
; PAL-NEXT:         .scratch_memory_size: 0
; PAL-NEXT:         .sgpr_count:     0x1
; PAL-NEXT:         .vgpr_count:     0x1
; PAL-NEXT:       .ls:
; PAL-NEXT:         .entry_point:    _amdgpu_ls_main
; PAL-NEXT:         .entry_point_symbol: local
; PAL-NEXT:         .scratch_memory_size: 0
; PAL-NEXT:         .sgpr_count:     0x1
; PAL-NEXT:         .vgpr_count:     0x1
; PAL-NEXT:       .ps:
; PAL-NEXT:         .entry_point:    _amdgpu_ps_main
; PAL-NEXT:         .entry_point_symbol: pixel
; PAL-NEXT:         .scratch_memory_size: 0
; PAL-NEXT:         .sgpr_count:     0x1
; PAL-NEXT:         .vgpr_count:     0x2
; PAL-NEXT:       .vs:
; PAL-NEXT:         .entry_point:    _amdgpu_vs_main
; PAL-NEXT:         .entry_point_symbol: vertex
; PAL-NEXT:         .scratch_memory_size: 0
; PAL-NEXT:         .sgpr_count:     0x9
; PAL-NEXT:         .vgpr_count:     0x1
; PAL-NEXT:     .registers:
; PAL-NEXT:       '0x2c0a (SPI_SHADER_PGM_RSRC1_PS)': 0x2f0000
; PAL-NEXT:       '0x2c0b (SPI_SHADER_PGM_RSRC2_PS)': 0
; PAL-NEXT:       '0x2c4a (SPI_SHADER_PGM_RSRC1_VS)': 0x2f0040
; PAL-NEXT:       '0x2c4b (SPI_SHADER_PGM_RSRC2_VS)': 0
; PAL-NEXT:       '0x2c8a (SPI_SHADER_PGM_RSRC1_GS)': 0x2f0000
; PAL-NEXT:       '0x2c8b (SPI_SHADER_PGM_RSRC2_GS)': 0
; PAL-NEXT:       '0x2cca (SPI_SHADER_PGM_RSRC1_ES)': 0x2f0000
; PAL-NEXT:       '0x2ccb (SPI_SHADER_PGM_RSRC2_ES)': 0
; PAL-NEXT:       '0x2d0a (SPI_SHADER_PGM_RSRC1_HS)': 0x2f0000
; PAL-NEXT:       '0x2d0b (SPI_SHADER_PGM_RSRC2_HS)': 0
; PAL-NEXT:       '0x2d4a (SPI_SHADER_PGM_RSRC1_LS)': 0x2f0000
; PAL-NEXT:       '0x2d4b (SPI_SHADER_PGM_RSRC2_LS)': 0
; PAL-NEXT:       '0x2e12 (COMPUTE_PGM_RSRC1)': 0x2f0001
; PAL-NEXT:       '0x2e13 (COMPUTE_PGM_RSRC2)': 0
; PAL-NEXT:       '0xa1b3 (SPI_PS_INPUT_ENA)': 0x1
; PAL-NEXT:       '0xa1b4 (SPI_PS_INPUT_ADDR)': 0x1
; PAL-NEXT: ...
