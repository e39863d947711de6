//! Leads from the variables that the spiller makes back to those of the original function.

use wavelift_mir::{File, Var};

/// The original variable that each reload and each slot stands for. The default is for a function with no spill code.
#[derive(Default)]
pub struct Origins {
    /// Reloads are numbered after the original variables.
    original_count: usize,
    reloads: Vec<Var>,
    slots: Vec<Var>,
}

impl Origins {
    pub fn new(original_count: usize) -> Self {
        Self { original_count, ..Self::default() }
    }

    /// Notes that the function's next new variable is a reload of this one.
    pub fn add_reload(&mut self, original: Var) {
        self.reloads.push(original);
    }

    /// Notes that the function's next new slot holds this variable.
    pub fn add_slot(&mut self, original: Var) {
        self.slots.push(original);
    }

    /// An original variable stands for itself.
    pub fn of(&self, var: Var) -> Var {
        if var.file() == File::Slot {
            return self.slots[var.index()];
        }
        let reload = var.index().checked_sub(self.original_count);
        reload.and_then(|index| self.reloads.get(index).copied()).unwrap_or(var)
    }
}
