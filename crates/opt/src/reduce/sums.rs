//! Builds sums of terms in the cheapest order, and shares their partial sums.

use rustc_hash::FxHashMap;
use smallvec::smallvec;
use wavelift_cfg::Structure;
use wavelift_lir::{Block, Builder, Function, Value, Words};

use super::linear::{Factor, Term, Terms};

/// The terms of an address, by the unit that adds them.
pub struct Parts {
    pub scalar: Terms,
    /// Those that differ between lanes.
    pub lane: Terms,
}

impl Parts {
    pub fn of(function: &Function, terms: &[Term]) -> Self {
        let (scalar, lane) = terms.iter().copied().partition(|term| term.factor.is_scalar(function));
        Self { scalar, lane }
    }
}

/// Whether the sum of the terms is an unsigned dword.
pub fn fit_dword(function: &Function, terms: &[Term]) -> bool {
    terms.iter().try_fold(0u32, |total, term| total.checked_add(term.max(function)?)).is_some()
}

/// Each sum is made at the end of the builder's block. It must be asked for in the order in which its users run.
pub struct Sums<'a> {
    structure: &'a Structure,
    /// By the terms, and the dwords of their sum.
    made: FxHashMap<(Terms, usize), (Block, Words)>,
}

impl<'a> Sums<'a> {
    pub fn new(structure: &'a Structure) -> Self {
        Self { structure, made: FxHashMap::default() }
    }

    /// The scalar terms are added up on their own, so that their sum can be the base of an access.
    pub fn address(&mut self, builder: &mut Builder, terms: &[Term], dwords: usize) -> Words {
        let Parts { scalar, lane } = Parts::of(builder.function, terms);
        let scalar = self.sum(builder, &scalar, dwords);
        let lane = self.sum(builder, &lane, dwords);
        builder.add_words(&scalar, &lane)
    }

    /// Small terms go first, as they can be added in 32 bits. Pointers go last, as arrays often share their index.
    pub fn sum(&mut self, builder: &mut Builder, terms: &[Term], dwords: usize) -> Words {
        let mut terms = Terms::from_slice(terms);
        terms.sort_by_key(|term| (term.max(builder.function).is_none(), matches!(term.factor, Factor::Wide(_))));
        self.sum_in_order(builder, &terms, dwords)
    }

    fn sum_in_order(&mut self, builder: &mut Builder, terms: &[Term], dwords: usize) -> Words {
        let [earlier @ .., last] = terms else { return smallvec![Value::ZERO; dwords] };
        if dwords == 2 && fit_dword(builder.function, terms) {
            return smallvec![self.sum_in_order(builder, terms, 1)[0], Value::ZERO];
        }
        let key = (Terms::from_slice(terms), dwords);
        if let Some((block, words)) = self.made.get(&key)
            && self.structure.can_share(*block, builder.block)
        {
            return words.clone();
        }
        let rest = self.sum_in_order(builder, earlier, dwords);
        let factor = last.factor.words(builder, dwords);
        let words = if last.scale < 0 {
            let scaled = builder.add_scaled(&[Value::ZERO; 2][..dwords], &factor, last.scale.unsigned_abs());
            builder.sub_words(&rest, &scaled)
        } else {
            builder.add_scaled(&rest, &factor, last.scale.unsigned_abs())
        };
        self.made.insert(key, (builder.block, words.clone()));
        words
    }
}
