//! Intrinsics whose first operand is a float, one lane at a time.

use smallvec::smallvec;
use wavelift_ir::Intrinsic::{self, *};
use wavelift_ir::Type;
use wavelift_isa::Opcode::*;

use super::Translator;
use crate::Error;
use crate::expand::{Accuracy, Base, Float, FloatOp, Floats, Words};
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::Value;

fn one_instruction(intrinsic: Intrinsic) -> Option<FloatOp> {
    Some(match intrinsic {
        Fma => FloatOp::Fma,
        Floor => FloatOp::Floor,
        Ceil => FloatOp::Ceil,
        Trunc => FloatOp::Trunc,
        Rint | NearbyInt | RoundEven => FloatOp::RoundEven,
        MinNum => FloatOp::Min,
        MaxNum => FloatOp::Max,
        Rcp => FloatOp::Rcp,
        Rsq => FloatOp::Rsq,
        NativeSqrt => FloatOp::Sqrt,
        Fract => FloatOp::Fract,
        FrexpMant => FloatOp::Mantissa,
        DivFixup => FloatOp::DivFixup,
        _ => return None,
    })
}

/// The functions that exist for `f32` and that narrower formats borrow.
fn elementary(floats: &mut Floats, intrinsic: Intrinsic, args: &[&[Value]], accuracy: Accuracy) -> Words {
    let x = args[0];
    match intrinsic {
        Exp => floats.exp(Base::E, x, accuracy),
        Exp2 | NativeExp2 => floats.exp(Base::Two, x, accuracy),
        Exp10 => floats.exp(Base::Ten, x, accuracy),
        Log => floats.log(Base::E, x, accuracy),
        Log2 | NativeLog2 => floats.log(Base::Two, x, accuracy),
        Log10 => floats.log(Base::Ten, x, accuracy),
        Sin => floats.circular(v_sin_f32, x),
        Cos => floats.circular(v_cos_f32, x),
        NativeSin => floats.widened(Float::Single, args, |single, args| single.machine(v_sin_f32, args)),
        NativeCos => floats.widened(Float::Single, args, |single, args| single.machine(v_cos_f32, args)),
        FMed3 => floats.widened(Float::Single, args, |single, args| single.machine(v_med3_f32, args)),
        _ => floats.pow(x, args[1], accuracy),
    }
}

impl Translator<'_> {
    /// The types are those of the first operand, the last operand and the result.
    pub(super) fn float_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        args: &[&[Value]],
        [ty, last, result]: [Type; 3],
        accuracy: Accuracy,
    ) -> Result<Words, Error> {
        let (format, x) = (self.format(ty), args[0]);
        let last_width = self.width(last);
        let integer_width = self.width(self.module.types.member(result, 1).unwrap_or(result));
        let exponent = self.as_integers(args[args.len() - 1]);
        let mut floats = self.floats(format);
        if let Some(op) = one_instruction(intrinsic) {
            return Ok(floats.apply(op, args));
        }
        let is_wide = matches!(format, Float::Single | Float::Double);
        Ok(match intrinsic {
            Sqrt => floats.sqrt(x, accuracy),
            Fabs => floats.abs(x),
            CopySign => floats.copy_sign(x, args[1]),
            FMulAdd | FMadFtz => floats.mul_add(x, args[1], args[2]),
            Round => floats.round(x),
            Canonicalize => floats.canonicalize(x),
            Minimum => floats.extremum_or_nan(FloatOp::Min, x, args[1]),
            Maximum => floats.extremum_or_nan(FloatOp::Max, x, args[1]),
            // These pass over a signalling NaN too, so it is made quiet first.
            MinimumNum | MaximumNum => {
                let (a, b) = (floats.canonicalize(x), floats.canonicalize(args[1]));
                floats.apply(if intrinsic == MinimumNum { FloatOp::Min } else { FloatOp::Max }, &[&a, &b])
            }
            IsFpClass | Class => smallvec![floats.classify(x, args[1][0])],
            Ldexp | PowI => {
                let exponent = floats.clamp_exponent(&exponent, last_width);
                if intrinsic == Ldexp { floats.ldexp(x, exponent) } else { floats.powi(x, exponent) }
            }
            Frexp | FrexpExp => {
                let mut words = if intrinsic == Frexp { floats.mantissa(x) } else { Words::new() };
                let exponent = floats.exponent(x);
                words.extend(self.resize(Signed, &[exponent], 32, integer_width));
                words
            }
            FpToSiSat | FpToUiSat => {
                let integer = floats.saturate_to_integer(
                    if intrinsic == FpToSiSat { Signed } else { Unsigned },
                    x,
                    integer_width,
                );
                self.of_integers(integer, integer_width)
            }
            LRint | LLRint | LRound | LLRound => {
                let whole = if matches!(intrinsic, LRint | LLRint) {
                    floats.apply(FloatOp::RoundEven, args)
                } else {
                    floats.round(x)
                };
                let integer = floats.truncate_to_integer(Signed, &whole, integer_width);
                self.of_integers(integer, integer_width)
            }
            Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Sin | Cos | SinCos | Pow | NativeExp2 | NativeLog2
            | NativeSin | NativeCos | FMed3 => {
                if format == Float::Double {
                    return Err(self.refuse_intrinsic(intrinsic, " on double; link a math library that defines it"));
                }
                let parts = if intrinsic == SinCos { &[Sin, Cos][..] } else { &[intrinsic] };
                parts.iter().flat_map(|&part| elementary(&mut floats, part, args, accuracy)).collect()
            }
            FDivFast => floats.divide(x, args[1], Accuracy { ulps: 2.5, is_approximate: false }),
            RsqClamp if is_wide => {
                let most = if format == Float::Double { f64::MAX } else { f32::MAX.into() };
                let (root, high, low) =
                    (floats.apply(FloatOp::Rsq, args), floats.constant(most), floats.constant(-most));
                let capped = floats.apply(FloatOp::Min, &[&root, &high]);
                floats.apply(FloatOp::Max, &[&capped, &low])
            }
            DivScale if is_wide => {
                let (mut words, flag) = floats.div_scale(args[usize::from(args[2] == [Value::FALSE])], args[1], x);
                words.push(flag);
                words
            }
            DivFmas if is_wide => floats.div_fmas(args),
            TrigPreop if format == Float::Double => floats.machine(v_trig_preop_f64, args),
            CvtPkRtz => {
                let packed = floats.machine(v_cvt_pkrtz_f16_f32, args);
                self.unpack(&packed, result)
            }
            _ => return Err(self.refuse_overload(intrinsic, ty)),
        })
    }
}
