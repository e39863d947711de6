//! What one lane holds in a tuple of registers, as a string of bits in which elements may straddle dwords.

use wavelift_isa::RegRange;

use crate::wave::Registers;

const MOST_DWORDS: usize = 32;

/// The spare dword at the end lets every field be read from a pair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Bits([u32; MOST_DWORDS + 1]);

impl Bits {
    pub(super) fn of_dword(dword: u32) -> Self {
        let mut bits = Self([0; _]);
        bits.0[0] = dword;
        bits
    }

    pub(super) fn of_lane(registers: &Registers, range: RegRange, lane: usize) -> Self {
        let mut bits = Self([0; _]);
        for (dword, reg) in bits.0.iter_mut().zip(range.regs()) {
            *dword = registers.vector(reg)[lane];
        }
        bits
    }

    pub(super) fn write_to_lane(&self, registers: &mut Registers, range: RegRange, lane: usize) {
        for (dword, reg) in self.0.iter().zip(range.regs()) {
            registers.vector_mut(reg)[lane] = *dword;
        }
    }

    fn pair(&self, start: u32) -> u64 {
        let index = start as usize / 32;
        u64::from(self.0[index + 1]) << 32 | u64::from(self.0[index])
    }

    /// A field of 1 to 32 bits.
    pub(super) fn get(&self, start: u32, width: u32) -> u32 {
        (self.pair(start) >> (start % 32)) as u32 & u32::MAX >> (32 - width)
    }

    pub(super) fn set(&mut self, start: u32, width: u32, value: u32) {
        let pair = self.pair(start) ^ u64::from(self.get(start, width) ^ value) << (start % 32);
        let index = start as usize / 32;
        self.0[index] = pair as u32;
        self.0[index + 1] = (pair >> 32) as u32;
    }
}
