//! The methods with which the table builds a [`Row`]. All of them run at compile time.

use super::{ABSENT, MovedToVop3, Row};
use crate::{
    Class, Condition, Cost, Feature, Field, Flow, Format, Generation, Implicit, MAX_OPERANDS, Opcode, OperandInfo, Type,
};

/// An opcode number with the first generation that uses it. `None` removes the instruction.
type NumberSince = (Generation, Option<u16>);

/// The opcode number in every generation, from those in which it changes.
const fn carry_forward(mut changes: &[NumberSince]) -> [u16; Generation::COUNT] {
    let mut numbers = [ABSENT; _];
    let mut current = ABSENT;
    let mut generation = 0;
    while generation < Generation::COUNT {
        if let [(since, number), later @ ..] = changes
            && *since as usize == generation
        {
            let number = if let Some(number) = number { *number } else { ABSENT };
            assert!(number != current, "a row lists only the generations that change its number");
            current = number;
            changes = later;
        }
        numbers[generation] = current;
        generation += 1;
    }
    assert!(changes.is_empty(), "a row lists each generation once, oldest first");
    numbers
}

impl Row {
    /// A memory format's address operands are left out of `sources`, except for a scalar load's base.
    pub(crate) const fn new(format: Format, numbers: &[NumberSince], results: &[Type], sources: &[Type]) -> Self {
        let is_short_valu = format.is_short_valu();
        let has_float_result = format.is_valu() && matches!(results, [ty] if ty.is_float());
        let row = Row {
            format,
            numbers: carry_forward(numbers),
            requires: None,
            removed_by: None,
            bug: None,
            moved_to_vop3: None,
            operands: [OperandInfo::source(Field::Imm16, Class::Immediate, Type::Imm16); MAX_OPERANDS],
            operand_count: 0,
            result_count: results.len() as u8,
            reads: match format {
                Format::Flat | Format::Scratch => Implicit::EXEC.and(Implicit::FLAT_SCRATCH),
                _ if format.is_valu() || format.is_vmem() || matches!(format, Format::Ds) => Implicit::EXEC,
                _ => Implicit::NONE,
            },
            implicit_writes: Implicit::NONE,
            commuted: None,
            memory: None,
            matrix: None,
            wmma: None,
            conversion: None,
            condition: None,
            flow: Flow::Next,
            cost: Cost::Simple,
            has_vop3_form: is_short_valu || matches!(format, Format::Vop3),
            has_extended_forms: is_short_valu,
            takes_dpp: is_short_valu || matches!(format, Format::Vop3),
            half_operands: 0,
            takes_clamp: has_float_result,
            takes_omod: has_float_result && !matches!(format, Format::Vop3p),
            takes_op_sel: matches!(format, Format::Vop3p),
            result_select: 0,
            source_select: 0,
            swaps_rows: false,
            permutes_lanes: false,
            signs_factors: false,
            reads_one_scalar: false,
            names_barrier: false,
            takes_truth_table: false,
            only_selects_source: false,
            mixes_precision: false,
            is_dot: false,
            selects_lane: false,
            writes_hardware_register: false,
            clobbers_early: false,
            indexes_registers: false,
        };
        if format.is_memory() {
            row.with_memory_operands(results, sources)
        } else {
            row.with_alu_operands(results, sources)
        }
    }

    pub(super) const fn push(mut self, operand: OperandInfo) -> Self {
        self.operands[self.operand_count as usize] = operand;
        self.operand_count += 1;
        if matches!(operand.ty, Type::F64) {
            self.cost = Cost::Double;
        }
        if operand.dwords > 1 && !matches!(operand.ty, Type::Mask) {
            self = self.unextended();
        }
        let has_halves = self.format.is_short_valu() || matches!(self.format, Format::Vop3);
        if has_halves && matches!(operand.ty, Type::B16 | Type::F16 | Type::Bf16) {
            self.half_operands |= operand.field.op_sel_bit();
        }
        self
    }

