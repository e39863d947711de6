//! Turns bytes into an instruction.
//!
//! What is decoded must encode to the same bytes again, so an illegal instruction or a stray bit is an error.
//! The exceptions are bits that LLVM fills though they mean nothing: the high half of a 16-bit operand's literal, and
//! the scope of `buffer_wbl2` on a processor without scopes.

use crate::{
    Class, Constant, DPP_CODE, Dpp, DppControl, Feature, Field, Form, Format, Generation, Illegal, Inst, LITERAL_CODE,
    Layout, Modifiers, NO_BASE_CODE, Omod, Opcode, Operand, OperandInfo, Processor, Reg, SDWA_CODE, Sdwa, Select, Slot,
    Slots, Type, Unused,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("the code ends inside an instruction")]
    Truncated,
    #[error("unknown instruction {0:#010x}")]
    Unknown(u32),
    #[error("{} has a reserved or unsupported value in one of its fields", .0.name())]
    Reserved(Opcode),
    #[error("illegal {name}: {cause}", name = .0.name(), cause = .1)]
    Illegal(Opcode, Illegal),
}

impl Inst {
    /// Decodes the instruction at the start of `bytes`, and gives its size. A branch's target is a constant.
    pub fn decode(bytes: &[u8], processor: &Processor) -> Result<(Inst, u32), DecodeError> {
        let (dwords, _) = bytes.as_chunks();
        let first = u32::from_le_bytes(*dwords.first().ok_or(DecodeError::Truncated)?);
        let second = dwords.get(1).map_or(0, |dword| u32::from_le_bytes(*dword));
        let mut decoder = Decoder::new(first, second, processor).ok_or(DecodeError::Unknown(first))?;
        let opcode = decoder.inst.opcode;
        let has_stray_scope = opcode == Opcode::buffer_wbl2 && !processor.has(Feature::ScopeBits);
        if has_stray_scope && decoder.slots[Slot::Glc] & decoder.slots[Slot::Sc1] != 0 && dwords.len() > 1 {
            return Ok((decoder.inst, 8));
        }
        decoder.read().ok_or(DecodeError::Reserved(opcode))?;

        let mut again = Vec::with_capacity(8);
        decoder.inst.encode(processor, &mut again).map_err(|cause| DecodeError::Illegal(opcode, cause))?;
        let compared = again.len() - decoder.ignored_bytes;
        if bytes.get(..again.len()).ok_or(DecodeError::Truncated)?[..compared] != again[..compared] {
            return Err(DecodeError::Reserved(opcode));
        }
        Ok((decoder.inst, again.len() as u32))
    }
}

struct Decoder<'a> {
    processor: &'a Processor,
    format: Format,
    bits: u64,
    slots: Slots,
    inst: Inst,
    /// How many of the last bytes mean nothing.
    ignored_bytes: usize,
}

impl<'a> Decoder<'a> {
    /// Finds the opcode.
    fn new(first: u32, second: u32, processor: &'a Processor) -> Option<Self> {
        let generation = processor.generation;
        let bits = u64::from(first) | u64::from(second) << 32;
        let format = Format::of(first, generation)?;
        let unpack = |two_results| {
            let mut slots = Slots::ZERO;
            Layout::of(format, generation, two_results).unpack(bits, &mut slots);
            slots
        };
        let number = unpack(false)[Slot::Number] as u16;
        let find = |format: Format| {
            Opcode::from_encoding(format, number.checked_sub(format.vop3_base(generation))?, processor)
        };
        let opcode = match format {
            Format::Vop3 => [Format::Vopc, Format::Vop2, Format::Vop1, Format::Vop3].into_iter().find_map(find),
            _ => Opcode::from_encoding(format, number, processor),
        }?;
        let form = if format == Format::Vop3 { Form::Vop3 } else { Form::Native };
        let inst = Inst { form, ..Inst::new(opcode, &[]) };
        Some(Self { processor, format, bits, slots: unpack(opcode.row().result_count == 2), inst, ignored_bytes: 0 })
    }

