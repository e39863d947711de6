//! Reads the modifiers that follow an instruction's operands, up to the end of the line.

use super::cursor::Cursor;
use super::error::{ParseError, ParseErrorKind};
use super::immediates::read_swizzle;
use super::operands::scalar_offset;
use crate::{
    Dpp, Dpp8, DppControl, Feature, Field, Form, Format, Inst, Omod, Opcode, Operand, Processor, Sdwa, TemporalHint,
    syntax,
};

/// The name of what a modifier has set, or `None` if the modifier is not of the kind that was tried.
///
/// Modifiers that exclude each other, such as `mul:2` and `div:2`, set the same thing.
type Setting<'a> = Option<&'a str>;

const DPP_CONTROL: &str = "dpp_ctrl";

pub(super) fn read(cursor: &mut Cursor, inst: &mut Inst, processor: &Processor) -> Result<(), ParseError> {
    let mut settings = Vec::new();
    while !cursor.rest().is_empty() {
        let column = cursor.column();
        let name = cursor.word("a modifier or the end of the instruction")?;
        let setting = if inst.row().matrix.is_some() {
            read_matrix_modifier(name, cursor, inst)?
        } else if inst.row().format.is_valu() {
            read_vector_modifier(name, cursor, inst, processor)?
        } else {
            read_memory_modifier(name, cursor, inst, processor)?
        };
        let setting = setting.ok_or_else(|| ParseErrorKind::UnknownModifier(name.to_owned()).at(column))?;
        if settings.contains(&setting) {
            return Err(ParseErrorKind::Repeated(name.to_owned()).at(column));
        }
        settings.push(setting);
        cursor.eat(",");
    }
    if inst.form.crosses_lanes() && !settings.contains(&DPP_CONTROL) {
        return Err(ParseErrorKind::Expected("a DPP control, such as `row_shr:1`").at(cursor.column()));
    }
    Ok(())
}

fn read_memory_modifier<'a>(
    name: &'a str,
    cursor: &mut Cursor,
    inst: &mut Inst,
    processor: &Processor,
) -> Result<Setting<'a>, ParseError> {
    let row = inst.row();
    match name {
        // Without an SGPR offset, a scalar load may have its immediate as the last operand.
        "offset" if row.format == Format::Smem && inst.mods.offset != 0 => return Ok(None),
        "offset" if row.format == Format::Smem => {
            let column = after_colon(cursor)?.column();
            let offset = scalar_offset(cursor.integer()?, processor);
            inst.mods.offset = offset.ok_or(ParseErrorKind::OutOfRange.at(column))?;
            inst.mods.keep_literal = inst.mods.offset == 0
                && inst.operand(Field::Offset) != Operand::Off
                && !processor.has(Feature::NullRegister);
        }
        syntax::LDS_BIT if inst.opcode.has_lds_bit() => {}
        "scope" if processor.has(Feature::TemporalHints) => {
            inst.mods.scope = read_choice(cursor, &syntax::CACHE_SCOPES)?
        }
        "th" if processor.has(Feature::TemporalHints) => read_temporal_hint(cursor, inst)?,
        "offset" if !row.is_lds_pair() => {
            let is_swizzle = after_colon(cursor)
                .map(|cursor| inst.opcode == Opcode::ds_swizzle_b32 && cursor.eat_call("swizzle"))?;
            inst.mods.offset = if is_swizzle { read_swizzle(cursor, processor)?.into() } else { cursor.integer()? };
        }
        "offset0" if row.is_lds_pair() => inst.mods.offset = after_colon(cursor)?.integer()?,
        "offset1" if row.is_lds_pair() => inst.mods.offset1 = after_colon(cursor)?.integer()?,
        _ => {
            let mut flags = syntax::ADDRESSING_FLAGS.iter().chain(syntax::cache_flags(row.format, processor));
            let positive = name.strip_prefix(syntax::NEGATION).unwrap_or(name);
            let Some(flag) = flags.find(|flag| flag.name == positive) else { return Ok(None) };
            *(flag.field)(&mut inst.mods) = positive == name;
            return Ok(Some(positive));
        }
    }
    Ok(Some(name))
}

fn read_temporal_hint(cursor: &mut Cursor, inst: &mut Inst) -> Result<(), ParseError> {
    let column = after_colon(cursor)?.column();
    let word = cursor.word("a temporal hint")?;
    let mut hints = inst.access().into_iter().flat_map(TemporalHint::of);
    let own = hints.find(|(.., name)| *name == word).map(|&(hint, ..)| hint);
    let returning = syntax::meaning(&syntax::RETURNING_HINTS, word);
    let hint = own.or(returning).or(syntax::meaning(&syntax::BYPASS_HINTS, word));
    inst.mods.temporal_hint = hint.ok_or_else(|| ParseErrorKind::UnknownValue(word.to_owned()).at(column))?;
    inst.mods.glc = returning.is_some();
    Ok(())
}

