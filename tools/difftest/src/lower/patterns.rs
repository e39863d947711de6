//! Groups of instructions that invite an optimisation, together with what would make it wrong.

use fastrand::Rng;
use wavelift_ir::{Align, BinaryOp, Flags, IntPredicate, Operand, Type};

use super::Lowerer;
use super::control::Choice;
use super::memory::REGION_BYTES;
use crate::Feature;
use crate::plan::{Level, pick};

impl Lowerer<'_, '_> {
    /// Mixes an integer into a checksum, so that the order counts too.
    fn mix(&mut self, checksum: Operand, value: Operand) -> Operand {
        let (scaled, value) = (self.with_number(BinaryOp::Mul, checksum, 33), self.convert(value, Type::I32));
        self.b.binary(BinaryOp::Add, scaled, value)
    }

    /// A load or a store somewhere in `region`, or in another that may be the same.
    fn intruder(&mut self, region: Operand, checksum: Operand) -> Operand {
        let region = if self.chance(70) { region } else { self.writable_region() };
        let ty = self.pick(&[Type::I8, Type::I16, Type::I32, Type::I64]);
        let (pointer, align) = self.place(region, self.size_of(ty), 0);
        if self.chance(40) {
            let value = self.b.load(ty, pointer, align, None);
            return self.mix(checksum, value);
        }
        let value = self.expression(ty, 0);
        self.b.store(value, pointer, align, None);
        checksum
    }

    /// Loads or stores of neighbouring elements, which may be merged and reordered. Gives a checksum of the loads.
    pub(super) fn burst(&mut self, depth: u32) -> Operand {
        let (ty, is_constant) = (self.pick(&[Type::I8, Type::I8, Type::I16, Type::I32, Type::I64]), self.chance(25));
        let (size, stores) = (self.size_of(ty), if is_constant { 0 } else { self.pick(&[0, 100, 100, 50]) });
        if is_constant {
            self.level = self.pick(&[Level::Uniform, Level::Divergent]);
        }
        let region = if is_constant { self.constant_region() } else { self.writable_region() };
        let mut offsets: Vec<usize> = (0..self.rng.usize(2..=8)).map(|index| index * size).collect();
        let (base, align) = self.place(region, offsets.len() * size, depth);
        match self.rng.u8(..6) {
            0 => self.rng.shuffle(&mut offsets),
            1 => offsets.reverse(),
            2 => offsets = offsets.iter().map(|_| pick(&mut self.rng, &offsets)).collect(),
            _ => {}
        }
        let (mut checksum, whole) = (self.number(Type::I32, 0), self.expression(Type::I64, depth));
        let (is_split, intrusions) = (self.rng.bool(), if is_constant { 0 } else { self.pick(&[0, 30]) });
        for offset in offsets {
            let pointer = self.offset(base, offset);
            let align = Align::covering(1 << (offset as u64 | align.bytes()).trailing_zeros());
            if !self.chance(stores) {
                let value = self.b.load(ty, pointer, align, None);
                checksum = self.mix(checksum, value);
            } else {
                let part = if is_split {
                    self.with_number(BinaryOp::LShr, whole, offset as u128 % 8 * 8)
                } else {
                    self.expression(ty, 0)
                };
                let value = self.resize(part, ty, false);
                self.b.store(value, pointer, align, None);
            }
            if self.chance(intrusions) {
                checksum = self.intruder(region, checksum);
            }
        }
        checksum
    }

    /// Writes and reads an array that is used only element by element, and so can live in registers.
    pub(super) fn small_array(&mut self, depth: u32) -> Operand {
        self.use_small_array(None, depth)
    }

