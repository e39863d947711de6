; AGPRs are the first place for spills, as far as the budget has any.
; RUN: wavelift run %s --mcpu gfx908 --max-vgprs 48 --verify --grid 2 --arg u32[128]=iota --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx908 --max-vgprs 48 | FileCheck %s --check-prefix=AGPRS
; AGPRS-NOT: buffer_store
; AGPRS: v_accvgpr_write_b32 a{{[0-9]+}}, v
; AGPRS: v_accvgpr_read_b32 v{{[0-9]+}}, a
; AGPRS: .private_segment_fixed_size: 0

; RUN: wavelift run %s --mcpu gfx908 --max-vgprs 16 --verify --grid 2 --arg u32[128]=iota --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx908 --max-vgprs 16 | FileCheck %s --check-prefix=BOTH
; BOTH: .agpr_count: 16
; BOTH: .private_segment_fixed_size: {{[1-9]}}

; In a unified file an AGPR costs as much as a VGPR, so a budget of up to 256 has none.
; RUN: wavelift run %s --mcpu gfx90a --max-vgprs 48 --verify --grid 2 --arg u32[128]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --max-vgprs 48 --verify --grid 2 --arg u32[128]=iota --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx942 --max-vgprs 48 | FileCheck %s --check-prefix=SCRATCH
; SCRATCH: scratch_store_dword off, v{{[0-9]+}}, off
; SCRATCH: scratch_load_dword v{{[0-9]+}}, off, off
; SCRATCH: .agpr_count: 0

; CHECK: arg0[0] = 32 33 34 35 36 37 38 39{{$}}
; CHECK: arg0[32] = 0 1 2 3 4 5 6 7{{$}}
; CHECK: arg0[120] = 88 89 90 91 92 93 94 95{{$}}
define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first.at = getelementptr [2 x <32 x i32>], ptr addrspace(1) %data, i32 %id, i32 0
  %second.at = getelementptr [2 x <32 x i32>], ptr addrspace(1) %data, i32 %id, i32 1
  %first = load volatile <32 x i32>, ptr addrspace(1) %first.at
  %second = load volatile <32 x i32>, ptr addrspace(1) %second.at
  store volatile <32 x i32> %second, ptr addrspace(1) %first.at
  store volatile <32 x i32> %first, ptr addrspace(1) %second.at
  ret void
}
