//! Prints an instruction in LLVM's syntax, so that `llvm-mc` gives the bytes that our encoder does.

use std::fmt::{self, Formatter};

use crate::syntax::{self, Flag};
use crate::{
    AluCounter, AluDelay, AluDependency, CacheScope, Constant, Dpp, Dpp8, DppControl, FIRST_FLOAT_CODE, Feature, Field,
    Form, Format, Inst, Modifiers, Opcode, Operand, OperandInfo, Processor, Row, Sdwa, SymbolRef, Type, Waitcnt,
};

/// How labels and symbols are spelt.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    /// A label is this and its number.
    pub label_prefix: &'a str,
    /// By [`SymbolRef::symbol`].
    pub symbols: &'a [String],
}

impl Inst {
    /// The instruction as assembly, legal or not. Label 3 is `.L3`, and symbol 3 is `symbol3`.
    pub fn display(&self, processor: &Processor) -> impl fmt::Display {
        self.display_with(processor, Names { label_prefix: syntax::LABEL_PREFIX, symbols: &[] })
    }

    /// As [`Inst::display`], with `text` in the place of its label or symbol.
    pub fn display_naming(&self, processor: &Processor, text: &str) -> impl fmt::Display {
        let names = Names { label_prefix: "", symbols: &[] };
        fmt::from_fn(move |f| Printer { inst: self, processor, names, reference: Some(text) }.print(f))
    }

    /// As [`Inst::display`], with these names for its label or symbol.
    pub fn display_with(&self, processor: &Processor, names: Names) -> impl fmt::Display {
        fmt::from_fn(move |f| Printer { inst: self, processor, names, reference: None }.print(f))
    }
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    inst: &'a Inst,
    processor: &'a Processor,
    names: Names<'a>,
    /// Stands for any label or symbol.
    reference: Option<&'a str>,
}

