//! Where each format keeps its bits. The encoder and the decoder both walk these tables.

use crate::{Field, Format, Generation};

/// A value that an instruction's bits hold. The first few are operand codes, numbered as their [`Field`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Dst = Field::Dst as isize,
    CarryOut = Field::CarryOut as isize,
    Src0 = Field::Src0 as isize,
    Src1 = Field::Src1 as isize,
    Src2 = Field::Src2 as isize,
    Imm16 = Field::Imm16 as isize,
    Address = Field::Address as isize,
    Data0 = Field::Data0 as isize,
    Data1 = Field::Data1 as isize,
    ScaleA = Field::ScaleA as isize,
    ScaleB = Field::ScaleB as isize,
    DstY = Field::DstY as isize,
    Src0Y = Field::Src0Y as isize,
    Src1Y = Field::Src1Y as isize,
    Base = Field::Base as isize,
    Offset = Field::Offset as isize,
    Number = Field::COUNT as isize,
    /// The opcode number of the second half of a dual-issue pair.
    NumberY,
    Neg,
    /// Also `neg_hi`.
    Abs,
    Clamp,
    Omod,
    OpSel,
    OpSelHi,
    ImmOffset,
    /// Whether a scalar load's `ImmOffset` is an immediate and not an operand code.
    IsImm,
    /// Whether a scalar load has `Offset` as well as an immediate.
    HasBoth,
    Glc,
    Slc,
    Sc1,
    Dlc,
    Scope,
    TemporalHint,
    /// The format of a typed buffer instruction, which on gfx12 shares its layout with the others.
    BufferFormat,
    /// Whether a memory instruction's result and data are AGPRs.
    Acc,
    /// With architected scratch, whether a scratch instruction has an `Address`.
    HasAddress,
    Offen,
    Idxen,
    Addr64,
    /// The first source of SDWA and DPP, whose `Src0` only announces the extension.
    ExtendedSrc0,
    /// The SDWA sources that are not VGPRs.
    ScalarSources,
    /// An SDWA comparison's result: 0 for VCC, or 0x80 and an operand code.
    CompareDst,
    DstSel,
    DstUnused,
    Src0Sel,
    Src1Sel,
    Sext,
    Cbsz,
    Abid,
    Blgp,
    /// Whether the A and the B of a matrix instruction are in AGPRs.
    AccFactors,
    /// With a unified file, whether its C and D are.
    AccResult,
    /// The fixed bits in the second half of a scaled matrix instruction.
    InnerSignature,
    DppControl,
    /// The lanes that DPP8 reads.
    Dpp8Lanes,
    FetchInactive,
    BoundCtrl,
    BankMask,
    RowMask,
}

/// A value for each [`Slot`].
#[derive(Clone, Copy, Debug)]
pub struct Slots([u32; Slot::RowMask as usize + 1]);

impl Slots {
    pub const ZERO: Self = Self([0; _]);

    #[inline]
    pub fn operand(&mut self, field: Field) -> &mut u32 {
        &mut self.0[field as usize]
    }
}

impl std::ops::Index<Slot> for Slots {
    type Output = u32;

    #[inline]
    fn index(&self, slot: Slot) -> &u32 {
        &self.0[slot as usize]
    }
}

impl std::ops::IndexMut<Slot> for Slots {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut u32 {
        &mut self.0[slot as usize]
    }
}

/// Consecutive bits of a slot, and their place in one dword of the instruction.
#[derive(Clone, Copy, Debug)]
struct Piece {
    slot: Slot,
    /// The position of the lowest bit in the slot's value.
    slot_shift: u8,
    dword: u8,
    /// The position of the lowest bit in the dword.
    dword_shift: u8,
    mask: u32,
}

