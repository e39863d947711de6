//! Integer arithmetic with a 64-bit result, on the vector unit.

use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{Feature, Modifiers};
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{InstData, Op, Pair, Sign, Value};
use wavelift_mir::{self as mir, Arg, File};

use crate::emitter::Emitter;
use crate::patterns::{by_sign, exponent_of, fits_24_bits};
use crate::valu::{self, ConstantBus};

/// The most that `v_lshl_add_u64` can shift by.
const MOST_SHIFT_IN_SUM: u32 = 4;

/// The first term of a sum, where one instruction can both compute and add it.
enum Term {
    /// `pair << amount`
    Shifted {
        pair: Pair,
        amount: Value,
    },
    /// `extend(word) << amount`
    Scaled {
        sign: Sign,
        word: Value,
        amount: u32,
    },
    Product {
        sign: Sign,
        factors: [Value; 2],
    },
    SignExtended(Value),
}

pub fn select(out: &mut Emitter, data: InstData, args: &[Value]) {
    match data.op {
        Op::Add64 => add(out, data, [args[0], args[1]], [args[2], args[3]]),
        Op::Sub64 => carry_chain(out, data, v_sub_co_u32, v_subb_co_u32, [args[0], args[1]], [args[2], args[3]]),
        Op::MulWide(sign) => multiply(out, data, sign, [args[0], args[1]]),
        Op::Shl64 => shift(out, data, v_lshlrev_b64, v_lshl_b64, args),
        Op::Shr64(Unsigned) => shift(out, data, v_lshrrev_b64, v_lshr_b64, args),
        Op::Shr64(Signed) => shift(out, data, v_ashrrev_i64, v_ashr_i64, args),
        op => unreachable!("{op:?} has no 64-bit result"),
    }
}

/// A register for each word, for two instructions that give one each.
fn define_words(out: &mut Emitter, data: InstData) -> [Arg; 2] {
    [out.register(data.result(0)), out.register(data.result(1))]
}

/// A processor has either the form with the amount first, which is `reversed`, or the one with the amount last.
fn shift(out: &mut Emitter, data: InstData, reversed: Opcode, plain: Opcode, args: &[Value]) {
    let result = out.define(data.results());
    if out.context.processor.supports(reversed) {
        valu::emit(out, reversed, &[result], &[args[2], args[0], args[1]]);
    } else {
        valu::emit(out, plain, &[result], args);
    }
}

fn multiply(out: &mut Emitter, data: InstData, sign: Sign, factors: [Value; 2]) {
    let context = out.context;
    if let Some(exponent) = exponent_of(context, factors[1]) {
        let [low, high] = define_words(out, data);
        let word = out.in_vgpr(factors[0]);
        out.emit(v_lshlrev_b32, &[low, Arg::dword(exponent), word]);
        return out.emit(by_sign(sign, v_lshrrev_b32, v_ashrrev_i32), &[high, Arg::dword(32 - exponent), word]);
    }
    let (low_opcode, high_opcode) = if fits_24_bits(context, &factors) == Some(sign) {
        by_sign(sign, (v_mul_u32_u24, v_mul_hi_u32_u24), (v_mul_i32_i24, v_mul_hi_i32_i24))
    } else if context.processor.supports(v_mad_u64_u32) {
        return add_term(out, data, Term::Product { sign, factors }, [Value::ZERO; 2]);
    } else {
        (v_mul_lo_u32, by_sign(sign, v_mul_hi_u32, v_mul_hi_i32))
    };
    let [low, high] = define_words(out, data);
    valu::emit(out, low_opcode, &[low], &factors);
    valu::emit(out, high_opcode, &[high], &factors);
}

fn add(out: &mut Emitter, data: InstData, a: Pair, b: Pair) {
    if let Some(term) = find_term(out, b, a) {
        add_term(out, data, term, a);
    } else if let Some(term) = find_term(out, a, b) {
        add_term(out, data, term, b);
    } else if out.context.processor.supports(v_lshl_add_u64) {
        add_term(out, data, Term::Shifted { pair: a, amount: Value::ZERO }, b);
    } else {
        carry_chain(out, data, v_add_co_u32, v_addc_co_u32, a, b);
    }
}

fn carry_chain(out: &mut Emitter, data: InstData, low_opcode: Opcode, high_opcode: Opcode, a: Pair, b: Pair) {
    let [low, high] = define_words(out, data);
    // Both instructions are built before either is added, so that no copy comes between them.
    let first = valu::build(out, low_opcode, &[low, Arg::VCC], &[a[0], b[0]], Modifiers::default());
    let mut bus = ConstantBus::new(out.context.processor);
    // The carry takes the first slot.
    bus.take_slot();
    let [a_high, b_high] = [a[1], b[1]].map(|word| {
        let needs_bus =
            out.context.is_literal(word) || out.context.is_scalar(word) && out.context.constant(word).is_none();
        if needs_bus && bus.take_slot() { out.operand(word) } else { out.inline_or_vgpr(word) }
    });
    let second = mir::Inst::new(high_opcode, &[high, Arg::VCC, a_high, b_high, Arg::VCC]);
    out.insts.extend([first, second]);
}

