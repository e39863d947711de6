; `v_nop` has a long encoding too, which tests use to fill space.
;
; RUN: wavelift compile %s --mcpu gfx900 -o %t.o
; RUN: wavelift inspect %t.o --disassembly | FileCheck %s
; CHECK: v_nop_e64
; CHECK-NEXT: v_nop{{ |$}}
; CHECK-NEXT: s_endpgm

	v_nop_e64
	v_nop
	s_endpgm
