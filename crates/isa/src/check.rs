//! Decides whether an instruction exists in hardware, as it stands.

use crate::{
    Access, Atomic, Class, Constant, Feature, Field, Form, Format, Generation, Inst, MAX_OPERANDS, Modifiers, Omod,
    Opcode, Operand, OperandInfo, Processor, Reg, RegRange, Sdwa, Select, SymbolRef, Type, Unused,
};

/// Why an instruction cannot be encoded. Operands count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    #[error("the processor lacks this instruction")]
    Opcode,
    #[error("the instruction lacks this encoding")]
    Form,
    #[error("operand {0} is of the wrong kind")]
    OperandKind(usize),
    #[error("operand {0} is misaligned, or names a register that the processor lacks")]
    Register(usize),
    #[error("operand {0} cannot hold this constant")]
    Constant(usize),
    #[error("the encoding has no room for this literal")]
    Literal,
    #[error("more scalar values are read than the constant bus carries")]
    ConstantBus,
    #[error("a result overlaps a source")]
    Overlap,
    #[error("the instruction lacks one of these modifiers")]
    Modifier,
    #[error("the offset is out of range")]
    Offset,
    #[error("the operands and modifiers disagree on how memory is accessed")]
    Addressing,
    #[error("the target is undefined or out of range")]
    BranchRange,
}

/// The contents of the dword after an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Literal {
    Bits(u32),
    Symbol(SymbolRef),
}

/// What checking finds out that encoding needs.
pub(crate) struct Checked {
    /// The format whose layout is used, and the opcode number in it.
    pub format: Format,
    pub number: u16,
    pub literal: Option<Literal>,
}