    const fn with_alu_operands(mut self, results: &[Type], sources: &[Type]) -> Self {
        let mut i = 0;
        while i < results.len() {
            let is_scalar = !self.format.is_valu() || matches!(results[i], Type::Mask);
            let class = if is_scalar { Class::Sgpr } else { Class::Vgpr };
            self = self.push(match i {
                0 => OperandInfo::result(Field::Dst, class, results[i]),
                _ => OperandInfo::result(Field::CarryOut, class, results[i]).excluding(Implicit::M0_AND_EXEC),
            });
            i += 1;
        }
        let mut i = 0;
        while i < sources.len() {
            let field = [Field::Src0, Field::Src1, Field::Src2][i];
            let (field, class) = match (sources[i], self.format) {
                (Type::Imm16 | Type::Target, _) => (Field::Imm16, Class::Immediate),
                (_, Format::Sopk) => (Field::Dst, Class::Sgpr),
                (Type::Mask, _) => (field, Class::Sgpr),
                (_, format) if format.is_valu() => (field, Class::Any),
                _ => (field, Class::Scalar),
            };
            let excluded = if matches!(sources[i], Type::Mask) { Implicit::M0_AND_EXEC } else { Implicit::NONE };
            self = self.push(OperandInfo::source(field, class, sources[i]).excluding(excluded));
            i += 1;
        }
        self
    }

    pub(crate) const fn requires(self, feature: Feature) -> Self {
        Self { requires: Some(feature), ..self }
    }

    pub(crate) const fn removed_by(self, feature: Feature) -> Self {
        Self { removed_by: Some(feature), ..self }
    }

    pub(crate) const fn bug(self, bug: Feature) -> Self {
        Self { bug: Some(bug), ..self }
    }

    pub(crate) const fn moved_to_vop3(self, feature: Feature, number: u16) -> Self {
        Self { moved_to_vop3: Some(MovedToVop3 { feature, number }), ..self }
    }

    pub(crate) const fn dot(self, feature: Feature) -> Self {
        let takes_dpp = self.takes_dpp || self.operands[1].ty.is_float();
        Self { is_dot: true, takes_dpp, ..self.requires(feature) }
    }

    pub(crate) const fn reads(self, registers: Implicit) -> Self {
        Self { reads: self.reads.and(registers), ..self }
    }

    pub(crate) const fn writes(self, registers: Implicit) -> Self {
        Self { implicit_writes: self.implicit_writes.and(registers), ..self }
    }

    pub(crate) const fn writes_hardware_register(self) -> Self {
        Self { writes_hardware_register: true, ..self }
    }

    pub(crate) const fn saves_exec(self) -> Self {
        self.reads(Implicit::EXEC).writes(Implicit::EXEC).writes(Implicit::SCC).in_sgpr_file(0)
    }

    pub(crate) const fn commutes(self, other: Opcode) -> Self {
        Self { commuted: Some(other), ..self }
    }

    pub(crate) const fn flow(self, flow: Flow) -> Self {
        Self { flow, ..self }
    }

    pub(crate) const fn cost(self, cost: Cost) -> Self {
        Self { cost, ..self }
    }

    /// The result register is read too.
    pub(crate) const fn updates(mut self) -> Self {
        self.operands[0].is_read = true;
        self
    }

    pub(crate) const fn class(mut self, operand: usize, class: Class) -> Self {
        self.operands[operand].class = class;
        self.unextended()
    }

    /// It has neither SDWA nor DPP.
    pub(crate) const fn unextended(self) -> Self {
        Self { has_extended_forms: false, takes_dpp: false, ..self }
    }

    /// Only the low bits of this source count, so it can be either half of a VGPR.
    pub(crate) const fn half_source(self, source: u8) -> Self {
        Self { half_operands: self.half_operands | 1 << source, ..self }
    }

    pub(crate) const fn only_null(self, operand: usize) -> Self {
        self.class(operand, Class::Null)
    }

    pub(crate) const fn names_barrier(self) -> Self {
        Self { names_barrier: true, ..self }
    }

    pub(crate) const fn reads_one_scalar(self) -> Self {
        Self { reads_one_scalar: true, ..self }
    }

    pub(crate) const fn signs_factors(self) -> Self {
        Self { signs_factors: true, ..self }
    }

    /// A lane whose source lane is inactive may keep its old result.
    pub(crate) const fn permutes_lanes(self) -> Self {
        Self { permutes_lanes: true, ..self.updates().class(1, Class::Vgpr) }
    }

    /// The vector unit computes one value from a scalar source into an SGPR, whatever EXEC is.
    pub(crate) const fn on_scalars(self) -> Self {
        Self { reads: Implicit::NONE, half_operands: 0, ..self.in_sgpr_file(0).class(1, Class::Scalar) }
    }

