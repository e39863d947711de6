//! Groups of instructions that invite an optimisation, together with what would make it wrong.

use fastrand::Rng;
use wavelift_ir::{Align, BinaryOp, Flags, IntPredicate, Operand, Type};

use super::Lowerer;
use super::control::Choice;
use super::memory::REGION_BYTES;
use crate::Feature;
use crate::plan::{Uniformity, pick};

impl Lowerer<'_, '_> {
    /// Mixes an integer into a checksum, so that the order counts too.
    pub(super) fn mix(&mut self, checksum: Operand, value: Operand) -> Operand {
        let scaled = self.with_number(BinaryOp::Mul, checksum, 33);
        let value = self.convert(value, Type::I32);
        self.builder.binary(BinaryOp::Add, scaled, value)
    }

    pub(super) fn mix_into(&mut self, slot: usize, value: Operand) {
        let checksum = self.variable(slot);
        let checksum = self.mix(checksum, value);
        self.set_slot(slot, checksum);
    }

    /// A load or a store that may alias the accesses around it: somewhere in `region`, or in any writable region.
    fn aliasing_access(&mut self, region: Operand, checksum: Operand) -> Operand {
        let region = if self.chance(70) { region } else { self.writable_region() };
        let ty = self.pick(&[Type::I8, Type::I16, Type::I32, Type::I64]);
        let (pointer, align) = self.place(region, self.size_of(ty), 0);
        if self.chance(40) {
            let value = self.builder.load(ty, pointer, align, None);
            return self.mix(checksum, value);
        }
        let value = self.expression(ty, 0);
        self.builder.store(value, pointer, align, None);
        checksum
    }

