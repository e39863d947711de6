; Loops with several entries, which lanes take by their own values or all together.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel two --grid 8 --arg i32[16] --arg u32=255 --arg u32=0 \
; RUN:   --print 0 | FileCheck %s --check-prefix=TWO
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel two --grid 8 --arg i32[16] --arg u32=255 --arg u32=0 \
; RUN:   --print 0 | FileCheck %s --check-prefix=TWO
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel two --grid 8 --arg i32[16] --arg u32=255 --arg u32=0 \
; RUN:   --print 0 | FileCheck %s --check-prefix=TWO
; TWO: arg0[0] = -90 -90 117 101 -74 117 -90 -66{{$}}
; TWO: arg0[8] = 26214 9830 6553 2457 1638 2457 1638 614{{$}}
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel two --grid 8 --arg i32[16] --arg u32=0 --arg u32=3 --print 0 \
; RUN:   | FileCheck %s --check-prefix=TOGETHER
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel two --grid 8 --arg i32[16] --arg u32=0 --arg u32=3 --print 0 \
; RUN:   | FileCheck %s --check-prefix=TOGETHER
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel two --grid 8 --arg i32[16] --arg u32=0 --arg u32=3 --print 0 \
; RUN:   | FileCheck %s --check-prefix=TOGETHER
; TOGETHER: arg0[0] = 101 101 101 101 101 101 101 101{{$}}
; TOGETHER: arg0[8] = 2457 2457 2457 2457 2457 2457 2457 2457{{$}}
define amdgpu_kernel void @two(ptr addrspace(1) %out, i32 %mask, i32 %bias) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = and i32 %id, %mask
  %x = add i32 %own, %bias
  %odd = trunc i32 %x to i1
  br i1 %odd, label %b, label %a
a:
  %a.in = phi i32 [ %x, %entry ], [ %b.out, %b ]
  %a.path = phi i32 [ 0, %entry ], [ %b.trace, %b ]
  %double = shl i32 %a.in, 1
  %a.out = add i32 %double, 1
  %a.room = shl i32 %a.path, 2
  %a.trace = or i32 %a.room, 1
  %a.ends = icmp ugt i32 %a.out, 100
  br i1 %a.ends, label %done, label %b
b:
  %b.in = phi i32 [ %x, %entry ], [ %a.out, %a ]
  %b.path = phi i32 [ 0, %entry ], [ %a.trace, %a ]
  %b.out = add i32 %b.in, 5
  %negated = sub i32 0, %b.out
  %b.room = shl i32 %b.path, 2
  %b.trace = or i32 %b.room, 2
  %b.ends = icmp ugt i32 %b.out, 60
  br i1 %b.ends, label %done, label %a
done:
  %result = phi i32 [ %a.out, %a ], [ %negated, %b ]
  %trace = phi i32 [ %a.trace, %a ], [ %b.trace, %b ]
  %row0 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 0, i32 %id
  store i32 %result, ptr addrspace(1) %row0
  %row1 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 1, i32 %id
  store i32 %trace, ptr addrspace(1) %row1
  ret void
}

; Every block reaches both others, so the loop stays irreducible when one entry is taken out.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel three --grid 16 --arg u32[16] --print 0 \
; RUN:   | FileCheck %s --check-prefix=THREE
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel three --grid 16 --arg u32[16] --print 0 \
; RUN:   | FileCheck %s --check-prefix=THREE
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel three --grid 16 --arg u32[16] --print 0 \
; RUN:   | FileCheck %s --check-prefix=THREE
; THREE: arg0[0] = 205 401 556 401 617 389 389 205{{$}}
; THREE: arg0[8] = 340 556 207 617 617 389 207 207{{$}}
define amdgpu_kernel void @three(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start = urem i32 %id, 3
  switch i32 %start, label %c [ i32 0, label %a
                                i32 1, label %b ]
a:
  %a.in = phi i32 [ %id, %entry ], [ %b.out, %b ], [ %c.out, %c.stay ]
  %a.out = add i32 %a.in, 7
  %a.bit = trunc i32 %a.out to i1
  br i1 %a.bit, label %b, label %c
b:
  %b.in = phi i32 [ %id, %entry ], [ %a.out, %a ], [ %c.out, %c.stay ]
  %b.out = mul i32 %b.in, 3
  %b.bit = and i32 %b.out, 2
  %b.set = icmp ne i32 %b.bit, 0
  br i1 %b.set, label %c, label %a
c:
  %c.in = phi i32 [ %id, %entry ], [ %a.out, %a ], [ %b.out, %b ]
  %c.out = add i32 %c.in, 1
  %ends = icmp ugt i32 %c.out, 200
  br i1 %ends, label %done, label %c.stay
c.stay:
  %c.bit = and i32 %c.out, 4
  %c.set = icmp ne i32 %c.bit, 0
  br i1 %c.set, label %a, label %b
done:
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %c.out, ptr addrspace(1) %out.to
  ret void
}
