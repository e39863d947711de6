//! Float arithmetic, element by element.

use smallvec::smallvec;
use wavelift_ir::Intrinsic::{self, *};
use wavelift_ir::{Rounding, Type};
use wavelift_isa::Opcode::{self, *};
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Op, Relation, Value, Words};

use super::call::Call;
use super::float_environment::rounding_to_nearest;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::float::FloatFormat::{Double, Single};
use crate::expand::float::{self, Accuracy, Base, FloatBuilder, FloatOp};

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    // These name their own rounding, and their expansions start from a result that is rounded to nearest.
    let needs_nearest = match call.intrinsic {
        FpTruncRound => true,
        RoundEven => out.types.scalar(call.result) == Type::DOUBLE && !out.builder.processor.supports(v_rndne_f64),
        _ => false,
    };
    if needs_nearest { rounding_to_nearest(out, |out| expand(out, call)) } else { expand(out, call) }
}

fn expand(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    if call.result == Type::FLOAT
        && let Some(opcode) = single_opcode(call.intrinsic)
    {
        let op = Op::Machine(call.require(out, opcode)?);
        let args = call.get_dwords(out, call.operands)?;
        return Ok(smallvec![out.builder.op(op, &args)]);
    }
    let format = out.layout.float_format(call.type_of(0));
    if let Some(op) = float_op(call.intrinsic) {
        return call.elementwise(out, |out, args| Ok(out.floats(format).apply(op, args)));
    }
    let accuracy = call.frame.accuracy(call.inst);
    call.elementwise(out, |out, args| match call.intrinsic {
        Ldexp | PowI | Frexp | FrexpExp | FpToSiSat | FpToUiSat | LRint | LLRint | LRound | LLRound => {
            Ok(with_integer(out, call, args))
        }
        Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Sin | Cos | SinCos | Pow | NativeExp2 | NativeLog2 | NativeSin
        | NativeCos | FMed3
            if format == Double =>
        {
            Err(call.refuse(out, "on double; call a math library's function, and link that library"))
        }
        FpTruncRound => {
            let rounding = Rounding::ALL[call.immediate(1) as usize];
            let to = out.layout.float_format(call.result);
            Ok(float::narrow(&mut out.floats(format), args[0], to, rounding))
        }
        CvtPkRtz => {
            let packed = out.floats(format).machine(v_cvt_pkrtz_f16_f32, args);
            Ok(out.unpack(&packed, call.result))
        }
        _ => in_one_format(&mut out.floats(format), call.intrinsic, args, accuracy)
            .ok_or_else(|| call.refuse_type(out, call.type_of(0))),
    })
}

/// The intrinsics that are one instruction on a `float`, and are expanded for other types.
fn single_opcode(intrinsic: Intrinsic) -> Option<Opcode> {
    Some(match intrinsic {
        LogClamp => v_log_clamp_f32,
        FMadFtz => v_mad_f32,
        FMed3 => v_med3_f32,
        NativeLog2 => v_log_f32,
        NativeExp2 => v_exp_f32,
        NativeSin => v_sin_f32,
        NativeCos => v_cos_f32,
        _ => return None,
    })
}

