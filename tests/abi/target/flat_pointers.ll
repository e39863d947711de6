; A flat pointer reaches LDS and private memory, with the apertures from registers, hidden arguments or the queue.
; RUN: wavelift run %s --mcpu gfx900 --grid 65 --block 65 --arg u32[2] --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --grid 65 --block 65 --arg u32[2] --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx700 --code-object-version 4 --grid 65 --block 65 --arg u32[2] --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix=GFX9
; RUN: wavelift compile %s --mcpu gfx803 | FileCheck %s --check-prefix=GFX8 -DQUEUE=0
; RUN: wavelift compile %s --mcpu gfx803 --code-object-version 4 | FileCheck %s --check-prefix=GFX8 -DQUEUE=1

; CHECK: arg0[0] = 5 6{{$}}
; GFX9:     s_add_u32 flat_scratch_lo,
; GFX9:     s_addc_u32 flat_scratch_hi, s{{[0-9]+}}, 0
; GFX9-DAG: src_private_base
; GFX9-DAG: src_shared_base
; GFX8-DAG: s_mov_b32 flat_scratch_lo,
; GFX8-DAG: s_lshr_b32 flat_scratch_hi, {{.*}}, 8
; GFX8:     .amdhsa_user_sgpr_queue_ptr [[QUEUE]]

@lds = internal addrspace(3) global i32 poison

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %private = alloca i32, addrspace(5)
  %slot = alloca ptr, addrspace(5)
  %to_private = addrspacecast ptr addrspace(5) %private to ptr
  store volatile ptr %to_private, ptr addrspace(5) %slot
  %first = load volatile ptr, ptr addrspace(5) %slot
  store volatile i32 5, ptr %first
  store volatile ptr addrspacecast (ptr addrspace(3) @lds to ptr), ptr addrspace(5) %slot
  %second = load volatile ptr, ptr addrspace(5) %slot
  store volatile i32 6, ptr %second
  %a = load volatile i32, ptr addrspace(5) %private
  %b = load volatile i32, ptr addrspace(3) @lds
  %1 = insertelement <2 x i32> poison, i32 %a, i32 0
  %2 = insertelement <2 x i32> %1, i32 %b, i32 1
  store <2 x i32> %2, ptr addrspace(1) %out
  ret void
}
