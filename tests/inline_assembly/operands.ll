; Free registers of each file, a pair, a tie, an early clobber, immediates, and a mask of lanes.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 4 --arg 'u32[4]' --arg u32=5 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --grid 4 --arg 'u32[4]' --arg u32=5 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --regalloc linear-scan --grid 4 --arg 'u32[4]' --arg u32=5 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1030 --verify --regalloc linear-scan --grid 4 --arg 'u32[4]' --arg u32=5 --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 --stop-after parse | wavelift compile - --mcpu gfx900 --stop-after structure \
; RUN:   | wavelift compile - --stop-after schedule | wavelift compile - --stop-after allocate-sgprs \
; RUN:   | wavelift run - --grid 4 --arg 'u32[4]' --arg u32=5 --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix ASM

; CHECK: arg0[0] = 1000 1000 128 124
; ASM:      ;;#ASMSTART
; ASM:      s_mul_i32 s{{[0-9]+}}, [[SCALE:s[0-9]+]], [[SCALE]]
; ASM-NEXT: ;;#ASMEND
; ASM-NOT:  v_nop
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %scale) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %square = call i32 asm "s_mul_i32 $0, $1, $1", "=s,s"(i32 %scale)
  %mixed = call i32 asm "v_xor_b32 $0, $1, $0", "=v,s,0"(i32 %square, i32 %id)
  %unused = call i32 asm "v_nop\0Av_mov_b32 $0, 1", "=v"()
  %late = call i32 asm "v_mov_b32 $0, ${2:n}\0A\09v_mul_lo_u32 $0, $0, $1", "=&v,v,n"(i32 %mixed, i32 -2)
  %wide = zext i32 %late to i64
  %shifted = call i64 asm "v_lshlrev_b64 $0, $1, $2", "=v,I,v"(i32 33, i64 %wide)
  %high = lshr i64 %shifted, 32
  %half = trunc i64 %high to i32
  %sum = call i32 asm "v_mad_u32_u24 $0, $1, 1, $2", "=v,v,vi"(i32 %half, i32 20)
  %is_high = call i1 asm "v_cmp_lt_u32 $0, 1, $1", "=s,v"(i32 %id)
  %is_low = xor i1 %is_high, true
  %result = call i32 asm "v_cndmask_b32 $0, $1, $2, $3", "=v,v,v,s"(i32 %sum, i32 1000, i1 %is_low)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %at
  ret void
}