/// Reads `:[..]`, which adds to the halves that the operands have named.
fn read_op_sel(cursor: &mut Cursor, inst: &mut Inst) -> Result<(), ParseError> {
    let bits = read_list(cursor, syntax::set_bits(syntax::listed_op_sel_bits(inst)))?;
    inst.mods.op_sel |= if syntax::lists_addend(inst.row()) { bits & !syntax::ADDEND_BIT } else { bits };
    Ok(())
}

fn read_vector_modifier<'a>(
    name: &'a str,
    cursor: &mut Cursor,
    inst: &mut Inst,
    processor: &Processor,
) -> Result<Setting<'a>, ParseError> {
    let sources = syntax::listed_source_bits(inst);
    let is_packed = inst.usual_op_sel_hi() != 0;
    match name {
        _ if inst.row().swaps_rows => {
            let Some(bit) = syntax::meaning(&syntax::ROW_SWAP_FLAGS, name) else { return Ok(None) };
            inst.mods.op_sel |= read_choice(cursor, &[(0, "0"), (bit, "1")])?;
        }
        "bitop3" if inst.row().takes_truth_table => inst.mods.truth_table = after_colon(cursor)?.integer()?,
        "op_sel" => read_op_sel(cursor, inst)?,
        syntax::INDEX_KEY if inst.row().wmma.is_some_and(|wmma| wmma.is_sparse) => {
            inst.mods.op_sel = after_colon(cursor)?.integer()?;
        }
        syntax::BYTE_SEL if let Some([low, high]) = inst.byte_bits().filter(|_| processor.has(Feature::True16)) => {
            inst.mods.op_sel = [0, low, high, low | high][usize::from(after_colon(cursor)?.integer_up_to(3)?)];
        }
        "op_sel_hi" => {
            let bits = read_list(cursor, syntax::set_bits(sources))?;
            inst.mods.op_sel_hi = (bits != inst.usual_op_sel_hi()).then_some(bits);
        }
        "neg_lo" if is_packed => inst.mods.neg = read_list(cursor, syntax::set_bits(sources))?,
        "neg_hi" if is_packed => inst.mods.neg_hi = read_list(cursor, syntax::set_bits(sources))?,
        "clamp" => inst.mods.clamp = true,
        "mul" | "div" => {
            let column = after_colon(cursor)?.column();
            let factor: i64 = cursor.integer()?;
            let omod =
                syntax::meaning(&syntax::OMODS, &format!("{name}:{factor}")).or((factor == 1).then_some(Omod::None));
            inst.mods.omod = omod.ok_or_else(|| ParseErrorKind::UnknownValue(factor.to_string()).at(column))?;
            return Ok(Some("omod"));
        }
        _ => {
            return match &mut inst.form {
                Form::Native | Form::Vop3 | Form::Dual(_) => Ok(None),
                Form::Sdwa(sdwa) => read_sdwa_modifier(name, cursor, sdwa),
                Form::Dpp(dpp) | Form::Vop3Dpp(dpp) => read_dpp_modifier(name, cursor, dpp, processor),
                Form::Dpp8(dpp8) | Form::Vop3Dpp8(dpp8) => read_dpp8_modifier(name, cursor, dpp8),
            };
        }
    }
    Ok(Some(name))
}

fn read_matrix_modifier<'a>(name: &'a str, cursor: &mut Cursor, inst: &mut Inst) -> Result<Setting<'a>, ParseError> {
    let positions = syntax::set_bits(syntax::MATRIX_LIST_BITS);
    match name {
        "op_sel" => inst.mods.op_sel = read_list(cursor, positions)?,
        "op_sel_hi" => inst.mods.op_sel_hi = Some(read_list(cursor, positions)?).filter(|&bits| bits != 0),
        "neg" => inst.mods.neg = read_list(cursor, positions)?,
        _ => {
            let Some(control) = syntax::MATRIX_CONTROLS.iter().find(|control| control.name == name) else {
                return Ok(None);
            };
            *(control.field)(&mut inst.mods) = after_colon(cursor)?.integer_up_to(control.greatest)?;
        }
    }
    Ok(Some(name))
}

fn read_sdwa_modifier<'a>(name: &'a str, cursor: &mut Cursor, sdwa: &mut Sdwa) -> Result<Setting<'a>, ParseError> {
    match name {
        syntax::DST_SEL => sdwa.dst_sel = read_choice(cursor, &syntax::SELECTS)?,
        syntax::DST_UNUSED => sdwa.dst_unused = read_choice(cursor, &syntax::UNUSED_BITS)?,
        syntax::SRC0_SEL => sdwa.src_sel[0] = read_choice(cursor, &syntax::SELECTS)?,
        syntax::SRC1_SEL => sdwa.src_sel[1] = read_choice(cursor, &syntax::SELECTS)?,
        _ => return Ok(None),
    }
    Ok(Some(name))
}

