; The header, the notes and the target id of each code object version. The option overrides the module's flag.
; RUN: wavelift compile %s --mcpu gfx906 --emit obj | wavelift inspect - | FileCheck %s --check-prefix=NEW -DABI=3 -DFLAGS=0x52f -DID= -DMINOR=2
; RUN: wavelift compile %s --mcpu gfx906:xnack-:sramecc+ --code-object-version 6 --emit obj | wavelift inspect - \
; RUN:   | FileCheck %s --check-prefix=NEW -DABI=4 -DFLAGS=0xe2f -DID=:sramecc+:xnack- -DMINOR=2
; RUN: wavelift compile %s --mcpu gfx906 --mattr +xnack,-sramecc --code-object-version 4 --emit obj | wavelift inspect - \
; RUN:   | FileCheck %s --check-prefix=NEW -DABI=2 -DFLAGS=0xb2f -DID=:sramecc-:xnack+ -DMINOR=1
; RUN: wavelift compile %s --mcpu gfx906 --code-object-version 3 --emit obj | wavelift inspect - | FileCheck %s --check-prefix=V3
; RUN: wavelift compile %s --mcpu gfx906 --code-object-version 2 --emit obj | wavelift inspect - | FileCheck %s --check-prefix=V2
; RUN: wavelift compile %s --mcpu gfx906 --code-object-version 2 | FileCheck %s --check-prefix=V2ASM
; RUN: not wavelift compile %s --mcpu gfx909 --code-object-version 2 2>&1 | FileCheck %s --check-prefix=TOO-NEW
; RUN: wavelift run %s --mcpu gfx906 --code-object-version 2 --arg u32[1] --print 0 | FileCheck %s --check-prefix=RESULT
; RUN: wavelift run %s --mcpu gfx700 --code-object-version 3 --arg u32[1] --print 0 | FileCheck %s --check-prefix=RESULT

; NEW:      abi-version [[ABI]]
; NEW-NEXT: flags [[FLAGS]]{{$}}
; NEW:      AMDGPU type 32
; NEW:      amdhsa.target: {{'?}}amdgcn-amd-amdhsa--gfx906[[ID]]{{'?$}}
; NEW-NEXT: amdhsa.version:
; NEW-NEXT: - 1
; NEW-NEXT: - [[MINOR]]

; "Any" is written as on.
; V3:      abi-version 1
; V3-NEXT: flags 0x32f
; V3:      AMDGPU type 32
; V3-NOT:  amdhsa.target
; V3:      amdhsa.version:
; V3-NEXT: - 1
; V3-NEXT: - 0

; V2:      abi-version 0
; V2-NEXT: flags 0x32f
; V2-NOT:  .rodata
; V2:      AMD type 1 size 8
; V2-NEXT: AMD type 3 size 27
; V2-NEXT: AMD type 11
; V2-NEXT: AMD type 10
; V2:      k HSA_KERNEL GLOBAL DEFAULT .text value 0x0
; V2:      Version: [ 1, 0 ]
; V2:      SymbolName: 'k@kd'

; An odd stepping stands for XNACK.
; V2ASM:      .hsa_code_object_version 2,1
; V2ASM-NEXT: .hsa_code_object_isa 9,0,7,"AMD","AMDGPU"
; TOO-NEW: error: code object version 2 does not support processor gfx909
; RESULT: arg0[0] = 7
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