    /// Loads or stores of neighbouring elements, which may be merged and reordered. Gives a checksum of the loads.
    pub(super) fn burst(&mut self, depth: u32) -> Operand {
        let ty = self.pick(&[Type::I8, Type::I8, Type::I16, Type::I32, Type::I64]);
        let is_constant = self.chance(25);
        let size = self.size_of(ty);
        let stores = if is_constant { 0 } else { self.pick(&[0, 100, 100, 50]) };
        if is_constant {
            self.uniformity = self.pick(&[Uniformity::Uniform, Uniformity::Divergent]);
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
        let mut checksum = self.number(Type::I32, 0);
        let whole = self.expression(Type::I64, depth);
        let is_split = self.rng.bool();
        let intrusions = if is_constant { 0 } else { self.pick(&[0, 30]) };
        for offset in offsets {
            let pointer = self.offset(base, offset);
            let align = Align::covering(1 << (offset as u64 | align.bytes()).trailing_zeros());
            if !self.chance(stores) {
                let value = self.builder.load(ty, pointer, align, None);
                checksum = self.mix(checksum, value);
            } else {
                let part = if is_split {
                    self.with_number(BinaryOp::LShr, whole, offset as u128 % 8 * 8)
                } else {
                    self.expression(ty, 0)
                };
                let value = self.resize(part, ty, false);
                self.builder.store(value, pointer, align, None);
            }
            if self.chance(intrusions) {
                checksum = self.aliasing_access(region, checksum);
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
        let ty = self.types().array(element, length as u64);
        let align = Align::covering(self.size_of(element) as u64);
        let at = |this: &mut Self, array, index| {
            let zero = this.number(Type::I32, 0);
            this.builder.with_flags(Flags::INBOUNDS).get_element_ptr(ty, array, &[zero, index])
        };
        let array = self.hoist_once("small array", |this| {
            let array = this.alloca(ty, align);
            for index in 0..length {
                let index = this.number(Type::I32, index as u128);
                let value = this.leaf(element);
                let pointer = at(this, array, index);
                this.builder.store(value, pointer, align, None);
            }
            array
        });
        let any_element = |this: &mut Self| {
            let rng = this.rng.fork();
            let uniformity = this.pick(&[Uniformity::Uniform, Uniformity::Divergent]);
            let index = this.scoped(rng, uniformity, |this| this.index_below(length, depth.min(1)));
            at(this, array, index)
        };
        if let Some(index) = first_index {
            let value = self.expression(element, depth);
            let pointer = at(self, array, index);
            self.builder.store(value, pointer, align, None);
        }
        for _ in 0..self.rng.u8(..3) {
            let value = self.expression(element, depth);
            let pointer = any_element(self);
            self.builder.store(value, pointer, align, None);
        }
        let pointer = any_element(self);
        self.builder.load(element, pointer, align, None)
    }

    /// A short branch round something that must not happen in the other lanes: a wild access, or a division by zero.
    pub(super) fn guarded(&mut self, depth: u32) -> Operand {
        self.uniformity = self.pick(&[Uniformity::Uniform, Uniformity::Divergent, Uniformity::Divergent]);
        let index = self.expression(Type::I32, depth);
        let shift = self.pick(&[0, 20, 27]);
        let index = self.with_number(BinaryOp::LShr, index, shift);
        let otherwise = self.expression(Type::I32, 0);
        let divides = self.plan.has(Feature::Division) && self.chance(20);
        let is_safe = if divides {
            self.compare_with(IntPredicate::Ne, index, 0)
        } else {
            self.compare_with(IntPredicate::Ult, index, REGION_BYTES as u128 / 4)
        };
        self.conditionally(&[is_safe], otherwise, |this| {
            if divides {
                return this.builder.binary(BinaryOp::UDiv, otherwise, index);
            }
            let stores = this.plan.has(Feature::Memory) && this.chance(40);
            let region = if stores { this.writable_region() } else { this.readable_region() };
            let pointer = this.element_address(region, 4, index);
            if !stores {
                return this.builder.load(Type::I32, pointer, Align::covering(4), None);
            }
            this.builder.store(otherwise, pointer, Align::covering(4), None);
            otherwise
        })
    }

    /// A counted loop over an array, with invariant values and loads that its stores may or may not change.
    pub(super) fn sweep(&mut self, depth: u32) -> Operand {
        use BinaryOp::*;
        let ty = self.pick(&[Type::I8, Type::I16, Type::I32, Type::I32, Type::I64]);
        let size = self.size_of(ty);
        let step = self.pick(&[1, 1, 2]);
        let align = Align::covering(size as u64);
        let is_written = self.plan.has(Feature::Memory) && self.chance(60);
        let region = if is_written { self.writable_region() } else { self.constant_region() };
        // The counter may start below zero or pass the top of its range, and only its distance from the start is small.
        let start = self.pick(&[0, 0, 0, 5, u32::MAX - 2, i32::MAX as u32 - 2]).into();
        let rng = self.rng.fork();
        let uniformity = self.pick(&[Uniformity::Group, Uniformity::Uniform, Uniformity::Divergent]);
        let rounds = self.scoped(rng, uniformity, |this| this.index_below((REGION_BYTES / size / step).min(8), depth));
        let length = self.with_number(Mul, rounds, step as u128);
        let end = self.with_number(Add, length, start);
        let body = self.new_label();
        let after = self.new_label();
        let zero = self.number(Type::I32, 0);
        let initial = self.number(Type::I32, start);
        let runs = self.builder.icmp(IntPredicate::Ne, rounds, zero);
        let slot = self.push_slot(zero);
        self.push_slot(initial);
        self.exit(Choice::Branch(runs), vec![body, after]);

        self.enter(body, slot + 2, &[slot, slot + 1]);
        let checksum = self.variable(slot);
        let counter = self.variable(slot + 1);
        let index = if start == 0 { counter } else { self.with_number(Sub, counter, start) };
        let pointer = self.element_address(region, size, index);
        let element = self.builder.load(ty, pointer, align, None);
        // The loop's own slots are dropped for a while, so that the next expressions are loop-invariant.
        let own_slots = self.values.split_off(slot);
        let invariant = self.expression(ty, depth);
        let op = self.pick(&[Add, Xor, Mul]);
        let scale = self.expression(Type::I32, 0);
        let value = self.builder.binary(op, element, invariant);
        let scaled = self.builder.binary(Mul, counter, scale);
        let mut checksum = self.mix(checksum, value);
        checksum = self.builder.binary(Add, checksum, scaled);
        if is_written {
            let ahead = self.pick(&[0, size]);
            let target = self.offset(pointer, ahead);
            self.builder.store(value, target, align, None);
            checksum = self.aliasing_access(region, checksum);
        }
        let flags =
            if start <= 5 { self.pick(&[Flags::empty(), Flags::NSW, Flags::NUW | Flags::NSW]) } else { Flags::empty() };
        let step = self.number(Type::I32, step as u128);
        let next = self.builder.with_flags(flags).binary(Add, counter, step);
        let predicate = if start <= 5 { self.pick(&[IntPredicate::Ult, IntPredicate::Slt]) } else { IntPredicate::Ne };
        let goes_on = self.builder.icmp(predicate, next, end);
        self.values.extend(own_slots);
        self.set_slot(slot, checksum);
        self.set_slot(slot + 1, next);
        self.exit(Choice::Branch(goes_on), vec![body, after]);

        self.enter(after, slot + 2, &[]);
        let counter = self.variable(slot + 1);
        let checksum = self.pop_slots(slot);
        self.mix(checksum, counter)
    }

    /// A loop that lanes leave in different rounds. Afterwards, a flag from each lane's last round picks an element.
    /// A fold that went back to the flag's operands would find those of the wave's last round instead.
    pub(super) fn search(&mut self, depth: u32) -> Operand {
        let rng = self.rng.fork();
        let last_round = self.scoped(rng, Uniformity::Divergent, |this| this.index_below(4, depth));
        let body = self.new_label();
        let after = self.new_label();
        let zero = self.number(Type::I32, 0);
        let slot = self.push_slot(zero);
        self.exit(Choice::Always, vec![body]);

        self.enter(body, slot + 1, &[slot]);
        let round = self.variable(slot);
        let constant = self.number(Type::I32, 1);
        let sought = self.pick(&[last_round, constant]);
        let predicate = self.pick(&[IntPredicate::Eq, IntPredicate::Ne, IntPredicate::Ult, IntPredicate::Sge]);
        let flag = self.builder.icmp(predicate, round, sought);
        let goes_on = self.builder.icmp(IntPredicate::Ult, round, last_round);
        let next = self.with_number(BinaryOp::Add, round, 1);
        self.set_slot(slot, next);
        self.exit(Choice::Branch(goes_on), vec![body, after]);

        self.enter(after, slot, &[]);
        let index = self.resize(flag, Type::I32, false);
        if self.plan.has(Feature::Memory) { self.use_small_array(Some(index), depth) } else { index }
    }
}