impl Piece {
    /// `position` counts bits from the start of the instruction.
    const fn new(slot: Slot, position: u8, width: u8, slot_shift: u8) -> Self {
        assert!(position % 32 + width <= 32, "a piece lies within one dword");
        Self { slot, slot_shift, dword: position / 32, dword_shift: position % 32, mask: u32::MAX >> (32 - width) }
    }
}

/// An instruction's bits without any literal. Those past the end of its layout mean nothing.
pub type Dwords = [u32; Layout::MAX_DWORDS];

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The bits of the first dword that tell the format, and their value.
    mask: u32,
    signature: u32,
    /// The size without any literal. That of SDWA and DPP includes the instruction that they extend.
    pub dwords: u8,
    pieces: &'static [Piece],
}

/// The code in `Src0` that announces an SDWA dword.
pub const SDWA_CODE: u32 = 0xF9;
/// The code in `Src0` that announces a DPP dword.
pub const DPP_CODE: u32 = 0xFA;
/// The codes in `Src0` that announce a DPP8 dword. The second lets it read inactive lanes.
pub const DPP8_CODES: [u32; 2] = [0xE9, 0xEA];
/// What LLVM puts in the `BufferFormat` of an instruction that does not use it.
pub const UNTYPED_FORMAT: u32 = 1;
/// The code in the `Base` of a global or scratch instruction that has none. Where there is `null`, that is used
/// instead, and this says that a scratch instruction of gfx10 has no address either.
pub const NO_BASE_CODE: u32 = 0x7F;
/// What `InnerSignature` holds: the signature of a matrix instruction, and an `abid` of 1.
pub const SCALED_MFMA_SIGNATURE: u32 = Layout::MFMA.signature | 1 << 11;

/// A layout is `NAME dwords signature / mask { pieces }`. A piece is `Slot position:width`, with `>> n` if the slot's
/// low `n` bits are elsewhere or implied.
macro_rules! layouts {
    ($($visibility:vis $name:ident $dwords:literal $signature:literal / $mask:literal
        { $($slot:ident $position:literal : $width:literal $(>> $slot_shift:literal)?),* })*) => {
        impl Layout {
            /// The size of the longest layout.
            pub const MAX_DWORDS: usize = greatest(&[$($dwords),*]);

            $($visibility const $name: &Layout = &Layout {
                mask: $mask,
                signature: $signature,
                dwords: $dwords,
                pieces: &[$(Piece::new(Slot::$slot, $position, $width, 0 $(+ $slot_shift)?)),*],
            };)*
        }
    };
}

const fn greatest(mut sizes: &[usize]) -> usize {
    let mut greatest = 0;
    while let [size, rest @ ..] = sizes {
        if *size > greatest {
            greatest = *size;
        }
        sizes = rest;
    }
    greatest
}

