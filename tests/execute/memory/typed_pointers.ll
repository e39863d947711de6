; IR as LLVM 14 wrote it: typed pointers, casts between them, and the names that intrinsics had then.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 4 --arg u32[8]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 4 --arg u32[8]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --verify --grid 4 --arg u32[8]=iota --print 0 | FileCheck %s
; CHECK: arg0[0] = 1 10 3 22 5 14 7 26{{$}}
target triple = "amdgcn-amd-amdhsa"

%pair = type { i32, i32 }

@steps = internal unnamed_addr addrspace(4) constant [2 x i32] [i32 10, i32 20], align 4

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.memcpy.p5i8.p1i8.i64(i8 addrspace(5)* nocapture, i8 addrspace(1)* nocapture, i64, i1 immarg)
declare void @llvm.lifetime.start.p5i8(i64 immarg, i8 addrspace(5)* nocapture)

define amdgpu_kernel void @k(%pair addrspace(1)* nocapture %pairs) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %copy = alloca %pair, align 4, addrspace(5)
  %to = bitcast %pair addrspace(5)* %copy to i8 addrspace(5)*
  call void @llvm.lifetime.start.p5i8(i64 8, i8 addrspace(5)* %to)
  %own = getelementptr inbounds %pair, %pair addrspace(1)* %pairs, i32 %id
  %from = bitcast %pair addrspace(1)* %own to i8 addrspace(1)*
  call void @llvm.memcpy.p5i8.p1i8.i64(i8 addrspace(5)* align 4 %to, i8 addrspace(1)* align 4 %from, i64 8, i1 false)
  %flat = addrspacecast %pair addrspace(5)* %copy to %pair*
  %old = load %pair, %pair* %flat, align 4
  %a = extractvalue %pair %old, 0
  %b = extractvalue %pair %old, 1
  %odd = and i32 %id, 1
  %step.at = getelementptr i32, i32 addrspace(4)* bitcast ([2 x i32] addrspace(4)* @steps to i32 addrspace(4)*),
    i32 %odd
  %step = load i32, i32 addrspace(4)* %step.at, align 4
  %sum = add i32 %a, %step
  %half = insertvalue %pair undef, i32 %b, 0
  %new = insertvalue %pair %half, i32 %sum, 1
  store %pair %new, %pair addrspace(1)* %own, align 4
  ret void
}
