//! Decides whether an instruction exists in hardware, as it stands.

mod memory;
mod modifiers;

use crate::{
    Class, Constant, FIRST_FLOAT_CODE, Feature, Field, Form, Format, Generation, Inst, MAX_OPERANDS, Modifiers, Opcode,
    Operand, OperandInfo, Processor, Reg, RegRange, Sdwa, Select, SymbolRef, Type, Unused,
};

/// Why an instruction cannot be encoded. Operands count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    #[error("the processor lacks this instruction")]
    Opcode,
    #[error("the instruction lacks this encoding")]
    Form,
    #[error("the instruction cannot run in a wave of this size")]
    WaveSize,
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
    #[error("the halves of the pair need the same bank of VGPRs")]
    Bank,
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

pub(crate) fn require(holds: bool, otherwise: Illegal) -> Result<(), Illegal> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Inst {
    /// Whether the instruction can be encoded in its present form. A branch to any label passes.
    pub fn check(&self, processor: &Processor) -> Result<(), Illegal> {
        self.checked(processor).map(drop)
    }

    pub(crate) fn checked(&self, processor: &Processor) -> Result<Checked, Illegal> {
        let (format, number) = self.encoding(processor)?;
        require(self.wave_size.exists_on(processor), Illegal::WaveSize)?;
        if let Form::Dual(dual) = self.form {
            return self.checked_dual(dual, processor);
        }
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
        let is_short = format.is_short_valu();
        let has_room = match self.form {
            _ if format.is_salu() => true,
            Form::Native if is_short => true,
            Form::Native | Form::Vop3 => {
                matches!(format, Format::Vop3 | Format::Vop3p) && processor.has(Feature::Vop3Literals)
            }
            _ => false,
        };
        require(literal.is_none() || has_room, Illegal::Literal)?;
        if is_short && has_non_vgprs {
            self.check_short_operands(processor)?;
        } else if has_non_vgprs && self.form.crosses_lanes() {
            self.check_vop3_dpp_operands(processor)?;
        }
        if is_short && processor.has(Feature::True16) {
            self.check_short_halves()?;
        }
        require(
            !self.has_implied_result(processor) || self.operands[0].reg() == Some(Reg::EXEC),
            Illegal::OperandKind(0),
        )?;
        if let Some(matrix) = self.row().matrix {
            self.check_accumulator(matrix, processor)?;
        } else if format.is_valu() && (has_non_vgprs || self.row().clobbers_early) {
            self.check_vector_sources(literal.is_some(), processor)?;
        } else if format.is_memory() {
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
                require(format == Format::Vop3 || row.has_vop3_form_on(processor), Illegal::Form)?;
                return Ok((Format::Vop3, number + format.vop3_base(processor.generation)));
            }
            Form::Vop3Dpp(_) | Form::Vop3Dpp8(_) => {
                let has_control = self.form.dpp().is_none_or(|dpp| dpp.exists_on(processor));
                let is_long = !format.is_short_valu() || row.has_vop3_form_on(processor);
                require(processor.has(Feature::Vop3Dpp) && row.takes_dpp && is_long && has_control, Illegal::Form)?;
                let long_format = if format == Format::Vop3p { format } else { Format::Vop3 };
                return Ok((long_format, number + format.vop3_base(processor.generation)));
            }
            Form::Dual(_) => format == Format::Vopd,
            Form::Native => !matches!(format, Format::Vop3 | Format::Vopd),
            _ if !format.is_short_valu() => false,
            Form::Sdwa(sdwa) => (row.has_extended_forms || row.takes_dpp) && self.takes_sdwa(sdwa, processor),
            Form::Dpp(dpp) => self.takes_short_dpp(processor) && dpp.exists_on(processor),
            Form::Dpp8(_) => self.takes_short_dpp(processor) && processor.has(Feature::Dpp8),
        };
        require(exists, Illegal::Form).map(|()| (format, number))
    }

    fn takes_short_dpp(&self, processor: &Processor) -> bool {
        let row = self.row();
        row.has_dpp_form() || row.takes_dpp && (row.format != Format::Vopc || processor.has(Feature::Vop3Dpp))
    }

    fn takes_sdwa(&self, sdwa: Sdwa, processor: &Processor) -> bool {
        let row = self.row();
        let is_register = |info: &OperandInfo| self.operand(info.field).reg().is_some();
        let whole_result = sdwa.dst_sel == Select::Dword;
        if !processor.has(Feature::Sdwa) {
            return false;
        } else if row.only_selects_source {
            let selects_word = matches!(sdwa.src_sel[0], Select::Word0 | Select::Word1);
            let width_fits = sdwa.src_sel[0] == Select::Dword || selects_word == (row.operands()[0].dwords == 2);
            return width_fits && sdwa == Sdwa { src_sel: [sdwa.src_sel[0], Select::Dword], ..Sdwa::default() };
        }
        sdwa.sext & !self.sources(|info| !info.ty.is_float() && info.ty != Type::Mask && is_register(info)) == 0
            && (row.format != Format::Vop1 || sdwa.src_sel[1] == Select::Dword)
            && (row.format != Format::Vopc || whole_result && sdwa.dst_unused == Unused::Pad)
            && (!row.operands()[0].is_read || whole_result && processor.generation == Generation::Gfx8)
    }

    /// The sources that pass a test, as a bit set.
    pub(crate) fn sources(&self, test: impl Fn(&OperandInfo) -> bool) -> u8 {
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

    /// How the operand with this index encodes a constant, if it can hold it.
    pub fn encoding_of_constant(&self, index: usize, bits: u64, processor: &Processor) -> Option<Constant> {
        let info = &self.row().operands()[index];
        self.constant(info, bits, processor).filter(|&constant| self.takes(constant, info, processor))
    }

    /// Whether an operand takes a constant that its type can hold. See "Limits of llvm-mc" in docs/errata.md.
    #[inline]
    fn takes(&self, constant: Constant, info: &OperandInfo, processor: &Processor) -> bool {
        let row = self.row();
        let bit = info.field.op_sel_bit();
        let is_narrowed = row.half_operands & bit != 0 && info.ty == Type::B32 && processor.has(Feature::True16);
        match constant {
            Constant::Inline(..FIRST_FLOAT_CODE) => true,
            // From gfx11 the float would fill both halves, and so not be the operand's bits.
            Constant::Inline(_) if self.opcode == Opcode::v_pk_fmac_f16 => processor.generation < Generation::Gfx11,
            Constant::Inline(_) => !is_narrowed,
            Constant::Literal(_) if !processor.has(Feature::Vop3Literals) => true,
            Constant::Literal(bits) if is_narrowed => bits <= 0xFF,
            Constant::Literal(bits) if row.mixes_precision => {
                Type::F16.encode_constant(bits.into(), processor) == Some(constant)
            }
            Constant::Literal(_) if info.ty == Type::F64 => (self.mods.neg | self.mods.abs) & bit == 0,
            Constant::Literal(_) => !(row.names_barrier || row.selects_lane && info.field == Field::Src1),
        }
    }

    /// Returns the literal that the operand needs.
    #[inline]
    pub(crate) fn check_operand(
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
                    Class::Null => reg == Reg::NULL,
                    // Where `null` means that there is no base or offset, the operand is `Off`.
                    _ if reg == Reg::NULL && (info.field == Field::Base || self.row().format == Format::Smem) => false,
                    _ if info.is_written && matches!(reg, Reg::TTMP7 | Reg::TTMP8 | Reg::TTMP9) => false,
                    _ if self.row().names_barrier => reg == Reg::M0,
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
                let limit = match self.row().format {
                    Format::Sopc => 15,
                    Format::Sop1 => 0xFF,
                    _ => 0xFFFF,
                };
                return require(bits <= limit, Illegal::Constant(index)).map(|()| None);
            }
            Operand::Const(bits) if takes_constant => {
                return match self.encoding_of_constant(index, bits, processor).ok_or(Illegal::Constant(index))? {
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
                _ if index == 0 && self.has_implied_result(processor) => true,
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

    fn check_vop3_dpp_operands(&self, processor: &Processor) -> Result<(), Illegal> {
        for (index, (info, operand)) in self.row().operands().iter().zip(&self.operands).enumerate() {
            let may_be_scalar = match info.field {
                Field::Src0 => false,
                Field::Src1 => processor.has(Feature::DppScalarSecondSource) && self.row().format != Format::Vop3p,
                _ => true,
            };
            require(may_be_scalar || operand.is_vgpr(), Illegal::OperandKind(index))?;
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
            let Some(reg) = self.operands[index].reg().filter(|&reg| reg != Reg::NULL) else { continue };
            let range = reg.tuple(self.dwords(index));
            let m0_selects_lane = self.opcode == Opcode::v_writelane_b32 && info.field == Field::Src1 && reg == Reg::M0;
            if !reg.is_vector() && !m0_selects_lane {
                let is_new = implicit != Some(range) && !named[..index].contains(&Some(range));
                bus_reads += u8::from(is_new);
                named[index] = Some(range);
            }
            require(!row.clobbers_early || self.writes().all(|result| !result.overlaps(range)), Illegal::Overlap)?;
        }
        require(bus_reads <= processor.scalar_source_limit(row), Illegal::ConstantBus)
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
    let names_flat_scratch = || processor.has(Feature::Flat) && !processor.has(Feature::FlatScratchInHardwareRegisters);
    match range.first {
        Reg::VCC | Reg::EXEC => dwords <= 2,
        Reg::VCC_HI | Reg::EXEC_HI | Reg::M0 | Reg::SCC => dwords == 1,
        Reg::FLAT_SCRATCH => dwords <= 2 && names_flat_scratch(),
        Reg::FLAT_SCRATCH_HI => dwords == 1 && names_flat_scratch(),
        Reg::NULL => dwords <= 2 && processor.has(Feature::NullRegister),
        Reg::TTMP2 => dwords == 1 && processor.has(Feature::PrivilegedTrapBug),
        Reg::TTMP7 | Reg::TTMP8 | Reg::TTMP9 => dwords == 1 && processor.has(Feature::ArchitectedWorkGroupIds),
        Reg::SHARED_BASE | Reg::SHARED_LIMIT | Reg::PRIVATE_BASE | Reg::PRIVATE_LIMIT => {
            dwords <= 2 && processor.has(Feature::ApertureRegisters)
        }
        _ => false,
    }
}
