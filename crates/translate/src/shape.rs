//! How the words of vectors and aggregates are laid out, and the instructions that only rearrange them.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};
use wavelift_ir::{Operand, Type, TypeKind, UNDEFINED_LANE};

use super::Translator;
use crate::Error;
use crate::expand::Words;
use wavelift_lir::{Sign, Value};

/// The scalars and vectors in a type, each with its offset in memory.
pub type Leaves = SmallVec<[(Type, u64); 2]>;

impl Translator<'_> {
    pub(super) fn leaves(&self, ty: Type) -> Leaves {
        let mut leaves = Leaves::new();
        self.collect_leaves(ty, 0, &mut leaves);
        leaves
    }

    fn collect_leaves(&self, ty: Type, offset: u64, leaves: &mut Leaves) {
        let types = &self.module.types;
        match *types.kind(ty) {
            TypeKind::Void | TypeKind::Opaque(_) => {}
            TypeKind::Array { element, length } => {
                (0..length)
                    .for_each(|index| self.collect_leaves(element, offset + index * types.alloc_size(element), leaves));
            }
            TypeKind::Struct { ref fields, .. } => {
                let placed = fields.iter().zip(types.field_offsets(ty));
                placed.for_each(|(&field, start)| self.collect_leaves(field, offset + start, leaves));
            }
            _ => leaves.push((ty, offset)),
        }
    }

    /// The width of a scalar, or of a vector's element.
    #[inline]
    pub(super) fn width(&self, ty: Type) -> u32 {
        self.module.types.bits(self.module.types.scalar(ty))
    }

    /// 1 for a scalar.
    #[inline]
    pub(super) fn lane_count(&self, ty: Type) -> usize {
        self.module.types.vector_length(ty).unwrap_or(1) as usize
    }

    pub(super) fn word_count(&self, ty: Type) -> usize {
        match *self.module.types.kind(ty) {
            TypeKind::Array { element, length } => length as usize * self.word_count(element),
            TypeKind::Struct { ref fields, .. } => fields.iter().map(|&field| self.word_count(field)).sum(),
            _ => self.lane_count(ty) * self.width(ty).div_ceil(32) as usize,
        }
    }

    pub(super) fn zero(&self, ty: Type) -> Words {
        let words = |&(leaf, _): &(Type, u64)| {
            std::iter::repeat_n(if self.width(leaf) == 1 { Value::FALSE } else { Value::ZERO }, self.word_count(leaf))
        };
        self.leaves(ty).iter().flat_map(words).collect()
    }

    /// Where in an aggregate's words a nested member is.
    pub(super) fn member_words(&self, mut ty: Type, indices: &[u32]) -> Range<usize> {
        let mut start = 0;
        for &index in indices {
            let member = self.module.types.member(ty, index.into()).unwrap_or(Type::VOID);
            start += match self.module.types.kind(ty) {
                TypeKind::Struct { fields, .. } => {
                    fields[..index as usize].iter().map(|&field| self.word_count(field)).sum()
                }
                _ => index as usize * self.word_count(member),
            };
            ty = member;
        }
        start..start + self.word_count(ty)
    }

    /// Applies `scalar` to each lane of operands that all have `lanes` of them, and joins the results.
    #[inline]
    pub(super) fn each_lane(
        &mut self,
        lanes: usize,
        operands: &[&[Value]],
        mut scalar: impl FnMut(&mut Self, &[&[Value]]) -> Result<Words, Error>,
    ) -> Result<Words, Error> {
        if lanes == 1 {
            return scalar(self, operands);
        }
        let mut words = Words::new();
        for lane in 0..lanes {
            self.spend(1)?;
            let parts: SmallVec<[&[Value]; 4]> =
                operands.iter().map(|all| &all[lane * all.len() / lanes..][..all.len() / lanes]).collect();
            words.extend(scalar(self, &parts)?);
        }
        Ok(words)
    }

    /// An operand with `lanes` lanes, which repeats it if it is a scalar.
    pub(super) fn get_lanes(&mut self, operand: Operand, lanes: usize) -> Result<Words, Error> {
        let words = self.get(operand)?;
        Ok(if self.lane_count(self.type_of(operand)) == lanes { words } else { words.repeat(lanes).into() })
    }

    /// The words with each boolean as an integer of one bit.
    #[inline]
    pub(super) fn as_integers(&mut self, words: &[Value]) -> Words {
        let builder = &mut self.builder;
        let integer =
            |&word: &Value| if builder.function.facts(word).is_boolean { builder.select(word, 1, 0) } else { word };
        words.iter().map(integer).collect()
    }

    /// The inverse of [`Self::as_integers`], for integers of `width` bits.
    #[inline]
    pub(super) fn of_integers(&mut self, mut words: Words, width: u32) -> Words {
        for word in words.iter_mut().filter(|_| width == 1) {
            let bit = self.builder.and(*word, 1);
            *word = self.builder.unequal(bit, 0);
        }
        words
    }

    /// A scalar or vector as the dwords that it has in memory.
    pub(super) fn pack(&mut self, words: &[Value], ty: Type) -> Words {
        let integers = self.as_integers(words);
        self.builder.pack(&integers, self.width(ty))
    }

    pub(super) fn unpack(&mut self, packed: &[Value], ty: Type) -> Words {
        let integers = self.builder.unpack(packed, self.width(ty), self.lane_count(ty) as u32);
        self.of_integers(integers, self.width(ty))
    }

    pub(super) fn select(&mut self, condition: Operand, if_true: Operand, if_false: Operand) -> Result<Words, Error> {
        let (conditions, a, b) = (self.get(condition)?, self.get(if_true)?, self.get(if_false)?);
        self.each_lane(conditions.len(), &[&conditions, &a, &b], |this, args| {
            Ok(this.builder.select_words(args[0][0], args[1], args[2]))
        })
    }

    /// An index that is out of range gives poison, so its low word is enough.
    fn lane_index(&mut self, index: Operand) -> Result<Value, Error> {
        let words = self.get(index)?;
        let low = self.as_integers(&words)[0];
        Ok(self.builder.extend(Sign::Unsigned, low, self.width(self.type_of(index))))
    }

    /// The width of a vector's elements, if finding one among them is cheaper with several in a dword.
    fn field_width(&self, vector: Type) -> Option<u32> {
        Some(self.width(vector)).filter(|width| matches!(width, 8 | 16) && self.lane_count(vector) > 2)
    }

    pub(super) fn extract_element(&mut self, vector: Operand, index: Operand) -> Result<Words, Error> {
        let (ty, words, index) = (self.type_of(vector), self.get(vector)?, self.lane_index(index)?);
        let size = words.len() / self.lane_count(ty);
        Ok(match (self.builder.function.as_constant(index), self.field_width(ty)) {
            (Some(lane), _) => Words::from_slice(words.chunks(size).nth(lane as usize).unwrap_or(&words[..size])),
            (None, Some(width)) => {
                let packed = self.pack(&words, ty);
                smallvec![self.builder.field_at(&packed, width, index)]
            }
            (None, None) => self.builder.element_at(&words, size, index),
        })
    }

    pub(super) fn insert_element(&mut self, vector: Operand, element: Operand, index: Operand) -> Result<Words, Error> {
        let (ty, mut words) = (self.type_of(vector), self.get(vector)?);
        let (element, index) = (self.get(element)?, self.lane_index(index)?);
        match (self.builder.function.as_constant(index), self.field_width(ty)) {
            (Some(lane), _) => {
                words
                    .chunks_mut(element.len())
                    .nth(lane as usize)
                    .into_iter()
                    .for_each(|old| old.copy_from_slice(&element));
            }
            (None, Some(width)) => {
                let mut packed = self.pack(&words, ty);
                self.builder.replace_field(&mut packed, width, element[0], index);
                words = self.unpack(&packed, ty);
            }
            (None, None) => self.builder.replace_element(&mut words, &element, index),
        }
        Ok(words)
    }

    pub(super) fn shuffle(&mut self, first: Operand, second: Operand, mask: &[u32]) -> Result<Words, Error> {
        let undefined = self.zero(self.module.types.scalar(self.type_of(first)));
        let (size, mut joined) = (undefined.len(), self.get(first)?);
        joined.extend(self.get(second)?);
        let lane = |&index: &u32| {
            if index == UNDEFINED_LANE { &undefined[..] } else { &joined[index as usize * size..][..size] }
        };
        Ok(mask.iter().flat_map(lane).copied().collect())
    }
}
