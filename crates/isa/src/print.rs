//! Prints an instruction in LLVM's syntax, so that `llvm-mc` gives the bytes that our encoder does.

mod immediates;
mod modifiers;

use std::fmt::{self, Formatter};

use crate::syntax;
use crate::{Constant, FIRST_FLOAT_CODE, Field, Form, Inst, Operand, OperandInfo, Processor, SymbolRef, Type};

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
        f.write_str(inst.opcode.mnemonic(self.processor.generation))?;
        f.write_str(syntax::suffix(inst, self.processor))?;
        // An atomic that returns nothing has no result in its text, not even `off`.
        let lacks_result = inst.operands[0] == Operand::Off || inst.has_implied_result(self.processor);
        Printer { inst, ..*self }.operands(|info| !(lacks_result && info.field == Field::Dst), f)?;
        self.modifiers(f)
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
}

/// Writes the prefix and the table's word for the value, or nothing if it has none.
fn spelt<T: PartialEq>(prefix: &str, table: &[(T, &'static str)], value: T, f: &mut Formatter) -> fmt::Result {
    syntax::spelling(table, value).map_or(Ok(()), |word| write!(f, "{prefix}{word}"))
}