fn read_dpp8_modifier<'a>(name: &'a str, cursor: &mut Cursor, dpp8: &mut Dpp8) -> Result<Setting<'a>, ParseError> {
    match name {
        syntax::FETCH_INACTIVE => dpp8.fetch_inactive = after_colon(cursor)?.integer_up_to(1)? == 1,
        syntax::DPP8 => {
            after_colon(cursor)?;
            let mut bits = 0;
            for lane in 0..Dpp8::GROUP {
                cursor.expect(if lane == 0 { '[' } else { ',' })?;
                bits |= u32::from(cursor.integer_up_to(Dpp8::GROUP as u8 - 1)?) << (3 * lane);
            }
            cursor.expect(']')?;
            *dpp8 = Dpp8::from_bits(bits, dpp8.fetch_inactive);
            return Ok(Some(DPP_CONTROL));
        }
        _ => return Ok(None),
    }
    Ok(Some(name))
}

fn read_dpp_modifier<'a>(
    name: &'a str,
    cursor: &mut Cursor,
    dpp: &mut Dpp,
    processor: &Processor,
) -> Result<Setting<'a>, ParseError> {
    match name {
        syntax::FETCH_INACTIVE => dpp.fetch_inactive = after_colon(cursor)?.integer_up_to(1)? == 1,
        "row_mask" => dpp.row_mask = after_colon(cursor)?.integer_up_to(0xF)?,
        "bank_mask" => dpp.bank_mask = after_colon(cursor)?.integer_up_to(0xF)?,
        // Older assemblers wrote 0, for the value that a missing lane gives.
        "bound_ctrl" => dpp.bound_ctrl = after_colon(cursor)?.integer_up_to(1).map(|_| true)?,
        _ => {
            let Some(control) = read_dpp_control(name, cursor, processor)? else { return Ok(None) };
            dpp.control = control;
            return Ok(Some(DPP_CONTROL));
        }
    }
    Ok(Some(name))
}

/// One of the controls that have this name.
pub(super) fn dpp_control_named(name: &str, processor: &Processor) -> Option<DppControl> {
    DppControl::all().find(|&control| syntax::dpp_control(control, processor).0 == name)
}

fn read_dpp_control(name: &str, cursor: &mut Cursor, processor: &Processor) -> Result<Option<DppControl>, ParseError> {
    let Some(example) = dpp_control_named(name, processor) else { return Ok(None) };
    if let DppControl::QuadPerm(_) = example {
        let column = cursor.column();
        let (lanes, count) = read_elements(cursor, [0, 2, 4, 6], 3)?;
        let control = (count == 4).then_some(DppControl::QuadPerm(lanes));
        return control.map(Some).ok_or(ParseErrorKind::Expected("four lanes").at(column));
    }
    if syntax::dpp_control(example, processor) == (name, None) {
        return Ok(Some(example));
    }
    let column = after_colon(cursor)?.column();
    let number = cursor.integer()?;
    let control = DppControl::all().find(|&control| syntax::dpp_control(control, processor) == (name, Some(number)));
    control.map(Some).ok_or(ParseErrorKind::OutOfRange.at(column))
}

fn after_colon<'c, 'a>(cursor: &'c mut Cursor<'a>) -> Result<&'c mut Cursor<'a>, ParseError> {
    cursor.expect(':')?;
    Ok(cursor)
}

/// Reads `:WORD`, with a word from the table.
fn read_choice<T: Copy>(cursor: &mut Cursor, table: &[(T, &str)]) -> Result<T, ParseError> {
    let column = after_colon(cursor)?.column();
    let word = cursor.word("the modifier's value")?;
    syntax::meaning(table, word).ok_or_else(|| ParseErrorKind::UnknownValue(word.to_owned()).at(column))
}

/// Reads `:[0,1,..]` into the bits at these positions. Bits that are left out at the end are clear.
fn read_list(cursor: &mut Cursor, positions: impl IntoIterator<Item = u8>) -> Result<u8, ParseError> {
    read_elements(cursor, positions, 1).map(|(packed, _)| packed)
}

/// Reads `:[a,b,..]`, packs each element at its bit position, and counts them. Any further ones must be zero.
fn read_elements(
    cursor: &mut Cursor,
    positions: impl IntoIterator<Item = u8>,
    greatest: u8,
) -> Result<(u8, usize), ParseError> {
    const LONGEST: usize = 4;
    after_colon(cursor)?.expect('[')?;
    let mut positions = positions.into_iter();
    let mut packed = 0;
    let mut count = 0;
    while count == 0 || count < LONGEST && cursor.eat(",") {
        packed |= match positions.next() {
            Some(position) => cursor.integer_up_to(greatest)? << position,
            None => cursor.integer_up_to(0)?,
        };
        count += 1;
    }
    cursor.expect(']')?;
    Ok((packed, count))
}
