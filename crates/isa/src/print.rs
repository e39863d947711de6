//! Prints an instruction in LLVM's syntax, so that `llvm-mc` gives the bytes that our encoder does.

use std::fmt::{self, Formatter};

use crate::{
    Constant, Dpp, DppControl, Feature, Field, Form, Format, Generation, Inst, Opcode, Operand, OperandInfo, Processor,
    Relocation, Row, Sdwa, SymbolRef, Type, Waitcnt,
};

/// How labels and symbols are spelt.
#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    pub label_prefix: &'a str,
    pub symbols: &'a [String],
}

impl Inst {
    /// The instruction as assembly, legal or not. Label 3 is `.L3`, and symbol 3 is `symbol3`.
    pub fn display(&self, processor: &Processor) -> impl fmt::Display {
        self.display_with(processor, Names { label_prefix: ".L", symbols: &[] })
    }

    pub(crate) fn display_with(&self, processor: &Processor, names: Names) -> impl fmt::Display {
        fmt::from_fn(move |f| Printer { inst: self, processor, names }.print(f))
    }
}

struct Printer<'a> {
    inst: &'a Inst,
    processor: &'a Processor,
    names: Names<'a>,
}

impl Printer<'_> {
    fn print(&self, f: &mut Formatter) -> fmt::Result {
        let (inst, row) = (self.inst, self.inst.row());
        f.write_str(inst.opcode.mnemonic(self.processor.generation))?;
        f.write_str(self.suffix())?;
        let mut separator = " ";
        for (index, info) in row.operands().iter().enumerate() {
            let is_off = inst.operands[index] == Operand::Off;
            if !(is_off && info.field == Field::Dst) {
                f.write_str(std::mem::replace(&mut separator, ", "))?;
                self.modified_operand(index, info, f)?;
            }
        }
        if row.format.is_valu() { self.vector_modifiers(f) } else { self.memory_modifiers(f) }
    }

    fn suffix(&self) -> &'static str {
        let row = self.inst.row();
        let is_vop3 = row.encoding(self.processor).map_or(row.format, |(format, _)| format) == Format::Vop3;
        match self.inst.form {
            Form::Sdwa(_) => "_sdwa",
            Form::Dpp(_) => "_dpp",
            _ if is_vop3 || !row.has_vop3_form => "",
            Form::Native => "_e32",
            Form::Vop3 => "_e64",
        }
    }

    fn modified_operand(&self, index: usize, info: &OperandInfo, f: &mut Formatter) -> fmt::Result {
        let inst = self.inst;
        let has = |set: u8| info.field.source_number().is_some_and(|number| set >> number & 1 != 0);
        let neg = has(inst.mods.neg & !inst.usual_op_sel_hi());
        let (open, close) = match (neg, has(inst.mods.abs), inst.form) {
            (_, _, Form::Sdwa(sdwa)) if has(sdwa.sext) => ("sext(", ")"),
            (true, true, _) => ("-|", "|"),
            (false, true, _) => ("|", "|"),
            (true, false, _) if inst.operands[index].reg().is_some() => ("-", ""),
            (true, false, _) => ("neg(", ")"),
            (false, false, _) => return self.operand(index, info, f),
        };
        f.write_str(open)?;
        self.operand(index, info, f)?;
        f.write_str(close)
    }

    fn operand(&self, index: usize, info: &OperandInfo, f: &mut Formatter) -> fmt::Result {
        match self.inst.operands[index] {
            Operand::Off if info.field == Field::Offset => self.scalar_offset(f),
            Operand::Off => f.write_str("off"),
            Operand::Reg(reg) => fmt::Display::fmt(&reg.tuple(self.inst.dwords(index)), f),
            Operand::Const(bits) if info.field == Field::Imm16 => self.immediate(bits, info.ty, f),
            Operand::Const(bits) => self.constant(bits, info, f),
            Operand::Label(label) => write!(f, "{}{}", self.names.label_prefix, label.0),
            Operand::Symbol(symbol) => self.symbol(symbol, f),
        }
    }

    fn scalar_offset(&self, f: &mut Formatter) -> fmt::Result {
        let unit = if self.processor.generation < Generation::Gfx8 { 4 } else { 1 };
        let offset = self.inst.mods.offset / unit;
        write!(f, "{}{:#x}", if offset < 0 { "-" } else { "" }, offset.unsigned_abs())
    }

    fn immediate(&self, bits: u64, ty: Type, f: &mut Formatter) -> fmt::Result {
        let generation = self.processor.generation;
        match self.inst.as_waitcnt(generation) {
            Some(wait) if wait != Waitcnt::NONE && u64::from(wait.to_bits(generation)) == bits => {
                let counts = [("vmcnt", wait.vm), ("expcnt", wait.exp), ("lgkmcnt", wait.lgkm)];
                let mut separator = "";
                for (name, count) in counts.into_iter().filter_map(|(name, count)| Some((name, count?))) {
                    write!(f, "{}{name}({count})", std::mem::replace(&mut separator, " "))?;
                }
                Ok(())
            }
            _ if ty == Type::Target => write!(f, "{}", bits as i16),
            _ if self.inst.row().format == Format::Sopp && self.inst.opcode != Opcode::s_waitcnt => write!(f, "{bits}"),
            _ => write!(f, "{bits:#x}"),
        }
    }

    fn constant(&self, bits: u64, info: &OperandInfo, f: &mut Formatter) -> fmt::Result {
        const FLOATS: [&str; 8] = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0"];
        match self.inst.constant(info, bits, self.processor) {
            Some(Constant::Inline(..=192)) => write!(f, "{bits}"),
            Some(Constant::Inline(code @ ..=208)) => write!(f, "-{}", code - 192),
            Some(Constant::Inline(code @ 240..=247)) => f.write_str(FLOATS[usize::from(code - 240)]),
            Some(Constant::Inline(_)) if info.ty.constant_mask() == u64::MAX => f.write_str("0.15915494309189532"),
            Some(Constant::Inline(_)) => f.write_str("0.15915494"),
            // Without `lit`, an assembler would make these inline.
            Some(Constant::Literal(dword))
                if info.field != Field::Literal && self.looks_inline(dword, bits, info.ty) =>
            {
                write!(f, "lit({dword:#x})")
            }
            Some(Constant::Literal(dword)) => write!(f, "{dword:#x}"),
            None => write!(f, "{bits:#x}"),
        }
    }

    fn looks_inline(&self, literal: u32, bits: u64, ty: Type) -> bool {
        ty.is_inline(literal.into(), self.processor) || ty.is_inline(bits, self.processor)
    }

    fn symbol(&self, symbol: SymbolRef, f: &mut Formatter) -> fmt::Result {
        match self.names.symbols.get(symbol.symbol as usize) {
            Some(name) => f.write_str(name)?,
            None => write!(f, "symbol{}", symbol.symbol)?,
        }
        f.write_str(match symbol.kind {
            Relocation::Abs32Lo => "@abs32@lo",
            Relocation::Abs32Hi => "@abs32@hi",
            Relocation::Rel32Lo => "@rel32@lo",
            Relocation::Rel32Hi => "@rel32@hi",
            Relocation::GotPcRel32Lo => "@gotpcrel32@lo",
            Relocation::GotPcRel32Hi => "@gotpcrel32@hi",
        })?;
        if symbol.addend == 0 { Ok(()) } else { write!(f, "{:+}", symbol.addend) }
    }

    fn memory_modifiers(&self, f: &mut Formatter) -> fmt::Result {
        let (row, mods) = (self.inst.row(), &self.inst.mods);
        flags(&[(mods.idxen, " idxen"), (mods.offen, " offen"), (mods.addr64, " addr64")], f)?;
        if row.format == Format::Smem {
            if self.inst.operand(Field::Offset) != Operand::Off && (mods.offset != 0 || mods.keep_literal) {
                f.write_str(" offset:")?;
                self.scalar_offset(f)?;
            }
        } else {
            let is_pair = row.memory.is_some_and(|memory| memory.pair_stride.is_some());
            let offsets = [(if is_pair { "offset0" } else { "offset" }, mods.offset), ("offset1", mods.offset1.into())];
            for (name, offset) in offsets.into_iter().filter(|&(_, offset)| offset != 0) {
                write!(f, " {name}:{offset}")?;
            }
        }
        if row.format.is_vmem() && self.processor.has(Feature::ScopeBits) {
            flags(&[(mods.glc, " sc0"), (mods.slc, " nt"), (mods.sc1, " sc1")], f)
        } else {
            flags(&[(mods.glc, " glc"), (mods.slc, " slc")], f)
        }
    }

    fn vector_modifiers(&self, f: &mut Formatter) -> fmt::Result {
        let (inst, mods) = (self.inst, &self.inst.mods);
        let sources = inst.row().operands().len().saturating_sub(1);
        if mods.op_sel != 0 && inst.row().result_select.count_ones() == 2 {
            bit_list("op_sel", mods.op_sel, 4, f)?;
        } else if mods.op_sel != 0 && inst.form == Form::Vop3 {
            // The result's bit comes right after the last source's.
            bit_list("op_sel", mods.op_sel & 7 | (mods.op_sel >> 3) << sources, sources + 1, f)?;
        } else if mods.op_sel != 0 {
            bit_list("op_sel", mods.op_sel, sources, f)?;
        }
        if inst.op_sel_hi() != inst.usual_op_sel_hi() {
            bit_list("op_sel_hi", inst.op_sel_hi(), sources, f)?;
        }
        for (name, bits) in [("neg_lo", mods.neg & inst.usual_op_sel_hi()), ("neg_hi", mods.neg_hi)] {
            if bits != 0 {
                bit_list(name, bits, sources, f)?;
            }
        }
        flags(&[(mods.clamp, " clamp")], f)?;
        f.write_str(["", " mul:2", " mul:4", " div:2"][mods.omod as usize])?;
        match inst.form {
            Form::Native | Form::Vop3 => Ok(()),
            Form::Sdwa(sdwa) => sdwa_modifiers(sdwa, inst.row(), f),
            Form::Dpp(dpp) => dpp_modifiers(dpp, f),
        }
    }
}

