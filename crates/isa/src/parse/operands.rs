//! Reads an instruction's operands: first as they are written, then as the types in its row see them.

use super::cursor::Cursor;
use super::error::{ParseError, ParseErrorKind};
use crate::{
    Constant, FIRST_FLOAT_CODE, Field, Form, Format, Illegal, Inst, Label, Opcode, Operand, OperandInfo, Processor,
    RegRange, SymbolRef, Type, Waitcnt, syntax,
};

#[derive(Clone, Copy)]
pub(super) struct WrittenOperand<'a> {
    column: usize,
    value: Value<'a>,
    neg: bool,
    abs: bool,
    sext: bool,
}

#[derive(Clone, Copy)]
enum Value<'a> {
    Off,
    Registers(RegRange),
    Integer(i128),
    Float(&'a str),
    /// `lit(..)`: a literal, even where an inline constant would do.
    Literal(u32),
    Label(Label),
    Symbol(SymbolRef),
}

impl<'a> WrittenOperand<'a> {
    fn plain(value: Value<'a>, column: usize) -> Self {
        Self { column, value, neg: false, abs: false, sext: false }
    }

    pub fn column(&self) -> usize {
        self.column
    }
}

/// Fills in the operands of `inst`, and returns how each was written.
pub(super) fn read<'a>(
    cursor: &mut Cursor<'a>,
    inst: &mut Inst,
    processor: &Processor,
) -> Result<Vec<WrittenOperand<'a>>, ParseError> {
    let infos = inst.row().operands();
    let start = cursor.column();
    let mut operands = Vec::new();
    if inst.opcode == Opcode::s_waitcnt && next_counter(cursor).is_some() {
        let bits = read_counters(cursor, processor)?.to_bits(processor.generation);
        operands.push(WrittenOperand::plain(Value::Integer(bits.into()), start));
    } else if !infos.is_empty() && !cursor.rest().is_empty() {
        operands.push(read_operand(cursor)?);
        while cursor.eat(",") {
            operands.push(read_operand(cursor)?);
        }
    }

    // An atomic that returns nothing has no result in its text.
    if operands.len() + 1 == infos.len() && infos[0].field == Field::Dst && infos[0].is_optional {
        operands.insert(0, WrittenOperand::plain(Value::Off, start));
    }
    if operands.len() != infos.len() {
        let column = operands.get(infos.len()).map_or(cursor.column(), WrittenOperand::column);
        return Err(ParseErrorKind::OperandCount { expected: infos.len(), found: operands.len() }.at(column));
    }
    for (index, (operand, info)) in operands.iter().zip(infos).enumerate() {
        set_operand(inst, index, operand.value, processor).map_err(|cause| cause.at(operand.column))?;
        set_source_modifiers(inst, info, operand).map_err(|cause| cause.at(operand.column))?;
    }
    Ok(operands)
}

/// An [`Inst`] keeps only the first register of a tuple, so [`Inst::check`] cannot see a wrong width.
pub(super) fn check_widths(operands: &[WrittenOperand], inst: &Inst) -> Result<(), ParseError> {
    for (index, operand) in operands.iter().enumerate() {
        let Value::Registers(range) = operand.value else { continue };
        let expected = inst.dwords(index);
        // A read-only register has one name for every width. Where no register belongs, the check says so.
        if range.dwords != expected && expected != 0 && !range.first.is_read_only() {
            return Err(ParseErrorKind::Width { expected, found: range.dwords }.at(operand.column));
        }
    }
    Ok(())
}

fn next_counter(cursor: &Cursor) -> Option<&'static syntax::Counter> {
    syntax::COUNTERS.iter().find(|counter| counter.name == cursor.peek_word())
}

fn read_counters(cursor: &mut Cursor, processor: &Processor) -> Result<Waitcnt, ParseError> {
    let mut wait = Waitcnt::NONE;
    let mut limits = Waitcnt::greatest(processor.generation);
    while let Some(counter) = next_counter(cursor) {
        if (counter.field)(&mut wait).is_some() {
            return Err(ParseErrorKind::Repeated(counter.name.to_owned()).at(cursor.column()));
        }
        cursor.eat(counter.name);
        cursor.expect('(')?;
        let limit = (counter.field)(&mut limits).unwrap_or(0);
        *(counter.field)(&mut wait) = Some(cursor.integer_up_to(limit)?);
        cursor.expect(')')?;
    }
    Ok(wait)
}

fn read_operand<'a>(cursor: &mut Cursor<'a>) -> Result<WrittenOperand<'a>, ParseError> {
    let column = cursor.column();
    let sext = cursor.eat("sext(");
    let neg_call = !sext && cursor.eat("neg(");
    // Before a digit, a minus sign belongs to the number.
    let minus = !neg_call && !starts_number(cursor.rest()) && cursor.eat("-");
    let abs = cursor.eat("|");
    let value = read_value(cursor)?;
    if minus && !abs && !matches!(value, Value::Registers(_)) {
        return Err(ParseErrorKind::Expected("a register or `|` after `-`").at(column));
    }
    if abs {
        cursor.expect('|')?;
    }
    if sext || neg_call {
        cursor.expect(')')?;
    }
    Ok(WrittenOperand { column, value, neg: neg_call || minus, abs, sext })
}

fn starts_number(text: &str) -> bool {
    text.strip_prefix('-').unwrap_or(text).starts_with(|first: char| first.is_ascii_digit())
}

