; Pointers that pass through memory, so that nothing is known of where they point.

@shared = internal addrspace(3) global [8 x i32] poison

; Each lane picks one of three flat pointers: into global memory, LDS or its stack.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel flat --grid 8 --arg u32[32] --arg u32[8]=10 --print 0 \
; RUN:   --print 1 | FileCheck %s --check-prefix=FLAT
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel flat --grid 8 --arg u32[32] --arg u32[8]=10 --print 0 \
; RUN:   --print 1 | FileCheck %s --check-prefix=FLAT
; RUN: wavelift run %s --mcpu gfx1100 --mattr=+wavefrontsize64 --verify --kernel flat --grid 8 --arg u32[32] --arg u32[8]=10 --print 0 \
; RUN:   --print 1 | FileCheck %s --check-prefix=FLAT
; FLAT: arg0[0] = 10 20 30 10 20 30 10 20{{$}}
; FLAT: arg0[8] = 160 160 160 160 160 160 160 160{{$}}
; FLAT: arg0[16] = 0 1 0 0 1 0 0 1{{$}}
; FLAT: arg0[24] = 0 0 1 0 0 1 0 0{{$}}
; FLAT: arg1[0] = 110 10 10 110 10 10 110 10{{$}}
define amdgpu_kernel void @flat(ptr addrspace(1) %out, ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %table = alloca [3 x ptr], addrspace(5)
  %own = alloca i32, addrspace(5)
  %global = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %local = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store i32 20, ptr addrspace(3) %local
  store i32 30, ptr addrspace(5) %own
  %p0 = addrspacecast ptr addrspace(1) %global to ptr
  %p1 = addrspacecast ptr addrspace(3) %local to ptr
  %p2 = addrspacecast ptr addrspace(5) %own to ptr
  %t0 = insertvalue [3 x ptr] poison, ptr %p0, 0
  %t1 = insertvalue [3 x ptr] %t0, ptr %p1, 1
  %t2 = insertvalue [3 x ptr] %t1, ptr %p2, 2
  store volatile [3 x ptr] %t2, ptr addrspace(5) %table
  %which = urem i32 %id, 3
  %slot = getelementptr ptr, ptr addrspace(5) %table, i32 %which
  %p = load volatile ptr, ptr addrspace(5) %slot
  %old = load i32, ptr %p
  %new = add i32 %old, 100
  store i32 %new, ptr %p
  %a = load i32, ptr addrspace(1) %global
  %b = load i32, ptr addrspace(3) %local
  %c = load i32, ptr addrspace(5) %own
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  %is.shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %is.private = call i1 @llvm.amdgcn.is.private(ptr %p)
  %in.lds = zext i1 %is.shared to i32
  %in.stack = zext i1 %is.private to i32
  %row0 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 0, i32 %id
  store i32 %old, ptr addrspace(1) %row0
  %row1 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 1, i32 %id
  store i32 %sum, ptr addrspace(1) %row1
  %row2 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 2, i32 %id
  store i32 %in.lds, ptr addrspace(1) %row2
  %row3 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 3, i32 %id
  store i32 %in.stack, ptr addrspace(1) %row3
  ret void
}

; The address of one stack object is kept in another, and a store through it changes the first.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel escape --grid 4 --arg u32[4] --print 0 \
; RUN:   | FileCheck %s --check-prefix=ESCAPE
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel escape --grid 4 --arg u32[4] --print 0 \
; RUN:   | FileCheck %s --check-prefix=ESCAPE
; RUN: wavelift run %s --mcpu gfx1100 --mattr=+wavefrontsize64 --verify --kernel escape --grid 4 --arg u32[4] --print 0 \
; RUN:   | FileCheck %s --check-prefix=ESCAPE
; ESCAPE: arg0[0] = 5 1 5 3{{$}}
define amdgpu_kernel void @escape(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %even = alloca i32, addrspace(5)
  %odd = alloca i32, addrspace(5)
  %holder = alloca ptr addrspace(5), addrspace(5)
  store i32 5, ptr addrspace(5) %odd
  %is.odd = trunc i32 %id to i1
  %chosen = select i1 %is.odd, ptr addrspace(5) %odd, ptr addrspace(5) %even
  store ptr addrspace(5) %chosen, ptr addrspace(5) %holder
  %p = load ptr addrspace(5), ptr addrspace(5) %holder
  store i32 %id, ptr addrspace(5) %p
  %result = load i32, ptr addrspace(5) %odd
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %out.to
  ret void
}

; Flat null is 0, and becomes -1 in LDS and back. LDS address 0 is not null.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel null --grid 2 --arg i32[]=-1,0 --arg i32[2] --arg i32[2] \
; RUN:   --print 1 --print 2 | FileCheck %s --check-prefix=NULL
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel null --grid 2 --arg i32[]=-1,0 --arg i32[2] --arg i32[2] \
; RUN:   --print 1 --print 2 | FileCheck %s --check-prefix=NULL
; RUN: wavelift run %s --mcpu gfx1100 --mattr=+wavefrontsize64 --verify --kernel null --grid 2 --arg i32[]=-1,0 --arg i32[2] --arg i32[2] \
; RUN:   --print 1 --print 2 | FileCheck %s --check-prefix=NULL
; NULL: arg1[0] = 1 0{{$}}
; NULL: arg2[0] = -1 0{{$}}
define amdgpu_kernel void @null(ptr addrspace(1) %in, ptr addrspace(1) %nulls, ptr addrspace(1) %back) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %local.at = getelementptr ptr addrspace(3), ptr addrspace(1) %in, i32 %id
  %local = load ptr addrspace(3), ptr addrspace(1) %local.at
  %flat = addrspacecast ptr addrspace(3) %local to ptr
  %holder = alloca ptr, addrspace(5)
  store volatile ptr %flat, ptr addrspace(5) %holder
  %kept = load volatile ptr, ptr addrspace(5) %holder
  %is.null = icmp eq ptr %kept, null
  %flag = zext i1 %is.null to i32
  %nulls.to = getelementptr i32, ptr addrspace(1) %nulls, i32 %id
  store i32 %flag, ptr addrspace(1) %nulls.to
  %again = addrspacecast ptr %kept to ptr addrspace(3)
  %back.to = getelementptr ptr addrspace(3), ptr addrspace(1) %back, i32 %id
  store ptr addrspace(3) %again, ptr addrspace(1) %back.to
  ret void
}
