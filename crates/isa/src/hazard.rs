//! Matches instructions against the two sides of a [`Hazard`](crate::Hazard) row.

use crate::{Cause, Field, Form, Format, Implicit, Inst, Need, Opcode, Operand, Processor, Reg, RegRange};

impl Inst {
    /// Whether this can be the second instruction of a hazard with this need. It looks at no register.
    #[inline]
    pub fn has_need(&self, need: Need) -> bool {
        let row = self.row();
        match need {
            Need::ScalarLoadReads => row.format == Format::Smem,
            Need::ScalarBufferLoadReads => row.reads_scalar_buffer(),
            Need::VectorMemoryReadsScalar => row.format.is_vmem(),
            Need::DivFmasReadsVcc => matches!(self.opcode, Opcode::v_div_fmas_f32 | Opcode::v_div_fmas_f64),
            Need::SelectsLane => matches!(self.opcode, Opcode::v_readlane_b32 | Opcode::v_writelane_b32),
            Need::GetsHardwareRegister => self.opcode == Opcode::s_getreg_b32,
            Need::SetsHardwareRegister => self.has_cause(Cause::SetsHardwareRegister),
            Need::ValuWritesVgpr => row.format.is_valu(),
            Need::DppReadsVgpr | Need::DppReadsExec => matches!(self.form, Form::Dpp(_)),
            Need::MessageReadsM0 => self.opcode == Opcode::s_sendmsg,
            Need::ScalarMoveRelativeReadsM0 => row.format == Format::Sop1 && row.indexes_registers,
        }
    }

    /// Whether this can be the first instruction of a hazard with this cause.
    #[inline]
    pub fn has_cause(&self, cause: Cause) -> bool {
        let format = self.row().format;
        match cause {
            Cause::ValuWritesScalar => format.is_valu(),
            Cause::SaluWritesScalar => format.is_salu(),
            Cause::WritesVgpr => true,
            Cause::SetsHardwareRegister => matches!(self.opcode, Opcode::s_setreg_b32 | Opcode::s_setreg_imm32_b32),
            Cause::SendsWideData => {
                format.is_vmem()
                    && self.range_of(Field::Data0).is_some_and(|data| data.dwords > 2)
                    && self.operand(Field::Offset).reg().is_none()
            }
        }
    }

    /// Whether `self` with this cause, and then `second` with this need, meet at some register.
    pub fn endangers(&self, cause: Cause, second: &Inst, need: Need, processor: &Processor) -> bool {
        if !self.has_cause(cause) || !second.has_need(need) {
            return false;
        }
        let is_needed = |range| second.needs(need, range, processor);
        match cause {
            Cause::ValuWritesScalar | Cause::SaluWritesScalar => {
                self.writes().filter(|range| !range.first.is_vgpr()).any(is_needed)
            }
            Cause::WritesVgpr => self.writes().filter(|range| range.first.is_vgpr()).any(is_needed),
            Cause::SetsHardwareRegister => self.hardware_register() == second.hardware_register(),
            Cause::SendsWideData => self.range_of(Field::Data0).is_some_and(is_needed),
        }
    }

    fn needs(&self, need: Need, range: RegRange, processor: &Processor) -> bool {
        let meets = |other: RegRange| other.overlaps(range);
        match need {
            Need::ValuWritesVgpr => self.writes().any(meets),
            Need::SelectsLane => self.range_of(Field::Src1).is_some_and(meets),
            Need::DivFmasReadsVcc => Implicit::VCC.ranges().any(meets),
            Need::DppReadsExec => Implicit::EXEC.ranges().any(meets),
            Need::MessageReadsM0 | Need::ScalarMoveRelativeReadsM0 => meets(Reg::M0.tuple(1)),
            _ => self.reads(processor).any(meets),
        }
    }

    /// The number of the register that `s_getreg` or `s_setreg` names.
    fn hardware_register(&self) -> Option<u64> {
        if let Operand::Const(bits) = self.operand(Field::Imm16) { Some(bits & 0x3F) } else { None }
    }
}
