//! What a row says about each operand.

use crate::{Implicit, Reg};

/// The most operands that any instruction has.
pub const MAX_OPERANDS: usize = 6;

/// How an operand's bits are read. This decides its width, its constants and its modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// An integer in the low half of a register.
    B16,
    F16,
    /// An integer of either sign, or plain bits.
    B32,
    F32,
    /// Two 16-bit integers. A constant is the whole dword, before `op_sel` picks halves.
    B16x2,
    /// Two 16-bit floats. A constant is the whole dword, before `op_sel` picks halves.
    F16x2,
    /// The high half of an f32, in the low half of a register.
    Bf16,
    /// Two of those. A constant is the whole dword.
    Bf16x2,
    /// Two 32-bit floats in a pair of registers. A constant is the low one alone, so `op_sel_hi` must pick that.
    F32x2,
    /// An unsigned integer, or plain bits.
    B64,
    /// A signed integer. It differs from `B64` only in the literals that it takes.
    I64,
    F64,
    /// One bit for each lane, in scalar registers. Its width here is that in a wave of 64 lanes.
    Mask,
    B96,
    B128,
    B192,
    B256,
    B512,
    B1024,
    /// A 16-bit field of the instruction. The constant is those bits, not extended.
    Imm16,
    /// A branch target: a label, or as a constant the 16 bits of the dword distance from the next instruction.
    Target,
}

impl Type {
    pub const fn dwords(self) -> u8 {
        match self {
            Self::B16 | Self::F16 | Self::B32 | Self::F32 | Self::B16x2 | Self::F16x2 => 1,
            Self::Bf16 | Self::Bf16x2 => 1,
            Self::B64 | Self::I64 | Self::F64 | Self::F32x2 | Self::Mask => 2,
            Self::B96 => 3,
            Self::B128 => 4,
            Self::B192 => 6,
            Self::B256 => 8,
            Self::B512 => 16,
            Self::B1024 => 32,
            Self::Imm16 | Self::Target => 0,
        }
    }

    /// Whether a source of this type takes `neg` (and `abs`) rather than `sext`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64 | Self::F16x2 | Self::F32x2 | Self::Bf16 | Self::Bf16x2)
    }
}

/// What may stand as an operand. An encoding can narrow this further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// With a unified file, a memory instruction's result and data can instead all be AGPRs.
    Vgpr,
    Agpr,
    /// VGPRs or AGPRs. Without a unified file, the result of a matrix instruction is in AGPRs.
    Vector,
    /// The C of a matrix instruction: registers of the same kind as the result, or an inline constant.
    Addend,
    /// Only `null`.
    Null,
    /// An SGPR, or another scalar register such as VCC.
    Sgpr,
    /// A scalar register or a constant.
    Scalar,
    /// Any register but an AGPR, or a constant.
    Any,
    /// A constant that the instruction always carries.
    Immediate,
}

/// An operand's role, and so its place in the encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// The result, or the register of a `Sopk` instruction.
    Dst,
    /// A VALU instruction's second result, a lane mask.
    CarryOut,
    Src0,
    Src1,
    Src2,
    Imm16,
    /// The dword after the instruction.
    Literal,
    /// The part of an address that is in VGPRs.
    Address,
    /// What a store or atomic sends to memory.
    Data0,
    Data1,
    /// The scales of a matrix instruction's factors.
    ScaleA,
    ScaleB,
    /// The result and the sources of the second half of a dual-issue pair.
    DstY,
    Src0Y,
    Src1Y,
    /// A scalar base address or a buffer descriptor.
    Base,
    /// A scalar byte offset.
    Offset,
}

impl Field {
    pub const COUNT: usize = Self::Offset as usize + 1;

    /// Which bit of `neg`, `abs` and `op_sel` belongs to this field.
    #[inline]
    pub const fn source_number(self) -> Option<u8> {
        match self {
            Self::Src0 => Some(0),
            Self::Src1 => Some(1),
            Self::Src2 => Some(2),
            _ => None,
        }
    }

    /// The bit of a VOP3 instruction's `op_sel` that chooses a half of this field, as a mask. Zero if there is none.
    #[inline]
    pub const fn op_sel_bit(self) -> u8 {
        match (self, self.source_number()) {
            (Self::Dst, _) => 1 << 3,
            (_, Some(number)) => 1 << number,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperandInfo {
    pub field: Field,
    pub class: Class,
    /// In a matrix instruction, that of one element of C and D, and plain bits for the other operands.
    pub ty: Type,
    /// The width. That of an `Address`, a mask or a matrix can depend on the rest of the instruction, up to this.
    pub dwords: u8,
    pub is_read: bool,
    pub is_written: bool,
    /// Whether it can be left out, as `off`.
    pub is_optional: bool,
    /// Which of M0 and EXEC the operand cannot be. Excluding either also excludes the apertures and SCC.
    pub(crate) excluded: Implicit,
}

impl OperandInfo {
    pub(crate) const fn source(field: Field, class: Class, ty: Type) -> Self {
        Self {
            field,
            class,
            ty,
            dwords: ty.dwords(),
            is_read: true,
            is_written: false,
            is_optional: false,
            excluded: Implicit::NONE,
        }
    }

    pub(crate) const fn result(field: Field, class: Class, ty: Type) -> Self {
        Self { is_read: false, is_written: true, ..Self::source(field, class, ty) }
    }

    /// Whether it can be this scalar register, given that its class has scalar registers.
    #[inline]
    pub fn admits_scalar(&self, reg: Reg) -> bool {
        match reg {
            Reg::M0 => !self.excluded.contains(Implicit::M0),
            Reg::EXEC | Reg::EXEC_HI => !self.excluded.contains(Implicit::EXEC),
            _ => !reg.is_read_only() || self.class != Class::Sgpr && self.excluded == Implicit::NONE,
        }
    }

    pub(crate) const fn excluding(self, excluded: Implicit) -> Self {
        Self { excluded, ..self }
    }

    pub(crate) const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }
}