/// What `term` is, if it pays to compute it in the instruction that adds it to `addend`.
fn find_term(out: &Emitter, term: Pair, addend: Pair) -> Option<Term> {
    let context = out.context;
    let has_shift_add = context.processor.supports(v_lshl_add_u64);
    match context.source.source64(term) {
        Some((Op::Shl64, &[low, high, amount])) => {
            let fits = has_shift_add && context.constant(amount)? <= MOST_SHIFT_IN_SUM;
            (fits && !context.is_scalar(term[0])).then_some(Term::Shifted { pair: [low, high], amount })
        }
        Some((Op::MulWide(sign), &[a, b])) if context.processor.supports(v_mad_u64_u32) => {
            let is_absorbable = term.iter().all(|&word| out.absorbable(word).is_some());
            let pays = match exponent_of(context, b) {
                // A scalar product would have to be copied to the vector unit, and the sum would need a carry.
                _ if context.is_scalar(term[0]) => is_absorbable && !has_shift_add && valu::needs_no_copy(out, &[a, b]),
                Some(amount) if has_shift_add && amount <= MOST_SHIFT_IN_SUM => {
                    return Some(Term::Scaled { sign, word: a, amount });
                }
                // Even if each sum repeats the product, that takes no longer than the shifts and the carry.
                Some(_) => is_absorbable || valu::needs_no_copy(out, &[b]),
                None => is_absorbable,
            };
            pays.then_some(Term::Product { sign, factors: [a, b] })
        }
        Some(_) => None,
        None => {
            let pays = !has_shift_add
                && context.processor.supports(v_mad_i64_i32)
                && addend.iter().all(|&word| context.is_scalar(word))
                && out.absorbable(term[1]).is_some()
                && context.source.with_constant(Op::Shr(Signed), term[1]) == Some((term[0], 31));
            pays.then_some(Term::SignExtended(term[0]))
        }
    }
}

fn add_term(out: &mut Emitter, data: InstData, term: Term, addend: Pair) {
    let result = out.define(data.results());
    match term {
        Term::Shifted { pair, amount } => {
            valu::emit(out, v_lshl_add_u64, &[result], &[pair[0], pair[1], amount, addend[0], addend[1]]);
        }
        Term::Scaled { sign, word, amount } => {
            let extended = extend(out, sign, word);
            let addend = only_scalar_source(out, addend);
            out.emit(v_lshl_add_u64, &[result, extended, Arg::dword(amount), addend]);
        }
        Term::Product { sign, factors: [a, b] } => {
            let carry = out.function.new_mask();
            let opcode = by_sign(sign, v_mad_u64_u32, v_mad_i64_i32);
            let inst = valu::build(out, opcode, &[result, carry], &[a, b, addend[0], addend[1]], Modifiers::default());
            push_wide_mad(out, inst);
        }
        Term::SignExtended(word) => {
            let carry = out.function.new_mask();
            let word = out.in_vgpr(word);
            let addend = only_scalar_source(out, addend);
            push_wide_mad(out, mir::Inst::new(v_mad_i64_i32, &[result, carry, word, Arg::dword(1), addend]));
        }
    }
}

fn push_wide_mad(out: &mut Emitter, inst: mir::Inst) {
    let has_bug = |opcode: Opcode| opcode.row().has_bug(Feature::WideMadOverlapBug, out.context.processor);
    let clobbers_early = inst.opcode().is_some_and(has_bug);
    out.push(mir::Inst { clobbers_early, ..inst });
}

/// A dword, extended into a pair of VGPRs.
fn extend(out: &mut Emitter, sign: Sign, word: Value) -> Arg {
    let low = out.in_file(File::Vector, word);
    let high = match sign {
        Unsigned => out.in_file(File::Vector, Value::ZERO),
        Signed if let Some(&high) = out.copies.sign_words.get(&word) => high,
        Signed => {
            let high = out.function.new_var(File::Vector);
            out.emit(v_ashrrev_i32, &[high.into(), Arg::dword(31), low.into()]);
            out.copies.sign_words.insert(word, high);
            high
        }
    };
    Arg::Pair([low, high])
}

/// A pair as an operand of an instruction whose other sources leave the constant bus free.
fn only_scalar_source(out: &mut Emitter, pair: Pair) -> Arg {
    if pair.iter().all(|&word| out.context.is_scalar(word)) {
        out.scalar_pair(pair)
    } else {
        out.tuple_in(File::Vector, &pair)
    }
}
