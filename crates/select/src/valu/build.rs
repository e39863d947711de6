//! Gives each source of a vector instruction an operand.
//!
//! Ensures that the instruction keeps to the processor's constant-bus limit, and has a literal only if one of its
//! forms takes one.

use smallvec::SmallVec;
use wavelift_isa::{self as isa, Class, Constant, Feature, Format, Modifiers, Opcode, Type};
use wavelift_lir::Value;
use wavelift_mir::{self as mir, Arg, File};

use super::constant_bus::ConstantBus;
use super::source::Source;
use super::{halves, packed, sdwa};
use crate::context::Context;
use crate::emitter::{Emitter, constant_arg};

/// A literal with this many uses is likely to be in an SGPR already.
const COMMON_LITERAL_USES: u32 = 8;

/// Emits an instruction. `values` has the dwords and masks of its sources, in the row's order.
pub fn emit(out: &mut Emitter, opcode: Opcode, results: &[Arg], values: &[Value]) {
    let inst = build(out, opcode, results, values, Modifiers::default());
    out.push(inst);
}

/// Like [`emit`], but emits only the copies that the instruction needs, and returns it.
pub fn build(out: &mut Emitter, opcode: Opcode, results: &[Arg], values: &[Value], mut mods: Modifiers) -> mir::Inst {
    let context = out.context;
    let row = opcode.row();
    let infos = &row.operands()[results.len()..];
    // The field of `abs` holds the second result, where there is one.
    let allows_abs = results.len() == 1;
    let is_packed = row.format == Format::Vop3p && !row.is_dot;
    let mut sources = SmallVec::<[Source; 3]>::new();
    let mut rest = values;
    for (index, info) in infos.iter().enumerate() {
        let words;
        (words, rest) = rest.split_at(if info.ty == Type::Mask { 1 } else { info.dwords.into() });
        sources.push(if is_packed {
            packed::source(context, info.ty, words, index, &mut mods)
        } else {
            Source::new(context, info.ty, words, index, allows_abs, &mut mods)
        });
    }

    let sdwa = sdwa::fold_fields(out, opcode, results, &mut sources);
    halves::fold_high_halves(out, row, &mut sources, &mut mods);
    let literal = match sdwa {
        None if context.processor.has(Feature::Vop3Literals) => settle_constants(context, opcode, mods, &mut sources),
        None if mods == Modifiers::default() => literal_source(context, opcode, results, &sources),
        _ => None,
    };

    // A mask and the literal cannot be moved to VGPRs, so they get their slots first.
    let mut bus = ConstantBus::of_row(context.processor, row);
    if row.implicit_scalar_source().is_some() || sources.iter().any(|source| source.ty == Type::Mask) {
        bus.take_slot();
    }
    if literal.is_some() {
        bus.take_slot();
    }
    let mut inst = mir::Inst { mods, sdwa, ..mir::Inst::new(opcode, results) };
    for (index, (source, info)) in sources.iter().zip(infos).enumerate() {
        inst.args[results.len() + index] = operand(out, source, info.class, literal == Some(index), &mut bus);
    }
    inst
}

#[inline]
fn operand<'a>(
    out: &mut Emitter,
    source: &'a Source,
    class: Class,
    is_literal: bool,
    bus: &mut ConstantBus<'a>,
) -> Arg {
    let context = out.context;
    if source.ty == Type::Mask {
        return out.mask_in_sgprs(source.words[0]);
    }
    if class == Class::Vgpr {
        return out.tuple_in(File::Vector, &source.words);
    }
    if let Some(bits) = source.constant
        && (source.ty != Type::F16 || context.processor.has(Feature::Insts16Bit))
        && (is_literal || source.ty.is_inline(bits, context.processor))
    {
        return constant_arg(bits);
    }
    let is_scalar = source.words.iter().all(|&word| context.is_scalar(word));
    if let (Type::F32x2, &[word]) = (source.ty, &source.words[..]) {
        // Each splat gets a pair of its own, so two of them cannot share a slot.
        let file = if is_scalar && bus.take_slot() { File::Scalar } else { File::Vector };
        return pair_with_undefined_high(out, file, word);
    }
    let file = if is_scalar && bus.admit(&source.words) { File::Scalar } else { File::Vector };
    out.tuple_in(file, &source.words)
}

