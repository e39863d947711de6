; Kernels lie 256 bytes apart and descriptors 64, each with one relocation. Symbols are sorted by name.
; RUN: wavelift compile %s --mcpu gfx803 --emit obj | wavelift inspect - | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx803 --emit obj --abi classic | wavelift inspect - | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx803 | FileCheck %s --check-prefix=ASM -DSGPRS=1 -DKERNARG=280
; RUN: wavelift compile %s --mcpu gfx803 --abi classic | FileCheck %s --check-prefix=ASM -DSGPRS=1 -DKERNARG=24
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix=ASM -DSGPRS=0 -DKERNARG=280
; RUN: wavelift compile %s --mcpu gfx802 | FileCheck %s --check-prefix=ASM -DSGPRS=96 -DKERNARG=280

; CHECK:      type REL
; CHECK:      os-abi 64
; CHECK-NEXT: abi-version 4
; CHECK-NEXT: flags 0x2a
; CHECK:      .text PROGBITS A-X size 0x204 align 256
; CHECK-NEXT: .rodata PROGBITS A-- size 0xc0 align 64
; CHECK:      .note NOTE A-- size {{.*}} align 4
; CHECK:      .rela.rodata RELA --- size 0x48 align 8
; CHECK:      {{^}}symbols
; CHECK-NEXT: 1 empty    FUNC   GLOBAL PROTECTED .text   value 0x200 size 4
; CHECK-NEXT: 2 empty.kd OBJECT GLOBAL DEFAULT   .rodata value 0x80 size 64
; CHECK-NEXT: 3 fadd     FUNC   GLOBAL PROTECTED .text   value 0x0
; CHECK-NEXT: 4 fadd.kd  OBJECT GLOBAL DEFAULT   .rodata value 0x0 size 64
; CHECK-NEXT: 5 fsub     FUNC   GLOBAL PROTECTED .text   value 0x100
; CHECK-NEXT: 6 fsub.kd  OBJECT GLOBAL DEFAULT   .rodata value 0x40 size 64
; CHECK-EMPTY:
; CHECK-NEXT: relocations
; CHECK-NEXT: .rela.rodata 0x10 R_AMDGPU_REL64 symbol 3 fadd addend 0x10
; CHECK-NEXT: .rela.rodata 0x50 R_AMDGPU_REL64 symbol 5 fsub addend 0x10
; CHECK-NEXT: .rela.rodata 0x90 R_AMDGPU_REL64 symbol 1 empty addend 0x10
; CHECK-EMPTY:

; ASM: .amdhsa_kernel fadd
; ASM: .amdhsa_kernarg_size [[KERNARG]]{{$}}
define amdgpu_kernel void @fadd(ptr addrspace(1) %r, ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %x = load float, ptr addrspace(1) %a
  %y = load float, ptr addrspace(1) %b
  %sum = fadd float %x, %y
  store float %sum, ptr addrspace(1) %r
  ret void
}

define amdgpu_kernel void @fsub(ptr addrspace(1) %r, ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %x = load float, ptr addrspace(1) %a
  %y = load float, ptr addrspace(1) %b
  %difference = fsub float %x, %y
  store float %difference, ptr addrspace(1) %r
  ret void
}

; ASM:      .amdhsa_kernel empty
; ASM:      .amdhsa_next_free_vgpr 1{{$}}
; ASM-NEXT: .amdhsa_next_free_sgpr [[SGPRS]]{{$}}
define amdgpu_kernel void @empty(i32 %i, ptr addrspace(1) %r, ptr addrspace(1) %a, ptr addrspace(1) %b) {
  ret void
}
