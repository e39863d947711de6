; Each type follows one byte, so its offset is its alignment. Both ABIs take size and alignment from the data layout.
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --match-full-lines
; RUN: wavelift compile %s --mcpu gfx600 --abi classic | FileCheck %s --match-full-lines

; CHECK:      {{(- )?}}.name: x0
; CHECK-NEXT: .offset: 1
; CHECK-NEXT: .size: 1
define amdgpu_kernel void @k0(i8, i1 %x0) { ret void }

; CHECK:      {{(- )?}}.name: x1
; CHECK-NEXT: .offset: 1
; CHECK-NEXT: .size: 1
define amdgpu_kernel void @k1(i8, i8 %x1) { ret void }

; CHECK:      {{(- )?}}.name: x2
; CHECK-NEXT: .offset: 2
; CHECK-NEXT: .size: 2
define amdgpu_kernel void @k2(i8, i16 %x2) { ret void }

; CHECK:      {{(- )?}}.name: x3
; CHECK-NEXT: .offset: 2
; CHECK-NEXT: .size: 2
define amdgpu_kernel void @k3(i8, half %x3) { ret void }

; CHECK:      {{(- )?}}.name: x4
; CHECK-NEXT: .offset: 2
; CHECK-NEXT: .size: 2
define amdgpu_kernel void @k4(i8, bfloat %x4) { ret void }

; CHECK:      {{(- )?}}.name: x5
; CHECK-NEXT: .offset: 4
; CHECK-NEXT: .size: 4
define amdgpu_kernel void @k5(i8, i24 %x5) { ret void }

; CHECK:      {{(- )?}}.name: x6
; CHECK-NEXT: .offset: 4
; CHECK-NEXT: .size: 4
define amdgpu_kernel void @k6(i8, i32 %x6) { ret void }

; CHECK:      {{(- )?}}.name: x7
; CHECK-NEXT: .offset: 4
; CHECK-NEXT: .size: 4
define amdgpu_kernel void @k7(i8, float %x7) { ret void }

; CHECK:      {{(- )?}}.name: x8
; CHECK-NEXT: .offset: 4
; CHECK-NEXT: .size: 4
define amdgpu_kernel void @k8(i8, ptr addrspace(2) %x8) { ret void }

; CHECK:      {{(- )?}}.name: x9
; CHECK-NEXT: .offset: 4
; CHECK:      .size: 4
define amdgpu_kernel void @k9(i8, ptr addrspace(3) %x9) { ret void }

; CHECK:      {{(- )?}}.name: x10
; CHECK-NEXT: .offset: 4
; CHECK-NEXT: .size: 4
define amdgpu_kernel void @k10(i8, ptr addrspace(5) %x10) { ret void }

; CHECK:      {{(- )?}}.name: x11
; CHECK-NEXT: .offset: 4
; CHECK-NEXT: .size: 4
define amdgpu_kernel void @k11(i8, ptr addrspace(6) %x11) { ret void }

; CHECK:      {{(- )?}}.name: x12
; CHECK-NEXT: .offset: 8
; CHECK-NEXT: .size: 8
define amdgpu_kernel void @k12(i8, i48 %x12) { ret void }

; CHECK:      {{(- )?}}.name: x13
; CHECK-NEXT: .offset: 8
; CHECK-NEXT: .size: 8
define amdgpu_kernel void @k13(i8, i64 %x13) { ret void }

; CHECK:      {{(- )?}}.name: x14
; CHECK-NEXT: .offset: 8
; CHECK-NEXT: .size: 8
define amdgpu_kernel void @k14(i8, double %x14) { ret void }

; CHECK:      {{(- )?}}.name: x15
; CHECK-NEXT: .offset: 8
; CHECK-NEXT: .size: 8
define amdgpu_kernel void @k15(i8, ptr %x15) { ret void }

; CHECK:      {{(- )?}}.name: x16
; CHECK-NEXT: .offset: 8
; CHECK-NEXT: .size: 8
define amdgpu_kernel void @k16(i8, ptr addrspace(1) %x16) { ret void }

; CHECK:      {{(- )?}}.name: x17
; CHECK-NEXT: .offset: 8
; CHECK-NEXT: .size: 8
define amdgpu_kernel void @k17(i8, ptr addrspace(4) %x17) { ret void }

; CHECK:      {{(- )?}}.name: x18
; CHECK-NEXT: .offset: 8
; CHECK-NEXT: .size: 16
define amdgpu_kernel void @k18(i8, i65 %x18) { ret void }

; CHECK:      {{(- )?}}.name: x19
; CHECK-NEXT: .offset: 8
; CHECK-NEXT: .size: 16
define amdgpu_kernel void @k19(i8, i128 %x19) { ret void }

