; Recursion through flat pointers, in typed-pointer syntax so that llc 14 reads it too.

declare i32 @llvm.amdgcn.workitem.id.x()

@shared = internal addrspace(3) global [128 x i32] undef
@total = internal addrspace(1) global i32 5

; Stores 0 + 1 + ... + n.
define internal void @triangle(i32* %result, i32 %n) noinline {
  %slot = alloca i32, addrspace(5)
  %flat = addrspacecast i32 addrspace(5)* %slot to i32*
  %done = icmp eq i32 %n, 0
  br i1 %done, label %exit, label %deeper
deeper:
  %less = sub i32 %n, 1
  call void @triangle(i32* %flat, i32 %less)
  %rest = load i32, i32* %flat
  %sum = add i32 %rest, %n
  br label %exit
exit:
  %value = phi i32 [ 0, %0 ], [ %sum, %deeper ]
  store i32 %value, i32* %result
  ret void
}

; out[i] = 0 + 1 + ... + i % 8, plus 5 + i from a writable global.
define amdgpu_kernel void @calls(i32 addrspace(1)* %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr [128 x i32], [128 x i32] addrspace(3)* @shared, i32 0, i32 %id
  %flat = addrspacecast i32 addrspace(3)* %mine to i32*
  %n = and i32 %id, 7
  call void @triangle(i32* %flat, i32 %n)
  %value = load i32, i32 addrspace(3)* %mine
  %ticket = atomicrmw add i32 addrspace(1)* @total, i32 1 monotonic
  %sum = add i32 %value, %ticket
  %place = getelementptr i32, i32 addrspace(1)* %out, i32 %id
  store i32 %sum, i32 addrspace(1)* %place
  ret void
}
