//! Matches instructions against the two sides of a [`Hazard`] row.

use crate::{
    Access, Atomic, Cause, Cost, Element, Field, Form, Format, HAZARDS, HardwareField, HardwareRegister, HazardId,
    HazardSet, Implicit, Inst, Memory, Modifiers, Need, Opcode, Operand, Processor, Reg, RegRange, Select,
};

/// As much of an instruction's form as decides its roles.
#[derive(Clone, Copy)]
enum Extension {
    None,
    Sdwa,
    Dpp,
}

impl Extension {
    #[inline]
    fn of(form: Form) -> Self {
        match form {
            Form::Native | Form::Vop3 | Form::Dual(_) => Self::None,
            Form::Sdwa(_) => Self::Sdwa,
            Form::Dpp(_) | Form::Dpp8(_) | Form::Vop3Dpp(_) | Form::Vop3Dpp8(_) => Self::Dpp,
        }
    }
}

/// Whether instructions with this opcode and extension have a need.
const fn has_need(opcode: Opcode, extension: Extension, need: Need) -> bool {
    let row = opcode.row();
    let is_vector_memory = row.format.is_vmem() || matches!(row.format, Format::Ds);
    let reads_lane = matches!(opcode, Opcode::v_readlane_b32 | Opcode::v_readfirstlane_b32);
    match need {
        Need::ScalarLoadReads => matches!(row.format, Format::Smem),
        Need::ScalarBufferLoadReads => row.reads_scalar_buffer(),
        Need::VectorMemoryReadsScalar => row.format.is_vmem(),
        Need::DivFmasReadsVcc => matches!(opcode, Opcode::v_div_fmas_f32 | Opcode::v_div_fmas_f64),
        Need::SelectsLane => opcode.row().selects_lane,
        Need::GetsHardwareRegister | Need::GetsWaveState => matches!(opcode, Opcode::s_getreg_b32),
        Need::SetsHardwareRegister => sets_hardware_register(opcode),
        Need::ValuWritesVgpr | Need::ValuReadsScalar | Need::ValuUsesVgpr => row.format.is_valu(),
        Need::DppReadsVgpr | Need::DppReadsExec => matches!(extension, Extension::Dpp),
        Need::MessageReadsM0 => matches!(opcode, Opcode::s_sendmsg | Opcode::s_sendmsghalt | Opcode::s_ttracedata),
        Need::ScalarMoveRelativeReadsM0 => matches!(row.format, Format::Sop1) && row.indexes_registers,
        Need::AgprWriteReadsVgpr | Need::AgprWriteReadsExec => matches!(opcode, Opcode::v_accvgpr_write_b32),
        Need::UsesAgpr => matches!(opcode, Opcode::v_accvgpr_read_b32 | Opcode::v_accvgpr_write_b32),
        Need::MemoryReadsVgpr => is_vector_memory,
        Need::UsesVgprOutsideChain => row.format.is_valu() && row.matrix.is_none() || is_vector_memory,
        Need::MatrixReadsVector
        | Need::MatrixReadsVgpr
        | Need::MatrixMultipliesAgpr
        | Need::MatrixReadsAddend
        | Need::MatrixAfterExec => row.matrix.is_some(),
        Need::ReadsLaneOfVgpr => reads_lane,
        Need::ConvertsIntoPart => row.result_select != 0,
        Need::LdsLoadReadsM0 => row.loads_into_lds(),
        Need::RowSwapReadsVgpr | Need::RowSwapAfterExec => row.swaps_rows,
        Need::LaneAccessAfterExec => reads_lane || matches!(opcode, Opcode::v_writelane_b32),
        Need::SetsDenormalMode => matches!(opcode, Opcode::s_denorm_mode),
        Need::PlainValuReadsVgpr => row.format.is_valu() && !matches!(row.cost, Cost::Transcendental),
    }
}

const fn sets_hardware_register(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::s_setreg_b32 | Opcode::s_setreg_imm32_b32)
}

