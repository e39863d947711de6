//! The operands of instructions.

use wavelift_isa::{Operand, Reg, SymbolRef};

use crate::register::Var;

/// An operand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Arg {
    #[default]
    Off,
    Var(Var),
    Pair([Var; 2]),
    /// Three or more dwords, kept in the function; see [`Function::tuple`](crate::Function::tuple).
    Tuple {
        start: u32,
        dwords: u8,
    },
    /// The first of as many physical registers as the instruction takes.
    Reg(Reg),
    /// A dword of the spill area.
    Slot(u32),
    /// The low and high word of the bits, as the operand's type sees them.
    Const(u32, u32),
    Symbol(SymbolRef),
}

impl Arg {
    pub const EXEC: Self = Self::Reg(Reg::EXEC);
    pub const VCC: Self = Self::Reg(Reg::VCC);
    pub const ZERO: Self = Self::Const(0, 0);

    #[inline]
    pub const fn dword(bits: u32) -> Self {
        Self::Const(bits, 0)
    }

    /// The operand of a finished instruction, unless this one has yet to be given registers.
    #[inline]
    pub fn to_operand(self) -> Option<Operand> {
        match self {
            Self::Off => Some(Operand::Off),
            Self::Reg(reg) => Some(reg.into()),
            Self::Const(low, high) => Some(Operand::Const(u64::from(high) << 32 | u64::from(low))),
            Self::Symbol(symbol) => Some(Operand::Symbol(symbol)),
            Self::Var(_) | Self::Pair(_) | Self::Tuple { .. } | Self::Slot(_) => None,
        }
    }
}

impl From<Var> for Arg {
    #[inline]
    fn from(var: Var) -> Self {
        Self::Var(var)
    }
}
