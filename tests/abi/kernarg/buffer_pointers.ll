; A buffer fat pointer is passed by value, aligned as its descriptor is. The offsets and kinds are llc's.
; RUN: wavelift compile %s --mcpu gfx942 | FileCheck %s

; CHECK:      .name: fat
; CHECK-NEXT: .offset: 16
; CHECK-NEXT: .size: 32
; CHECK-NEXT: .value_kind: by_value
; CHECK:      .name: resource
; CHECK-NEXT: .offset: 64
; CHECK-NEXT: .size: 16
; CHECK-NEXT: .value_kind: global_buffer
; CHECK:      .name: strided
; CHECK-NEXT: .offset: 96
; CHECK-NEXT: .size: 32
; CHECK-NEXT: .value_kind: global_buffer
define amdgpu_kernel void @k(i8, ptr addrspace(7) %fat, i8, ptr addrspace(8) %resource, i8, ptr addrspace(9) %strided) {
  ret void
}
