//! Basic arithmetic, comparison and rounding in each float format.
//!
//! A 16-bit float is the low half of a dword. Where the processor has no instruction for it, the operation is done in
//! a wider format, which has enough spare bits for the second rounding to do no harm.

use smallvec::smallvec;
use wavelift_abi::{Denormals, FloatMode};
use wavelift_ir::FloatPredicate;
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{Feature, Processor};

use super::Words;
use wavelift_lir::{Builder, Op, Relation, Sign, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Float {
    Half,
    /// `bfloat`
    Brain,
    Single,
    Double,
}

impl Float {
    /// The sign bit within the last word.
    pub fn sign_bit(self) -> u32 {
        if matches!(self, Self::Half | Self::Brain) { 1 << 15 } else { 1 << 31 }
    }

    pub fn dwords(self) -> usize {
        if self == Self::Double { 2 } else { 1 }
    }

    /// The entry for this format among opcodes for 16, 32 and 64 bits, if the processor has it.
    fn pick(self, opcodes: [Opcode; 3], processor: &Processor) -> Option<Opcode> {
        let index = [Self::Half, Self::Single, Self::Double].iter().position(|&format| format == self)?;
        Some(opcodes[index]).filter(|&opcode| processor.supports(opcode))
    }
}

/// An operation that is one instruction in every format, with operands and result in that format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOp {
    Add,
    Mul,
    Fma,
    Min,
    Max,
    Trunc,
    Floor,
    Ceil,
    RoundEven,
    Fract,
    Mantissa,
    Rcp,
    Rsq,
    Sqrt,
    DivFixup,
}

impl FloatOp {
    fn opcodes(self) -> [Opcode; 3] {
        match self {
            Self::Add => [v_add_f16, v_add_f32, v_add_f64],
            Self::Mul => [v_mul_f16, v_mul_f32, v_mul_f64],
            Self::Fma => [v_fma_legacy_f16, v_fma_f32, v_fma_f64],
            Self::Min => [v_min_f16, v_min_f32, v_min_f64],
            Self::Max => [v_max_f16, v_max_f32, v_max_f64],
            Self::Trunc => [v_trunc_f16, v_trunc_f32, v_trunc_f64],
            Self::Floor => [v_floor_f16, v_floor_f32, v_floor_f64],
            Self::Ceil => [v_ceil_f16, v_ceil_f32, v_ceil_f64],
            Self::RoundEven => [v_rndne_f16, v_rndne_f32, v_rndne_f64],
            Self::Fract => [v_fract_f16, v_fract_f32, v_fract_f64],
            Self::Mantissa => [v_frexp_mant_f16, v_frexp_mant_f32, v_frexp_mant_f64],
            Self::Rcp => [v_rcp_f16, v_rcp_f32, v_rcp_f64],
            Self::Rsq => [v_rsq_f16, v_rsq_f32, v_rsq_f64],
            Self::Sqrt => [v_sqrt_f16, v_sqrt_f32, v_sqrt_f64],
            Self::DivFixup => [v_div_fixup_legacy_f16, v_div_fixup_f32, v_div_fixup_f64],
        }
    }
}

/// How far a result may be from the correctly rounded one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Accuracy {
    pub ulps: f32,
    /// Any approximation will do, and denormals may be lost.
    pub is_approximate: bool,
}

/// Builds arithmetic in one format.
pub struct Floats<'b, 'a> {
    pub builder: &'b mut Builder<'a>,
    pub format: Float,
    pub mode: FloatMode,
}

/// The bits of `v_cmp_class`'s mask, which are those of `llvm.is.fpclass`.
pub mod class {
    pub const INFINITE: u32 = 0x204;
    pub const POSITIVE_INFINITY: u32 = 0x200;
    pub const ZERO: u32 = 0x60;
    pub const FINITE: u32 = 0x1F8;
}