/// Whether instructions with this opcode and extension can have a cause.
const fn may_cause(opcode: Opcode, extension: Extension, cause: Cause) -> bool {
    let row = opcode.row();
    match cause {
        Cause::ValuWritesScalar => row.format.is_valu() && row.has_scalar_result(),
        Cause::SaluWritesScalar => row.format.is_salu(),
        Cause::WritesVgpr => true,
        Cause::SetsHardwareRegister => sets_hardware_register(opcode),
        Cause::SendsWideData => row.format.is_vmem() && row.data_dwords() > 2,
        Cause::ValuWritesVector => row.format.is_valu() && row.matrix.is_none(),
        Cause::NonDotWritesVector => row.format.is_valu() && row.matrix.is_none() && !row.is_dot,
        Cause::CopiesFromAgpr => matches!(opcode, Opcode::v_accvgpr_read_b32),
        Cause::DotWritesVgpr => row.is_dot,
        Cause::TranscendentalWritesVgpr => matches!(row.cost, Cost::Transcendental),
        Cause::WritesPartOfVgpr => matches!(extension, Extension::Sdwa) || row.takes_op_sel,
        Cause::ConvertsIntoPart => row.result_select != 0,
        Cause::FloatAtomic => {
            use Atomic::{FloatAdd, FloatMax, FloatMin};
            row.format.is_vmem()
                && matches!(row.memory, Some(Memory { access: Access::Atomic(FloatAdd | FloatMin | FloatMax), .. }))
        }
        Cause::SetsWaveState => matches!(opcode, Opcode::s_setprio | Opcode::s_sethalt),
    }
}

/// The parts that an instruction can play in the rows of [`HAZARDS`].
#[derive(Clone, Copy)]
pub struct HazardRoles {
    /// The rows whose cause it may have.
    pub first: HazardSet,
    /// The rows whose need it has.
    pub second: HazardSet,
}

impl HazardRoles {
    const NONE: Self = Self { first: HazardSet::EMPTY, second: HazardSet::EMPTY };

    const fn of(opcode: Opcode, extension: Extension) -> Self {
        let mut roles = Self::NONE;
        let mut index = 0;
        while index < HAZARDS.len() {
            if may_cause(opcode, extension, HAZARDS[index].cause) {
                roles.first.insert(HazardId::new(index));
            }
            if has_need(opcode, extension, HAZARDS[index].need) {
                roles.second.insert(HazardId::new(index));
            }
            index += 1;
        }
        roles
    }
}

/// By opcode and [`Extension`].
#[allow(long_running_const_eval)]
static ROLES: [[HazardRoles; 3]; Opcode::ALL.len()] = {
    let mut table = [[HazardRoles::NONE; _]; _];
    let mut index = 0;
    while index < table.len() {
        let opcode = Opcode::ALL[index];
        table[index][Extension::None as usize] = HazardRoles::of(opcode, Extension::None);
        table[index][Extension::Sdwa as usize] = HazardRoles::of(opcode, Extension::Sdwa);
        table[index][Extension::Dpp as usize] = HazardRoles::of(opcode, Extension::Dpp);
        index += 1;
    }
    table
};

impl Inst {
    /// Whether this can be the second instruction of a hazard with this need. It looks at no register.
    #[inline]
    pub fn has_need(&self, need: Need) -> bool {
        has_need(self.opcode, Extension::of(self.form), need)
    }

    #[inline]
    pub fn hazard_roles(&self) -> HazardRoles {
        ROLES[self.opcode as usize][Extension::of(self.form) as usize]
    }

    /// The wait states that it gives by standing between the two instructions of a hazard.
    #[inline]
    pub fn wait_states(&self, processor: &Processor) -> u8 {
        match (self.opcode, self.operands[0]) {
            (Opcode::s_nop, Operand::Const(extra)) => (extra as u8 & (processor.longest_nop() - 1)) + 1,
            _ => 1,
        }
    }

