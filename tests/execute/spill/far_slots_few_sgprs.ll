; Every slot lies behind a large stack object, so each spill and reload needs an SGPR for its offset. Meanwhile SGPRs
; are scarce too, carries and comparisons are live, and LDS needs M0 on gfx803.
; RUN: wavelift run %s --mcpu gfx803 --verify --max-vgprs 8 --grid 3 --arg u64[24]=iota \
; RUN:   --arg u64=1,2,3,4,5,6,7,8 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --verify --max-vgprs 8 --max-sgprs 16 --grid 3 --arg u64[24]=iota \
; RUN:   --arg u64=1,2,3,4,5,6,7,8 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --max-vgprs 8 --grid 3 --arg u64[24]=iota \
; RUN:   --arg u64=1,2,3,4,5,6,7,8 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1150 --verify --max-vgprs 8 --grid 3 --arg u64[24]=iota \
; RUN:   --arg u64=1,2,3,4,5,6,7,8 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --max-vgprs 8 --max-sgprs 18 --grid 3 --arg u64[24]=iota \
; RUN:   --arg u64=1,2,3,4,5,6,7,8 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1150 --verify --max-vgprs 8 --max-sgprs 18 --grid 3 --arg u64[24]=iota \
; RUN:   --arg u64=1,2,3,4,5,6,7,8 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --max-vgprs 8 --grid 3 --arg u64[24]=iota \
; RUN:   --arg u64=1,2,3,4,5,6,7,8 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --max-vgprs 8 --max-sgprs 14 --grid 3 --arg u64[24]=iota \
; RUN:   --arg u64=1,2,3,4,5,6,7,8 --print 0 | FileCheck %s
; CHECK: arg0[0] = 3 5 7 9 11 6 7 1{{$}}
; CHECK: arg0[8] = 12 10 11 12 13 14 15 12{{$}}
; CHECK: arg0[16] = 17 18 19 20 21 22 23 16{{$}}
; RUN: wavelift compile %s --mcpu gfx942 --max-vgprs 8 | FileCheck %s --check-prefix=ASM
; ASM: scratch_store_dword off, v{{[0-9]+}}, s{{[0-9]+}}

@shared = addrspace(3) global [64 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) %data, <8 x i64> %steps) {
entry:
  %stack = alloca [2040 x i32], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(5) %stack, i32 %id
  store volatile i32 %id, ptr addrspace(5) %own
  %cell = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  %at = getelementptr <8 x i64>, ptr addrspace(1) %data, i32 %id
  %start = load <8 x i64>, ptr addrspace(1) %at
  br label %loop

loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi <8 x i64> [ %start, %entry ], [ %rotated, %loop ]
  %sum = add <8 x i64> %x, %steps
  %is.large = icmp ugt <8 x i64> %sum, splat (i64 12)
  %chosen = select <8 x i1> %is.large, <8 x i64> %start, <8 x i64> %sum
  %rotated = shufflevector <8 x i64> %chosen, <8 x i64> poison, <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 0>
  store volatile i32 %round, ptr addrspace(3) %cell
  %next = add i32 %round, 1
  %limit = load volatile i32, ptr addrspace(5) %own
  %again = icmp ule i32 %next, %limit
  br i1 %again, label %loop, label %exit

exit:
  store <8 x i64> %rotated, ptr addrspace(1) %at
  ret void
}
