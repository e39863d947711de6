; A matrix product in which each work-item keeps an 8 by 8 tile of sums: out[item] = the sum over k of the outer
; product of left[item][k] and right[item][k]. It spills, and docs/workbench.md shows how to find out why.
;
; RUN: wavelift run %s --mcpu gfx900 --grid 1 --arg f32[64] --arg f32[16]=iota --arg f32[16]=1,2 --arg u32=2 \
; RUN:   --print 0 | FileCheck %s
; CHECK: arg0[0] = 8.0 16.0 8.0 16.0 8.0 16.0 8.0 16.0
; CHECK: arg0[56] = 22.0 44.0 22.0 44.0 22.0 44.0 22.0 44.0

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @tile(ptr addrspace(1) %out, ptr addrspace(1) %left, ptr addrspace(1) %right, i32 %depth) #0 {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %item, %depth
  br label %step

step:
  %k = phi i32 [ 0, %entry ], [ %next, %step ]
  %row0 = phi <8 x float> [ zeroinitializer, %entry ], [ %sum0, %step ]
  %row1 = phi <8 x float> [ zeroinitializer, %entry ], [ %sum1, %step ]
  %row2 = phi <8 x float> [ zeroinitializer, %entry ], [ %sum2, %step ]
  %row3 = phi <8 x float> [ zeroinitializer, %entry ], [ %sum3, %step ]
  %row4 = phi <8 x float> [ zeroinitializer, %entry ], [ %sum4, %step ]
  %row5 = phi <8 x float> [ zeroinitializer, %entry ], [ %sum5, %step ]
  %row6 = phi <8 x float> [ zeroinitializer, %entry ], [ %sum6, %step ]
  %row7 = phi <8 x float> [ zeroinitializer, %entry ], [ %sum7, %step ]
  %index = add i32 %first, %k
  %a.at = getelementptr <8 x float>, ptr addrspace(1) %left, i32 %index
  %b.at = getelementptr <8 x float>, ptr addrspace(1) %right, i32 %index
  %a = load <8 x float>, ptr addrspace(1) %a.at
  %b = load <8 x float>, ptr addrspace(1) %b.at
  %a0 = shufflevector <8 x float> %a, <8 x float> poison, <8 x i32> splat (i32 0)
  %a1 = shufflevector <8 x float> %a, <8 x float> poison, <8 x i32> splat (i32 1)
  %a2 = shufflevector <8 x float> %a, <8 x float> poison, <8 x i32> splat (i32 2)
  %a3 = shufflevector <8 x float> %a, <8 x float> poison, <8 x i32> splat (i32 3)
  %a4 = shufflevector <8 x float> %a, <8 x float> poison, <8 x i32> splat (i32 4)
  %a5 = shufflevector <8 x float> %a, <8 x float> poison, <8 x i32> splat (i32 5)
  %a6 = shufflevector <8 x float> %a, <8 x float> poison, <8 x i32> splat (i32 6)
  %a7 = shufflevector <8 x float> %a, <8 x float> poison, <8 x i32> splat (i32 7)
  %sum0 = call <8 x float> @llvm.fma.v8f32(<8 x float> %a0, <8 x float> %b, <8 x float> %row0)
  %sum1 = call <8 x float> @llvm.fma.v8f32(<8 x float> %a1, <8 x float> %b, <8 x float> %row1)
  %sum2 = call <8 x float> @llvm.fma.v8f32(<8 x float> %a2, <8 x float> %b, <8 x float> %row2)
  %sum3 = call <8 x float> @llvm.fma.v8f32(<8 x float> %a3, <8 x float> %b, <8 x float> %row3)
  %sum4 = call <8 x float> @llvm.fma.v8f32(<8 x float> %a4, <8 x float> %b, <8 x float> %row4)
  %sum5 = call <8 x float> @llvm.fma.v8f32(<8 x float> %a5, <8 x float> %b, <8 x float> %row5)
  %sum6 = call <8 x float> @llvm.fma.v8f32(<8 x float> %a6, <8 x float> %b, <8 x float> %row6)
  %sum7 = call <8 x float> @llvm.fma.v8f32(<8 x float> %a7, <8 x float> %b, <8 x float> %row7)
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, %depth
  br i1 %more, label %step, label %done

done:
  %to0 = getelementptr [8 x <8 x float>], ptr addrspace(1) %out, i32 %item, i32 0
  %to1 = getelementptr [8 x <8 x float>], ptr addrspace(1) %out, i32 %item, i32 1
  %to2 = getelementptr [8 x <8 x float>], ptr addrspace(1) %out, i32 %item, i32 2
  %to3 = getelementptr [8 x <8 x float>], ptr addrspace(1) %out, i32 %item, i32 3
  %to4 = getelementptr [8 x <8 x float>], ptr addrspace(1) %out, i32 %item, i32 4
  %to5 = getelementptr [8 x <8 x float>], ptr addrspace(1) %out, i32 %item, i32 5
  %to6 = getelementptr [8 x <8 x float>], ptr addrspace(1) %out, i32 %item, i32 6
  %to7 = getelementptr [8 x <8 x float>], ptr addrspace(1) %out, i32 %item, i32 7
  store <8 x float> %sum0, ptr addrspace(1) %to0
  store <8 x float> %sum1, ptr addrspace(1) %to1
  store <8 x float> %sum2, ptr addrspace(1) %to2
  store <8 x float> %sum3, ptr addrspace(1) %to3
  store <8 x float> %sum4, ptr addrspace(1) %to4
  store <8 x float> %sum5, ptr addrspace(1) %to5
  store <8 x float> %sum6, ptr addrspace(1) %to6
  store <8 x float> %sum7, ptr addrspace(1) %to7
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,1024" }
