; RUN: wavelift compile %s --mcpu gfx1201 --verify | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --block 64 --arg u32[64] --print 0 | FileCheck %s --check-prefix=RESULT
; RUN: not wavelift compile %s --mcpu gfx1100 2>&1 | FileCheck %s --check-prefix=OLDER

@shared = addrspace(3) global [64 x i32] poison

; CHECK-LABEL: mirror:
; CHECK: ds_store_b32
; CHECK: s_wait_dscnt {{(0x)?0}}
; CHECK: s_barrier_signal -1
; CHECK: s_barrier_wait -1
; CHECK: ds_load_b32
; RESULT: arg0[0] = 63 62 61 60 59 58 57 56
; RESULT: arg0[56] = 7 6 5 4 3 2 1 0
; OLDER: error: {{.*}}s.wait.dscnt
define amdgpu_kernel void @mirror(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store i32 %id, ptr addrspace(3) %own
  call void @llvm.amdgcn.s.wait.dscnt(i16 0)
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  %opposite = sub i32 63, %id
  %other = getelementptr i32, ptr addrspace(3) @shared, i32 %opposite
  %value = load i32, ptr addrspace(3) %other
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %at
  ret void
}
