; Operands in VCC and M0.
; RUN: wavelift run %s --mcpu gfx700 --verify --grid 4 --arg 'u32[4]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 4 --arg 'u32[4]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --grid 4 --arg 'u32[4]' --print 0 | FileCheck %s

@shared = internal addrspace(3) global [4 x i32] poison

; M0 has its value for LDS again afterwards.
; CHECK: arg0[0] = 18 18 18 18
define amdgpu_kernel void @special(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mask = call i64 asm "v_cmp_gt_u32 $0, 2, $1", "={vcc},v"(i32 %id)
  %low = trunc i64 %mask to i32
  %lanes = call i32 asm "s_add_u32 $0, m0, exec_lo", "=s,{m0}"(i32 %low)
  %slot = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store volatile i32 %lanes, ptr addrspace(3) %slot
  %back = load volatile i32, ptr addrspace(3) %slot
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %back, ptr addrspace(1) %at
  ret void
}
