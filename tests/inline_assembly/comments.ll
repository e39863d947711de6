; Text that is only a comment shows where values are, and its clobbers count as used.
; RUN: wavelift compile %s --mcpu gfx900 --verify | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 | wavelift compile - --emit obj -o %t.o

; CHECK-LABEL: places:
; CHECK:      ;;#ASMSTART
; CHECK-NEXT: ; def s[{{[0-9]+:[0-9]+}}]
; CHECK-NEXT: ;;#ASMEND
; CHECK:      ; use s[{{[0-9]+:[0-9]+}}], v[4:7], 64, 0x41, -17 and $ in größe
; CHECK-NEXT: // a second line
; CHECK-NEXT: ;;#ASMEND
; CHECK:      .amdhsa_next_free_vgpr 64
define amdgpu_kernel void @places() {
  %pair = call i64 asm sideeffect "; def $0", "=s"()
  call void asm sideeffect "; use $0, $1, $2, $3, $4 and $$ in größe\0D\0A // a second line", "s,{v[4:7]},i,i,i"(i64 %pair, <4 x i32> zeroinitializer, i32 64, i32 65, i32 -17)
  call void asm sideeffect "", "~{v63}"()
  ret void
}

; A value that outlives a clobber of the whole budget goes to scratch.
; CHECK-LABEL: spills:
; CHECK:      buffer_store_dword
; CHECK:      ; everything
; CHECK:      buffer_load_dword
define amdgpu_kernel void @spills() {
  %value = call i32 asm sideeffect "; def $0", "=v"()
  call void asm sideeffect "; everything", "~{v[0:127]},~{v[128:255]}"()
  call void asm sideeffect "; use $0", "v"(i32 %value)
  ret void
}

; The lanes for spilled SGPRs may be in VGPRs that only a comment clobbers.
; CHECK-LABEL: lanes:
; CHECK:      v_writelane_b32
; CHECK:      v_readlane_b32
define amdgpu_kernel void @lanes() "amdgpu-waves-per-eu"="10,10" {
  %value = call <4 x i32> asm sideeffect "; def $0", "=s"()
  call void asm sideeffect "", "~{v[0:23]},~{s[0:101]}"()
  call void asm sideeffect "; use $0", "s"(<4 x i32> %value)
  ret void
}
