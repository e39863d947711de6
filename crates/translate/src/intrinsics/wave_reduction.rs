//! Reductions over the active lanes of a wave: a uniform loop that reads them from the lowest up.

use wavelift_ir::Intrinsic::{self, *};
use wavelift_ir::Type;
use wavelift_lir::{Edge, Op, Relation, Sign, Terminator, Value, Wave, Words};

use super::call::Call;
use super::reduction;
use crate::emitter::Emitter;
use crate::error::Error;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let ty = call.result;
    let value = call.get_packed(out, 0)?;
    let active = out.builder.op64(Op::Wave(Wave::Ballot), &[Value::TRUE]);
    let start = identity(out, call.intrinsic, ty);
    let state = [&active[..], &start].concat();
    let header = out.builder.block_like(&state);
    let exit = out.builder.function.new_block();
    out.builder.jump(header, &state);

    let state = out.builder.enter(header);
    let (unread, total) = state.split_at(active.len());
    let lane = out.builder.trailing_zeros(unread, out.wave_size(), false);
    let next: Words = value.iter().map(|&word| out.builder.op(Op::ReadLane, &[word, lane])).collect();
    let next = out.unpack(&next, ty);
    let total = reduction::step(out, call, ty, total, &next)?;

    // Taking one away clears the lowest set bit, and sets only bits below it.
    let builder = &mut out.builder;
    let one = builder.constant_words(1, unread.len());
    let less = builder.sub_words(unread, &one);
    let unread = builder.bitwise(Op::And, unread, &less);
    let none = builder.constant_words(0, unread.len());
    let has_more = builder.compare_words(Relation::Unequal, &unread, &none);
    let back_edge = Edge { to: header, args: [&unread[..], &total].concat() };
    builder.terminate(Terminator::Branch(has_more, [back_edge, Edge::plain(exit)]));
    builder.block = exit;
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
