; Each work-group of 256 sums its inputs in LDS. It has four waves, so barriers part the rounds.
;
; RUN: wavelift run %s --mcpu gfx900 --grid 512 --arg u32[512]=iota --arg u32[2] --print 1 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --grid 512 --arg u32[512]=iota --arg u32[2] --print 1 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --grid 512 --arg u32[512]=iota --arg u32[2] --print 1 | FileCheck %s
; CHECK: arg1[0] = 32640 98176

target triple = "amdgcn-amd-amdhsa"

@partial = internal addrspace(3) global [256 x i32] poison

; The barrier alone orders no memory: the fences do.
define internal void @synchronise() convergent {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

define amdgpu_kernel void @reduce(ptr addrspace(1) %in, ptr addrspace(1) %sums) !reqd_work_group_size !0 {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %in.at = getelementptr [256 x i32], ptr addrspace(1) %in, i32 %group, i32 %item
  %input = load i32, ptr addrspace(1) %in.at
  %own.at = getelementptr i32, ptr addrspace(3) @partial, i32 %item
  store i32 %input, ptr addrspace(3) %own.at
  br label %round

round:
  %stride = phi i32 [ 128, %entry ], [ %half, %next ]
  call void @synchronise()
  %adds = icmp ult i32 %item, %stride
  br i1 %adds, label %add, label %next

add:
  %other.at = getelementptr i32, ptr addrspace(3) %own.at, i32 %stride
  %own = load i32, ptr addrspace(3) %own.at
  %other = load i32, ptr addrspace(3) %other.at
  %both = add i32 %own, %other
  store i32 %both, ptr addrspace(3) %own.at
  br label %next

next:
  %half = lshr i32 %stride, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %round, label %summed

summed:
  %leads = icmp eq i32 %item, 0
  br i1 %leads, label %write, label %done

write:
  %sum = load i32, ptr addrspace(3) @partial
  %sum.at = getelementptr i32, ptr addrspace(1) %sums, i32 %group
  store i32 %sum, ptr addrspace(1) %sum.at
  br label %done

done:
  ret void
}

!0 = !{i32 256, i32 1, i32 1}
