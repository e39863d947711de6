//! Integer arithmetic on the scalar and the vector unit.

use smallvec::SmallVec;
use wavelift_isa::Feature;
use wavelift_isa::Opcode::{self, *};
use wavelift_mir::{Arg, File};

use super::Selector;
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{InstData, Op, Sign, Value};

pub(super) fn by_sign<T>(sign: Sign, unsigned: T, signed: T) -> T {
    if sign == Signed { signed } else { unsigned }
}

/// The scalar and the vector instruction of an operation that is one instruction with the same operands on both.
fn direct(op: Op) -> Option<(Opcode, Opcode)> {
    Some(match op {
        Op::Add => (s_add_i32, v_add_u32),
        Op::Sub => (s_sub_i32, v_sub_u32),
        Op::Mul => (s_mul_i32, v_mul_lo_u32),
        Op::ShortMul => (s_mul_i32, v_mul_u32_u24),
        Op::MulHigh(sign) => by_sign(sign, (s_mul_hi_u32, v_mul_hi_u32), (s_mul_hi_i32, v_mul_hi_i32)),
        Op::And => (s_and_b32, v_and_b32),
        Op::Or => (s_or_b32, v_or_b32),
        Op::Xor => (s_xor_b32, v_xor_b32),
        Op::Min(sign) => by_sign(sign, (s_min_u32, v_min_u32), (s_min_i32, v_min_i32)),
        Op::Max(sign) => by_sign(sign, (s_max_u32, v_max_u32), (s_max_i32, v_max_i32)),
        Op::LeadingZeros => (s_flbit_i32_b32, v_ffbh_u32),
        Op::TrailingZeros => (s_ff1_i32_b32, v_ffbl_b32),
        Op::ReverseBits => (s_brev_b32, v_bfrev_b32),
        _ => return None,
    })
}

/// The vector instruction that computes `outer(inner(a, b), c)`.
fn fused(outer: Op, inner: Op) -> Option<Opcode> {
    Some(match (outer, inner) {
        (Op::Add, Op::Add) => v_add3_u32,
        (Op::Add, Op::Shl) => v_lshl_add_u32,
        (Op::Add, Op::Xor) => v_xad_u32,
        (Op::Shl, Op::Add) => v_add_lshl_u32,
        (Op::Or, Op::Or) => v_or3_b32,
        (Op::Or, Op::Shl) => v_lshl_or_b32,
        (Op::Or, Op::And) => v_and_or_b32,
        (Op::Min(sign), _) if inner == outer => by_sign(sign, v_min3_u32, v_min3_i32),
        (Op::Max(sign), _) if inner == outer => by_sign(sign, v_max3_u32, v_max3_i32),
        _ => return None,
    })
}

