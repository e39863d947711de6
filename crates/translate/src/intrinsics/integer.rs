//! Integer arithmetic, element by element.

use smallvec::smallvec;
use wavelift_ir::Intrinsic::{self, *};
use wavelift_lir::Sign::{self, Signed, Unsigned};
use wavelift_lir::{Builder, FixedPoint, Op, Overflowing, Relation, Value, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let width = out.layout.width(call.type_of(0));
    call.elementwise(out, |out, args| {
        let a = out.booleans_to_integers(args[0]);
        let b = args.get(1).map_or_else(Words::new, |b| out.booleans_to_integers(b));
        let builder = &mut out.builder;
        let mut words = match call.intrinsic {
            _ if let Some(words) = min_max_or_saturating(builder, call.intrinsic, &a, &b, width) => words,
            _ if let Some((op, sign)) = with_overflow(call.intrinsic) => {
                let (wrapped, overflows) = builder.overflowing(op, sign, &a, &b, width);
                let mut words = out.booleans_from_integers(wrapped, width);
                words.push(overflows);
                return Ok(words);
            }
            SCmp | UCmp => {
                let sign = if call.intrinsic == SCmp { Signed } else { Unsigned };
                let order = three_way_compare(builder, sign, &a, &b, width);
                return Ok(out.resize(Signed, &[order], 32, out.layout.width(call.result)));
            }
            Abs => {
                let extended = builder.normalise(Signed, &a, width);
                builder.magnitude(&extended).0
            }
            Ctpop => smallvec![builder.count_ones(&a, width)],
            // The second operand says whether zero gives poison.
            Ctlz => smallvec![builder.leading_zeros(&a, width, b[0] == Value::ZERO)],
            Cttz => smallvec![builder.trailing_zeros(&a, width, b[0] == Value::ZERO)],
            Fshl | Fshr => {
                let amount = out.booleans_to_integers(args[2]);
                out.builder.funnel_shift(call.intrinsic == Fshl, &a, &b, &amount, width)
            }
            Bswap => builder.swap_bytes(&a, width),
            BitReverse => builder.reverse_bits(&a, width),
            CarrylessMul => builder.carryless_product(&a, &b, width),
            SMulFix | SMulFixSat | UMulFix | UMulFixSat => builder.fixed_product(fixed_point(call, width), &a, &b),
            SDivFix | SDivFixSat | UDivFix | UDivFixSat => builder.fixed_quotient(fixed_point(call, width), &a, &b),
            // The mask covers only the words that address arithmetic changes.
            PtrMask => builder.bitwise(Op::And, &a, &b).into_iter().chain(a[b.len()..].iter().copied()).collect(),
            // The third operand asks for a scalable vector.
            GetVectorLength if call.immediate(2) == 0 => {
                let count = builder.resize(Unsigned, &a, width, a.len());
                let mut factor = b;
                factor.resize(count.len(), Value::ZERO);
                let length = builder.extremum(Op::Min(Unsigned), &count, &factor, 32 * count.len() as u32);
                return Ok(smallvec![length[0]]);
            }
            _ => return Err(call.refuse_type(out, call.result)),
        };
        words.resize(a.len(), Value::ZERO);
        Ok(out.booleans_from_integers(words, width))
    })
}

/// A minimum, maximum or saturating operation on two scalars of `width` bits, for the families that build on these.
pub fn combine(out: &mut Emitter, intrinsic: Intrinsic, a: &[Value], b: &[Value], width: u32) -> Words {
    let a = out.booleans_to_integers(a);
    let b = out.booleans_to_integers(b);
    let words = min_max_or_saturating(&mut out.builder, intrinsic, &a, &b, width)
        .expect("the callers name a minimum, a maximum or a saturating operation");
    out.booleans_from_integers(words, width)
}

fn min_max_or_saturating(
    builder: &mut Builder,
    intrinsic: Intrinsic,
    a: &[Value],
    b: &[Value],
    width: u32,
) -> Option<Words> {
    Some(match intrinsic {
        SMin => builder.extremum(Op::Min(Signed), a, b, width),
        SMax => builder.extremum(Op::Max(Signed), a, b, width),
        UMin => builder.extremum(Op::Min(Unsigned), a, b, width),
        UMax => builder.extremum(Op::Max(Unsigned), a, b, width),
        SAddSat => builder.saturating(Overflowing::Add, Signed, a, b, width),
        UAddSat => builder.saturating(Overflowing::Add, Unsigned, a, b, width),
        SSubSat => builder.saturating(Overflowing::Sub, Signed, a, b, width),
        USubSat => builder.saturating(Overflowing::Sub, Unsigned, a, b, width),
        SShlSat => builder.saturating(Overflowing::Shl, Signed, a, b, width),
        UShlSat => builder.saturating(Overflowing::Shl, Unsigned, a, b, width),
        _ => return None,
    })
}

fn with_overflow(intrinsic: Intrinsic) -> Option<(Overflowing, Sign)> {
    Some(match intrinsic {
        SAddWithOverflow => (Overflowing::Add, Signed),
        UAddWithOverflow => (Overflowing::Add, Unsigned),
        SSubWithOverflow => (Overflowing::Sub, Signed),
        USubWithOverflow => (Overflowing::Sub, Unsigned),
        SMulWithOverflow => (Overflowing::Mul, Signed),
        UMulWithOverflow => (Overflowing::Mul, Unsigned),
        _ => return None,
    })
}

/// -1, 0 or 1 in a dword.
fn three_way_compare(builder: &mut Builder, sign: Sign, a: &[Value], b: &[Value], width: u32) -> Value {
    let is_less = builder.compare_integers(Relation::Less(sign), a, b, width);
    let is_greater = builder.compare_integers(Relation::Greater(sign), a, b, width);
    let order = builder.select(is_greater, 1, 0);
    builder.select(is_less, u32::MAX, order)
}

fn fixed_point(call: &Call, width: u32) -> FixedPoint {
    FixedPoint {
        sign: if matches!(call.intrinsic, SMulFix | SMulFixSat | SDivFix | SDivFixSat) { Signed } else { Unsigned },
        width,
        scale: call.immediate(2),
        saturates: matches!(call.intrinsic, SMulFixSat | UMulFixSat | SDivFixSat | UDivFixSat),
    }
}
