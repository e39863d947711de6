; A branch on a constant may hide anything. gfx803 has no dot products, and nothing defines @missing.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel version --arg 'u32[1]=5' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel version --arg 'u32[1]=5' --print 0 -O0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel on_stack --arg 'u32[1]=5' --print 0 | FileCheck %s

; CHECK: arg0[0] = 25

@isa_version = internal addrspace(4) constant i32 8003

declare i32 @missing(i32)

define internal i1 @has_dot_products() {
  %version = load i32, ptr addrspace(4) @isa_version
  %is_recent = icmp sge i32 %version, 9006
  ret i1 %is_recent
}

define amdgpu_kernel void @version(ptr addrspace(1) %data) {
entry:
  %x = load i32, ptr addrspace(1) %data
  %has = call i1 @has_dot_products()
  br i1 %has, label %recent, label %old
recent:
  %dot = call i32 @llvm.amdgcn.udot4(i32 %x, i32 %x, i32 0, i1 false)
  br label %done
old:
  %product = mul i32 %x, %x
  br label %done
done:
  %square = phi i32 [ %dot, %recent ], [ %product, %old ]
  store i32 %square, ptr addrspace(1) %data
  ret void
}

define internal i32 @square(ptr addrspace(5) %mode, i32 %x) {
entry:
  %chosen = load i32, ptr addrspace(5) %mode
  switch i32 %chosen, label %elsewhere [ i32 2, label %here ]
here:
  %product = mul i32 %x, %x
  ret i32 %product
elsewhere:
  %other = call i32 @missing(i32 %x)
  ret i32 %other
}

; The constant reaches the branch through memory.
define amdgpu_kernel void @on_stack(ptr addrspace(1) %data) {
  %mode = alloca i32, addrspace(5)
  store i32 2, ptr addrspace(5) %mode
  %x = load i32, ptr addrspace(1) %data
  %square = call i32 @square(ptr addrspace(5) %mode, i32 %x)
  store i32 %square, ptr addrspace(1) %data
  ret void
}
