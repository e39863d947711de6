; After a loop that lanes leave at different times, no pattern may look through a value to what it was made of.

; The high word of the shifted value is a scalar, which goes on counting.
; RUN: wavelift run %s --mcpu gfx942 --verify --kernel shifted --grid 4 --arg u64[4] --arg u64=0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=SHIFTED
; SHIFTED: arg0[0] = 0 17179869188 34359738376 51539607564{{$}}
define amdgpu_kernel void @shifted(ptr addrspace(1) %out, i64 %base) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %low = zext i32 %id to i64
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = zext i32 %count to i64
  %high = shl i64 %wide, 32
  %both = or i64 %high, %low
  %scaled = shl i64 %both, 2
  %next = add i32 %count, 1
  %goes.on = icmp ult i32 %count, %id
  br i1 %goes.on, label %loop, label %done
done:
  %sum = add i64 %scaled, %base
  %at = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %sum, ptr addrspace(1) %at
  ret void
}

; The index comes from a mask, which has only the lanes of the last round.
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel chosen --grid 4 --arg u32[4] --print 0 \
; RUN:   | FileCheck %s --check-prefix=CHOSEN
; RUN: wavelift run %s --mcpu gfx1201 --verify --kernel chosen --grid 4 --arg u32[4] --print 0 \
; RUN:   | FileCheck %s --check-prefix=CHOSEN
; CHOSEN: arg0[0] = 11 11 11 11{{$}}
define amdgpu_kernel void @chosen(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %is.last = icmp eq i32 %count, %id
  %index = select i1 %is.last, i32 1, i32 2
  %next = add i32 %count, 1
  %goes.on = icmp ult i32 %count, %id
  br i1 %goes.on, label %loop, label %done
done:
  %element = extractelement <6 x i32> <i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, i32 %index
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %element, ptr addrspace(1) %at
  ret void
}
