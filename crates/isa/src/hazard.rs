//! Matches instructions against the two sides of a [`Hazard`] row.

use crate::{
    Cause, Cost, Field, Form, Format, HAZARDS, Implicit, Inst, Need, Opcode, Operand, Processor, Reg, RegRange, Select,
};

/// Whether instructions with this opcode have a need, in DPP form or in the others.
const fn has_need(opcode: Opcode, is_dpp: bool, need: Need) -> bool {
    let row = opcode.row();
    let is_vector_memory = row.format.is_vmem() || matches!(row.format, Format::Ds);
    let reads_lane = matches!(opcode, Opcode::v_readlane_b32 | Opcode::v_readfirstlane_b32);
    match need {
        Need::ScalarLoadReads => matches!(row.format, Format::Smem),
        Need::ScalarBufferLoadReads => row.reads_scalar_buffer(),
        Need::VectorMemoryReadsScalar => row.format.is_vmem(),
        Need::DivFmasReadsVcc => matches!(opcode, Opcode::v_div_fmas_f32 | Opcode::v_div_fmas_f64),
        Need::SelectsLane => matches!(opcode, Opcode::v_readlane_b32 | Opcode::v_writelane_b32),
        Need::GetsHardwareRegister => matches!(opcode, Opcode::s_getreg_b32),
        Need::SetsHardwareRegister => sets_hardware_register(opcode),
        Need::ValuWritesVgpr | Need::ValuReadsScalar | Need::ValuUsesVgpr => row.format.is_valu(),
        Need::DppReadsVgpr | Need::DppReadsExec => is_dpp,
        Need::MessageReadsM0 => matches!(opcode, Opcode::s_sendmsg | Opcode::s_sendmsghalt | Opcode::s_ttracedata),
        Need::ScalarMoveRelativeReadsM0 => matches!(row.format, Format::Sop1) && row.indexes_registers,
        Need::AgprWriteReadsVgpr | Need::AgprWriteReadsExec => matches!(opcode, Opcode::v_accvgpr_write_b32),
        Need::UsesAgpr => matches!(opcode, Opcode::v_accvgpr_read_b32 | Opcode::v_accvgpr_write_b32),
        Need::MemoryReadsVgpr => is_vector_memory,
        Need::UsesVgprOutsideChain => row.format.is_valu() || is_vector_memory,
        Need::ReadsLaneOfVgpr => reads_lane,
        Need::LaneAccessAfterExec => reads_lane || matches!(opcode, Opcode::v_writelane_b32),
        Need::PlainValuReadsVgpr => row.format.is_valu() && !matches!(row.cost, Cost::Transcendental),
    }
}

const fn sets_hardware_register(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::s_setreg_b32 | Opcode::s_setreg_imm32_b32)
}

/// Whether instructions with this opcode can have a cause, in SDWA form or in the others.
const fn may_cause(opcode: Opcode, is_sdwa: bool, cause: Cause) -> bool {
    let row = opcode.row();
    match cause {
        Cause::ValuWritesScalar => row.format.is_valu() && row.has_scalar_result(),
        Cause::SaluWritesScalar => row.format.is_salu(),
        Cause::WritesVgpr => true,
        Cause::SetsHardwareRegister => sets_hardware_register(opcode),
        Cause::SendsWideData => row.format.is_vmem() && row.data_dwords() > 2,
        Cause::ValuWritesVector => row.format.is_valu(),
        Cause::CopiesFromAgpr => matches!(opcode, Opcode::v_accvgpr_read_b32),
        Cause::DotWritesVgpr => row.is_dot,
        Cause::TranscendentalWritesVgpr => matches!(row.cost, Cost::Transcendental),
        Cause::WritesPartOfVgpr => is_sdwa || row.takes_op_sel,
    }
}

/// The parts that an instruction can play, each as a bit for every row of [`HAZARDS`].
#[derive(Clone, Copy)]
pub struct HazardRoles {
    /// The rows whose cause it may have.
    pub first: u32,
    /// The rows whose need it has.
    pub second: u32,
}

