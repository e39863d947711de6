//! Slots: the variables, and after them the counters and results of the enclosing constructs.
//!
//! A slot is an SSA value, or it lives in an `alloca` that each use loads, as in the output of `clang -O0`.

use wavelift_ir::{Align, Operand, Type};

use super::Lowerer;
use crate::Feature;
use crate::plan::Uniformity;

pub(super) struct Variable {
    pub ty: Type,
    pub uniformity: Uniformity,
    pub seed: u64,
    pub is_on_stack: bool,
    /// Made in the top block when first needed.
    pub initial: Option<Slot>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slot {
    /// A variable that is as the top block left it.
    Initial,
    Value(Operand),
    Stack {
        address: Operand,
        ty: Type,
    },
}

impl Lowerer<'_, '_> {
    fn stack_align(&self, ty: Type) -> Align {
        self.builder.module.types.align(ty)
    }

    fn new_slot(&mut self, value: Operand, is_on_stack: bool) -> Slot {
        if !is_on_stack {
            return Slot::Value(value);
        }
        let ty = self.builder.type_of(value);
        let align = self.stack_align(ty);
        let address = self.alloca(ty, align);
        self.builder.store(value, address, align, None);
        Slot::Stack { address, ty }
    }

    fn initial(&mut self, slot: usize) -> Slot {
        let Variable { ty, uniformity, seed, is_on_stack, initial } = self.variables[slot];
        let initial = initial.unwrap_or_else(|| {
            self.at_top(seed, uniformity, |this| {
                let value = this.independent_value(ty);
                this.new_slot(value, is_on_stack)
            })
        });
        *self.variables[slot].initial.insert(initial)
    }

    /// The value of a slot, given what `values` held for it.
    pub(super) fn resolve(&mut self, slot: usize, held: Slot) -> Operand {
        match held {
            Slot::Initial => {
                let initial = self.initial(slot);
                self.resolve(slot, initial)
            }
            Slot::Value(value) => value,
            Slot::Stack { address, ty } => self.builder.load(ty, address, self.stack_align(ty), None),
        }
    }

    pub(super) fn variable(&mut self, slot: usize) -> Operand {
        self.resolve(slot, self.values[slot])
    }

    pub(super) fn set_slot(&mut self, slot: usize, value: Operand) {
        let held = match self.values[slot] {
            Slot::Initial if self.is_on_stack(slot) => self.initial(slot),
            held => held,
        };
        match held {
            Slot::Stack { address, ty } => self.builder.store(value, address, self.stack_align(ty), None),
            _ => self.values[slot] = Slot::Value(value),
        }
    }

    pub(super) fn is_on_stack(&self, slot: usize) -> bool {
        self.variables.get(slot).map_or(matches!(self.values[slot], Slot::Stack { .. }), |known| known.is_on_stack)
    }

    pub(super) fn slot_type(&self, slot: usize) -> Type {
        match self.values[slot] {
            Slot::Initial => self.variables[slot].ty,
            Slot::Value(value) => self.builder.type_of(value),
            Slot::Stack { ty, .. } => ty,
        }
    }

    /// Adds a slot that holds `value`, and returns its index.
    pub(super) fn push_slot(&mut self, value: Operand) -> usize {
        let is_on_stack = self.plan.has(Feature::StackSlots) && self.chance(75);
        let slot = self.new_slot(value, is_on_stack);
        self.values.push(slot);
        self.values.len() - 1
    }

    /// Gives the value in `slot`, and drops that slot and all later ones.
    pub(super) fn pop_slots(&mut self, slot: usize) -> Operand {
        let value = self.variable(slot);
        self.values.truncate(slot);
        value
    }
}
