//! Finds the vector instructions that do the work of an integer operation and of those that feed it. Emits nothing.

use wavelift_isa::Opcode::{self, *};
use wavelift_lir::{Op, Sign, Value};

use crate::context::Context;
use crate::emitter::Emitter;
use crate::patterns::{by_sign, complement_of, fits_24_bits};
use crate::valu;

/// An instruction and its sources.
pub type Match = (Opcode, [Value; 3]);

pub fn find(out: &Emitter, op: Op, args: &[Value]) -> Option<Match> {
    let &[first, second] = args else { return None };
    absorb(out, op, first, second).or_else(|| if op.is_commutative() { absorb(out, op, second, first) } else { None })
}

/// One instruction for `op(inner, other)` and the definition of `inner`.
fn absorb(out: &Emitter, op: Op, inner: Value, other: Value) -> Option<Match> {
    let context = out.context;
    let (inner_op, inner_args) = out.absorbable(inner).filter(|_| !context.is_scalar(inner))?;
    let (opcode, sources) = match (op, inner_op, inner_args) {
        // This instruction has only two sources, and ignores the third.
        (Op::Add, Op::CountOnes, &[a]) => (v_bcnt_u32_b32, [a, other, other]),
        (Op::Add, Op::Mul, &[a, b]) => {
            let sign = fits_24_bits(context, inner_args)?;
            (by_sign(sign, v_mad_u32_u24, v_mad_i32_i24), [a, b, other])
        }
        (Op::Min(sign), Op::Max(inner_sign), &[a, floor]) if inner_sign == sign => {
            clamp(context, sign, a, floor, other)?
        }
        (Op::Max(sign), Op::Min(inner_sign), &[a, cap]) if inner_sign == sign => clamp(context, sign, a, other, cap)?,
        // It replaces three operations, so it is worth a copy.
        (Op::Or | Op::Xor, ..) if let Some(sources) = bit_select(out, op, inner, other) => {
            return Some((v_bfi_b32, sources));
        }
        (Op::And, Op::Xor, _) => (v_bfi_b32, [complement_of(context, inner)?, Value::ZERO, other]),
        (_, _, &[a, b]) => (fused(op, inner_op)?, [a, b, other]),
        _ => return None,
    };
    (context.processor.supports(opcode) && valu::needs_no_copy(out, &sources)).then_some((opcode, sources))
}

/// The instruction that computes `outer(inner(a, b), c)`.
fn fused(outer: Op, inner: Op) -> Option<Opcode> {
    Some(match (outer, inner) {
        (Op::Add, Op::Add) => v_add3_u32,
        (Op::Add, Op::Shl) => v_lshl_add_u32,
        (Op::Add, Op::Xor) => v_xad_u32,
        (Op::Add, Op::ShortMul) => v_mad_u32_u24,
        (Op::Shl, Op::Add) => v_add_lshl_u32,
        (Op::Xor, Op::Xor) => v_xor3_b32,
        (Op::Or, Op::Or) => v_or3_b32,
        (Op::Or, Op::Shl) => v_lshl_or_b32,
        (Op::Or, Op::And) => v_and_or_b32,
        (Op::Min(sign), _) if inner == outer => by_sign(sign, v_min3_u32, v_min3_i32),
        (Op::Max(sign), _) if inner == outer => by_sign(sign, v_max3_u32, v_max3_i32),
        _ => return None,
    })
}

/// A clamp is a median only if its bounds are known to be in order.
fn clamp(context: &Context, sign: Sign, value: Value, floor: Value, cap: Value) -> Option<Match> {
    let low = context.constant(floor)?;
    let high = context.constant(cap)?;
    let is_ordered = by_sign(sign, low <= high, low as i32 <= high as i32);
    is_ordered.then_some((by_sign(sign, v_med3_u32, v_med3_i32), [value, floor, cap]))
}

/// `[mask, a, b]`, if `op(left, right)` takes the bits of `a` where the mask is set and those of `b` elsewhere.
fn bit_select(out: &Emitter, op: Op, left: Value, right: Value) -> Option<[Value; 3]> {
    and_args(out, left)?.into_iter().find_map(|(masked, mask)| {
        match (op, out.absorbable(masked), out.absorbable(right)) {
            // ((a ^ b) & mask) ^ b
            (Op::Xor, Some((Op::Xor, &[a, b])), _) if b == right && a != right => Some([mask, a, right]),
            (Op::Xor, Some((Op::Xor, &[b, a])), _) if b == right => Some([mask, a, right]),
            // (a & mask) | the low bits of b
            (_, _, Some((Op::Extract { sign: Sign::Unsigned, offset: 0, width }, &[b]))) => {
                (out.context.constant(mask) == Some(u32::MAX << width)).then_some([mask, masked, b])
            }
            // (a & mask) | (b & !mask)
            _ => {
                let mut orders = and_args(out, right)?.into_iter();
                let (b, _) = orders.find(|&(_, other_mask)| is_complement(out.context, other_mask, mask))?;
                Some([mask, masked, b])
            }
        }
    })
}

/// The two arguments of an `and` that can be absorbed, in both orders.
fn and_args(out: &Emitter, value: Value) -> Option<[(Value, Value); 2]> {
    let (Op::And, &[a, b]) = out.absorbable(value)? else { return None };
    Some([(a, b), (b, a)])
}

fn is_complement(context: &Context, value: Value, original: Value) -> bool {
    complement_of(context, value) == Some(original)
        || context.constant(original).is_some_and(|bits| context.constant(value) == Some(!bits))
}
