//! Intrinsics that rearrange or search a vector, or make a mask. A vector is its elements, so most cost nothing.

use wavelift_ir::Intrinsic::*;
use wavelift_ir::Operand;

use super::Translator;
use super::intrinsic::Call;
use crate::Error;
use crate::expand::Words;
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Relation, Value};

impl Translator<'_> {
    pub(super) fn vector_intrinsic(&mut self, call: Call) -> Result<Words, Error> {
        let operands = call.operands;
        let elements = match call.intrinsic {
            Reverse => self.elements(operands[0])?.into_iter().rev().collect(),
            SpliceLeft | SpliceRight => self.splice(call)?,
            ExtractVector => {
                let start = self.immediate(operands[1]) as usize;
                self.elements(operands[0])?[start..][..self.lane_count(call.result)].to_vec()
            }
            InsertVector => {
                let start = self.immediate(operands[2]) as usize;
                let mut whole = self.elements(operands[0])?;
                let part = self.elements(operands[1])?;
                whole[start..][..part.len()].clone_from_slice(&part);
                whole
            }
            Interleave2 | Interleave3 | Interleave4 | Interleave5 | Interleave6 | Interleave7 | Interleave8 => {
                let parts: Vec<_> = operands.iter().map(|&part| self.elements(part)).collect::<Result<_, _>>()?;
                (0..parts[0].len()).flat_map(|lane| parts.iter().map(move |part| part[lane].clone())).collect()
            }
            Deinterleave2 | Deinterleave3 | Deinterleave4 | Deinterleave5 | Deinterleave6 | Deinterleave7
            | Deinterleave8 => {
                let factor = self.module.types.member_count(call.result).unwrap_or(1) as usize;
                let whole = self.elements(operands[0])?;
                (0..factor).flat_map(|part| whole[part..].iter().step_by(factor).cloned()).collect()
            }
            StepVector => {
                let size = self.word_count(self.module.types.scalar(call.result));
                (0..self.lane_count(call.result)).map(|lane| self.builder.constant_words(lane as u128, size)).collect()
            }
            Compress => self.compress(call)?,
            ExtractLastActive => {
                let mut last = self.get(operands[2])?;
                for (element, is_active) in self.elements(operands[0])?.iter().zip(self.get(operands[1])?) {
                    last = self.builder.select_words(is_active, element, &last);
                }
                return Ok(last);
            }
            CttzElements => return self.first_nonzero_element(call),
            Match => return self.match_elements(call),
            ActiveLaneMask => return self.active_lane_mask(call),
            ReadAfterWriteMask | WriteAfterReadMask => return self.dependence_mask(call),
            _ => return Err(self.refuse_intrinsic(call.intrinsic, "")),
        };
        Ok(elements.into_iter().flatten().collect())
    }

    /// The words of each element.
    fn elements(&mut self, vector: Operand) -> Result<Vec<Words>, Error> {
        let words = self.get(vector)?;
        Ok(words.chunks(words.len() / self.lane_count(self.type_of(vector))).map(Words::from_slice).collect())
    }

    /// A run of the two vectors joined, which starts this far into the first or ends this far before the end.
    fn splice(&mut self, call: Call) -> Result<Vec<Words>, Error> {
        let length = self.lane_count(call.result);
        let mut joined = self.elements(call.operands[0])?;
        joined.extend(self.elements(call.operands[1])?);
        let mut start = self.get(call.operands[2])?[0];
        if call.intrinsic == SpliceRight {
            let length = self.builder.constant(length as u32);
            start = self.builder.sub(length, start);
        }
        // Each bit of the start moves all the elements, or none.
        for bit in 0..=length.ilog2() {
            let is_set = self.builder.and(start, 1 << bit);
            let is_set = self.builder.unequal(is_set, 0);
            for lane in 0..joined.len() - (1 << bit) {
                joined[lane] = self.builder.select_words(is_set, &joined[lane + (1 << bit)], &joined[lane]);
            }
        }
        joined.truncate(length);
        Ok(joined)
    }

    /// The chosen elements first, and then the rest of the last operand.
    fn compress(&mut self, call: Call) -> Result<Vec<Words>, Error> {
        let elements = self.elements(call.operands[0])?;
        let mask = self.get(call.operands[1])?;
        let mut result = self.elements(call.operands[2])?;
        let mut count = Value::ZERO;
        for (lane, (element, is_chosen)) in elements.iter().zip(mask).enumerate() {
            self.spend(lane)?;
            for (place, old) in (0u32..).zip(&mut result[..=lane]) {
                let is_next = self.builder.equal(count, place);
                let lands_here = self.builder.and(is_next, is_chosen);
                *old = self.builder.select_words(lands_here, element, old);
            }
            let step = self.builder.select(is_chosen, 1, 0);
            count = self.builder.add(count, step);
        }
        Ok(result)
    }

    fn are_equal(&mut self, a: &[Value], b: &[Value], width: u32) -> Value {
        let a = self.as_integers(a);
        let b = self.as_integers(b);
        self.builder.compare_integers(Relation::Equal, &a, &b, width)
    }

    /// Its index, or the vector's length if there is none.
    fn first_nonzero_element(&mut self, call: Call) -> Result<Words, Error> {
        let ty = self.module.types.scalar(self.type_of(call.operands[0]));
        let elements = self.elements(call.operands[0])?;
        let zero = self.zero(ty);
        let mut first = self.builder.constant(elements.len() as u32);
        for (lane, element) in elements.iter().enumerate().rev() {
            let is_zero = self.are_equal(element, &zero, self.width(ty));
            first = self.builder.select(is_zero, first, lane as u32);
        }
        Ok(self.resize(Unsigned, &[first], 32, self.width(call.result)))
    }

    /// Whether each chosen element of the first vector occurs in the second.
    fn match_elements(&mut self, call: Call) -> Result<Words, Error> {
        let width = self.width(self.type_of(call.operands[0]));
        let sought = self.elements(call.operands[1])?;
        let mut mask = self.get(call.operands[2])?;
        for (element, is_chosen) in self.elements(call.operands[0])?.iter().zip(&mut mask) {
            self.spend(sought.len())?;
            let mut occurs = Value::FALSE;
            for other in &sought {
                let is_same = self.are_equal(element, other, width);
                occurs = self.builder.or(is_same, occurs);
            }
            *is_chosen = self.builder.and(occurs, *is_chosen);
        }
        Ok(mask)
    }

    /// Whether `base + lane < end`, without wrapping.
    fn active_lane_mask(&mut self, call: Call) -> Result<Words, Error> {
        let ty = self.type_of(call.operands[0]);
        let width = self.width(ty);
        let base = self.get(call.operands[0])?;
        let end = self.get(call.operands[1])?;
        let count = self.integer_intrinsic(USubSat, &[&end, &base], ty, ty)?;
        let count = self.resize(Unsigned, &count, width, width.next_multiple_of(32));
        let is_active = |lane: usize| {
            let lane = self.builder.constant_words(lane as u128, count.len());
            self.builder.compare_words(Relation::Less(Unsigned), &lane, &count)
        };
        Ok((0..self.module.types.vector_length(call.result).unwrap_or(1) as usize).map(is_active).collect())
    }

    /// The elements that one round of a vector loop can access through both pointers without a conflict.
    fn dependence_mask(&mut self, call: Call) -> Result<Words, Error> {
        let first = self.get(call.operands[0])?;
        let second = self.get(call.operands[1])?;
        let size = self.module.as_int(call.operands[2]).unwrap_or(1);
        let lanes = self.lane_count(call.result) as u128;
        let mut distance = self.builder.sub_words(&second, &first);
        if call.intrinsic == ReadAfterWriteMask {
            distance = self.builder.magnitude(&distance).0;
        }
        let mut spans = |elements: u128| {
            let bytes = self.builder.constant_words((elements * size).min(i64::MAX as u128), distance.len());
            self.builder.compare_words(Relation::AtLeast(Signed), &distance, &bytes)
        };
        let fits: Words = (1..=lanes).map(&mut spans).collect();
        let is_harmless = self.builder.not(fits[0]);
        Ok(fits.iter().map(|&fits| self.builder.or(fits, is_harmless)).collect())
    }
}
