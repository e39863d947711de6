; The leading `inreg` arguments of a kernel arrive in SGPRs, from gfx90a on.

target triple = "amdgcn-amd-amdhsa"

; RUN: wavelift run %s --verify --mcpu gfx908 --kernel mixed --grid 1 --arg u32[9] --arg u8=1 --arg u16=2 --arg u32x3=3,4,5 --arg u64=6 --arg u64=7 --arg u32=8 --arg u32=9 --print 0 | FileCheck %s --check-prefix=MIXED
; RUN: wavelift run %s --verify --mcpu gfx90a --kernel mixed --grid 1 --arg u32[9] --arg u8=1 --arg u16=2 --arg u32x3=3,4,5 --arg u64=6 --arg u64=7 --arg u32=8 --arg u32=9 --print 0 | FileCheck %s --check-prefix=MIXED
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel mixed --grid 1 --arg u32[9] --arg u8=1 --arg u16=2 --arg u32x3=3,4,5 --arg u64=6 --arg u64=7 --arg u32=8 --arg u32=9 --print 0 | FileCheck %s --check-prefix=MIXED
; RUN: wavelift run %s --verify --mcpu gfx950 --kernel mixed --grid 1 --arg u32[9] --arg u8=1 --arg u16=2 --arg u32x3=3,4,5 --arg u64=6 --arg u64=7 --arg u32=8 --arg u32=9 --print 0 | FileCheck %s --check-prefix=MIXED
; MIXED: arg0[0] = 1 2 3 4 5 6 7 8
; MIXED: arg0[8] = 9

; RUN: wavelift compile %s --mcpu gfx942 | FileCheck %s
; CHECK-LABEL: mixed:
; CHECK-NEXT: s_load_dwordx2 s[2:3], s[0:1], 0x0
; CHECK-NEXT: s_load_dwordx8 s[4:11], s[0:1], 0x8
; CHECK-NEXT: s_load_dwordx2 s[12:13], s[0:1], 0x28
; CHECK-NEXT: s_load_dword s14, s[0:1], 0x30
; CHECK-NEXT: s_waitcnt lgkmcnt(0)
; CHECK-NEXT: s_branch [[START:.*]]
; CHECK-NEXT: .p2align 8
; CHECK-NEXT: [[START]]:
; CHECK-NOT: s_load
; CHECK: s_load_dword s{{[0-9]+}}, s[0:1], 0x34
; CHECK-NOT: s_load
; CHECK: .amdhsa_user_sgpr_count 15
; CHECK: .amdhsa_user_sgpr_kernarg_preload_length 13
; CHECK-NEXT: .amdhsa_user_sgpr_kernarg_preload_offset 0
; RUN: wavelift compile %s --mcpu gfx908 | FileCheck %s --check-prefix=GFX908 --implicit-check-not=kernarg_preload
; GFX908: mixed:
define amdgpu_kernel void @mixed(ptr addrspace(1) inreg %out, i8 inreg %a, i16 inreg %b, <3 x i32> inreg %c, i64 inreg %d, i64 inreg %e, i32 inreg %f, i32 %g) {
  %short.d = trunc i64 %d to i32
  %short.e = trunc i64 %e to i32
  %at.a = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i8 %a, ptr addrspace(1) %at.a, align 4
  %at.b = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i16 %b, ptr addrspace(1) %at.b, align 4
  %at.c = getelementptr i32, ptr addrspace(1) %out, i32 2
  store <3 x i32> %c, ptr addrspace(1) %at.c, align 4
  %at.short.d = getelementptr i32, ptr addrspace(1) %out, i32 5
  store i32 %short.d, ptr addrspace(1) %at.short.d, align 4
  %at.short.e = getelementptr i32, ptr addrspace(1) %out, i32 6
  store i32 %short.e, ptr addrspace(1) %at.short.e, align 4
  %at.f = getelementptr i32, ptr addrspace(1) %out, i32 7
  store i32 %f, ptr addrspace(1) %at.f, align 4
  %at.g = getelementptr i32, ptr addrspace(1) %out, i32 8
  store i32 %g, ptr addrspace(1) %at.g, align 4
  ret void
}

; The dispatch packet's address takes two of the 16 user SGPRs, so the last argument is loaded after all.
; RUN: wavelift run %s --verify --mcpu gfx90a --kernel crowded --grid 6 --block 3 --arg u32[3] --arg u64=0 --arg u64=0 --arg u64=0 --arg u64=0 --arg u64=0 --arg u32x2=5,7 --print 0 | FileCheck %s --check-prefix=CROWDED
; RUN: wavelift run %s --verify --mcpu gfx950 --kernel crowded --grid 6 --block 3 --arg u32[3] --arg u64=0 --arg u64=0 --arg u64=0 --arg u64=0 --arg u64=0 --arg u32x2=5,7 --print 0 | FileCheck %s --check-prefix=CROWDED
; CROWDED: arg0[0] = 3 5 7
; CHECK-LABEL: crowded:
; CHECK: .amdhsa_user_sgpr_count 16
; CHECK: .amdhsa_user_sgpr_kernarg_preload_length 12
define amdgpu_kernel void @crowded(ptr addrspace(1) inreg %out, i64 inreg %a, i64 inreg %b, i64 inreg %c, i64 inreg %d, i64 inreg %e, <2 x i32> inreg %last) {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %field = getelementptr i8, ptr addrspace(4) %packet, i32 4
  %size = load i16, ptr addrspace(4) %field
  %at.size = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i16 %size, ptr addrspace(1) %at.size, align 4
  %at.last = getelementptr i32, ptr addrspace(1) %out, i32 1
  store <2 x i32> %last, ptr addrspace(1) %at.last, align 4
  ret void
}
