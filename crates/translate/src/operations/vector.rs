//! Reading, replacing and shuffling the elements of a vector.

use smallvec::smallvec;
use wavelift_ir::{Type, UNDEFINED_LANE};
use wavelift_lir::{Sign, Value, Words};

use crate::emitter::Emitter;

/// A scalar repeated `count` times. A vector of that length stays as it is.
#[inline]
pub fn broadcast(out: &Emitter, words: Words, ty: Type, count: usize) -> Words {
    if out.layout.element_count(ty) == count { words } else { words.repeat(count).into() }
}

/// An index of this type as a dword. One that is out of range gives poison, so its low word is enough.
pub fn element_index(out: &mut Emitter, index: &[Value], ty: Type) -> Value {
    let low = out.booleans_to_integers(index)[0];
    out.builder.extend(Sign::Unsigned, low, out.layout.width(ty))
}

/// Whether finding an element by a run-time index is cheaper with several elements in a dword.
fn is_indexed_packed(out: &Emitter, ty: Type) -> bool {
    matches!(out.layout.width(ty), 8 | 16) && out.layout.element_count(ty) > 2
}

pub fn extract_element(out: &mut Emitter, ty: Type, vector: &[Value], index: Value) -> Words {
    let size = vector.len() / out.layout.element_count(ty);
    if let Some(index) = out.builder.function.as_constant(index) {
        Words::from_slice(vector.chunks(size).nth(index as usize).unwrap_or(&vector[..size]))
    } else if is_indexed_packed(out, ty) {
        let packed = out.pack(vector, ty);
        smallvec![out.builder.field_at(&packed, out.layout.width(ty), index)]
    } else {
        out.builder.element_at(vector, size, index)
    }
}

pub fn insert_element(out: &mut Emitter, ty: Type, mut vector: Words, element: &[Value], index: Value) -> Words {
    if let Some(index) = out.builder.function.as_constant(index) {
        if let Some(old) = vector.chunks_mut(element.len()).nth(index as usize) {
            old.copy_from_slice(element);
        }
    } else if is_indexed_packed(out, ty) {
        let mut packed = out.pack(&vector, ty);
        out.builder.replace_field(&mut packed, out.layout.width(ty), element[0], index);
        vector = out.unpack(&packed, ty);
    } else {
        out.builder.replace_element(&mut vector, element, index);
    }
    vector
}

/// `joined` has the words of two vectors of type `ty`.
pub fn shuffle(out: &Emitter, ty: Type, joined: &[Value], mask: &[u32]) -> Words {
    let undefined = out.layout.zero(out.types.scalar(ty));
    let size = undefined.len();
    let element = |&index: &u32| match index {
        UNDEFINED_LANE => &undefined[..],
        _ => &joined[index as usize * size..][..size],
    };
    mask.iter().flat_map(element).copied().collect()
}
