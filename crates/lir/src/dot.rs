//! The operation that stands for a dot product.

use wavelift_isa::Opcode::{self, v_dot4_i32_i8, v_dot4_i32_iu8, v_dot8_i32_i4, v_dot8_i32_iu4};
use wavelift_isa::{Modifiers, Processor};

/// A dot product of two dwords, added to a third.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dot {
    pub opcode: Opcode,
    pub clamp: bool,
    /// A bit for each factor that is signed, where the instruction leaves that open.
    pub signed_factors: u8,
}

impl Dot {
    pub fn new(opcode: Opcode) -> Self {
        Self { opcode, clamp: false, signed_factors: 0 }
    }

    /// What computes the same as an instruction on this processor, if anything does.
    pub fn on(processor: &Processor, opcode: Opcode) -> Option<Self> {
        let signed = |opcode| Self { signed_factors: Modifiers::SIGNED_FACTORS, ..Self::new(opcode) };
        let dot = match opcode {
            v_dot4_i32_i8 if !processor.supports(opcode) => signed(v_dot4_i32_iu8),
            v_dot8_i32_i4 if !processor.supports(opcode) => signed(v_dot8_i32_iu4),
            _ => Self::new(opcode),
        };
        processor.supports(dot.opcode).then_some(dot)
    }

    /// Whether the instruction has a place for each modifier.
    pub(crate) fn is_valid(self) -> bool {
        let row = self.opcode.row();
        let signable = if row.signs_factors { Modifiers::SIGNED_FACTORS } else { 0 };
        (row.takes_clamp || !self.clamp) && self.signed_factors & !signable == 0
    }
}
