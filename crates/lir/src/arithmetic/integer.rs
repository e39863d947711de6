//! Sums, products, shifts and comparisons of integers of any width.

use smallvec::smallvec;

use crate::builder::Builder;
use crate::entities::{Value, Words};
use crate::op::Sign::{self, Signed, Unsigned};
use crate::op::{Op, Relation};

impl Builder<'_> {
    pub fn constant_words(&mut self, bits: u128, count: usize) -> Words {
        let mut words = Words::new();
        let mut rest = bits;
        for _ in 0..count {
            words.push(self.constant(rest as u32));
            rest >>= 32;
        }
        words
    }

    /// The value of constant words, if it fits.
    pub fn as_u128(&self, words: &[Value]) -> Option<u128> {
        let word = |high: u128, &word| Some(high.checked_mul(1 << 32)? | u128::from(self.function.as_constant(word)?));
        words.iter().rev().try_fold(0, word)
    }

    /// An integer of `width` bits as `count` words that are defined throughout. Fewer words cut it short.
    #[inline]
    pub fn resize(&mut self, sign: Sign, words: &[Value], width: u32, count: usize) -> Words {
        let mut resized = Words::from_slice(&words[..count.min(words.len())]);
        if count >= words.len() {
            let top = self.extend(sign, words[words.len() - 1], (width - 1) % 32 + 1);
            resized[words.len() - 1] = top;
            if count > words.len() {
                resized.resize(count, if sign == Signed { self.ashr(top, 31) } else { Value::ZERO });
            }
        }
        resized
    }

    /// The same words with the undefined bits extended.
    #[inline]
    pub fn normalise(&mut self, sign: Sign, words: &[Value], width: u32) -> Words {
        self.resize(sign, words, width, words.len())
    }

    pub fn bitwise(&mut self, op: Op, a: &[Value], b: &[Value]) -> Words {
        a.iter().zip(b).map(|(&a, &b)| self.op(op, &[a, b])).collect()
    }

    pub fn select_words(&mut self, condition: Value, a: &[Value], b: &[Value]) -> Words {
        a.iter().zip(b).map(|(&a, &b)| self.select(condition, a, b)).collect()
    }

    pub fn add_words(&mut self, a: &[Value], b: &[Value]) -> Words {
        match (a, b) {
            (&[a], &[b]) => smallvec![self.add(a, b)],
            (&[a, b], &[c, d]) => Words::from_slice(&self.add64([a, b], [c, d])),
            _ => self.add_with_carry(a, b, Value::ZERO),
        }
    }

    pub fn sub_words(&mut self, a: &[Value], b: &[Value]) -> Words {
        match (a, b) {
            (&[a], &[b]) => smallvec![self.sub(a, b)],
            (&[a, b], &[c, d]) => Words::from_slice(&self.op64(Op::Sub64, &[a, b, c, d])),
            _ => {
                let complement = self.not_words(b);
                self.add_with_carry(a, &complement, Value::ONE)
            }
        }
    }

    pub fn not_words(&mut self, words: &[Value]) -> Words {
        words.iter().map(|&word| self.not(word)).collect()
    }

    fn add_with_carry(&mut self, a: &[Value], b: &[Value], mut carry: Value) -> Words {
        let mut words = Words::new();
        for (&a, &b) in a.iter().zip(b) {
            let sum = self.add64([a, Value::ZERO], [b, Value::ZERO]);
            let [word, carry_out] = self.add64(sum, [carry, Value::ZERO]);
            words.push(word);
            carry = carry_out;
        }
        words
    }

    /// The words negated where `mask` is all ones, and as they are where it is zero.
    pub fn negate_if(&mut self, mask: Value, words: &[Value]) -> Words {
        let masks: Words = smallvec![mask; words.len()];
        let flipped = self.bitwise(Op::Xor, words, &masks);
        self.sub_words(&flipped, &masks)
    }

    /// The magnitude of sign-extended words, and a mask of their sign.
    pub fn magnitude(&mut self, words: &[Value]) -> (Words, Value) {
        let sign = self.ashr(words[words.len() - 1], 31);
        if let &[word] = words
            && sign != Value::ZERO
        {
            let negated = self.sub(Value::ZERO, word);
            return (smallvec![self.op(Op::Max(Signed), &[word, negated])], sign);
        }
        (self.negate_if(sign, words), sign)
    }

    pub fn mul_words(&mut self, a: &[Value], b: &[Value]) -> Words {
        match (a, b) {
            (&[a], &[b]) => smallvec![self.mul(a, b)],
            (&[_, _], &[_, _]) if let Some(bits) = self.as_u128(b).filter(|bits| bits.is_power_of_two()) => {
                let by = self.constant(bits.trailing_zeros());
                self.shift_left(a, by)
            }
            (&[a, b], &[c, d])
                if (b, d) != (Value::ZERO, Value::ZERO)
                    && self.is_extended(Signed, [a, b])
                    && self.is_extended(Signed, [c, d]) =>
            {
                Words::from_slice(&self.op64(Op::MulWide(Signed), &[a, c]))
            }
            (&[a, b], &[c, d]) => {
                let [low, high] = self.op64(Op::MulWide(Unsigned), &[a, c]);
                let left = self.mul(a, d);
                let right = self.mul(b, c);
                let cross = self.add(left, right);
                smallvec![low, self.add(high, cross)]
            }
            _ => self.long_product(a, b, a.len()),
        }
    }

    /// `base + count * stride` in one or two words, in the forms that one instruction can compute.
    pub fn add_scaled(&mut self, base: &[Value], count: &[Value], stride: u64) -> Words {
        // A count that is an extended dword shifted left is that dword with a larger stride.
        if stride == 1
            && let &[low, high] = count
            && let Some((dword, by @ ..31)) = self.function.with_constant(Op::Shl, low)
            && let Some(sign) = [Unsigned, Signed]
                .into_iter()
                .find(|&sign| self.function.with_constant(Op::Shr(sign), high) == Some((dword, 32 - by)))
        {
            let extended = self.resize(sign, &[dword], 32, 2);
            return self.add_scaled(base, &extended, 1 << by);
        }
        if let &[low, high] = count
            && (2..0x8000_0000).contains(&stride)
        {
            let overflows = u64::from(self.function.facts(low).max()) * stride > u32::MAX.into();
            let sign = [Unsigned, Signed].into_iter().find(|&sign| self.is_extended(sign, [low, high]));
            if overflows && let Some(sign) = sign {
                let factor = self.constant(stride as u32);
                let product = self.op64(Op::MulWide(sign), &[low, factor]);
                return self.add_words(base, &product);
            }
        }
        let stride = self.constant_words(stride.into(), count.len());
        let bytes = self.mul_words(count, &stride);
        self.add_words(base, &bytes)
    }

    /// The low `count` words of an unsigned product.
    fn long_product(&mut self, a: &[Value], b: &[Value], count: usize) -> Words {
        let mut product: Words = smallvec![Value::ZERO; count];
        for (row, &a) in a.iter().enumerate() {
            let mut carry = Value::ZERO;
            for (word, &b) in product[row..].iter_mut().zip(b) {
                let part = self.op64(Op::MulWide(Unsigned), &[a, b]);
                let part = self.add64(part, [*word, Value::ZERO]);
                [*word, carry] = self.add64(part, [carry, Value::ZERO]);
            }
            if let Some(word) = product.get_mut(row + b.len()) {
                *word = carry;
            }
        }
        product
    }

    /// The upper half of the double-length product of extended words.
    pub fn mul_high(&mut self, sign: Sign, a: &[Value], b: &[Value]) -> Words {
        if let (&[a], &[b]) = (a, b) {
            return smallvec![self.op(Op::MulHigh(sign), &[a, b])];
        }
        let mut high = Words::from_slice(&self.long_product(a, b, 2 * a.len())[a.len()..]);
        // Read as unsigned, a negative factor added the other one to this half.
        for (factor, other) in [(a, b), (b, a)].into_iter().filter(|_| sign == Signed) {
            let mask = self.ashr(factor[factor.len() - 1], 31);
            let excess: Words = other.iter().map(|&word| self.and(word, mask)).collect();
            high = self.sub_words(&high, &excess);
        }
        high
    }

    pub fn shift_left(&mut self, words: &[Value], amount: Value) -> Words {
        match *words {
            [word] => smallvec![self.shl(word, amount)],
            [low, high] => Words::from_slice(&self.op64(Op::Shl64, &[low, high, amount])),
            _ => {
                let mut moved: Words = words.iter().rev().copied().collect();
                self.drop_words(&mut moved, amount, Value::ZERO);
                let amount = self.and(amount, 31);
                let below = |index: usize| moved.get(index + 1).copied().unwrap_or(Value::ZERO);
                (0..moved.len())
                    .rev()
                    .map(|index| self.op64(Op::Shl64, &[below(index), moved[index], amount])[1])
                    .collect()
            }
        }
    }

    /// The words must be extended by the same sign.
    pub fn shift_down(&mut self, sign: Sign, words: &[Value], amount: Value) -> Words {
        match *words {
            [word] => smallvec![self.op(Op::Shr(sign), &[word, amount])],
            [low, high] => Words::from_slice(&self.op64(Op::Shr64(sign), &[low, high, amount])),
            _ => {
                let fill = if sign == Signed { self.ashr(words[words.len() - 1], 31) } else { Value::ZERO };
                let mut moved = Words::from_slice(words);
                self.drop_words(&mut moved, amount, fill);
                moved.push(fill);
                moved.windows(2).map(|pair| self.op(Op::FunnelRight, &[pair[1], pair[0], amount])).collect()
            }
        }
    }

    pub fn shift_down_by(&mut self, sign: Sign, words: &[Value], by: u32) -> Words {
        let amount = self.constant(by);
        self.shift_down(sign, words, amount)
    }

    /// Moves each word down by `amount / 32` places.
    fn drop_words(&mut self, words: &mut [Value], amount: Value, fill: Value) {
        for places in (0..words.len().next_power_of_two().ilog2()).map(|power| 1usize << power) {
            let bit = self.and(amount, 32 * places as u32);
            let moves = self.unequal(bit, 0);
            for index in 0..words.len() {
                words[index] = self.select(moves, words.get(index + places).copied().unwrap_or(fill), words[index]);
            }
        }
    }

    /// Compares words that are extended by the relation's sign.
    pub fn compare_words(&mut self, relation: Relation, a: &[Value], b: &[Value]) -> Value {
        match (a, b) {
            (&[a], &[b]) => self.compare(relation, a, b),
            (&[a, b], &[c, d]) => self.op(Op::Compare64(relation), &[a, b, c, d]),
            _ => {
                let top = (a.len() - 1) / 2 * 2;
                let by_low = self.compare_words(relation.unsigned(), &a[..top], &b[..top]);
                let by_high = self.compare_words(relation, &a[top..], &b[top..]);
                let is_tied = self.compare_words(Relation::Equal, &a[top..], &b[top..]);
                self.select(is_tied, by_low, by_high)
            }
        }
    }

    pub fn compare_integers(&mut self, relation: Relation, a: &[Value], b: &[Value], width: u32) -> Value {
        let a = self.normalise(relation.sign(), a, width);
        let b = self.normalise(relation.sign(), b, width);
        self.compare_words(relation, &a, &b)
    }

    /// `op` is [`Op::Min`] or [`Op::Max`].
    pub fn extremum(&mut self, op: Op, a: &[Value], b: &[Value], width: u32) -> Words {
        let (Op::Min(sign) | Op::Max(sign)) = op else { return Words::from_slice(a) };
        let a = self.normalise(sign, a, width);
        let b = self.normalise(sign, b, width);
        if a.len() == 1 {
            return self.bitwise(op, &a, &b);
        }
        let relation = if op == Op::Min(sign) { Relation::Less(sign) } else { Relation::Greater(sign) };
        let takes_first = self.compare_words(relation, &a, &b);
        self.select_words(takes_first, &a, &b)
    }
}
