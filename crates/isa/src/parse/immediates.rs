//! Reads the 16-bit immediates that are written by their parts, such as `vmcnt(0)` and `hwreg(HW_REG_MODE, 0, 4)`.

use super::cursor::Cursor;
use super::error::{ParseError, ParseErrorKind};
use crate::{
    AluCounter, AluDelay, AluDependency, HardwareField, HardwareRegister, INDEXED_OPERANDS, Message, Opcode, Processor,
    Swizzle, Waitcnt, syntax,
};

/// Ends the name of a counter whose count is cut down to its limit.
const SATURATING: &str = "_sat";

/// The immediate operand of `opcode`, if it is written by its parts.
pub(super) fn read(cursor: &mut Cursor, opcode: Opcode, processor: &Processor) -> Result<Option<u16>, ParseError> {
    use Opcode::*;
    let bits = match opcode {
        s_waitcnt if next_counter(cursor).is_some() => return read_counters(cursor, processor).map(Some),
        s_getreg_b32 | s_setreg_b32 | s_setreg_imm32_b32 if cursor.eat_call("hwreg") => read_field(cursor, processor)?,
        s_waitcnt_depctr if next_alu_counter(cursor).is_some() => return read_alu_counters(cursor).map(Some),
        s_delay_alu if cursor.peek_word().starts_with("inst") => return read_delay(cursor).map(Some),
        s_sendmsg | s_sendmsghalt | s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64 if cursor.eat_call("sendmsg") => {
            read_message(cursor, processor)?
        }
        s_set_gpr_idx_on if cursor.eat_call("gpr_idx") => read_indexed_operands(cursor)?,
        _ => return Ok(None),
    };
    cursor.expect(')')?;
    Ok(Some(bits))
}

fn next_counter(cursor: &Cursor) -> Option<&'static syntax::Counter> {
    syntax::COUNTERS.iter().find(|counter| counter.name == cursor.peek_word().trim_end_matches(SATURATING))
}

fn read_counters(cursor: &mut Cursor, processor: &Processor) -> Result<u16, ParseError> {
    let mut wait = Waitcnt::NONE;
    let mut limits = Waitcnt::greatest(processor.generation);
    while !cursor.rest().is_empty() {
        let column = cursor.column();
        let counter = next_counter(cursor).ok_or(ParseErrorKind::Expected("vmcnt, expcnt or lgkmcnt").at(column))?;
        if (counter.field)(&mut wait).is_some() {
            return Err(ParseErrorKind::Repeated(counter.name.to_owned()).at(column));
        }
        let saturates = cursor.word("a counter")?.ends_with(SATURATING);
        cursor.expect('(')?;
        let limit = (counter.field)(&mut limits).unwrap_or(0);
        let count =
            if saturates { cursor.integer::<u64>()?.min(limit.into()) as u8 } else { cursor.integer_up_to(limit)? };
        *(counter.field)(&mut wait) = Some(count);
        cursor.expect(')')?;
        let _ = cursor.eat("&") || cursor.eat(",");
    }
    Ok(wait.to_bits(processor.generation))
}

fn next_alu_counter(cursor: &Cursor) -> Option<AluCounter> {
    AluCounter::ALL.into_iter().find(|counter| counter.name == cursor.peek_word())
}

fn read_alu_counters(cursor: &mut Cursor) -> Result<u16, ParseError> {
    let mut bits = AluCounter::NO_WAIT;
    let mut seen = Vec::new();
    while !cursor.rest().is_empty() {
        let column = cursor.column();
        let counter = next_alu_counter(cursor).ok_or(ParseErrorKind::Expected("a `depctr_` counter").at(column))?;
        if seen.contains(&counter) {
            return Err(ParseErrorKind::Repeated(counter.name.to_owned()).at(column));
        }
        seen.push(counter);
        cursor.eat(counter.name);
        cursor.expect('(')?;
        bits = counter.set(bits, cursor.integer_up_to(counter.limit)?);
        cursor.expect(')')?;
        let _ = cursor.eat("&") || cursor.eat(",");
    }
    Ok(bits)
}

fn read_delay(cursor: &mut Cursor) -> Result<u16, ParseError> {
    let dependency = |cursor: &mut Cursor| read_name(cursor, |name| syntax::meaning(&AluDependency::ALL, name));
    let mut delay = AluDelay::default();
    loop {
        if cursor.eat_call(syntax::DELAY_FIRST) {
            delay.first = dependency(cursor)?;
        } else if cursor.eat_call(syntax::DELAY_SECOND) {
            delay.second = dependency(cursor)?;
        } else if cursor.eat_call(syntax::DELAY_DISTANCE) {
            delay.distance =
                read_name(cursor, |name| AluDelay::DISTANCES.iter().position(|known| *known == name))? as u8;
        } else {
            return Err(ParseErrorKind::Expected("instid0, instskip or instid1").at(cursor.column()));
        }
        cursor.expect(')')?;
        if !cursor.eat("|") {
            return Ok(delay.to_bits().expect("every part has a name"));
        }
    }
}

/// Reads a word, and looks it up.
fn read_name<T>(cursor: &mut Cursor, find: impl FnOnce(&str) -> Option<T>) -> Result<T, ParseError> {
    let column = cursor.column();
    let word = cursor.word("a name")?;
    find(word).ok_or_else(|| ParseErrorKind::UnknownName(word.to_owned()).at(column))
}