// A layout holds until a later generation has another; those without a suffix are gfx8's. VOP3B is VOP3 with a second result.
// In MUBUF and GLOBAL, the `lds` bit counts as bit 7 of the opcode number.
layouts! {
    SOP1 1 0xBE80_0000 / 0xFF80_0000 { Src0 0:8, Number 8:8, Dst 16:7 }
    SOP2 1 0x8000_0000 / 0xC000_0000 { Src0 0:8, Src1 8:8, Dst 16:7, Number 23:7 }
    SOPK 1 0xB000_0000 / 0xF000_0000 { Imm16 0:16, Dst 16:7, Number 23:5 }
    SOPC 1 0xBF00_0000 / 0xFF80_0000 { Src0 0:8, Src1 8:8, Number 16:7 }
    SOPP 1 0xBF80_0000 / 0xFF80_0000 { Imm16 0:16, Number 16:7 }
    SMEM_GFX6 1 0xC000_0000 / 0xF800_0000 { ImmOffset 0:8, IsImm 8:1, Base 9:6 >> 1, Dst 15:7, Number 22:5 }
    SMEM 2 0xC000_0000 / 0xFC00_0000 {
        Base 0:6 >> 1, Dst 6:7, HasBoth 14:1, Glc 16:1, IsImm 17:1, Number 18:8, ImmOffset 32:21, Offset 57:7
    }
    VOP1 1 0x7E00_0000 / 0xFE00_0000 { Src0 0:9, Number 9:8, Dst 17:8 }
    VOP2 1 0x0000_0000 / 0x8000_0000 { Src0 0:9, Src1 9:8, Dst 17:8, Number 25:6 }
    VOPC 1 0x7C00_0000 / 0xFE00_0000 { Src0 0:9, Src1 9:8, Number 17:8 }
    VOP3_GFX6 2 0xD000_0000 / 0xFC00_0000 {
        Dst 0:8, Abs 8:3, Clamp 11:1, Number 17:9, Src0 32:9, Src1 41:9, Src2 50:9, Omod 59:2, Neg 61:3
    }
    VOP3B_GFX6 2 0xD000_0000 / 0xFC00_0000 {
        Dst 0:8, CarryOut 8:7, Number 17:9, Src0 32:9, Src1 41:9, Src2 50:9, Omod 59:2, Neg 61:3
    }
    VOP3 2 0xD000_0000 / 0xFC00_0000 {
        Dst 0:8, Abs 8:3, OpSel 11:4, Clamp 15:1, Number 16:10, Src0 32:9, Src1 41:9, Src2 50:9, Omod 59:2, Neg 61:3
    }
    VOP3B 2 0xD000_0000 / 0xFC00_0000 {
        Dst 0:8, CarryOut 8:7, Clamp 15:1, Number 16:10, Src0 32:9, Src1 41:9, Src2 50:9, Omod 59:2, Neg 61:3
    }
    VOP3P 2 0xD380_0000 / 0xFF80_0000 {
        Dst 0:8, Abs 8:3, OpSel 11:3, OpSelHi 14:1 >> 2, Clamp 15:1, Number 16:7,
        Src0 32:9, Src1 41:9, Src2 50:9, OpSelHi 59:2, Neg 61:3
    }
    MFMA 2 0xD380_0000 / 0xFF80_0000 {
        Dst 0:8, Cbsz 8:3, Abid 11:4, AccResult 15:1, Number 16:7,
        Src0 32:9, Src1 41:9, Src2 50:9, AccFactors 59:2, Blgp 61:3
    }
    SCALED_MFMA 4 0xD3AC_0000 / 0xFFFF_0000 {
        OpSel 11:2, ScaleA 32:9, ScaleB 41:9, OpSelHi 59:2,
        Dst 64:8, Cbsz 72:3, InnerSignature 75:4 >> 11, AccResult 79:1, Number 80:7, InnerSignature 87:9 >> 23,
        Src0 96:9, Src1 105:9, Src2 114:9, AccFactors 123:2, Blgp 125:3
    }
    DS_GFX6 2 0xD800_0000 / 0xFC00_0000 { ImmOffset 0:16, Number 18:8, Address 32:8, Data0 40:8, Data1 48:8, Dst 56:8 }
    DS 2 0xD800_0000 / 0xFC00_0000 {
        ImmOffset 0:16, Number 17:8, Acc 25:1, Address 32:8, Data0 40:8, Data1 48:8, Dst 56:8
    }
    MUBUF_GFX6 2 0xE000_0000 / 0xFC00_0000 {
        ImmOffset 0:12, Offen 12:1, Idxen 13:1, Glc 14:1, Addr64 15:1, Number 18:7,
        Address 32:8, Dst 40:8, Data0 40:8, Base 48:5 >> 2, Slc 54:1, Offset 56:8
    }
    MUBUF 2 0xE000_0000 / 0xFC00_0000 {
        ImmOffset 0:12, Offen 12:1, Idxen 13:1, Glc 14:1, Sc1 15:1, Number 16:1 >> 7, Slc 17:1, Number 18:7,
        Address 32:8, Dst 40:8, Data0 40:8, Base 48:5 >> 2, Acc 55:1, Offset 56:8
    }
    FLAT 2 0xDC00_0000 / 0xFC00_C000 {
        ImmOffset 0:13, HasAddress 13:1, Glc 16:1, Slc 17:1, Number 18:7, Sc1 25:1,
        Address 32:8, Data0 40:8, Base 48:7, Acc 55:1, Dst 56:8
    }
    GLOBAL 2 0xDC00_8000 / 0xFC00_C000 {
        ImmOffset 0:13, Number 13:1 >> 7, Glc 16:1, Slc 17:1, Number 18:7, Sc1 25:1,
        Address 32:8, Data0 40:8, Base 48:7, Acc 55:1, Dst 56:8
    }
    SMEM_GFX10 2 0xF400_0000 / 0xFC00_0000 {
        Base 0:6 >> 1, Dst 6:7, Dlc 14:1, Glc 16:1, Number 18:8, ImmOffset 32:21, Offset 57:7
    }
    SMEM_GFX11 2 0xF400_0000 / 0xFC00_0000 {
        Base 0:6 >> 1, Dst 6:7, Dlc 13:1, Glc 14:1, Number 18:8, ImmOffset 32:21, Offset 57:7
    }
    SMEM_GFX12 2 0xF400_0000 / 0xFC00_0000 {
        Base 0:6 >> 1, Dst 6:7, Number 13:6, Scope 21:2, TemporalHint 23:2, ImmOffset 32:24, Offset 57:7
    }
    VOPD 2 0xC800_0000 / 0xFC00_0000 {
        Src0 0:9, Src1 9:8, NumberY 17:5, Number 22:4, Src0Y 32:9, Src1Y 41:8, DstY 49:7 >> 1, Dst 56:8
    }
    MUBUF_GFX10 2 0xE000_0000 / 0xFC00_0000 {
        ImmOffset 0:12, Offen 12:1, Idxen 13:1, Glc 14:1, Dlc 15:1, Number 16:1 >> 7, Number 18:7,
        Address 32:8, Dst 40:8, Data0 40:8, Base 48:5 >> 2, Slc 54:1, Offset 56:8
    }
    MUBUF_GFX11 2 0xE000_0000 / 0xFC00_0000 {
        ImmOffset 0:12, Slc 12:1, Dlc 13:1, Glc 14:1, Number 18:8,
        Address 32:8, Dst 40:8, Data0 40:8, Base 48:5 >> 2, Offen 54:1, Idxen 55:1, Offset 56:8
    }
    MUBUF_GFX12 3 0xC400_0000 / 0xFC00_0000 {
        Offset 0:7, Number 14:8,
        Dst 32:8, Data0 32:8, Base 41:7, Scope 50:2, TemporalHint 52:3, BufferFormat 55:7, Offen 62:1, Idxen 63:1,
        Address 64:8, ImmOffset 72:24
    }
    FLAT_GFX10 2 0xDC00_0000 / 0xFC00_C000 {
        ImmOffset 0:12, Dlc 12:1, Number 13:1 >> 7, Glc 16:1, Slc 17:1, Number 18:7,
        Address 32:8, Data0 40:8, Base 48:7, Dst 56:8
    }
    FLAT_GFX11 2 0xDC00_0000 / 0xFC03_0000 {
        ImmOffset 0:13, Dlc 13:1, Glc 14:1, Slc 15:1, Number 18:7,
        Address 32:8, Data0 40:8, Base 48:7, HasAddress 55:1, Dst 56:8
    }
    FLAT_GFX12 3 0xEC00_0000 / 0xFF00_0000 {
        Base 0:7, Number 14:8,
        Dst 32:8, HasAddress 49:1, Scope 50:2, TemporalHint 52:3, Data0 55:8,
        Address 64:8, ImmOffset 72:24
    }
    pub SDWA 2 0 / 0 {
        ExtendedSrc0 32:8, DstSel 40:3, DstUnused 43:2, CompareDst 40:8, Clamp 45:1, Omod 46:2,
        Src0Sel 48:3, Sext 51:1, Neg 52:1, Abs 53:1, ScalarSources 55:1,
        Src1Sel 56:3, Sext 59:1 >> 1, Neg 60:1 >> 1, Abs 61:1 >> 1, ScalarSources 63:1 >> 1
    }
    pub DPP 2 0 / 0 {
        ExtendedSrc0 32:8, DppControl 40:9, FetchInactive 50:1, BoundCtrl 51:1,
        Neg 52:1, Abs 53:1, Neg 54:1 >> 1, Abs 55:1 >> 1, BankMask 56:4, RowMask 60:4
    }
    pub DPP8 2 0 / 0 { ExtendedSrc0 32:8, Dpp8Lanes 40:24 }
    pub VOP3_DPP 3 0 / 0 {
        ExtendedSrc0 64:8, DppControl 72:9, FetchInactive 82:1, BoundCtrl 83:1, BankMask 88:4, RowMask 92:4
    }
    pub VOP3_DPP8 3 0 / 0 { ExtendedSrc0 64:8, Dpp8Lanes 72:24 }
}

