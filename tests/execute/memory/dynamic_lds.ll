; Static LDS, LDS without a size and a local pointer argument do not overlap. Two waves exchange values through them.

@fixed = internal addrspace(3) global [129 x i8] poison
@dynamic = external addrspace(3) global [0 x i32], align 4
@same = external addrspace(3) global [0 x i32], align 4

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel unsized --grid 128 --block 128 --dynamic-lds 512 \
; RUN:   --arg u32[128] --print 0 | FileCheck %s --check-prefix=UNSIZED
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel unsized --grid 128 --block 128 --dynamic-lds 512 \
; RUN:   --arg u32[128] --print 0 | FileCheck %s --check-prefix=UNSIZED
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel unsized --grid 128 --block 128 --dynamic-lds 512 \
; RUN:   --arg u32[128] --print 0 | FileCheck %s --check-prefix=UNSIZED
; UNSIZED: arg0[0] = 127127 126126 125125 124124 123123 122122 121121 120120{{$}}
; UNSIZED: arg0[120] = 7007 6006 5005 4004 3003 2002 1001 0{{$}}
define amdgpu_kernel void @unsized(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @exchange(ptr addrspace(3) @dynamic, ptr addrspace(3) @same)
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %out.to
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel argument --grid 128 --block 128 --arg u32[128] \
; RUN:   --arg local=512 --print 0 | FileCheck %s --check-prefix=ARGUMENT
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel argument --grid 128 --block 128 --arg u32[128] \
; RUN:   --arg local=512 --print 0 | FileCheck %s --check-prefix=ARGUMENT
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel argument --grid 128 --block 128 --arg u32[128] \
; RUN:   --arg local=512 --print 0 | FileCheck %s --check-prefix=ARGUMENT
; ARGUMENT: arg0[0] = 127127 126126 125125 124124 123123 122122 121121 120120{{$}}
; ARGUMENT: arg0[120] = 7007 6006 5005 4004 3003 2002 1001 0{{$}}
define amdgpu_kernel void @argument(ptr addrspace(1) %out, ptr addrspace(3) align 4 %local) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @exchange(ptr addrspace(3) %local, ptr addrspace(3) %local)
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %out.to
  ret void
}

define internal i32 @exchange(ptr addrspace(3) %to, ptr addrspace(3) %from) convergent {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %byte = trunc i32 %id to i8
  %byte.to = getelementptr i8, ptr addrspace(3) @fixed, i32 %id
  store i8 %byte, ptr addrspace(3) %byte.to
  %word = mul i32 %id, 1000
  %word.to = getelementptr i32, ptr addrspace(3) %to, i32 %id
  store i32 %word, ptr addrspace(3) %word.to
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %partner = sub i32 127, %id
  %byte.from = getelementptr i8, ptr addrspace(3) @fixed, i32 %partner
  %word.from = getelementptr i32, ptr addrspace(3) %from, i32 %partner
  %small = load i8, ptr addrspace(3) %byte.from
  %large = load i32, ptr addrspace(3) %word.from
  %widened = zext i8 %small to i32
  %sum = add i32 %large, %widened
  ret i32 %sum
}
