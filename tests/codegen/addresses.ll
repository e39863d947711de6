; Constants move into an access's offset wherever the input's flags or known bits allow, and nowhere else.
; RUN: wavelift compile %s --mcpu gfx900 --verify | FileCheck %s

; CHECK-LABEL: {{^}}scaled:
; CHECK: v_mad_u64_u32 v[[[ADDRESS:[0-9:]+]]], vcc, v{{[0-9]+}}, 4, s[
; CHECK: global_store_dword v[[[ADDRESS]]], v{{[0-9]+}}, off offset:12
define amdgpu_kernel void @scaled(ptr addrspace(1) %out, i32 %start) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = add i32 %start, %id
  %index = add nuw i32 %first, 3
  %wide = zext i32 %index to i64
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %wide
  store i32 %id, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: {{^}}may_wrap:
; CHECK: global_store_dword v[{{[0-9:]+}}], v{{[0-9]+}}, off{{$}}
define amdgpu_kernel void @may_wrap(ptr addrspace(1) %out, i32 %start) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = add i32 %start, %id
  %index = add nsw i32 %first, 3
  %wide = zext i32 %index to i64
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %wide
  store i32 %id, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: {{^}}bytes_together:
; CHECK-NOT: load_ubyte
; CHECK: global_load_dword
; CHECK-NOT: load_ubyte
; CHECK: v_add_u32_sdwa {{.*}} src0_sel:BYTE_
; CHECK: s_endpgm
define amdgpu_kernel void @bytes_together(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %b.at = getelementptr i8, ptr addrspace(1) %a.at, i32 1
  %c.at = getelementptr i8, ptr addrspace(1) %a.at, i32 2
  %d.at = getelementptr i8, ptr addrspace(1) %a.at, i32 3
  %a = load i8, ptr addrspace(1) %a.at, align 4
  %b = load i8, ptr addrspace(1) %b.at
  %c = load i8, ptr addrspace(1) %c.at
  %d = load i8, ptr addrspace(1) %d.at
  %a.wide = zext i8 %a to i32
  %b.wide = zext i8 %b to i32
  %c.wide = zext i8 %c to i32
  %d.wide = zext i8 %d to i32
  %left = add i32 %a.wide, %b.wide
  %right = add i32 %c.wide, %d.wide
  %product = mul i32 %left, %right
  store i32 %product, ptr addrspace(1) %a.at
  ret void
}

; CHECK-LABEL: {{^}}indexed_array:
; CHECK-NOT: buffer_
; CHECK: ScratchSize: 0
define amdgpu_kernel void @indexed_array(ptr addrspace(1) %out, <4 x i32> %start, i32 %place) {
  %array = alloca [4 x i32], align 4, addrspace(5)
  store <4 x i32> %start, ptr addrspace(5) %array, align 4
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(5) %array, i32 %id
  store i32 7, ptr addrspace(5) %to
  %from = getelementptr i32, ptr addrspace(5) %array, i32 %place
  %found = load i32, ptr addrspace(5) %from
  store i32 %found, ptr addrspace(1) %out
  ret void
}
