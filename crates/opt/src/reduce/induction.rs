//! The terms of an address that grow by the same amount in each round of a loop.

use wavelift_cfg::Structure;
use wavelift_lir::{Block, Builder, Function, Op, Sign, Value};

use super::linear::{Factor, cannot_wrap, exact_sign};
use crate::loops::counter::Counter;
use crate::loops::invariant::Hoister;

/// A counter, perhaps times an invariant.
#[derive(Clone, Copy)]
pub struct Induction {
    start: Factor,
    step: Factor,
    times: Option<Factor>,
}

/// A loop, and how many dwords its addresses have.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub structure: &'a Structure,
    pub header: Block,
    pub dwords: usize,
}

impl Induction {
    pub fn find(function: &Function, hoister: &Hoister, scope: Scope, factor: Factor) -> Option<Self> {
        let is_invariant = |factor: &Factor| hoister.are_invariant(function, scope.header, factor.values());
        let found = Self::of_counter(function, scope, factor).or_else(|| {
            let [a, b] = multiplicands(function, scope, factor)?;
            let product =
                |counter, times| Some(Self { times: Some(times), ..Self::of_counter(function, scope, counter)? });
            product(a, b).or_else(|| product(b, a))
        })?;
        [found.step].iter().chain(&found.times).all(is_invariant).then_some(found)
    }

    fn of_counter(function: &Function, scope: Scope, factor: Factor) -> Option<Self> {
        let counter = Counter::find(function, scope.structure, scope.header, factor.values())?;
        let pair = |words: &[Value]| Factor::Wide([words[0], words[1]]);
        match factor {
            _ if *counter.params != *factor.values() => None,
            Factor::Wide(_) => Some(Self { start: pair(&counter.start), step: pair(&counter.step), times: None }),
            Factor::Dword(param, sign) => {
                // A counter that is never negative is the same by either extension.
                let is_allowed = |&other: &Sign| other == sign || function.facts(param).is_non_negative();
                let is_exact = |&other: &Sign| scope.dwords == 1 || cannot_wrap(function, counter.next[0], other);
                let sign = [Sign::Unsigned, Sign::Signed].into_iter().filter(is_allowed).find(is_exact)?;
                let dword = |value| Factor::dword(function, value, sign);
                Some(Self { start: dword(counter.start[0]), step: dword(counter.step[0]), times: None })
            }
        }
    }

    /// Builds, in the preheader, what it is in the first round and what each round adds.
    pub fn build(self, builder: &mut Builder, hoister: &mut Hoister, scope: Scope) -> (Factor, Factor) {
        for &value in [self.step].iter().chain(&self.times).flat_map(Factor::values) {
            hoister.hoist_value(builder.function, scope.header, value);
        }
        let mut multiplied = |factor: Factor| {
            let Some(times) = self.times else { return factor };
            let a = factor.words(builder, scope.dwords);
            let b = times.words(builder, scope.dwords);
            match builder.mul_words(&a, &b)[..] {
                [low, high] => Factor::Wide([low, high]),
                ref product => Factor::Dword(product[0], Sign::Unsigned),
            }
        };
        (multiplied(self.start), multiplied(self.step))
    }
}

/// The two factors of which this one is the exact product.
fn multiplicands(function: &Function, scope: Scope, factor: Factor) -> Option<[Factor; 2]> {
    let (sign, args) = match factor {
        Factor::Wide(pair) if let (Op::MulWide(sign), args) = function.source64(pair)? => (sign, args),
        Factor::Dword(value, sign) if let (Op::Mul, args) = function.source(value)? => {
            (if scope.dwords == 1 { sign } else { exact_sign(function, value, sign)? }, args)
        }
        _ => return None,
    };
    Some([args[0], args[1]].map(|value| Factor::dword(function, value, sign)))
}
