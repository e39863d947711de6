; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s --implicit-check-not=error:

define amdgpu_kernel void @k(i32 %x) {
  ; CHECK: error: unsupported: in inline assembly, `s_mov_b32 s0, v0`: the instruction cannot take this operand here
  ; CHECK-NEXT: --> {{.*}}inline_assembly.ll:[[@LINE+1]]:3{{$}}
  call void asm "s_nop 0\0A s_mov_b32 s0, $0", "v"(i32 %x)
  ; CHECK: error: unsupported: in inline assembly, there is no operand `1`
  call void asm "s_nop $1", "i"(i32 1)
  ; CHECK: error: unsupported: in inline assembly, a `$` is followed by no number
  call void asm "s_nop $x", ""()
  ; CHECK: error: unsupported: in inline assembly, the operand for `I` is no constant that it allows
  call void asm "s_nop $0", "I"(i32 65)
  ; CHECK: error: unsupported: in inline assembly, the operand for `n` is no constant that it allows
  call void asm "s_nop $0", "n"(i32 %x)
  ; CHECK: error: unsupported: in inline assembly, the constraint `q` is unknown
  call void asm "", "q"(i32 %x)
  ; CHECK: error: unsupported: in inline assembly, the constraint `*m` is for memory
  call void asm "", "*m"(ptr null)
  ; CHECK: error: unsupported: in inline assembly, there are 2 constraints for 1 inputs
  call void asm "", "v,v"(i32 %x)
  ; CHECK: error: unsupported: in inline assembly, the result does not have 2 outputs
  %a = call i32 asm "", "=v,=v"()
  ; CHECK: error: unsupported: in inline assembly, `1` names no output
  %b = call i32 asm "", "=v,1"(i32 %x)
  ; CHECK: error: unsupported: in inline assembly, the input `0` is not as wide as its output
  %c = call i64 asm "", "=s,0"(i32 %x)
  ; CHECK: error: unsupported: in inline assembly, `{v[0:1]}` is not as wide as i32
  call void asm "", "{v[0:1]}"(i32 %x)
  ; CHECK: error: unsupported: in inline assembly, s[1:2] is misaligned
  call void asm "", "{s[1:2]}"(i64 0)
  ; CHECK: error: unsupported: in inline assembly, two inputs or two outputs are in v1
  call void asm "", "{v[0:1]},{v1}"(i64 0, i32 %x)
  ; CHECK: error: unsupported: in inline assembly, no register takes <33 x i32>
  call void asm "", "v"(<33 x i32> poison)
  ; CHECK: error: unsupported: in inline assembly, EXEC cannot be an input
  call void asm "", "{exec}"(i64 0)
  ; CHECK: error: unsupported: in inline assembly, `s_setpc_b64 s[0:1]`: `s_setpc_b64` cannot stand here
  call void asm "s_setpc_b64 $0", "s"(i64 0)
  ret void
}
