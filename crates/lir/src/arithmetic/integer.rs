//! Sums, products, shifts and comparisons of integers of any width.

use smallvec::smallvec;
use wavelift_isa::Opcode::{v_add_i32, v_add_u32, v_sub_i32, v_sub_u32};

use crate::Sign::{Signed, Unsigned};
use crate::Words;
use crate::{Builder, Op, Relation, Sign, Value, Variance};

/// An operation that can leave its type's range.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overflowing {
    Add,
    Sub,
    Mul,
    Shl,
}

impl Builder<'_> {
    pub fn constant_words(&mut self, bits: u128, count: usize) -> Words {
        let (mut words, mut rest) = (Words::new(), bits);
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
                let (complement, one) = (self.not_words(b), self.constant(1));
                self.add_with_carry(a, &complement, one)
            }
        }
    }

    pub fn not_words(&mut self, words: &[Value]) -> Words {
        words.iter().map(|&word| self.not(word)).collect()
    }

    fn add_with_carry(&mut self, a: &[Value], b: &[Value], mut carry: Value) -> Words {
        let add = |(&a, &b): (&Value, &Value)| {
            let sum = self.add64([a, Value::ZERO], [b, Value::ZERO]);
            let [word, out] = self.add64(sum, [carry, Value::ZERO]);
            carry = out;
            word
        };
        a.iter().zip(b).map(add).collect()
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
        if let (&[word], false) = (words, sign == Value::ZERO) {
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
                let (left, right) = (self.mul(a, d), self.mul(b, c));
                let cross = self.add(left, right);
                smallvec![low, self.add(high, cross)]
            }
            _ => self.long_product(a, b, a.len()),
        }
    }

    /// `base + count * stride` in one or two words, in the forms that one instruction can compute.
    pub fn add_scaled(&mut self, base: &[Value], count: &[Value], stride: u64) -> Words {
        if let (&[low, high], 1) = (count, stride)
            && let Some((dword, by @ ..31)) = self.function.with_constant(Op::Shl, low)
            && let Some(sign) = [Unsigned, Signed]
                .into_iter()
                .find(|&sign| self.function.with_constant(Op::Shr(sign), high) == Some((dword, 32 - by)))
        {
            let extended = self.resize(sign, &[dword], 32, 2);
            return self.add_scaled(base, &extended, 1 << by);
        }
        if let (&[low, high], Ok(2..0x8000_0000)) = (count, u32::try_from(stride)) {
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
        let (a, b) = (self.normalise(relation.sign(), a, width), self.normalise(relation.sign(), b, width));
        self.compare_words(relation, &a, &b)
    }

    /// `op` is [`Op::Min`] or [`Op::Max`].
    pub fn extremum(&mut self, op: Op, a: &[Value], b: &[Value], width: u32) -> Words {
        let (Op::Min(sign) | Op::Max(sign)) = op else { return Words::from_slice(a) };
        let (a, b) = (self.normalise(sign, a, width), self.normalise(sign, b, width));
        if a.len() == 1 {
            return self.bitwise(op, &a, &b);
        }
        let relation = if op == Op::Min(sign) { Relation::Less(sign) } else { Relation::Greater(sign) };
        let takes_first = self.compare_words(relation, &a, &b);
        self.select_words(takes_first, &a, &b)
    }

    /// The highest value of a type, extended to whole words.
    pub fn highest(&mut self, sign: Sign, width: u32) -> Words {
        let ones = width - u32::from(sign == Signed);
        let word = |index: u32| !u32::MAX.checked_shl(ones.saturating_sub(32 * index)).unwrap_or(0);
        (0..width.div_ceil(32)).map(|index| self.constant(word(index))).collect()
    }

    /// The wrapped result, and whether it differs from the true one.
    pub fn overflowing(&mut self, op: Overflowing, sign: Sign, a: &[Value], b: &[Value], width: u32) -> (Words, Value) {
        let a = self.normalise(sign, a, width);
        let b = self.normalise(if op == Overflowing::Shl { Unsigned } else { sign }, b, width);
        let raw = match op {
            Overflowing::Add => self.add_words(&a, &b),
            Overflowing::Sub => self.sub_words(&a, &b),
            Overflowing::Mul => self.mul_words(&a, &b),
            Overflowing::Shl => self.shift_left(&a, b[0]),
        };
        let result = self.normalise(sign, &raw, width);
        let top = a.len() - 1;
        let overflows = match (op, sign) {
            (Overflowing::Add, Unsigned) => self.compare_words(Relation::Less(Unsigned), &result, &a),
            (Overflowing::Sub, Unsigned) => self.compare_words(Relation::Less(Unsigned), &a, &b),
            (Overflowing::Add | Overflowing::Sub, Signed) => {
                let changed = self.xor(a[top], result[top]);
                let opposed = self.xor(b[top], if op == Overflowing::Add { result[top] } else { a[top] });
                let both = self.and(changed, opposed);
                self.compare(Relation::Less(Signed), both, 0)
            }
            (Overflowing::Mul, _) => {
                let exact: Words = raw.iter().copied().chain(self.mul_high(sign, &a, &b)).collect();
                let kept = self.resize(sign, &result, width, exact.len());
                self.compare_words(Relation::Unequal, &exact, &kept)
            }
            (Overflowing::Shl, _) => {
                let undone = self.shift_down(sign, &result, b[0]);
                self.compare_words(Relation::Unequal, &undone, &a)
            }
        };
        (result, overflows)
    }

    /// Not for products.
    pub fn saturating(&mut self, op: Overflowing, sign: Sign, a: &[Value], b: &[Value], width: u32) -> Words {
        let highest = self.highest(sign, width);
        let opcode = match (op, sign) {
            (Overflowing::Add, Unsigned) => Some(v_add_u32),
            (Overflowing::Sub, Unsigned) => Some(v_sub_u32),
            (Overflowing::Add, Signed) => Some(v_add_i32),
            (Overflowing::Sub, Signed) => Some(v_sub_i32),
            _ => None,
        };
        let may_be_scalar = [a[0], b[0]].iter().all(|&word| self.function.facts(word).variance == Variance::Scalar);
        if let Some(opcode) = opcode.filter(|&opcode| width == 32 && !may_be_scalar && self.processor.supports(opcode))
        {
            return smallvec![self.op(Op::Saturating(opcode), &[a[0], b[0]])];
        } else if width < 32 && op != Overflowing::Shl {
            // The exact result fits in a dword.
            let (a, b) = (self.extend(sign, a[0], width), self.extend(sign, b[0], width));
            let exact = if op == Overflowing::Add { self.add(a, b) } else { self.sub(a, b) };
            let lowest = if sign == Signed { self.not(highest[0]) } else { Value::ZERO };
            return smallvec![match (sign, op) {
                (Unsigned, Overflowing::Add) => self.umin(exact, highest[0]),
                (Unsigned, _) => self.op(Op::Max(Signed), &[exact, lowest]),
                (Signed, _) => {
                    let raised = self.op(Op::Max(Signed), &[exact, lowest]);
                    self.op(Op::Min(Signed), &[raised, highest[0]])
                }
            }];
        }
        let (result, overflows) = self.overflowing(op, sign, a, b, width);
        let bound = match (sign, op) {
            (Unsigned, Overflowing::Sub) => smallvec![Value::ZERO; a.len()],
            (Unsigned, _) => highest,
            // A signed result leaves the range on the side of the first operand.
            (Signed, _) => {
                let mask = self.resize(Signed, a, width, a.len() + 1)[a.len()];
                highest.iter().map(|&word| self.xor(mask, word)).collect()
            }
        };
        self.select_words(overflows, &bound, &result)
    }
}
