; Wait states between a vector instruction and what depends on it.
; RUN: wavelift compile %s --mcpu gfx600 --mtriple amdgcn-- | FileCheck %s --check-prefixes=CHECK,GFX6
; RUN: wavelift compile %s --mcpu gfx700 --mtriple amdgcn-- | FileCheck %s --check-prefixes=CHECK,GFX7,LATER
; RUN: wavelift compile %s --mcpu gfx900:xnack- --mtriple amdgcn-- | FileCheck %s --check-prefixes=CHECK,GFX9,LATER

; On gfx6 a scalar load needs 4 after the vector unit wrote its address.
; CHECK-LABEL: scalar_address:
; CHECK:      v_readfirstlane_b32
; CHECK-NEXT: v_readfirstlane_b32
; GFX6-NEXT:  s_nop 3
; CHECK-NEXT: s_load_dword
define amdgpu_vs i32 @scalar_address(i64 %address) {
  %first = call i64 @llvm.amdgcn.readfirstlane(i64 %address)
  %pointer = inttoptr i64 %first to ptr addrspace(4)
  %value = load i32, ptr addrspace(4) %pointer
  ret i32 %value
}

; From gfx8 a vector access needs 5.
; CHECK-LABEL: vector_address:
; GFX7-NOT:   s_nop
; GFX9:       v_readfirstlane_b32
; GFX9-NEXT:  v_readfirstlane_b32
; GFX9-NEXT:  s_nop 4
; CHECK:      _store_dword
define amdgpu_vs void @vector_address(i64 %address, i32 %offset) {
  %first = call i64 @llvm.amdgcn.readfirstlane(i64 %address)
  %base = inttoptr i64 %first to ptr addrspace(1)
  %bytes = zext i32 %offset to i64
  %pointer = getelementptr i8, ptr addrspace(1) %base, i64 %bytes
  store i32 %offset, ptr addrspace(1) %pointer
  ret void
}

; A lane select needs 4.
; CHECK-LABEL: lane_select:
; CHECK:      v_readfirstlane_b32
; CHECK-NEXT: s_nop 3
; CHECK-NEXT: v_readlane_b32
define amdgpu_vs i32 @lane_select(i32 %value, i32 %lane) {
  %chosen = call i32 @llvm.amdgcn.readlane(i32 %value, i32 %lane)
  ret i32 %chosen
}

; From gfx7 the data of a store of over 64 bits needs 1 before it is overwritten. gfx6 waits for expcnt instead.
; CHECK-LABEL: wide_store:
; CHECK:      _store_dwordx4 {{.*}}v[0:3]
; GFX6-NEXT:  s_waitcnt expcnt(0)
; LATER-NEXT: s_nop 0
; CHECK-NEXT: v0,
define amdgpu_vs float @wide_store(<4 x float> %data, ptr addrspace(1) %pointer) {
  store <4 x float> %data, ptr addrspace(1) %pointer
  ret float 1.0
}
