//! Matches instructions against the two sides of a [`Hazard`] row.

use crate::{
    Cause, Cost, Field, Form, Format, HAZARDS, Hazard, Implicit, Inst, Need, Opcode, Operand, Processor, Reg, RegRange,
    Select,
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
        Need::MessageReadsM0 => matches!(opcode, Opcode::s_sendmsg),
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

/// For each opcode, without DPP and with it, a bit for each row of `HAZARDS` whose need it has.
static ROWS_NEEDED: [[u32; 2]; Opcode::ALL.len()] = {
    let mut table = [[0; 2]; _];
    let mut index = 0;
    while index < table.len() * HAZARDS.len() {
        let (opcode, row) = (index / HAZARDS.len(), index % HAZARDS.len());
        table[opcode][0] |= (has_need(Opcode::ALL[opcode], false, HAZARDS[row].need) as u32) << row;
        table[opcode][1] |= (has_need(Opcode::ALL[opcode], true, HAZARDS[row].need) as u32) << row;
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

    /// The hazards of a processor that this can be the second instruction of.
    #[inline]
    pub fn hazards(&self, processor: &Processor) -> impl Iterator<Item = &'static Hazard> {
        let mut rows = ROWS_NEEDED[self.opcode as usize][usize::from(matches!(self.form, Form::Dpp(_)))];
        let needed = std::iter::from_fn(move || {
            let hazard = HAZARDS.get(rows.trailing_zeros() as usize)?;
            rows &= rows - 1;
            Some(hazard)
        });
        needed.filter(|hazard| hazard.wait_states(processor) > 0)
    }

    /// Whether this can be the first instruction of a hazard with this cause.
    #[inline]
    pub fn has_cause(&self, cause: Cause) -> bool {
        let format = self.row().format;
        match cause {
            Cause::ValuWritesScalar | Cause::ValuWritesVector => format.is_valu(),
            Cause::SaluWritesScalar => format.is_salu(),
            Cause::WritesVgpr => true,
            Cause::SetsHardwareRegister => sets_hardware_register(self.opcode),
            Cause::SendsWideData => {
                format.is_vmem()
                    && self.range_of(Field::Data0).is_some_and(|data| data.dwords > 2)
                    && self.operand(Field::Offset).reg().is_none()
            }
            Cause::CopiesFromAgpr => self.opcode == Opcode::v_accvgpr_read_b32,
            Cause::DotWritesVgpr => self.row().is_dot,
            Cause::TranscendentalWritesVgpr => self.row().cost == Cost::Transcendental,
            Cause::WritesPartOfVgpr => match self.form {
                Form::Sdwa(sdwa) => sdwa.dst_sel != Select::Dword,
                Form::Vop3 => self.mods.op_sel & 8 != 0,
                _ => self.row().takes_op_sel && self.op_sel_hi() & 1 != 0,
            },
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
