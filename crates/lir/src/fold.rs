//! Appends operations, folding them as they come: constants, identities, and what the known bits allow.
//!
//! Each rule gives the results of an operation without it, or by cheaper ones, which are folded in turn. A constant
//! ends up as the second argument, and subtracting one becomes adding.

use crate::builder::{Builder, Operand};
use crate::entities::{Pair, Value};
use crate::evaluate::{evaluate_binary, evaluate_unary};
use crate::op::Sign::{self, Signed, Unsigned};
use crate::op::{Op, Relation};

macro_rules! binary {
    ($($name:ident = $op:expr;)*) => {$(
        #[inline]
        pub fn $name(&mut self, a: Value, b: impl Operand) -> Value {
            let b = b.value(self);
            self.op($op, &[a, b])
        }
    )*};
}

impl Builder<'_> {
    /// The first two results of an operation.
    #[inline]
    pub fn op64(&mut self, op: Op, args: &[Value]) -> Pair {
        self.fold(op, args).unwrap_or_else(|| {
            let inst = self.push(op, args);
            let known = |value: Value| if self.function.facts(value).max() == 0 { Value::ZERO } else { value };
            let mut results = self.function.insts[inst].results().map(known);
            [results.next().unwrap_or(Value::ZERO), results.next().unwrap_or(Value::ZERO)]
        })
    }

    #[inline]
    pub fn op(&mut self, op: Op, args: &[Value]) -> Value {
        self.op64(op, args)[0]
    }

    binary! {
        add = Op::Add;
        sub = Op::Sub;
        mul = Op::Mul;
        and = Op::And;
        or = Op::Or;
        xor = Op::Xor;
        shl = Op::Shl;
        lshr = Op::Shr(Sign::Unsigned);
        ashr = Op::Shr(Sign::Signed);
        umin = Op::Min(Sign::Unsigned);
        equal = Op::Compare(Relation::Equal);
        unequal = Op::Compare(Relation::Unequal);
    }

    /// The complement of a dword or a boolean.
    pub fn not(&mut self, value: Value) -> Value {
        if self.function.facts(value).is_boolean { self.xor(value, Value::TRUE) } else { self.xor(value, u32::MAX) }
    }

    pub fn compare(&mut self, relation: Relation, a: Value, b: impl Operand) -> Value {
        let b = b.value(self);
        self.op(Op::Compare(relation), &[a, b])
    }

    pub fn select(&mut self, condition: Value, if_true: impl Operand, if_false: impl Operand) -> Value {
        let args = [condition, if_true.value(self), if_false.value(self)];
        self.op(Op::Select, &args)
    }

    /// The low `width` bits, extended.
    #[inline]
    pub fn extend(&mut self, sign: Sign, value: Value, width: u32) -> Value {
        if width >= 32 { value } else { self.op(Op::Extract { sign, offset: 0, width: width as u8 }, &[value]) }
    }

    pub fn add64(&mut self, a: Pair, b: Pair) -> Pair {
        self.op64(Op::Add64, &[a[0], a[1], b[0], b[1]])
    }

    pub fn offset64(&mut self, address: Pair, offset: i64) -> Pair {
        let offset = self.constant64(offset as u64);
        self.add64(address, offset)
    }
}

