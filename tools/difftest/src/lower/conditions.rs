//! Conditions, and short branches on them. Raw programs also have `&&`, `||` and conditions that prove constant.

use wavelift_ir::{Align, BinaryOp, IntPredicate, Operand, Type};

use super::Lowerer;
use super::control::{Choice, Label};
use super::memory::REGION_BYTES;
use crate::Feature;

impl Lowerer<'_, '_> {
    pub(super) fn condition(&mut self, depth: u32) -> Operand {
        let is_raw = self.plan.has(Feature::Raw);
        match self.rng.u8(..100) {
            0..12 if is_raw => self.known_condition(),
            12..24 if is_raw && depth > 0 => self.short_circuit(depth - 1),
            0..50 => self.comparison(Type::I1, depth.saturating_sub(1)),
            _ => self.expression(Type::I1, depth),
        }
    }

    /// A test of a constant that is hidden in an `alloca` or in a constant global.
    fn known_condition(&mut self) -> Operand {
        let word = Align::covering(4);
        let pointer = if self.chance(50) {
            let table = self.table();
            let index = self.rng.usize(..REGION_BYTES / 4);
            self.offset(table, 4 * index)
        } else {
            let flag = self.alloca(Type::I32, word);
            let number = self.rng.u128(..3);
            let number = self.number(Type::I32, number);
            self.builder.store(number, flag, word, None);
            flag
        };
        let value = self.builder.load(Type::I32, pointer, word, None);
        let predicate = self.pick(IntPredicate::ALL);
        self.compare_with(predicate, value, 1)
    }

    /// `&&` or `||` as a value.
    fn short_circuit(&mut self, depth: u32) -> Operand {
        let is_or = self.rng.bool();
        let first = self.condition(depth);
        let is_open = if is_or { self.with_number(BinaryOp::Xor, first, 1) } else { first };
        let decided = self.number(Type::I1, is_or.into());
        self.conditionally(&[is_open], decided, |this| this.condition(depth))
    }

    /// Ends the block with a branch on a new condition, in which `&&` and `||` jump straight to the labels.
    pub(super) fn branch_on_condition(&mut self, if_true: Label, if_false: Label, depth: u32) {
        if !(self.plan.has(Feature::Raw) && self.chance(25) && depth > 0) {
            let condition = self.condition(depth);
            return self.exit(Choice::Branch(condition), vec![if_true, if_false]);
        }
        let second = self.new_label();
        let [first_true, first_false] = self.pick(&[[second, if_false], [if_true, second]]);
        self.branch_on_condition(first_true, first_false, depth - 1);
        self.enter(second, self.values.len(), &[]);
        self.branch_on_condition(if_true, if_false, depth - 1);
    }

    /// Runs the code from `make` only if all the guards hold, and gives its value or else `otherwise`.
    pub(super) fn conditionally(
        &mut self,
        guards: &[Operand],
        otherwise: Operand,
        make: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let join = self.new_label();
        let slot = self.push_slot(otherwise);
        for &guard in guards {
            let then = self.new_label();
            self.exit(Choice::Branch(guard), vec![then, join]);
            self.enter(then, slot + 1, &[]);
        }
        let value = make(self);
        self.set_slot(slot, value);
        self.exit(Choice::Always, vec![join]);
        self.enter(join, slot + 1, &[]);
        self.pop_slots(slot)
    }
}
