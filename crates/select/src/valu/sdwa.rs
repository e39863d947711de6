//! Lets an instruction pick a byte or a half out of a source itself, in its SDWA form.

use wavelift_isa::{Feature, Format, Opcode, Row, Sdwa, Select, Type};
use wavelift_lir::{Op, Sign, Value};
use wavelift_mir::Arg;

use super::source::Source;
use crate::context::Context;
use crate::emitter::Emitter;

/// A field with more uses than this is extracted once, as SDWA makes each user longer.
const MOST_FIELD_USES: u32 = 2;

/// A byte or a half of a dword, extended.
#[derive(Clone, Copy)]
struct Field {
    dword: Value,
    select: Select,
    sign: Sign,
}

/// Replaces the sources that are fields by their dwords, if the instruction can then take its SDWA form.
pub fn fold_fields(out: &Emitter, opcode: Opcode, results: &[Arg], sources: &mut [Source]) -> Option<Sdwa> {
    let row = opcode.row();
    if !row.has_extended_forms || !out.context.processor.has(Feature::Sdwa) {
        return None;
    }
    let fields = [0, 1].map(|index| readable_field(out, row, sources.get(index)?));
    if fields.iter().all(Option::is_none) || !can_encode(out.context, row, results, sources) {
        return None;
    }
    let mut sdwa = Sdwa::default();
    for (index, (source, field)) in sources.iter_mut().zip(fields).enumerate() {
        let Some(field) = field else { continue };
        source.words[0] = field.dword;
        sdwa.src_sel[index] = field.select;
        sdwa.sext |= u8::from(field.sign == Sign::Signed) << index;
    }
    Some(sdwa)
}

/// The field that a source is, as this instruction must name it.
fn readable_field(out: &Emitter, row: &Row, source: &Source) -> Option<Field> {
    let field = field_of(out, source.words[0])?;
    let unextended = |select| Field { select, sign: Sign::Unsigned, ..field };
    match (source.ty, field.select) {
        _ if row.only_selects_source => unpacked_part(row, field.select).map(unextended),
        (Type::B32, _) => Some(field),
        (Type::F16, Select::Word1) => Some(unextended(Select::Word1)),
        _ => None,
    }
}

/// A conversion from 8-bit floats reads one byte for each result, and can select only a part of just that size.
fn unpacked_part(row: &Row, select: Select) -> Option<Select> {
    let reads_two_bytes = row.operands()[0].dwords == 2;
    match (select, reads_two_bytes) {
        (Select::Word0, false) => Some(Select::Byte0),
        (Select::Word1, false) => Some(Select::Byte2),
        (Select::Word0 | Select::Word1, true) | (_, false) => Some(select),
        (_, true) => None,
    }
}

/// The field of a VGPR that a value is, if folding it is likely to save the extraction.
fn field_of(out: &Emitter, value: Value) -> Option<Field> {
    let context = out.context;
    let (dword, offset, width, sign) = match context.definition(value)? {
        (Op::Extract { sign, offset, width }, &[dword]) => (dword, offset.into(), width.into(), sign),
        (Op::Shr(sign), &[dword, amount]) => {
            let amount = context.constant(amount)?;
            (dword, amount, 32 - (amount & 31), sign)
        }
        _ => return None,
    };
    let select = match (offset, width) {
        (0, 8) => Select::Byte0,
        (8, 8) => Select::Byte1,
        (16, 8) => Select::Byte2,
        (24, 8) => Select::Byte3,
        (0, 16) => Select::Word0,
        (16, 16) => Select::Word1,
        _ => return None,
    };
    // A sign-extending load gives the field with no extraction.
    let is_extracted = !out.share_a_register(value, dword);
    let has_few_uses = context.use_counts[value] <= MOST_FIELD_USES && context.homes[value] == out.block;
    (is_extracted && has_few_uses && !context.is_scalar(dword)).then_some(Field { dword, select, sign })
}

fn can_encode(context: &Context, row: &Row, results: &[Arg], sources: &[Source]) -> bool {
    let processor = context.processor;
    let takes_scalars = processor.has(Feature::SdwaScalars);
    let results_fit = match row.encoding(processor) {
        Some((Format::Vopc, _)) => takes_scalars,
        Some((Format::Vop1 | Format::Vop2, _)) => results.get(1).is_none_or(|&carry| carry == Arg::VCC),
        _ => false,
    };
    let source_fits = |source: &Source| match source.constant {
        _ if source.ty == Type::Mask => false,
        Some(bits) => takes_scalars && source.ty.is_inline(bits, processor),
        None => takes_scalars || !context.is_scalar(source.words[0]),
    };
    results_fit && !row.operands()[0].is_read && sources.iter().all(source_fits)
}
