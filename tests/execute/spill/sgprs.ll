; Uniform values outnumber the SGPRs, and go round a loop so that they cannot be loaded again.

; Each choice is a comparison and a select, and no reload between the two may change SCC.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel choices --grid 2 --arg u32[2] --arg u32[64]=iota --arg u32=3 \
; RUN:   --print 0 | FileCheck %s --check-prefix=CHOICES
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel choices --grid 2 --arg u32[2] --arg u32[64]=iota --arg u32=3 \
; RUN:   --print 0 | FileCheck %s --check-prefix=CHOICES
; RUN: wavelift run %s --mcpu gfx1201 --verify --kernel choices --grid 2 --arg u32[2] --arg u32[64]=iota --arg u32=3 \
; RUN:   --print 0 | FileCheck %s --check-prefix=CHOICES
; RUN: wavelift run %s --mcpu gfx900 --regalloc first-fit --verify --kernel choices --grid 2 --arg u32[2] \
; RUN:   --arg u32[64]=iota --arg u32=3 --print 0 | FileCheck %s --check-prefix=CHOICES
; RUN: wavelift run %s --mcpu gfx1201 --regalloc first-fit --verify --kernel choices --grid 2 --arg u32[2] \
; RUN:   --arg u32[64]=iota --arg u32=3 --print 0 | FileCheck %s --check-prefix=CHOICES
; CHOICES: arg0[0] = 6816 6817{{$}}
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix=ASM
; ASM-LABEL: choices:
; ASM: v_writelane_b32
; ASM: v_readlane_b32
define amdgpu_kernel void @choices(ptr addrspace(1) %out, ptr addrspace(4) %data, i32 %rounds) "amdgpu-num-sgpr"="32" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start = load <64 x i32>, ptr addrspace(4) %data, align 4
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %x = phi <64 x i32> [ %start, %entry ], [ %y, %loop ]
  %low = icmp ult <64 x i32> %x, splat (i32 40)
  %raised = add <64 x i32> %x, splat (i32 100)
  %mixed = xor <64 x i32> %x, splat (i32 21)
  %y = select <64 x i1> %low, <64 x i32> %raised, <64 x i32> %mixed
  %next = add i32 %i, 1
  %stays = icmp ult i32 %i, %rounds
  br i1 %stays, label %loop, label %done
done:
  %total = call i32 @llvm.vector.reduce.add.v64i32(<64 x i32> %y)
  %result = add i32 %total, %id
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %out.to
  ret void
}

; VGPRs run out as well, within a branch that lane 0 does not take. The lanes that hold SGPRs must survive that.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel both --grid 4 --arg u32[4] --arg u32[64]=iota --arg u32=3 \
; RUN:   --arg u32[128]=iota --print 0 | FileCheck %s --check-prefix=BOTH
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel both --grid 4 --arg u32[4] --arg u32[64]=iota --arg u32=3 \
; RUN:   --arg u32[128]=iota --print 0 | FileCheck %s --check-prefix=BOTH
; RUN: wavelift run %s --mcpu gfx1201 --verify --kernel both --grid 4 --arg u32[4] --arg u32[64]=iota --arg u32=3 \
; RUN:   --arg u32[128]=iota --print 0 | FileCheck %s --check-prefix=BOTH
; RUN: wavelift run %s --mcpu gfx900 --regalloc first-fit --verify --kernel both --grid 4 --arg u32[4] \
; RUN:   --arg u32[64]=iota --arg u32=3 --arg u32[128]=iota --print 0 | FileCheck %s --check-prefix=BOTH
; RUN: wavelift run %s --mcpu gfx1201 --regalloc first-fit --verify --kernel both --grid 4 --arg u32[4] \
; RUN:   --arg u32[64]=iota --arg u32=3 --arg u32[128]=iota --print 0 | FileCheck %s --check-prefix=BOTH
; BOTH: arg0[0] = 54432 58992 54432 65136{{$}}
; ASM-LABEL: both:
; ASM-DAG: v_writelane_b32
; ASM-DAG: buffer_store_dword
define amdgpu_kernel void @both(ptr addrspace(1) %out, ptr addrspace(4) %data, i32 %rounds,
    ptr addrspace(1) %other) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start = load <64 x i32>, ptr addrspace(4) %data, align 4
  %odd = trunc i32 %id to i1
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %join ]
  %x = phi <64 x i32> [ %start, %entry ], [ %y, %join ]
  %own = phi i32 [ 0, %entry ], [ %own.next, %join ]
  br i1 %odd, label %crowded, label %join
crowded:
  %at = getelementptr <32 x i32>, ptr addrspace(1) %other, i32 %id
  %many = load volatile <32 x i32>, ptr addrspace(1) %at
  store volatile <32 x i32> %many, ptr addrspace(1) %at
  %sum = call i32 @llvm.vector.reduce.add.v32i32(<32 x i32> %many)
  br label %join
join:
  %step = phi i32 [ 0, %loop ], [ %sum, %crowded ]
  %own.next = add i32 %own, %step
  %y = mul <64 x i32> %x, splat (i32 3)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %i, %rounds
  br i1 %stays, label %loop, label %done
done:
  %total = call i32 @llvm.vector.reduce.add.v64i32(<64 x i32> %y)
  %result = add i32 %total, %own.next
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %out.to
  ret void
}

attributes #0 = { "amdgpu-num-sgpr"="32" "amdgpu-num-vgpr"="24" }
