//! The choice of encoding, and the fields of an instruction that are not operands.

use crate::{CacheScope, Dpp, Dpp8, Dual, TemporalHint};

/// Which encoding an instruction uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// The row's own format, unless that is VOP3.
    Native,
    /// The general three-address form of a VALU instruction.
    Vop3,
    Sdwa(Sdwa),
    Dpp(Dpp),
    Dpp8(Dpp8),
    /// The same two behind a VOP3 or VOP3P instruction.
    Vop3Dpp(Dpp),
    Vop3Dpp8(Dpp8),
    /// That of `v_dual`, and of nothing else.
    Dual(Dual),
}

impl Form {
    /// Whether it has the fields of the general form, with or without DPP.
    #[inline]
    pub const fn is_vop3(self) -> bool {
        matches!(self, Self::Vop3 | Self::Vop3Dpp(_) | Self::Vop3Dpp8(_))
    }

    #[inline]
    pub const fn dpp(self) -> Option<Dpp> {
        if let Self::Dpp(dpp) | Self::Vop3Dpp(dpp) = self { Some(dpp) } else { None }
    }

    #[inline]
    pub const fn dpp8(self) -> Option<Dpp8> {
        if let Self::Dpp8(dpp8) | Self::Vop3Dpp8(dpp8) = self { Some(dpp8) } else { None }
    }

    /// Whether it has DPP of either kind.
    #[inline]
    pub const fn crosses_lanes(self) -> bool {
        self.dpp().is_some() || self.dpp8().is_some()
    }
}

/// In the bit sets, bit `n` belongs to source `n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    /// Negates a float source, after `abs`. In packed math it negates the input to the low result.
    pub neg: u8,
    pub abs: u8,
    /// In packed math, negates the input to the high result.
    pub neg_hi: u8,
    /// Reads a source's high half (in packed math, for the low result). In VOP3, bit 3 writes the result's high half.
    /// With [`Feature::True16`](crate::Feature::True16), the short forms take both too.
    pub op_sel: u8,
    /// `None` is the usual value, which [`Inst::op_sel_hi`](crate::Inst::op_sel_hi) resolves.
    pub op_sel_hi: Option<u8>,
    pub clamp: bool,
    pub omod: Omod,
    /// For `v_bitop3_*`: bit `4a + 2b + c` is the result where the sources have the bits `a`, `b` and `c`.
    pub truth_table: u8,
    /// The three controls of a matrix instruction. Its [`MatrixKind`](crate::MatrixKind) says what they mean.
    pub cbsz: u8,
    pub abid: u8,
    pub blgp: u8,
    /// Bytes added to a memory address. For an LDS pair it is the first offset, in units of the row's stride.
    pub offset: i32,
    /// The second offset of an LDS pair, in units of the row's stride.
    pub offset1: u8,
    /// Makes a load or store coherent, and an atomic return the old value. With scope bits it is `sc0`. With
    /// temporal hints, only an atomic has it.
    pub glc: bool,
    /// The data is not expected to be used again. With scope bits it is `nt`.
    pub slc: bool,
    /// The high bit of the scope, which counts up from wave through work-group and device to system.
    pub sc1: bool,
    /// Passes by the cache of the shader array on gfx10. On gfx11, keeps the data out of the last-level cache.
    pub dlc: bool,
    pub scope: CacheScope,
    pub temporal_hint: TemporalHint,
    /// A buffer instruction's address holds a byte offset, after the index if there is one.
    pub offen: bool,
    pub idxen: bool,
    pub addr64: bool,
    /// Keeps what other tools encode needlessly: a literal that could be inline, or a scalar load's zero immediate
    /// beside an SGPR offset.
    pub keep_literal: bool,
    /// Not encoded: how many registers past the first and the second operand an index can reach.
    pub reach: [u8; 2],
    /// Not encoded: this `flat_*` instruction addresses global memory, so it counts as vector memory only.
    pub known_global: bool,
    /// Not encoded: this scalar load reads memory that the wave may store to later. By default it never does.
    pub may_be_overwritten: bool,
    /// Not encoded: the program itself waits for this load into LDS.
    pub is_async: bool,
}

impl Modifiers {
    /// The bit of `op_sel` that belongs to the result.
    pub const OP_SEL_RESULT: u8 = 1 << 3;
    /// In a `v_wmma_*` of gfx11, the bit of `op_sel` that puts the 16-bit elements of C and D in high halves.
    pub const HIGH_ADDEND: u8 = 1 << 2;
    /// In a `v_permlane*`, the bit of `op_sel` that lets a lane read an inactive one.
    pub const FETCH_INACTIVE: u8 = 1 << 0;
    /// In a `v_permlane*`, the bit of `op_sel` that gives zero for an inactive lane. Otherwise the reader is not written.
    pub const BOUND_CTRL: u8 = 1 << 1;
    /// The bits of `neg` that say which factors are signed, in a row that [`signs_factors`](crate::Row::signs_factors).
    pub const SIGNED_FACTORS: u8 = 0b11;
}

/// Scales a float result, before `clamp`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Omod {
    #[default]
    None,
    Mul2,
    Mul4,
    Div2,
}

impl Omod {
    /// In the order of their encodings.
    pub const ALL: [Self; 4] = [Self::None, Self::Mul2, Self::Mul4, Self::Div2];
}

/// Sub-dword addressing. What an instruction has no use for, such as a comparison's `dst_sel`, stays at its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sdwa {
    pub dst_sel: Select,
    pub dst_unused: Unused,
    pub src_sel: [Select; 2],
    /// Bit `n` sign-extends the selected part of integer source `n`. Otherwise it is zero-extended.
    pub sext: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Select {
    Byte0,
    Byte1,
    Byte2,
    Byte3,
    Word0,
    Word1,
    #[default]
    Dword,
}

impl Select {
    /// In the order of their encodings.
    pub const ALL: [Self; 7] =
        [Self::Byte0, Self::Byte1, Self::Byte2, Self::Byte3, Self::Word0, Self::Word1, Self::Dword];
}

/// What becomes of the result's bits outside `dst_sel`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Unused {
    #[default]
    Pad,
    /// Those above get the sign, and those below zero.
    Sext,
    Preserve,
}

impl Unused {
    /// In the order of their encodings.
    pub const ALL: [Self; 3] = [Self::Pad, Self::Sext, Self::Preserve];
}
