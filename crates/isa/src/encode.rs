//! Turns a checked instruction into bytes.

use crate::check::{Checked, Literal};
use crate::{
    Constant, DPP_CODE, DPP8_CODES, Dwords, Feature, Field, Form, Format, Generation, Illegal, Inst, LITERAL_CODE,
    Layout, NO_BASE_CODE, Operand, Processor, Reg, SCALED_MFMA_SIGNATURE, SDWA_CODE, Sdwa, Slot, Slots, SymbolRef,
    TemporalHint, UNTYPED_FORMAT,
};

impl Inst {
    /// No instruction takes more bytes than the longest layout. Those that take a literal are shorter, with it.
    pub const MAX_SIZE: u32 = 4 * Layout::MAX_DWORDS as u32;

    /// Appends the instruction's bytes, or nothing if it is illegal.
    ///
    /// A label's distance is left zero. So is a symbol's literal, the last dword; that symbol is returned.
    pub fn encode(&self, processor: &Processor, out: &mut Vec<u8>) -> Result<Option<SymbolRef>, Illegal> {
        let Checked { format, number, mut literal } = self.checked(processor)?;
        let mut slots = Slots::ZERO;
        slots[Slot::Number] = number.into();
        match self.form {
            Form::Dual(dual) => self.fill_dual(dual, &mut slots, processor),
            _ if format == Format::Ds => self.in_hardware_order(processor).fill_operands(&mut slots, processor),
            _ => self.fill_operands(&mut slots, processor),
        }
        self.fill_modifiers(&mut slots);
        if self.mods.op_sel != 0 && format.is_short_valu() {
            self.fill_short_halves(&mut slots);
        }
        if processor.has(Feature::TemporalHints) {
            self.fill_cache_policy(&mut slots);
        }
        if matches!(format, Format::Flat | Format::Global | Format::Scratch)
            && self.operand(Field::Base) == Operand::Off
        {
            slots[Slot::Base] = self.no_base_code(processor);
        }
        if format == Format::Smem && self.row().position(Field::Base).is_some() {
            literal = self.fill_scalar_offset(&mut slots, processor).map(Literal::Bits);
        }
        if format.is_vmem() || format == Format::Ds {
            let marks_address = format == Format::Scratch && processor.has(Feature::ArchitectedScratch);
            slots[Slot::HasAddress] = (marks_address && self.operand(Field::Address) != Operand::Off).into();
            slots[Slot::Acc] = self.data_registers().next().is_some_and(Reg::is_agpr).into();
        }
        if self.row().matrix.is_some() {
            self.fill_matrix(&mut slots, processor);
        }
        let extension = self.fill_extension(&mut slots, processor);
        let layout = Layout::of(format, processor.generation, self.row().result_count == 2);
        let mut dwords = Dwords::default();
        layout.pack(&slots, &mut dwords);
        if let Some(extension) = extension {
            extension.pack(&slots, &mut dwords);
        }
        for dword in &dwords[..extension.unwrap_or(layout).dwords.into()] {
            out.extend_from_slice(&dword.to_le_bytes());
        }
        match literal {
            Some(Literal::Bits(bits)) => out.extend_from_slice(&bits.to_le_bytes()),
            Some(Literal::Symbol(symbol)) => {
                out.extend_from_slice(&[0; 4]);
                return Ok(Some(symbol));
            }
            None => {}
        }
        Ok(None)
    }

    /// The bytes that a legal instruction takes.
    pub fn size(&self, processor: &Processor) -> u32 {
        4 * (u32::from(self.layout_dwords(processor)) + u32::from(self.has_literal(processor)))
    }

    /// The dwords that come before any literal.
    pub(crate) fn layout_dwords(&self, processor: &Processor) -> u8 {
        let row = self.row();
        let layout_of = |format| Layout::of(format, processor.generation, row.result_count == 2);
        let layout = match self.form {
            Form::Native | Form::Dual(_) => layout_of(row.encoding(processor).map_or(row.format, |(format, _)| format)),
            Form::Vop3 => layout_of(Format::Vop3),
            Form::Sdwa(_) => Layout::SDWA,
            Form::Dpp(_) => Layout::DPP,
            Form::Dpp8(_) => Layout::DPP8,
            Form::Vop3Dpp(_) => Layout::VOP3_DPP,
            Form::Vop3Dpp8(_) => Layout::VOP3_DPP8,
        };
        layout.dwords
    }

