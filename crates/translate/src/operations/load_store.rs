//! Loads and stores of values of any type.

use wavelift_ir::Type;
use wavelift_lir::{Sign, Stability, Value, Words};

use super::launch_facts::known_field;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::memory::{self, Pointer};

pub fn load(out: &mut Emitter, pointer: Pointer, ty: Type) -> Result<Words, Error> {
    if ty == Type::I16
        && pointer.stability == Stability::Invariant
        && let Some(bits) = known_field(out, pointer)
    {
        return Ok(out.builder.constant_words(bits.into(), 1));
    }
    let mut words = Words::new();
    for leaf in out.layout.leaves(ty) {
        let size = access_size(out, leaf.ty)?;
        let packed = memory::load(&mut out.memory(), pointer.plus(leaf.offset as u32), size);
        words.extend(out.unpack(&packed, leaf.ty));
    }
    Ok(words)
}

pub fn store(out: &mut Emitter, pointer: Pointer, mut words: &[Value], ty: Type) -> Result<(), Error> {
    for leaf in out.layout.leaves(ty) {
        let (leaf_words, rest) = words.split_at(out.layout.word_count(leaf.ty));
        words = rest;
        let packed = pack_for_store(out, leaf_words, leaf.ty);
        let size = access_size(out, leaf.ty)?;
        memory::store(&mut out.memory(), pointer.plus(leaf.offset as u32), &packed, size);
    }
    Ok(())
}

/// The bytes that an access of a scalar or vector covers. They count towards the function's size.
pub fn access_size(out: &mut Emitter, ty: Type) -> Result<u32, Error> {
    let size = out.types.store_size(ty);
    out.spend(size as usize / 4)?;
    Ok(size as u32)
}

/// The dwords to store for a scalar or vector. The rest of its last byte is zero.
pub fn pack_for_store(out: &mut Emitter, words: &[Value], ty: Type) -> Words {
    let packed = out.pack(words, ty);
    let bits = out.types.bits(ty);
    if bits.is_multiple_of(8) { packed } else { out.builder.normalise(Sign::Unsigned, &packed, bits) }
}
