//! Small patterns that several families of instructions look for. They only read the low IR.

use wavelift_lir::{Op, Sign, Value};

use crate::context::Context;

pub fn by_sign<T>(sign: Sign, unsigned: T, signed: T) -> T {
    match sign {
        Sign::Unsigned => unsigned,
        Sign::Signed => signed,
    }
}

/// `n`, if the value is a constant `2^n` that is more than 1 whether it is read as signed or not.
pub fn exponent_of(context: &Context, value: Value) -> Option<u32> {
    let power = context.constant(value).filter(|bits| bits.is_power_of_two())?;
    Some(power.ilog2()).filter(|exponent| (1..31).contains(exponent))
}

/// `x`, if a dword or a boolean is `!x`.
pub fn complement_of(context: &Context, value: Value) -> Option<Value> {
    let (inner, bits) = context.source.with_constant(Op::Xor, value)?;
    (bits == u32::MAX).then_some(inner)
}

/// The extension by which all the factors fit in 24 bits, if there is one.
pub fn fits_24_bits(context: &Context, factors: &[Value]) -> Option<Sign> {
    let fits = |sign| factors.iter().all(|&factor| context.source.facts(factor).width(sign) <= 24);
    [Sign::Unsigned, Sign::Signed].into_iter().find(|&sign| fits(sign))
}
