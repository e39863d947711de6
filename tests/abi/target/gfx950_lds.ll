; A work-group on gfx950 can have 160 KiB of LDS. gfx942 has 64, and so has the generic processor of the two.
; RUN: wavelift run %s --mcpu gfx950 --arg u32[1] --arg u32=40959 --print 0 | FileCheck %s
; CHECK: arg0[0] = 7

; RUN: not wavelift compile %s --mcpu gfx9-4-generic 2>&1 | FileCheck %s --check-prefix=SMALL
; SMALL: error: {{.*}}163840{{.*}}65536

@lds = addrspace(3) global [40960 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %index) {
  %slot = getelementptr i32, ptr addrspace(3) @lds, i32 %index
  store volatile i32 7, ptr addrspace(3) %slot
  %value = load volatile i32, ptr addrspace(3) %slot
  store i32 %value, ptr addrspace(1) %p
  ret void
}
