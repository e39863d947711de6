//! Counting, rotating and reordering the bits of integers of any width.

use smallvec::smallvec;
use wavelift_isa::Feature;

use crate::Sign::{Signed, Unsigned};
use crate::Words;
use crate::{Builder, Op, Value};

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
    pub fn count_ones(&mut self, words: &[Value], width: u32) -> Value {
        self.normalise(Unsigned, words, width).iter().fold(Value::ZERO, |sum, &word| {
            let count = self.op(Op::CountOnes, &[word]);
            self.add(count, sum)
        })
    }

    /// The zeros before the first set bit, searching the words in the order given. All ones if there is none.
    fn first_set(&mut self, op: Op, words: impl Iterator<Item = Value>) -> Value {
        let none = self.constant(u32::MAX);
        (0..).zip(words).fold(none, |nearest, (index, word)| {
            let count = self.op(op, &[word]);
            let count = self.or(count, 32 * index);
            self.umin(count, nearest)
        })
    }

    /// With `may_be_zero`, zero gives the width.
    pub fn leading_zeros(&mut self, words: &[Value], width: u32, may_be_zero: bool) -> Value {
        let words = self.normalise(Unsigned, words, width);
        let padded = 32 * words.len() as u32;
        let count = self.first_set(Op::LeadingZeros, words.into_iter().rev());
        let count = if may_be_zero { self.umin(count, padded) } else { count };
        self.sub(count, padded - width)
    }

    /// With `may_be_zero`, zero gives the width.
    pub fn trailing_zeros(&mut self, words: &[Value], width: u32, may_be_zero: bool) -> Value {
        let count = self.first_set(Op::TrailingZeros, words.iter().copied());
        if may_be_zero { self.umin(count, width) } else { count }
    }

    pub fn reverse_bits(&mut self, words: &[Value], width: u32) -> Words {
        let reversed: Words = words.iter().rev().map(|&word| self.op(Op::ReverseBits, &[word])).collect();
        self.shift_down_by(Unsigned, &reversed, 32 * words.len() as u32 - width)
    }

    pub fn swap_bytes(&mut self, words: &[Value], width: u32) -> Words {
        let (right, left) = (self.constant(8), self.constant(24));
        let swap = |&word: &Value| {
            let (odd, even) =
                (self.op(Op::FunnelRight, &[word, word, right]), self.op(Op::FunnelRight, &[word, word, left]));
            self.blend(0x00FF_00FF, even, odd)
        };
        let swapped: Words = words.iter().rev().map(swap).collect();
        self.shift_down_by(Unsigned, &swapped, 32 * words.len() as u32 - width)
    }

    /// The low `width` bits of a product whose partial products are joined by `xor`.
    pub fn carryless_product(&mut self, a: &[Value], b: &[Value], width: u32) -> Words {
        let mut product: Words = smallvec![Value::ZERO; a.len()];
        for bit in 0..width {
            let field = Op::Extract { sign: Signed, offset: (bit % 32) as u8, width: 1 };
            let mask = self.op(field, &[b[bit as usize / 32]]);
            let amount = self.constant(bit);
            let shifted = self.shift_left(a, amount);
            for (word, part) in product.iter_mut().zip(shifted) {
                let chosen = self.and(part, mask);
                *word = self.xor(chosen, *word);
            }
        }
        product
    }

    /// Shifts `high` and `low` joined, and gives the high half of a left shift or the low half of a right one.
    pub fn funnel_shift(
        &mut self,
        is_left: bool,
        high: &[Value],
        low: &[Value],
        amount: &[Value],
        width: u32,
    ) -> Words {
        let amount = if width.is_power_of_two() {
            self.and(amount[0], width - 1)
        } else {
            let modulus = self.constant_words(width.into(), amount.len());
            self.divide(Unsigned, amount, &modulus, width).remainder[0]
        };
        match (self.function.as_constant(amount), high, low) {
            (Some(0), ..) => Words::from_slice(if is_left { high } else { low }),
            (Some(by), ..) if width.is_multiple_of(32) => {
                let by = if is_left { width - by } else { by };
                let joined: Words =
                    low.iter().chain(high).skip(by as usize / 32).take(low.len() + 1).copied().collect();
                let by = self.constant(by % 32);
                joined.windows(2).map(|pair| self.op(Op::FunnelRight, &[pair[1], pair[0], by])).collect()
            }
            (_, &[high], &[low]) if width == 32 && is_left => smallvec![self.op64(Op::Shl64, &[low, high, amount])[1]],
            (_, &[high], &[low]) if width == 32 => smallvec![self.op(Op::FunnelRight, &[high, low, amount])],
            _ => {
                // The far half moves in two steps, as a shift by the whole width would be undefined.
                let (one, last) = (self.constant(1), self.constant(width - 1));
                let rest = self.sub(last, amount);
                let low = self.normalise(Unsigned, low, width);
                let (high, low) = if is_left {
                    let low = self.shift_down(Unsigned, &low, one);
                    (self.shift_left(high, amount), self.shift_down(Unsigned, &low, rest))
                } else {
                    let high = self.shift_left(high, one);
                    (self.shift_left(&high, rest), self.shift_down(Unsigned, &low, amount))
                };
                self.bitwise(Op::Or, &high, &low)
            }
        }
    }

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
            let (word, by) = (self.extend(Unsigned, word, bits), self.constant(position % 32));
            let halves = self.op64(Op::Shl64, &[word, Value::ZERO, by]);
            packed[position as usize / 32..]
                .iter_mut()
                .zip(halves)
                .for_each(|(word, half)| *word = self.or(half, *word));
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
        (0..).zip(fields).fold(Value::ZERO, |word, (index, &element)| {
            let is_last = index as usize + 1 == fields.len();
            let field = if is_last { element } else { self.extend(Unsigned, element, width) };
            let field = self.shl(field, index * width);
            self.or(field, word)
        })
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
            let (word, skipped) = (position as usize / 32, position % 32);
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