    /// The two results of a dual-issue pair, and then the sources that have fields. The halves have the real types.
    pub(crate) const fn dual(self) -> Self {
        use {Class::*, Field::*, OperandInfo as Info};
        Self { result_count: 2, ..self }
            .push(Info::result(Dst, Vgpr, Type::B32))
            .push(Info::result(DstY, Vgpr, Type::B32))
            .push(Info::source(Src0, Any, Type::B32))
            .push(Info::source(Src1, Vgpr, Type::B32).optional())
            .push(Info::source(Src0Y, Any, Type::B32))
            .push(Info::source(Src1Y, Vgpr, Type::B32).optional())
    }

    pub(crate) const fn excludes(mut self, operand: usize, registers: Implicit) -> Self {
        self.operands[operand].excluded = registers;
        self
    }

    /// The operand is an SGPR, VCC or `flat_scratch`.
    pub(crate) const fn in_sgpr_file(self, operand: usize) -> Self {
        self.class(operand, Class::Sgpr).excludes(operand, Implicit::M0_AND_EXEC)
    }

    /// It copies one lane of a VGPR to a scalar register.
    pub(crate) const fn reads_lane(self) -> Self {
        self.class(0, Class::Sgpr).excludes(0, Implicit::M0).class(1, Class::Vgpr)
    }

    /// The operand is always a literal. It needs no source field, so the next operand gets that field.
    pub(crate) const fn literal(mut self, operand: usize) -> Self {
        self.operands[operand + 1].field = self.operands[operand].field;
        self.operands[operand].field = Field::Literal;
        self.class(operand, Class::Immediate).short_only()
    }

    pub(crate) const fn short_only(self) -> Self {
        Self { has_vop3_form: false, ..self.unextended() }
    }

    /// It moves data to or from the lane that its last operand numbers, whether or not that lane is active.
    pub(crate) const fn selects_lane(self) -> Self {
        let row = self.class(2, Class::Scalar).excludes(2, Implicit::EXEC).short_only();
        Self { selects_lane: true, reads: Implicit::NONE, ..row }
    }

    pub(crate) const fn saturates(self) -> Self {
        Self { takes_clamp: true, ..self }
    }

    pub(crate) const fn no_clamp(self) -> Self {
        Self { takes_clamp: false, ..self }
    }

    pub(crate) const fn no_omod(self) -> Self {
        Self { takes_omod: false, ..self }
    }

    /// Both operands are VGPRs that are read and written.
    pub(crate) const fn exchanges(mut self) -> Self {
        self.operands[1].is_written = true;
        self.updates().class(1, Class::Vgpr).short_only()
    }

    pub(crate) const fn swaps_rows(self) -> Self {
        Self { swaps_rows: true, has_vop3_form: true, ..self.exchanges() }
    }

    pub(crate) const fn truth_table(self) -> Self {
        Self { takes_truth_table: true, ..self }
    }

    pub(crate) const fn op_sel(self) -> Self {
        Self { takes_op_sel: true, ..self }
    }

    /// These bits of `op_sel` choose the part of the register that it writes. The rest is kept.
    pub(crate) const fn inserts(self, result_select: u8) -> Self {
        Self { result_select, ..self.op_sel().updates() }
    }

    /// It converts the part of its source that SDWA picks, or else the lowest.
    pub(crate) const fn unpacks(self) -> Self {
        Self { only_selects_source: true, has_extended_forms: true, ..self.no_clamp().no_omod() }
    }

    pub(crate) const fn no_op_sel(self) -> Self {
        Self { takes_op_sel: false, ..self }
    }

    pub(crate) const fn mixes(self, feature: Feature) -> Self {
        Self { mixes_precision: true, takes_dpp: true, ..self.requires(feature) }
    }

    pub(crate) const fn clobbers_early(self) -> Self {
        Self { clobbers_early: true, ..self }
    }

    pub(crate) const fn indexed(self) -> Self {
        Self { indexes_registers: true, ..self.reads(Implicit::M0) }
    }

    /// `outcomes` is a set of `<`, `=`, `>` and `?` (unordered), with `s` for a signed comparison.
    pub(crate) const fn compares(self, outcomes: &str) -> Self {
        let mut condition = Condition { less: false, equal: false, greater: false, unordered: false, signed: false };
        let mut outcomes = outcomes.as_bytes();
        while let [outcome, rest @ ..] = outcomes {
            match outcome {
                b'<' => condition.less = true,
                b'=' => condition.equal = true,
                b'>' => condition.greater = true,
                b'?' => condition.unordered = true,
                b's' => condition.signed = true,
                _ => panic!("unknown outcome"),
            }
            outcomes = rest;
        }
        Self { condition: Some(condition), ..self }
    }
}
