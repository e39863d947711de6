; Each wave sums its 64 inputs without LDS or a barrier. DPP adds within rows of 16 lanes and then across the rows,
; which leaves the sum in the last lane. A ballot counts the odd inputs on the way.
;
; RUN: wavelift run %s --mcpu gfx900 --grid 128 --arg u32[128]=iota --arg u32[4] --print 1 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --grid 128 --arg u32[128]=iota --arg u32[4] --print 1 | FileCheck %s
; CHECK: arg1[0] = 2016 32 6112 32

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @wave_reduce(ptr addrspace(1) %in, ptr addrspace(1) %out) !reqd_work_group_size !0 {
entry:
  %wave = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %in.at = getelementptr [64 x i32], ptr addrspace(1) %in, i32 %wave, i32 %lane
  %ones = load i32, ptr addrspace(1) %in.at

  ; The controls are quad_perm:[1,0,3,2], quad_perm:[2,3,0,1], row_half_mirror and row_mirror.
  %other.one = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %ones, i32 177, i32 15, i32 15, i1 false)
  %twos = add i32 %ones, %other.one
  %other.two = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %twos, i32 78, i32 15, i32 15, i1 false)
  %fours = add i32 %twos, %other.two
  %other.four = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %fours, i32 321, i32 15, i32 15, i1 false)
  %eights = add i32 %fours, %other.four
  %other.eight = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %eights, i32 320, i32 15, i32 15, i1 false)
  %rows = add i32 %eights, %other.eight

  ; row_bcast:15 into rows 1 and 3, then row_bcast:31 into rows 2 and 3. The other rows get the old value, 0.
  %other.row = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %rows, i32 322, i32 10, i32 15, i1 false)
  %halves = add i32 %rows, %other.row
  %other.half = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %halves, i32 323, i32 12, i32 15, i1 false)
  %whole = add i32 %halves, %other.half
  %sum = call i32 @llvm.amdgcn.readlane.i32(i32 %whole, i32 63)

  %is.odd = trunc i32 %ones to i1
  %odd.lanes = call i64 @llvm.amdgcn.ballot.i64(i1 %is.odd)
  %odd.wide = call i64 @llvm.ctpop.i64(i64 %odd.lanes)
  %odd = trunc i64 %odd.wide to i32

  %leads = icmp eq i32 %lane, 0
  br i1 %leads, label %write, label %done

write:
  %sum.at = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %wave, i32 0
  %odd.at = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %wave, i32 1
  store i32 %sum, ptr addrspace(1) %sum.at
  store i32 %odd, ptr addrspace(1) %odd.at
  br label %done

done:
  ret void
}

!0 = !{i32 64, i32 1, i32 1}
