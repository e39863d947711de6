//! Packs the elements of a vector bit by bit into dwords, and takes them out again.

use smallvec::smallvec;
use wavelift_isa::Feature;

use crate::builder::Builder;
use crate::entities::{Value, Words};
use crate::op::Op;
use crate::op::Sign::Unsigned;

/// The bits in memory that one register's worth of a value has.
struct Part {
    position: u32,
    bits: u32,
}

/// Recovers the place and size in memory of each part of `count` elements of `width` bits. Every part has a dword to
/// itself in registers, but only its own bits in memory, as in a kernel's argument segment.
fn parts_in_memory(width: u32, count: u32) -> impl Iterator<Item = Part> {
    let of_element = move |index| {
        (0..width).step_by(32).map(move |at| Part { position: index * width + at, bits: (width - at).min(32) })
    };
    (0..count).flat_map(of_element)
}

impl Builder<'_> {
    /// Packs integers of `width` bits each, the first lowest. Bits past the last are undefined.
    pub fn pack(&mut self, elements: &[Value], width: u32) -> Words {
        let per_element = width.div_ceil(32) as usize;
        if width.is_multiple_of(32) || elements.len() == per_element {
            return Words::from_slice(elements);
        }
        let total = width * (elements.len() / per_element) as u32;
        let mut packed: Words = smallvec![Value::ZERO; total.div_ceil(32) as usize];
        if 32u32.is_multiple_of(width) {
            for (word, group) in packed.iter_mut().zip(elements.chunks(32 / width as usize)) {
                *word = self.pack_dword(group, width);
            }
            return packed;
        }
        for (Part { position, bits }, &word) in parts_in_memory(width, total / width).zip(elements) {
            let word = self.extend(Unsigned, word, bits);
            let by = self.constant(position % 32);
            let halves = self.op64(Op::Shl64, &[word, Value::ZERO, by]);
            for (word, half) in packed[position as usize / 32..].iter_mut().zip(halves) {
                *word = self.or(half, *word);
            }
        }
        packed
    }

    fn pack_dword(&mut self, fields: &[Value], width: u32) -> Value {
        if let Some(dword) = self.unpacked_from(fields, width) {
            return dword;
        } else if fields.len() as u32 * width > 16 && self.processor.has(Feature::PackedMath) {
            let (low, high) = fields.split_at(16 / width as usize);
            let halves = [low, high].map(|half| self.pack_dword(half, width));
            return self.op(Op::Halves, &halves);
        }
        let mut word = Value::ZERO;
        for (index, &element) in (0..).zip(fields) {
            let is_last = index as usize + 1 == fields.len();
            let field = if is_last { element } else { self.extend(Unsigned, element, width) };
            let field = self.shl(field, index * width);
            word = self.or(field, word);
        }
        word
    }

    /// Whether the first of these elements cost nothing to pack. The width divides 32.
    pub fn lie_together(&self, elements: &[Value], width: u32) -> bool {
        let fields = &elements[..elements.len().min(32 / width as usize)];
        self.unpacked_from(fields, width).is_some()
            || fields.iter().all(|&field| self.function.as_constant(field).is_some())
    }

    /// The dword that these fields were all taken from, each in its place.
    fn unpacked_from(&self, fields: &[Value], width: u32) -> Option<Value> {
        let is_in_place =
            |(index, &field)| self.function.with_constant(Op::Shr(Unsigned), field) == Some((fields[0], index * width));
        (1..).zip(&fields[1..]).all(is_in_place).then_some(fields[0])
    }

    /// The inverse of [`Builder::pack`].
    pub fn unpack(&mut self, packed: &[Value], width: u32, count: u32) -> Words {
        if width.is_multiple_of(32) || count == 1 {
            return Words::from_slice(packed);
        }
        let take = |Part { position, bits }| {
            let word = position as usize / 32;
            let skipped = position % 32;
            let high = if skipped + bits > 32 { packed[word + 1] } else { Value::ZERO };
            let by = self.constant(skipped);
            self.op(Op::FunnelRight, &[high, packed[word], by])
        };
        parts_in_memory(width, count).map(take).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::parts_in_memory;

    fn parts(width: u32, count: u32) -> Vec<(u32, u32)> {
        parts_in_memory(width, count).map(|part| (part.position, part.bits)).collect()
    }

    #[test]
    fn a_vector_split_into_scalars_keeps_the_size_of_its_elements() {
        assert_eq!(parts(8, 4), [(0, 8), (8, 8), (16, 8), (24, 8)]);
    }

    #[test]
    fn promoted_elements_keep_their_places() {
        assert_eq!(parts(16, 3), [(0, 16), (16, 16), (32, 16)]);
        assert_eq!(parts(1, 2), [(0, 1), (1, 1)]);
    }

    #[test]
    fn a_long_vector_is_cut_into_consecutive_slices() {
        assert_eq!(parts(64, 16), (0..32).map(|word| (32 * word, 32)).collect::<Vec<_>>());
        assert_eq!(parts(48, 2), [(0, 32), (32, 16), (48, 32), (80, 16)]);
    }
}
