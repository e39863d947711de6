; The code that follows a shader which returns values needs all the lanes, also where the wave has had to look for lanes
; that want a loop which never ends.
;
; RUN: wavelift compile %s --verify --mcpu gfx900 | FileCheck %s
; CHECK: {{s_and_saveexec_b64|s_mov_b64}} [[ALL:s\[[0-9]+:[0-9]+\]]], {{vcc|exec}}
; CHECK: s_branch
; CHECK: s_mov_b64 exec, [[ALL]]

target triple = "amdgcn--amdpal"

define amdgpu_cs float @main(ptr addrspace(1) inreg %out, i32 %x) {
entry:
  %is_valid = icmp ult i32 %x, 5
  br i1 %is_valid, label %valid, label %hang

valid:
  store volatile i32 %x, ptr addrspace(1) %out
  ret float 1.0

hang:
  store volatile i32 -1, ptr addrspace(1) %out
  br label %hang
}