/// The intrinsics that are one instruction in every format.
fn float_op(intrinsic: Intrinsic) -> Option<FloatOp> {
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

/// The intrinsics that need to know no type but the format. Gives nothing where the format is not supported.
fn in_one_format(
    floats: &mut FloatBuilder,
    intrinsic: Intrinsic,
    args: &[&[Value]],
    accuracy: Accuracy,
) -> Option<Words> {
    let format = floats.format;
    let x = args[0];
    Some(match intrinsic {
        Sqrt => float::sqrt(floats, x, accuracy),
        Fabs => floats.abs(x),
        CopySign => floats.copy_sign(x, args[1]),
        FMulAdd | FMadFtz => floats.mul_add(x, args[1], args[2]),
        Round => float::round_half_away(floats, x),
        Modf => float::modf(floats, x),
        Canonicalize => floats.canonicalize(x),
        Minimum => floats.extremum_or_nan(FloatOp::Min, x, args[1]),
        Maximum => floats.extremum_or_nan(FloatOp::Max, x, args[1]),
        // These ignore a signalling NaN too, so it is made quiet first.
        MinimumNum | MaximumNum => {
            let a = floats.canonicalize(x);
            let b = floats.canonicalize(args[1]);
            floats.apply(if intrinsic == MinimumNum { FloatOp::Min } else { FloatOp::Max }, &[&a, &b])
        }
        IsFpClass | Class => smallvec![floats.classify(x, args[1][0])],

        Exp => float::exp(floats, Base::E, x, accuracy),
        Exp2 | NativeExp2 => float::exp(floats, Base::Two, x, accuracy),
        Exp10 => float::exp(floats, Base::Ten, x, accuracy),
        Log => float::log(floats, Base::E, x, accuracy),
        Log2 | NativeLog2 => float::log(floats, Base::Two, x, accuracy),
        Log10 => float::log(floats, Base::Ten, x, accuracy),
        Pow => float::pow(floats, x, args[1], accuracy),
        Sin => float::sin_or_cos(floats, v_sin_f32, x),
        Cos => float::sin_or_cos(floats, v_cos_f32, x),
        SinCos => {
            let mut words = float::sin_or_cos(floats, v_sin_f32, x);
            words.extend(float::sin_or_cos(floats, v_cos_f32, x));
            words
        }
        NativeSin | NativeCos | FMed3 => {
            let opcode = single_opcode(intrinsic)?;
            floats.widened(Single, args, |single, args| single.machine(opcode, args))
        }

        FDivFast => float::divide(floats, x, args[1], Accuracy { ulps: 2.5, is_approximate: false }),
        RsqClamp if !format.is_16_bit() => {
            let largest = if format == Double { f64::MAX } else { f32::MAX.into() };
            let root = floats.apply(FloatOp::Rsq, args);
            let high = floats.constant(largest);
            let low = floats.constant(-largest);
            let capped = floats.apply(FloatOp::Min, &[&root, &high]);
            floats.apply(FloatOp::Max, &[&capped, &low])
        }
        DivScale if !format.is_16_bit() => {
            let numerator = args[0];
            let divisor = args[1];
            let scaled = if args[2] == [Value::FALSE] { divisor } else { numerator };
            let (mut words, is_scaled) = float::div_scale(floats, scaled, divisor, numerator);
            words.push(is_scaled);
            words
        }
        DivFmas if !format.is_16_bit() => float::div_fmas(floats, args),
        TrigPreop if format == Double => floats.machine(v_trig_preop_f64, args),
        _ => return None,
    })
}

/// The intrinsics that take or give an integer of any width.
fn with_integer(out: &mut Emitter, call: &Call, args: &[&[Value]]) -> Words {
    let format = out.layout.float_format(call.type_of(0));
    let x = args[0];
    let integer_type = match call.intrinsic {
        Ldexp | PowI => call.type_of(1),
        Frexp => out.types.member(call.result, 1).unwrap_or(call.result),
        _ => call.result,
    };
    let width = out.layout.width(integer_type);
    match call.intrinsic {
        Ldexp => {
            let exponent = saturate_to_i32(out, args[1], width);
            out.floats(format).ldexp(x, exponent)
        }
        PowI => {
            let exponent = out.booleans_to_integers(args[1]);
            let exponent = out.builder.normalise(Signed, &exponent, width);
            float::powi(&mut out.floats(format), x, &exponent)
        }
        Frexp | FrexpExp => {
            let mut words = if call.intrinsic == Frexp { out.floats(format).mantissa(x) } else { Words::new() };
            let exponent = out.floats(format).exponent(x);
            words.extend(out.resize(Signed, &[exponent], 32, width));
            words
        }
        FpToSiSat | FpToUiSat => {
            let sign = if call.intrinsic == FpToSiSat { Signed } else { Unsigned };
            let integer = float::saturate_to_integer(&mut out.floats(format), sign, x, width);
            out.booleans_from_integers(integer, width)
        }
        _ => {
            let floats = &mut out.floats(format);
            let whole = match call.intrinsic {
                LRint | LLRint => floats.apply(FloatOp::RoundEven, args),
                _ => float::round_half_away(floats, x),
            };
            let integer = float::truncate_to_integer(floats, Signed, &whole, width);
            out.booleans_from_integers(integer, width)
        }
    }
}

/// The nearest `i32` to a signed integer of `width` bits.
fn saturate_to_i32(out: &mut Emitter, words: &[Value], width: u32) -> Value {
    let words = out.booleans_to_integers(words);
    let builder = &mut out.builder;
    let words = builder.normalise(Signed, &words, width);
    if let [word] = words[..] {
        return word;
    }
    let low_extended = builder.resize(Signed, &words[..1], 32, words.len());
    let fits = builder.compare_words(Relation::Equal, &words, &low_extended);
    let sign_mask = builder.ashr(words[words.len() - 1], 31);
    let bound = builder.xor(sign_mask, i32::MAX as u32);
    builder.select(fits, words[0], bound)
}
