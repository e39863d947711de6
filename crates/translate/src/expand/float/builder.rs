//! Basic arithmetic and comparison in each float format.
//!
//! Where the processor has no instruction for a 16-bit format, the operation is done in a wider one, which has enough
//! spare bits for the second rounding to do no harm.

use smallvec::SmallVec;
use wavelift_abi::{Denormals, FloatMode};
use wavelift_ir::FloatPredicate;
use wavelift_isa::Feature;
use wavelift_isa::Opcode::{self, *};
use wavelift_lir::{Builder, Op, Value, Words};

use super::bfloat::widen_exponent;
use super::convert::convert;
use super::format::FloatFormat::{self, BFloat, Double, Half, Single};
use super::format::class;

const HALF_EXPONENT: u32 = 0x7C00;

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
    /// The instructions for 16, 32 and 64 bits.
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

/// Builds arithmetic in one format.
pub struct FloatBuilder<'b, 'a> {
    pub builder: &'b mut Builder<'a>,
    pub format: FloatFormat,
    pub mode: FloatMode,
}

impl<'a> FloatBuilder<'_, 'a> {
    /// The same builder for another format.
    pub fn in_format(&mut self, format: FloatFormat) -> FloatBuilder<'_, 'a> {
        FloatBuilder { builder: self.builder, format, mode: self.mode }
    }

    pub fn keeps_denormals(&self) -> bool {
        let denormals = if self.format == Single { self.mode.denormals_32 } else { self.mode.denormals_16_64 };
        denormals != Denormals::FLUSH
    }

    /// The format to compute in where this one has no instruction.
    pub fn working_format(&self) -> FloatFormat {
        match self.format {
            // A denormal `bfloat` is a denormal `f32` too, which this mode would flush.
            BFloat if self.keeps_denormals() && self.mode.denormals_32 != Denormals::KEEP => Double,
            Half | BFloat => Single,
            wide => wide,
        }
    }

    /// Whether the format is `f16`, and the processor has this instruction for it.
    pub fn has_native_half(&self, opcode: Opcode) -> bool {
        self.format == Half && self.builder.processor.supports(opcode)
    }

    /// The instruction for this format, if the processor has it.
    fn pick(&self, [half, single, double]: [Opcode; 3]) -> Option<Opcode> {
        let supports = |opcode| self.builder.processor.supports(opcode);
        let opcode = match self.format {
            // RDNA has only the forms that keep the other half of the result's register.
            Half if half == v_fma_legacy_f16 && !supports(half) => v_fma_f16,
            Half if half == v_div_fixup_legacy_f16 && !supports(half) => v_div_fixup_f16,
            Half => half,
            BFloat => return None,
            Single => single,
            Double => double,
        };
        supports(opcode).then_some(opcode)
    }

    pub fn constant(&mut self, number: f64) -> Words {
        self.builder.constant_words(self.format.encode(number).into(), self.format.dwords())
    }

    /// An instruction whose first result is in this format.
    #[inline]
    pub fn machine(&mut self, opcode: Opcode, args: &[&[Value]]) -> Words {
        let args: SmallVec<[Value; 8]> = args.iter().copied().flatten().copied().collect();
        Words::from_slice(&self.builder.op64(Op::Machine(opcode), &args)[..self.format.dwords()])
    }

    /// From this format to another.
    pub fn convert(&mut self, x: &[Value], to: FloatFormat) -> Words {
        convert(self.builder, self.mode, x, self.format, to)
    }

    /// Does `work` on the operands in a wider format, and rounds its result back.
    pub fn widened(
        &mut self,
        to: FloatFormat,
        args: &[&[Value]],
        work: impl FnOnce(&mut FloatBuilder, &[&[Value]]) -> Words,
    ) -> Words {
        let format = self.format;
        let args: SmallVec<[Words; 3]> = args.iter().map(|arg| self.convert(arg, to)).collect();
        let args: SmallVec<[&[Value]; 3]> = args.iter().map(Words::as_slice).collect();
        let mut wide = self.in_format(to);
        let result = work(&mut wide, &args);
        wide.convert(&result, format)
    }

    #[inline]
    pub fn apply(&mut self, op: FloatOp, args: &[&[Value]]) -> Words {
        match (self.pick(op.opcodes()), self.format) {
            (Some(opcode), _) => self.machine(opcode, args),
            (None, Double) => self.round_double(op, args[0]),
            (None, BFloat) if op == FloatOp::Fma => self.bfloat_fma(args),
            (None, _) => {
                // In `f32` the sum could round to a tie between two halves. In `f64` it cannot.
                let wider = if op == FloatOp::Fma { Double } else { self.working_format() };
                self.widened(wider, args, |wide, args| wide.apply(op, args))
            }
        }
    }

    pub fn add(&mut self, a: &[Value], b: &[Value]) -> Words {
        self.apply(FloatOp::Add, &[a, b])
    }

    pub fn sub(&mut self, a: &[Value], b: &[Value]) -> Words {
        if self.format == Single {
            return self.machine(v_sub_f32, &[a, b]);
        }
        let negated = self.negate(b);
        self.add(a, &negated)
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
            Single if !self.keeps_denormals() && processor.supports(v_mad_f32) => self.machine(v_mad_f32, &[a, b, c]),
            Single if processor.has(Feature::FastFmaF32) => self.fma(a, b, c),
            Half if processor.has(Feature::Insts16Bit) => self.fma(a, b, c),
            Double => self.fma(a, b, c),
            _ => {
                let product = self.mul(a, b);
                self.add(&product, c)
            }
        }
    }

    /// Changes the word that has the sign. `change` gets that word and the sign bit.
    fn with_sign_word(&mut self, x: &[Value], change: impl FnOnce(&mut Builder, Value, u32) -> Value) -> Words {
        let last = x.len() - 1;
        let mut words = Words::from_slice(x);
        words[last] = change(self.builder, x[last], self.format.sign_bit());
        words
    }

    pub fn negate(&mut self, x: &[Value]) -> Words {
        self.with_sign_word(x, |builder, word, sign| builder.xor(word, sign))
    }

    pub fn abs(&mut self, x: &[Value]) -> Words {
        self.with_sign_word(x, |builder, word, sign| builder.and(word, sign - 1))
    }

    pub fn copy_sign(&mut self, x: &[Value], from: &[Value]) -> Words {
        self.with_sign_word(x, |builder, word, sign| builder.blend(sign - 1, word, from[from.len() - 1]))
    }

    pub fn select(&mut self, condition: Value, if_true: &[Value], if_false: &[Value]) -> Words {
        self.builder.select_words(condition, if_true, if_false)
    }

    pub fn select_constant(&mut self, condition: Value, if_true: f64, if_false: f64) -> Words {
        let if_true = self.constant(if_true);
        let if_false = self.constant(if_false);
        self.select(condition, &if_true, &if_false)
    }

    pub fn compare(&mut self, predicate: FloatPredicate, a: &[Value], b: &[Value]) -> Value {
        let opcodes = match predicate {
            FloatPredicate::False => return Value::FALSE,
            FloatPredicate::True => return Value::TRUE,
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
        if let Some(opcode) = self.pick(opcodes) {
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
        if let Some(opcode) = self.pick([v_cmp_class_f16, v_cmp_class_f32, v_cmp_class_f64]) {
            return self.machine(opcode, &[x, &[classes]])[0];
        }
        // An `f32` of the same class. Converting would make a denormal normal and a signalling NaN quiet.
        let single = match self.format {
            Half => widen_exponent(self.builder, x[0], HALF_EXPONENT),
            _ => self.builder.shl(x[0], 16),
        };
        self.builder.machine(v_cmp_class_f32, &[single, classes])
    }

    pub fn canonicalize(&mut self, x: &[Value]) -> Words {
        self.scale(x, 1.0)
    }

    /// The lesser or greater, or NaN if either is NaN.
    pub fn extremum_or_nan(&mut self, op: FloatOp, a: &[Value], b: &[Value]) -> Words {
        let opcodes = match op {
            FloatOp::Min => [v_minimum_f16, v_minimum_f32, v_minimum_f64],
            _ => [v_maximum_f16, v_maximum_f32, v_maximum_f64],
        };
        if let Some(opcode) = self.pick(opcodes) {
            return self.machine(opcode, &[a, b]);
        }
        let extremum = self.apply(op, &[a, b]);
        let nan = self.constant(f64::NAN);
        let is_ordered = self.compare(FloatPredicate::Ord, a, b);
        self.select(is_ordered, &extremum, &nan)
    }

    pub fn ldexp(&mut self, x: &[Value], exponent: Value) -> Words {
        match self.format {
            Double => self.machine(v_ldexp_f64, &[x, &[exponent]]),
            Single => self.machine(v_ldexp_f32, &[x, &[exponent]]),
            _ => self.widened(self.working_format(), &[x], |wide, args| wide.ldexp(args[0], exponent)),
        }
    }

    pub fn ldexp_by(&mut self, x: &[Value], exponent: i32) -> Words {
        let exponent = self.builder.constant(exponent as u32);
        self.ldexp(x, exponent)
    }

    /// Multiplies `x` by `2^by` if it is below `2^threshold`. Also tells whether it was.
    pub fn scale_up_if_small(&mut self, x: &[Value], threshold: i32, by: u32) -> (Words, Value) {
        let is_small = self.compare_with(FloatPredicate::Olt, x, 2f64.powi(threshold));
        let exponent = self.builder.select(is_small, by, 0);
        (self.ldexp(x, exponent), is_small)
    }

    /// The exponent that goes with [`Self::mantissa`].
    pub fn exponent(&mut self, x: &[Value]) -> Value {
        let format = self.working_format();
        let wide = self.convert(x, format);
        self.builder.machine(if format == Double { v_frexp_exp_i32_f64 } else { v_frexp_exp_i32_f32 }, &wide)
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

    /// The four roundings of an `f64` on a processor that has no instructions for them.
    fn round_double(&mut self, op: FloatOp, x: &[Value]) -> Words {
        // From 2^52 up there are no fraction bits, so adding it rounds to nearest.
        let magnitude = self.abs(x);
        let shifter = self.constant((1u64 << 52) as f64);
        let shifted = self.add(&magnitude, &shifter);
        let nearest = self.sub(&shifted, &shifter);
        let nearest = if op == FloatOp::Trunc { nearest } else { self.copy_sign(&nearest, x) };
        let rounded = match op {
            FloatOp::Trunc => self.step_back(&nearest, FloatPredicate::Ogt, &magnitude, -1.0),
            FloatOp::Floor => self.step_back(&nearest, FloatPredicate::Ogt, x, -1.0),
            FloatOp::Ceil => self.step_back(&nearest, FloatPredicate::Olt, x, 1.0),
            _ => nearest,
        };
        let rounded = self.copy_sign(&rounded, x);
        let has_fraction = self.compare(FloatPredicate::Olt, &magnitude, &shifter);
        self.select(has_fraction, &rounded, x)
    }

    /// Adds `step` to a rounded number that lies on the wrong side of the exact one.
    fn step_back(&mut self, rounded: &[Value], wrong_side: FloatPredicate, exact: &[Value], step: f64) -> Words {
        let has_overshot = self.compare(wrong_side, rounded, exact);
        let step = self.select_constant(has_overshot, step, 0.0);
        self.add(rounded, &step)
    }

    /// `a * b + c` in `bfloat`, rounded once.
    ///
    /// The product is exact in `f64`. Rounding the sum there does harm in one case only: the product lies halfway
    /// between two `bfloat`s, and the addend is too small to move it. The sum then takes one step towards the addend.
    fn bfloat_fma(&mut self, args: &[&[Value]]) -> Words {
        self.widened(Double, args, |wide, args| {
            let addend = args[2];
            let product = wide.mul(args[0], args[1]);
            let sum = wide.add(&product, addend);
            // Unlike a comparison of the two, this is false for an infinite product.
            let change = wide.sub(&sum, &product);
            let is_unchanged = wide.compare_with(FloatPredicate::Oeq, &change, 0.0);
            let has_addend = wide.compare_with(FloatPredicate::One, addend, 0.0);

            let builder = &mut *wide.builder;
            let is_lost = builder.and(is_unchanged, has_addend);
            let signs = builder.xor(product[1], addend[1]);
            let step_high = builder.ashr(signs, 31);
            let step_low = builder.or(step_high, 1);
            let moved = builder.add_words(&sum, &[step_low, step_high]);
            wide.select(is_lost, &moved, &sum)
        })
    }
}