fn flags(flags: &[(bool, &str)], f: &mut Formatter) -> fmt::Result {
    flags.iter().filter(|(is_set, _)| *is_set).try_for_each(|(_, text)| f.write_str(text))
}

fn bit_list(name: &str, bits: u8, length: usize, f: &mut Formatter) -> fmt::Result {
    write!(f, " {name}:[{}", bits & 1)?;
    (1..length).try_for_each(|bit| write!(f, ",{}", bits >> bit & 1))?;
    f.write_str("]")
}

fn sdwa_modifiers(sdwa: Sdwa, row: &Row, f: &mut Formatter) -> fmt::Result {
    const SELECTS: [&str; 7] = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
    if row.format != Format::Vopc && !row.only_selects_source {
        let unused = ["PAD", "SEXT", "PRESERVE"][sdwa.dst_unused as usize];
        write!(f, " dst_sel:{} dst_unused:UNUSED_{unused}", SELECTS[sdwa.dst_sel as usize])?;
    }
    let sources = if row.format == Format::Vop1 { 1 } else { 2 };
    (0..sources).try_for_each(|source| write!(f, " src{source}_sel:{}", SELECTS[sdwa.src_sel[source] as usize]))
}

fn dpp_modifiers(dpp: Dpp, f: &mut Formatter) -> fmt::Result {
    match dpp.control {
        DppControl::QuadPerm(l) => write!(f, " quad_perm:[{},{},{},{}]", l & 3, l >> 2 & 3, l >> 4 & 3, l >> 6),
        DppControl::RowShl(n) => write!(f, " row_shl:{n}"),
        DppControl::RowShr(n) => write!(f, " row_shr:{n}"),
        DppControl::RowRor(n) => write!(f, " row_ror:{n}"),
        DppControl::WaveShl1 => f.write_str(" wave_shl:1"),
        DppControl::WaveRol1 => f.write_str(" wave_rol:1"),
        DppControl::WaveShr1 => f.write_str(" wave_shr:1"),
        DppControl::WaveRor1 => f.write_str(" wave_ror:1"),
        DppControl::RowMirror => f.write_str(" row_mirror"),
        DppControl::RowHalfMirror => f.write_str(" row_half_mirror"),
        DppControl::RowBcast15 => f.write_str(" row_bcast:15"),
        DppControl::RowBcast31 => f.write_str(" row_bcast:31"),
        DppControl::RowNewBcast(lane) => write!(f, " row_newbcast:{lane}"),
    }?;
    write!(f, " row_mask:{:#x} bank_mask:{:#x}", dpp.row_mask, dpp.bank_mask)?;
    flags(&[(dpp.bound_ctrl, " bound_ctrl:1")], f)
}
