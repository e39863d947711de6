; The loop's 32 sums and 8 loads in flight need more than 64 VGPRs. That is worth one of gfx942's eight waves.
; RUN: wavelift compile %s --mcpu gfx942 --verify | FileCheck %s

; CHECK:         s_waitcnt vmcnt
; CHECK-NOT:     global_load
; CHECK:         Occupancy: 7
define amdgpu_kernel void @sum(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %count) "amdgpu-flat-work-group-size"="1,256" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = getelementptr <32 x i32>, ptr addrspace(1) %in, i32 %lane
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sums = phi <32 x i32> [zeroinitializer, %entry], [%new_sums, %loop]
  %row = getelementptr [64 x <32 x i32>], ptr addrspace(1) %first, i32 %i
  %loaded = load <32 x i32>, ptr addrspace(1) %row
  %new_sums = add <32 x i32> %sums, %loaded
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %count
  br i1 %again, label %loop, label %exit
exit:
  %to = getelementptr <32 x i32>, ptr addrspace(1) %out, i32 %lane
  store <32 x i32> %new_sums, ptr addrspace(1) %to
  ret void
}
