//! Intrinsics that rearrange or search a vector, or make a mask. A vector is its elements, so most cost nothing.

use wavelift_ir::Intrinsic::*;
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Relation, Value, Words};

use super::call::Call;
use super::integer;
use crate::emitter::Emitter;
use crate::error::Error;

/// The words of each element.
type Elements = Vec<Words>;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    match call.intrinsic {
        ExtractLastActive => last_active_element(out, call),
        CttzElements => first_nonzero_index(out, call),
        Match => match_elements(out, call),
        ActiveLaneMask => active_lane_mask(out, call),
        ReadAfterWriteMask | WriteAfterReadMask => dependence_mask(out, call),
        _ => Ok(rearrange(out, call)?.into_iter().flatten().collect()),
    }
}

fn elements(out: &mut Emitter, call: &Call, operand: usize) -> Result<Elements, Error> {
    let words = call.get(out, operand)?;
    let size = words.len() / out.layout.element_count(call.type_of(operand));
    Ok(words.chunks(size).map(Words::from_slice).collect())
}

fn rearrange(out: &mut Emitter, call: &Call) -> Result<Elements, Error> {
    let count = out.layout.element_count(call.result);
    Ok(match call.intrinsic {
        Reverse => elements(out, call, 0)?.into_iter().rev().collect(),
        SpliceLeft | SpliceRight => splice(out, call)?,
        Compress => compress(out, call)?,
        ExtractVector => elements(out, call, 0)?[call.immediate(1) as usize..][..count].to_vec(),
        InsertVector => {
            let mut whole = elements(out, call, 0)?;
            let part = elements(out, call, 1)?;
            whole[call.immediate(2) as usize..][..part.len()].clone_from_slice(&part);
            whole
        }
        Interleave2 | Interleave3 | Interleave4 | Interleave5 | Interleave6 | Interleave7 | Interleave8 => {
            let factor = call.operands.len();
            let parts: Vec<_> = (0..factor).map(|part| elements(out, call, part)).collect::<Result<_, _>>()?;
            (0..count).map(|index| parts[index % factor][index / factor].clone()).collect()
        }
        Deinterleave2 | Deinterleave3 | Deinterleave4 | Deinterleave5 | Deinterleave6 | Deinterleave7
        | Deinterleave8 => {
            let factor = out.types.member_count(call.result).unwrap_or(1) as usize;
            let whole = elements(out, call, 0)?;
            (0..factor).flat_map(|part| whole[part..].iter().step_by(factor).cloned()).collect()
        }
        StepVector => {
            let size = out.layout.word_count(out.types.scalar(call.result));
            (0..count).map(|index| out.builder.constant_words(index as u128, size)).collect()
        }
        _ => return Err(call.refuse_unknown(out)),
    })
}

/// A run of the two vectors joined, which starts this far into the first or ends this far before the end.
fn splice(out: &mut Emitter, call: &Call) -> Result<Elements, Error> {
    let count = out.layout.element_count(call.result);
    let mut joined = elements(out, call, 0)?;
    joined.extend(elements(out, call, 1)?);
    let mut start = call.get(out, 2)?[0];
    let builder = &mut out.builder;
    if call.intrinsic == SpliceRight {
        let count = builder.constant(count as u32);
        start = builder.sub(count, start);
    }
    // Each bit of the start moves all the elements, or none.
    for bit in 0..=count.ilog2() {
        let distance = 1 << bit;
        let masked = builder.and(start, distance as u32);
        let is_set = builder.unequal(masked, 0);
        for index in 0..joined.len() - distance {
            joined[index] = builder.select_words(is_set, &joined[index + distance], &joined[index]);
        }
    }
    joined.truncate(count);
    Ok(joined)
}