impl Layout {
    const VOP3_GFX10: &Layout = &Layout { signature: 0xD400_0000, ..*Self::VOP3 };
    const VOP3B_GFX10: &Layout = &Layout { signature: Self::VOP3_GFX10.signature, ..*Self::VOP3B };
    const VOP3P_GFX10: &Layout = &Layout { signature: 0xCC00_0000, ..*Self::VOP3P };

    /// A flat layout with the two bits, at `shift`, that make it that of scratch (1) or of global memory (2).
    const fn segment(&self, segment: u32, shift: u32) -> Layout {
        Layout { signature: self.signature | segment << shift, ..*self }
    }

    /// The generation must have the format.
    #[inline]
    pub fn of(format: Format, generation: Generation, two_results: bool) -> &'static Layout {
        use Generation::*;
        match (format, generation) {
            (Format::Sop1, _) => Self::SOP1,
            (Format::Sop2, _) => Self::SOP2,
            (Format::Sopk, _) => Self::SOPK,
            (Format::Sopc, _) => Self::SOPC,
            (Format::Sopp, _) => Self::SOPP,
            (Format::Smem, Gfx6 | Gfx7) => Self::SMEM_GFX6,
            (Format::Smem, Gfx8 | Gfx9) => Self::SMEM,
            (Format::Smem, Gfx10) => Self::SMEM_GFX10,
            (Format::Smem, Gfx11) => Self::SMEM_GFX11,
            (Format::Smem, Gfx12) => Self::SMEM_GFX12,
            (Format::Vop1, _) => Self::VOP1,
            (Format::Vop2, _) => Self::VOP2,
            (Format::Vopc, _) => Self::VOPC,
            (Format::Vop3, Gfx6 | Gfx7) if two_results => Self::VOP3B_GFX6,
            (Format::Vop3, Gfx6 | Gfx7) => Self::VOP3_GFX6,
            (Format::Vop3, Gfx8 | Gfx9) if two_results => Self::VOP3B,
            (Format::Vop3, Gfx8 | Gfx9) => Self::VOP3,
            (Format::Vop3, _) if two_results => Self::VOP3B_GFX10,
            (Format::Vop3, _) => Self::VOP3_GFX10,
            (Format::Vop3p, Gfx9) => Self::VOP3P,
            (Format::Vop3p | Format::Wmma, _) => Self::VOP3P_GFX10,
            (Format::Mfma, _) => Self::MFMA,
            (Format::ScaledMfma, _) => Self::SCALED_MFMA,
            (Format::Vopd, _) => Self::VOPD,
            (Format::Ds, Gfx8 | Gfx9) => Self::DS,
            (Format::Ds, _) => Self::DS_GFX6,
            (Format::Mubuf, Gfx6 | Gfx7) => Self::MUBUF_GFX6,
            (Format::Mubuf, Gfx8 | Gfx9) => Self::MUBUF,
            (Format::Mubuf, Gfx10) => Self::MUBUF_GFX10,
            (Format::Mubuf, Gfx11) => Self::MUBUF_GFX11,
            (Format::Mubuf, Gfx12) => Self::MUBUF_GFX12,
            (Format::Flat, Gfx10) => Self::FLAT_GFX10,
            (Format::Flat, Gfx11) => Self::FLAT_GFX11,
            (Format::Flat, Gfx12) => Self::FLAT_GFX12,
            (Format::Flat, _) => Self::FLAT,
            (Format::Global, Gfx10) => &const { Self::FLAT_GFX10.segment(2, 14) },
            (Format::Global, Gfx11) => &const { Self::FLAT_GFX11.segment(2, 16) },
            (Format::Global, Gfx12) => &const { Self::FLAT_GFX12.segment(2, 24) },
            (Format::Global, _) => Self::GLOBAL,
            (Format::Scratch, Gfx10) => &const { Self::FLAT_GFX10.segment(1, 14) },
            (Format::Scratch, Gfx11) => &const { Self::FLAT_GFX11.segment(1, 16) },
            (Format::Scratch, Gfx12) => &const { Self::FLAT_GFX12.segment(1, 24) },
            (Format::Scratch, _) => &const { Self::FLAT.segment(1, 14) },
        }
    }

    /// How many bits of a slot it holds.
    pub fn width(&self, slot: Slot) -> u32 {
        self.pieces.iter().filter(|piece| piece.slot == slot).map(|piece| piece.mask.count_ones()).sum()
    }

    /// Adds the signature and the slots' bits to the dwords.
    #[inline]
    pub fn pack(&self, slots: &Slots, dwords: &mut Dwords) {
        dwords[0] |= self.signature;
        for piece in self.pieces {
            let bits = slots[piece.slot] >> piece.slot_shift & piece.mask;
            dwords[usize::from(piece.dword)] |= bits << piece.dword_shift;
        }
    }

    /// Adds this layout's bits to the slots. Pieces that share bits all get them.
    pub fn unpack(&self, dwords: &Dwords, slots: &mut Slots) {
        for piece in self.pieces {
            let bits = dwords[usize::from(piece.dword)] >> piece.dword_shift & piece.mask;
            slots[piece.slot] |= bits << piece.slot_shift;
        }
    }
}

