; Values that live across a divergent region are spilled for the sake of that region. Lanes that do not enter it must
; get theirs back too.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 4 --arg u32[64]=iota --arg u32[128]=iota --print 0 \
; RUN:   | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 4 --arg u32[64]=iota --arg u32[128]=iota --print 0 \
; RUN:   | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1150 --verify --grid 4 --arg u32[64]=iota --arg u32[128]=iota --print 0 \
; RUN:   | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --regalloc first-fit --verify --grid 4 --arg u32[64]=iota --arg u32[128]=iota \
; RUN:   --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1150 --regalloc first-fit --verify --grid 4 --arg u32[64]=iota --arg u32[128]=iota \
; RUN:   --print 0 | FileCheck %s
; CHECK: arg0[0] = 1000 1001 1002 1003 1004 1005 1006 1007{{$}}
; CHECK: arg0[8] = 1008 1009 1010 1011 1012 1013 1014 1015{{$}}
; CHECK: arg0[16] = 1536 1537 1538 1539 1540 1541 1542 1543{{$}}
; CHECK: arg0[24] = 1544 1545 1546 1547 1548 1549 1550 1551{{$}}
; CHECK: arg0[32] = 1032 1033 1034 1035 1036 1037 1038 1039{{$}}
; CHECK: arg0[40] = 1040 1041 1042 1043 1044 1045 1046 1047{{$}}
; CHECK: arg0[48] = 3616 3617 3618 3619 3620 3621 3622 3623{{$}}
; CHECK: arg0[56] = 3624 3625 3626 3627 3628 3629 3630 3631{{$}}
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix=ASM
; ASM: .vgpr_spill_count: {{[1-9]}}
define amdgpu_kernel void @k(ptr addrspace(1) %kept, ptr addrspace(1) %other) "amdgpu-num-vgpr"="24" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %kept.at = getelementptr <16 x i32>, ptr addrspace(1) %kept, i32 %id
  %across = load volatile <16 x i32>, ptr addrspace(1) %kept.at
  %odd = trunc i32 %id to i1
  br i1 %odd, label %crowded, label %join
crowded:
  %other.at = getelementptr <32 x i32>, ptr addrspace(1) %other, i32 %id
  %many = load volatile <32 x i32>, ptr addrspace(1) %other.at
  store volatile <32 x i32> zeroinitializer, ptr addrspace(1) %other.at
  %total = call i32 @llvm.vector.reduce.add.v32i32(<32 x i32> %many)
  store volatile <32 x i32> %many, ptr addrspace(1) %other.at
  br label %join
join:
  %step = phi i32 [ 1000, %entry ], [ %total, %crowded ]
  %one = insertelement <16 x i32> poison, i32 %step, i32 0
  %steps = shufflevector <16 x i32> %one, <16 x i32> poison, <16 x i32> zeroinitializer
  %result = add <16 x i32> %across, %steps
  store volatile <16 x i32> %result, ptr addrspace(1) %kept.at
  ret void
}
