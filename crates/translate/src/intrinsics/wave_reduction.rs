//! Reductions over the active lanes of a wave.

use wavelift_ir::Intrinsic::{self, *};
use wavelift_ir::Type;
use wavelift_lir::{Op, Sign, Words};

use super::call::Call;
use super::reduction;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::wave::LaneLoop;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let ty = call.result;
    let value = call.get_packed(out, 0)?;
    let start = identity(out, call.intrinsic, ty);
    let lanes = out.wave_size();
    let each = LaneLoop::enter(&mut out.builder, lanes, &start);
    let next: Words = value.iter().map(|&word| out.builder.op(Op::ReadLane, &[word, each.lane])).collect();
    let next = out.unpack(&next, ty);
    let total = reduction::step(out, call, ty, &each.total, &next)?;
    each.leave(&mut out.builder, &total);
    Ok(total)
}

/// The total before any lane is read.
fn identity(out: &mut Emitter, intrinsic: Intrinsic, ty: Type) -> Words {
    let width = out.layout.width(ty);
    let format = out.layout.float_format(ty);
    let integer = match intrinsic {
        WaveFAdd => return out.floats(format).constant(-0.0),
        WaveFMin | WaveFMax => return out.floats(format).constant(f64::NAN),
        WaveUMin | WaveAnd => out.builder.highest(Sign::Unsigned, width),
        WaveSMin => out.builder.highest(Sign::Signed, width),
        WaveSMax => {
            let highest = out.builder.highest(Sign::Signed, width);
            out.builder.not_words(&highest)
        }
        _ => return out.layout.zero(ty),
    };
    out.booleans_from_integers(integer, width)
}
