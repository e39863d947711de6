//! Reads an instruction's operands: first as they are written, then as the types in its row see them.

use super::constants::{float_bits, integer_bits, leading_float, literal_bits};
use super::cursor::Cursor;
use super::error::{ParseError, ParseErrorKind};
use super::scope::{Role, Term};
use super::{immediates, registers};
use crate::{
    Class, Feature, Field, Form, Format, Illegal, Inst, MAX_OPERANDS, Opcode, Operand, OperandInfo, Processor, Reg,
    RegRange, Type, syntax,
};

#[derive(Clone, Copy)]
pub(super) struct WrittenOperand {
    column: usize,
    value: Value,
    neg: bool,
    abs: bool,
    sext: bool,
}

#[derive(Clone, Copy)]
enum Value {
    Off,
    Registers(RegRange),
    Half {
        range: RegRange,
        is_high: bool,
    },
    Term(Term),
    Float(f64),
    /// `lit(..)`: a literal, even where an inline constant would do.
    Literal(u32),
}

impl WrittenOperand {
    fn plain(value: Value, column: usize) -> Self {
        Self { column, value, neg: false, abs: false, sext: false }
    }

    pub fn column(&self) -> usize {
        self.column
    }
}

/// Fills in the operands of `inst`, and returns how each was written.
pub(super) fn read(
    cursor: &mut Cursor,
    inst: &mut Inst,
    processor: &Processor,
) -> Result<Vec<WrittenOperand>, ParseError> {
    let infos = inst.row().operands();
    let start = cursor.column();
    let mut operands = Vec::new();
    if inst.has_implied_result(processor) {
        operands.push(WrittenOperand::plain(Value::Registers(Reg::EXEC.tuple(inst.dwords(0))), start));
    }
    // Past the last operand, only a comma promises another.
    let mut has_comma = false;
    while (has_comma || operands.len() < infos.len() && !is_at_end(cursor)) && !is_at_modifier(cursor) {
        let column = cursor.column();
        let info = infos.get(operands.len());
        let parts = match info {
            Some(info) if info.field == Field::Imm16 => immediates::read(cursor, inst.opcode, processor)?,
            _ => None,
        };
        operands.push(match parts {
            Some(bits) => WrittenOperand::plain(Value::Term(Term::Integer(bits.into())), column),
            None => read_operand(cursor, info.map_or(Role::Source, role))?,
        });
        has_comma = cursor.eat(",") && operands.len() <= MAX_OPERANDS;
    }
    if inst.opcode == Opcode::s_endpgm && cursor.peek_word() == "0" {
        cursor.eat("0");
    }
    add_implied(&mut operands, inst, start);
    if operands.len() != infos.len() {
        let column = operands.get(infos.len()).map_or(cursor.column(), WrittenOperand::column);
        return Err(ParseErrorKind::OperandCount { expected: infos.len(), found: operands.len() }.at(column));
    }
    for (index, operand) in operands.iter().enumerate() {
        set_operand(inst, index, operand.value, processor).map_err(|cause| cause.at(operand.column))?;
        set_source_modifiers(inst, index, operand).map_err(|cause| cause.at(operand.column))?;
    }
    Ok(operands)
}

/// An [`Inst`] keeps only the first register of a tuple, so [`Inst::check`] cannot see a wrong width.
pub(super) fn check_widths(operands: &[WrittenOperand], inst: &Inst) -> Result<(), ParseError> {
    for (index, operand) in operands.iter().enumerate() {
        let (Value::Registers(range) | Value::Half { range, .. }) = operand.value else { continue };
        let expected = inst.dwords(index);
        // `null` or a read-only register has one name for every width. Where no register belongs, the check says so.
        if range.dwords != expected && expected != 0 && !range.first.is_read_only() && range.first != Reg::NULL {
            return Err(ParseErrorKind::Width { expected, found: range.dwords }.at(operand.column));
        }
    }
    Ok(())
}

fn role(info: &OperandInfo) -> Role {
    match info.field {
        _ if info.ty == Type::Target => Role::Target,
        Field::Imm16 | Field::Offset => Role::Integer,
        _ => Role::Source,
    }
}

fn is_at_end(cursor: &Cursor) -> bool {
    cursor.rest().is_empty() || cursor.rest().starts_with(syntax::DUAL_SEPARATOR)
}

fn is_at_modifier(cursor: &Cursor) -> bool {
    let after = cursor.after_word();
    after.starts_with(':') && !after.starts_with(syntax::DUAL_SEPARATOR) || syntax::is_bare_modifier(cursor.peek_word())
}

/// Adds the operands that may be left out.
fn add_implied(operands: &mut Vec<WrittenOperand>, inst: &Inst, column: usize) {
    let infos = inst.row().operands();
    let missing = infos.len().saturating_sub(operands.len());
    let masks = || infos.iter().enumerate().filter(|(_, info)| info.ty == Type::Mask && info.class == Class::Sgpr);
    if missing == 1 && infos[0].field == Field::Dst && infos[0].is_optional {
        // An atomic that returns nothing has no result in its text.
        operands.insert(0, WrittenOperand::plain(Value::Off, column));
    } else if missing == 1 && inst.row().format == Format::Smem && infos[operands.len()].is_optional {
        operands.push(WrittenOperand::plain(Value::Off, column));
    } else if missing > 0 && inst.form == Form::Native && masks().count() == missing && inst.row().result_count == 1 {
        // A short comparison or selection can only mean VCC.
        for (index, _) in masks() {
            operands.insert(index, WrittenOperand::plain(Value::Registers(Reg::VCC.tuple(inst.dwords(index))), column));
        }
    }
}

