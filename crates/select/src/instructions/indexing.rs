//! Reads or replaces one of several VGPRs, by an index that all active lanes share.
//!
//! Ensures that an index out of range cannot reach the registers of other values.

use wavelift_isa::Opcode;
use wavelift_lir::{InstData, Value};
use wavelift_mir::{self as mir, Arg, File};

use crate::emitter::Emitter;

pub fn element(out: &mut Emitter, data: InstData, args: &[Value]) {
    let words = &args[1..];
    let index = bounded_index(out, args[0], words.len());
    let result = out.define(data.results());
    let tuple = out.tuple_in(File::Vector, words);
    let op = mir::Op::ReadIndexed { dwords: words.len() as u8 };
    out.push(mir::Inst::pseudo(op, 1, &[result, tuple, index]));
}

pub fn replace(out: &mut Emitter, data: InstData, args: &[Value]) {
    let words = &args[2..];
    let index = bounded_index(out, args[0], words.len());
    let result = out.define(data.results());
    let tuple = out.tuple_in(File::Vector, words);
    let new = out.in_vgpr(args[1]);
    let op = mir::Op::WriteIndexed { dwords: words.len() as u8 };
    out.push(mir::Inst::pseudo(op, 1, &[result, new, index]).tied_to(tuple));
}

/// The index as a scalar operand that is less than `count`.
fn bounded_index(out: &mut Emitter, index: Value, count: usize) -> Arg {
    let operand = out.first_lane(index);
    // With no lane active, a VGPR gives bits of which nothing is known.
    if out.context.is_scalar(index) && (out.context.source.facts(index).max() as usize) < count {
        return operand;
    }
    let bounded = out.function.new_var(File::Scalar).into();
    out.emit(Opcode::s_min_u32, &[bounded, operand, Arg::dword(count as u32 - 1)]);
    bounded
}
