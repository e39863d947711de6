; The output is the same for any number of threads. The first kernel takes longest, so the others finish before it.
; RUN: wavelift compile %s --mcpu gfx900 --verify --threads 1 -o %t.1.hsaco
; RUN: wavelift compile %s --mcpu gfx900 --verify --threads 4 -o %t.4.hsaco
; RUN: cmp %t.1.hsaco %t.4.hsaco
; RUN: wavelift compile %s --mcpu gfx803 --verify --threads 1 -o %t.1.s
; RUN: wavelift compile %s --mcpu gfx803 --verify --threads 3 -o %t.3.s
; RUN: cmp %t.1.s %t.3.s
; RUN: FileCheck %s < %t.3.s

@table = internal addrspace(4) constant [2 x i32] [i32 1, i32 2]
@shared = internal addrspace(3) global i32 poison

; CHECK: {{^}}slow:
define amdgpu_kernel void @slow(ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr <16 x i64>, ptr addrspace(1) %p, i32 %id
  %x = load <16 x i64>, ptr addrspace(1) %x.at
  %y = udiv <16 x i64> splat (i64 -1), %x
  store <16 x i64> %y, ptr addrspace(1) %x.at
  ret void
}

; CHECK: {{^}}with_data:
define amdgpu_kernel void @with_data(ptr addrspace(1) %p, i32 %i) {
  %at = getelementptr i32, ptr addrspace(4) @table, i32 %i
  %x = load i32, ptr addrspace(4) %at
  store i32 %x, ptr addrspace(1) %p
  ret void
}

; CHECK: {{^}}with_lds:
define amdgpu_kernel void @with_lds() {
  store volatile i32 1, ptr addrspace(3) @shared
  ret void
}

; CHECK: {{^}}empty:
define amdgpu_kernel void @empty() {
  ret void
}