    fn read(&mut self) -> Option<()> {
        let row = self.inst.row();
        if self.is_short_vector() {
            self.read_extension()?;
        } else if self.format == Format::Sopc {
            self.slots[Slot::Imm16] = self.slots[Slot::Src1];
        }
        self.inst.mods = self.modifiers();
        if self.format == Format::Smem {
            self.read_scalar_offset();
        }
        for (index, info) in row.operands().iter().enumerate() {
            self.inst.operands[index] = self.operand(info)?;
        }
        Some(())
    }

    fn is_short_vector(&self) -> bool {
        matches!(self.format, Format::Vop1 | Format::Vop2 | Format::Vopc)
    }

    fn second_dword(&self) -> u32 {
        (self.bits >> 32) as u32
    }

    /// Reads any SDWA or DPP dword, and widens the narrow fields to full operand codes.
    fn read_extension(&mut self) -> Option<()> {
        let code = self.slots[Slot::Src0];
        if code == SDWA_CODE || code == DPP_CODE {
            if code == SDWA_CODE { Layout::SDWA } else { Layout::DPP }.unpack(self.bits, &mut self.slots);
            self.inst.form = if code == SDWA_CODE { Form::Sdwa(self.sdwa()?) } else { Form::Dpp(self.dpp()?) };
            self.slots[Slot::Src0] = self.slots[Slot::ExtendedSrc0] | (!self.slots[Slot::ScalarSources] & 1) << 8;
        }
        let vcc = Reg::VCC.code(self.processor.generation);
        let slots = &mut self.slots;
        if self.inst.row().operands().iter().any(|info| info.field == Field::Src1 && info.class == Class::Any) {
            slots[Slot::Src1] |= (!slots[Slot::ScalarSources] & 2) << 7;
        }
        (slots[Slot::CarryOut], slots[Slot::Src2]) = (vcc, vcc);
        if self.format == Format::Vopc {
            slots[Slot::Dst] = slots[Slot::CompareDst].checked_sub(0x80).unwrap_or(vcc);
            (slots[Slot::Clamp], slots[Slot::Omod]) = (0, 0);
        }
        Some(())
    }

    fn sdwa(&self) -> Option<Sdwa> {
        let select = |slot| Select::ALL.get(self.slots[slot] as usize).copied();
        let mut sdwa = Sdwa { sext: self.slots[Slot::Sext] as u8, ..Sdwa::default() };
        sdwa.src_sel[0] = select(Slot::Src0Sel)?;
        if self.format != Format::Vop1 {
            sdwa.src_sel[1] = select(Slot::Src1Sel)?;
        }
        if self.format != Format::Vopc {
            sdwa.dst_sel = select(Slot::DstSel)?;
            sdwa.dst_unused = *Unused::ALL.get(self.slots[Slot::DstUnused] as usize)?;
        }
        Some(sdwa)
    }

    fn dpp(&self) -> Option<Dpp> {
        Some(Dpp {
            control: DppControl::from_bits(self.slots[Slot::DppControl] as u16)?,
            row_mask: self.slots[Slot::RowMask] as u8,
            bank_mask: self.slots[Slot::BankMask] as u8,
            bound_ctrl: self.slots[Slot::BoundCtrl] != 0,
        })
    }

