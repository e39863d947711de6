//! `getelementptr`: the address is built so that its constant part comes last, where an access takes it as its offset.

use smallvec::{SmallVec, smallvec};
use wavelift_ir::{Operand, Type};
use wavelift_lir::{Builder, Sign, Value, Words};

use super::address_space::space_of;
use super::vector::broadcast;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::layout::IndexWalk;

/// An integer as another plus a constant.
pub struct Split {
    pub rest: Words,
    pub constant: u64,
}

/// Where the operands come from. That differs between an instruction and a constant expression.
pub trait Operands {
    fn type_of(&self, operand: Operand) -> Type;

    fn get(&self, out: &mut Emitter, operand: Operand) -> Result<Words, Error>;

    /// Splits a constant off an integer of 32 or 64 bits, if the way in which it was computed shows one. With a sign,
    /// the sum holds after both parts are extended by it. Without one, it holds modulo the integer's width.
    fn split(&self, out: &mut Emitter, operand: Operand, sign: Option<Sign>) -> Option<Split>;
}

/// `ty` is the result's type, and `element` the type that the first index counts.
pub fn element_pointer(
    out: &mut Emitter,
    operands: &impl Operands,
    ty: Type,
    element: Type,
    base: Operand,
    indices: &[Operand],
) -> Result<Words, Error> {
    let constants = &out.context.module.constants;
    let count = out.layout.element_count(ty);
    let address_dwords = space_of(out, ty)?.pointer_dwords();
    let mut args = SmallVec::<[Words; 4]>::new();
    for &operand in [base].iter().chain(indices) {
        let words = operands.get(out, operand)?;
        args.push(broadcast(out, words, operands.type_of(operand), count));
    }
    let args: SmallVec<[&[Value]; 4]> = args.iter().map(Words::as_slice).collect();
    out.each_element(count, &args, |out, args| {
        let (address, resource) = args[0].split_at(address_dwords);
        let Split { rest: mut address, constant: mut offset } = split_by_known_bits(&out.builder, address);
        let object = take_object(&out.builder, &mut address);
        let mut walk = IndexWalk::new(out.types, element);
        for (&index, words) in indices.iter().zip(&args[1..]) {
            let step = walk.step(match index {
                Operand::Const(index) => constants.as_field_index(index),
                Operand::Value(_) => None,
            });
            let index = split_index(out, operands, index, words, 32 * address_dwords as u32);
            offset = offset.wrapping_add(step.offset).wrapping_add(index.constant.wrapping_mul(step.stride));
            address = out.builder.add_scaled(&address, &index.rest, step.stride);
        }
        // An object's address will be a constant too, so it goes next to the offset.
        address[0] = out.builder.add(address[0], object);
        let offset = out.builder.constant_words(offset.into(), address.len());
        let mut words = out.builder.add_words(&address, &offset);
        words.extend_from_slice(resource);
        Ok(words)
    })
}

/// Takes the address of an object out of a sum, and gives it, or zero.
fn take_object(builder: &Builder, address: &mut [Value]) -> Value {
    let [word] = address else { return Value::ZERO };
    let Some(place) = builder.function.place_in_object(*word) else { return Value::ZERO };
    *word = place.index;
    place.start
}

/// An index, extended or cut to the width of a pointer.
fn split_index(
    out: &mut Emitter,
    operands: &impl Operands,
    index: Operand,
    words: &[Value],
    pointer_width: u32,
) -> Split {
    let ty = operands.type_of(index);
    let width = out.layout.width(ty);
    let can_split = out.types.vector_length(ty).is_none() && matches!(width, 32 | 64);
    let extension = (width < pointer_width).then_some(Sign::Signed);
    let found = if can_split { operands.split(out, index, extension) } else { None };
    let rest = found.as_ref().map_or(words, |found| &found.rest);
    let rest = out.resize(Sign::Signed, rest, width, pointer_width);
    let Split { rest, constant } = split_by_known_bits(&out.builder, &rest);
    Split { rest, constant: constant.wrapping_add(found.map_or(0, |found| found.constant)) }
}

/// Splits a constant off one or two words, as far as their known bits allow.
fn split_by_known_bits(builder: &Builder, words: &[Value]) -> Split {
    let (low_rest, low_constant) = builder.split_offset(words[0]);
    match *words {
        [low, high] if let Some(constant) = builder.function.as_constant64([low, high]) => {
            Split { rest: smallvec![Value::ZERO; 2], constant }
        }
        [_, Value::ZERO] if builder.function.facts(low_rest).max().checked_add(low_constant).is_some() => {
            Split { rest: smallvec![low_rest, Value::ZERO], constant: low_constant.into() }
        }
        [low, high] => {
            let (rest, constant) = builder.split_offset64([low, high]);
            Split { rest: Words::from_slice(&rest), constant: constant as u64 }
        }
        _ => Split { rest: smallvec![low_rest], constant: low_constant.into() },
    }
}
