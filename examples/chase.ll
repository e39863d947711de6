; A kernel made to show the trade between occupancy and spills; docs/workbench.md sweeps it. Each work-item follows a
; chain of links, so each turn of the loop waits for a load, which other waves can hide. 64 values only live through
; the loop and are cheap to spill. 32 more change in each turn, and are costly to spill.
;
; RUN: wavelift run %s --mcpu gfx900 --grid 2 --arg f32[2] --arg f32[97]=1 --arg u32[]=1,0 --arg u32=2 \
; RUN:   --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --grid 2 --arg f32[2] --arg f32[97]=1 --arg u32[]=1,0 --arg u32=2 \
; RUN:   --print 0 | FileCheck %s
; CHECK: arg0[0] = 56.0 72.0

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @chase(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %links, i32 %turns) #0 {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %scale.at = getelementptr float, ptr addrspace(1) %in, i32 %item
  %bias.at = getelementptr float, ptr addrspace(1) %scale.at, i32 32
  %start.at = getelementptr float, ptr addrspace(1) %scale.at, i32 64
  %scale = load <32 x float>, ptr addrspace(1) %scale.at, align 4
  %bias = load <32 x float>, ptr addrspace(1) %bias.at, align 4
  %start = load <32 x float>, ptr addrspace(1) %start.at, align 4
  br label %follow

follow:
  %turn = phi i32 [ 0, %entry ], [ %next.turn, %follow ]
  %node = phi i32 [ %item, %entry ], [ %next.node, %follow ]
  %state = phi <32 x float> [ %start, %entry ], [ %next.state, %follow ]
  %link.at = getelementptr i32, ptr addrspace(1) %links, i32 %node
  %next.node = load i32, ptr addrspace(1) %link.at
  %value = uitofp i32 %next.node to float
  %first = insertelement <32 x float> poison, float %value, i32 0
  %values = shufflevector <32 x float> %first, <32 x float> poison, <32 x i32> zeroinitializer
  %next.state = call <32 x float> @llvm.fma.v32f32(<32 x float> %state, <32 x float> splat (float 0.5), <32 x float> %values)
  %next.turn = add i32 %turn, 1
  %more = icmp ult i32 %next.turn, %turns
  br i1 %more, label %follow, label %done

done:
  %terms = call <32 x float> @llvm.fma.v32f32(<32 x float> %next.state, <32 x float> %scale, <32 x float> %bias)
  %sum = call float @llvm.vector.reduce.fadd.v32f32(float 0.0, <32 x float> %terms)
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %group.start = mul i32 %group, 64
  %index = add i32 %group.start, %item
  %out.at = getelementptr float, ptr addrspace(1) %out, i32 %index
  store float %sum, ptr addrspace(1) %out.at
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
