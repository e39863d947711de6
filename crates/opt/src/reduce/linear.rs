//! An address as a sum of scaled terms and a constant.
//!
//! A sum of dwords that is then extended to 64 bits is taken apart only where it cannot wrap. The input's promise of
//! that counts, because the address of an access that is made cannot be poison.

use smallvec::SmallVec;
use wavelift_lir::{Builder, Function, Op, Pair, Sign, Value, Variance, Words};

/// The most operations that are looked through for one address.
const MOST_STEPS: u32 = 24;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Factor {
    /// Extended by this sign, where the address has 64 bits.
    Dword(Value, Sign),
    Wide(Pair),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Term {
    pub factor: Factor,
    pub scale: i64,
}

pub type Terms = SmallVec<[Term; 4]>;

impl Factor {
    pub fn dword(function: &Function, value: Value, sign: Sign) -> Self {
        Self::Dword(value, if function.facts(value).is_non_negative() { Sign::Unsigned } else { sign })
    }

    pub fn values(&self) -> &[Value] {
        match self {
            Self::Dword(value, _) => std::slice::from_ref(value),
            Self::Wide(pair) => pair,
        }
    }

    pub fn is_scalar(&self, function: &Function) -> bool {
        self.values().iter().all(|&value| function.facts(value).variance == Variance::Scalar)
    }

    /// Builds its value in this many dwords.
    pub fn words(self, builder: &mut Builder, dwords: usize) -> Words {
        match self {
            Self::Dword(value, sign) => builder.resize(sign, &[value], 32, dwords),
            Self::Wide(pair) => Words::from_slice(&pair),
        }
    }
}

impl Term {
    /// The highest value that it can have, if it is never negative.
    pub fn max(self, function: &Function) -> Option<u32> {
        let Factor::Dword(value, Sign::Unsigned) = self.factor else { return None };
        function.facts(value).max().checked_mul(self.scale.try_into().ok()?)
    }
}

/// Whether the operation that gives a value is exact, with its arguments and its result extended by this sign. An `or`
/// counts as a sum.
pub fn cannot_wrap(function: &Function, value: Value, sign: Sign) -> bool {
    let Some((op, &[a, b])) = function.source(value) else { return false };
    let a = function.facts(a);
    let b = function.facts(b);
    match (op, sign) {
        _ if function.no_wrap(value).holds_for(sign) => true,
        (Op::Or, _) => a.max() & b.max() == 0,
        (Op::Add, Sign::Unsigned) => a.max().checked_add(b.max()).is_some(),
        (Op::Add | Op::Sub, Sign::Signed) => a.width(sign).max(b.width(sign)) < 32,
        (Op::Mul, _) => a.width(sign) + b.width(sign) <= 32,
        (Op::Shl, _) => a.width(sign).saturating_add(b.max()) <= 32,
        _ => false,
    }
}

/// The sign by which the arguments can be extended in place of the result, if that is to be extended by `sign`.
pub fn exact_sign(function: &Function, value: Value, sign: Sign) -> Option<Sign> {
    let is_allowed = |&other: &Sign| other == sign || function.facts(value).is_non_negative();
    [Sign::Unsigned, Sign::Signed].into_iter().filter(is_allowed).find(|&other| cannot_wrap(function, value, other))
}

pub struct Linear {
    /// In an order that depends only on which they are.
    pub terms: Terms,
    pub constant: i64,
    steps_left: u32,
}

impl Linear {
    /// The address has one dword or two.
    pub fn of(builder: &Builder, address: &[Value]) -> Self {
        let mut sum = Self { terms: Terms::new(), constant: 0, steps_left: MOST_STEPS };
        match *address {
            [low, high] => sum.add_pair(builder, [low, high], 1),
            _ => sum.add_dword(builder.function, address[0], None, 1),
        }
        if address.len() == 1 {
            sum.constant = (sum.constant as i32).into();
            for term in &mut sum.terms {
                term.scale = (term.scale as i32).into();
            }
        }
        sum.terms.retain(|term| term.scale != 0);
        sum.terms.sort_by_key(|term| term.factor.values()[0]);
        sum
    }

    fn add_term(&mut self, factor: Factor, scale: i64) {
        match self.terms.iter_mut().find(|term| term.factor == factor) {
            Some(term) => term.scale = term.scale.wrapping_add(scale),
            None => self.terms.push(Term { factor, scale }),
        }
    }

    fn add_constant(&mut self, constant: i64, scale: i64) {
        self.constant = self.constant.wrapping_add(constant.wrapping_mul(scale));
    }

    fn take_step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    fn add_pair(&mut self, builder: &Builder, pair @ [low, high]: Pair, scale: i64) {
        let function = &*builder.function;
        if let Some(bits) = function.as_constant64(pair) {
            return self.add_constant(bits.cast_signed(), scale);
        }
        for sign in [Sign::Unsigned, Sign::Signed] {
            if builder.is_extended(sign, pair) {
                return self.add_dword(function, low, Some(sign), scale);
            }
            // The folder spells out the shift of an extended dword.
            if let Some((dword, by @ 1..32)) = function.with_constant(Op::Shl, low)
                && function.with_constant(Op::Shr(sign), high) == Some((dword, 32 - by))
            {
                return self.add_dword(function, dword, Some(sign), scale << by);
            }
        }
        match function.source64(pair).filter(|_| self.take_step()) {
            Some((op @ (Op::Add64 | Op::Sub64), &[a, b, c, d])) => {
                self.add_pair(builder, [a, b], scale);
                self.add_pair(builder, [c, d], if op == Op::Add64 { scale } else { scale.wrapping_neg() });
            }
            Some((Op::Shl64, &[a, b, by])) if let Some(by) = function.as_constant(by) => {
                self.add_pair(builder, [a, b], scale.wrapping_shl(by));
            }
            Some((Op::MulWide(sign), &[a, b])) if let Some(bits) = function.as_constant(b) => {
                self.add_dword(function, a, Some(sign), scale.wrapping_mul(sign.extend(bits)));
            }
            _ => self.add_term(Factor::Wide(pair), scale),
        }
    }

    /// Without a sign, only the low dword of the sum matters.
    fn add_dword(&mut self, function: &Function, value: Value, sign: Option<Sign>, scale: i64) {
        let own_sign = sign.unwrap_or(Sign::Unsigned);
        if let Some(bits) = function.as_constant(value) {
            return self.add_constant(own_sign.extend(bits), scale);
        }
        if let Some((op @ (Op::Add | Op::Or | Op::Sub | Op::Shl | Op::Mul), &[a, b])) = function.source(value)
            && let exact = exact_sign(function, value, own_sign)
            && (exact.is_some() || sign.is_none() && op != Op::Or)
            && self.take_step()
        {
            let sign = sign.and(exact);
            match (op, function.as_constant(b)) {
                (Op::Shl, Some(by)) => return self.add_dword(function, a, sign, scale << (by & 31)),
                (Op::Mul, Some(bits)) => {
                    let factor = sign.unwrap_or(Sign::Signed).extend(bits);
                    return self.add_dword(function, a, sign, scale.wrapping_mul(factor));
                }
                (Op::Shl | Op::Mul, None) => {}
                _ => {
                    self.add_dword(function, a, sign, scale);
                    return self.add_dword(function, b, sign, if op == Op::Sub { scale.wrapping_neg() } else { scale });
                }
            }
        }
        self.add_term(Factor::dword(function, value, own_sign), scale);
    }
}