/// The rules.
impl Builder<'_> {
    /// The results of the operation, if a rule applies. The second is zero where there is only one.
    pub fn fold(&mut self, op: Op, args: &[Value]) -> Option<Pair> {
        let single = match (op, args) {
            (Op::Machine(opcode), _) => self.fold_float(opcode, args),
            (Op::Load(access), _) => self.fold_load(access, args),
            (Op::Wave(_) | Op::Store(_) | Op::Atomic(..) | Op::ToFlat(_), _) => None,
            (Op::SetInactive | Op::WholeWave(_) | Op::Effect(..) | Op::Matrix(_), _) => None,
            (Op::Convert(..) | Op::LoadTransposed(..) | Op::LoadIntoLds { .. }, _) => None,
            (Op::Call(_) | Op::Assembly(_) | Op::RaiseStack, _) => None,
            (Op::Add64 | Op::Sub64, &[a, b, c, d]) => return self.fold_sum64(op, [a, b], [c, d]),
            (Op::Shl64 | Op::Shr64(_), &[low, high, amount]) => return self.fold_shift64(op, [low, high], amount),
            (Op::MulWide(sign), &[a, b]) => return self.fold_product(sign, a, b),
            (Op::Compare64(relation), &[a, b, c, d]) => self.fold_compare64(relation, [a, b], [c, d]),
            (Op::Compare(relation), &[a, b]) => self.fold_compare(relation, a, b),
            (Op::Select, &[condition, a, b]) => self.fold_select(condition, a, b),
            (Op::FunnelRight, &[high, low, amount]) => self.fold_funnel(high, low, amount),
            (Op::Halves, &[low, high]) => self.fold_halves(low, high),
            (Op::ShortMul, &[a, b]) if self.fits_24_bits(a) && self.fits_24_bits(b) => Some(self.mul(a, b)),
            (_, &[a, b]) if self.function.facts(a).is_boolean => self.fold_logic(op, a, b),
            (_, &[a, b]) => self.fold_binary(op, a, b),
            (_, &[a]) => self.fold_unary(op, a),
            _ => None,
        };
        single.map(|value| [value, Value::ZERO])
    }

    fn fold_unary(&mut self, op: Op, a: Value) -> Option<Value> {
        if let Some(bits) = self.function.as_constant(a) {
            return evaluate_unary(op, bits).map(|bits| self.constant(bits));
        }
        let Op::Extract { sign, offset, width } = op else { return None };
        let facts = self.function.facts(a);
        let end = u32::from(offset + width);
        if facts.width(sign) <= end {
            return Some(self.shift_right(sign, a, offset.into()));
        } else if sign == Signed && facts.zeros >> (end - 1) & 1 == 1 {
            return Some(self.op(Op::Extract { sign: Unsigned, offset, width }, &[a]));
        }
        // A field of a field, or of a shifted or masked value, is a field of the value itself.
        let (inner, skipped, kept) = match self.function.source(a)? {
            (Op::Extract { offset, width, .. }, &[inner]) => (inner, offset.into(), width.into()),
            (Op::Shr(_), &[inner, by]) => self.function.as_constant(by).map(|by| (inner, by & 31, 32 - (by & 31)))?,
            (Op::And, &[inner, mask]) => (inner, 0, self.function.as_constant(mask)?.trailing_ones()),
            _ => {
                let (inner, start) = self.origin_of_bits(a, offset.into(), end)?;
                return Some(self.op(Op::Extract { sign, offset: start as u8, width }, &[inner]));
            }
        };
        (end <= kept).then(|| self.op(Op::Extract { sign, offset: offset + skipped as u8, width }, &[inner]))
    }

    /// If a value is made of two others and these bits all come from one: that one, and where they start in it.
    fn origin_of_bits(&self, value: Value, start: u32, end: u32) -> Option<(Value, u32)> {
        let (low, high, skipped, boundary) = match self.function.source(value)? {
            (Op::Halves, &[low, high]) => (low, high, 0, 16),
            (Op::FunnelRight, &[high, low, by]) => {
                self.function.as_constant(by).map(|by| (low, high, by & 31, 32 - (by & 31)))?
            }
            _ => return None,
        };
        if end <= boundary {
            Some((low, start + skipped))
        } else {
            start.checked_sub(boundary).map(|start| (high, start))
        }
    }

    fn fits_24_bits(&self, value: Value) -> bool {
        self.function.facts(value).width(Unsigned) <= 24
    }

    /// Whether one operand of a packed instruction can have both these halves.
    pub fn share_a_dword(&self, low: Value, high: Value) -> bool {
        let is_constant = |value| self.function.as_constant(value).is_some();
        // An operand can negate each half by itself.
        let dword = |half| {
            let bare = self.function.with_constant(Op::Xor, half).map_or(half, |(bare, _)| bare);
            self.function.half_of(bare).0
        };
        is_constant(low) && is_constant(high) || dword(low) == dword(high)
    }

    fn fold_halves(&mut self, low: Value, high: Value) -> Option<Value> {
        match (self.function.half_of(low), self.function.half_of(high)) {
            ((dword, false), (other, true)) if dword == other => Some(dword),
            _ if let Some(bits) = self.function.as_constant64([low, high]) => {
                Some(self.constant(bits as u32 & 0xFFFF | ((bits >> 32) as u32) << 16))
            }
            _ if high == Value::ZERO => Some(self.extend(Unsigned, low, 16)),
            _ if low == Value::ZERO => Some(self.shl(high, 16)),
            _ => None,
        }
    }

    fn shift_right(&mut self, sign: Sign, value: Value, by: u32) -> Value {
        let by = self.constant(by);
        self.op(Op::Shr(sign), &[value, by])
    }

    #[inline]
    fn fold_binary(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        match (self.function.as_constant(a), self.function.as_constant(b)) {
            (Some(a), Some(b)) => evaluate_binary(op, a, b).map(|bits| self.constant(bits)),
            (Some(_), None) if op.is_commutative() => Some(self.op(op, &[b, a])),
            (Some(0), None) if matches!(op, Op::Shl | Op::Shr(_)) => Some(a),
            // The constant moves outwards, where it can meet another.
            (Some(0), None) if op == Op::Sub => {
                let (x, added) = self.function.with_constant(Op::Add, b)?;
                let negated = self.sub(Value::ZERO, x);
                Some(self.sub(negated, added))
            }
            (None, Some(bits)) => self.fold_with_constant(op, a, bits),
            _ => match op {
                Op::Sub | Op::Xor if a == b => Some(Value::ZERO),
                Op::And | Op::Or | Op::Min(_) | Op::Max(_) if a == b => Some(a),
                Op::Mul => self.fold_product_with_boolean(a, b).or_else(|| self.fold_product_with_boolean(b, a)),
                Op::Shl | Op::Shr(_) => self.unmasked_amount(b, 31).map(|amount| self.op(op, &[a, amount])),
                _ => None,
            },
        }
    }

    fn fold_product_with_boolean(&mut self, extended: Value, other: Value) -> Option<Value> {
        let (Op::Select, &[condition, Value::ONE, Value::ZERO]) = self.function.source(extended)? else { return None };
        Some(self.select(condition, other, 0))
    }

    /// The amount without a mask, if the shift reads only bits that the mask keeps.
    fn unmasked_amount(&self, amount: Value, bits_read: u32) -> Option<Value> {
        match self.function.source(amount)? {
            (Op::Extract { offset: 0, width, .. }, &[inner]) if bits_read >> width == 0 => Some(inner),
            _ => None,
        }
    }

    fn fold_with_constant(&mut self, op: Op, a: Value, bits: u32) -> Option<Value> {
        let facts = self.function.facts(a);
        let inner = self.function.with_constant(op, a);
        Some(match (op, bits, inner) {
            (Op::Shl | Op::Shr(_), 32.., _) => {
                let by = self.constant(bits & 31);
                self.op(op, &[a, by])
            }
            (Op::Add | Op::Or | Op::Xor | Op::Shl | Op::Shr(_) | Op::Max(Unsigned), 0, _) | (Op::Mul, 1, _) => a,
            (Op::Mul | Op::MulHigh(_), 0, _) => Value::ZERO,
            (Op::ShortMul, ..) if bits.count_ones() <= 1 => self.mul(a, bits),
            (Op::Sub, ..) => self.add(a, bits.wrapping_neg()),
            (Op::Mul, u32::MAX, _) => self.sub(Value::ZERO, a),
            (Op::Mul, ..) if bits.is_power_of_two() => self.shl(a, bits.trailing_zeros()),
            (Op::MulHigh(Unsigned), 2.., _) if bits.is_power_of_two() => self.lshr(a, 32 - bits.trailing_zeros()),
            (Op::And, ..) if facts.max() & bits == 0 => Value::ZERO,
            (Op::And, ..) if facts.max() & !bits == 0 => a,
            (Op::Min(Unsigned), ..) if facts.max() <= bits => a,
            (Op::Or, ..) if facts.max() & !bits == 0 => self.constant(bits),
            (Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor, _, Some((x, first))) => {
                let both = self.constant(evaluate_binary(op, first, bits)?);
                self.op(op, &[x, both])
            }
            (Op::And, ..) if bits.wrapping_add(1).is_power_of_two() => self.extend(Unsigned, a, bits.count_ones()),
            (Op::Shl | Op::Shr(Unsigned), _, Some((_, first))) if (first & 31) + bits >= 32 => Value::ZERO,
            (Op::Shl | Op::Shr(_), _, Some((x, first))) => {
                let both = self.constant(((first & 31) + bits).min(31));
                self.op(op, &[x, both])
            }
            (Op::Shr(Signed), ..) if facts.is_non_negative() => self.lshr(a, bits),
            (Op::Shr(Signed), ..) if facts.sign_bits == 32 => a,
            (Op::Shr(sign), ..) => match (self.function.source(a)?, self.function.with_constant(Op::Shl, a)) {
                ((Op::Extract { sign: own, offset, width }, &[x]), _) if own == sign && bits < width.into() => {
                    self.op(Op::Extract { sign, offset: offset + bits as u8, width: width - bits as u8 }, &[x])
                }
                (_, Some((x, up))) if up <= bits => {
                    self.op(Op::Extract { sign, offset: (bits - up) as u8, width: (32 - bits) as u8 }, &[x])
                }
                _ => {
                    let (inner, start) = self.origin_of_bits(a, bits, 32)?;
                    self.op(Op::Extract { sign, offset: start as u8, width: (32 - bits) as u8 }, &[inner])
                }
            },
            (Op::Shl, ..) => match self.function.source(a)? {
                (Op::Extract { offset: 0, width, .. }, &[x]) if bits + u32::from(width) >= 32 => self.shl(x, bits),
                (Op::Shr(Unsigned), &[x, by]) if self.function.as_constant(by) == Some(bits) => {
                    self.and(x, u32::MAX << bits)
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    fn fold_logic(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        Some(match (op, b) {
            (Op::Xor, _) if a == b => Value::FALSE,
            _ if a == b => a,
            (Op::And, Value::TRUE) | (Op::Or | Op::Xor, Value::FALSE) => a,
            (Op::And, Value::FALSE) | (Op::Or, Value::TRUE) => b,
            (Op::Xor, Value::TRUE) if a == Value::FALSE => b,
            _ if a <= Value::TRUE => self.op(op, &[b, a]),
            (Op::Xor, Value::TRUE) => match self.function.source(a)? {
                (Op::Xor, &[inner, Value::TRUE]) => inner,
                (Op::Compare(relation), &[x, y]) => self.compare(relation.inverse(), x, y),
                (Op::Compare64(relation), &[p, q, r, s]) => self.op(Op::Compare64(relation.inverse()), &[p, q, r, s]),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn fold_select(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        Some(match (condition, a, b) {
            (Value::TRUE, ..) => a,
            (Value::FALSE, ..) => b,
            _ if a == b => a,
            (_, Value::TRUE, _) => self.or(condition, b),
            (_, _, Value::FALSE) => self.and(condition, a),
            _ if self.function.facts(a).is_boolean => {
                let inverse = self.not(condition);
                let a = self.and(condition, a);
                let b = self.and(inverse, b);
                self.or(a, b)
            }
            _ => match self.function.source(condition)? {
                (Op::Xor, &[inverse, Value::TRUE]) => self.select(inverse, b, a),
                (Op::Compare(relation), &[x, y]) if [x, y] == [a, b] => self.op(relation.extremum()?, &[a, b]),
                (Op::Compare(relation), &[x, y]) if [y, x] == [a, b] => {
                    self.op(relation.inverse().extremum()?, &[a, b])
                }
                _ => return None,
            },
        })
    }

    fn fold_funnel(&mut self, high: Value, low: Value, amount: Value) -> Option<Value> {
        if let Some(amount) = self.unmasked_amount(amount, 31) {
            return Some(self.op(Op::FunnelRight, &[high, low, amount]));
        } else if high == Value::ZERO {
            return Some(self.lshr(low, amount));
        }
        let by = self.function.as_constant(amount)? & 31;
        let is_constant = |value| self.function.as_constant(value).is_some();
        if by == 0 {
            Some(low)
        } else if low == Value::ZERO || is_constant(high) && is_constant(low) {
            let high = self.shl(high, 32 - by);
            let low = self.lshr(low, by);
            Some(self.or(high, low))
        } else {
            None
        }
    }

    fn fold_compare(&mut self, relation: Relation, a: Value, b: Value) -> Option<Value> {
        let sign = relation.sign();
        let holds = |a: u32, b: u32| relation.holds(sign.extend(a).cmp(&sign.extend(b)));
        let facts = self.function.facts(a);
        let bits = match (self.function.as_constant(a), self.function.as_constant(b)) {
            (Some(a), Some(b)) => return Some(Value::boolean(holds(a, b))),
            (Some(_), None) => return Some(self.compare(relation.mirrored(), b, a)),
            (None, None) if a == b => return Some(Value::boolean(holds(0, 0))),
            (None, None) => return self.fold_compare_of_booleans(relation, a, b),
            (None, Some(bits)) => bits,
        };
        // The value lies between 0 and its maximum. If both ends give one outcome, so does all between, except that
        // equality can hold there alone.
        let is_decided = holds(0, bits) == holds(facts.max(), bits)
            && (bits > facts.max() || !matches!(relation, Relation::Equal | Relation::Unequal));
        if is_decided && (sign == Unsigned || facts.is_non_negative()) {
            return Some(Value::boolean(holds(0, bits)));
        }
        let (Op::Select, &[condition, x, y]) = self.function.source(a)? else { return None };
        let outcome = |value| self.function.as_constant(value).map(|value| Value::boolean(holds(value, bits)));
        let if_true = outcome(x)?;
        let if_false = outcome(y)?;
        Some(self.select(condition, if_true, if_false))
    }

    /// Two booleans that were made integers only to be compared.
    fn fold_compare_of_booleans(&mut self, relation: Relation, a: Value, b: Value) -> Option<Value> {
        let (Op::Select, &[a, Value::ONE, Value::ZERO]) = self.function.source(a)? else { return None };
        let (Op::Select, &[b, Value::ONE, Value::ZERO]) = self.function.source(b)? else { return None };
        let b = match relation {
            Relation::Equal => self.not(b),
            Relation::Unequal => b,
            _ => return None,
        };
        Some(self.xor(a, b))
    }

    /// Whether the high word is only the low one's extension.
    pub fn is_extended(&self, sign: Sign, [low, high]: Pair) -> bool {
        match (sign, self.function.as_constant(high)) {
            (Unsigned, _) => high == Value::ZERO,
            (Signed, Some(0)) => self.function.facts(low).is_non_negative(),
            (Signed, Some(u32::MAX)) => self.function.as_constant(low).is_some_and(|bits| bits >> 31 == 1),
            (Signed, _) => {
                let shifted = |word| self.function.with_constant(Op::Shr(Signed), word);
                shifted(high)
                    .is_some_and(|(of, by)| by == 31 && (of == low || shifted(low).is_some_and(|(own, _)| own == of)))
            }
        }
    }

    fn fold_compare64(&mut self, relation: Relation, a: Pair, b: Pair) -> Option<Value> {
        let ignores_low = match relation {
            Relation::Less(_) | Relation::AtLeast(_) => b[0] == Value::ZERO,
            Relation::Greater(_) | Relation::AtMost(_) => self.function.as_constant(b[0]) == Some(u32::MAX),
            Relation::Equal | Relation::Unequal => false,
        };
        let high_words_differ =
            matches!((self.function.as_constant(a[1]), self.function.as_constant(b[1])), (Some(a), Some(b)) if a != b);
        if a[1] == b[1] {
            Some(self.compare(relation.unsigned(), a[0], b[0]))
        } else if self.is_extended(Signed, a) && self.is_extended(Signed, b) {
            Some(self.compare(relation, a[0], b[0]))
        } else if a[0] == b[0] || ignores_low || high_words_differ {
            Some(self.compare(relation, a[1], b[1]))
        } else {
            None
        }
    }

    fn fold_sum64(&mut self, op: Op, a: Pair, b: Pair) -> Option<Pair> {
        let low_max = |pair: Pair| self.function.facts(pair[0]).max();
        let cannot_carry = low_max(a).checked_add(low_max(b)).is_some();
        Some(match (op, self.function.as_constant64(a), self.function.as_constant64(b)) {
            (Op::Sub64, _, Some(b)) => self.offset64(a, b.wrapping_neg() as i64),
            (Op::Sub64, ..) if b[0] == Value::ZERO => [a[0], self.sub(a[1], b[1])],
            (Op::Sub64, ..) => return None,
            (_, Some(a), Some(b)) => self.constant64(a.wrapping_add(b)),
            (_, Some(_), None) => self.add64(b, a),
            (_, _, Some(0)) => a,
            // A sum that may be an address stays whole, so that its offset can be split off.
            _ if a[0] == Value::ZERO || b[0] == Value::ZERO || cannot_carry && a[1] == b[1] => {
                [self.add(a[0], b[0]), self.add(a[1], b[1])]
            }
            (_, _, Some(second)) => {
                let (base, first) = self.split_offset64(a);
                (first != 0).then(|| self.offset64(base, first.wrapping_add(second as i64)))?
            }
            _ => return None,
        })
    }

    /// The pair as another plus a constant.
    pub fn split_offset64(&self, pair: Pair) -> (Pair, i64) {
        match self.function.source64(pair) {
            Some((Op::Add64, &[a, b, c, d])) if let Some(offset) = self.function.as_constant64([c, d]) => {
                ([a, b], offset as i64)
            }
            _ => (pair, 0),
        }
    }

    fn fold_shift64(&mut self, op: Op, [low, high]: Pair, amount: Value) -> Option<Pair> {
        let Some(by) = self.function.as_constant(amount).map(|by| by & 63) else {
            return self.unmasked_amount(amount, 63).map(|amount| self.op64(op, &[low, high, amount]));
        };
        let extension = [Unsigned, Signed].into_iter().find(|&sign| self.is_extended(sign, [low, high]));
        Some(match (op, by, self.function.as_constant64([low, high]), extension) {
            (_, 0, ..) => [low, high],
            (Op::Shl64, 32.., ..) => [Value::ZERO, self.shl(low, by - 32)],
            (Op::Shr64(Unsigned), 32.., ..) => [self.lshr(high, by - 32), Value::ZERO],
            (_, 32.., ..) => [self.ashr(high, by - 32), self.ashr(high, 31)],
            (Op::Shl64, _, Some(bits), _) => self.constant64(bits << by),
            (Op::Shl64, _, _, Some(sign)) => [self.shl(low, by), self.shift_right(sign, low, 32 - by)],
            (Op::Shr64(Unsigned), _, Some(bits), _) => self.constant64(bits >> by),
            (_, _, Some(bits), _) => self.constant64((bits as i64 >> by) as u64),
            (_, _, _, Some(Unsigned)) => [self.lshr(low, by), high],
            (Op::Shr64(Signed), _, _, Some(Signed)) => [self.ashr(low, by), high],
            (Op::Shr64(Signed), ..) if low == Value::ZERO => [self.shl(high, 32 - by), self.ashr(high, by)],
            _ => return None,
        })
    }

    fn fold_product(&mut self, sign: Sign, a: Value, b: Value) -> Option<Pair> {
        let width = self.function.facts(a).width(sign) + self.function.facts(b).width(sign);
        Some(match (self.function.as_constant(a), self.function.as_constant(b)) {
            (Some(a), Some(b)) => self.constant64(sign.extend(a).wrapping_mul(sign.extend(b)) as u64),
            (Some(_), None) => self.op64(Op::MulWide(sign), &[b, a]),
            (_, Some(0)) => [Value::ZERO; 2],
            _ if width <= 32 => {
                let low = self.mul(a, b);
                [low, if sign == Signed { self.ashr(low, 31) } else { Value::ZERO }]
            }
            (_, Some(1)) => [a, if sign == Signed { self.ashr(a, 31) } else { Value::ZERO }],
            _ => return None,
        })
    }
}
