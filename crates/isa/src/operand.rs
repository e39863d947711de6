//! The values that stand as operands.

use crate::Reg;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Operand {
    /// An optional operand that is left out, or an unused place in the operand array.
    #[default]
    Off,
    /// The first register of a tuple. [`Inst::range`](crate::Inst::range) adds the width.
    Reg(Reg),
    /// The bits as the operand's [`Type`](crate::Type) sees them, zero-extended: -1 is `0xFFFF_FFFF` in a `B32`.
    Const(u64),
    Label(Label),
    /// A literal that the linker fills in. Only 32-bit operands take one.
    Symbol(SymbolRef),
}

impl Operand {
    #[inline]
    pub const fn reg(self) -> Option<Reg> {
        if let Self::Reg(reg) = self { Some(reg) } else { None }
    }

    #[inline]
    pub const fn is_vgpr(self) -> bool {
        matches!(self, Self::Reg(reg) if reg.is_vgpr())
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Self {
        Self::Reg(reg)
    }
}

impl From<Label> for Operand {
    fn from(label: Label) -> Self {
        Self::Label(label)
    }
}

/// A place in one function's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub u32);

impl Label {
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolRef {
    /// An index into the caller's table of symbols.
    pub symbol: u32,
    pub kind: Relocation,
    pub addend: i32,
}

/// Which 32 bits of a symbol's address plus addend a literal holds.
///
/// Relative kinds count from the literal itself. After `s_getpc_b64`, an `s_add_u32` therefore needs an addend of 4
/// and the `s_addc_u32` behind it one of 12.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relocation {
    Abs32Lo,
    Abs32Hi,
    Rel32Lo,
    Rel32Hi,
    /// The distance to the symbol's entry in the global offset table.
    GotPcRel32Lo,
    GotPcRel32Hi,
}

impl Relocation {
    /// What follows a symbol's name in assembly, such as `@rel32@lo`.
    pub fn specifier(self) -> &'static str {
        crate::syntax::spelling(&crate::syntax::RELOCATIONS, self).expect("each kind has a spelling")
    }

    pub fn all() -> [Self; 6] {
        crate::syntax::RELOCATIONS.map(|(kind, _)| kind)
    }

    pub const fn is_relative(self) -> bool {
        !matches!(self, Self::Abs32Lo | Self::Abs32Hi)
    }
}