impl Selector<'_> {
    /// `n`, if the value is a constant `2^n` that is more than 1 whether it is read as signed or not.
    pub(super) fn exponent_of(&self, value: Value) -> Option<u32> {
        self.source
            .as_constant(value)
            .filter(|bits| bits.is_power_of_two())
            .map(u32::ilog2)
            .filter(|by| (1..31).contains(by))
    }

    /// The instruction and operands for a scalar `(shifted << n) + addend`.
    fn scaled_sum(&self, shifted: Value, addend: Value) -> Option<(Opcode, Value, Value)> {
        let (Op::Shl, &[a, by]) = self.absorbable(shifted)? else { return None };
        let by = self.source.as_constant(by)?.checked_sub(1)?;
        let opcode = *[s_lshl1_add_u32, s_lshl2_add_u32, s_lshl3_add_u32, s_lshl4_add_u32].get(by as usize)?;
        self.processor.supports(opcode).then_some((opcode, a, addend))
    }

    fn complement_of(&self, value: Value) -> Option<Value> {
        self.source.with_constant(Op::Xor, value).filter(|&(_, bits)| bits == u32::MAX).map(|(inner, _)| inner)
    }

    pub(super) fn scalar_arithmetic(&mut self, data: InstData, args: &[Value]) {
        if matches!(data.op, Op::FunnelRight | Op::Shl64 | Op::Shr64(_)) {
            return self.scalar_shift64(data, args);
        }
        let result = self.register(data.result(0));
        match (data.op, args) {
            (Op::MulHigh(sign), &[a, b]) => self.scalar_high_product(sign, result, a, b),
            (Op::MulWide(sign), &[a, b]) if let Some(by) = self.exponent_of(b) => {
                let (a, high) = (self.plain(a), self.register(data.result(1)));
                self.emit(s_lshl_b32, &[result, a, Arg::dword(by)]);
                self.emit(by_sign(sign, s_lshr_b32, s_ashr_i32), &[high, a, Arg::dword(32 - by)]);
            }
            (Op::Add, &[a, b])
                if let Some((opcode, a, b)) = self.scaled_sum(a, b).or_else(|| self.scaled_sum(b, a)) =>
            {
                self.scalar(opcode, &[result], a, b);
            }
            (Op::Halves, &[low, high]) => match self.source.half_of(high) {
                (dword, true) => self.scalar(s_pack_lh_b32_b16, &[result], low, dword),
                _ => self.scalar(s_pack_ll_b32_b16, &[result], low, high),
            },
            (Op::MulWide(sign), &[a, b]) => {
                let high = self.register(data.result(1));
                self.scalar(s_mul_i32, &[result], a, b);
                self.scalar_high_product(sign, high, a, b);
            }
            (Op::And, &[a, b]) if let Some(inner) = self.complement_of(b) => {
                self.scalar(s_andn2_b32, &[result], a, inner)
            }
            (Op::And, &[a, b]) if let Some(inner) = self.complement_of(a) => {
                self.scalar(s_andn2_b32, &[result], b, inner)
            }
            (Op::Shl, &[a, b]) => self.scalar(s_lshl_b32, &[result], a, b),
            (Op::Shr(sign), &[a, b]) => self.scalar(by_sign(sign, s_lshr_b32, s_ashr_i32), &[result], a, b),
            (Op::Extract { sign, offset, width }, &[a]) => {
                let a = self.in_file(File::Scalar, a).into();
                match (sign, offset, width) {
                    (Signed, 0, 8) => self.emit(s_sext_i32_i8, &[result, a]),
                    (Signed, 0, 16) => self.emit(s_sext_i32_i16, &[result, a]),
                    (Unsigned, 0, _) => self.emit(s_and_b32, &[result, a, Arg::dword((1 << width) - 1)]),
                    _ => self.emit(
                        by_sign(sign, s_bfe_u32, s_bfe_i32),
                        &[result, a, Arg::dword(u32::from(width) << 16 | u32::from(offset))],
                    ),
                }
            }
            (Op::Select, &[condition, a, b]) => {
                self.set_scc(condition);
                self.scalar(s_cselect_b32, &[result], a, b);
            }
            (Op::Add64 | Op::Sub64, &[a, b, c, d]) => {
                let (first, second) =
                    if data.op == Op::Add64 { (s_add_u32, s_addc_u32) } else { (s_sub_u32, s_subb_u32) };
                let high = self.register(data.result(1));
                self.scalar(first, &[result], a, c);
                self.scalar(second, &[high], b, d);
            }
            (op, &[a, b]) if let Some((opcode, _)) = direct(op) => self.scalar(opcode, &[result], a, b),
            (Op::CountOnes, &[a]) => {
                let a = self.plain(a);
                self.emit(s_bcnt1_i32_b32, &[result, a]);
            }
            (op, &[a]) if let Some((opcode, _)) = direct(op) => {
                let a = self.plain(a);
                self.emit(opcode, &[result, a]);
            }
            (op, _) => unreachable!("{op:?} is selected elsewhere"),
        }
    }

    /// A funnel shift is a 64-bit one whose high result is unused.
    fn scalar_shift64(&mut self, data: InstData, args: &[Value]) {
        let result = self.define_padded(data.results(), 2);
        if data.op != Op::FunnelRight {
            let opcode = if let Op::Shr64(sign) = data.op { by_sign(sign, s_lshr_b64, s_ashr_i64) } else { s_lshl_b64 };
            let operands = [result, self.scalar64(args[0], args[1]), self.plain(args[2])];
            return self.emit(opcode, &operands);
        }
        let amount = self.source.as_constant(args[2]).map(|bits| Arg::dword(bits & 31)).unwrap_or_else(|| {
            let operands = [self.function.new_var(File::Scalar).into(), self.plain(args[2]), Arg::dword(31)];
            self.emit(s_and_b32, &operands);
            operands[0]
        });
        let operands = [result, self.scalar64(args[1], args[0]), amount];
        self.emit(s_lshr_b64, &operands);
    }

    /// Before gfx9 only the vector unit has this.
    fn scalar_high_product(&mut self, sign: Sign, result: Arg, a: Value, b: Value) {
        if self.processor.supports(s_mul_hi_u32) {
            return self.scalar(by_sign(sign, s_mul_hi_u32, s_mul_hi_i32), &[result], a, b);
        }
        let product = self.function.new_var(File::Vector).into();
        self.vector(by_sign(sign, v_mul_hi_u32, v_mul_hi_i32), &[product], &[a, b]);
        self.emit(v_readfirstlane_b32, &[result, product]);
    }

    pub(super) fn machine(&mut self, data: InstData, opcode: Opcode, args: &[Value]) {
        // A mask is the last result, if there is one.
        let mask = data.results().next_back().filter(|&last| self.source.facts(last).is_boolean);
        let dwords = data.results().len() - usize::from(mask.is_some());
        let mut results = SmallVec::<[Arg; 2]>::new();
        results.extend((dwords > 0).then(|| self.define(data.results().take(dwords))));
        results.extend(mask.map(|mask| self.register(mask)));
        if let Some((of_three, operands)) = self.extremum_of_three(opcode, args) {
            return self.vector(of_three, &results, &operands);
        }
        let mut inst = self.vector_inst(opcode, &results, args);
        if opcode.row().operands()[0].is_read {
            inst = inst.tied_to(self.in_file(File::Vector, args[args.len() - 1]).into());
        }
        if matches!(opcode, v_div_fmas_f32 | v_div_fmas_f64) {
            let is_scaled = self.plain(args[args.len() - 1]);
            self.emit(s_mov_b64, &[Arg::VCC, is_scaled]);
        }
        self.push(inst);
    }

    fn extremum_of_three(&self, opcode: Opcode, args: &[Value]) -> Option<(Opcode, [Value; 3])> {
        let of_three = match opcode {
            v_min_f32 => v_min3_f32,
            v_max_f32 => v_max3_f32,
            _ => return None,
        };
        [(args[0], args[1]), (args[1], args[0])].into_iter().find_map(|(inner, c)| {
            let (op, &[a, b]) = self.absorbable(inner)? else { return None };
            (op == Op::Machine(opcode) && self.fits_one_instruction(&[a, b, c])).then_some((of_three, [a, b, c]))
        })
    }

    /// The extension by which both factors fit in 24 bits.
    pub(super) fn short_factors(&self, factors: &[Value]) -> Option<Sign> {
        [Unsigned, Signed]
            .into_iter()
            .find(|&sign| factors.iter().all(|&factor| self.source.facts(factor).width(sign) <= 24))
    }

    pub(super) fn vector_arithmetic(&mut self, data: InstData, args: &[Value]) {
        if data.results().len() == 2 {
            return self.vector_arithmetic64(data, args);
        } else if let Op::Extract { sign: Signed, offset: 0, width } = data.op
            && self.extend_load(data.result(0), args[0], width)
        {
            return;
        }
        let result = [self.register(data.result(0))];
        if matches!(data.op, Op::Or | Op::Halves) && self.permute(result[0], data.op, args) {
            return;
        } else if let Some((opcode, operands)) = self.three_operand_form(data.op, args) {
            return self.vector(opcode, &result, &operands);
        }
        match (data.op, args) {
            (Op::Add | Op::Sub, _) if !self.processor.has(Feature::AddWithoutCarry) => {
                self.vector(if data.op == Op::Add { v_add_co_u32 } else { v_sub_co_u32 }, &[result[0], Arg::VCC], args);
            }
            (Op::Mul, _) if let Some(sign) = self.short_factors(args) => {
                self.vector(by_sign(sign, v_mul_u32_u24, v_mul_i32_i24), &result, args)
            }
            (Op::Mul, &[a, b]) if let Some((opcode, by)) = self.product_by_shift(b) => {
                let a = self.in_file(File::Vector, a).into();
                let operands = if opcode == v_lshlrev_b32 { &[result[0], by, a][..] } else { &[result[0], a, by, a] };
                self.emit(opcode, operands);
            }
            (Op::MulHigh(sign), _) if self.short_factors(args) == Some(sign) => {
                self.vector(by_sign(sign, v_mul_hi_u32_u24, v_mul_hi_i32_i24), &result, args);
            }
            (Op::Shl, &[a, b]) => self.vector(v_lshlrev_b32, &result, &[b, a]),
            (Op::Shr(sign), &[a, b]) => self.vector(by_sign(sign, v_lshrrev_b32, v_ashrrev_i32), &result, &[b, a]),
            (Op::Extract { sign, offset, width }, &[a]) => {
                let a = self.in_file(File::Vector, a).into();
                match (sign, offset) {
                    (Unsigned, 0) => self.emit(v_and_b32, &[result[0], Arg::dword((1 << width) - 1), a]),
                    _ => self.emit(
                        by_sign(sign, v_bfe_u32, v_bfe_i32),
                        &[result[0], a, Arg::dword(offset.into()), Arg::dword(width.into())],
                    ),
                }
            }
            (Op::FunnelRight, _) => self.vector(v_alignbit_b32, &result, args),
            (Op::Select, &[condition, a, b]) => self.vector(v_cndmask_b32, &result, &[b, a, condition]),
            (Op::CountOnes, &[a]) => self.vector(v_bcnt_u32_b32, &result, &[a, Value::ZERO]),
            (op, _) if let Some((_, opcode)) = direct(op) => self.vector(opcode, &result, args),
            (op, _) => unreachable!("{op:?} is selected elsewhere"),
        }
    }

    /// The instruction and amount of a shift that multiplies by this constant, perhaps by adding its operand too.
    fn product_by_shift(&self, factor: Value) -> Option<(Opcode, Arg)> {
        let bits = self.source.as_constant(factor)?;
        let forms = [(v_lshlrev_b32, bits), (v_lshl_add_u32, bits.wrapping_sub(1))].into_iter();
        forms
            .filter(|&(opcode, power)| power.is_power_of_two() && self.processor.supports(opcode))
            .map(|(opcode, power)| (opcode, Arg::dword(power.ilog2())))
            .next()
    }

    /// One instruction for this operation and one that feeds it.
    fn three_operand_form(&self, op: Op, args: &[Value]) -> Option<(Opcode, [Value; 3])> {
        let &[first, second] = args else { return None };
        let form = |(inner, c): (Value, Value)| {
            let (inner_op, inner_args) = self.absorbable(inner).filter(|_| !self.is_scalar(inner))?;
            let found = match (op, inner_op, inner_args) {
                (Op::Add, Op::CountOnes, &[a]) => (v_bcnt_u32_b32, [a, c, c]),
                (Op::Add, Op::Mul, &[a, b]) => {
                    (by_sign(self.short_factors(inner_args)?, v_mad_u32_u24, v_mad_i32_i24), [a, b, c])
                }
                (Op::Add, Op::ShortMul, &[a, b]) => (v_mad_u32_u24, [a, b, c]),
                (Op::Min(sign), Op::Max(own), &[a, floor]) if own == sign && self.is_at_most(sign, floor, c) => {
                    (by_sign(sign, v_med3_u32, v_med3_i32), [a, floor, c])
                }
                (Op::Max(sign), Op::Min(own), &[a, cap]) if own == sign && self.is_at_most(sign, c, cap) => {
                    (by_sign(sign, v_med3_u32, v_med3_i32), [a, c, cap])
                }
                (Op::Or | Op::Xor, ..) if let Some(operands) = self.bit_selection(op, inner, c) => {
                    return Some((v_bfi_b32, operands));
                }
                (Op::And, Op::Xor, _) => (v_bfi_b32, [self.complement_of(inner)?, Value::ZERO, c]),
                (_, _, &[a, b]) => (fused(op, inner_op)?, [a, b, c]),
                _ => return None,
            };
            (self.processor.supports(found.0) && self.fits_one_instruction(&found.1)).then_some(found)
        };
        form((first, second)).or_else(|| form((second, first)).filter(|_| op.is_commutative()))
    }

    /// Whether both are constants, in this order.
    fn is_at_most(&self, sign: Sign, a: Value, b: Value) -> bool {
        let bits = self.source.as_constant(a).zip(self.source.as_constant(b));
        bits.is_some_and(|(a, b)| by_sign(sign, a <= b, a as i32 <= b as i32))
    }

    /// The two arguments of an `and`, in both orders.
    fn masked(&self, value: Value) -> Option<[(Value, Value); 2]> {
        match self.absorbable(value)? {
            (Op::And, &[a, b]) => Some([(a, b), (b, a)]),
            _ => None,
        }
    }

    /// `[mask, a, b]` if `op(left, right)` takes the bits of `a` where the mask is set and those of `b` elsewhere.
    fn bit_selection(&self, op: Op, left: Value, right: Value) -> Option<[Value; 3]> {
        let constant = |value| self.source.as_constant(value);
        self.masked(left)?.into_iter().find_map(|(x, mask)| match (op, self.absorbable(x), self.absorbable(right)) {
            // ((a ^ b) & mask) ^ b
            (Op::Xor, Some((Op::Xor, &[a, b])), _) if a == right || b == right => {
                Some([mask, if a == right { b } else { a }, right])
            }
            (_, _, Some((Op::Extract { sign: Unsigned, offset: 0, width }, &[other]))) => {
                (constant(mask) == Some(u32::MAX << width)).then_some([mask, x, other])
            }
            _ => self.masked(right)?.into_iter().find_map(|(other, inverse)| {
                let is_inverse = self.complement_of(inverse) == Some(mask)
                    || constant(mask).is_some_and(|bits| constant(inverse) == Some(!bits));
                is_inverse.then_some([mask, x, other])
            }),
        })
    }
}
