//! What a row says about one of RDNA's matrix instructions, which computes D = A × B + C for the whole wave.
//!
//! C and D have 16 rows and 16 columns. The operands are D, A, B, and then C or the indices of a sparse A.

use crate::{Element, Factor, Type, WaveSize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wmma {
    /// The columns of A and the rows of B.
    pub k: u8,
    pub a: Element,
    pub b: Element,
    /// The type of the elements of C and D. A constant C gives each element its value.
    pub result: Type,
    /// A holds two of every four elements of a row, and C is the old D. The last operand says where the two belong,
    /// and `op_sel` chooses the part of it that is read.
    pub is_sparse: bool,
    /// As on gfx11: each row of 16 lanes holds all of A and B, and each element of C and D has a dword to itself. Bit 2
    /// of `op_sel` chooses the half that has an element of 16 bits.
    pub repeats_factors: bool,
}

impl Wmma {
    /// The rows of A, the columns of B, and both of C and D.
    pub const SIDE: u32 = 16;

    /// The width of A or of B. Where that would be less than a register, some lanes hold nothing.
    pub const fn factor_dwords(self, factor: Factor, wave_size: WaveSize) -> u8 {
        let (depth, element) = match factor {
            Factor::A if self.is_sparse => (self.k / 2, self.a),
            Factor::A => (self.k, self.a),
            Factor::B => (self.k, self.b),
        };
        let lanes = if self.repeats_factors { Self::SIDE } else { wave_size.lanes() };
        (Self::SIDE * depth as u32 * element.bits() as u32).div_ceil(lanes * u32::BITS) as u8
    }

    /// The width of C and of D.
    pub const fn result_dwords(self, wave_size: WaveSize) -> u8 {
        let is_packed = matches!(self.result, Type::F16 | Type::Bf16) && !self.repeats_factors;
        let per_dword = if is_packed { 2 } else { 1 };
        (Self::SIDE * Self::SIDE / per_dword / wave_size.lanes()) as u8
    }

    /// How many sets of a sparse A's indices fit in their register, at two bits for each element that a lane holds.
    pub const fn index_sets(self, wave_size: WaveSize) -> u8 {
        self.a.bits() / (2 * self.factor_dwords(Factor::A, wave_size))
    }
}
