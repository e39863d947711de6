//! Casts of scalars and vectors.

use wavelift_ir::{CastOp, Type};
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Value, Words};

use super::address_space::{cast_pointer, hide_origin};
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::float;

pub fn cast(out: &mut Emitter, op: CastOp, words: Words, from: Type, to: Type) -> Result<Words, Error> {
    if op != CastOp::Bitcast {
        let count = out.layout.element_count(to);
        return out.each_element(count, &[&words], |out, args| cast_element(out, op, args[0], from, to));
    }
    if out.layout.width(from) == out.layout.width(to) {
        return Ok(words);
    }
    let packed = out.pack(&words, from);
    Ok(out.unpack(&packed, to))
}

#[inline]
fn cast_element(out: &mut Emitter, op: CastOp, words: &[Value], from: Type, to: Type) -> Result<Words, Error> {
    let layout = out.layout;
    let sign = if matches!(op, CastOp::SExt | CastOp::FpToSi | CastOp::SiToFp) { Signed } else { Unsigned };
    Ok(match op {
        CastOp::AddrSpaceCast => cast_pointer(out, words, from, to)?,
        CastOp::FpTrunc | CastOp::FpExt => {
            out.floats(layout.float_format(from)).convert(words, layout.float_format(to))
        }
        CastOp::FpToUi | CastOp::FpToSi => {
            let floats = &mut out.floats(layout.float_format(from));
            let integer = float::truncate_to_integer(floats, sign, words, layout.width(to));
            out.booleans_from_integers(integer, layout.width(to))
        }
        CastOp::UiToFp | CastOp::SiToFp => {
            let floats = &mut out.floats(layout.float_format(to));
            match layout.width(from) {
                1 => floats.select_constant(words[0], if sign == Signed { -1.0 } else { 1.0 }, 0.0),
                width => float::from_integer(floats, sign, words, width),
            }
        }
        CastOp::IntToPtr => {
            let mut pointer = out.resize(Unsigned, words, layout.width(from), layout.width(to));
            hide_origin(out, &mut pointer, to);
            pointer
        }
        CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::PtrToInt | CastOp::Bitcast => {
            out.resize(sign, words, layout.width(from), layout.width(to))
        }
    })
}
