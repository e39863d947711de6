//! Reads and replaces the element of a sequence at an index that is not constant. One out of range gives any element,
//! or changes any.

use super::Words;
use crate::lir::{Builder, Value};

/// From this many elements on, testing each bit of the index takes fewer instructions than testing for each element.
const LEAST_FOR_TREE: usize = 8;

impl Builder<'_> {
    /// Each element has `size` words.
    pub fn element_at(&mut self, words: &[Value], size: usize, index: Value) -> Words {
        let mut elements: Vec<Words> = words.chunks(size).map(Words::from_slice).collect();
        if elements.len() < LEAST_FOR_TREE {
            return (1u32..).zip(&elements[1..]).fold(elements[0].clone(), |chosen, (lane, element)| {
                let is_chosen = self.equal(index, lane);
                self.select_words(is_chosen, element, &chosen)
            });
        }
        for bit in 0..elements.len().next_power_of_two().ilog2() {
            let bit = self.and(index, 1 << bit);
            let is_odd = self.unequal(bit, 0);
            elements =
                elements.chunks(2).map(|pair| self.select_words(is_odd, &pair[pair.len() - 1], &pair[0])).collect();
        }
        elements.swap_remove(0)
    }

    pub fn replace_element(&mut self, words: &mut [Value], element: &[Value], index: Value) {
        for (lane, old) in (0u32..).zip(words.chunks_mut(element.len())) {
            let is_chosen = self.equal(index, lane);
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
        let ((dword, bit), ones) = (self.place_of_field(index, width), self.constant((1 << width) - 1));
        let (mask, placed) = (self.shl(ones, bit), self.shl(field, bit));
        for (number, word) in (0u32..).zip(packed) {
            let is_chosen = self.equal(dword, number);
            let taken = self.select(is_chosen, mask, 0);
            let kept = self.not(taken);
            let (new, old) = (self.and(placed, taken), self.and(*word, kept));
            *word = self.or(new, old);
        }
    }
}