    fn modifiers(&self) -> Modifiers {
        let row = self.inst.row();
        let byte = |slot| self.slots[slot] as u8;
        let flag = |slot| self.slots[slot] != 0;
        let offset = self.slots[Slot::ImmOffset] as i32;
        let (offset, offset1) = match self.format {
            _ if row.memory.is_some_and(|memory| memory.pair_stride.is_some()) => (offset & 0xFF, (offset >> 8) as u8),
            Format::Global | Format::Scratch => (offset << 19 >> 19, 0),
            Format::Smem => (offset << 11 >> 11, 0),
            _ => (offset, 0),
        };
        let packed_sources = self.inst.usual_op_sel_hi();
        let op_sel_hi = byte(Slot::OpSelHi) & if row.mixes_precision { 7 } else { packed_sources };
        Modifiers {
            neg: byte(Slot::Neg),
            abs: byte(Slot::Abs) & !packed_sources,
            neg_hi: byte(Slot::Abs) & packed_sources,
            op_sel: byte(Slot::OpSel),
            op_sel_hi: (op_sel_hi != packed_sources).then_some(op_sel_hi),
            clamp: flag(Slot::Clamp),
            omod: Omod::ALL[usize::from(byte(Slot::Omod))],
            offset,
            offset1,
            glc: flag(Slot::Glc),
            slc: flag(Slot::Slc),
            sc1: flag(Slot::Sc1),
            offen: flag(Slot::Offen),
            idxen: flag(Slot::Idxen),
            addr64: flag(Slot::Addr64),
            ..Modifiers::default()
        }
    }

    /// Leaves `HasBoth` set whenever `Offset` holds a register.
    fn read_scalar_offset(&mut self) {
        let is_early = self.processor.generation < Generation::Gfx8;
        let (literal, slots, mods) = (self.second_dword(), &mut self.slots, &mut self.inst.mods);
        if slots[Slot::IsImm] != 0 {
            mods.offset *= if is_early { 4 } else { 1 };
            mods.keep_literal = slots[Slot::HasBoth] != 0 && mods.offset == 0;
        } else if is_early && slots[Slot::ImmOffset] == LITERAL_CODE.into() {
            mods.offset = (literal << 2) as i32;
        } else {
            (slots[Slot::Offset], slots[Slot::HasBoth], mods.offset) = (slots[Slot::ImmOffset], 1, 0);
        }
    }

    /// Whether an optional operand is left out.
    fn is_off(&self, field: Field) -> bool {
        let mods = &self.inst.mods;
        let has_base = self.slots[Slot::Base] != NO_BASE_CODE;
        match (field, self.format) {
            (Field::Dst, _) => !mods.glc,
            (Field::Address, Format::Mubuf) => !(mods.offen || mods.idxen || mods.addr64),
            (Field::Address, _) if self.processor.has(Feature::ArchitectedScratch) => self.slots[Slot::HasAddress] == 0,
            (Field::Address, _) => has_base,
            (Field::Base, _) => !has_base,
            _ => self.slots[Slot::HasBoth] == 0,
        }
    }

    fn operand(&mut self, info: &OperandInfo) -> Option<Operand> {
        let code = *self.slots.operand(info.field);
        if info.is_optional && self.is_off(info.field) {
            Some(Operand::Off)
        } else if matches!(info.ty, Type::Imm16 | Type::Target) {
            Some(Operand::Const(code.into()))
        } else if info.class == Class::Agpr
            || info.class == Class::Vgpr && info.field != Field::Address && self.slots[Slot::Acc] != 0
        {
            Some(Reg::agpr(code as u16 & 0xFF).into())
        } else if info.class == Class::Vgpr {
            Some(Reg::vgpr(code as u16 & 0xFF).into())
        } else if info.field == Field::Literal || code == LITERAL_CODE.into() {
            let bits = info.ty.decode_constant(Constant::Literal(self.second_dword()), self.processor)?;
            self.ignored_bytes = if matches!(info.ty, Type::B16 | Type::F16) { 2 } else { 0 };
            self.inst.mods.keep_literal |= info.field != Field::Literal && info.ty.is_inline(bits, self.processor);
            Some(Operand::Const(bits))
        } else if let Some(reg) = Reg::from_code(code, self.processor.generation) {
            Some(reg.into())
        } else {
            info.ty.decode_constant(Constant::Inline(code.try_into().ok()?), self.processor).map(Operand::Const)
        }
    }
}
