//! Reductions over the elements of a vector.

use wavelift_ir::Intrinsic::*;
use wavelift_ir::{BinaryOp, Type};
use wavelift_lir::{Value, Words};

use super::call::Call;
use super::integer;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::float::FloatOp;
use crate::operations::arithmetic::integer_binary;

/// Combines the elements from first to last, after any start value. A partial reduction has several totals, which take
/// the elements in turn.
pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let element = out.types.scalar(call.result);
    let size = out.layout.word_count(element);
    let mut words = Words::new();
    for &operand in call.operands {
        words.extend(call.frame.get(out, operand)?);
    }
    let (totals, rest) = words.split_at_mut(out.layout.word_count(call.result));
    for round in rest.chunks(totals.len()) {
        for (total, next) in totals.chunks_mut(size).zip(round.chunks(size)) {
            total.copy_from_slice(&step(out, call, element, total, next)?);
        }
    }
    Ok(Words::from_slice(totals))
}

/// One step of a reduction over scalars of type `ty`, in a vector or across a wave.
pub fn step(out: &mut Emitter, call: &Call, ty: Type, total: &[Value], next: &[Value]) -> Result<Words, Error> {
    let width = out.layout.width(ty);
    let format = out.layout.float_format(ty);
    let mut binary = |op| integer_binary(&mut out.builder, op, total, next, width);
    Ok(match call.intrinsic {
        ReduceAdd | PartialReduceAdd | WaveAdd => binary(BinaryOp::Add),
        WaveSub => binary(BinaryOp::Sub),
        ReduceMul => binary(BinaryOp::Mul),
        ReduceAnd | WaveAnd => binary(BinaryOp::And),
        ReduceOr | WaveOr => binary(BinaryOp::Or),
        ReduceXor | WaveXor => binary(BinaryOp::Xor),
        ReduceSMin | WaveSMin => integer::combine(out, SMin, total, next, width),
        ReduceSMax | WaveSMax => integer::combine(out, SMax, total, next, width),
        ReduceUMin | WaveUMin => integer::combine(out, UMin, total, next, width),
        ReduceUMax | WaveUMax => integer::combine(out, UMax, total, next, width),
        ReduceFAdd | PartialReduceFAdd | WaveFAdd => out.floats(format).add(total, next),
        WaveFSub => out.floats(format).sub(total, next),
        ReduceFMul => out.floats(format).mul(total, next),
        ReduceFMin | WaveFMin => out.floats(format).apply(FloatOp::Min, &[total, next]),
        ReduceFMax | WaveFMax => out.floats(format).apply(FloatOp::Max, &[total, next]),
        ReduceFMinimum => out.floats(format).extremum_or_nan(FloatOp::Min, total, next),
        ReduceFMaximum => out.floats(format).extremum_or_nan(FloatOp::Max, total, next),
        _ => return Err(call.refuse_unknown(out)),
    })
}
