; Initialisers that hold pointers, which the loader relocates, and variables that the kernel writes.

%node = type { i8, ptr addrspace(1), i32 }

@first = addrspace(1) global %node { i8 1, ptr addrspace(1) @second, i32 10 }
@second = internal addrspace(1) global %node {
  i8 2, ptr addrspace(1) getelementptr ([2 x %node], ptr addrspace(1) @rest, i32 0, i32 1), i32 200 }
@rest = internal addrspace(1) global [2 x %node] [
  %node { i8 4, ptr addrspace(1) null, i32 40000 }, %node { i8 3, ptr addrspace(1) @rest, i32 3000 } ]
@text = private addrspace(4) constant [6 x i8] c"wave\0A\00"
@places = internal addrspace(4) constant [2 x ptr] [
  ptr addrspacecast (ptr addrspace(4) @text to ptr),
  ptr addrspacecast (ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @text, i64 3) to ptr) ]
@counter = internal addrspace(1) global i32 0
@other.name = internal alias i32, ptr addrspace(1) @counter

; Lane n follows n links at most.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel list --grid 6 --arg u32[6] --print 0 \
; RUN:   | FileCheck %s --check-prefix=LIST
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel list --grid 6 --arg u32[6] --print 0 \
; RUN:   | FileCheck %s --check-prefix=LIST
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel list --grid 6 --arg u32[6] --print 0 \
; RUN:   | FileCheck %s --check-prefix=LIST
; LIST: arg0[0] = 10 210 3210 43210 43210 43210{{$}}
define amdgpu_kernel void @list(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %p = phi ptr addrspace(1) [ @first, %entry ], [ %link, %loop ]
  %before = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %node = load %node, ptr addrspace(1) %p
  %rank = extractvalue %node %node, 0
  %link = extractvalue %node %node, 1
  %value = extractvalue %node %node, 2
  %sum = add i32 %before, %value
  %seen = zext i8 %rank to i32
  %wants = icmp ule i32 %seen, %id
  %can = icmp ne ptr addrspace(1) %link, null
  %stays = and i1 %wants, %can
  br i1 %stays, label %loop, label %done
done:
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %out.to
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel strings --grid 2 --arg u8[2] --print 0 \
; RUN:   | FileCheck %s --check-prefix=STRINGS
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel strings --grid 2 --arg u8[2] --print 0 \
; RUN:   | FileCheck %s --check-prefix=STRINGS
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel strings --grid 2 --arg u8[2] --print 0 \
; RUN:   | FileCheck %s --check-prefix=STRINGS
; STRINGS: arg0[0] = 119 101{{$}}
define amdgpu_kernel void @strings(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr ptr, ptr addrspace(4) @places, i32 %id
  %p = load ptr, ptr addrspace(4) %at
  %letter = load i8, ptr %p
  %out.to = getelementptr i8, ptr addrspace(1) %out, i32 %id
  store i8 %letter, ptr addrspace(1) %out.to
  ret void
}

; A variable starts as zero, and keeps its value from one work-group to the next.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel count --grid 4 --block 1 --arg u32[4] --print 0 \
; RUN:   | FileCheck %s --check-prefix=COUNT
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel count --grid 4 --block 1 --arg u32[4] --print 0 \
; RUN:   | FileCheck %s --check-prefix=COUNT
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel count --grid 4 --block 1 --arg u32[4] --print 0 \
; RUN:   | FileCheck %s --check-prefix=COUNT
; COUNT: arg0[0] = 1 1 1 1{{$}}
define amdgpu_kernel void @count(ptr addrspace(1) %out) {
  %ticket = atomicrmw add ptr addrspace(1) @other.name, i32 1 monotonic
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %ticket
  store i32 1, ptr addrspace(1) %at
  ret void
}
