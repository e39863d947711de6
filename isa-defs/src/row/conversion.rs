//! The methods that build the row of a [`Conversion`].

use super::Row;
use crate::{Class, Conversion, Element};

impl Row {
    /// Where the elements fill only a byte or a half of a register, `op_sel` says which.
    pub(crate) const fn converts(mut self, count: u8, from: Element, to: Element) -> Self {
        let conversion = Conversion { count, from, to, is_scaled: false, is_stochastic: false };
        self.conversion = Some(conversion);
        self.source_select = match conversion.source_bits() {
            8 => 0b0011,
            16 => 0b0001,
            _ => 0,
        };
        self = match conversion.result_bits() {
            8 => self.inserts(0b1100),
            16 => self.inserts(0b1000),
            _ => self,
        };
        let mut index = 1;
        while index < self.operand_count as usize {
            if self.operands[index].dwords > 1 {
                self = self.class(index, Class::Vgpr);
            }
            index += 1;
        }
        // More than two elements take several passes, each of which writes a part of the result.
        self.clobbers_early = count > 2;
        self.no_clamp().no_omod()
    }

    pub(crate) const fn scales(self, count: u8, from: Element, to: Element) -> Self {
        let mut row = self.converts(count, from, to).requires(crate::Feature::Cdna4Insts);
        row.conversion_mut().is_scaled = true;
        row
    }

    pub(crate) const fn stochastic(mut self) -> Self {
        self.conversion_mut().is_stochastic = true;
        self
    }

    const fn conversion_mut(&mut self) -> &mut Conversion {
        self.conversion.as_mut().expect("the conversion is stated first")
    }
}
