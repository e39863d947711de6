; An inner loop that ends by the outer counter is unrolled with the outer one, which leaves the array with fixed indices.
; RUN: wavelift compile %s --mcpu gfx900 --stop-after dead-code | FileCheck %s --implicit-check-not branch --implicit-check-not element
; RUN: wavelift run %s --mcpu gfx900 --verify --arg 'u32[8]=iota' --print 0 | FileCheck %s --check-prefix SORTED

; CHECK-COUNT-28: umin
; SORTED: arg0[0] = 7 6 5 4 3 2 1 0
define amdgpu_kernel void @bubble_sort(ptr addrspace(1) %numbers) {
entry:
  %array = alloca [8 x i32], addrspace(5)
  %unsorted = load <8 x i32>, ptr addrspace(1) %numbers, align 4
  store <8 x i32> %unsorted, ptr addrspace(5) %array, align 4
  br label %outer
outer:
  %i = phi i32 [0, %entry], [%next_i, %outer_end]
  %end = sub i32 7, %i
  br label %inner
inner:
  %j = phi i32 [0, %outer], [%next_j, %inner_end]
  %next_j = add i32 %j, 1
  %left = getelementptr i32, ptr addrspace(5) %array, i32 %j
  %right = getelementptr i32, ptr addrspace(5) %array, i32 %next_j
  %a = load i32, ptr addrspace(5) %left
  %b = load i32, ptr addrspace(5) %right
  %rises = icmp ult i32 %a, %b
  br i1 %rises, label %swap, label %inner_end
swap:
  store i32 %b, ptr addrspace(5) %left
  store i32 %a, ptr addrspace(5) %right
  br label %inner_end
inner_end:
  %more_j = icmp slt i32 %next_j, %end
  br i1 %more_j, label %inner, label %outer_end
outer_end:
  %next_i = add i32 %i, 1
  %more_i = icmp slt i32 %next_i, 7
  br i1 %more_i, label %outer, label %exit
exit:
  %sorted = load <8 x i32>, ptr addrspace(5) %array, align 4
  store <8 x i32> %sorted, ptr addrspace(1) %numbers, align 4
  ret void
}
