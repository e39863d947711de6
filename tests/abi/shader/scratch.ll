; Where each system keeps the scratch descriptor. The wave's offset follows the arguments, or is s5 in a gfx9 gs or hs.
; RUN: wavelift compile %s --mcpu gfx600 --mtriple amdgcn-- | FileCheck %s --check-prefixes=CHECK,NONE -DWORD3=0xe8f000 -DGS=s1
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-- | FileCheck %s --check-prefixes=CHECK,NONE -DWORD3=0xe80000 -DGS=s1
; RUN: wavelift compile %s --mcpu gfx900 --mtriple amdgcn-- | FileCheck %s --check-prefixes=CHECK,NONE -DWORD3=0xe00000 -DGS=s5
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn--mesa3d | FileCheck %s --check-prefixes=CHECK,MESA
; RUN: wavelift compile %s --mcpu gfx900 --mtriple amdgcn--amdpal | FileCheck %s --check-prefixes=CHECK,PAL
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-- --emit obj | wavelift inspect - | FileCheck %s --check-prefix=ELF
; RUN: wavelift run %s --mcpu gfx600 --mtriple amdgcn-- --kernel compute --grid 2 --sgpr 0=3 --vgpr 0=u32[2]=5,6 \
; RUN:   --print-reg v0 | FileCheck %s --check-prefix=RESULT
; RUN: wavelift run %s --mcpu gfx803 --mtriple amdgcn--mesa3d --kernel compute --grid 2 --sgpr 2=3 --vgpr 0=u32[2]=5,6 \
; RUN:   --print-reg v0 | FileCheck %s --check-prefix=RESULT
; RUN: wavelift run %s --mcpu gfx803 --mtriple amdgcn--mesa3d --kernel geometry --grid 2 --sgpr 2=3 --vgpr 0=u32[2]=5,6 \
; RUN:   --print-reg v0 | FileCheck %s --check-prefix=RESULT
; RUN: wavelift run %s --mcpu gfx803 --mtriple amdgcn--mesa3d --abi classic --kernel geometry --grid 2 --sgpr 2=3 --vgpr 0=u32[2]=5,6 \
; RUN:   --print-reg v0 | FileCheck %s --check-prefix=RESULT

; RESULT: v0{{.*}} = 5 6{{$}}
; ELF: .rel.text {{.*}} R_AMDGPU_ABS32_LO symbol {{.*}} SCRATCH_RSRC_DWORD0
; ELF: .rel.text {{.*}} R_AMDGPU_ABS32_LO symbol {{.*}} SCRATCH_RSRC_DWORD1
; 40 bytes for each of 64 lanes are 3 KiB.
; ELF: config 0xb860 0x3000
; ELF: config 0x286e8 0x3000

; CHECK-LABEL: compute:
; NONE-DAG: s_mov_b32 s{{[0-9]+}}, SCRATCH_RSRC_DWORD0
; NONE-DAG: s_mov_b32 s{{[0-9]+}}, SCRATCH_RSRC_DWORD1
; NONE-DAG: s_mov_b32 s{{[0-9]+}}, -1
; NONE-DAG: s_mov_b32 s{{[0-9]+}}, [[WORD3]]
; NONE-DAG: s_add_u32 s{{.*}}, s1{{$}}
; MESA-NOT: s_load
; MESA:     s_add_u32 s{{.*}}, s3{{$}}
; PAL:      s_getpc_b64
; PAL:      s_load_dwordx4 s{{.*}}, 0x10{{$}}
; CHECK:    buffer_store_dword
define amdgpu_cs float @compute(i32 inreg %index, float %value) {
  %array = alloca [10 x float], addrspace(5)
  %element = getelementptr float, ptr addrspace(5) %array, i32 %index
  store volatile float %value, ptr addrspace(5) %element
  %again = load volatile float, ptr addrspace(5) %element
  ret float %again
}

; CHECK-LABEL: geometry:
; NONE:     s_add_u32 s{{.*}}, [[GS]]{{$}}
; MESA:     s_load_dwordx2 s{{.*}}, s[0:1], 0x0{{$}}
; PAL-NOT:  s_getpc_b64
; PAL:      s_mov{{k_i32|_b32}} s9, 0x1234
; PAL-NEXT: s_load_dwordx4 s[{{.*}}], s[8:9], 0x0{{$}}
; CHECK:    buffer_store_dword
; PAL:      .scratch_memory_size: 0x30
define amdgpu_gs float @geometry(i32 inreg %index, float %value) "amdgpu-git-ptr-high"="0x1234" {
  %array = alloca [10 x float], addrspace(5)
  %element = getelementptr float, ptr addrspace(5) %array, i32 %index
  store volatile float %value, ptr addrspace(5) %element
  %again = load volatile float, ptr addrspace(5) %element
  ret float %again
}