    fn has_literal(&self, processor: &Processor) -> bool {
        let row = self.row();
        if row.format == Format::Smem {
            return self.needs_literal_offset(processor);
        } else if let Some(halves) = self.halves() {
            return halves.iter().any(|half| half.has_literal(processor));
        }
        row.operands().iter().zip(&self.operands).any(|(info, operand)| match *operand {
            Operand::Const(bits) => matches!(self.constant(info, bits, processor), Some(Constant::Literal(_))),
            operand => matches!(operand, Operand::Symbol(_)),
        })
    }

    pub(crate) fn fill_operands(&self, slots: &mut Slots, processor: &Processor) {
        for (info, operand) in self.row().operands().iter().zip(&self.operands) {
            *slots.operand(info.field) = match *operand {
                Operand::Reg(reg) => reg.code(processor.generation),
                Operand::Const(bits) => match self.constant(info, bits, processor) {
                    Some(Constant::Inline(code)) => code.into(),
                    Some(Constant::Literal(_)) => LITERAL_CODE.into(),
                    None => bits as u32,
                },
                Operand::Symbol(_) => LITERAL_CODE.into(),
                Operand::Off | Operand::Label(_) => 0,
            };
        }
        // These two formats have no field of 16 bits, so an immediate takes that of their last source.
        match self.row().format {
            Format::Sop1 => slots[Slot::Src0] |= slots[Slot::Imm16],
            Format::Sopc => slots[Slot::Src1] |= slots[Slot::Imm16],
            _ => {}
        }
    }

    /// What the `Base` of a flat, global or scratch instruction holds where it has none.
    fn no_base_code(&self, processor: &Processor) -> u32 {
        let format = self.row().format;
        let marks_no_address = format == Format::Scratch
            && self.operand(Field::Address) == Operand::Off
            && !processor.has(Feature::ArchitectedScratch);
        match format {
            _ if processor.has(Feature::NullRegister) && !marks_no_address => Reg::NULL.code(processor.generation),
            Format::Flat => 0,
            _ => NO_BASE_CODE,
        }
    }

    fn fill_cache_policy(&self, slots: &mut Slots) {
        let hint = self.access().and_then(|access| self.mods.temporal_hint.bits(access)).unwrap_or(0);
        slots[Slot::TemporalHint] = if self.mods.glc { hint | TemporalHint::RETURNS } else { hint };
        slots[Slot::Scope] = self.mods.scope as u32;
        slots[Slot::BufferFormat] = UNTYPED_FORMAT;
    }

    fn fill_modifiers(&self, slots: &mut Slots) {
        let row = self.row();
        let mods = &self.mods;
        slots[Slot::Neg] = mods.neg.into();
        slots[Slot::Abs] = (mods.abs | mods.neg_hi).into();
        slots[Slot::Clamp] = mods.clamp.into();
        slots[Slot::Omod] = mods.omod as u32;
        if row.takes_truth_table {
            let table = u32::from(mods.truth_table);
            slots[Slot::Neg] = table;
            slots[Slot::Abs] = table >> 3;
            slots[Slot::Omod] = table >> 6;
        }
        slots[Slot::OpSel] = mods.op_sel.into();
        slots[Slot::ImmOffset] = mods.offset as u32 | u32::from(mods.offset1) << 8;
        slots[Slot::Glc] = mods.glc.into();
        slots[Slot::Slc] = mods.slc.into();
        slots[Slot::Sc1] = mods.sc1.into();
        slots[Slot::Dlc] = mods.dlc.into();
        slots[Slot::Offen] = mods.offen.into();
        slots[Slot::Idxen] = mods.idxen.into();
        slots[Slot::Addr64] = mods.addr64.into();
        if matches!(row.format, Format::Vop3p | Format::Wmma) {
            // Assemblers set the bits of the sources that the instruction lacks.
            slots[Slot::OpSelHi] = u32::from(self.op_sel_hi()) | !0 << (row.operands().len() - 1);
        }
    }

