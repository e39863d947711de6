//! Checks that the operands and modifiers of a memory instruction make one of its address modes.

use super::{Illegal, require};
use crate::{Access, Atomic, Feature, Field, Format, Generation, Inst, Opcode, Operand, Processor, Reg};

impl Inst {
    pub(super) fn check_memory(&self, format: Format, processor: &Processor) -> Result<(), Illegal> {
        let mods = &self.mods;
        let has = |field| self.operand(field) != Operand::Off;
        let mut offsets = if self.row().is_lds_pair() { 0..=255 } else { processor.offset_range(format) };
        let is_consistent = match format {
            _ if self.row().operands().is_empty() => true,
            Format::Smem => {
                if has(Field::Offset) && !processor.has(Feature::ScalarOffsetSum) {
                    require(!mods.keep_literal, Illegal::Modifier)?;
                    offsets = 0..=0;
                } else if has(Field::Offset) && !self.row().reads_scalar_buffer() {
                    // The immediate may be negative, since only its sum with the SGPR has to be positive.
                    let greatest = *offsets.end();
                    offsets = -greatest - 1..=greatest;
                }
                require(mods.offset % 4 == 0 || processor.generation >= Generation::Gfx8, Illegal::Offset)?;
                true
            }
            Format::Mubuf => {
                let is_in_register = self.operand(Field::Offset).reg().is_some_and(|reg| !reg.is_read_only());
                let offset_fits = is_in_register || !processor.has(Feature::BufferOffsetIsRegister);
                require(offset_fits, Illegal::OperandKind(self.row().operands().len() - 1))?;
                let in_buffer = mods.offen || mods.idxen;
                let can_return = !mods.glc || processor.atomic_returns(self.opcode);
                has(Field::Address) == (in_buffer || mods.addr64) && !(in_buffer && mods.addr64) && can_return
            }
            Format::Flat | Format::Global if self.is_atomic() => {
                // See "Limits of llvm-mc" in docs/errata.md.
                let adds_floats =
                    matches!(self.opcode, Opcode::global_atomic_add_f32 | Opcode::global_atomic_pk_add_f16);
                let returns_agpr = self.operand(Field::Dst).reg().is_some_and(Reg::is_agpr);
                require(!(adds_floats && returns_agpr && processor.has(Feature::ScopeBits)), Illegal::OperandKind(0))?;
                let is_on_doubles = self.row().memory.is_some_and(|memory| {
                    use Atomic::{FloatAdd, FloatMax, FloatMin};
                    memory.bytes == 8 && matches!(memory.access, Access::Atomic(FloatAdd | FloatMin | FloatMax))
                });
                require(!(is_on_doubles && returns_agpr && mods.sc1), Illegal::OperandKind(0))?;
                has(Field::Dst) == mods.glc && (!mods.glc || processor.atomic_returns(self.opcode))
            }
            Format::Scratch => match (has(Field::Address), has(Field::Base)) {
                (true, true) => processor.has(Feature::ArchitectedScratch),
                (false, false) => processor.has(Feature::ArchitectedScratch) || processor.has(Feature::NullRegister),
                _ => true,
            },
            _ => true,
        };
        require(is_consistent, Illegal::Addressing)?;
        require(offsets.contains(&mods.offset), Illegal::Offset)
    }
}
