; A code object has rising segments and a .symtab, and leaves its loader only the addresses within data.
; RUN: wavelift compile %s --mcpu gfx900 -o %t.hsaco && wavelift inspect %t.hsaco | FileCheck %s
; RUN: wavelift run %t.hsaco --kernel sum --arg u32[1] --arg u32=1 --print 0 | FileCheck %s --check-prefix=RESULT
; RUN: wavelift compile %s --mcpu gfx900 -o %t.o && wavelift inspect %t.o | FileCheck %s --check-prefix=OBJECT
; RUN: wavelift run %s --mcpu gfx803 --mtriple amdgcn--mesa3d --kernel sum --arg u32[1] --arg u32=1 --print 0 \
; RUN:   | FileCheck %s --check-prefix=RESULT

; CHECK:      type DYN
; CHECK:      {{^}}segments
; CHECK-NEXT: R-- address 0x0 size
; CHECK-NEXT: R-X address 0x1{{...}} size
; CHECK-NEXT: RW- address 0x{{[23]...}} size
; A linker would make the hidden kernel local, and a runtime would not find it.
; CHECK:      shy.kd OBJECT GLOBAL PROTECTED
; CHECK:      table OBJECT GLOBAL PROTECTED .rodata value 0x[[#%x,TABLE:]]
; CHECK:      {{^}}relocations
; CHECK-NEXT: .rela.dyn {{.*}} R_AMDGPU_RELATIVE64 addend 0x[[#%x,TABLE + 8]]
; CHECK-EMPTY:

; Data is reached relative to the program counter, so it cannot be replaced from outside.
; OBJECT:     counter OBJECT GLOBAL PROTECTED .bss
; OBJECT:     shy.kd OBJECT GLOBAL PROTECTED
; OBJECT:     sum.kd OBJECT WEAK DEFAULT
; OBJECT-DAG: .rela.text {{.*}} R_AMDGPU_REL32_LO symbol {{.*}} table addend 0x4
; OBJECT-DAG: .rela.text {{.*}} R_AMDGPU_REL32_HI symbol {{.*}} table addend 0xc
; OBJECT-DAG: .rela.data 0x0 R_AMDGPU_ABS64 symbol {{.*}} table addend 0x8

@table = addrspace(4) constant [3 x i32] [i32 10, i32 20, i32 300]
@last = addrspace(1) global ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @table, i64 8)
@counter = addrspace(1) global [64 x i32] zeroinitializer

; RESULT: arg0[0] = 320
define weak_odr amdgpu_kernel void @sum(ptr addrspace(1) %out, i32 %index) {
  %element = getelementptr i32, ptr addrspace(4) @table, i32 %index
  %a = load i32, ptr addrspace(4) %element
  %pointer = load ptr addrspace(4), ptr addrspace(1) @last
  %b = load i32, ptr addrspace(4) %pointer
  %c = load i32, ptr addrspace(1) @counter
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

define hidden amdgpu_kernel void @shy() { ret void }
