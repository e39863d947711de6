; What is known before the kernel runs, and what only seems to be.
; RUN: wavelift compile %s --mcpu gfx900 --code-object-version 5 --verify | FileCheck %s

@fixed = internal addrspace(4) constant [2 x i16] [i16 11, i16 22]
@replaceable = weak addrspace(4) constant i32 33
@from_host = addrspace(4) externally_initialized constant i32 44

; CHECK-LABEL: {{^}}constants:
; CHECK-DAG: replaceable@rel32
; CHECK-DAG: from_host@rel32
; CHECK-DAG: , 22{{$}}
; CHECK:     s_endpgm
define amdgpu_kernel void @constants(ptr addrspace(1) %out) {
  %a = load i16, ptr addrspace(4) getelementptr (i16, ptr addrspace(4) @fixed, i32 1)
  %b = load i32, ptr addrspace(4) @replaceable
  %c = load i32, ptr addrspace(4) @from_host
  store volatile i16 %a, ptr addrspace(1) %out
  store volatile i32 %b, ptr addrspace(1) %out
  store volatile i32 %c, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: {{^}}range:
; CHECK: v_mul_u32_u24
define amdgpu_kernel void @range(ptr addrspace(3) %data) {
  %x = load i32, ptr addrspace(3) %data, !range !{i32 0, i32 1000}
  %square = mul i32 %x, %x
  store i32 %square, ptr addrspace(3) %data
  ret void
}

; Outside its range the load gives poison, of which `freeze` makes a number like any other.
; CHECK-LABEL: {{^}}frozen_range:
; CHECK: v_mul_lo_u32
define amdgpu_kernel void @frozen_range(ptr addrspace(3) %data) {
  %loaded = load i32, ptr addrspace(3) %data, !range !{i32 0, i32 1000}
  %x = freeze i32 %loaded
  %square = mul i32 %x, %x
  store i32 %square, ptr addrspace(3) %data
  ret void
}

; The size of this work-group, as device libraries work it out.
; CHECK-LABEL: {{^}}group_size:
; CHECK-NOT: s_cselect
; CHECK:     v_mov_b32_e32 v{{[0-9]+}}, 48
; CHECK-NOT: s_cselect
; CHECK:     s_endpgm
define amdgpu_kernel void @group_size(ptr addrspace(3) %out) "uniform-work-group-size"="true" !reqd_work_group_size !0 {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %count = load i32, ptr addrspace(4) %hidden
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %is_whole = icmp ult i32 %id, %count
  %offset = select i1 %is_whole, i64 12, i64 18
  %at = getelementptr i8, ptr addrspace(4) %hidden, i64 %offset
  %size = load i16, ptr addrspace(4) %at
  store i16 %size, ptr addrspace(3) %out
  ret void
}

!0 = !{i32 48, i32 1, i32 1}
