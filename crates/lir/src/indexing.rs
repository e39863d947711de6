//! Reads and replaces the element of a sequence at an index that is not constant. One out of range gives any element,
//! or changes any.
//!
//! The hardware can index registers by a scalar. Sequences of a suitable length therefore become [`Op::Element`] and
//! [`Op::Replace`], which are spelt out as selects only once it is known that their index is of no use for that.

use std::ops::RangeInclusive;

use crate::builder::Builder;
use crate::entities::{Value, Words};
use crate::op::Op;

/// In dwords. Selects are as good for fewer, and more would tie up too many adjacent registers.
const INDEXED_LENGTHS: RangeInclusive<usize> = 6..=32;
/// From this many elements on, testing each bit of the index takes fewer instructions than testing for each element.
const LEAST_FOR_TREE: usize = 8;

impl Builder<'_> {
    /// Each element has `size` words.
    pub fn element_at(&mut self, words: &[Value], size: usize, index: Value) -> Words {
        if !self.may_be_indexed(words) {
            return self.select_element(words, size, index);
        }
        let first = self.mul(index, size as u32);
        let mut element = Words::new();
        for number in 0..size as u32 {
            let dword_index = self.add(first, number);
            element.push(self.indexed(Op::Element, &[&[dword_index], words].concat())[0]);
        }
        element
    }

    pub fn replace_element(&mut self, words: &mut [Value], element: &[Value], index: Value) {
        if !self.may_be_indexed(words) {
            return self.select_replacement(words, element, index);
        }
        let first = self.mul(index, element.len() as u32);
        for (number, &new) in (0u32..).zip(element) {
            let dword_index = self.add(first, number);
            let args = [&[dword_index, new], &*words].concat();
            words.copy_from_slice(&self.indexed(Op::Replace(words.len() as u8), &args));
        }
    }

    fn may_be_indexed(&self, words: &[Value]) -> bool {
        INDEXED_LENGTHS.contains(&words.len()) && !self.function.facts(words[0]).is_boolean
    }

    fn indexed(&mut self, op: Op, args: &[Value]) -> Words {
        if self.function.as_constant(args[0]).is_some() {
            return self.spell_out(op, args);
        }
        self.push_for_results(op, args)
    }

    /// The results of an [`Op::Element`] or [`Op::Replace`], by selects.
    pub fn spell_out(&mut self, op: Op, args: &[Value]) -> Words {
        if op == Op::Element {
            return self.select_element(&args[1..], 1, args[0]);
        }
        let mut words = Words::from_slice(&args[2..]);
        self.select_replacement(&mut words, &args[1..2], args[0]);
        words
    }

    fn select_element(&mut self, words: &[Value], size: usize, index: Value) -> Words {
        let mut elements: Vec<Words> = words.chunks(size).map(Words::from_slice).collect();
        if elements.len() < LEAST_FOR_TREE {
            let mut chosen = elements[0].clone();
            for (number, element) in (1u32..).zip(&elements[1..]) {
                let is_chosen = self.equal(index, number);
                chosen = self.select_words(is_chosen, element, &chosen);
            }
            return chosen;
        }
        for bit in 0..elements.len().next_power_of_two().ilog2() {
            let bit = self.and(index, 1 << bit);
            let is_odd = self.unequal(bit, 0);
            elements =
                elements.chunks(2).map(|pair| self.select_words(is_odd, &pair[pair.len() - 1], &pair[0])).collect();
        }
        elements.swap_remove(0)
    }

    fn select_replacement(&mut self, words: &mut [Value], element: &[Value], index: Value) {
        for (number, old) in (0u32..).zip(words.chunks_mut(element.len())) {
            let is_chosen = self.equal(index, number);
            old.copy_from_slice(&self.select_words(is_chosen, element, old));
        }
    }

    /// The dword and the bit at which a packed element starts. The width is a power of two below 32.
    fn place_of_field(&mut self, index: Value, width: u32) -> (Value, Value) {
        (self.lshr(index, (32 / width).ilog2()), self.shl(index, width.ilog2()))
    }

    pub fn field_at(&mut self, packed: &[Value], width: u32, index: Value) -> Value {
        let (dword, bit) = self.place_of_field(index, width);
        let word = self.element_at(packed, 1, dword)[0];
        self.lshr(word, bit)
    }

    pub fn replace_field(&mut self, packed: &mut [Value], width: u32, field: Value, index: Value) {
        let (dword, bit) = self.place_of_field(index, width);
        let ones = self.constant((1 << width) - 1);
        let field_mask = self.shl(ones, bit);
        let shifted = self.shl(field, bit);
        let old = self.element_at(packed, 1, dword)[0];
        let other_bits = self.not(field_mask);
        let new = self.and(shifted, field_mask);
        let old = self.and(old, other_bits);
        let word = self.or(new, old);
        self.replace_element(packed, &[word], dword);
    }
}
