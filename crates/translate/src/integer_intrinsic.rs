//! Intrinsics on integers, one lane at a time.

use smallvec::smallvec;
use wavelift_ir::Intrinsic::{self, *};
use wavelift_ir::Type;

use super::Translator;
use crate::Error;
use crate::expand::{FixedPoint, Overflowing, Words};
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Op, Relation, Sign, Value};

fn overflowing(intrinsic: Intrinsic) -> Option<(Overflowing, Sign)> {
    Some(match intrinsic {
        SAddSat | SAddWithOverflow => (Overflowing::Add, Signed),
        UAddSat | UAddWithOverflow => (Overflowing::Add, Unsigned),
        SSubSat | SSubWithOverflow => (Overflowing::Sub, Signed),
        USubSat | USubWithOverflow => (Overflowing::Sub, Unsigned),
        SShlSat => (Overflowing::Shl, Signed),
        UShlSat => (Overflowing::Shl, Unsigned),
        SMulWithOverflow => (Overflowing::Mul, Signed),
        UMulWithOverflow => (Overflowing::Mul, Unsigned),
        _ => return None,
    })
}

impl Translator<'_> {
    /// `ty` is the type of the first operand.
    pub(super) fn integer_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        args: &[&[Value]],
        ty: Type,
        result: Type,
    ) -> Result<Words, Error> {
        let width = self.width(ty);
        let a = self.as_integers(args[0]);
        let b = self.as_integers(args[args.len().min(2) - 1]);
        let last = self.as_integers(args[args.len() - 1]);
        let builder = &mut self.builder;
        let fixed_point = |sign| FixedPoint {
            sign,
            width,
            scale: builder.function.as_constant(last[0]).unwrap_or(0),
            saturates: matches!(intrinsic, SMulFixSat | UMulFixSat | SDivFixSat | UDivFixSat),
        };
        let mut words = match intrinsic {
            _ if let Some((op, sign)) = overflowing(intrinsic) => {
                if !self.module.types.is_aggregate(result) {
                    builder.saturating(op, sign, &a, &b, width)
                } else {
                    let (wrapped, overflows) = builder.overflowing(op, sign, &a, &b, width);
                    let mut words = self.of_integers(wrapped, width);
                    words.push(overflows);
                    return Ok(words);
                }
            }
            Abs => {
                let extended = builder.normalise(Signed, &a, width);
                builder.magnitude(&extended).0
            }
            SMin => builder.extremum(Op::Min(Signed), &a, &b, width),
            SMax => builder.extremum(Op::Max(Signed), &a, &b, width),
            UMin => builder.extremum(Op::Min(Unsigned), &a, &b, width),
            UMax => builder.extremum(Op::Max(Unsigned), &a, &b, width),
            SCmp | UCmp => {
                let sign = if intrinsic == SCmp { Signed } else { Unsigned };
                let is_less = builder.compare_integers(Relation::Less(sign), &a, &b, width);
                let is_greater = builder.compare_integers(Relation::Greater(sign), &a, &b, width);
                let order = builder.select(is_greater, 1, 0);
                let order = builder.select(is_less, u32::MAX, order);
                return Ok(self.resize(Signed, &[order], 32, self.width(result)));
            }
            Ctpop => smallvec![builder.count_ones(&a, width)],
            // The last argument says whether zero gives poison.
            Ctlz => smallvec![builder.leading_zeros(&a, width, last[0] == Value::ZERO)],
            Cttz => smallvec![builder.trailing_zeros(&a, width, last[0] == Value::ZERO)],
            Fshl | Fshr => builder.funnel_shift(intrinsic == Fshl, &a, &b, &last, width),
            Bswap => builder.swap_bytes(&a, width),
            BitReverse => builder.reverse_bits(&a, width),
            CarrylessMul => builder.carryless_product(&a, &b, width),
            SMulFix | SMulFixSat | UMulFix | UMulFixSat => {
                let ty = fixed_point(if matches!(intrinsic, SMulFix | SMulFixSat) { Signed } else { Unsigned });
                builder.fixed_product(ty, &a, &b)
            }
            SDivFix | SDivFixSat | UDivFix | UDivFixSat => {
                let ty = fixed_point(if matches!(intrinsic, SDivFix | SDivFixSat) { Signed } else { Unsigned });
                builder.fixed_quotient(ty, &a, &b)
            }
            // The mask covers only the words that address arithmetic changes.
            PtrMask => builder.bitwise(Op::And, &a, &b).into_iter().chain(a[b.len()..].iter().copied()).collect(),
            GetVectorLength if last[0] == Value::ZERO => {
                let wide = builder.resize(Unsigned, &a, width, a.len());
                let mut factor = b;
                factor.resize(wide.len(), Value::ZERO);
                return Ok(smallvec![builder.extremum(Op::Min(Unsigned), &wide, &factor, 32 * wide.len() as u32)[0]]);
            }
            _ => return Err(self.refuse_overload(intrinsic, result)),
        };
        words.resize(a.len(), Value::ZERO);
        Ok(self.of_integers(words, width))
    }
}