    /// With a `first_index`, which is 0 or 1, that element is written first.
    fn use_small_array(&mut self, first_index: Option<Operand>, depth: u32) -> Operand {
        let mut rng = Rng::with_seed(self.plan.routines[self.index].seed ^ 4);
        let element = pick(&mut rng, &[Type::I32, Type::I32, Type::FLOAT, Type::I64, Type::I16, Type::I8]);
        let length = pick(&mut rng, &[2, 3, 4, 5, 8, 16]);
        let (ty, align) = (self.types().array(element, length as u64), Align::covering(self.size_of(element) as u64));
        let at = |s: &mut Self, array, index| {
            let zero = s.number(Type::I32, 0);
            s.b.with_flags(Flags::INBOUNDS).get_element_ptr(ty, array, &[zero, index])
        };
        let array = self.once("small array", |s| {
            let array = s.alloca(ty, align);
            for index in 0..length {
                let (index, value) = (s.number(Type::I32, index as u128), s.leaf(element));
                let pointer = at(s, array, index);
                s.b.store(value, pointer, align, None);
            }
            array
        });
        let any_element = |s: &mut Self| {
            let (rng, level) = (s.rng.fork(), s.pick(&[Level::Uniform, Level::Divergent]));
            let index = s.scoped(rng, level, |s| s.index_below(length, depth.min(1)));
            at(s, array, index)
        };
        if let Some(index) = first_index {
            let value = self.expression(element, depth);
            let pointer = at(self, array, index);
            self.b.store(value, pointer, align, None);
        }
        for _ in 0..self.rng.u8(..3) {
            let (value, pointer) = (self.expression(element, depth), any_element(self));
            self.b.store(value, pointer, align, None);
        }
        let pointer = any_element(self);
        self.b.load(element, pointer, align, None)
    }

    /// A short branch round something that must not happen in the other lanes: a wild access, or a division by zero.
    pub(super) fn guarded(&mut self, depth: u32) -> Operand {
        self.level = self.pick(&[Level::Uniform, Level::Divergent, Level::Divergent]);
        let (index, shift) = (self.expression(Type::I32, depth), self.pick(&[0, 20, 27]));
        let (index, otherwise) = (self.with_number(BinaryOp::LShr, index, shift), self.expression(Type::I32, 0));
        let divides = self.plan.has(Feature::Division) && self.chance(20);
        let is_safe = match divides {
            true => self.compare_with(IntPredicate::Ne, index, 0),
            false => self.compare_with(IntPredicate::Ult, index, REGION_BYTES as u128 / 4),
        };
        let (first, slot) = (self.new_labels(2), self.values.len());
        self.values.push(Some(otherwise));
        self.exit(Choice::Branch(is_safe), vec![first, first + 1]);
        self.enter(first, slot + 1, &[]);
        if divides {
            self.values[slot] = Some(self.b.binary(BinaryOp::UDiv, otherwise, index));
        } else if self.plan.has(Feature::Memory) && self.chance(40) {
            let region = self.writable_region();
            let pointer = self.step(region, 4, index);
            self.b.store(otherwise, pointer, Align::covering(4), None);
        } else {
            let region = self.readable_region();
            let pointer = self.step(region, 4, index);
            self.values[slot] = Some(self.b.load(Type::I32, pointer, Align::covering(4), None));
        }
        self.exit(Choice::Always, vec![first + 1]);
        self.enter(first + 1, slot + 1, &[]);
        self.pop_slots(slot)
    }

