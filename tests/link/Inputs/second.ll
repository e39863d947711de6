; This spells amdgcn's default layout out, and gives other meanings to `%pair`, `@0`, `#0` and `!0`.
target datalayout = "e-p:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-unknown-amdhsa"

%pair = type { i64, i32 }

@numbers = addrspace(1) global [2 x i32] [i32 0, i32 25]
@shared = addrspace(3) global i32 poison
@dynamic = external addrspace(3) global [0 x i64], align 16
@block = common addrspace(1) global [8 x i32] zeroinitializer, align 4
@own = internal addrspace(1) global i32 20
@0 = private addrspace(4) constant %pair { i64 0, i32 22 }
@llvm.used = appending global [1 x ptr addrspace(1)] [ptr addrspace(1) @own], section "llvm.metadata"

define internal i32 @helper() {
  %x = load i32, ptr addrspace(1) @own
  ret i32 %x
}

define i32 @second_helper() {
  %x = call i32 @helper()
  ret i32 %x
}

define i32 @strong() {
  %field = getelementptr %pair, ptr addrspace(4) @0, i32 0, i32 1
  %x = load i32, ptr addrspace(4) %field, !range !0
  ret i32 %x
}

define weak i32 @equal() { ret i32 2 }
define weak i32 @weak_over_linkonce() { ret i32 23 }
define linkonce_odr i32 @inline_copy() { ret i32 24 }

define void @set_shared() {
  store i32 77, ptr addrspace(3) @shared
  ret void
}

define amdgpu_kernel void @other() #0 {
  store i32 0, ptr addrspace(3) @dynamic
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }

!0 = !{i32 22, i32 23}
