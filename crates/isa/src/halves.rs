//! Operands that are a half or a byte of a VGPR, on processors with [`Feature::True16`].
//!
//! In every form, the bits of `op_sel` say which half. The short encodings have no such field, and keep each bit at the
//! top of its register's number.

use crate::check::require;
use crate::{Feature, Illegal, Inst, OperandInfo, Processor, Slot, Slots, Type};

/// In a short encoding, the bit of a VGPR's number that stands for its high half.
const HIGH_HALF: u32 = 0x80;

impl Inst {
    /// The operands of 16 bits, each with its index and its bit of `op_sel`.
    fn half_operands(&self) -> impl Iterator<Item = (usize, &'static OperandInfo, u8)> + use<> {
        let row = self.row();
        let with_bits = row.operands().iter().enumerate().map(|(index, info)| (index, info, info.field.op_sel_bit()));
        with_bits.filter(|(.., bit)| row.half_operands & bit != 0)
    }

    /// Whether an operand is the high half of its register, if it has 16 bits.
    pub fn is_high_half(&self, index: usize) -> Option<bool> {
        self.half_operands().find(|&(own, ..)| own == index).map(|(.., bit)| self.mods.op_sel & bit != 0)
    }

    /// The bits of `op_sel` whose operands are halves of VGPRs.
    pub(crate) fn vgpr_halves(&self) -> u8 {
        self.half_operands().filter(|&(index, ..)| self.operands[index].is_vgpr()).fold(0, |all, (.., bit)| all | bit)
    }

    /// The bits of `op_sel` that the instruction can have in its present form.
    pub(crate) fn selectable_halves(&self) -> u8 {
        let row = self.row();
        // Not every assembler takes `op_sel` in a selection or a comparison, so only a register's suffix sets a bit.
        let has_list = self.form.is_vop3() && row.operands().iter().all(|info| info.ty != Type::Mask);
        match self.byte_bits() {
            Some([low, high]) if has_list => low | high,
            _ if has_list => row.half_operands,
            _ => self.vgpr_halves(),
        }
    }

    pub(crate) fn check_short_halves(&self) -> Result<(), Illegal> {
        self.half_operands().try_for_each(|(index, ..)| {
            let number = self.operands[index].reg().and_then(|reg| reg.as_vgpr());
            require(number.is_none_or(|number| u32::from(number) < HIGH_HALF), Illegal::Register(index))
        })
    }

    /// Moves the bits of `op_sel` into the operand codes of a short encoding.
    pub(crate) fn fill_short_halves(&self, slots: &mut Slots) {
        for (_, info, _) in self.half_operands().filter(|(.., bit)| self.mods.op_sel & bit != 0) {
            *slots.operand(info.field) |= HIGH_HALF;
        }
    }

    /// The inverse of [`Inst::fill_short_halves`]. The sources must have their full operand codes.
    pub(crate) fn read_short_halves(&self, slots: &mut Slots) {
        for (_, info, bit) in self.half_operands() {
            let code = slots.operand(info.field);
            if (info.is_written || *code > 0xFF) && *code & HIGH_HALF != 0 {
                *code &= !HIGH_HALF;
                slots[Slot::OpSel] |= u32::from(bit);
            }
        }
    }

    /// For a conversion from or to one byte, the bits of `op_sel` that hold the low and the high bit of its number.
    pub(crate) fn byte_bits(&self) -> Option<[u8; 2]> {
        let row = self.row();
        if row.only_selects_source && row.half_operands == 0 {
            Some([0b0010, 0b0001])
        } else {
            (row.result_select.count_ones() == 2).then_some([0b0100, 0b1000])
        }
    }

    /// The byte that a conversion reads or writes, if the processor's assembly states it as `byte_sel`.
    pub fn selected_byte(&self, processor: &Processor) -> Option<u8> {
        let [low, high] = self.byte_bits().filter(|_| processor.has(Feature::True16))?;
        Some(u8::from(self.mods.op_sel & low != 0) | u8::from(self.mods.op_sel & high != 0) << 1)
    }
}