fn require(holds: bool, otherwise: Illegal) -> Result<(), Illegal> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Inst {
    /// Whether the instruction can be encoded in its present form. A branch to any label passes.
    pub fn check(&self, processor: &Processor) -> Result<(), Illegal> {
        self.checked(processor).map(drop)
    }

    pub(crate) fn checked(&self, processor: &Processor) -> Result<Checked, Illegal> {
        let (format, number) = self.encoding(processor)?;
        let infos = self.row().operands();
        let mut literal = None;
        let mut has_non_vgprs = false;
        for (index, (info, operand)) in infos.iter().zip(&self.operands).enumerate() {
            // A fast path: most operands are aligned VGPRs in a place that takes them.
            if let Some(first) = operand.reg().and_then(Reg::as_vgpr)
                && matches!(info.class, Class::Vgpr | Class::Any)
                && first + u16::from(info.dwords) <= Reg::VGPRS
                && (info.dwords == 1 || first % 2 == 0)
            {
                continue;
            }
            has_non_vgprs = true;
            if let Some(new) = self.check_operand(index, info, processor)? {
                // Operands can share the one literal.
                require(literal.is_none_or(|old| old == new), Illegal::Literal)?;
                literal = Some(new);
            }
        }
        if let Some(extra) = (infos.len()..self.operands.len()).find(|&i| !matches!(self.operands[i], Operand::Off)) {
            return Err(Illegal::OperandKind(extra));
        }
        let is_short = matches!(format, Format::Vop1 | Format::Vop2 | Format::Vopc);
        let has_room = format.is_salu() || is_short && self.form == Form::Native;
        require(literal.is_none() || has_room, Illegal::Literal)?;
        if is_short && has_non_vgprs {
            self.check_short_operands(processor)?;
        }
        if let Some(matrix) = self.row().matrix {
            self.check_accumulator(matrix, processor)?;
        } else if format.is_valu() && (has_non_vgprs || self.row().clobbers_early) {
            self.check_vector_sources(literal.is_some(), processor)?;
        } else if format.counts_on_vmcnt() || format.counts_on_lgkmcnt() {
            self.check_memory(format, processor)?;
        }
        require(self.mods == Modifiers::default() || self.mods == self.usable_modifiers(processor), Illegal::Modifier)?;
        Ok(Checked { format, number, literal })
    }

    /// The format and opcode number of the instruction in its present form.
    pub(crate) fn encoding(&self, processor: &Processor) -> Result<(Format, u16), Illegal> {
        let row = self.row();
        let (format, number) = row.encoding(processor).ok_or(Illegal::Opcode)?;
        let exists = match self.form {
            Form::Vop3 => {
                require(format == Format::Vop3 || row.has_vop3_form, Illegal::Form)?;
                return Ok((Format::Vop3, number + format.vop3_base(processor.generation)));
            }
            _ if format == Format::Vop3 => false,
            Form::Native => true,
            Form::Sdwa(sdwa) => row.has_extended_forms && self.takes_sdwa(sdwa, processor),
            Form::Dpp(dpp) => {
                let fits = dpp.control.exists_on(processor) && dpp.row_mask | dpp.bank_mask < 16;
                row.has_dpp_form() && fits
            }
        };
        require(exists, Illegal::Form).map(|()| (format, number))
    }

    fn takes_sdwa(&self, sdwa: Sdwa, processor: &Processor) -> bool {
        let row = self.row();
        let is_register = |info: &OperandInfo| self.operand(info.field).reg().is_some();
        let whole_result = sdwa.dst_sel == Select::Dword;
        if row.only_selects_source {
            let selects_word = matches!(sdwa.src_sel[0], Select::Word0 | Select::Word1);
            let width_fits = sdwa.src_sel[0] == Select::Dword || selects_word == (row.operands()[0].dwords == 2);
            return width_fits && sdwa == Sdwa { src_sel: [sdwa.src_sel[0], Select::Dword], ..Sdwa::default() };
        }
        processor.has(Feature::Sdwa)
            && sdwa.sext & !self.sources(|info| !info.ty.is_float() && info.ty != Type::Mask && is_register(info)) == 0
            && (row.format != Format::Vop1 || sdwa.src_sel[1] == Select::Dword)
            && (row.format != Format::Vopc || whole_result && sdwa.dst_unused == Unused::Pad)
            && (!row.operands()[0].is_read || whole_result && processor.generation == Generation::Gfx8)
    }

    /// The sources that pass a test, as a bit set.
    fn sources(&self, test: impl Fn(&OperandInfo) -> bool) -> u8 {
        let numbers =
            self.row().operands().iter().filter(|info| test(info)).filter_map(|info| info.field.source_number());
        numbers.fold(0, |set, number| set | 1 << number)
    }

    /// How a constant operand is encoded. `None` also stands for a field of the instruction.
    #[inline]
    pub(crate) fn constant(&self, info: &OperandInfo, bits: u64, processor: &Processor) -> Option<Constant> {
        if info.field == Field::Imm16 {
            None
        } else if info.field == Field::Literal || self.mods.keep_literal && info.field != Field::Offset {
            info.ty.literal_for(bits).map(Constant::Literal)
        } else {
            info.ty.encode_constant(bits, processor)
        }
    }

    /// Returns the literal that the operand needs.
    #[inline]
    fn check_operand(
        &self,
        index: usize,
        info: &OperandInfo,
        processor: &Processor,
    ) -> Result<Option<Literal>, Illegal> {
        let takes_constant = matches!(info.class, Class::Scalar | Class::Any | Class::Addend | Class::Immediate);
        let kind_fits = match self.operands[index] {
            Operand::Off => info.is_optional,
            Operand::Label(_) => info.ty == Type::Target,
            Operand::Reg(reg) => {
                let range = reg.tuple(self.dwords(index));
                let may_be_odd = self.opcode == Opcode::ds_read_b96_tr_b6 && reg.is_vgpr();
                let is_last_there = || reg.as_vgpr().is_some_and(|first| first + u16::from(range.dwords) <= Reg::VGPRS);
                require(if may_be_odd { is_last_there() } else { exists(range, processor) }, Illegal::Register(index))?;
                match info.class {
                    Class::Vgpr if reg.is_agpr() => {
                        let is_data = !self.row().format.is_valu() && info.field != Field::Address;
                        is_data && processor.has(Feature::UnifiedVectorFile) && self.data_registers().all(Reg::is_agpr)
                    }
                    Class::Vgpr => reg.is_vgpr(),
                    Class::Agpr => reg.is_agpr(),
                    Class::Vector | Class::Addend => reg.is_vector(),
                    Class::Any if self.opcode == Opcode::v_accvgpr_write_b32 && !reg.is_vector() => {
                        processor.has(Feature::UnifiedVectorFile)
                    }
                    Class::Sgpr | Class::Scalar => !reg.is_vector() && info.admits_scalar(reg),
                    Class::Any => !reg.is_agpr(),
                    Class::Immediate => false,
                }
            }
            Operand::Const(bits) if info.field == Field::Imm16 => {
                let limit = if self.opcode == Opcode::s_set_gpr_idx_on { 15 } else { 0xFFFF };
                return require(bits <= limit, Illegal::Constant(index)).map(|()| None);
            }
            Operand::Const(bits) if takes_constant => {
                return match self.constant(info, bits, processor).ok_or(Illegal::Constant(index))? {
                    Constant::Inline(_) => Ok(None),
                    Constant::Literal(bits) => Ok(Some(Literal::Bits(bits))),
                };
            }
            Operand::Symbol(symbol) if takes_constant && matches!(info.ty, Type::B32 | Type::F32) => {
                return Ok(Some(Literal::Symbol(symbol)));
            }
            Operand::Const(_) | Operand::Symbol(_) => false,
        };
        require(kind_fits, Illegal::OperandKind(index)).map(|()| None)
    }

    /// VOP1, VOP2 and VOPC have narrow fields, and VCC in place of a field for each lane mask.
    fn check_short_operands(&self, processor: &Processor) -> Result<(), Illegal> {
        let sdwa_takes_scalars = matches!(self.form, Form::Sdwa(_)) && processor.has(Feature::SdwaScalars);
        for (index, (info, operand)) in self.row().operands().iter().zip(&self.operands).enumerate() {
            let fits = match (info.class, info.field) {
                _ if info.ty == Type::Mask => operand.reg() == Some(Reg::VCC) || sdwa_takes_scalars && index == 0,
                (Class::Any, Field::Src0) if self.form == Form::Native => true,
                (Class::Any, _) => operand.is_vgpr() || sdwa_takes_scalars,
                (Class::Scalar, Field::Src1) => match *operand {
                    Operand::Const(bits) => matches!(self.constant(info, bits, processor), Some(Constant::Inline(_))),
                    _ => operand.reg().is_some(),
                },
                _ => true,
            };
            require(fits, Illegal::OperandKind(index))?;
        }
        Ok(())
    }

    /// Checks the constant bus, and that no source overlaps a result that is written early.
    fn check_vector_sources(&self, has_literal: bool, processor: &Processor) -> Result<(), Illegal> {
        let row = self.row();
        // Registers that several operands name cross the bus once.
        let implicit = row.implicit_scalar_source();
        let mut named = [None; MAX_OPERANDS];
        let mut bus_reads = u8::from(has_literal) + u8::from(implicit.is_some());
        for (index, info) in row.operands().iter().enumerate().filter(|(_, info)| !info.is_written) {
            let Operand::Reg(reg) = self.operands[index] else { continue };
            let range = reg.tuple(info.dwords);
            let m0_selects_lane = self.opcode == Opcode::v_writelane_b32 && info.field == Field::Src1 && reg == Reg::M0;
            if !reg.is_vector() && !m0_selects_lane {
                let is_new = implicit != Some(range) && !named[..index].contains(&Some(range));
                bus_reads += u8::from(is_new);
                named[index] = Some(range);
            }
            require(!row.clobbers_early || self.writes().all(|result| !result.overlaps(range)), Illegal::Overlap)?;
        }
        require(bus_reads <= processor.constant_bus_limit, Illegal::ConstantBus)
    }

    fn check_memory(&self, format: Format, processor: &Processor) -> Result<(), Illegal> {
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
            Format::Scratch => has(Field::Address) != has(Field::Base) || processor.has(Feature::ArchitectedScratch),
            _ => true,
        };
        require(is_consistent, Illegal::Addressing)?;
        require(offsets.contains(&mods.offset), Illegal::Offset)
    }

    /// The instruction's modifiers, less those that its row and form have no place for.
    fn usable_modifiers(&self, processor: &Processor) -> Modifiers {
        let row = self.row();
        let mods = self.mods;
        if row.matrix.is_some() {
            return self.usable_matrix_modifiers(processor);
        } else if row.format.is_valu() {
            return self.usable_vector_modifiers(processor);
        }
        let has_address = row.operands().iter().any(|info| matches!(info.field, Field::Address | Field::Base));
        let addressed = has_address || row.format == Format::Ds;
        let is_addressed = |format| addressed && row.format == format;
        let is_vector_access = addressed && row.format.is_vmem();
        let has_scope = row.format.is_vmem() && processor.has(Feature::ScopeBits);
        Modifiers {
            offset: if addressed { mods.offset } else { 0 },
            offset1: if row.is_lds_pair() { mods.offset1 } else { 0 },
            glc: mods.glc
                && (is_vector_access
                    || has_scope
                    || is_addressed(Format::Smem) && processor.generation >= Generation::Gfx8),
            slc: mods.slc && is_vector_access,
            sc1: mods.sc1 && has_scope,
            offen: mods.offen && is_addressed(Format::Mubuf),
            idxen: mods.idxen && is_addressed(Format::Mubuf),
            addr64: mods.addr64 && is_addressed(Format::Mubuf) && processor.has(Feature::BufferAddr64),
            keep_literal: mods.keep_literal,
            known_global: mods.known_global,
            may_be_overwritten: mods.may_be_overwritten,
            is_async: mods.is_async && row.loads_into_lds(),
            ..Modifiers::default()
        }
    }

    fn usable_vector_modifiers(&self, processor: &Processor) -> Modifiers {
        let row = self.row();
        let mods = self.mods;
        let is_vop3p = row.format == Format::Vop3p;
        let is_packed = is_vop3p && !row.mixes_precision;
        let has_source_modifiers = is_vop3p || self.form != Form::Native;
        let has_clamp = match self.form {
            Form::Native => is_vop3p,
            Form::Vop3 | Form::Sdwa(_) => true,
            Form::Dpp(_) => false,
        };
        let has_omod = match self.form {
            Form::Vop3 => true,
            Form::Sdwa(_) => processor.has(Feature::SdwaScalars),
            Form::Native | Form::Dpp(_) => false,
        };
        let floats = if has_source_modifiers { self.sources(|info| info.ty.is_float()) } else { 0 };
        let takes_op_sel = row.takes_op_sel && !(row.is_dot && processor.has(Feature::DotsLackOpSel));
        let selectable = match row.result_select | row.source_select {
            0 if row.swaps_rows && self.form == Form::Vop3 => Modifiers::FETCH_INACTIVE | Modifiers::BOUND_CTRL,
            0 if takes_op_sel && is_vop3p => self.sources(|_| true),
            0 if takes_op_sel => self.sources(|_| true) | Modifiers::OP_SEL_RESULT,
            bits => bits,
        };
        let can_clamp = |info: &OperandInfo| info.ty.is_float() || processor.has(Feature::IntegerClamp);
        Modifiers {
            neg: mods.neg & floats,
            // A second result takes the place of the `abs` bits.
            abs: if is_packed || row.result_count == 2 { 0 } else { mods.abs & floats },
            neg_hi: if is_packed { mods.neg_hi & floats } else { 0 },
            op_sel: mods.op_sel & selectable,
            op_sel_hi: mods.op_sel_hi.filter(|_| is_vop3p && takes_op_sel).map(|bits| bits & selectable),
            clamp: mods.clamp && has_clamp && row.takes_clamp && can_clamp(&row.operands()[0]),
            reach: mods.reach,
            truth_table: if row.takes_truth_table { mods.truth_table } else { 0 },
            omod: if has_omod && row.takes_omod { mods.omod } else { Omod::None },
            keep_literal: mods.keep_literal,
            ..Modifiers::default()
        }
    }
}

