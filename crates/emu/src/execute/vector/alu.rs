//! The loops that run an operation over all lanes.
//!
//! An operation is a closure, whose parameter and result types say how the bits are read and written.

use std::convert::identity;

use half::f16;
use wavelift_isa::{Condition, Inst, Opcode, Processor, Type};

use crate::wave::{LANES, Lanes, Mode, set_bits};

/// One value of up to 64 bits for each lane.
#[derive(Clone, Copy)]
pub(super) struct Column {
    pub low: Lanes,
    pub high: Lanes,
}

impl Column {
    pub(super) const ZERO: Self = Self { low: [0; LANES], high: [0; LANES] };

    #[inline(always)]
    fn set<V: Value>(&mut self, lane: usize, value: V) {
        self.low[lane] = value.to_register() as u32;
        if size_of::<V>() == 8 {
            self.high[lane] = (value.to_register() >> 32) as u32;
        }
    }

    pub(super) fn update<V: Value>(&mut self, function: impl Fn(V) -> V) {
        for lane in 0..LANES {
            self.set(lane, function(join(self.low[lane], self.high[lane])));
        }
    }
}

#[inline(always)]
fn join<V: Value>(low: u32, high: u32) -> V {
    V::from_register(u64::from(high) << 32 | u64::from(low))
}

/// What an operation reads.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub low: &'a Lanes,
    pub high: &'a Lanes,
    /// Whether a source other than a lane mask is known to be the same in all lanes.
    pub is_uniform: bool,
}

impl Source<'_> {
    #[inline(always)]
    pub(super) fn get<V: Value>(&self, lane: usize) -> V {
        join(self.low[lane], self.high[lane])
    }
}

/// A type that a lane's registers can hold. A narrow one ignores the bits above it, and writes zeros there.
pub(super) trait Value: Copy {
    fn from_register(bits: u64) -> Self;
    fn to_register(self) -> u64;
}

macro_rules! values {
    ($($ty:ty: $from:expr, $to:expr;)*) => {$(
        impl Value for $ty {
            #[inline(always)]
            fn from_register(bits: u64) -> Self {
                $from(bits as _)
            }

            #[inline(always)]
            fn to_register(self) -> u64 {
                $to(self).into()
            }
        }
    )*};
}

values! {
    u8: identity::<u8>, identity::<u8>;
    u16: identity::<u16>, identity::<u16>;
    u32: identity::<u32>, identity::<u32>;
    u64: identity::<u64>, identity::<u64>;
    i8: u8::cast_signed, i8::cast_unsigned;
    i16: u16::cast_signed, i16::cast_unsigned;
    i32: u32::cast_signed, i32::cast_unsigned;
    i64: u64::cast_signed, i64::cast_unsigned;
    f16: f16::from_bits, f16::to_bits;
    f32: f32::from_bits, f32::to_bits;
    f64: f64::from_bits, f64::to_bits;
}

impl<V: Value, const N: usize> Value for [V; N] {
    #[inline(always)]
    fn from_register(bits: u64) -> Self {
        std::array::from_fn(|index| V::from_register(bits >> (index * 8 * size_of::<V>())))
    }

    #[inline(always)]
    fn to_register(self) -> u64 {
        self.iter().enumerate().fold(0, |bits, (index, part)| bits | part.to_register() << (index * 8 * size_of::<V>()))
    }
}

/// What an operation can give: a value, a bit of a lane mask, or both.
pub(super) trait Output {
    fn put(self, result: &mut Column, flags: &mut Lanes<u8>, lane: usize);
}

impl<V: Value> Output for V {
    #[inline(always)]
    fn put(self, result: &mut Column, _: &mut Lanes<u8>, lane: usize) {
        result.set(lane, self);
    }
}

impl Output for bool {
    #[inline(always)]
    fn put(self, _: &mut Column, flags: &mut Lanes<u8>, lane: usize) {
        flags[lane] = self.into();
    }
}

