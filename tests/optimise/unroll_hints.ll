; `llvm.loop.unroll.*` is honoured within a budget, and survives printing. Optimised IR is not unrolled again.
; RUN: wavelift compile %s --mcpu gfx900 --verify | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 --stop-after parse | wavelift compile - --mcpu gfx900 | FileCheck %s

; CHECK-LABEL: {{^}}unhinted:
; CHECK-COUNT-4: s_sleep
; CHECK-NOT: s_sleep
; CHECK-NOT: s_cbranch
; CHECK: s_endpgm
define amdgpu_kernel void @unhinted() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.amdgcn.s.sleep(i32 1)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: {{^}}disabled:
; CHECK-COUNT-1: s_sleep
; CHECK-NOT: s_sleep
; CHECK: s_cbranch
; CHECK: s_endpgm
define amdgpu_kernel void @disabled() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.amdgcn.s.sleep(i32 1)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-LABEL: {{^}}counted:
; CHECK-COUNT-3: s_sleep
; CHECK-NOT: s_sleep
; CHECK: s_cbranch
; CHECK: s_endpgm
define amdgpu_kernel void @counted() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.amdgcn.s.sleep(i32 1)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 12
  br i1 %again, label %loop, label %exit, !llvm.loop !1
exit:
  ret void
}

; CHECK-LABEL: {{^}}full:
; CHECK-COUNT-500: s_sleep
; CHECK-NOT: s_sleep
; CHECK-NOT: s_cbranch
; CHECK: s_endpgm
define amdgpu_kernel void @full() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.amdgcn.s.sleep(i32 1)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 500
  br i1 %again, label %loop, label %exit, !llvm.loop !2
exit:
  ret void
}

; CHECK-LABEL: {{^}}too_long:
; CHECK-COUNT-16: s_sleep
; CHECK-NOT: s_sleep
; CHECK: s_cbranch
; CHECK: s_endpgm
define amdgpu_kernel void @too_long() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.amdgcn.s.sleep(i32 1)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 1073741824
  br i1 %again, label %loop, label %exit, !llvm.loop !2
exit:
  ret void
}

; CHECK-LABEL: {{^}}malformed:
; CHECK-COUNT-4: s_sleep
; CHECK-NOT: s_sleep
; CHECK-NOT: s_cbranch
; CHECK: s_endpgm
define amdgpu_kernel void @malformed() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.amdgcn.s.sleep(i32 1)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %exit, !llvm.loop !99
exit:
  ret void
}

; CHECK-LABEL: {{^}}optimised:
; CHECK-COUNT-1: s_sleep
; CHECK-NOT: s_sleep
; CHECK: s_cbranch
; CHECK: s_endpgm
define amdgpu_kernel void @optimised() local_unnamed_addr {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.amdgcn.s.sleep(i32 1)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}, !{!"llvm.loop.unroll.disable"}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 3}}
!2 = distinct !{!2, !{!"llvm.loop.unroll.full"}}
