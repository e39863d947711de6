//! The counters of a structured loop, and the test that ends it by one.

use smallvec::smallvec;
use wavelift_cfg::Structure;
use wavelift_lir::{Block, Builder, Function, Op, Relation, Sign, Terminator, Value, Words};

use super::natural::ExitTest;

/// One or two parameters of the header, to which each round adds something.
pub struct Counter {
    pub params: Words,
    pub start: Words,
    /// What they are in the next round.
    pub next: Words,
    pub step: Words,
}

impl Counter {
    /// The counter that these values are, before its step or after it. The step need not be invariant.
    pub fn find(function: &Function, structure: &Structure, header: Block, values: &[Value]) -> Option<Self> {
        let args_from = |block: Block| &function.blocks[block].terminator.edges()[0].args;
        let params = &function.blocks[header].params;
        let nexts = args_from(structure.latch(header));
        let indices_in = |list: &[Value]| -> Option<Vec<usize>> {
            values.iter().map(|value| list.iter().position(|listed| listed == value)).collect()
        };
        let indices = indices_in(params).or_else(|| indices_in(nexts))?;
        let pick = |list: &[Value]| -> Words { indices.iter().map(|&index| list[index]).collect() };
        let params = pick(params);
        let next = pick(nexts);
        let sum = if let [low, high] = next[..] { function.source64([low, high]) } else { function.source(next[0]) };
        let (Op::Add | Op::Add64, terms) = sum.filter(|(_, terms)| terms.len() == 2 * next.len())? else { return None };
        let (left, right) = terms.split_at(params.len());
        let step = if *left == *params { right } else { (*right == *params).then_some(left)? };
        Some(Self { start: pick(args_from(structure.preheader(header))), step: Words::from_slice(step), params, next })
    }

    /// The step as a signed number, if it is a constant.
    pub fn constant_step(&self, function: &Function) -> Option<i64> {
        match self.step[..] {
            [low, high] => function.as_constant64([low, high]).map(u64::cast_signed),
            _ => function.as_constant(self.step[0]).map(|bits| bits.cast_signed().into()),
        }
    }
}

/// The last test of a loop, where it compares a counter that has a constant step.
pub struct CountedExit {
    pub test: ExitTest,
    pub counter: Counter,
    pub step: i64,
    /// Whether it compares the counter after its step.
    pub tests_next: bool,
    /// The loop goes on while the counter has this relation to the bound.
    pub relation: Relation,
    /// It need not be invariant.
    pub bound: Words,
}

impl CountedExit {
    pub fn find(function: &Function, structure: &Structure, header: Block) -> Option<Self> {
        let latch = structure.latch(header);
        let &[block] = &structure.predecessors[latch][..] else { return None };
        let Terminator::Branch(condition, [taken, otherwise]) = &function.blocks[block].terminator else { return None };
        let test = ExitTest { block, condition: *condition, stays_if: taken.to == latch };
        let (Op::Compare(relation) | Op::Compare64(relation), args) = function.source(*condition)? else { return None };
        if taken.to.max(otherwise.to) <= latch {
            return None;
        }
        let relation = if test.stays_if { relation } else { relation.inverse() };
        let (left, right) = args.split_at(args.len() / 2);
        [(left, relation, right), (right, relation.mirrored(), left)].into_iter().find_map(
            |(count, relation, bound)| {
                let counter = Counter::find(function, structure, header, count)?;
                let step = counter.constant_step(function).filter(|&step| step != 0)?;
                Some(Self { test, tests_next: *counter.params != *count, counter, step, relation, bound: bound.into() })
            },
        )
    }

    /// Whether [`Self::back_edge_count`] applies.
    ///
    /// A counter that wraps past its bound, or steps over it, does so for ever if its step is a power of two. Any count
    /// will do for a test that never ends the loop.
    pub fn can_count(&self, function: &Function) -> bool {
        let sign = self.relation.sign();
        let cannot_wrap = self.tests_next && (self.step > 0 || sign == Sign::Signed) && self.counter.next.len() == 1;
        let is_exact = cannot_wrap && function.no_wrap(self.counter.next[0]).holds_for(sign);
        let is_periodic = self.step.unsigned_abs().is_power_of_two();
        match self.relation {
            Relation::Equal => false,
            Relation::Unequal => is_periodic,
            Relation::Less(_) | Relation::AtMost(_) => self.step > 0 && (is_periodic || is_exact),
            Relation::Greater(_) | Relation::AtLeast(_) => self.step < 0 && (is_periodic || is_exact),
        }
    }

    /// Builds how often the test lets the loop go on. The bound must be available.
    pub fn back_edge_count(&self, builder: &mut Builder) -> Words {
        let Counter { start, step, .. } = &self.counter;
        let first = if self.tests_next { builder.add_words(start, step) } else { start.clone() };
        let (from, to) = if self.step > 0 { (&first, &self.bound) } else { (&self.bound, &first) };
        let distance = builder.sub_words(to, from);
        let stride = builder.constant_words(self.step.unsigned_abs().into(), first.len());
        let width = 32 * first.len() as u32;
        let steps_in = |builder: &mut Builder, distance: &[Value]| {
            builder.divide(Sign::Unsigned, distance, &stride, width).quotient
        };
        let one = builder.constant_words(1, first.len());
        let further = match self.relation {
            Relation::Equal | Relation::Unequal => return steps_in(builder, &distance),
            Relation::AtMost(_) | Relation::AtLeast(_) => steps_in(builder, &distance),
            Relation::Less(_) | Relation::Greater(_) => {
                let to_last = builder.sub_words(&distance, &one);
                steps_in(builder, &to_last)
            }
        };
        let count = builder.add_words(&further, &one);
        let goes_on = builder.compare_words(self.relation, &first, &self.bound);
        let zero: Words = smallvec![Value::ZERO; first.len()];
        builder.select_words(goes_on, &count, &zero)
    }
}
