//! What a row says about an instruction's effects.

use std::cmp::Ordering;

use crate::{Reg, RegRange, WaveSize};

/// A set of registers that an instruction uses without naming them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Implicit(u8);

impl Implicit {
    pub const NONE: Self = Self(0);
    pub const SCC: Self = Self(1);
    pub const VCC: Self = Self(2);
    pub const EXEC: Self = Self(4);
    pub const M0: Self = Self(8);
    pub const FLAT_SCRATCH: Self = Self(16);
    /// The writable scalar registers that lie outside the SGPR file, so that many operands cannot name them.
    pub(crate) const M0_AND_EXEC: Self = Self::M0.and(Self::EXEC);

    #[inline]
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The registers, with both halves of VCC and EXEC.
    #[inline]
    pub fn ranges(self) -> impl Iterator<Item = RegRange> {
        self.ranges_in(WaveSize::Wave64)
    }

    /// The registers, with as much of VCC and EXEC as a wave of this size uses.
    #[inline]
    pub fn ranges_in(mut self, wave_size: WaveSize) -> impl Iterator<Item = RegRange> {
        const fn by_bit(mask: u8) -> [RegRange; 5] {
            [
                Reg::SCC.tuple(1),
                Reg::VCC.tuple(mask),
                Reg::EXEC.tuple(mask),
                Reg::M0.tuple(1),
                Reg::FLAT_SCRATCH.tuple(2),
            ]
        }
        let by_bit = match wave_size {
            WaveSize::Wave32 => &const { by_bit(1) },
            WaveSize::Wave64 => &const { by_bit(2) },
        };
        std::iter::from_fn(move || {
            let range = *by_bit.get(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(range)
        })
    }
}

/// What an instruction of a memory format does. The format tells the address space and the wait counters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    pub access: Access,
    /// The bytes accessed at each address.
    pub bytes: u8,
    /// The part of the register that is loaded or stored.
    pub part: Part,
    /// Whether a narrow load fills the rest of that part with its sign.
    pub sign_extends: bool,
    /// For LDS instructions with two addresses, the bytes that one unit of either offset stands for.
    pub pair_stride: Option<u16>,
    /// Whether the buffer descriptor's format converts the data. `bytes` then counts those in registers.
    pub is_formatted: bool,
    /// For a transposing load, the bits of an element. In LDS, each row of 16 lanes reads a matrix of 16 columns, row by
    /// row, and each lane gets one column. In global memory, only the first 32 lanes give addresses, so a wave of 64
    /// gets half as many registers.
    pub transposed_bits: Option<u8>,
    /// Whether a load writes LDS and no register: at M0 plus the immediate offset, with the lanes
    /// [`Memory::lds_stride`] apart. Less than a dword is extended to one.
    pub is_into_lds: bool,
}

impl Memory {
    /// At one address, with a whole register.
    pub const fn new(access: Access, bytes: u8) -> Self {
        Self {
            access,
            bytes,
            part: Part::Whole,
            sign_extends: false,
            pair_stride: None,
            is_formatted: false,
            transposed_bits: None,
            is_into_lds: false,
        }
    }

    /// The bytes from one lane's data to the next one's, in a load into LDS.
    pub const fn lds_stride(self) -> u8 {
        if self.bytes <= 4 { 4 } else { 16 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Load,
    Store,
    Atomic(Atomic),
    CacheControl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    /// Bits 0 to 15. A load keeps the others, unless SRAMECC is on.
    Low,
    /// Bits 16 to 31, likewise.
    High,
}

/// The value that an atomic leaves in memory, given `old` and its `data`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    Swap,
    /// LDS takes the expected value first and the new one second. Vector memory takes one tuple, new value first.
    CompareSwap,
    Add,
    Sub,
    /// `data - old`
    ReverseSub,
    /// `if old >= data { old - data } else { 0 }`
    ClampedSub,
    /// `if old >= data { old - data } else { old }`
    ConditionalSub,
    SignedMin,
    UnsignedMin,
    SignedMax,
    UnsignedMax,
    And,
    Or,
    Xor,
    /// `if old >= data { 0 } else { old + 1 }`
    Inc,
    /// `if old == 0 || old > data { data } else { old - 1 }`
    Dec,
    FloatAdd,
    /// Adds two pairs of f16.
    PackedHalfAdd,
    FloatMin,
    FloatMax,
    /// Adds the number of active lanes, once for the whole wave. Every active lane gets the same old value.
    Append,
    /// Subtracts it, likewise.
    Consume,
}

/// Where execution goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    /// To the target.
    Jump,
    /// To the target or the next instruction.
    Branch,
    /// To a function, which comes back to the next instruction.
    Call,
    /// To an address in registers.
    IndirectJump,
    End,
}

/// An instruction's class in the cycle model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    Simple,
    Transcendental,
    /// A 32-bit integer multiplication on the vector unit.
    Multiply,
    /// An operation on 64-bit floats.
    Double,
    /// It issues as a simple one, and then has the matrix core for its [passes](crate::Matrix::passes).
    Matrix,
}

/// The outcomes for which a comparison is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
    pub unordered: bool,
    /// Whether integers are compared as signed.
    pub signed: bool,
}

impl Condition {
    /// `None` stands for unordered, as in `partial_cmp`.
    #[inline]
    pub const fn holds(self, ordering: Option<Ordering>) -> bool {
        match ordering {
            Some(Ordering::Less) => self.less,
            Some(Ordering::Equal) => self.equal,
            Some(Ordering::Greater) => self.greater,
            None => self.unordered,
        }
    }
}
