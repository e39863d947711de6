; RUN: wavelift compile %s --mcpu gfx900 --emit asm | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --grid 4 --arg 'u32[4]' --print 0 | FileCheck %s --check-prefix RESULT

; No lane's address has bit 9, so that bit of the XOR is an offset, and the two loads share a base.
; CHECK: ds_read2_b32 {{.*}} offset1:128
; RESULT: arg0[0] = 101 100 103 102

@table = addrspace(3) global [256 x i32] poison

define amdgpu_kernel void @swizzle(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,64" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = shl i32 %id, 2
  %own.high = getelementptr i32, ptr addrspace(3) @table, i32 %id
  %own.far = getelementptr i8, ptr addrspace(3) %own.high, i32 512
  store i32 %id, ptr addrspace(3) %own.high
  store i32 100, ptr addrspace(3) %own.far
  call void @llvm.amdgcn.s.barrier()
  %near = xor i32 %own, 4
  %far = xor i32 %own, 516
  %near.place = getelementptr i8, ptr addrspace(3) @table, i32 %near
  %far.place = getelementptr i8, ptr addrspace(3) @table, i32 %far
  %a = load i32, ptr addrspace(3) %near.place
  %b = load i32, ptr addrspace(3) %far.place
  %sum = add i32 %a, %b
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %result
  ret void
}
