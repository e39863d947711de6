//! Arithmetic with a 64-bit result on the vector unit.

use wavelift_isa::Opcode::{self, *};
use wavelift_mir::{self as mir, Arg, File};

use super::Selector;
use super::arithmetic::by_sign;
use wavelift_lir::Sign::Unsigned;
use wavelift_lir::{InstData, Op, Pair, Sign, Value};

/// The most that `v_lshl_add_u64` can shift by.
const MOST_SHIFTED_IN_SUM: u32 = 4;

impl Selector<'_> {
    /// A register for each half, for two instructions that give one each.
    fn define_halves(&mut self, data: InstData) -> [Arg; 2] {
        [self.register(data.result(0)), self.register(data.result(1))]
    }

    pub(super) fn vector_arithmetic64(&mut self, data: InstData, args: &[Value]) {
        match (data.op, args) {
            (Op::Add64, &[a, b, c, d])
                if self.fused_sum([c, d], [a, b], data) || self.fused_sum([a, b], [c, d], data) => {}
            (Op::Add64, &[a, b, c, d]) if self.processor.supports(v_lshl_add_u64) => {
                self.vector64(v_lshl_add_u64, data, &[a, b, Value::ZERO, c, d]);
            }
            (Op::Add64 | Op::Sub64, &[a, b, c, d]) => {
                let [low, high] = self.define_halves(data);
                let (first, second) =
                    if data.op == Op::Add64 { (v_add_co_u32, v_addc_co_u32) } else { (v_sub_co_u32, v_subb_co_u32) };
                // Both are built before either is pushed, so that no copy comes between them.
                let carry = Arg::VCC;
                let first = self.vector_inst(first, &[low, carry], &[a, c]);
                let second =
                    mir::Inst::new(second, &[high, carry, self.inline_or_vgpr(b), self.inline_or_vgpr(d), carry]);
                self.insts.extend([first, second]);
            }
            (Op::MulWide(sign), &[a, b]) if let Some(by) = self.exponent_of(b) => {
                let [low, high] = self.define_halves(data);
                let a = self.in_file(File::Vector, a).into();
                self.emit(v_lshlrev_b32, &[low, Arg::dword(by), a]);
                self.emit(by_sign(sign, v_lshrrev_b32, v_ashrrev_i32), &[high, Arg::dword(32 - by), a]);
            }
            (Op::MulWide(sign), _) if self.short_factors(args) == Some(sign) => {
                let [low, high] = self.define_halves(data);
                self.vector(by_sign(sign, v_mul_u32_u24, v_mul_i32_i24), &[low], args);
                self.vector(by_sign(sign, v_mul_hi_u32_u24, v_mul_hi_i32_i24), &[high], args);
            }
            (Op::MulWide(sign), &[a, b]) if self.processor.supports(v_mad_u64_u32) => {
                self.multiply_add(sign, data, [a, b], [Value::ZERO; 2]);
            }
            (Op::MulWide(sign), _) => {
                let [low, high] = self.define_halves(data);
                self.vector(v_mul_lo_u32, &[low], args);
                self.vector(by_sign(sign, v_mul_hi_u32, v_mul_hi_i32), &[high], args);
            }
            (op @ (Op::Shl64 | Op::Shr64(_)), _) => {
                let (reversed, plain) = match op {
                    Op::Shr64(sign) => by_sign(sign, (v_lshrrev_b64, v_lshr_b64), (v_ashrrev_i64, v_ashr_i64)),
                    _ => (v_lshlrev_b64, v_lshl_b64),
                };
                if self.processor.supports(reversed) {
                    self.vector64(reversed, data, &[args[2], args[0], args[1]]);
                } else {
                    self.vector64(plain, data, args);
                }
            }
            (op, _) => unreachable!("{op:?} is selected elsewhere"),
        }
    }

    fn vector64(&mut self, opcode: Opcode, data: InstData, values: &[Value]) {
        let result = self.define(data.results());
        self.vector(opcode, &[result], values);
    }

    fn multiply_add(&mut self, sign: Sign, data: InstData, [a, b]: [Value; 2], addend: Pair) {
        let results = [self.define(data.results()), self.function.new_mask()];
        self.vector(by_sign(sign, v_mad_u64_u32, v_mad_i64_i32), &results, &[a, b, addend[0], addend[1]]);
    }

    /// Emits `term + addend` as one instruction, if the term is a product or a shift that allows it.
    fn fused_sum(&mut self, term: Pair, addend: Pair, data: InstData) -> bool {
        let shifts_and_adds = self.processor.supports(v_lshl_add_u64);
        let is_short = |by: &u32| shifts_and_adds && *by <= MOST_SHIFTED_IN_SUM;
        match self.source.source64(term) {
            Some((Op::Shl64, &[low, high, by]))
                if self.source.as_constant(by).as_ref().is_some_and(is_short) && !self.is_scalar(term[0]) =>
            {
                self.vector64(v_lshl_add_u64, data, &[low, high, by, addend[0], addend[1]]);
            }
            // A scalar product would have to be copied to the vector unit, and the sum would need a carry.
            Some((Op::MulWide(sign), &[a, b])) if self.is_scalar(term[0]) => {
                let is_free = term.iter().all(|&word| self.absorbable(word).is_some());
                if !is_free
                    || shifts_and_adds
                    || !self.processor.supports(v_mad_u64_u32)
                    || !self.fits_one_instruction(&[a, b])
                {
                    return false;
                }
                self.multiply_add(sign, data, [a, b], addend);
            }
            Some((Op::MulWide(sign), &[a, b])) if self.processor.supports(v_mad_u64_u32) => {
                let is_free = term.iter().all(|&word| self.absorbable(word).is_some());
                match self.exponent_of(b) {
                    Some(by) if is_short(&by) => {
                        let result = self.define(data.results());
                        let operands = [result, self.extended(sign, a), Arg::dword(by), self.wide_source(addend)];
                        self.emit(v_lshl_add_u64, &operands);
                    }
                    // Done again for each sum, it still takes no longer than the shifts and the carry.
                    Some(_) if is_free || self.fits_one_instruction(&[b]) => {
                        self.multiply_add(sign, data, [a, b], addend)
                    }
                    None if is_free => self.multiply_add(sign, data, [a, b], addend),
                    _ => return false,
                }
            }
            None if !shifts_and_adds
                && self.processor.supports(v_mad_i64_i32)
                && self.is_scalar(addend[0])
                && self.is_scalar(addend[1])
                && self.absorbable(term[1]).is_some()
                && self.source.with_constant(Op::Shr(Sign::Signed), term[1]) == Some((term[0], 31)) =>
            {
                self.extend_and_add(data, term[0], addend);
            }
            _ => return false,
        }
        true
    }

    fn extend_and_add(&mut self, data: InstData, word: Value, addend: Pair) {
        let operands = [
            self.define(data.results()),
            self.function.new_mask(),
            self.in_file(File::Vector, word).into(),
            Arg::dword(1),
            self.wide_source(addend),
        ];
        self.emit(v_mad_i64_i32, &operands);
    }

    /// A dword in a pair of VGPRs.
    fn extended(&mut self, sign: Sign, word: Value) -> Arg {
        let low = self.in_file(File::Vector, word);
        if sign == Unsigned {
            return Arg::Pair([low, self.in_file(File::Vector, Value::ZERO)]);
        }
        let high = self.copies.signs.get(&word).copied().unwrap_or_else(|| {
            let high = self.function.new_var(File::Vector);
            self.emit(v_ashrrev_i32, &[high.into(), Arg::dword(31), low.into()]);
            self.copies.signs.insert(word, high);
            high
        });
        Arg::Pair([low, high])
    }

    /// The one source of a vector instruction that may be scalar.
    fn wide_source(&mut self, [low, high]: Pair) -> Arg {
        if self.is_scalar(low) && self.is_scalar(high) {
            self.scalar64(low, high)
        } else {
            self.tuple_in(File::Vector, &[low, high])
        }
    }
}