    fn fill_matrix(&self, slots: &mut Slots, processor: &Processor) {
        let mods = &self.mods;
        slots[Slot::Cbsz] = mods.cbsz.into();
        slots[Slot::Abid] = mods.abid.into();
        slots[Slot::Blgp] = (mods.blgp | mods.neg).into();
        slots[Slot::OpSelHi] = self.op_sel_hi().into();
        slots[Slot::AccFactors] =
            u32::from(self.is_in_agprs(Field::Src0)) | u32::from(self.is_in_agprs(Field::Src1)) << 1;
        slots[Slot::AccResult] = (self.is_in_agprs(Field::Dst) && processor.has(Feature::UnifiedVectorFile)).into();
        slots[Slot::InnerSignature] = SCALED_MFMA_SIGNATURE;
    }

    /// Whether a scalar load's offset is past the 8-bit field of gfx6 and gfx7.
    fn needs_literal_offset(&self, processor: &Processor) -> bool {
        processor.generation < Generation::Gfx8 && self.mods.offset / 4 > 0xFF
    }

    /// Returns the literal, if the offset needs one.
    fn fill_scalar_offset(&self, slots: &mut Slots, processor: &Processor) -> Option<u32> {
        let has_register = self.operand(Field::Offset) != Operand::Off;
        if processor.has(Feature::NullRegister) {
            if !has_register {
                slots[Slot::Offset] = Reg::NULL.code(processor.generation);
            }
            return None;
        }
        if has_register && self.mods.offset == 0 && !self.mods.keep_literal {
            slots[Slot::ImmOffset] = std::mem::take(&mut slots[Slot::Offset]);
            return None;
        }
        if processor.generation < Generation::Gfx8 {
            slots[Slot::ImmOffset] /= 4;
            if self.needs_literal_offset(processor) {
                return Some(std::mem::replace(&mut slots[Slot::ImmOffset], LITERAL_CODE.into()));
            }
        }
        slots[Slot::IsImm] = 1;
        slots[Slot::HasBoth] = has_register.into();
        None
    }

    /// Returns the layout of the SDWA or DPP dword, if there is one.
    fn fill_extension(&self, slots: &mut Slots, processor: &Processor) -> Option<&'static Layout> {
        let (code, layout) = match self.form {
            Form::Native | Form::Vop3 | Form::Dual(_) => return None,
            Form::Sdwa(sdwa) => {
                self.fill_sdwa(sdwa, slots, processor);
                (SDWA_CODE, Layout::SDWA)
            }
            Form::Dpp8(dpp8) | Form::Vop3Dpp8(dpp8) => {
                slots[Slot::Dpp8Lanes] = dpp8.to_bits();
                (
                    DPP8_CODES[usize::from(dpp8.fetch_inactive)],
                    if self.form.is_vop3() { Layout::VOP3_DPP8 } else { Layout::DPP8 },
                )
            }
            Form::Dpp(dpp) | Form::Vop3Dpp(dpp) => {
                slots[Slot::DppControl] = dpp.control.to_bits()?.into();
                slots[Slot::BoundCtrl] = dpp.bound_ctrl.into();
                slots[Slot::BankMask] = dpp.bank_mask.into();
                slots[Slot::RowMask] = dpp.row_mask.into();
                slots[Slot::FetchInactive] = dpp.fetch_inactive.into();
                (DPP_CODE, if self.form.is_vop3() { Layout::VOP3_DPP } else { Layout::DPP })
            }
        };
        slots[Slot::ExtendedSrc0] = std::mem::replace(&mut slots[Slot::Src0], code);
        Some(layout)
    }

    fn fill_sdwa(&self, sdwa: Sdwa, slots: &mut Slots, processor: &Processor) {
        let format = self.row().format;
        let is_scalar = |field| u32::from(!self.operand(field).is_vgpr());
        slots[Slot::Sext] = sdwa.sext.into();
        slots[Slot::Src0Sel] = sdwa.src_sel[0] as u32;
        slots[Slot::ScalarSources] = is_scalar(Field::Src0);
        if format != Format::Vop1 {
            slots[Slot::Src1Sel] = sdwa.src_sel[1] as u32;
            slots[Slot::ScalarSources] |= is_scalar(Field::Src1) << 1;
        }
        if format != Format::Vopc {
            slots[Slot::DstSel] = sdwa.dst_sel as u32;
            slots[Slot::DstUnused] = sdwa.dst_unused as u32;
        } else if self.operands[0] != Operand::Reg(Reg::VCC) && !self.has_implied_result(processor) {
            slots[Slot::CompareDst] = 0x80 | slots[Slot::Dst];
        }
    }
}