/// Whether the processor has these registers as one operand.
#[inline]
fn exists(range: RegRange, processor: &Processor) -> bool {
    let dwords = u16::from(range.dwords);
    let fits =
        |first: u16, count| first + dwords <= count && first & u16::from(processor.tuple_alignment(range) - 1) == 0;
    if let Some(first) = range.first.as_vgpr() {
        return fits(first, Reg::VGPRS);
    }
    if let Some(first) = range.first.as_agpr() {
        return fits(first, Reg::AGPRS) && processor.has(Feature::Agprs);
    }
    if let Some(first) = range.first.as_sgpr() {
        return fits(first, processor.addressable_sgprs);
    }
    match range.first {
        Reg::VCC | Reg::EXEC => dwords <= 2,
        Reg::VCC_HI | Reg::EXEC_HI | Reg::M0 | Reg::SCC => dwords == 1,
        Reg::FLAT_SCRATCH => dwords <= 2 && processor.has(Feature::Flat),
        Reg::FLAT_SCRATCH_HI => dwords == 1 && processor.has(Feature::Flat),
        Reg::SHARED_BASE | Reg::SHARED_LIMIT | Reg::PRIVATE_BASE | Reg::PRIVATE_LIMIT => {
            dwords <= 2 && processor.has(Feature::ApertureRegisters)
        }
        _ => false,
    }
}