impl Printer<'_> {
    fn print(&self, f: &mut Formatter) -> fmt::Result {
        if let Some([x, y]) = self.inst.halves() {
            Printer { inst: &x, ..*self }.half_of_pair(f)?;
            write!(f, " {} ", syntax::DUAL_SEPARATOR)?;
            return Printer { inst: &y, ..*self }.half_of_pair(f);
        }
        let inst = &self.inst.in_hardware_order(self.processor);
        let row = inst.row();
        f.write_str(inst.opcode.mnemonic(self.processor.generation))?;
        f.write_str(syntax::suffix(inst, self.processor))?;
        // An atomic that returns nothing has no result in its text, not even `off`.
        let lacks_result = inst.operands[0] == Operand::Off || inst.has_implied_result(self.processor);
        Printer { inst, ..*self }.operands(|info| !(lacks_result && info.field == Field::Dst), f)?;
        match row.format {
            Format::Mfma | Format::ScaledMfma => matrix_modifiers(inst, f),
            format if format.is_valu() => self.vector_modifiers(f),
            _ => self.memory_modifiers(f),
        }
    }

    fn half_of_pair(&self, f: &mut Formatter) -> fmt::Result {
        let mnemonic = self.inst.opcode.mnemonic(self.processor.generation);
        write!(f, "{}{}", syntax::DUAL_PREFIX, mnemonic.trim_start_matches("v_"))?;
        self.operands(|info| info.ty != Type::Mask, f)
    }

    fn operands(&self, is_shown: impl Fn(&OperandInfo) -> bool, f: &mut Formatter) -> fmt::Result {
        let mut separator = " ";
        for (index, info) in self.inst.row().operands().iter().enumerate().filter(|(_, info)| is_shown(info)) {
            f.write_str(separator)?;
            separator = ", ";
            self.modified_operand(index, info, f)?;
        }
        Ok(())
    }

    fn modified_operand(&self, index: usize, info: &OperandInfo, f: &mut Formatter) -> fmt::Result {
        let inst = self.inst;
        let has = |set: u8| info.field.source_number().is_some_and(|number| set >> number & 1 != 0);
        // Packed sources are negated by `neg_lo` instead, and matrices by `neg`.
        let neg = has(inst.mods.neg & !inst.usual_op_sel_hi()) && inst.row().matrix.is_none();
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
            Operand::Label(_) | Operand::Symbol(_) if let Some(text) = self.reference => f.write_str(text),
            Operand::Off if info.field == Field::Offset => self.scalar_offset(f),
            Operand::Off => f.write_str("off"),
            Operand::Reg(reg) if syntax::suffixed_halves(self.inst, self.processor) & info.field.op_sel_bit() != 0 => {
                let is_high = self.inst.mods.op_sel & info.field.op_sel_bit() != 0;
                write!(f, "{reg}{}", syntax::HALF_SUFFIXES[usize::from(is_high)])
            }
            Operand::Reg(reg) => fmt::Display::fmt(&reg.tuple(self.inst.dwords(index)), f),
            Operand::Const(bits) if info.field == Field::Imm16 => self.immediate(bits, info.ty, f),
            Operand::Const(bits) => self.constant(bits, info, f),
            Operand::Label(label) => write!(f, "{}{}", self.names.label_prefix, label.0),
            Operand::Symbol(symbol) => self.symbol(symbol, f),
        }
    }

    fn scalar_offset(&self, f: &mut Formatter) -> fmt::Result {
        let offset = self.inst.mods.offset / syntax::scalar_offset_unit(self.processor.generation);
        let sign = if offset < 0 { "-" } else { "" };
        write!(f, "{sign}{:#x}", offset.unsigned_abs())
    }

    fn immediate(&self, bits: u64, ty: Type, f: &mut Formatter) -> fmt::Result {
        let generation = self.processor.generation;
        match self.inst.as_waitcnt(generation) {
            Some(wait) if wait != Waitcnt::NONE && u64::from(wait.to_bits(generation)) == bits => counters(wait, f),
            _ if self.inst.opcode == Opcode::s_waitcnt_depctr => alu_counters(bits as u16, f),
            _ if self.inst.opcode == Opcode::s_delay_alu => alu_delay(bits as u16, f),
            _ if ty == Type::Target || self.inst.opcode == Opcode::s_barrier_wait => write!(f, "{}", bits as i16),
            _ if self.inst.row().format == Format::Sopp && self.inst.opcode != Opcode::s_waitcnt => write!(f, "{bits}"),
            _ => write!(f, "{bits:#x}"),
        }
    }

    fn constant(&self, bits: u64, info: &OperandInfo, f: &mut Formatter) -> fmt::Result {
        match self.inst.constant(info, bits, self.processor) {
            Some(Constant::Inline(code @ FIRST_FLOAT_CODE..)) => {
                f.write_str(syntax::inline_floats(info.ty)[usize::from(code - FIRST_FLOAT_CODE)])
            }
            Some(Constant::Inline(_)) => {
                let unused_bits = info.ty.constant_mask().leading_zeros();
                write!(f, "{}", (bits << unused_bits) as i64 >> unused_bits)
            }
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
            None => write!(f, "{}{}", syntax::SYMBOL_PREFIX, symbol.symbol)?,
        }
        spelt("", &syntax::RELOCATIONS, symbol.kind, f)?;
        if symbol.addend == 0 { Ok(()) } else { write!(f, "{:+}", symbol.addend) }
    }

    fn memory_modifiers(&self, f: &mut Formatter) -> fmt::Result {
        let row = self.inst.row();
        let mods = self.inst.mods;
        flags(syntax::ADDRESSING_FLAGS, mods, f)?;
        if row.format == Format::Smem {
            if self.inst.operand(Field::Offset) != Operand::Off && (mods.offset != 0 || mods.keep_literal) {
                f.write_str(" offset:")?;
                self.scalar_offset(f)?;
            }
        } else {
            if mods.offset != 0 {
                let name = if row.is_lds_pair() { "offset0" } else { "offset" };
                write!(f, " {name}:{}", mods.offset)?;
            }
            if mods.offset1 != 0 {
                write!(f, " offset1:{}", mods.offset1)?;
            }
        }
        flags(syntax::cache_flags(row.format, self.processor), mods, f)?;
        if self.processor.has(Feature::TemporalHints)
            && let Some(hint) = self.inst.access().and_then(|access| syntax::temporal_hint(access, &mods))
        {
            write!(f, " th:{hint}")?;
        }
        if mods.scope != CacheScope::default() {
            spelt(" scope:", &syntax::CACHE_SCOPES, mods.scope, f)?;
        }
        if self.inst.opcode.has_lds_bit() { write!(f, " {}", syntax::LDS_BIT) } else { Ok(()) }
    }

    fn vector_modifiers(&self, f: &mut Formatter) -> fmt::Result {
        let inst = self.inst;
        let mods = &inst.mods;
        let sources = syntax::listed_source_bits(inst);
        if mods.truth_table != 0 {
            write!(f, " bitop3:{:#x}", mods.truth_table)?;
        }
        if inst.row().swaps_rows {
            for (_, name) in syntax::ROW_SWAP_FLAGS.iter().filter(|(bit, _)| mods.op_sel & bit != 0) {
                write!(f, " {name}:1")?;
            }
        } else if mods.op_sel & !syntax::suffixed_halves(inst, self.processor) != 0 {
            self.op_sel(f)?;
        }
        if inst.op_sel_hi() != inst.usual_op_sel_hi() {
            bit_list("op_sel_hi", inst.op_sel_hi(), sources, f)?;
        }
        if mods.neg & inst.usual_op_sel_hi() != 0 {
            bit_list("neg_lo", mods.neg, sources, f)?;
        }
        if mods.neg_hi != 0 {
            bit_list("neg_hi", mods.neg_hi, sources, f)?;
        }
        if mods.clamp {
            f.write_str(" clamp")?;
        }
        spelt(" ", &syntax::OMODS, mods.omod, f)?;
        match inst.form {
            Form::Native | Form::Vop3 | Form::Dual(_) => Ok(()),
            Form::Sdwa(sdwa) => sdwa_modifiers(sdwa, inst.row(), f),
            Form::Dpp(dpp) | Form::Vop3Dpp(dpp) => dpp_modifiers(dpp, self.processor, f),
            Form::Dpp8(dpp8) | Form::Vop3Dpp8(dpp8) => dpp8_modifiers(dpp8, f),
        }
    }

    fn op_sel(&self, f: &mut Formatter) -> fmt::Result {
        let inst = self.inst;
        let op_sel = inst.mods.op_sel;
        if let Some(byte) = inst.selected_byte(self.processor) {
            return write!(f, " {}:{byte}", syntax::BYTE_SEL);
        } else if inst.row().wmma.is_some_and(|wmma| wmma.is_sparse) {
            return write!(f, " {}:{op_sel}", syntax::INDEX_KEY);
        }
        let has_high_addend = syntax::lists_addend(inst.row()) && op_sel & Modifiers::OP_SEL_RESULT != 0;
        let addend = if has_high_addend { syntax::ADDEND_BIT } else { 0 };
        bit_list("op_sel", op_sel | addend, syntax::listed_op_sel_bits(inst), f)
    }
}

