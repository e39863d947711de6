; Multiplies two square matrices of floats on the matrix core: c = a * b. They are stored row by row, and their size is
; a multiple of 16. Each work-group is one wave, and computes one tile of 16 by 16.
;
; Here a holds 0, 1, 2 and so on, and the columns of b hold 1 and 2 in turn.
;
; RUN: wavelift run %s --mcpu gfx942 --grid 128,2 --block 64,1 \
; RUN:   --arg f32[1024] --arg f32[1024]=iota --arg f32[1024]=1,2 --arg u32=32 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx90a --grid 128,2 --block 64,1 \
; RUN:   --arg f32[1024] --arg f32[1024]=iota --arg f32[1024]=1,2 --arg u32=32 --print 0 | FileCheck %s
; CHECK: arg0[0] = 496.0 992.0 496.0 992.0
; CHECK: arg0[32] = 1520.0 3040.0 1520.0 3040.0
; CHECK: arg0[1016] = 32240.0 64480.0 32240.0 64480.0

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @matmul(ptr addrspace(1) %c, ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %size) #0 {
entry:
  ; The instruction multiplies 16 by 4 elements of a with 4 by 16 of b. A lane gives it one of each: %line is the row of
  ; the one and the column of the other, and %quarter is their place among the four.
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %line = and i32 %lane, 15
  %quarter = lshr i32 %lane, 4
  %tile.x = call i32 @llvm.amdgcn.workgroup.id.x()
  %tile.y = call i32 @llvm.amdgcn.workgroup.id.y()
  %left = shl i32 %tile.x, 4
  %top = shl i32 %tile.y, 4
  %column = add i32 %left, %line
  %a.row = add i32 %top, %line
  %a.row.start = mul i32 %a.row, %size
  br label %step

step:
  %done = phi i32 [ 0, %entry ], [ %next, %step ]
  %old = phi <4 x float> [ zeroinitializer, %entry ], [ %sums, %step ]
  %k = add i32 %done, %quarter
  %a.index = add i32 %a.row.start, %k
  %a.place = getelementptr float, ptr addrspace(1) %a, i32 %a.index
  %a.element = load float, ptr addrspace(1) %a.place
  %b.row.start = mul i32 %k, %size
  %b.index = add i32 %b.row.start, %column
  %b.place = getelementptr float, ptr addrspace(1) %b, i32 %b.index
  %b.element = load float, ptr addrspace(1) %b.place
  %sums = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a.element, float %b.element, <4 x float> %old, i32 0, i32 0, i32 0)
  %next = add i32 %done, 4
  %has.more = icmp ult i32 %next, %size
  br i1 %has.more, label %step, label %exit

exit:
  ; A lane's sums are four rows of its column.
  %rows.above = shl i32 %quarter, 2
  %first.row = add i32 %top, %rows.above
  %first.row.start = mul i32 %first.row, %size
  %c.index = add i32 %first.row.start, %column
  %place0 = getelementptr float, ptr addrspace(1) %c, i32 %c.index
  %place1 = getelementptr float, ptr addrspace(1) %place0, i32 %size
  %place2 = getelementptr float, ptr addrspace(1) %place1, i32 %size
  %place3 = getelementptr float, ptr addrspace(1) %place2, i32 %size
  %sum0 = extractelement <4 x float> %sums, i32 0
  %sum1 = extractelement <4 x float> %sums, i32 1
  %sum2 = extractelement <4 x float> %sums, i32 2
  %sum3 = extractelement <4 x float> %sums, i32 3
  store float %sum0, ptr addrspace(1) %place0
  store float %sum1, ptr addrspace(1) %place1
  store float %sum2, ptr addrspace(1) %place2
  store float %sum3, ptr addrspace(1) %place3
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" }
