; Each lane gets the sum of its wave's inputs up to its own. In each round it adds what the lane at twice the last
; distance below holds, which ds_bpermute fetches.
;
; RUN: wavelift run %s --mcpu gfx900 --grid 128 --arg u32[128]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --grid 128 --arg u32[128]=iota --print 0 | FileCheck %s
; CHECK: arg0[0] = 0 1 3 6 10 15 21 28
; CHECK: 1891 1953 2016{{$}}
; CHECK-NEXT: arg0[64] = 64 129 195 262
; CHECK: 5859 5985 6112{{$}}

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @wave_scan(ptr addrspace(1) %data) !reqd_work_group_size !0 {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %item
  %input = load i32, ptr addrspace(1) %at
  ; The lanes below this one, counted in two halves.
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  br label %round

round:
  %distance = phi i32 [ 1, %entry ], [ %twice, %round ]
  %sum = phi i32 [ %input, %entry ], [ %more, %round ]
  %source = sub i32 %lane, %distance
  %source.byte = shl i32 %source, 2
  ; Every lane takes part, as an inactive one would give nothing to the others.
  %fetched = call i32 @llvm.amdgcn.ds.bpermute(i32 %source.byte, i32 %sum)
  %has.source = icmp uge i32 %lane, %distance
  %below = select i1 %has.source, i32 %fetched, i32 0
  %more = add i32 %sum, %below
  %twice = shl i32 %distance, 1
  %again = icmp ult i32 %twice, 64
  br i1 %again, label %round, label %done

done:
  store i32 %more, ptr addrspace(1) %at
  ret void
}

!0 = !{i32 128, i32 1, i32 1}