fn read_value<'a>(cursor: &mut Cursor<'a>) -> Result<Value<'a>, ParseError> {
    if cursor.eat("lit(") {
        let dword = cursor.integer()?;
        cursor.expect(')')?;
        return Ok(Value::Literal(dword));
    }
    if starts_number(cursor.rest()) {
        let is_float = cursor.peek_word().contains('.');
        return if is_float { cursor.word("a float").map(Value::Float) } else { cursor.integer().map(Value::Integer) };
    }
    let column = cursor.column();
    let word = cursor.subscripted_word("an operand")?;
    if word == "off" {
        Ok(Value::Off)
    } else if let Ok(range) = word.parse() {
        Ok(Value::Registers(range))
    } else if let Some(number) = numbered(word, syntax::LABEL_PREFIX) {
        Ok(Value::Label(Label(number)))
    } else if let Some(symbol) = symbol(word) {
        let has_addend = cursor.eat("+") || cursor.rest().starts_with('-');
        let addend = if has_addend { cursor.integer()? } else { 0 };
        Ok(Value::Symbol(SymbolRef { addend, ..symbol }))
    } else {
        Err(ParseErrorKind::UnknownOperand(word.to_owned()).at(column))
    }
}

fn numbered(word: &str, prefix: &str) -> Option<u32> {
    word.strip_prefix(prefix)?.parse().ok()
}

fn symbol(word: &str) -> Option<SymbolRef> {
    let (name, relocation) = word.split_at(word.find('@')?);
    let symbol = numbered(name, syntax::SYMBOL_PREFIX)?;
    let kind = syntax::meaning(&syntax::RELOCATIONS, relocation)?;
    Some(SymbolRef { symbol, kind, addend: 0 })
}

fn set_operand(inst: &mut Inst, index: usize, value: Value, processor: &Processor) -> Result<(), ParseErrorKind> {
    let info = &inst.row().operands()[index];
    let is_scalar_offset = inst.row().format == Format::Smem && info.field == Field::Offset;
    let constant =
        |bits: Option<u64>| bits.map(Operand::Const).ok_or(ParseErrorKind::Illegal(Illegal::Constant(index)));
    inst.operands[index] = match value {
        Value::Off => Operand::Off,
        Value::Registers(range) => Operand::Reg(range.first),
        Value::Label(label) => Operand::Label(label),
        Value::Symbol(symbol) => Operand::Symbol(symbol),
        Value::Integer(units) if is_scalar_offset => {
            inst.mods.offset = scalar_offset(units, processor).ok_or(ParseErrorKind::OutOfRange)?;
            Operand::Off
        }
        Value::Integer(integer) => constant(integer_bits(integer, info.ty, processor))?,
        Value::Float(text) => constant(float_bits(text, info.ty, processor))?,
        Value::Literal(_) if info.field == Field::Imm16 || info.field == Field::Offset => {
            return Err(ParseErrorKind::Illegal(Illegal::Literal));
        }
        Value::Literal(dword) => {
            let bits = literal_bits(dword, info.ty, processor);
            inst.mods.keep_literal |=
                info.field != Field::Literal && bits.is_some_and(|bits| info.ty.is_inline(bits, processor));
            constant(bits)?
        }
    };
    Ok(())
}

/// The bytes that a scalar load's written offset stands for.
pub(super) fn scalar_offset(units: i128, processor: &Processor) -> Option<i32> {
    i32::try_from(units).ok()?.checked_mul(syntax::scalar_offset_unit(processor.generation))
}

/// An integer is the inline constant with those bits if there is one, and otherwise the contents of the literal.
fn integer_bits(integer: i128, ty: Type, processor: &Processor) -> Option<u64> {
    match ty {
        Type::Target => return i16::try_from(integer).ok().map(|distance| distance.cast_unsigned().into()),
        Type::Imm16 => return u16::try_from(integer).ok().map(u64::from),
        _ => {}
    }
    let mask = i128::from(ty.constant_mask());
    if integer > mask || integer < -(mask + 1) / 2 {
        return None;
    }
    let bits = (integer & mask) as u64;
    if ty.is_inline(bits, processor) { Some(bits) } else { literal_bits(bits.try_into().ok()?, ty, processor) }
}

fn literal_bits(dword: u32, ty: Type, processor: &Processor) -> Option<u64> {
    let fits = u64::from(dword) <= ty.constant_mask();
    ty.decode_constant(Constant::Literal(dword), processor).filter(|_| fits)
}

/// Only inline floats are written as floats.
fn float_bits(text: &str, ty: Type, processor: &Processor) -> Option<u64> {
    let position = syntax::inline_floats(ty).iter().position(|&float| float == text)?;
    ty.decode_constant(Constant::Inline(FIRST_FLOAT_CODE + position as u8), processor)
}

fn set_source_modifiers(inst: &mut Inst, info: &OperandInfo, operand: &WrittenOperand) -> Result<(), ParseErrorKind> {
    if !(operand.neg || operand.abs || operand.sext) {
        return Ok(());
    }
    // Packed sources are negated by `neg_lo` and `neg_hi` instead, and matrices by `neg`.
    let source = info.field.source_number().filter(|_| inst.usual_op_sel_hi() == 0 && inst.row().matrix.is_none());
    let source = source.ok_or(ParseErrorKind::Illegal(Illegal::Modifier))?;
    inst.mods.neg |= u8::from(operand.neg) << source;
    inst.mods.abs |= u8::from(operand.abs) << source;
    if operand.sext {
        let Form::Sdwa(sdwa) = &mut inst.form else { return Err(ParseErrorKind::Illegal(Illegal::Modifier)) };
        sdwa.sext |= 1 << source;
    }
    Ok(())
}
