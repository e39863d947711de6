//! Arithmetic on integers of any width that reports overflow, or saturates.

use smallvec::smallvec;
use wavelift_isa::Opcode::{v_add_i32, v_add_u32, v_sub_i32, v_sub_u32};

use crate::builder::Builder;
use crate::entities::{Value, Words};
use crate::facts::Variance;
use crate::op::Sign::{self, Signed, Unsigned};
use crate::op::{Op, Relation};

/// An operation that can leave its type's range.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overflowing {
    Add,
    Sub,
    Mul,
    Shl,
}

impl Builder<'_> {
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

    /// The result, or the end of the range that it passed. Not for products.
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
            let a = self.extend(sign, a[0], width);
            let b = self.extend(sign, b[0], width);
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