    /// A counted loop over an array, with invariant values and loads that its stores may or may not change.
    pub(super) fn sweep(&mut self, depth: u32) -> Operand {
        use BinaryOp::*;
        let ty = self.pick(&[Type::I8, Type::I16, Type::I32, Type::I32, Type::I64]);
        let (size, step) = (self.size_of(ty), self.pick(&[1, 1, 2]));
        let (align, is_written) = (Align::covering(size as u64), self.plan.has(Feature::Memory) && self.chance(60));
        let region = if is_written { self.writable_region() } else { self.constant_region() };
        // The counter may start below zero or pass the top of its range, and only its distance from the start is small.
        let (start, rng) = (self.pick(&[0, 0, 0, 5, u32::MAX - 2, i32::MAX as u32 - 2]).into(), self.rng.fork());
        let level = self.pick(&[Level::Group, Level::Uniform, Level::Divergent]);
        let rounds = self.scoped(rng, level, |s| s.index_below((REGION_BYTES / size / step).min(8), depth));
        let length = self.with_number(Mul, rounds, step as u128);
        let end = self.with_number(Add, length, start);
        let (first, slot) = (self.new_labels(2), self.values.len());
        let (zero, initial) = (self.number(Type::I32, 0), self.number(Type::I32, start));
        let runs = self.b.icmp(IntPredicate::Ne, rounds, zero);
        self.values.extend([Some(zero), Some(initial)]);
        self.exit(Choice::Branch(runs), vec![first, first + 1]);

        self.enter(first, slot + 2, &[slot, slot + 1]);
        let (checksum, counter) = (self.variable(slot), self.variable(slot + 1));
        let index = if start == 0 { counter } else { self.with_number(Sub, counter, start) };
        let pointer = self.step(region, size, index);
        let element = self.b.load(ty, pointer, align, None);
        // With the loop's own values out of sight, expressions are invariant.
        self.values.truncate(slot);
        let invariant = self.expression(ty, depth);
        let (op, scale) = (self.pick(&[Add, Xor, Mul]), self.expression(Type::I32, 0));
        let (value, scaled) = (self.b.binary(op, element, invariant), self.b.binary(Mul, counter, scale));
        let mut checksum = self.mix(checksum, value);
        checksum = self.b.binary(Add, checksum, scaled);
        if is_written {
            let ahead = self.pick(&[0, size]);
            let target = self.offset(pointer, ahead);
            self.b.store(value, target, align, None);
            checksum = self.intruder(region, checksum);
        }
        let flags =
            if start <= 5 { self.pick(&[Flags::empty(), Flags::NSW, Flags::NUW | Flags::NSW]) } else { Flags::empty() };
        let step = self.number(Type::I32, step as u128);
        let next = self.b.with_flags(flags).binary(Add, counter, step);
        let predicate = if start <= 5 { self.pick(&[IntPredicate::Ult, IntPredicate::Slt]) } else { IntPredicate::Ne };
        let goes_on = self.b.icmp(predicate, next, end);
        self.values.extend([Some(checksum), Some(next)]);
        self.exit(Choice::Branch(goes_on), vec![first, first + 1]);

        self.enter(first + 1, slot + 2, &[]);
        let counter = self.variable(slot + 1);
        let checksum = self.pop_slots(slot);
        self.mix(checksum, counter)
    }

    /// A loop that lanes leave in different rounds. Afterwards, a flag from each lane's last round picks an element.
    /// A fold that went back to the flag's operands would find those of the wave's last round instead.
    pub(super) fn search(&mut self, depth: u32) -> Operand {
        let rng = self.rng.fork();
        let last_round = self.scoped(rng, Level::Divergent, |s| s.index_below(4, depth));
        let first = self.new_labels(2);
        let slot = self.values.len();
        let zero = self.number(Type::I32, 0);
        self.values.push(Some(zero));
        self.exit(Choice::Always, vec![first]);

        self.enter(first, slot + 1, &[slot]);
        let round = self.variable(slot);
        let constant = self.number(Type::I32, 1);
        let sought = self.pick(&[last_round, constant]);
        let predicate = self.pick(&[IntPredicate::Eq, IntPredicate::Ne, IntPredicate::Ult, IntPredicate::Sge]);
        let flag = self.b.icmp(predicate, round, sought);
        let goes_on = self.b.icmp(IntPredicate::Ult, round, last_round);
        self.values[slot] = Some(self.with_number(BinaryOp::Add, round, 1));
        self.exit(Choice::Branch(goes_on), vec![first, first + 1]);

        self.enter(first + 1, slot, &[]);
        let index = self.resize(flag, Type::I32, false);
        if self.plan.has(Feature::Memory) { self.use_small_array(Some(index), depth) } else { index }
    }

    /// Gives the value in `slot`, and drops that slot and all later ones.
    fn pop_slots(&mut self, slot: usize) -> Operand {
        let value = self.variable(slot);
        self.values.truncate(slot);
        value
    }
}
