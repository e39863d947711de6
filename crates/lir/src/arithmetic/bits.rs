//! Counting, rotating and reordering the bits of integers of any width.

use smallvec::smallvec;

use crate::builder::Builder;
use crate::entities::{Value, Words};
use crate::op::Op;
use crate::op::Sign::{Signed, Unsigned};

impl Builder<'_> {
    pub fn count_ones(&mut self, words: &[Value], width: u32) -> Value {
        let mut sum = Value::ZERO;
        for word in self.normalise(Unsigned, words, width) {
            let count = self.op(Op::CountOnes, &[word]);
            sum = self.add(count, sum);
        }
        sum
    }

    /// The zeros before the first set bit, searching the words in the order given. All ones if there is none.
    fn first_set(&mut self, op: Op, words: impl Iterator<Item = Value>) -> Value {
        let mut nearest = self.constant(u32::MAX);
        for (index, word) in (0..).zip(words) {
            let count = self.op(op, &[word]);
            let count = self.or(count, 32 * index);
            nearest = self.umin(count, nearest);
        }
        nearest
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
        let right = self.constant(8);
        let left = self.constant(24);
        let swap = |&word: &Value| {
            let odd = self.op(Op::FunnelRight, &[word, word, right]);
            let even = self.op(Op::FunnelRight, &[word, word, left]);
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
            // This needs no 64-bit shift, and folds well if the amount becomes a constant later.
            (_, &[first, second], _) if width == 64 && high == low => {
                let right = if is_left { self.sub(Value::ZERO, amount) } else { amount };
                let whole_word = self.and(right, 32);
                let swaps = self.unequal(whole_word, 0);
                let words = self.select_words(swaps, &[second, first], &[first, second]);
                [[1, 0], [0, 1]].map(|[high, low]| self.op(Op::FunnelRight, &[words[high], words[low], right]))[..]
                    .into()
            }
            _ => {
                // The far half moves in two steps, as a shift by the whole width would be undefined.
                let last = self.constant(width - 1);
                let rest = self.sub(last, amount);
                let low = self.normalise(Unsigned, low, width);
                let (high, low) = if is_left {
                    let low = self.shift_down(Unsigned, &low, Value::ONE);
                    (self.shift_left(high, amount), self.shift_down(Unsigned, &low, rest))
                } else {
                    let high = self.shift_left(high, Value::ONE);
                    (self.shift_left(&high, rest), self.shift_down(Unsigned, &low, amount))
                };
                self.bitwise(Op::Or, &high, &low)
            }
        }
    }
}