; CHECK:      {{(- )?}}.name: x20
; CHECK-NEXT: .offset: 8
; CHECK-NEXT: .size: 16
define amdgpu_kernel void @k20(i8, {i8, i64} %x20) { ret void }

; CHECK:      {{(- )?}}.name: x21
; CHECK-NEXT: .offset: 1
; CHECK-NEXT: .size: 9
define amdgpu_kernel void @k21(i8, <{i8, i64}> %x21) { ret void }

; CHECK:      {{(- )?}}.name: x22
; CHECK-NEXT: .offset: 2
; CHECK-NEXT: .size: 6
define amdgpu_kernel void @k22(i8, [3 x i16] %x22) { ret void }

; CHECK:      {{(- )?}}.name: x23
; CHECK-NEXT: .offset: 1
; CHECK-NEXT: .size: 0
define amdgpu_kernel void @k23(i8, {} %x23) { ret void }

; CHECK:      {{(- )?}}.name: x24
; CHECK-NEXT: .offset: 2
; CHECK-NEXT: .size: 2
define amdgpu_kernel void @k24(i8, <2 x i8> %x24) { ret void }

; CHECK:      {{(- )?}}.name: x25
; CHECK-NEXT: .offset: 4
; CHECK-NEXT: .size: 4
define amdgpu_kernel void @k25(i8, <3 x i8> %x25) { ret void }

; CHECK:      {{(- )?}}.name: x26
; CHECK-NEXT: .offset: 4
; CHECK-NEXT: .size: 4
define amdgpu_kernel void @k26(i8, <4 x i8> %x26) { ret void }

; CHECK:      {{(- )?}}.name: x27
; CHECK-NEXT: .offset: 4
; CHECK-NEXT: .size: 4
define amdgpu_kernel void @k27(i8, <2 x i16> %x27) { ret void }

; CHECK:      {{(- )?}}.name: x28
; CHECK-NEXT: .offset: 8
; CHECK-NEXT: .size: 8
define amdgpu_kernel void @k28(i8, <3 x i16> %x28) { ret void }

; CHECK:      {{(- )?}}.name: x29
; CHECK-NEXT: .offset: 8
; CHECK-NEXT: .size: 8
define amdgpu_kernel void @k29(i8, <4 x i16> %x29) { ret void }

; CHECK:      {{(- )?}}.name: x30
; CHECK-NEXT: .offset: 16
; CHECK-NEXT: .size: 16
define amdgpu_kernel void @k30(i8, <3 x i32> %x30) { ret void }

; CHECK:      {{(- )?}}.name: x31
; CHECK-NEXT: .offset: 32
; CHECK-NEXT: .size: 32
define amdgpu_kernel void @k31(i8, <5 x i32> %x31) { ret void }

; CHECK:      {{(- )?}}.name: x32
; CHECK-NEXT: .offset: 32
; CHECK-NEXT: .size: 32
define amdgpu_kernel void @k32(i8, <3 x i64> %x32) { ret void }

; CHECK:      {{(- )?}}.name: x33
; CHECK-NEXT: .offset: 64
; CHECK-NEXT: .size: 64
define amdgpu_kernel void @k33(i8, <16 x i32> %x33) { ret void }

; CHECK:      {{(- )?}}.name: x34
; CHECK-NEXT: .offset: 128
; CHECK-NEXT: .size: 128
define amdgpu_kernel void @k34(i8, <16 x i64> %x34) { ret void }

; CHECK:      {{(- )?}}.name: x35
; CHECK-NEXT: .offset: 1
; CHECK-NEXT: .size: 1
define amdgpu_kernel void @k35(i8, <8 x i1> %x35) { ret void }

; CHECK:      {{(- )?}}.name: x36
; CHECK-NEXT: .offset: 2
; CHECK-NEXT: .size: 2
define amdgpu_kernel void @k36(i8, <16 x i1> %x36) { ret void }

; CHECK:      {{(- )?}}.name: x37
; CHECK-NEXT: .offset: 4
; CHECK-NEXT: .size: 4
define amdgpu_kernel void @k37(i8, <32 x i1> %x37) { ret void }

; CHECK:      {{(- )?}}.name: x38
; CHECK-NEXT: .offset: 4
; CHECK-NEXT: .size: 8
define amdgpu_kernel void @k38(i8, ptr addrspace(4) byref({i8, i32}) %x38) { ret void }

; CHECK:      {{(- )?}}.name: x39
; CHECK-NEXT: .offset: 64
; CHECK-NEXT: .size: 4
define amdgpu_kernel void @k39(i8, ptr addrspace(4) byref(i32) align 64 %x39) { ret void }

; CHECK:      {{(- )?}}.name: x40
; CHECK-NEXT: .offset: 8
; CHECK-NEXT: .size: 8
define amdgpu_kernel void @k40(i8, ptr addrspace(1) align 64 %x40) { ret void }
