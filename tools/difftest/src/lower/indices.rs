//! Address arithmetic: sums of ids, counters and constants as indices.
//!
//! Each value carries its bounds, which keep accesses inside their arrays and say which flags are true.

use wavelift_ir::{Align, BinaryOp, CastOp, Flags, IntPredicate, Operand, Type};

use super::memory::{INPUT_BYTES, REGION_BYTES, SMALL_NUMBERS, SMALL_NUMBERS_START};
use super::{INPUT, Lowerer};
use crate::Feature;

/// An `i32` that holds the low bits of a number from `least` to `most`. The number itself need not fit.
#[derive(Clone, Copy)]
pub(super) struct Bounded {
    pub value: Operand,
    pub least: i128,
    pub most: i128,
}

impl Bounded {
    /// How many values it may take.
    pub fn span(self) -> i128 {
        self.most - self.least + 1
    }

    fn fits_signed(self) -> bool {
        self.least >= i32::MIN.into() && self.most <= i32::MAX.into()
    }

    fn fits_unsigned(self) -> bool {
        self.least >= 0 && self.most <= u32::MAX.into()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Array {
    pub base: Operand,
    pub element: Type,
    pub length: i128,
}

impl Lowerer<'_, '_> {
    /// Mostly all of these flags, which are true.
    pub(super) fn some_of(&mut self, flags: Flags) -> Flags {
        flags.iter().filter(|_| self.chance(70)).collect()
    }

    fn exactly(&mut self, number: i128) -> Bounded {
        Bounded { value: self.number(Type::I32, number as u128), least: number, most: number }
    }

    /// Some low bits of an `i32`, for a number below `count`.
    pub(super) fn masked(&mut self, value: Operand, count: i128) -> Bounded {
        let most = (1 << count.ilog2()) - 1;
        Bounded { value: self.with_number(BinaryOp::And, value, most as u128), least: 0, most }
    }

    /// An addition, a subtraction, a multiplication or a left shift.
    fn bounded(&mut self, op: BinaryOp, a: Bounded, b: Bounded) -> Bounded {
        let corners = [(a.least, b.least), (a.least, b.most), (a.most, b.least), (a.most, b.most)];
        let mut corners = corners.map(|(a, b)| match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            BinaryOp::Mul => a * b,
            _ => a << b,
        });
        corners.sort_unstable();
        let result = Bounded { least: corners[0], most: corners[3], ..a };
        let mut flags = Flags::empty();
        flags.set(Flags::NSW, [a, b, result].into_iter().all(Bounded::fits_signed));
        flags.set(Flags::NUW, [a, b, result].into_iter().all(Bounded::fits_unsigned));
        let flags = self.some_of(flags);
        Bounded { value: self.builder.with_flags(flags).binary(op, a.value, b.value), ..result }
    }

    fn plus(&mut self, index: Bounded, number: i128) -> Bounded {
        let (op, number) = match number {
            0 => return index,
            ..0 if self.chance(30) => (BinaryOp::Sub, -number),
            _ => (BinaryOp::Add, number),
        };
        let number = self.exactly(number);
        self.bounded(op, index, number)
    }

    fn times(&mut self, index: Bounded, factor: i128) -> Bounded {
        let (op, number) = match factor {
            1 => return index,
            2.. if factor.count_ones() == 1 && self.chance(40) => (BinaryOp::Shl, factor.ilog2().into()),
            _ => (BinaryOp::Mul, factor),
        };
        let number = self.exactly(number);
        self.bounded(op, index, number)
    }

    /// Loads one of the input's small numbers. The first of them is zero.
    fn load_small_number(&mut self, index: Option<Operand>) -> Operand {
        let first = self.offset(self.builder.param(INPUT), SMALL_NUMBERS_START);
        let pointer = index.map_or(first, |index| self.element_address(first, 4, index));
        let value = self.load_constant(Type::I32, pointer, Align::covering(4));
        if self.chance(50) {
            let start = if index.is_none() && self.chance(50) { 0 } else { SMALL_NUMBERS.start };
            self.annotate_loaded_range(value, start.into(), SMALL_NUMBERS.end.into());
        }
        value
    }

    /// The same `i32`, in a form that hides its value and its equality from the compiler.
    pub(super) fn disguise(&mut self, value: Operand) -> Operand {
        let zero = self.hoist_once("zero", |this| this.load_small_number(None));
        let op = self.pick(&[BinaryOp::Add, BinaryOp::Sub, BinaryOp::Xor]);
        self.builder.binary(op, value, zero)
    }

    fn term(&mut self) -> Bounded {
        let grid = self.plan.grid;
        let below = |value, count: u32| Bounded { value, least: 0, most: i128::from(count) - 1 };
        match self.rng.u8(..12) {
            0..4 if let Some(&counter) = self.rng.choice(&self.counters) => counter,
            0..6 => {
                let axis = self.pick(&[0, 0, 0, 1]);
                below(self.work_item_id(axis), grid.block[axis])
            }
            6 => below(self.global_id(), grid.count() as u32),
            7 => below(self.group_id(), grid.groups),
            8 | 9 => {
                let index = if self.chance(50) { self.local_id() } else { self.group_id() };
                let value = self.load_small_number(Some(index));
                Bounded { value, least: SMALL_NUMBERS.start.into(), most: i128::from(SMALL_NUMBERS.end) - 1 }
            }
            _ => {
                let value = self.expression(Type::I32, 0);
                let count = self.pick(&[2, 4, 16]);
                self.masked(value, count)
            }
        }
    }

    /// A sum that takes at most `room` values. Its constants may be negative, or so large that it wraps.
    fn index_sum(&mut self, first: Option<Bounded>, room: i128) -> Bounded {
        let mut sum = first.unwrap_or_else(|| self.term());
        if sum.span() > room {
            sum = self.masked(sum.value, room.min(8));
        }
        for _ in 0..self.rng.u8(1..=4) {
            let factor = self.pick(&[1, 1, 2, 3, 4, 5, 8, 16, 17, 64, -1, -4i128]);
            let widening = |index: Bounded| (index.span() - 1) * factor.abs();
            sum = match self.rng.u8(..10) {
                0..3 if widening(sum) < room => self.times(sum, factor),
                3 | 4 => {
                    let number = self.pick(&[1, 2, 3, 16, 100, 1024, 4096, -1, -2, -17, -64, -5000]);
                    self.plus(sum, number)
                }
                5 => {
                    // The values end at an edge of the signed or unsigned range, or lie on both sides of it.
                    let edge = self.pick(&[0, 1 << 29, 1 << 30, 1 << 31, -1 << 31, 1 << 32]);
                    let below = self.pick(&[0, sum.span() / 2, sum.span()]);
                    self.plus(sum, edge - below - sum.least)
                }
                _ => {
                    let term = self.term();
                    if sum.span() + widening(term) > room {
                        continue;
                    }
                    let term = self.times(term, factor);
                    let op = self.pick(&[BinaryOp::Add, BinaryOp::Add, BinaryOp::Add, BinaryOp::Sub]);
                    self.bounded(op, sum, term)
                }
            };
        }
        sum
    }

    /// The index as an operand of `getelementptr`. It must fit 32 bits, signed or unsigned.
    fn extend_index(&mut self, index: Bounded) -> Operand {
        if index.fits_unsigned() && (!index.fits_signed() || self.chance(35)) {
            let flags = if index.fits_signed() { self.some_of(Flags::NNEG) } else { Flags::empty() };
            return self.builder.with_flags(flags).cast(CastOp::ZExt, index.value, Type::I64);
        }
        if self.chance(50) { index.value } else { self.builder.cast(CastOp::SExt, index.value, Type::I64) }
    }

    fn step_over(&mut self, array: Array, from: Operand, index: Operand, flags: Flags) -> Operand {
        let flags = self.some_of(flags);
        self.builder.with_flags(flags).get_element_ptr(array.element, from, &[index])
    }

    /// The address of an element. A constant, in the index or in the address, moves the index's range into the array.
    /// That is often to either end of it, where one step too many is out of bounds.
    pub(super) fn element_at(&mut self, array: Array, index: Bounded) -> Operand {
        let spare = array.length - index.span();
        let is_inside = index.least >= 0 && index.most < array.length;
        let anywhere = self.rng.i128(0..=spare);
        let start = if is_inside && self.chance(50) { index.least } else { self.pick(&[0, spare, anywhere]) };
        let shift = start - index.least;
        let forwards = Flags::INBOUNDS | Flags::NUW;
        if shift == 0 || !(index.fits_signed() || index.fits_unsigned()) || self.chance(40) {
            let index = self.plus(index, shift);
            let index = self.extend_index(index);
            return self.step_over(array, array.base, index, forwards);
        }
        let mut steps = [(self.extend_index(index), index.least), (self.number(Type::I64, shift as u128), shift)];
        let mut stays_inside = is_inside;
        if self.chance(50) {
            steps.reverse();
            stays_inside = (0..=array.length).contains(&shift);
        }
        steps.into_iter().fold(array.base, |pointer, (step, least)| {
            let flags = if least >= 0 { forwards } else { Flags::INBOUNDS };
            self.step_over(array, pointer, step, if stays_inside { flags } else { Flags::empty() })
        })
    }

    fn input_array(&mut self) -> Array {
        let element = self.pick(&[Type::I8, Type::I16, Type::I32, Type::I32, Type::I32, Type::I64]);
        Array { base: self.builder.param(INPUT), element, length: (INPUT_BYTES / self.size_of(element)) as i128 }
    }

    /// Loads from the input at a sum of `first` and other terms.
    pub(super) fn indexed_load(&mut self, first: Option<Bounded>) -> Operand {
        let array = self.input_array();
        let index = self.index_sum(first, array.length);
        let pointer = self.element_at(array, index);
        self.load_constant(array.element, pointer, self.natural_align(array.element))
    }

    /// Accesses at indices that differ by constants, and so may share a base. Gives a checksum of the loads.
    pub(super) fn indexed_accesses(&mut self) -> Operand {
        let mut array = self.input_array();
        let is_writable = self.plan.has(Feature::Memory) && self.chance(35);
        if is_writable {
            array.base = self.writable_region();
            array.length = (REGION_BYTES / self.size_of(array.element)) as i128;
        }
        let align = self.natural_align(array.element);
        let index = self.index_sum(None, array.length);
        let mut checksum = self.number(Type::I32, 0);
        for _ in 0..self.rng.u8(1..=4) {
            let pointer = self.element_at(array, index);
            if is_writable && self.chance(50) {
                let value = self.expression(array.element, 0);
                self.builder.store(value, pointer, align, None);
            } else {
                let value = self.builder.load(array.element, pointer, align, None);
                checksum = self.mix(checksum, value);
            }
        }
        checksum
    }

    /// A row of `inside ? array[x + tap - padding] : 0`. The array is at an end of the input, so a load that runs
    /// without its guard faults.
    pub(super) fn padded_loads(&mut self) -> Operand {
        let input = self.input_array();
        let x = self.index_sum(None, 256);
        let x = self.plus(x, -x.least);
        let length = self.rng.i128(x.span() / 2 + 1..=x.span() + 1);
        let start = self.pick(&[0, input.length - length]) as usize * self.size_of(input.element);
        let array = Array { base: self.offset(input.base, start), length, ..input };
        let padding = self.pick(&[1, 1, 2, 3, 17]).min(x.most);
        let mut checksum = self.number(Type::I32, 0);
        for tap in 0..self.rng.i128(1..=5) {
            let value = self.padded_load(array, x, tap - padding);
            checksum = self.mix(checksum, value);
        }
        checksum
    }

    fn padded_load(&mut self, array: Array, x: Bounded, shift: i128) -> Operand {
        use IntPredicate::*;
        let zero = self.number(array.element, 0);
        let inside = Bounded { least: x.least.max(-shift), most: x.most.min(array.length - 1 - shift), ..x };
        if inside.span() <= 0 {
            return zero;
        }
        let index = self.plus(x, shift).value;
        let mut guards = match self.rng.u8(..3) {
            0 => vec![self.compare_with(Ult, index, array.length as u128)],
            1 => vec![self.compare_with(Sge, index, 0), self.compare_with(Slt, index, array.length as u128)],
            _ => {
                let [above, below] = self.pick(&[[Sge, Sle], [Uge, Ule]]);
                let is_above = self.compare_with(above, x.value, inside.least as u128);
                vec![is_above, self.compare_with(below, x.value, inside.most as u128)]
            }
        };
        if guards.len() == 2 && self.chance(50) {
            guards = vec![self.builder.binary(BinaryOp::And, guards[0], guards[1])];
        }
        let early = self.chance(40).then(|| self.builder.get_element_ptr(array.element, array.base, &[index]));
        self.conditionally(&guards, zero, |this| {
            let pointer = early.unwrap_or_else(|| {
                // These flags and this extension are true only under the guard.
                let index = this.plus(inside, shift);
                let index = this.extend_index(index);
                this.step_over(array, array.base, index, Flags::INBOUNDS | Flags::NUW)
            });
            this.load_constant(array.element, pointer, this.natural_align(array.element))
        })
    }
}
