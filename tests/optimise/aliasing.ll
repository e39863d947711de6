; A load is repeated after a store unless `noalias` or alias scopes keep the two apart.
; RUN: wavelift compile %s --mcpu gfx900 --stop-after dead-code | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 --stop-after parse | wavelift compile - --mcpu gfx900 --stop-after dead-code | FileCheck %s

define internal void @twice(ptr addrspace(3) %to, ptr addrspace(3) %from) {
  %slot = alloca ptr addrspace(3), addrspace(5)
  store ptr addrspace(3) %from, ptr addrspace(5) %slot
  %source = load ptr addrspace(3), ptr addrspace(5) %slot
  %a = load i32, ptr addrspace(3) %source
  store i32 %a, ptr addrspace(3) %to
  %b = load i32, ptr addrspace(3) %source
  %second = getelementptr i32, ptr addrspace(3) %to, i32 1
  store i32 %b, ptr addrspace(3) %second
  ret void
}

; CHECK-LABEL: function "plain"
; CHECK-COUNT-2: load.lds
define amdgpu_kernel void @plain(ptr addrspace(3) %to, ptr addrspace(3) %from) {
  call void @twice(ptr addrspace(3) %to, ptr addrspace(3) %from)
  ret void
}

; The promise reaches through the call and the variable.
; CHECK-LABEL: function "restricted"
; CHECK:     load.lds
; CHECK-NOT: load.lds
define amdgpu_kernel void @restricted(ptr addrspace(3) noalias %to, ptr addrspace(3) %from) {
  call void @twice(ptr addrspace(3) %to, ptr addrspace(3) %from)
  ret void
}

; CHECK-LABEL: function "scoped"
; CHECK:     load.lds
; CHECK-NOT: load.lds
define amdgpu_kernel void @scoped(ptr addrspace(3) %to, ptr addrspace(3) %from) {
  %a = load i32, ptr addrspace(3) %from, !alias.scope !2
  store i32 %a, ptr addrspace(3) %to, !noalias !2
  %b = load i32, ptr addrspace(3) %from, !alias.scope !2
  store volatile i32 %b, ptr addrspace(3) %to
  ret void
}

; A scope that is declared in a later block may hold for one round of a loop only.
; CHECK-LABEL: function "declared_late"
; CHECK-COUNT-2: load.lds
define amdgpu_kernel void @declared_late(ptr addrspace(3) %to, ptr addrspace(3) %from) {
  br label %later
later:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %a = load i32, ptr addrspace(3) %from, !alias.scope !2
  store i32 %a, ptr addrspace(3) %to, !noalias !2
  %b = load i32, ptr addrspace(3) %from, !alias.scope !2
  store volatile i32 %b, ptr addrspace(3) %to
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