/// Writes the prefix and the table's word for the value, or nothing if it has none.
fn spelt<T: PartialEq>(prefix: &str, table: &[(T, &'static str)], value: T, f: &mut Formatter) -> fmt::Result {
    syntax::spelling(table, value).map_or(Ok(()), |word| write!(f, "{prefix}{word}"))
}

fn counters(mut wait: Waitcnt, f: &mut Formatter) -> fmt::Result {
    let mut separator = "";
    for counter in &syntax::COUNTERS {
        if let Some(count) = (counter.field)(&mut wait) {
            write!(f, "{separator}{}({count})", counter.name)?;
            separator = " ";
        }
    }
    Ok(())
}

fn alu_counters(bits: u16, f: &mut Formatter) -> fmt::Result {
    if bits == AluCounter::NO_WAIT || bits & !AluCounter::NO_WAIT != 0 {
        return write!(f, "{bits:#x}");
    }
    let mut separator = "";
    for counter in AluCounter::ALL.iter().filter(|counter| counter.get(bits) < counter.limit) {
        write!(f, "{separator}{}({})", counter.name, counter.get(bits))?;
        separator = " ";
    }
    Ok(())
}

fn alu_delay(bits: u16, f: &mut Formatter) -> fmt::Result {
    let Some(delay) = AluDelay::from_bits(bits).filter(|_| bits != 0) else { return write!(f, "{bits}") };
    let dependency = |own| syntax::spelling(&AluDependency::ALL, own).filter(|_| own != AluDependency::None);
    let distance = (delay.distance != 0).then(|| AluDelay::DISTANCES[usize::from(delay.distance)]);
    let parts = [
        (syntax::DELAY_FIRST, dependency(delay.first)),
        (syntax::DELAY_DISTANCE, distance),
        (syntax::DELAY_SECOND, dependency(delay.second)),
    ];
    let mut separator = "";
    for (name, value) in parts.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        write!(f, "{separator}{name}({value})")?;
        separator = " | ";
    }
    Ok(())
}

fn flags(flags: &[Flag], mut mods: Modifiers, f: &mut Formatter) -> fmt::Result {
    for flag in flags {
        if *(flag.field)(&mut mods) {
            write!(f, " {}", flag.name)?;
        }
    }
    Ok(())
}

/// Writes those of `bits` that are in the mask `listed`.
fn bit_list(name: &str, bits: u8, listed: u8, f: &mut Formatter) -> fmt::Result {
    write!(f, " {name}:[")?;
    let mut separator = "";
    for bit in syntax::set_bits(listed) {
        write!(f, "{separator}{}", bits >> bit & 1)?;
        separator = ",";
    }
    f.write_str("]")
}

fn matrix_modifiers(inst: &Inst, f: &mut Formatter) -> fmt::Result {
    let mut mods = inst.mods;
    if mods.op_sel != 0 {
        bit_list("op_sel", mods.op_sel, syntax::MATRIX_LIST_BITS, f)?;
    }
    if inst.op_sel_hi() != 0 {
        bit_list("op_sel_hi", inst.op_sel_hi(), syntax::MATRIX_LIST_BITS, f)?;
    }
    for control in &syntax::MATRIX_CONTROLS {
        let value = *(control.field)(&mut mods);
        if value != 0 {
            write!(f, " {}:{value}", control.name)?;
        }
    }
    if mods.neg == 0 { Ok(()) } else { bit_list("neg", mods.neg, syntax::MATRIX_LIST_BITS, f) }
}

fn sdwa_modifiers(sdwa: Sdwa, row: &Row, f: &mut Formatter) -> fmt::Result {
    if syntax::has_result_select(row) {
        spelt(" dst_sel:", &syntax::SELECTS, sdwa.dst_sel, f)?;
        spelt(" dst_unused:", &syntax::UNUSED_BITS, sdwa.dst_unused, f)?;
    }
    spelt(" src0_sel:", &syntax::SELECTS, sdwa.src_sel[0], f)?;
    if row.format != Format::Vop1 {
        spelt(" src1_sel:", &syntax::SELECTS, sdwa.src_sel[1], f)?;
    }
    Ok(())
}

fn dpp_modifiers(dpp: Dpp, processor: &Processor, f: &mut Formatter) -> fmt::Result {
    let (name, number) = syntax::dpp_control(dpp.control, processor);
    write!(f, " {name}")?;
    if let DppControl::QuadPerm(lanes) = dpp.control {
        write!(f, ":[{},{},{},{}]", lanes & 3, lanes >> 2 & 3, lanes >> 4 & 3, lanes >> 6)?;
    } else if let Some(number) = number {
        write!(f, ":{number}")?;
    }
    write!(f, " row_mask:{:#x} bank_mask:{:#x}", dpp.row_mask, dpp.bank_mask)?;
    if dpp.bound_ctrl {
        f.write_str(" bound_ctrl:1")?;
    }
    fetch_inactive(dpp.fetch_inactive, f)
}

fn dpp8_modifiers(dpp8: Dpp8, f: &mut Formatter) -> fmt::Result {
    write!(f, " {}:", syntax::DPP8)?;
    for lane in 0..Dpp8::GROUP {
        write!(f, "{}{}", if lane == 0 { '[' } else { ',' }, dpp8.source_lane(lane))?;
    }
    f.write_str("]")?;
    fetch_inactive(dpp8.fetch_inactive, f)
}

fn fetch_inactive(is_on: bool, f: &mut Formatter) -> fmt::Result {
    if is_on { write!(f, " {}:1", syntax::FETCH_INACTIVE) } else { Ok(()) }
}
