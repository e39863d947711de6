//! Flat pointers whose address space can be inferred, or only seems so: through selects, phis, memory, calls and loops.

use fastrand::Rng;
use wavelift_ir::{AddressSpace, BinaryOp, CastOp, Flags, IntPredicate, Operand, Param, Type};

use super::Lowerer;
use super::control::Choice;
use super::memory::{REGION_BYTES, SPACES};
use crate::Feature;
use crate::plan::{Uniformity, pick};

impl Lowerer<'_, '_> {
    pub(super) fn flatten(&mut self, pointer: Operand) -> Operand {
        let flat = self.types().pointer(AddressSpace::FLAT);
        if self.builder.type_of(pointer) == flat {
            pointer
        } else {
            self.builder.cast(CastOp::AddrSpaceCast, pointer, flat)
        }
    }

    /// A region to make a flat pointer from. Most of those in a raw program are in one address space.
    fn origin(&mut self) -> Operand {
        if !self.plan.has(Feature::Raw) || self.chance(20) {
            return self.any_own_region();
        }
        let space = pick(&mut Rng::with_seed(self.plan.seed ^ 5), &SPACES);
        if self.chance(50) { self.own_region(space) } else { self.spare_region(space) }
    }

    /// A flat pointer to one of the work-item's arrays, perhaps chosen at run time.
    pub(super) fn flat_region(&mut self) -> Operand {
        let flat = self.types().pointer(AddressSpace::FLAT);
        let slots = (0..self.variables.len()).filter(|&slot| self.variables[slot].ty == flat && !self.hoisting);
        if let Some(slot) = self.rng.choice(slots.collect::<Vec<_>>()).filter(|_| self.chance(50)) {
            return self.variable(slot);
        }
        let origin = self.origin();
        let first = self.flatten(origin);
        let is_raw = self.plan.has(Feature::Raw) && !self.hoisting;
        match self.rng.u8(..10) {
            0 if is_raw => return self.through_memory(first),
            1 if is_raw && first != origin => {
                let back = self.builder.cast(CastOp::AddrSpaceCast, first, self.builder.type_of(origin));
                return self.flatten(back);
            }
            0..5 => return first,
            _ => {}
        }
        let origin = self.origin();
        let condition = self.expression(Type::I1, 0);
        if is_raw && self.chance(40) {
            return self.conditionally(&[condition], first, |this| this.flatten(origin));
        }
        let second = self.flatten(origin);
        if is_raw && self.chance(40) {
            let params = [Type::I1, flat, flat].map(Param::new).to_vec();
            let helper = self.helper(params, flat, |this| {
                let [condition, first, second] = [0, 1, 2].map(|index| this.builder.param(index));
                this.conditionally(&[condition], first, |_| second)
            });
            return self.call_helper(helper, &[condition, first, second]);
        }
        self.builder.select(condition, first, second)
    }

    /// `for (p = begin; p != end; p++)`, which reads at `p` and writes at a second pointer. That one may move to
    /// another region on the way.
    pub(super) fn pointer_walk(&mut self, depth: u32) -> Operand {
        let ty = self.pick(&[Type::I8, Type::I16, Type::I32, Type::I32, Type::I64]);
        let align = self.natural_align(ty);
        let most = (REGION_BYTES / self.size_of(ty)).min(8);
        let [begin, target, other] =
            [(); 3].map(|()| if self.plan.has(Feature::Flat) { self.flat_region() } else { self.any_own_region() });
        let length = if self.chance(40) {
            let length = self.rng.u128(..=most as u128);
            self.number(Type::I32, length)
        } else {
            let rng = self.rng.fork();
            let uniformity = self.pick(&[Uniformity::Uniform, Uniformity::Divergent]);
            self.scoped(rng, uniformity, |this| this.index_below(most, depth))
        };
        let advance = |this: &mut Self, pointer, count| {
            let flags = this.some_of(Flags::INBOUNDS | Flags::NUW);
            this.builder.with_flags(flags).get_element_ptr(ty, pointer, &[count])
        };
        let end = advance(self, begin, length);
        let zero = self.number(Type::I32, 0);
        let one = self.number(Type::I32, 1);
        let checksum = self.push_slot(zero);
        let reader = self.push_slot(begin);
        let writer = self.push_slot(target);
        let slots = self.values.len();
        let header = self.new_label();
        let body = self.new_label();
        let after = self.new_label();
        self.exit(Choice::Always, vec![header]);

        self.enter(header, slots, &[checksum, reader, writer]);
        let from = self.variable(reader);
        let predicate = self.pick(&[IntPredicate::Ne, IntPredicate::Ult]);
        let goes_on = self.builder.icmp(predicate, from, end);
        self.exit(Choice::Branch(goes_on), vec![body, after]);

        self.enter(body, slots, &[]);
        let value = self.builder.load(ty, from, align, None);
        self.mix_into(checksum, value);
        let to = self.variable(writer);
        let changed = self.with_number(BinaryOp::Add, value, 1);
        self.builder.store(changed, to, align, None);
        let next = advance(self, from, one);
        self.set_slot(reader, next);
        let mut next = advance(self, to, one);
        if self.builder.type_of(other) == self.builder.type_of(to) && self.chance(40) {
            let moves = self.resize(value, Type::I1, false);
            next = self.builder.select(moves, other, next);
        }
        self.set_slot(writer, next);
        self.exit(Choice::Always, vec![header]);

        self.enter(after, slots, &[]);
        self.pop_slots(checksum)
    }
}
