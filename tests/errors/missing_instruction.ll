; RUN: not wavelift compile %s --mcpu gfx700 2>&1 | FileCheck %s --check-prefix=GFX7
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s --check-prefix=GFX900
; RUN: not wavelift compile %s --mcpu gfx908 2>&1 | FileCheck %s --check-prefix=GFX908
; RUN: not wavelift compile %s --mcpu gfx942 2>&1 | FileCheck %s --check-prefix=GFX942
; RUN: wavelift compile %s --mcpu gfx90a | FileCheck %s

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  ; GFX7: error: unsupported: the intrinsic llvm.amdgcn.ds.bpermute on gfx700, which lacks ds_bpermute_b32{{$}}
  ; GFX7-NEXT: --> {{.*}}missing_instruction.ll:[[@LINE+1]]:3{{$}}
  %a = call i32 @llvm.amdgcn.ds.bpermute(i32 %x, i32 %x)
  ; GFX900: error: unsupported: the intrinsic llvm.amdgcn.udot4 on gfx900, which lacks v_dot4_u32_u8{{$}}
  %b = call i32 @llvm.amdgcn.udot4(i32 %a, i32 %a, i32 0, i1 false)
  ; GFX908: error: unsupported: the intrinsic llvm.amdgcn.mov.dpp on gfx908, which lacks the DPP control 0x153{{$}}
  ; CHECK: v_mov_b32_dpp {{.*}} row_newbcast:3
  %c = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %b, i32 339, i32 15, i32 15, i1 true)
  %d = bitcast i32 %c to float
  ; GFX942: error: unsupported: the intrinsic llvm.amdgcn.fmad.ftz on gfx942, which lacks v_mad_f32{{$}}
  %e = call float @llvm.amdgcn.fmad.ftz.f32(float %d, float %d, float %d)
  store float %e, ptr addrspace(1) %out
  ret void
}