    /// Whether this can be the first instruction of a hazard with this cause.
    #[inline]
    pub fn has_cause(&self, cause: Cause) -> bool {
        may_cause(self.opcode, Extension::of(self.form), cause)
            && match (cause, self.form) {
                (Cause::SendsWideData, _) => self.operand(Field::Offset).reg().is_none(),
                (Cause::WritesPartOfVgpr, Form::Sdwa(sdwa)) => sdwa.dst_sel != Select::Dword,
                (Cause::WritesPartOfVgpr, Form::Vop3) => {
                    self.mods.op_sel & (Modifiers::OP_SEL_RESULT | self.row().result_select) != 0
                        || self.row().conversion.is_some_and(|conversion| conversion.to == Element::Fp4)
                }
                (Cause::WritesPartOfVgpr, _) => self.op_sel_hi() & 1 != 0,
                _ => true,
            }
    }

    /// Whether this ends a hazard with this cause, however many wait states are left. The compiler does not rely on it.
    pub fn ends_early(&self, cause: Cause, processor: &Processor) -> bool {
        cause == Cause::FloatAtomic && (self.row().format.is_valu() || self.waits(processor.generation).is_some())
    }

    /// Whether `self` with this cause, and then `second` with this need, share a register.
    #[inline]
    pub fn endangers(&self, cause: Cause, second: &Inst, need: Need, processor: &Processor) -> bool {
        self.has_cause(cause) && second.has_need(need) && self.shares_register(cause, second, need, processor)
    }

    fn shares_register(&self, cause: Cause, second: &Inst, need: Need, processor: &Processor) -> bool {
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
            Cause::FloatAtomic => true,
            Cause::SetsWaveState => {
                matches!(
                    second.hardware_register(),
                    Some(HardwareRegister::STATUS | HardwareRegister::PRIVILEGED_STATE)
                )
            }
            Cause::SendsWideData => self.range_of(Field::Data0).is_some_and(is_needed),
            _ => self.writes().filter(|range| range.first.is_vector()).any(is_needed),
        }
    }

    /// Whether the operand that this need is about overlaps `range`.
    fn needs(&self, need: Need, range: RegRange, processor: &Processor) -> bool {
        let overlaps = |other: RegRange| other.overlaps(range);
        match need {
            Need::ValuWritesVgpr | Need::ConvertsIntoPart => self.writes().any(overlaps),
            Need::SelectsLane => self.range_of(Field::Src1).is_some_and(overlaps),
            Need::DivFmasReadsVcc => Implicit::VCC.ranges().any(overlaps),
            Need::DppReadsExec
            | Need::AgprWriteReadsExec
            | Need::LaneAccessAfterExec
            | Need::MatrixAfterExec
            | Need::RowSwapAfterExec => Implicit::EXEC.ranges().any(overlaps),
            Need::MatrixReadsVgpr => range.first.is_vgpr() && self.factors().any(overlaps),
            Need::MatrixMultipliesAgpr => range.first.is_agpr() && self.factors().any(overlaps),
            Need::MatrixReadsAddend => self.addend().is_some_and(overlaps),
            Need::UsesAgpr => range.first.is_agpr() && self.ranges().any(overlaps),
            Need::UsesVgprOutsideChain | Need::ValuUsesVgpr => self.ranges().any(overlaps),
            Need::ValuReadsScalar => {
                let named = (0..self.row().operands().len()).filter(|&i| self.is_read(i)).filter_map(|i| self.range(i));
                named.chain(self.row().implicit_scalar_source()).any(overlaps)
            }
            Need::MessageReadsM0 | Need::ScalarMoveRelativeReadsM0 | Need::LdsLoadReadsM0 => overlaps(Reg::M0.tuple(1)),
            _ => self.reads(processor).any(overlaps),
        }
    }

    /// The bits that an `s_getreg` or `s_setreg` names.
    pub fn hardware_field(&self) -> Option<HardwareField> {
        if let Operand::Const(bits) = self.operand(Field::Imm16) { Some(HardwareField(bits as u16)) } else { None }
    }

    fn hardware_register(&self) -> Option<HardwareRegister> {
        self.hardware_field().map(HardwareField::register)
    }
}
