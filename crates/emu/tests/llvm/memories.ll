; In typed-pointer syntax, so that llc 14 reads it too.

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()

@table = internal addrspace(4) constant [4 x i32] [i32 1000, i32 2000, i32 3000, i32 4000]
@shared = internal addrspace(3) global [128 x i32] undef

; out[i] = table[i % 4] + (127 - i) * factor, by way of scratch and LDS.
define amdgpu_kernel void @memories(i8 %factor, i32 addrspace(1)* %out) {
  %stack = alloca [8 x i32], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = zext i8 %factor to i32
  %product = mul i32 %id, %wide
  %mine = getelementptr [128 x i32], [128 x i32] addrspace(3)* @shared, i32 0, i32 %id
  store i32 %product, i32 addrspace(3)* %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %mirror = sub i32 127, %id
  %theirs = getelementptr [128 x i32], [128 x i32] addrspace(3)* @shared, i32 0, i32 %mirror
  %exchanged = load i32, i32 addrspace(3)* %theirs
  %index = and i32 %id, 3
  %slot = getelementptr [8 x i32], [8 x i32] addrspace(5)* %stack, i32 0, i32 %index
  store volatile i32 %exchanged, i32 addrspace(5)* %slot
  %kept = load volatile i32, i32 addrspace(5)* %slot
  %entry = getelementptr [4 x i32], [4 x i32] addrspace(4)* @table, i32 0, i32 %index
  %constant = load i32, i32 addrspace(4)* %entry
  %sum = add i32 %kept, %constant
  %place = getelementptr i32, i32 addrspace(1)* %out, i32 %id
  store i32 %sum, i32 addrspace(1)* %place
  ret void
}
