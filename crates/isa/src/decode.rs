//! Turns bytes into an instruction.
//!
//! What is decoded must encode to the same bytes again, so an illegal instruction or a stray bit is an error.
//! The exceptions are bits that LLVM fills though they mean nothing: the high half of a 16-bit operand's literal, the
//! scope of `buffer_wbl2` on a processor without scopes, and on RDNA the fields of sources that an instruction lacks.

use crate::dual::unpack_halves;
use crate::{
    CacheScope, Class, Constant, DPP_CODE, DPP8_CODES, Dpp, Dpp8, DppControl, Dwords, Feature, Field, Form, Format,
    Generation, Illegal, Inst, LITERAL_CODE, Layout, Matrix, Modifiers, NO_BASE_CODE, Omod, Opcode, Operand,
    OperandInfo, Processor, Reg, SDWA_CODE, Sdwa, Select, Slot, Slots, TemporalHint, Type, Unused, WaveSize, ZERO_CODE,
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
    /// [`Inst::decode_as`] in a wave of the processor's default size.
    pub fn decode(bytes: &[u8], processor: &Processor) -> Result<(Inst, u32), DecodeError> {
        Self::decode_as(bytes, processor, WaveSize::default_on(processor))
    }

    /// Decodes the instruction at the start of `bytes`, and gives its size. A branch's target is a constant.
    pub fn decode_as(bytes: &[u8], processor: &Processor, wave_size: WaveSize) -> Result<(Inst, u32), DecodeError> {
        let first = dword_at(bytes, 0).ok_or(DecodeError::Truncated)?;
        let mut decoder = Decoder::new(bytes, processor, wave_size).ok_or(DecodeError::Unknown(first))?;
        let opcode = decoder.inst.opcode;
        let has_stray_scope = opcode == Opcode::buffer_wbl2 && !processor.has(Feature::ScopeBits);
        if has_stray_scope && decoder.slots[Slot::Glc] & decoder.slots[Slot::Sc1] != 0 {
            let size = decoder.inst.size(processor);
            return if bytes.len() < size as usize { Err(DecodeError::Truncated) } else { Ok((decoder.inst, size)) };
        }
        if decoder.format == Format::Vopd {
            let halves = decoder.halves().ok_or(DecodeError::Reserved(opcode))?;
            decoder.inst = Inst::from_halves(halves, processor).map_err(|cause| DecodeError::Illegal(opcode, cause))?;
        } else {
            decoder.read().ok_or(DecodeError::Reserved(opcode))?;
        }

        let mut encoded = Vec::with_capacity(Self::MAX_SIZE as usize);
        decoder.inst.encode(processor, &mut encoded).map_err(|cause| DecodeError::Illegal(opcode, cause))?;
        decoder.add_unused_sources(&mut encoded);
        let compared = encoded.len() - decoder.ignored_bytes;
        if bytes.get(..encoded.len()).ok_or(DecodeError::Truncated)?[..compared] != encoded[..compared] {
            return Err(DecodeError::Reserved(opcode));
        }
        Ok((decoder.inst, encoded.len() as u32))
    }
}

fn sign_extend(value: i32, width: u32) -> i32 {
    value << (32 - width) >> (32 - width)
}

fn dword_at(bytes: &[u8], index: usize) -> Option<u32> {
    bytes.as_chunks().0.get(index).map(|dword| u32::from_le_bytes(*dword))
}

/// Reads zeros past the end of the code. The caller finds out from the instruction's size whether it did.
#[derive(Clone, Copy)]
struct Decoder<'a> {
    processor: &'a Processor,
    format: Format,
    bytes: &'a [u8],
    dwords: Dwords,
    slots: Slots,
    inst: Inst,
    /// How many of the last bytes mean nothing.
    ignored_bytes: usize,
}

