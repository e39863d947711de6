//! Checks that each operand suits its place in the row and the form, and that together they suit the constant bus.

use super::{Illegal, Literal, require};
use crate::{
    Class, Constant, FIRST_FLOAT_CODE, Feature, Field, Form, Format, Generation, Inst, MAX_OPERANDS, Opcode, Operand,
    OperandInfo, Processor, Reg, RegRange, Type,
};

impl Inst {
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
    pub(super) fn check_short_operands(&self, processor: &Processor) -> Result<(), Illegal> {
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

    pub(super) fn check_vop3_dpp_operands(&self, processor: &Processor) -> Result<(), Illegal> {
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
    pub(super) fn check_vector_sources(&self, has_literal: bool, processor: &Processor) -> Result<(), Illegal> {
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
