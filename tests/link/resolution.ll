; Each result shows which definition a name came to mean. The order of the files decides only between equals.

; RUN: wavelift run %s Inputs/first.ll Inputs/second.ll --mcpu gfx900 --verify --kernel k --arg u32[12] --print 0 \
; RUN:   | FileCheck %s -DFIRST=1
; RUN: wavelift run Inputs/second.ll Inputs/first.ll %s --mcpu gfx803 --verify --kernel k --arg u32[12] --print 0 \
; RUN:   | FileCheck %s -DFIRST=2

; CHECK: arg0[0] = 100 10 20 22 [[FIRST]] 23 24 11
; CHECK: arg0[8] = 13 25 77 14

; The linked module is valid text, and gives the same results.
; RUN: wavelift compile %s Inputs/first.ll Inputs/second.ll --stop-after parse -o %t.ll
; RUN: wavelift run %t.ll --mcpu gfx900 --kernel k --arg u32[12] --print 0 | FileCheck %s -DFIRST=1
; RUN: wavelift compile %s Inputs/first.ll Inputs/second.ll --mcpu gfx900 --stop-after select -o %t.mir
; RUN: wavelift run %t.mir --kernel k --arg u32[12] --print 0 | FileCheck %s -DFIRST=1

; RUN: FileCheck %s --input-file %t.ll --check-prefix=MODULE --implicit-check-not=unused
; MODULE-DAG: @visible = addrspace(1) global i32 5
; MODULE-DAG: @block = common addrspace(1) global [8 x i32] zeroinitializer, align 32
; MODULE-DAG: @dynamic = external addrspace(3) global [0 x i32], align 16
; MODULE-DAG: @llvm.used = appending {{.*}} [2 x ptr addrspace(1)] [ptr addrspace(1) @own, ptr addrspace(1) @own.1]
; MODULE-DAG: define hidden i32 @strong()
; MODULE-DAG: define amdgpu_kernel void @other() {{.*}}"amdgpu-flat-work-group-size"="1,64"

%pair = type { i32, i32 }

@table = external addrspace(1) global [0 x %pair]
@pointer = external addrspace(1) global ptr addrspace(1)
@shared = external addrspace(3) global i32
@dynamic = external addrspace(3) global [0 x i32], align 4

declare i32 @first_helper()
declare i32 @second_helper()
declare hidden i32 @strong()
declare i32 @equal()
declare i32 @weak_over_linkonce()
declare i32 @inline_copy()
declare i32 @alias()
declare void @set_shared()
declare i32 @unused_and_undefined()

define internal i32 @helper() {
  ret i32 100
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) #0 {
  %r0 = call i32 @helper()
  %r1 = call i32 @first_helper()
  %r2 = call i32 @second_helper()
  %r3 = call i32 @strong()
  %r4 = call i32 @equal()
  %r5 = call i32 @weak_over_linkonce()
  %r6 = call i32 @inline_copy()
  %r7 = call i32 @alias()
  %field = getelementptr %pair, ptr addrspace(1) @table, i32 0, i32 1
  %r8 = load i32, ptr addrspace(1) %field
  %target = load ptr addrspace(1), ptr addrspace(1) @pointer
  %r9 = load i32, ptr addrspace(1) %target
  call void @set_shared()
  %r10 = load i32, ptr addrspace(3) @shared
  %next = getelementptr %pair, ptr addrspace(1) @table, i32 1, i32 0
  %r11 = load i32, ptr addrspace(1) %next
  %v0 = insertelement <12 x i32> poison, i32 %r0, i32 0
  %v1 = insertelement <12 x i32> %v0, i32 %r1, i32 1
  %v2 = insertelement <12 x i32> %v1, i32 %r2, i32 2
  %v3 = insertelement <12 x i32> %v2, i32 %r3, i32 3
  %v4 = insertelement <12 x i32> %v3, i32 %r4, i32 4
  %v5 = insertelement <12 x i32> %v4, i32 %r5, i32 5
  %v6 = insertelement <12 x i32> %v5, i32 %r6, i32 6
  %v7 = insertelement <12 x i32> %v6, i32 %r7, i32 7
  %v8 = insertelement <12 x i32> %v7, i32 %r8, i32 8
  %v9 = insertelement <12 x i32> %v8, i32 %r9, i32 9
  %v10 = insertelement <12 x i32> %v9, i32 %r10, i32 10
  %v11 = insertelement <12 x i32> %v10, i32 %r11, i32 11
  store <12 x i32> %v11, ptr addrspace(1) %out, align 4
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,256" }
