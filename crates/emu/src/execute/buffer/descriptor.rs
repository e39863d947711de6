//! A buffer descriptor's fields, and the address and range check that follow from them.
//!
//! "Buffers" in docs/emulator.md gives the rules as a table.

use wavelift_abi::Target;
use wavelift_isa::{BufferFormat, Field, Generation, Inst};

use crate::fault::Cause;
use crate::memory::SWIZZLE;
use crate::wave::Registers;

const UNBOUND: Cause = Cause::BadDescriptor("its data format is 0");

pub(in crate::execute) struct Descriptor {
    words: [u32; 4],
    format: BufferFormat,
    generation: Generation,
}

/// What one lane asks of a buffer.
pub(super) struct Position {
    pub lane: usize,
    /// `None` without `idxen`.
    pub index: Option<u32>,
    /// The vector offset plus the immediate.
    pub offset: u64,
    pub scalar_offset: u64,
    /// The bytes from there to the end of the access.
    pub size: u64,
    /// Those of them that are in or out of range together.
    pub payload: u64,
    pub is_formatted: bool,
}

impl Descriptor {
    pub(in crate::execute) fn of(registers: &Registers, inst: &Inst, generation: Generation) -> Self {
        let first = inst.operand(Field::Base).reg();
        let words = [0, 1, 2, 3].map(|word| first.map_or(0, |first| registers.get(first.plus(word))));
        Self { words, format: BufferFormat::of_word_3(words[3], generation), generation }
    }

    pub(in crate::execute) fn base(&self) -> u64 {
        u64::from(self.words[1] & 0xffff) << 32 | u64::from(self.words[0])
    }

    fn stride(&self) -> u64 {
        (self.words[1] >> 16 & 0x3fff).into()
    }

    fn is_swizzled(&self) -> bool {
        if self.generation >= Generation::Gfx11 { self.swizzle() != 0 } else { self.words[1] & SWIZZLE != 0 }
    }

    /// From gfx11, the field that both enables swizzling and gives the size of an element.
    fn swizzle(&self) -> u32 {
        self.words[1] >> 30
    }

    /// The stride that a vector access takes.
    fn vector_stride(&self, position: &Position) -> u64 {
        match self.generation {
            Generation::Gfx12 => self.stride() * [1, 4, 8, 32][self.words[3] as usize >> 18 & 3],
            _ if self.format_extends_stride(position) => self.stride() | u64::from(self.format.data) << 14,
            _ => self.stride(),
        }
    }

    fn format_extends_stride(&self, position: &Position) -> bool {
        self.adds_lane() && !position.is_formatted && matches!(self.generation, Generation::Gfx8 | Generation::Gfx9)
    }

    fn records(&self) -> u64 {
        self.words[2].into()
    }

    /// What each of a format instruction's four registers stands for.
    pub(super) fn selects(&self) -> [u32; 4] {
        BufferFormat::selects(self.words[3])
    }

    pub(super) fn format(&self) -> BufferFormat {
        self.format
    }

    /// The bytes of one record that stay together in a swizzled buffer. gfx9 and gfx10 have no field for it.
    fn element_size(&self) -> u64 {
        match self.generation {
            Generation::Gfx9 | Generation::Gfx10 => 4,
            Generation::Gfx11 | Generation::Gfx12 => 2 << self.swizzle(),
            _ => 2 << (self.words[3] >> 19 & 3),
        }
    }

    /// How many records are interleaved in a swizzled buffer.
    fn index_stride(&self) -> u64 {
        8 << (self.words[3] >> 21 & 3)
    }

    /// Whether each lane adds its number to the index.
    pub(super) fn adds_lane(&self) -> bool {
        self.words[3] >> 23 & 1 != 0
    }

    /// Whether all but the base is as the driver sets it for scratch.
    pub(super) fn describes_scratch(&self, target: &Target) -> bool {
        self.is_swizzled() && self.words[2..] == target.scratch_words_2_3()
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
        if self.format.data == 0 { Err(UNBOUND) } else { Ok(()) }
    }

    /// The distance from the base, or `None` for an access that is out of range.
    pub(super) fn locate(&self, position: &Position) -> Result<Option<u64>, Cause> {
        let lane = if self.adds_lane() { position.lane as u32 } else { 0 };
        let index = u64::from(position.index.unwrap_or(0).wrapping_add(lane));
        let stride = self.vector_stride(position);
        let element_size = self.element_size();
        // From gfx12 the scalar offset is swizzled too.
        let (offset, unswizzled) = match self.generation {
            Generation::Gfx12 if self.is_swizzled() => {
                (u64::from((position.offset + position.scalar_offset) as u32), 0)
            }
            _ => (position.offset, position.scalar_offset),
        };
        let distance = if self.is_swizzled() {
            let group = self.index_stride();
            let element = offset / element_size;
            let row = (index / group * stride + element * element_size) * group;
            row + index % group * element_size + offset % element_size
        } else {
            index * stride + offset
        };
        let distance = distance + unswizzled;

        let is_in_range = match self.generation {
            Generation::Gfx10 | Generation::Gfx11 | Generation::Gfx12 => {
                self.is_in_selected_range(position, index, stride)
            }
            _ => self.is_in_implied_range(position, index, stride, distance),
        };
        if !is_in_range {
            return Ok(None);
        }
        self.check_fields(position)?;
        if self.is_swizzled() && offset % element_size + position.size > element_size {
            return Err(Cause::CrossesElement { element_size });
        }
        Ok(Some(distance))
    }

    /// GCN's range check, which follows from the descriptor and the instruction.
    fn is_in_implied_range(&self, position: &Position, index: u64, stride: u64, distance: u64) -> bool {
        let counts_records = stride != 0
            && match self.generation {
                Generation::Gfx6 | Generation::Gfx7 => true,
                Generation::Gfx8 => self.is_swizzled(),
                _ => position.index.is_some(),
            };
        let has_index = position.index.is_some() || self.adds_lane();
        match (self.generation, counts_records) {
            (Generation::Gfx9, true) => index < self.records(),
            (Generation::Gfx9, false) => {
                self.adds_lane() && position.index.is_none() || position.offset < self.records()
            }
            (_, true) => index < self.records() && (!has_index || position.offset < stride),
            (_, false) => distance < self.records(),
        }
    }

    /// RDNA's, which the field `OOB_SELECT` chooses.
    fn is_in_selected_range(&self, position: &Position, index: u64, stride: u64) -> bool {
        let end = position.offset + position.payload;
        let has_record = index < self.records();
        match self.words[3] >> 28 & 3 {
            0 if self.generation == Generation::Gfx10 => has_record && position.offset < stride,
            0 => has_record && end <= stride,
            1 => has_record,
            2 => self.records() != 0,
            _ if self.is_swizzled() && stride != 0 => has_record && end <= stride,
            _ => end + position.scalar_offset <= self.records(),
        }
    }

    fn check_fields(&self, position: &Position) -> Result<(), Cause> {
        let needs_no_format = self.adds_lane() && !position.is_formatted && self.generation >= Generation::Gfx8;
        if self.format.data == 0 && !needs_no_format {
            Err(UNBOUND)
        } else if self.generation >= Generation::Gfx10 && self.words[3] >> 30 != 0 {
            Err(Cause::BadDescriptor("its type is not that of a buffer"))
        } else if self.generation >= Generation::Gfx11 && self.swizzle() == 2 {
            Err(Cause::BadDescriptor("its swizzle field has a reserved value"))
        } else {
            Ok(())
        }
    }
}
