; A vector with an index that all lanes share stays in adjacent VGPRs, which the hardware indexes.
; RUN: wavelift compile %s --mcpu gfx803 --verify | FileCheck %s --check-prefix=RELATIVE
; RUN: wavelift compile %s --mcpu gfx900 --verify | FileCheck %s --check-prefix=MODE
; RELATIVE-DAG: v_movrels_b32
; RELATIVE-DAG: v_movreld_b32
; MODE-DAG: s_set_gpr_idx_on s{{[0-9]+}}, 0x1
; MODE-DAG: s_set_gpr_idx_on s{{[0-9]+}}, 0x8

; The element that is reached is still being loaded, although the one that the instruction names is not.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel moves --grid 1 --arg u32[8]=iota --arg u32=6 --arg u32=1 --print 0 \
; RUN:   | FileCheck %s --check-prefix=MOVES
; RUN: wavelift run %s --mcpu gfx942 --verify --kernel moves --grid 1 --arg u32[8]=iota --arg u32=6 --arg u32=1 --print 0 \
; RUN:   | FileCheck %s --check-prefix=MOVES
; MOVES: arg0[0] = 0 6 2 3 4 5 6 7{{$}}
define amdgpu_kernel void @moves(ptr addrspace(1) %data, i32 %from, i32 %to) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <8 x i32>, ptr addrspace(1) %data, i32 %id
  %old = load <8 x i32>, ptr addrspace(1) %at
  %element = extractelement <8 x i32> %old, i32 %from
  %new = insertelement <8 x i32> %old, i32 %element, i32 %to
  store <8 x i32> %new, ptr addrspace(1) %at
  ret void
}

; An index out of range gives poison, which is not chosen here. It must not reach the registers of other values.
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel beyond --grid 1 --arg u32[8]=iota --arg u32=200 --print 0 \
; RUN:   | FileCheck %s --check-prefix=BEYOND
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --kernel beyond --grid 1 --arg u32[8]=iota --arg u32=200 --print 0 \
; RUN:   | FileCheck %s --check-prefix=BEYOND
; BEYOND: arg0[0] = 0 1 2 3 4 5 6 7{{$}}
define amdgpu_kernel void @beyond(ptr addrspace(1) %data, i32 %to) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <8 x i32>, ptr addrspace(1) %data, i32 %id
  %old = load <8 x i32>, ptr addrspace(1) %at
  %new = insertelement <8 x i32> %old, i32 99, i32 %to
  %is.inside = icmp ult i32 %to, 8
  %chosen = select i1 %is.inside, <8 x i32> %new, <8 x i32> %old
  store <8 x i32> %chosen, ptr addrspace(1) %at
  ret void
}

; Booleans are masks, which cannot be indexed.
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel booleans --grid 1 --arg u32[8]=iota --arg u32=2 --print 0 \
; RUN:   | FileCheck %s --check-prefix=BOOLEANS
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --kernel booleans --grid 1 --arg u32[8]=iota --arg u32=2 --print 0 \
; RUN:   | FileCheck %s --check-prefix=BOOLEANS
; BOOLEANS: arg0[0] = 0 0 1 0 0 1 1 1{{$}}
define amdgpu_kernel void @booleans(ptr addrspace(1) %data, i32 %to) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <8 x i32>, ptr addrspace(1) %data, i32 %id
  %numbers = load <8 x i32>, ptr addrspace(1) %at
  %old = icmp ugt <8 x i32> %numbers, splat (i32 4)
  %new = insertelement <8 x i1> %old, i1 true, i32 %to
  %wide = zext <8 x i1> %new to <8 x i32>
  store <8 x i32> %wide, ptr addrspace(1) %at
  ret void
}