fn read_operand(cursor: &mut Cursor, role: Role) -> Result<WrittenOperand, ParseError> {
    let column = cursor.column();
    let sext = cursor.eat_call("sext");
    let neg_call = !sext && cursor.eat_call("neg");
    let minus = !neg_call && eat_negation(cursor);
    let abs_call = cursor.eat_call("abs");
    let bars = !abs_call && cursor.eat("|");
    let value = read_value(cursor, if bars { Role::IntegerInBars } else { role })?;
    if bars {
        cursor.expect('|')?;
    }
    for _ in 0..u8::from(abs_call) + u8::from(sext || neg_call) {
        cursor.expect(')')?;
    }
    Ok(WrittenOperand { column, value, neg: neg_call || minus, abs: abs_call || bars, sext })
}

/// Passes over a minus sign, unless it belongs to a number or an expression.
fn eat_negation(cursor: &mut Cursor) -> bool {
    let start = cursor.mark();
    let negates = cursor.eat("-")
        && (registers::is_next(cursor) || cursor.rest().starts_with('|') || cursor.peek_word() == "abs");
    if !negates {
        cursor.go_back(start);
    }
    negates
}

fn read_value(cursor: &mut Cursor, role: Role) -> Result<Value, ParseError> {
    if cursor.eat_call("lit") {
        let column = cursor.column();
        let integer: i64 = cursor.integer()?;
        cursor.expect(')')?;
        let dword = u32::try_from(integer).or(i32::try_from(integer).map(i32::cast_unsigned));
        dword.map(Value::Literal).map_err(|_| ParseErrorKind::OutOfRange.at(column))
    } else if role != Role::Target && registers::is_next(cursor) {
        let range = registers::read(cursor)?;
        Ok(registers::read_half(cursor).map_or(Value::Registers(range), |is_high| Value::Half { range, is_high }))
    } else if role != Role::Target && cursor.peek_word() == "off" {
        cursor.eat("off");
        Ok(Value::Off)
    } else if let Some((value, length)) = leading_float(cursor.rest()) {
        cursor.take(length);
        Ok(Value::Float(value))
    } else {
        cursor.term(role).map(Value::Term)
    }
}

fn set_operand(inst: &mut Inst, index: usize, value: Value, processor: &Processor) -> Result<(), ParseErrorKind> {
    let info = &inst.row().operands()[index];
    let is_scalar_offset = inst.row().format == Format::Smem && info.field == Field::Offset;
    let constant =
        |bits: Option<u64>| bits.map(Operand::Const).ok_or(ParseErrorKind::Illegal(Illegal::Constant(index)));
    inst.operands[index] = match value {
        Value::Off => Operand::Off,
        Value::Registers(range)
            if is_scalar_offset && range.first == Reg::NULL && processor.has(Feature::NullRegister) =>
        {
            Operand::Off
        }
        Value::Registers(range) => Operand::Reg(range.first),
        Value::Half { range, is_high } => {
            let bit = inst.row().half_operands & info.field.op_sel_bit();
            if bit == 0 || !range.first.is_vgpr() || !processor.has(Feature::True16) {
                return Err(ParseErrorKind::Illegal(Illegal::OperandKind(index)));
            }
            inst.mods.op_sel |= if is_high { bit } else { 0 };
            Operand::Reg(range.first)
        }
        Value::Term(Term::Label(label)) => Operand::Label(label),
        Value::Term(Term::Symbol(symbol)) => Operand::Symbol(symbol),
        Value::Term(Term::Integer(units)) if is_scalar_offset => {
            inst.mods.offset = scalar_offset(units, processor).ok_or(ParseErrorKind::OutOfRange)?;
            Operand::Off
        }
        Value::Term(Term::Integer(..0)) if is_unsigned_immediate(inst, info) => constant(None)?,
        Value::Term(Term::Integer(integer)) => constant(integer_bits(integer, info.ty, processor))?,
        Value::Float(value) => constant(float_bits(value, info.ty, processor))?,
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

fn is_unsigned_immediate(inst: &Inst, info: &OperandInfo) -> bool {
    info.ty == Type::Imm16 && inst.row().condition.is_some_and(|condition| !condition.signed)
}

/// The bytes that a scalar load's written offset stands for.
pub(super) fn scalar_offset(units: i64, processor: &Processor) -> Option<i32> {
    i32::try_from(units).ok()?.checked_mul(syntax::scalar_offset_unit(processor.generation))
}

fn set_source_modifiers(inst: &mut Inst, index: usize, operand: &WrittenOperand) -> Result<(), ParseErrorKind> {
    if !(operand.neg || operand.abs || operand.sext) {
        return Ok(());
    }
    let info = &inst.row().operands()[index];
    // The short forms have no source modifiers, but a constant can take its sign at once.
    let is_short = inst.form == Form::Native && inst.row().format.is_short_valu();
    let is_float = matches!((info.ty, operand.value), (Type::F16 | Type::F32, _) | (Type::F64, Value::Float(_)));
    if let Operand::Const(bits) = &mut inst.operands[index]
        && is_short
        && is_float
        && !operand.sext
    {
        let sign = info.ty.constant_mask() / 2 + 1;
        *bits &= if operand.abs { !sign } else { u64::MAX };
        *bits ^= if operand.neg { sign } else { 0 };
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