/// For each opcode: in SDWA form, in DPP form, and in the others.
static ROLES: [[HazardRoles; 3]; Opcode::ALL.len()] = {
    let mut table = [[HazardRoles { first: 0, second: 0 }; 3]; _];
    let mut index = 0;
    while index < table.len() * 3 {
        let (opcode, form, mut row) = (Opcode::ALL[index / 3], index % 3, 0);
        let roles = &mut table[index / 3][form];
        while row < HAZARDS.len() {
            roles.first |= (may_cause(opcode, form == 0, HAZARDS[row].cause) as u32) << row;
            roles.second |= (has_need(opcode, form == 1, HAZARDS[row].need) as u32) << row;
            row += 1;
        }
        index += 1;
    }
    table
};

impl Inst {
    /// Whether this can be the second instruction of a hazard with this need. It looks at no register.
    #[inline]
    pub fn has_need(&self, need: Need) -> bool {
        has_need(self.opcode, matches!(self.form, Form::Dpp(_)), need)
    }

    #[inline]
    pub fn hazard_roles(&self) -> HazardRoles {
        let form = match self.form {
            Form::Sdwa(_) => 0,
            Form::Dpp(_) => 1,
            Form::Native | Form::Vop3 => 2,
        };
        ROLES[self.opcode as usize][form]
    }

    /// Whether this can be the first instruction of a hazard with this cause.
    #[inline]
    pub fn has_cause(&self, cause: Cause) -> bool {
        may_cause(self.opcode, matches!(self.form, Form::Sdwa(_)), cause)
            && match (cause, self.form) {
                (Cause::SendsWideData, _) => self.operand(Field::Offset).reg().is_none(),
                (Cause::WritesPartOfVgpr, Form::Sdwa(sdwa)) => sdwa.dst_sel != Select::Dword,
                (Cause::WritesPartOfVgpr, Form::Vop3) => self.mods.op_sel & (8 | self.row().result_select) != 0,
                (Cause::WritesPartOfVgpr, _) => self.op_sel_hi() & 1 != 0,
                _ => true,
            }
    }

    /// Whether `self` with this cause, and then `second` with this need, meet at some register.
    #[inline]
    pub fn endangers(&self, cause: Cause, second: &Inst, need: Need, processor: &Processor) -> bool {
        self.has_cause(cause) && second.has_need(need) && self.meets(cause, second, need, processor)
    }

    fn meets(&self, cause: Cause, second: &Inst, need: Need, processor: &Processor) -> bool {
        let is_needed = |range| second.needs(need, range, processor);
        match cause {
            Cause::ValuWritesScalar | Cause::SaluWritesScalar => {
                self.writes().filter(|range| !range.first.is_vector()).any(is_needed)
            }
            Cause::DotWritesVgpr if self.opcode == second.opcode => {
                let mut factors = [Field::Src0, Field::Src1].into_iter().filter_map(|field| second.range_of(field));
                factors.any(|factor| self.writes().any(|result| result.overlaps(factor)))
            }
            Cause::SetsHardwareRegister => self.hardware_register() == second.hardware_register(),
            Cause::SendsWideData => self.range_of(Field::Data0).is_some_and(is_needed),
            _ => self.writes().filter(|range| range.first.is_vector()).any(is_needed),
        }
    }

    fn needs(&self, need: Need, range: RegRange, processor: &Processor) -> bool {
        let meets = |other: RegRange| other.overlaps(range);
        match need {
            Need::ValuWritesVgpr => self.writes().any(meets),
            Need::SelectsLane => self.range_of(Field::Src1).is_some_and(meets),
            Need::DivFmasReadsVcc => Implicit::VCC.ranges().any(meets),
            Need::DppReadsExec | Need::AgprWriteReadsExec | Need::LaneAccessAfterExec => {
                Implicit::EXEC.ranges().any(meets)
            }
            Need::UsesAgpr => range.first.is_agpr() && self.ranges().any(meets),
            Need::UsesVgprOutsideChain | Need::ValuUsesVgpr => self.ranges().any(meets),
            Need::ValuReadsScalar => {
                let named = (0..self.row().operands().len()).filter(|&i| self.is_read(i)).filter_map(|i| self.range(i));
                named.chain(self.row().implicit_scalar_source()).any(meets)
            }
            Need::MessageReadsM0 | Need::ScalarMoveRelativeReadsM0 => meets(Reg::M0.tuple(1)),
            _ => self.reads(processor).any(meets),
        }
    }

    /// The number of the register that `s_getreg` or `s_setreg` names.
    fn hardware_register(&self) -> Option<u64> {
        if let Operand::Const(bits) = self.operand(Field::Imm16) { Some(bits & 0x3F) } else { None }
    }
}
