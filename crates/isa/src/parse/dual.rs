//! Reads a dual-issue pair, such as `v_dual_mov_b32 v0, 0 :: v_dual_add_f32 v1, v2, v3`.

use super::cursor::Cursor;
use super::error::{ParseError, ParseErrorKind};
use super::{find_opcode, operands};
use crate::{DualOperation, Form, Illegal, Inst, Opcode, Processor, WaveSize, syntax};

pub(super) fn is_next(cursor: &Cursor) -> bool {
    cursor.rest().get(..syntax::DUAL_PREFIX.len()).is_some_and(|start| start.eq_ignore_ascii_case(syntax::DUAL_PREFIX))
}

/// The plain instruction that a half's mnemonic stands for.
pub(super) fn find_half(mnemonic: &str, processor: &Processor) -> Option<Opcode> {
    let plain = format!("v_{}", mnemonic.strip_prefix(syntax::DUAL_PREFIX)?);
    find_opcode(&plain, processor).filter(|&opcode| DualOperation::of(opcode).is_some())
}

pub(super) fn read(cursor: &mut Cursor, processor: &Processor, wave_size: WaveSize) -> Result<Inst, ParseError> {
    let column = cursor.column();
    let illegal = |cause| ParseErrorKind::Illegal(cause).at(column);
    if !processor.supports(Opcode::v_dual) {
        return Err(illegal(Illegal::Opcode));
    } else if wave_size != WaveSize::Wave32 {
        return Err(illegal(Illegal::WaveSize));
    }
    let x = read_half(cursor, processor)?;
    if !cursor.eat(syntax::DUAL_SEPARATOR) {
        return Err(ParseErrorKind::Expected("`::` and the other half of the pair").at(cursor.column()));
    }
    let y = read_half(cursor, processor)?;
    if !cursor.rest().is_empty() {
        return Err(ParseErrorKind::Expected("the end of the instruction").at(cursor.column()));
    }
    Inst::from_halves([x, y], processor).map_err(illegal)
}

fn read_half(cursor: &mut Cursor, processor: &Processor) -> Result<Inst, ParseError> {
    let column = cursor.column();
    let written = cursor.word("an instruction")?;
    let opcode = find_half(&written.to_ascii_lowercase(), processor)
        .ok_or_else(|| ParseErrorKind::UnknownInstruction(written.to_owned()).at(column))?;
    let mut half = Inst { form: Form::Native, wave_size: WaveSize::Wave32, ..Inst::new(opcode, &[]) };
    let operands = operands::read(cursor, &mut half, processor)?;
    operands::check_widths(&operands, &half).map(|()| half)
}
