//! Fixed operands and clobbers. Few instructions have any, so a function keeps them in a side table.

use cranelift_entity::entity_impl;
use wavelift_isa::{MAX_OPERANDS, Reg, RegRange};

/// An entry in a function's table of [`FixedRegisters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixedId(u32);
entity_impl!(FixedId);

/// The physical registers that one instruction demands or destroys.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FixedRegisters {
    /// By operand: the register at which it must start.
    pub operands: [Option<Reg>; MAX_OPERANDS],
    /// Overwritten along with the results. A source may be in one, but nothing that lives on.
    pub clobbers: Vec<RegRange>,
}

impl FixedRegisters {
    /// Adds clobbers, in runs where they come in rising order.
    pub fn clobber(&mut self, registers: impl Iterator<Item = Reg>) {
        /// No tuple is longer.
        const LONGEST_RUN: u8 = 32;
        for reg in registers {
            match self.clobbers.last_mut() {
                Some(run) if run.indices().end == reg.index() && run.dwords < LONGEST_RUN && reg != Reg::agpr(0) => {
                    run.dwords += 1;
                }
                _ => self.clobbers.push(reg.tuple(1)),
            }
        }
    }
}