impl<'a> Decoder<'a> {
    /// Finds the opcode.
    fn new(bytes: &'a [u8], processor: &'a Processor, wave_size: WaveSize) -> Option<Self> {
        let generation = processor.generation;
        let dwords: Dwords = std::array::from_fn(|index| dword_at(bytes, index).unwrap_or(0));
        let format = Format::of(dwords[0], generation)?;
        let unpack = |format, two_results| {
            let mut slots = Slots::ZERO;
            Layout::of(format, generation, two_results).unpack(&dwords, &mut slots);
            slots
        };
        let number = unpack(format, false)[Slot::Number] as u16;
        let find = |format: Format| {
            Opcode::from_encoding(format, number.checked_sub(format.vop3_base(generation))?, processor)
        };
        let opcode = match format {
            Format::Vop3 => [Format::Vopc, Format::Vop2, Format::Vop1, Format::Vop3].into_iter().find_map(find),
            Format::Vop3p => [Format::Vop3p, Format::Mfma, Format::Wmma].into_iter().find_map(find),
            Format::Vopd => Some(Opcode::v_dual),
            _ => Opcode::from_encoding(format, number, processor),
        }?;
        let format = if format == Format::Vop3p { opcode.row().format } else { format };
        let form = if format == Format::Vop3 { Form::Vop3 } else { Form::Native };
        let inst = Inst { form, wave_size, ..Inst::new(opcode, &[]) };
        let slots = unpack(format, opcode.row().result_count == 2);
        Some(Self { processor, format, bytes, dwords, slots, inst, ignored_bytes: 0 })
    }

    fn read(&mut self) -> Option<()> {
        let row = self.inst.row();
        match self.format {
            Format::Vop1 | Format::Vop2 | Format::Vopc => self.read_extension()?,
            Format::Vop3 | Format::Vop3p if self.processor.has(Feature::Vop3Dpp) => self.read_vop3_extension()?,
            Format::Sop1 => self.slots[Slot::Imm16] = self.slots[Slot::Src0],
            Format::Sopc => self.slots[Slot::Imm16] = self.slots[Slot::Src1],
            _ => {}
        }
        self.inst.mods = row.matrix.map_or_else(|| self.modifiers(), |matrix| self.matrix_modifiers(matrix));
        if self.processor.has(Feature::TemporalHints) {
            self.read_cache_policy()?;
        }
        if self.format == Format::Smem {
            self.read_scalar_offset();
        }
        for (index, info) in row.operands().iter().enumerate() {
            self.inst.operands[index] = self.operand(info)?;
        }
        self.inst = self.inst.in_hardware_order(self.processor);
        Some(())
    }

    /// LLVM 22 leaves the field of a missing source zero, which names `s0`. Later releases put the constant 0 there.
    fn add_unused_sources(&self, encoded: &mut [u8]) {
        let generation = self.processor.generation;
        if generation < Generation::Gfx10 || !matches!(self.format, Format::Vop3 | Format::Vop3p) {
            return;
        }
        let mut found = self.slots;
        let mut unused = Slots::ZERO;
        for field in [Field::Src0, Field::Src1, Field::Src2] {
            if self.inst.row().position(field).is_none() && *found.operand(field) == ZERO_CODE.into() {
                *unused.operand(field) = ZERO_CODE.into();
            }
        }
        let mut dwords = Dwords::default();
        Layout::of(self.format, generation, false).pack(&unused, &mut dwords);
        for (byte, more) in encoded.iter_mut().zip(dwords.into_iter().flat_map(u32::to_le_bytes)) {
            *byte |= more;
        }
    }

    fn halves(&self) -> Option<[Inst; 2]> {
        let [x, y] = unpack_halves(self.slots)?.map(|(opcode, slots)| {
            let inst = Inst { opcode, ..self.inst };
            let mut half = Decoder { format: opcode.row().format, slots, inst, ..*self };
            half.read().map(|()| half.inst)
        });
        Some([x?, y?])
    }

    /// The dword after the layout. The form must be known by now.
    fn literal(&self) -> u32 {
        let is_half = Format::of(self.dwords[0], self.processor.generation) == Some(Format::Vopd);
        let whole = if is_half { Inst::new(Opcode::v_dual, &[]) } else { self.inst };
        dword_at(self.bytes, whole.layout_dwords(self.processor).into()).unwrap_or(0)
    }

    fn read_cache_policy(&mut self) -> Option<()> {
        let Some(access) = self.inst.access() else { return Some(()) };
        let returns = if self.inst.is_atomic() { self.slots[Slot::TemporalHint] & TemporalHint::RETURNS } else { 0 };
        let mods = &mut self.inst.mods;
        mods.glc = returns != 0;
        mods.temporal_hint = TemporalHint::from_bits(self.slots[Slot::TemporalHint] ^ returns, access)?;
        mods.scope = CacheScope::ALL[self.slots[Slot::Scope] as usize];
        Some(())
    }

