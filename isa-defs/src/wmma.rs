//! What a row says about one of RDNA's matrix instructions, which computes D = A × B + C for the whole wave.
//!
//! C and D have 16 rows and 16 columns. The operands are D, A, B, and then C or the indices of a sparse A.

use crate::{Element, Factor, Place, Type, WaveSize};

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

    pub const fn element(self, factor: Factor) -> Element {
        match factor {
            Factor::A => self.a,
            Factor::B => self.b,
        }
    }

    /// The values of `k` that are stored. Those of a sparse A are half of them, in pairs.
    pub const fn stored_depth(self, factor: Factor) -> usize {
        match factor {
            Factor::A if self.is_sparse => self.k as usize / 2,
            _ => self.k as usize,
        }
    }

    /// The width of A or of B. Where that would be less than a register, some lanes hold nothing.
    pub const fn factor_dwords(self, factor: Factor, wave_size: WaveSize) -> u8 {
        let depth = self.stored_depth(factor);
        let element = self.element(factor);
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

    /// Element `k` of a row of A or of a column of B, with `k` below [`Wmma::stored_depth`]. Where factors are
    /// repeated, it is the first copy. The index of an element of a sparse A has the same place within its set.
    ///
    /// Otherwise runs of `k` go to two rows of lanes in turn. There are four runs of 16-bit elements, and two of others.
    pub const fn factor_place(self, factor: Factor, line: usize, k: usize, wave_size: WaveSize) -> Place {
        if self.repeats_factors {
            return Place { lane: line, item: k };
        }
        let depth = self.stored_depth(factor);
        let run_length = depth / if self.element(factor).bits() == 16 { 4 } else { 2 };
        let run = k / run_length;
        let place = Place { lane: line + ROW_LANES * (run % 2), item: k % run_length + run_length * (run / 2) };
        if self.factor_dwords(factor, WaveSize::Wave32) == 1 { place } else { place.spread(depth / 2, wave_size) }
    }

    /// An element of C or D. Where factors are repeated, an item is a dword, whatever the element's width.
    pub const fn result_place(self, row: usize, column: usize, wave_size: WaveSize) -> Place {
        if self.repeats_factors {
            let rows_of_lanes = wave_size.lanes() as usize / ROW_LANES;
            return Place { lane: column + ROW_LANES * (row % rows_of_lanes), item: row / rows_of_lanes };
        }
        let items = Self::SIDE as usize / 2;
        Place { lane: column + ROW_LANES * (row / items), item: row % items }.spread(items, wave_size)
    }

    /// Where `global_load_tr_*` puts an element of the eight that a lane below 32 reads. Each group of eight lanes
    /// transposes its own tile.
    pub const fn transposed_place(lane: usize, element: usize, wave_size: WaveSize) -> Place {
        const TILE: usize = 8;
        Place { lane: lane / TILE * TILE + element, item: lane % TILE }.spread(TILE, wave_size)
    }

    /// The cycles for which it holds the vector unit, in a wave of either size.
    pub const fn cycles(self) -> u16 {
        match (self.repeats_factors, self.a.bits()) {
            (true, 4) | (false, 16) => 16,
            (true, _) => 32,
            (false, _) => 8,
        }
    }
}

const ROW_LANES: usize = Wmma::SIDE as usize;

impl Place {
    /// From a place in a wave of 32 lanes that hold `items` each. A wave of 64 has the later half in its upper lanes.
    const fn spread(self, items: usize, wave_size: WaveSize) -> Self {
        let kept = items / wave_size.mask_dwords() as usize;
        Self { lane: self.lane + WaveSize::Wave32.lanes() as usize * (self.item / kept), item: self.item % kept }
    }
}
