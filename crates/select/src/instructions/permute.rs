//! Selects shifts, masks and merges that only move the bytes of two dwords as one `v_perm_b32`.

use wavelift_isa::{Feature, Opcode};
use wavelift_lir::{Op, Sign, Value};
use wavelift_mir::Arg;

use crate::emitter::Emitter;

/// The selector of `v_perm_b32` that gives a zero byte.
const ZERO_SELECTOR: u32 = 0x0C;
/// An `or` becomes a permutation only if that absorbs this many operations, as the selectors need an SGPR.
const LEAST_ABSORBED: u32 = 2;
const MOST_ABSORBED: u32 = 7;

#[derive(Clone, Copy)]
struct Byte {
    dword: Value,
    index: u8,
}

/// Where each byte of a dword comes from, lowest first. `None` is a zero byte.
type Bytes = [Option<Byte>; 4];

pub struct Permutation {
    low: Value,
    high: Value,
    selectors: u32,
}

impl Permutation {
    /// Fails unless the bytes come from one or two dwords.
    fn of(bytes: Bytes) -> Option<Self> {
        let mut dwords = bytes.iter().flatten().map(|byte| byte.dword);
        let low = dwords.next()?;
        let high = dwords.find(|&dword| dword != low).unwrap_or(low);
        let mut selectors = 0;
        for byte in bytes.into_iter().rev() {
            let selector = match byte {
                None => ZERO_SELECTOR,
                Some(Byte { dword, index }) if dword == low => index.into(),
                Some(Byte { dword, index }) if dword == high => 4 + u32::from(index),
                Some(_) => return None,
            };
            selectors = selectors << 8 | selector;
        }
        Some(Self { low, high, selectors })
    }
}

/// The permutation for an operation, if it saves instructions. `Halves` always has one.
#[inline]
pub fn find(out: &Emitter, op: Op, args: &[Value]) -> Option<Permutation> {
    let mut tracer = Tracer { out, absorbed: 0 };
    match (op, args) {
        (Op::Halves, &[low, high]) => tracer.through(op, args).and_then(Permutation::of).or_else(|| {
            let bytes = [(low, 0), (low, 1), (high, 0), (high, 1)];
            Permutation::of(bytes.map(|(dword, index)| Some(Byte { dword, index })))
        }),
        (Op::Or, &[a, b]) if out.context.processor.supports(Opcode::v_perm_b32) => {
            if !are_disjoint(own_bytes(out, a), own_bytes(out, b)) {
                return None;
            }
            let bytes = tracer.through(op, args)?;
            Permutation::of(bytes).filter(|_| tracer.absorbed >= LEAST_ABSORBED)
        }
        _ => None,
    }
}

pub fn emit(out: &mut Emitter, result: Arg, permutation: Permutation) {
    let high = out.inline_or_vgpr(permutation.high);
    let low = out.inline_or_vgpr(permutation.low);
    let takes_literal = out.context.processor.has(Feature::Vop3Literals);
    let selectors =
        if takes_literal { Arg::dword(permutation.selectors) } else { out.constant_in_sgpr(permutation.selectors) };
    out.emit(Opcode::v_perm_b32, &[result, high, low, selectors]);
}

/// Follows bytes back through the operations that can be absorbed, and counts those.
struct Tracer<'a> {
    out: &'a Emitter<'a>,
    absorbed: u32,
}

impl Tracer<'_> {
    fn bytes(&mut self, value: Value) -> Bytes {
        let before = self.absorbed;
        if before < MOST_ABSORBED
            && !self.out.context.is_scalar(value)
            && let Some((op, args)) = self.out.absorbable(value)
        {
            self.absorbed += 1;
            if let Some(bytes) = self.through(op, args) {
                return bytes;
            }
            self.absorbed = before;
        }
        own_bytes(self.out, value)
    }

    /// The bytes of an operation's result, if it only moves whole bytes.
    fn through(&mut self, op: Op, args: &[Value]) -> Option<Bytes> {
        let constant = args.last().and_then(|&last| self.out.context.constant(last));
        Some(match op {
            Op::Shl => {
                let amount = whole_bytes(constant?)?;
                shift_right([None; 4], self.bytes(args[0]), 4 - amount)
            }
            Op::Shr(Sign::Unsigned) => {
                let amount = whole_bytes(constant?)?;
                shift_right(self.bytes(args[0]), [None; 4], amount)
            }
            Op::FunnelRight => {
                let amount = whole_bytes(constant?)?;
                shift_right(self.bytes(args[1]), self.bytes(args[0]), amount)
            }
            Op::Extract { sign: Sign::Unsigned, offset, width } if width.is_multiple_of(8) => {
                let amount = whole_bytes(offset.into())?;
                masked(shift_right(self.bytes(args[0]), [None; 4], amount), (1 << width) - 1)
            }
            Op::And => {
                let mask = constant.filter(|mask| mask.to_le_bytes().iter().all(|byte| matches!(byte, 0 | 0xFF)))?;
                masked(self.bytes(args[0]), mask)
            }
            Op::Halves => {
                let low = self.bytes(args[0]);
                let high = self.bytes(args[1]);
                [low[0], low[1], high[0], high[1]]
            }
            Op::Or => {
                let a = self.bytes(args[0]);
                let b = self.bytes(args[1]);
                are_disjoint(a, b).then(|| std::array::from_fn(|index| a[index].or(b[index])))?
            }
            _ => return None,
        })
    }
}

/// A dword's own bytes, except for those that are known to be zero.
fn own_bytes(out: &Emitter, dword: Value) -> Bytes {
    let zeros = out.context.source.facts(dword).zeros.to_le_bytes();
    [0, 1, 2, 3].map(|index| (zeros[usize::from(index)] != 0xFF).then_some(Byte { dword, index }))
}

fn are_disjoint(a: Bytes, b: Bytes) -> bool {
    a.iter().zip(&b).all(|(a, b)| a.is_none() || b.is_none())
}

/// A shift amount in bytes.
fn whole_bytes(bits: u32) -> Option<usize> {
    (bits.is_multiple_of(8) && bits < 32).then_some(bits as usize / 8)
}

/// The low dword of a pair that is shifted by `amount` bytes.
fn shift_right(low: Bytes, high: Bytes, amount: usize) -> Bytes {
    std::array::from_fn(|index| [low, high].as_flattened()[index + amount])
}

fn masked(bytes: Bytes, mask: u32) -> Bytes {
    std::array::from_fn(|index| bytes[index].filter(|_| mask.to_le_bytes()[index] != 0))
}