fn pair_with_undefined_high(out: &mut Emitter, file: File, word: Value) -> Arg {
    let low = out.in_file(file, word);
    let high = out.copies.undefined_words.get(&low).copied().unwrap_or_else(|| {
        let high = out.undefined(file);
        out.copies.undefined_words.insert(low, high);
        high
    });
    Arg::Pair([low, high])
}

/// Where every form takes a literal, gives the index of the source that is to be it. A constant that its operand
/// cannot hold is left to a register.
fn settle_constants(context: &Context, opcode: Opcode, mods: Modifiers, sources: &mut [Source]) -> Option<usize> {
    let first_source = usize::from(opcode.row().result_count);
    let mut literal = None;
    for (index, source) in sources.iter_mut().enumerate().filter(|(_, source)| source.ty != Type::Mask) {
        let Some(bits) = source.constant else { continue };
        let inst = isa::Inst::new(opcode, &[]).with(mods);
        let takes_scalar = opcode.row().operands()[first_source + index].class == Class::Any;
        // The manuals differ on how a literal is extended to a 64-bit integer.
        let is_doubtful = matches!(source.ty, Type::B64 | Type::I64) && i32::try_from(bits).is_err();
        match inst.encoding_of_constant(first_source + index, bits, context.processor) {
            Some(Constant::Literal(_)) if takes_scalar && !is_doubtful => literal = literal.or(Some(index)),
            Some(Constant::Inline(_)) => {}
            _ => source.constant = None,
        }
    }
    literal
}

/// The index of the source that can be a literal, because all the others are VGPRs and a short form then exists.
fn literal_source(context: &Context, opcode: Opcode, results: &[Arg], sources: &[Source]) -> Option<usize> {
    let processor = context.processor;
    let row = opcode.row();
    let is_scalar = |source: &Source| source.ty == Type::Mask || context.is_scalar(source.words[0]);
    let mut scalars = sources.iter().enumerate().filter(|(_, source)| is_scalar(source));
    let (index, source) = scalars.next()?;
    let bits = source.constant?;
    let is_literal = matches!(source.ty, Type::B32 | Type::F32) && !source.ty.is_inline(bits, processor);
    if !is_literal || scalars.next().is_some() {
        return None;
    }
    let has_short_form = match (row.encoding(processor)?.0, opcode) {
        (Format::Vop1 | Format::Vop2, _) => index == 0 || row.commuted.is_some_and(|other| processor.supports(other)),
        // These two are shortened to their `ak` and `mk` forms.
        (_, Opcode::v_mad_f32) => true,
        (_, Opcode::v_fma_f32) => processor.supports(Opcode::v_fmaak_f32),
        _ => false,
    };
    let carry_fits = results.get(1).is_none_or(|&carry| carry == Arg::VCC);
    (has_short_form && carry_fits).then_some(index)
}

/// Whether one VOP3 instruction can read all these dwords without a copy that is made for it alone.
pub fn needs_no_copy(out: &Emitter, values: &[Value]) -> bool {
    let context = out.context;
    let mut bus = ConstantBus::new(context.processor);
    let mut has_room_for_literal = context.processor.has(Feature::Vop3Literals);
    values.iter().all(|value| {
        let is_in_sgpr = match context.constant(*value) {
            None if !context.is_scalar(*value) => return true,
            None => true,
            Some(_) if !context.is_literal(*value) => return true,
            Some(_) if std::mem::take(&mut has_room_for_literal) => true,
            Some(_) => context.use_counts[*value] >= COMMON_LITERAL_USES || out.loop_to_hoist_from(*value).is_some(),
        };
        is_in_sgpr && bus.admit(std::slice::from_ref(value))
    })
}
