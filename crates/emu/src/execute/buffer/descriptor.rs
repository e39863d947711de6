//! A buffer descriptor's fields, and the address and range check that follow from them.
//!
//! "Buffers" in docs/emulator.md gives the rules as a table.

use wavelift_abi::Target;
use wavelift_isa::{Field, Generation, Inst};

use crate::fault::Cause;
use crate::memory::SWIZZLE;
use crate::wave::Registers;

const UNBOUND: Cause = Cause::BadDescriptor("its data format is 0");

pub(in crate::execute) struct Descriptor([u32; 4]);

/// What one lane asks of a buffer.
pub(super) struct Position {
    pub lane: usize,
    /// `None` without `idxen`.
    pub index: Option<u32>,
    /// The vector offset plus the immediate.
    pub offset: u64,
    pub scalar_offset: u64,
    pub size: u64,
    pub is_formatted: bool,
}

impl Descriptor {
    pub(in crate::execute) fn of(registers: &Registers, inst: &Inst) -> Self {
        let first = inst.operand(Field::Base).reg();
        Self([0, 1, 2, 3].map(|word| first.map_or(0, |first| registers.get(first.plus(word)))))
    }

    pub(in crate::execute) fn base(&self) -> u64 {
        u64::from(self.0[1] & 0xffff) << 32 | u64::from(self.0[0])
    }

    fn stride(&self) -> u64 {
        (self.0[1] >> 16 & 0x3fff).into()
    }

    fn is_swizzled(&self) -> bool {
        self.0[1] & SWIZZLE != 0
    }

    fn records(&self) -> u64 {
        self.0[2].into()
    }

    /// What each of a format instruction's four registers stands for.
    pub(super) fn selects(&self) -> [u32; 4] {
        [0, 3, 6, 9].map(|shift| self.0[3] >> shift & 7)
    }

    pub(super) fn number_format(&self) -> u32 {
        self.0[3] >> 12 & 7
    }

    pub(super) fn data_format(&self) -> u32 {
        self.0[3] >> 15 & 15
    }

    /// The bytes of one record that stay together in a swizzled buffer. gfx9 has no field for it.
    fn element_size(&self, generation: Generation) -> u64 {
        if generation < Generation::Gfx9 { 2 << (self.0[3] >> 19 & 3) } else { 4 }
    }

    /// How many records are interleaved in a swizzled buffer.
    fn index_stride(&self) -> u64 {
        8 << (self.0[3] >> 21 & 3)
    }

    /// Whether each lane adds its number to the index.
    pub(super) fn adds_lane(&self) -> bool {
        self.0[3] >> 23 & 1 != 0
    }

    /// Whether all but the base is as the driver sets it for scratch.
    pub(super) fn describes_scratch(&self, target: &Target) -> bool {
        self.is_swizzled() && self.0[2..] == target.scratch_words_2_3()
    }

    /// How many of the `size` bytes of a scalar load are in range. Each dword is checked by its first byte.
    pub(in crate::execute) fn scalar_bytes_in_range(&self, offset: u64, size: usize) -> usize {
        let length = self.records() * self.stride().max(1);
        length.saturating_sub(offset).next_multiple_of(4).min(size as u64) as usize
    }

    /// A 64-bit address has no range check, and needs a plain descriptor.
    pub(super) fn check_for_addr64(&self) -> Result<(), Cause> {
        if self.adds_lane() || self.is_swizzled() {
            return Err(Cause::BadDescriptor("it interleaves lanes, but the address has 64 bits"));
        }
        if self.data_format() == 0 { Err(UNBOUND) } else { Ok(()) }
    }

    /// The distance from the base plus the scalar offset, or `None` for an access that is out of range.
    pub(super) fn locate(&self, position: &Position, generation: Generation) -> Result<Option<u64>, Cause> {
        let lane = if self.adds_lane() { position.lane as u32 } else { 0 };
        let index = u64::from(position.index.unwrap_or(0).wrapping_add(lane));
        let format_extends_stride = self.adds_lane() && !position.is_formatted && generation >= Generation::Gfx8;
        let stride = self.stride() | if format_extends_stride { u64::from(self.data_format()) << 14 } else { 0 };
        let element_size = self.element_size(generation);
        let distance = if self.is_swizzled() {
            let group = self.index_stride();
            let element = position.offset / element_size;
            let row = (index / group * stride + element * element_size) * group;
            row + index % group * element_size + position.offset % element_size
        } else {
            index * stride + position.offset
        };

        let counts_records = stride != 0
            && match generation {
                Generation::Gfx6 | Generation::Gfx7 => true,
                Generation::Gfx8 => self.is_swizzled(),
                _ => position.index.is_some(),
            };
        let has_index = position.index.is_some() || self.adds_lane();
        let is_in_range = match (generation, counts_records) {
            (Generation::Gfx9, true) => index < self.records(),
            (Generation::Gfx9, false) => {
                self.adds_lane() && position.index.is_none() || position.offset < self.records()
            }
            (_, true) => index < self.records() && (!has_index || position.offset < stride),
            (_, false) => distance + position.scalar_offset < self.records(),
        };
        if !is_in_range {
            return Ok(None);
        }
        if self.data_format() == 0 && !format_extends_stride {
            return Err(UNBOUND);
        }
        if self.is_swizzled() && position.offset % element_size + position.size > element_size {
            return Err(Cause::CrossesElement { element_size });
        }
        Ok(Some(distance))
    }
}
