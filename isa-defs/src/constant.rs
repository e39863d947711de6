//! Which constants an operand can hold, and how.
//!
//! Selection, sizing and encoding all ask [`Type::encode_constant`], so they cannot disagree.

use crate::{Feature, Generation, Opcode, Processor, Type};

/// How a constant is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    /// By this operand code. It takes no space and does not use the constant bus.
    Inline(u8),
    /// By this dword after the instruction.
    Literal(u32),
}

/// The operand code of a literal.
pub const LITERAL_CODE: u8 = 255;

/// The inline integers are 0 to 64, and then -1 to -16.
pub const ZERO_CODE: u8 = 128;
const GREATEST_INLINE_INTEGER: u8 = 64;
const MINUS_ONE_CODE: u8 = ZERO_CODE + GREATEST_INLINE_INTEGER + 1;
const NEGATIVE_INLINE_INTEGERS: u8 = 16;

pub const INLINE_INTEGERS: std::ops::RangeInclusive<i64> =
    -(NEGATIVE_INLINE_INTEGERS as i64)..=GREATEST_INLINE_INTEGER as i64;

/// The operand code of the first inline float. Inline integers have lower codes.
pub const FIRST_FLOAT_CODE: u8 = 240;

/// The inline floats in the order of their codes: ±0.5, ±1, ±2, ±4 and 1/(2π).
const HALVES: [u64; 9] = [0x3800, 0xB800, 0x3C00, 0xBC00, 0x4000, 0xC000, 0x4400, 0xC400, 0x3118];
const BFLOATS: [u64; 9] = [0x3F00, 0xBF00, 0x3F80, 0xBF80, 0x4000, 0xC000, 0x4080, 0xC080, 0x3E22];
const FLOATS: [u64; 9] = [
    0x3F00_0000,
    0xBF00_0000,
    0x3F80_0000,
    0xBF80_0000,
    0x4000_0000,
    0xC000_0000,
    0x4080_0000,
    0xC080_0000,
    0x3E22_F983,
];
const DOUBLES: [u64; 9] = [
    0x3FE0 << 48,
    0xBFE0 << 48,
    0x3FF0 << 48,
    0xBFF0 << 48,
    0x4000 << 48,
    0xC000 << 48,
    0x4010 << 48,
    0xC010 << 48,
    0x3FC4_5F30_6DC9_C882,
];

impl Processor {
    /// Whether an inline constant fills both halves of the instruction's packed sources, and not only the low one.
    pub fn repeats_inline_constants(&self, opcode: Opcode) -> bool {
        let since = if opcode == Opcode::v_dot2_f32_f16 { Generation::Gfx12 } else { Generation::Gfx11 };
        opcode.row().is_dot && self.generation >= since
    }
}

impl Type {
    /// The bits that a constant of this type has.
    #[inline]
    pub const fn constant_mask(self) -> u64 {
        match self {
            Self::B16 | Self::F16 | Self::Bf16 | Self::Imm16 | Self::Target => 0xFFFF,
            Self::B32 | Self::F32 | Self::B16x2 | Self::F16x2 | Self::Bf16x2 | Self::F32x2 => 0xFFFF_FFFF,
            _ => u64::MAX,
        }
    }

    #[inline]
    fn inline_floats(self, processor: &Processor) -> &'static [u64] {
        let all = match self {
            Self::F16 | Self::F16x2 => &HALVES,
            Self::Bf16 | Self::Bf16x2 => &BFLOATS,
            Self::B32 | Self::F32 | Self::B16x2 | Self::F32x2 => &FLOATS,
            Self::B64 | Self::I64 | Self::F64 => &DOUBLES,
            _ => return &[],
        };
        if processor.has(Feature::InlineInvTwoPi) { all } else { &all[..all.len() - 1] }
    }

    /// How an ALU source of this type holds `bits`, if it can. Bits above the type's width must be zero.
    #[inline]
    pub fn encode_constant(self, bits: u64, processor: &Processor) -> Option<Constant> {
        let mask = self.constant_mask();
        if bits > mask || self == Self::F16 && !processor.has(Feature::Insts16Bit) {
            return None;
        } else if bits <= GREATEST_INLINE_INTEGER.into() {
            return Some(Constant::Inline(ZERO_CODE + bits as u8));
        } else if mask - bits < NEGATIVE_INLINE_INTEGERS.into() {
            return Some(Constant::Inline(MINUS_ONE_CODE + (mask - bits) as u8));
        }
        match self.inline_floats(processor).iter().position(|&float| float == bits) {
            Some(index) => Some(Constant::Inline(FIRST_FLOAT_CODE + index as u8)),
            None => self.literal_for(bits).map(Constant::Literal),
        }
    }

    #[inline]
    pub fn is_inline(self, bits: u64, processor: &Processor) -> bool {
        matches!(self.encode_constant(bits, processor), Some(Constant::Inline(_)))
    }

    /// The literal that stands for `bits`, whether or not they could be inline.
    #[inline]
    pub fn literal_for(self, bits: u64) -> Option<u32> {
        match self {
            Self::F64 => (bits as u32 == 0).then_some((bits >> 32) as u32),
            // Only literals that mean the same whether hardware sign-extends or zero-extends them; see docs/errata.md.
            Self::I64 => (bits <= i32::MAX as u64).then_some(bits as u32),
            _ => u32::try_from(bits).ok().filter(|_| bits <= self.constant_mask()),
        }
    }

    /// The inverse of [`Type::encode_constant`].
    pub fn decode_constant(self, constant: Constant, processor: &Processor) -> Option<u64> {
        match constant {
            Constant::Literal(dword) if self == Self::F64 => Some(u64::from(dword) << 32),
            Constant::Literal(dword) => Some(u64::from(dword) & self.constant_mask()),
            Constant::Inline(code @ ZERO_CODE..MINUS_ONE_CODE) => Some(u64::from(code - ZERO_CODE)),
            Constant::Inline(code @ MINUS_ONE_CODE..) if code - MINUS_ONE_CODE < NEGATIVE_INLINE_INTEGERS => {
                Some(self.constant_mask() - u64::from(code - MINUS_ONE_CODE))
            }
            Constant::Inline(code) => {
                self.inline_floats(processor).get(usize::from(code.checked_sub(FIRST_FLOAT_CODE)?)).copied()
            }
        }
    }
}
