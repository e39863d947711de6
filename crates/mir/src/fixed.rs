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