impl Format {
    /// The format of the instruction that starts with this dword. `Vop3p` stands for `Mfma` and `Wmma` too, as only the opcode
    /// number tells them apart.
    pub fn of(first_dword: u32, generation: Generation) -> Option<Format> {
        use Format::*;
        // Some signatures are unused opcode numbers of another format, so the longer signatures are tried first.
        let order = [
            Sop1, Sopc, Sopp, Sopk, Sop2, Smem, Vop1, Vopc, Vop2, ScaledMfma, Vop3p, Vop3, Vopd, Ds, Mubuf, Flat,
            Global, Scratch,
        ];
        order.into_iter().find(|&format| {
            let layout = Layout::of(format, generation, false);
            let exists = match format {
                ScaledMfma => generation == Generation::Gfx9,
                Vop3p => generation >= Generation::Gfx9,
                Vopd => generation >= Generation::Gfx11,
                _ => true,
            };
            exists && first_dword & layout.mask == layout.signature
        })
    }

    /// What is added to an opcode number of this format in the VOP3 encoding.
    #[inline]
    pub const fn vop3_base(self, generation: Generation) -> u16 {
        match (self, generation) {
            (Self::Vop2, _) => 0x100,
            (Self::Vop1, Generation::Gfx8 | Generation::Gfx9) => 0x140,
            (Self::Vop1, _) => 0x180,
            _ => 0,
        }
    }
}