impl<'a> Floats<'_, 'a> {
    /// The same builder for another format.
    pub fn in_format(&mut self, format: Float) -> Floats<'_, 'a> {
        Floats { builder: self.builder, format, mode: self.mode }
    }

    pub fn keeps_denormals(&self) -> bool {
        (if self.format == Float::Single { self.mode.denormals_32 } else { self.mode.denormals_16_64 })
            != Denormals::FLUSH
    }

    /// The format to compute in where this one has no instruction.
    pub fn working_format(&self) -> Float {
        match self.format {
            // The denormals of `bfloat` are those of `f32`, whose mode would flush them.
            Float::Brain if self.keeps_denormals() && self.mode.denormals_32 != Denormals::KEEP => Float::Double,
            Float::Half | Float::Brain => Float::Single,
            wide => wide,
        }
    }

    pub fn constant(&mut self, number: f64) -> Words {
        let bits = match self.format {
            Float::Half => half::f16::from_f64(number).to_bits().into(),
            Float::Brain => half::bf16::from_f64(number).to_bits().into(),
            Float::Single => (number as f32).to_bits().into(),
            Float::Double => number.to_bits().into(),
        };
        self.builder.constant_words(bits, self.format.dwords())
    }

    /// An instruction whose first result is in this format.
    #[inline]
    pub fn machine(&mut self, opcode: Opcode, args: &[&[Value]]) -> Words {
        let args: smallvec::SmallVec<[Value; 8]> = args.iter().copied().flatten().copied().collect();
        Words::from_slice(&self.builder.op64(Op::Machine(opcode), &args)[..self.format.dwords()])
    }

    /// Does `work` on the operands in a wider format, and rounds its result back.
    pub fn widened(
        &mut self,
        to: Float,
        args: &[&[Value]],
        work: impl FnOnce(&mut Floats, &[&[Value]]) -> Words,
    ) -> Words {
        let format = self.format;
        let wide: Vec<Words> = args.iter().map(|arg| self.convert(arg, to)).collect();
        let mut floats = self.in_format(to);
        let result = work(&mut floats, &wide.iter().map(Words::as_slice).collect::<Vec<_>>());
        floats.convert(&result, format)
    }

    #[inline]
    pub fn apply(&mut self, op: FloatOp, args: &[&[Value]]) -> Words {
        match (self.format.pick(op.opcodes(), self.builder.processor), self.format) {
            (Some(opcode), _) => self.machine(opcode, args),
            (None, Float::Double) => self.round_double(op, args[0]),
            (None, Float::Brain) if op == FloatOp::Fma => self.fused_bfloat(args),
            (None, _) => {
                // In `f32` the sum could round to a tie between two halves. In `f64` it cannot.
                let wider = if op == FloatOp::Fma { Float::Double } else { self.working_format() };
                self.widened(wider, args, |wide, args| wide.apply(op, args))
            }
        }
    }

    pub fn add(&mut self, a: &[Value], b: &[Value]) -> Words {
        self.apply(FloatOp::Add, &[a, b])
    }

    pub fn sub(&mut self, a: &[Value], b: &[Value]) -> Words {
        match self.format {
            Float::Single => self.machine(v_sub_f32, &[a, b]),
            _ => {
                let negated = self.negate(b);
                self.add(a, &negated)
            }
        }
    }

    pub fn mul(&mut self, a: &[Value], b: &[Value]) -> Words {
        self.apply(FloatOp::Mul, &[a, b])
    }

    pub fn scale(&mut self, a: &[Value], factor: f64) -> Words {
        let factor = self.constant(factor);
        self.mul(a, &factor)
    }

    pub fn fma(&mut self, a: &[Value], b: &[Value], c: &[Value]) -> Words {
        self.apply(FloatOp::Fma, &[a, b, c])
    }

    /// `c - a * b`, rounded once.
    pub fn residual(&mut self, a: &[Value], b: &[Value], c: &[Value]) -> Words {
        let negated = self.negate(a);
        self.fma(&negated, b, c)
    }

    /// `a * b + c` in the fastest way, fused or not.
    pub fn mul_add(&mut self, a: &[Value], b: &[Value], c: &[Value]) -> Words {
        let processor = self.builder.processor;
        match self.format {
            Float::Single if !self.keeps_denormals() && processor.supports(v_mad_f32) => {
                self.machine(v_mad_f32, &[a, b, c])
            }
            Float::Single if processor.has(Feature::FastFmaF32) => self.fma(a, b, c),
            Float::Half if processor.has(Feature::Insts16Bit) => self.fma(a, b, c),
            Float::Double => self.fma(a, b, c),
            _ => {
                let product = self.mul(a, b);
                self.add(&product, c)
            }
        }
    }

    fn with_top(&mut self, x: &[Value], change: impl FnOnce(&mut Builder, Value, u32) -> Value) -> Words {
        let mut words = Words::from_slice(x);
        words[x.len() - 1] = change(self.builder, x[x.len() - 1], self.format.sign_bit());
        words
    }

    pub fn negate(&mut self, x: &[Value]) -> Words {
        self.with_top(x, |builder, top, sign| builder.xor(top, sign))
    }

    pub fn abs(&mut self, x: &[Value]) -> Words {
        self.with_top(x, |builder, top, sign| builder.and(top, sign - 1))
    }

    pub fn copy_sign(&mut self, x: &[Value], from: &[Value]) -> Words {
        self.with_top(x, |builder, top, sign| builder.blend(sign - 1, top, from[from.len() - 1]))
    }

    pub fn select(&mut self, condition: Value, a: &[Value], b: &[Value]) -> Words {
        self.builder.select_words(condition, a, b)
    }

    pub fn select_constant(&mut self, condition: Value, a: f64, b: f64) -> Words {
        let (a, b) = (self.constant(a), self.constant(b));
        self.select(condition, &a, &b)
    }

    pub fn compare(&mut self, predicate: FloatPredicate, a: &[Value], b: &[Value]) -> Value {
        let opcodes = match predicate {
            FloatPredicate::False | FloatPredicate::True => return Value::boolean(predicate == FloatPredicate::True),
            FloatPredicate::Oeq => [v_cmp_eq_f16, v_cmp_eq_f32, v_cmp_eq_f64],
            FloatPredicate::Ogt => [v_cmp_gt_f16, v_cmp_gt_f32, v_cmp_gt_f64],
            FloatPredicate::Oge => [v_cmp_ge_f16, v_cmp_ge_f32, v_cmp_ge_f64],
            FloatPredicate::Olt => [v_cmp_lt_f16, v_cmp_lt_f32, v_cmp_lt_f64],
            FloatPredicate::Ole => [v_cmp_le_f16, v_cmp_le_f32, v_cmp_le_f64],
            FloatPredicate::One => [v_cmp_lg_f16, v_cmp_lg_f32, v_cmp_lg_f64],
            FloatPredicate::Ord => [v_cmp_o_f16, v_cmp_o_f32, v_cmp_o_f64],
            FloatPredicate::Uno => [v_cmp_u_f16, v_cmp_u_f32, v_cmp_u_f64],
            FloatPredicate::Ueq => [v_cmp_nlg_f16, v_cmp_nlg_f32, v_cmp_nlg_f64],
            FloatPredicate::Ugt => [v_cmp_nle_f16, v_cmp_nle_f32, v_cmp_nle_f64],
            FloatPredicate::Uge => [v_cmp_nlt_f16, v_cmp_nlt_f32, v_cmp_nlt_f64],
            FloatPredicate::Ult => [v_cmp_nge_f16, v_cmp_nge_f32, v_cmp_nge_f64],
            FloatPredicate::Ule => [v_cmp_ngt_f16, v_cmp_ngt_f32, v_cmp_ngt_f64],
            FloatPredicate::Une => [v_cmp_neq_f16, v_cmp_neq_f32, v_cmp_neq_f64],
        };
        if let Some(opcode) = self.format.pick(opcodes, self.builder.processor) {
            return self.machine(opcode, &[a, b])[0];
        }
        let wider = self.working_format();
        let a = self.convert(a, wider);
        let b = self.convert(b, wider);
        self.in_format(wider).compare(predicate, &a, &b)
    }

    pub fn compare_with(&mut self, predicate: FloatPredicate, x: &[Value], number: f64) -> Value {
        let number = self.constant(number);
        self.compare(predicate, x, &number)
    }

    pub fn is_of_class(&mut self, x: &[Value], classes: u32) -> Value {
        let classes = self.builder.constant(classes);
        self.classify(x, classes)
    }

    /// Whether the bit of `classes` that stands for the class of `x` is set.
    pub fn classify(&mut self, x: &[Value], classes: Value) -> Value {
        if let Some(opcode) =
            self.format.pick([v_cmp_class_f16, v_cmp_class_f32, v_cmp_class_f64], self.builder.processor)
        {
            return self.machine(opcode, &[x, &[classes]])[0];
        }
        // An `f32` of the same class. Converting would make a denormal normal and a signalling NaN quiet.
        let single =
            if self.format == Float::Half { self.widen_exponent(x[0], 0x7C00) } else { self.builder.shl(x[0], 16) };
        self.builder.machine(v_cmp_class_f32, &[single, classes])
    }

    /// A 16-bit float at the top of a dword, with three more bits above its exponent: ones if that is all ones, and
    /// else zeros. This makes a `half` an `f32` of the same class, and a `bfloat` the high word of such an `f64`.
    pub(super) fn widen_exponent(&mut self, x: Value, exponent_mask: u32) -> Value {
        const NEW_BITS: u32 = 0x7000_0000;
        let builder = &mut *self.builder;
        let top = builder.shl(x, 16);
        let exponent = builder.and(x, exponent_mask);
        let is_special = builder.equal(exponent, exponent_mask);
        let filled = builder.select(is_special, NEW_BITS, 0);
        let spread = builder.ashr(top, 3);
        builder.blend(NEW_BITS, filled, spread)
    }

    pub fn canonicalize(&mut self, x: &[Value]) -> Words {
        self.scale(x, 1.0)
    }

    /// The lesser or greater, or NaN if either is NaN.
    pub fn extremum_or_nan(&mut self, op: FloatOp, a: &[Value], b: &[Value]) -> Words {
        let (found, nan) = (self.apply(op, &[a, b]), self.constant(f64::NAN));
        let is_ordered = self.compare(FloatPredicate::Ord, a, b);
        self.select(is_ordered, &found, &nan)
    }

    pub fn ldexp(&mut self, x: &[Value], exponent: Value) -> Words {
        match self.format {
            Float::Double => self.machine(v_ldexp_f64, &[x, &[exponent]]),
            Float::Single => self.machine(v_ldexp_f32, &[x, &[exponent]]),
            _ => self.widened(self.working_format(), &[x], |wide, x| wide.ldexp(x[0], exponent)),
        }
    }

    pub fn ldexp_by(&mut self, x: &[Value], exponent: i32) -> Words {
        let exponent = self.builder.constant(exponent as u32);
        self.ldexp(x, exponent)
    }

    /// The exponent that goes with [`Floats::mantissa`].
    pub fn exponent(&mut self, x: &[Value]) -> Value {
        let format = self.working_format();
        let wide = self.convert(x, format);
        self.builder.machine(if format == Float::Double { v_frexp_exp_i32_f64 } else { v_frexp_exp_i32_f32 }, &wide)
    }

    /// In `[0.5, 1)` with the sign of `x`, or `x` itself if that is zero or not finite.
    pub fn mantissa(&mut self, x: &[Value]) -> Words {
        let mantissa = self.apply(FloatOp::Mantissa, &[x]);
        if !self.builder.processor.has(Feature::FrexpNeedsFinite) {
            return mantissa;
        }
        let is_finite = self.is_of_class(x, class::FINITE);
        self.select(is_finite, &mantissa, x)
    }

    /// Rounds halves away from zero.
    pub fn round(&mut self, x: &[Value]) -> Words {
        let whole = self.apply(FloatOp::Trunc, &[x]);
        let fraction = self.sub(x, &whole);
        let fraction = self.abs(&fraction);
        let goes_up = self.compare_with(FloatPredicate::Oge, &fraction, 0.5);
        let step = self.select_constant(goes_up, 1.0, 0.0);
        let step = self.copy_sign(&step, x);
        self.add(&whole, &step)
    }

    /// The four roundings of an `f64` on a processor that has no instructions for them.
    fn round_double(&mut self, op: FloatOp, x: &[Value]) -> Words {
        // From 2^52 up there are no fraction bits, so adding it rounds to nearest.
        let (magnitude, shifter) = (self.abs(x), self.constant((1u64 << 52) as f64));
        let shifted = self.add(&magnitude, &shifter);
        let nearest = self.sub(&shifted, &shifter);
        let nearest = if op == FloatOp::Trunc { nearest } else { self.copy_sign(&nearest, x) };
        let overshoot = match op {
            FloatOp::Trunc => Some((self.compare(FloatPredicate::Ogt, &nearest, &magnitude), -1.0)),
            FloatOp::Floor => Some((self.compare(FloatPredicate::Ogt, &nearest, x), -1.0)),
            FloatOp::Ceil => Some((self.compare(FloatPredicate::Olt, &nearest, x), 1.0)),
            _ => None,
        };
        let rounded = overshoot.map_or(nearest.clone(), |(overshot, back)| {
            let step = self.select_constant(overshot, back, 0.0);
            self.add(&nearest, &step)
        });
        let rounded = self.copy_sign(&rounded, x);
        let has_fraction = self.compare(FloatPredicate::Olt, &magnitude, &shifter);
        self.select(has_fraction, &rounded, x)
    }

    /// An integer of any width as an exponent for [`Floats::ldexp`].
    pub fn clamp_exponent(&mut self, words: &[Value], width: u32) -> Value {
        let words = self.builder.normalise(Sign::Signed, words, width);
        if words.len() == 1 {
            return words[0];
        }
        let builder = &mut *self.builder;
        let kept = builder.resize(Sign::Signed, &words[..1], 32, words.len());
        let fits = builder.compare_words(Relation::Equal, &words, &kept);
        let sign = builder.ashr(words[words.len() - 1], 31);
        let bound: Words = smallvec![builder.xor(sign, i32::MAX as u32)];
        builder.select(fits, words[0], bound[0])
    }
}