    /// Reads any DPP dword behind a long instruction.
    fn read_vop3_extension(&mut self) -> Option<()> {
        self.inst.form = match self.slots[Slot::Src0] {
            DPP_CODE => Form::Vop3Dpp(self.dpp(Layout::VOP3_DPP)?),
            code if DPP8_CODES.contains(&code) => Form::Vop3Dpp8(self.dpp8(Layout::VOP3_DPP8)),
            _ => return Some(()),
        };
        self.slots[Slot::Src0] = Reg::vgpr(self.slots[Slot::ExtendedSrc0] as u16).code(self.processor.generation);
        Some(())
    }

    /// Reads any SDWA or DPP dword, and widens the narrow fields to full operand codes.
    fn read_extension(&mut self) -> Option<()> {
        match self.slots[Slot::Src0] {
            SDWA_CODE => {
                Layout::SDWA.unpack(&self.dwords, &mut self.slots);
                self.inst.form = Form::Sdwa(self.sdwa()?);
            }
            DPP_CODE => self.inst.form = Form::Dpp(self.dpp(Layout::DPP)?),
            code if DPP8_CODES.contains(&code) => self.inst.form = Form::Dpp8(self.dpp8(Layout::DPP8)),
            _ => {}
        }
        // A field of 8 bits names a VGPR, unless SDWA marks its source as scalar.
        let scalar_sources = self.slots[Slot::ScalarSources];
        let first_vgpr = Reg::vgpr(0).code(self.processor.generation);
        let widen = |code: u32, source: u32| if scalar_sources >> source & 1 == 0 { first_vgpr + code } else { code };
        if self.inst.form != Form::Native {
            self.slots[Slot::Src0] = widen(self.slots[Slot::ExtendedSrc0], 0);
        }
        let vcc = Reg::VCC.code(self.processor.generation);
        let slots = &mut self.slots;
        if self.inst.row().operands().iter().any(|info| info.field == Field::Src1 && info.class == Class::Any) {
            slots[Slot::Src1] = widen(slots[Slot::Src1], 1);
        }
        if self.processor.has(Feature::True16) {
            self.inst.read_short_halves(slots);
        }
        slots[Slot::CarryOut] = vcc;
        slots[Slot::Src2] = vcc;
        if self.format == Format::Vopc {
            let implied = if self.inst.has_implied_result(self.processor) { Reg::EXEC } else { Reg::VCC };
            let stated = slots[Slot::CompareDst].checked_sub(0x80);
            slots[Slot::Dst] = stated.unwrap_or(implied.code(self.processor.generation));
            // A comparison's result lies where other instructions have these two.
            slots[Slot::Clamp] = 0;
            slots[Slot::Omod] = 0;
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

    fn dpp8(&mut self, layout: &Layout) -> Dpp8 {
        layout.unpack(&self.dwords, &mut self.slots);
        Dpp8::from_bits(self.slots[Slot::Dpp8Lanes], self.slots[Slot::Src0] == DPP8_CODES[1])
    }

    fn dpp(&mut self, layout: &Layout) -> Option<Dpp> {
        layout.unpack(&self.dwords, &mut self.slots);
        Some(Dpp {
            control: DppControl::from_bits(self.slots[Slot::DppControl] as u16)?,
            row_mask: self.slots[Slot::RowMask] as u8,
            bank_mask: self.slots[Slot::BankMask] as u8,
            bound_ctrl: self.slots[Slot::BoundCtrl] != 0,
            fetch_inactive: self.slots[Slot::FetchInactive] != 0,
        })
    }

    fn modifiers(&self) -> Modifiers {
        let row = self.inst.row();
        let byte = |slot| self.slots[slot] as u8;
        let flag = |slot| self.slots[slot] != 0;
        let offset = self.slots[Slot::ImmOffset] as i32;
        let generation = self.processor.generation;
        let is_signed = *self.processor.offset_range(self.format).start() < 0
            || self.format == Format::Smem && generation >= Generation::Gfx8;
        let (offset, offset1) = match self.format {
            _ if row.is_lds_pair() => (offset & 0xFF, (offset >> 8) as u8),
            _ if is_signed => {
                let width = Layout::of(self.format, generation, false).width(Slot::ImmOffset);
                (sign_extend(offset, width), 0)
            }
            _ => (offset, 0),
        };
        if row.takes_truth_table {
            let truth_table = byte(Slot::Omod) << 6 | byte(Slot::Abs) << 3 | byte(Slot::Neg);
            return Modifiers { truth_table, op_sel: byte(Slot::OpSel), ..Modifiers::default() };
        }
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
            dlc: flag(Slot::Dlc),
            offen: flag(Slot::Offen),
            idxen: flag(Slot::Idxen),
            addr64: flag(Slot::Addr64),
            ..Modifiers::default()
        }
    }

    fn matrix_modifiers(&self, matrix: Matrix) -> Modifiers {
        let byte = |slot| self.slots[slot] as u8;
        let takes_neg = matrix.takes_neg(self.processor);
        Modifiers {
            cbsz: byte(Slot::Cbsz),
            abid: byte(Slot::Abid),
            blgp: if takes_neg { 0 } else { byte(Slot::Blgp) },
            neg: if takes_neg { byte(Slot::Blgp) } else { 0 },
            op_sel: byte(Slot::OpSel),
            op_sel_hi: Some(byte(Slot::OpSelHi)).filter(|&bits| bits != 0),
            ..Modifiers::default()
        }
    }

    /// A matrix instruction's A, B, C or D, where that is in registers.
    fn matrix_register(&self, field: Field, code: u32) -> Reg {
        let is_agpr = match field {
            Field::Src0 => self.slots[Slot::AccFactors] & 1 != 0,
            Field::Src1 => self.slots[Slot::AccFactors] & 2 != 0,
            _ => self.slots[Slot::AccResult] != 0 || !self.processor.has(Feature::UnifiedVectorFile),
        };
        let number = code as u16 & 0xFF;
        if is_agpr { Reg::agpr(number) } else { Reg::vgpr(number) }
    }

    /// Leaves `HasBoth` set whenever `Offset` holds a register.
    fn read_scalar_offset(&mut self) {
        let is_before_gfx8 = self.processor.generation < Generation::Gfx8;
        let literal = self.literal();
        let slots = &mut self.slots;
        let mods = &mut self.inst.mods;
        if self.processor.has(Feature::NullRegister) {
            slots[Slot::HasBoth] = (slots[Slot::Offset] != Reg::NULL.code(self.processor.generation)).into();
        } else if slots[Slot::IsImm] != 0 {
            mods.offset *= if is_before_gfx8 { 4 } else { 1 };
            mods.keep_literal = slots[Slot::HasBoth] != 0 && mods.offset == 0;
        } else if is_before_gfx8 && slots[Slot::ImmOffset] == LITERAL_CODE.into() {
            mods.offset = (literal << 2) as i32;
        } else {
            slots[Slot::Offset] = slots[Slot::ImmOffset];
            slots[Slot::HasBoth] = 1;
            mods.offset = 0;
        }
    }

    /// Whether an optional operand is left out.
    fn is_off(&self, field: Field) -> bool {
        let mods = &self.inst.mods;
        let base = self.slots[Slot::Base];
        let is_null = Reg::from_code(base, self.processor.generation) == Some(Reg::NULL);
        let has_base = base != NO_BASE_CODE && !is_null;
        match (field, self.format) {
            (Field::Dst, _) => !mods.glc,
            (Field::Address, Format::Mubuf) => !(mods.offen || mods.idxen || mods.addr64),
            (Field::Address, _) if self.processor.has(Feature::ArchitectedScratch) => self.slots[Slot::HasAddress] == 0,
            (Field::Address, _) if self.processor.has(Feature::NullRegister) => !is_null,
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
        } else if self.inst.row().matrix.is_some()
            && (info.class == Class::Vector || info.class == Class::Addend && code > 0xFF)
        {
            Some(self.matrix_register(info.field, code).into())
        } else if info.class == Class::Agpr
            || info.class == Class::Vgpr && info.field != Field::Address && self.slots[Slot::Acc] != 0
        {
            Some(Reg::agpr(code as u16 & 0xFF).into())
        } else if info.class == Class::Vgpr {
            Some(Reg::vgpr(code as u16 & 0xFF).into())
        } else if info.field == Field::Literal || code == LITERAL_CODE.into() {
            let bits = info.ty.decode_constant(Constant::Literal(self.literal()), self.processor)?;
            let reads_high_half = self.inst.mods.op_sel & info.field.op_sel_bit() != 0;
            let is_half = matches!(info.ty, Type::B16 | Type::F16 | Type::Bf16);
            self.ignored_bytes = if is_half && !reads_high_half { 2 } else { 0 };
            self.inst.mods.keep_literal |= info.field != Field::Literal && info.ty.is_inline(bits, self.processor);
            Some(Operand::Const(bits))
        } else if let Some(reg) = Reg::from_code(code, self.processor.generation) {
            Some(reg.into())
        } else {
            info.ty.decode_constant(Constant::Inline(code.try_into().ok()?), self.processor).map(Operand::Const)
        }
    }
}