fn read_field(cursor: &mut Cursor, processor: &Processor) -> Result<u16, ParseError> {
    let register = if cursor.peek_word().starts_with("HW_REG_") {
        read_name(cursor, |name| HardwareRegister::named(name, processor))?
    } else {
        HardwareRegister::numbered(cursor.integer_up_to(HardwareRegister::GREATEST_NUMBER)?)
    };
    if !cursor.eat(",") {
        return Ok(HardwareField::new(register, 0, 32).0);
    }
    let offset = cursor.integer_up_to(31)?;
    cursor.expect(',')?;
    let width = cursor.integer_where(|width| (1..=32).contains(&width))?;
    Ok(HardwareField::unchecked(register, offset.into(), width.into()).0)
}

fn read_message(cursor: &mut Cursor, processor: &Processor) -> Result<u16, ParseError> {
    let mut messages = Message::of(processor.generation);
    let (number, operations) = if cursor.peek_word().starts_with("MSG_") {
        let message = read_name(cursor, |name| messages.find(|message| message.name == name))?;
        if !message.operations.is_empty() && !cursor.rest().starts_with(',') {
            return Err(ParseErrorKind::Expected("`,` and the message's operation").at(cursor.column()));
        }
        (message.number, message.operations)
    } else {
        let number = cursor.integer_up_to(Message::greatest_number(processor.generation))?.into();
        (number, messages.find(|message| message.number == number).map_or(&[][..], |message| message.operations))
    };
    let operation = if !cursor.eat(",") {
        0
    } else if cursor.peek_word().contains("_OP_") {
        read_name(cursor, |name| operations.iter().find(|(known, _)| *known == name))?.1
    } else {
        cursor.integer_up_to(Message::GREATEST_OPERATION)?.into()
    };
    let stream = if cursor.eat(",") { cursor.integer_up_to(Message::GREATEST_STREAM)? } else { 0 };
    Ok(Message::bits(number, operation, stream.into()))
}

fn read_indexed_operands(cursor: &mut Cursor) -> Result<u16, ParseError> {
    let mut bits = 0;
    while !cursor.rest().starts_with(')') {
        if bits != 0 {
            cursor.expect(',')?;
        }
        bits |= 1 << read_name(cursor, |name| INDEXED_OPERANDS.iter().position(|known| *known == name))?;
    }
    Ok(bits)
}

/// Reads what follows `swizzle(`, and the closing bracket.
pub(super) fn read_swizzle(cursor: &mut Cursor, processor: &Processor) -> Result<u16, ParseError> {
    const ALL: u8 = Swizzle::LANE_MASK;
    fn argument(cursor: &mut Cursor, is_allowed: impl Fn(u8) -> bool) -> Result<u8, ParseError> {
        cursor.expect(',')?;
        cursor.integer_where(is_allowed)
    }
    let is_group = |lanes: u8| lanes.is_power_of_two() && (2..=ALL + 1).contains(&lanes);
    let column = cursor.column();
    let mode = cursor.word("the kind of swizzle")?;
    let unknown = || ParseErrorKind::UnknownName(mode.to_owned()).at(column);
    let swizzle = match mode {
        "QUAD_PERM" => {
            let add_lane = |lanes, shift| Ok(lanes | argument(cursor, |lane| lane < 4)? << shift);
            Swizzle::Quad([0, 2, 4, 6].into_iter().try_fold(0, add_lane)?)
        }
        "BITMASK_PERM" => read_bit_pattern(cursor)?,
        "BROADCAST" => {
            let group = argument(cursor, is_group)?;
            Swizzle::Masks { and: ALL + 1 - group, or: argument(cursor, |lane| lane < group)?, xor: 0 }
        }
        "SWAP" => Swizzle::Masks { and: ALL, or: 0, xor: argument(cursor, |lanes| is_group(lanes.saturating_mul(2)))? },
        "REVERSE" => Swizzle::Masks { and: ALL, or: 0, xor: argument(cursor, is_group)? - 1 },
        "FFT" => Swizzle::Fft(argument(cursor, |mask| mask <= ALL)?),
        "ROTATE" => {
            let is_right = argument(cursor, |direction| direction <= 1)? == 1;
            Swizzle::Rotate { is_right, lanes: argument(cursor, |lanes| lanes <= ALL)? }
        }
        _ => return Err(unknown()),
    };
    cursor.expect(')')?;
    if swizzle.exists_in(processor.generation) { Ok(swizzle.to_bits()) } else { Err(unknown()) }
}

/// Reads `,"01pip"`: for each bit of the lane's number, whether it is cleared, set, preserved or inverted.
fn read_bit_pattern(cursor: &mut Cursor) -> Result<Swizzle, ParseError> {
    cursor.expect(',')?;
    cursor.expect('"')?;
    let pattern = cursor.peek_word();
    if pattern.len() != 5 || !pattern.chars().all(|letter| "01pi".contains(letter)) {
        return Err(ParseErrorKind::Expected("five of 0, 1, p and i").at(cursor.column()));
    }
    cursor.eat(pattern);
    cursor.expect('"')?;
    let mask = |letters: &str| pattern.chars().fold(0, |mask, letter| mask << 1 | u8::from(letters.contains(letter)));
    Ok(Swizzle::Masks { and: mask("pi"), or: mask("1"), xor: mask("i") })
}
