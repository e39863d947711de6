//! Builds a scalar instruction. Assumes scalar sources, and ensures that it has at most one literal.

use smallvec::SmallVec;
use wavelift_isa::Opcode;
use wavelift_lir::Value;
use wavelift_mir::Arg;

use crate::emitter::Emitter;

/// Emits an instruction with two dword sources.
pub fn emit(out: &mut Emitter, opcode: Opcode, results: &[Arg], a: Value, b: Value) {
    let has_two_literals = a != b && out.context.is_literal(a) && out.context.is_literal(b);
    let mut args = SmallVec::<[Arg; 3]>::from_slice(results);
    args.push(if has_two_literals { out.in_sgpr(a) } else { out.operand(a) });
    args.push(out.operand(b));
    out.emit(opcode, &args);
}
