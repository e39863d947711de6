//! The operand of `s_waitcnt`, up to gfx9.

use crate::listing::Instruction;

/// How many operations of each kind may still be in flight.
#[derive(Clone, Copy, PartialEq)]
pub struct Counts {
    pub vm: usize,
    pub exp: usize,
    pub lgkm: usize,
}

impl Counts {
    pub fn decode(bits: u16) -> Self {
        let bits = usize::from(bits);
        Self { vm: (bits & 0xf) | ((bits >> 14) << 4), exp: (bits >> 4) & 0x7, lgkm: (bits >> 8) & 0xf }
    }

    /// `None` if the instruction is no wait.
    pub fn of(instruction: &Instruction) -> Option<Self> {
        instruction.wait_bits().map(Self::decode)
    }
}