/// The chosen elements first, and then the rest of the last operand.
fn compress(out: &mut Emitter, call: &Call) -> Result<Elements, Error> {
    let source = elements(out, call, 0)?;
    let mask = call.get(out, 1)?;
    let mut result = elements(out, call, 2)?;
    let mut chosen_so_far = Value::ZERO;
    for (index, (element, is_chosen)) in source.iter().zip(mask).enumerate() {
        out.spend(index)?;
        for (place, old) in (0u32..).zip(&mut result[..=index]) {
            let is_next = out.builder.equal(chosen_so_far, place);
            let lands_here = out.builder.and(is_next, is_chosen);
            *old = out.builder.select_words(lands_here, element, old);
        }
        let step = out.builder.select(is_chosen, 1, 0);
        chosen_so_far = out.builder.add(chosen_so_far, step);
    }
    Ok(result)
}

/// The last element that the mask chooses, or else the last operand.
fn last_active_element(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let mut last = call.get(out, 2)?;
    let source = elements(out, call, 0)?;
    let mask = call.get(out, 1)?;
    for (element, is_active) in source.iter().zip(mask) {
        last = out.builder.select_words(is_active, element, &last);
    }
    Ok(last)
}

fn are_equal(out: &mut Emitter, a: &[Value], b: &[Value], width: u32) -> Value {
    let a = out.booleans_to_integers(a);
    let b = out.booleans_to_integers(b);
    out.builder.compare_integers(Relation::Equal, &a, &b, width)
}

/// The index of the first element that is not zero, or the vector's length if there is none.
fn first_nonzero_index(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let ty = out.types.scalar(call.type_of(0));
    let source = elements(out, call, 0)?;
    let zero = out.layout.zero(ty);
    let mut first = out.builder.constant(source.len() as u32);
    for (index, element) in source.iter().enumerate().rev() {
        let is_zero = are_equal(out, element, &zero, out.layout.width(ty));
        first = out.builder.select(is_zero, first, index as u32);
    }
    Ok(out.resize(Unsigned, &[first], 32, out.layout.width(call.result)))
}

/// Whether each chosen element of the first vector occurs in the second.
fn match_elements(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let width = out.layout.width(call.type_of(0));
    let needles = elements(out, call, 1)?;
    let mut mask = call.get(out, 2)?;
    let source = elements(out, call, 0)?;
    for (element, is_chosen) in source.iter().zip(&mut mask) {
        out.spend(needles.len())?;
        let mut occurs = Value::FALSE;
        for needle in &needles {
            let is_same = are_equal(out, element, needle, width);
            occurs = out.builder.or(is_same, occurs);
        }
        *is_chosen = out.builder.and(occurs, *is_chosen);
    }
    Ok(mask)
}

/// Whether `base + index < end` for each element, without wrapping.
fn active_lane_mask(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let width = out.layout.width(call.type_of(0));
    let base = call.get(out, 0)?;
    let end = call.get(out, 1)?;
    let remaining = integer::combine(out, USubSat, &end, &base, width);
    let remaining = out.resize(Unsigned, &remaining, width, width.next_multiple_of(32));
    let mut mask = Words::new();
    for index in 0..out.layout.element_count(call.result) {
        let index = out.builder.constant_words(index as u128, remaining.len());
        mask.push(out.builder.compare_words(Relation::Less(Unsigned), &index, &remaining));
    }
    Ok(mask)
}

/// The elements that one iteration of a vector loop can access through both pointers without a conflict.
fn dependence_mask(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let first = call.get(out, 0)?;
    let second = call.get(out, 1)?;
    let element_size = call.frame.module.as_int(call.operands[2]).unwrap_or(1);
    let builder = &mut out.builder;
    let mut distance = builder.sub_words(&second, &first);
    if call.intrinsic == ReadAfterWriteMask {
        distance = builder.magnitude(&distance).0;
    }
    let mut fits = Words::new();
    for count in 1..=out.layout.element_count(call.result) as u128 {
        let bytes = builder.constant_words((count * element_size).min(i64::MAX as u128), distance.len());
        fits.push(builder.compare_words(Relation::AtLeast(Signed), &distance, &bytes));
    }
    // Pointers that are less than one element apart, or in the harmless order, allow every element.
    let is_harmless = builder.not(fits[0]);
    Ok(fits.iter().map(|&fits| builder.or(fits, is_harmless)).collect())
}
