//! Leaves a trail from the allocated code back to a [`Record`], in [`Inst::line`](wavelift_mir::Inst::line).

use wavelift_mir::{Function, Op};

use crate::record::{Cause, Insertion, Kind, Record};

/// What an instruction of the allocated code was made from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    /// The step of [`Record::after`] that it is or serves. A move on an edge has none.
    pub step: Option<usize>,
    /// What it does, if the allocator added it.
    pub added: Option<Kind>,
}

/// Sets each `line` to the instruction's number, from 1.
pub(crate) fn number(function: &mut Function) {
    function.blocks.values_mut().flat_map(|data| &mut data.insts).zip(1..).for_each(|(inst, at)| inst.line = at);
}

/// Takes code that was [numbered](number) and then rewritten, and numbers it anew for [`Record::origin`].
pub(crate) fn note_origins(function: &mut Function, record: &mut Record) {
    for inst in function.blocks.values().flat_map(|data| &data.insts) {
        let added = matches!(inst.op, Op::Move | Op::Swap).then(|| Insertion::new(inst, Cause::Pressure).kind);
        record.origins.push(Origin { step: (inst.line as usize).checked_sub(1), added });
    }
    number(function);
}

impl Record {
    /// Of the instruction that has this `line` in the allocated code. One that a later pass made has none.
    pub fn origin(&self, line: u32) -> Origin {
        (line as usize).checked_sub(1).and_then(|index| self.origins.get(index)).copied().unwrap_or_default()
    }
}