impl<V: Value> Output for (V, bool) {
    #[inline(always)]
    fn put(self, result: &mut Column, flags: &mut Lanes<u8>, lane: usize) {
        let (value, flag) = self;
        value.put(result, flags, lane);
        flag.put(result, flags, lane);
    }
}

/// Not inlined: separate parameters tell the compiler that results do not alias sources, so it vectorises the loop.
#[inline(never)]
fn each_lane<R: Output>(
    sources: &[Source; 3],
    result: &mut Column,
    flags: &mut Lanes<u8>,
    operation: impl Fn(&[Source; 3], usize) -> R,
) {
    for lane in 0..LANES {
        operation(sources, lane).put(result, flags, lane);
    }
}

pub(super) struct Alu<'a> {
    pub sources: [Source<'a>; 3],
    pub result: &'a mut Column,
    pub flags: Lanes<u8>,
    /// The lanes whose results are used.
    pub lanes: u64,
    pub vcc: u64,
    pub mode: Mode,
    /// Whether the instruction has `clamp`.
    pub saturates: bool,
    pub truth_table: u8,
    /// A bit for each signed factor, where the instruction states that.
    pub signed_factors: u8,
    /// Whether approximate results are moved by an ulp.
    pub perturb: bool,
}

impl<'a> Alu<'a> {
    #[inline(always)]
    pub(super) fn new(
        inst: &Inst,
        sources: [Source<'a>; 3],
        result: &'a mut Column,
        lanes: u64,
        vcc: u64,
        mode: Mode,
        perturb: bool,
    ) -> Self {
        Self {
            sources,
            result,
            flags: [0; LANES],
            lanes,
            vcc,
            mode,
            saturates: inst.mods.clamp,
            truth_table: inst.mods.truth_table,
            signed_factors: inst.mods.neg,
            perturb,
        }
    }

    /// The lane mask that the last operation made.
    pub(super) fn mask(&self) -> u64 {
        // The product gathers the low bits of eight bytes in its top byte.
        let gather = |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        self.flags.as_chunks().0.iter().rfold(0, |mask, flags| mask << 8 | gather(flags))
    }

    pub(super) fn by_lane<R: Output>(&mut self, operation: impl Fn(&[Source; 3], usize) -> R) {
        each_lane(&self.sources, self.result, &mut self.flags, operation);
    }

    /// Runs an operation of one or two sources that calls into a library, and so only in the lanes that need it.
    pub(super) fn costly<A: Value, B: Value, R: Value>(&mut self, operation: impl Fn(A, B) -> R) {
        let [a, b, _] = self.sources;
        for lane in set_bits(self.lanes) {
            self.result.set(lane, operation(a.get(lane), b.get(lane)));
        }
    }

    pub(super) fn unary<A: Value, R: Output>(&mut self, operation: impl Fn(A) -> R) {
        self.by_lane(|[a, ..], lane| operation(a.get(lane)));
    }

    pub(super) fn binary<A: Value, B: Value, R: Output>(&mut self, operation: impl Fn(A, B) -> R) {
        self.by_lane(|[a, b, _], lane| operation(a.get(lane), b.get(lane)));
    }

    pub(super) fn ternary<A: Value, B: Value, C: Value, R: Output>(&mut self, operation: impl Fn(A, B, C) -> R) {
        self.by_lane(|[a, b, c], lane| operation(a.get(lane), b.get(lane), c.get(lane)));
    }

    /// Runs an operation on each half of three sources of two f16.
    pub(super) fn ternary_on_halves(&mut self, operation: impl Fn(f16, f16, f16) -> f16) {
        self.ternary(|a: [f16; 2], b: [f16; 2], c: [f16; 2]| [0, 1].map(|half| operation(a[half], b[half], c[half])));
    }

    /// Runs an instruction's operation, or gives `None` if there is none for it.
    pub(super) fn operate(&mut self, opcode: Opcode, processor: &Processor) -> Option<()> {
        let row = opcode.row();
        if let Some(condition) = row.condition {
            return self.compare(condition, row.operands()[1].ty);
        }
        match unpacked(opcode) {
            Some(narrow) => self.on_both_halves(narrow, row.operands()[0].dwords == 2, processor),
            None => self
                .integer(opcode)
                .or_else(|| self.floating(opcode, processor))
                .or_else(|| self.cdna4(opcode))
                .or_else(|| self.rdna(opcode, processor)),
        }
    }

    #[inline(never)]
    fn on_both_halves(&mut self, opcode: Opcode, is_wide: bool, processor: &Processor) -> Option<()> {
        let upper = self.sources.map(|source| if is_wide { *source.high } else { source.low.map(|bits| bits >> 16) });
        let sources = upper.each_ref().map(|low| Source { low, high: low, is_uniform: false });
        let mut upper = Column::ZERO;
        Alu { sources, result: &mut upper, ..*self }.operate(opcode, processor)?;
        self.operate(opcode, processor)?;
        if is_wide {
            self.result.high = upper.low;
        } else {
            for (low, high) in self.result.low.iter_mut().zip(upper.low) {
                *low |= high << 16;
            }
        }
        Some(())
    }

    fn compare(&mut self, condition: Condition, ty: Type) -> Option<()> {
        match (ty, condition.signed) {
            (Type::F16, _) => self.compare_as::<f16>(condition),
            (Type::F32, _) => self.compare_as::<f32>(condition),
            (Type::F64, _) => self.compare_as::<f64>(condition),
            (Type::B16, false) => self.compare_as::<u16>(condition),
            (Type::B16, true) => self.compare_as::<i16>(condition),
            (Type::B32, false) => self.compare_as::<u32>(condition),
            (Type::B32, true) => self.compare_as::<i32>(condition),
            (Type::B64, _) => self.compare_as::<u64>(condition),
            (Type::I64, _) => self.compare_as::<i64>(condition),
            _ => return None,
        }
        Some(())
    }

    fn compare_as<V: Value + PartialOrd>(&mut self, condition: Condition) {
        let Condition { less, equal, greater, unordered, .. } = condition;
        // No branches, so that the loop can use the host's vector instructions.
        self.binary(move |a: V, b: V| {
            let below = a < b;
            let same = a == b;
            let above = a > b;
            below & less | same & equal | above & greater | !(below | same | above) & unordered
        });
    }
}

/// The instruction that a packed one carries out on each half.
fn unpacked(opcode: Opcode) -> Option<Opcode> {
    use Opcode::*;
    Some(match opcode {
        v_pk_mad_i16 => v_mad_i16,
        v_pk_mad_u16 => v_mad_u16,
        v_pk_add_i16 => v_add_i16,
        v_pk_sub_i16 => v_sub_i16,
        v_pk_add_u16 => v_add_u16,
        v_pk_sub_u16 => v_sub_u16,
        v_pk_mul_lo_u16 => v_mul_lo_u16,
        v_pk_lshlrev_b16 => v_lshlrev_b16,
        v_pk_lshrrev_b16 => v_lshrrev_b16,
        v_pk_ashrrev_i16 => v_ashrrev_i16,
        v_pk_max_i16 => v_max_i16,
        v_pk_min_i16 => v_min_i16,
        v_pk_max_u16 => v_max_u16,
        v_pk_min_u16 => v_min_u16,
        v_pk_fma_f32 => v_fma_f32,
        v_pk_add_f32 => v_add_f32,
        v_pk_mul_f32 => v_mul_f32,
        v_pk_fma_f16 | v_pk_fmac_f16 => v_fma_f16,
        v_pk_add_f16 => v_add_f16,
        v_pk_mul_f16 => v_mul_f16,
        v_pk_min_f16 => v_min_f16,
        v_pk_max_f16 => v_max_f16,
        v_pk_minimum_f16 => v_minimum_f16,
        v_pk_maximum_f16 => v_maximum_f16,
        _ => return None,
    })
}
