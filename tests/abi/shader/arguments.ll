; inreg arguments take consecutive SGPRs and the others consecutive VGPRs, element by element and with no alignment.
; RUN: wavelift run %s --mcpu gfx900 --mtriple amdgcn-- --kernel mixed --grid 1 --sgpr 0=u32=10,11,12,13,14,15,16,17 \
; RUN:   --vgpr 0=u32=20,21,22,23,24,25,26,27,28,29,30,31 --print-reg s0 --print-reg s1 --print-reg s2 --print-reg v0 \
; RUN:   --print-reg v1 | FileCheck %s -DLONG=12 -DLAST=15
; Mesa keeps s[0:1] for its pointer; under the classic rules, only for a shader that has scratch.
; RUN: wavelift run %s --mcpu gfx700 --mtriple amdgcn--mesa3d --kernel mixed --grid 1 --sgpr 0=u32=10,11,12,13,14,15,16,17 \
; RUN:   --vgpr 0=u32=20,21,22,23,24,25,26,27,28,29,30,31 --print-reg s0 --print-reg s1 --print-reg s2 --print-reg v0 \
; RUN:   --print-reg v1 | FileCheck %s -DLONG=14 -DLAST=17
; RUN: wavelift run %s --mcpu gfx803 --mtriple amdgcn--mesa3d --abi classic --kernel mixed --grid 1 \
; RUN:   --sgpr 0=u32=10,11,12,13,14,15,16,17 --vgpr 0=u32=20,21,22,23,24,25,26,27,28,29,30,31 --print-reg s0 \
; RUN:   --print-reg s1 --print-reg s2 --print-reg v0 --print-reg v1 | FileCheck %s -DLONG=12 -DLAST=15

; Floats come back in VGPRs and everything else in SGPRs, from a VGPR if need be.
; CHECK:      s0{{.*}} = [[LONG]]{{$}}
; CHECK-NEXT: s1{{.*}} = [[LAST]]{{$}}
; CHECK-NEXT: s2{{.*}} = 23{{$}}
; CHECK-NEXT: v0{{.*}} = 26{{$}}
; CHECK-NEXT: v1{{.*}} = 31{{$}}
define amdgpu_vs {i32, float, i32, float, i32} @mixed(i8 inreg, <4 x i8> %bytes, i64 inreg %long, <3 x float> %floats,
    [3 x i16], ptr addrspace(3) inreg, ptr addrspace(6) inreg, i32 inreg %last, {ptr addrspace(5), float} %pair) {
  %halves = bitcast i64 %long to <2 x i32>
  %high = extractelement <2 x i32> %halves, i32 1
  %float = extractelement <3 x float> %floats, i32 2
  %field = extractvalue {ptr addrspace(5), float} %pair, 1
  %byte = extractelement <4 x i8> %bytes, i32 3
  %wide = zext i8 %byte to i32
  %r0 = insertvalue {i32, float, i32, float, i32} poison, i32 %high, 0
  %r1 = insertvalue {i32, float, i32, float, i32} %r0, float %float, 1
  %r2 = insertvalue {i32, float, i32, float, i32} %r1, i32 %last, 2
  %r3 = insertvalue {i32, float, i32, float, i32} %r2, float %field, 3
  %r4 = insertvalue {i32, float, i32, float, i32} %r3, i32 %wide, 4
  ret {i32, float, i32, float, i32} %r4
}
