target triple = "amdgcn-amd-amdhsa"

%pair = type { i32, i32 }

@table = addrspace(1) global [2 x %pair] [%pair { i32 12, i32 13 }, %pair { i32 14, i32 15 }]
@pointer = addrspace(1) global ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @numbers, i32 1)
@numbers = external addrspace(1) global [2 x i32]
@visible = addrspace(1) global i32 5
@block = common addrspace(1) global [2 x i32] zeroinitializer, align 32
@own = internal addrspace(1) global i32 10
@0 = private addrspace(4) constant i32 11
@unused_table = linkonce_odr addrspace(4) constant [1 x ptr] [ptr @unused]
@llvm.used = appending global [1 x ptr addrspace(1)] [ptr addrspace(1) @own], section "llvm.metadata"

@alias = alias i32 (), ptr @aliasee

define internal i32 @aliasee() {
  %x = load i32, ptr addrspace(4) @0, !range !0
  ret i32 %x
}

define internal i32 @helper() {
  %x = load i32, ptr addrspace(1) @own
  ret i32 %x
}

define i32 @first_helper() {
  %x = call i32 @helper()
  ret i32 %x
}

define weak i32 @strong() { ret i32 -1 }
define weak i32 @equal() { ret i32 1 }
define linkonce i32 @weak_over_linkonce() { ret i32 -1 }
define available_externally i32 @inline_copy() { ret i32 -1 }

; Nothing reaches this, so it is not read. Brackets in comments and strings do not end it.
define { i32 } @unused() {
  call void asm "}; {", ""() ; } "
  this is no instruction
}

!0 = !{i32 11, i32 12}
