//! Counted loops as a front end emits them, with work that depends on the counter and on whether the loop runs.

use wavelift_ir::{Align, BinaryOp, Flags, IntPredicate, Intrinsic, Operand, Type};

use super::Lowerer;
use super::control::{Choice, Label, assigned};
use super::counters::{Affine, Counter, Facts, Test};
use super::indices::{Array, Bounded};
use crate::Feature;
use crate::plan::{Loop, Uniformity};

/// The longest private array that a counter indexes.
const MAX_ELEMENTS: i128 = 100;

/// A counter with the values that are worked out before its loop.
struct Induction {
    counter: Counter,
    facts: Facts,
    slot: usize,
    bound: Operand,
    step: Operand,
}

/// What a loop does besides its statements.
struct Work {
    /// The slot of a checksum.
    checksum: usize,
    array: Option<Array>,
    /// An address that is valid only if the loop runs.
    invariant: Option<Operand>,
    /// An address to add to in each trip.
    accumulator: Option<Operand>,
}

impl Lowerer<'_, '_> {
    /// Gives a checksum of the loop's own work and of the values that it leaves.
    pub(super) fn counted_loop(&mut self, plan: &Loop, depth: u32) -> Operand {
        let zero = self.number(Type::I32, 0);
        let checksum = self.push_slot(zero);
        let induction = self.induction(plan, depth.min(1));
        let work = self.prepare_work(&induction, checksum, depth);
        let test = induction.counter.test;
        let slots = self.values.len();
        let mut changing = vec![checksum, induction.slot];
        assigned(&plan.body, &mut changing);
        let header = self.new_label();
        let latch = self.new_label();
        let after = self.new_label();
        if test == Test::Guarded {
            self.test_counter(&induction, header, after);
        } else {
            self.exit(Choice::Always, vec![header]);
        }

        self.enter(header, slots, &changing);
        if test == Test::Top {
            let body = self.new_label();
            self.test_counter(&induction, body, after);
            self.enter(body, slots, &[]);
        }
        let count = self.variable(induction.slot);
        // As in a `while` loop, where each `continue` is a latch of its own.
        let steps_first = test == Test::Top && !plan.is_structured && self.chance(25);
        if steps_first {
            self.step_counter(&induction);
        }
        let onward = if steps_first { header } else { latch };
        let index = self.counter_as_index(count, &induction.facts);
        self.counters.push(index);
        self.perhaps_leave(plan.uniformity, index, [onward, after], depth);
        self.do_work(&work, index, depth);
        let escapes = if plan.uniformity == Uniformity::Group { Vec::new() } else { vec![onward, after] };
        self.with_escapes(escapes, &plan.body);
        self.perhaps_leave(plan.uniformity, index, [onward, after], depth);
        self.counters.pop();
        if !steps_first {
            self.exit(Choice::Always, vec![latch]);
            self.enter(latch, slots, &[]);
            self.step_counter(&induction);
        }
        self.perhaps_hint();
        match test {
            Test::Top => self.exit(Choice::Always, vec![header]),
            Test::BeforeStep => self.branch_on_count(&induction, count, header, after),
            Test::Guarded | Test::AfterStep => self.test_counter(&induction, header, after),
        }

        self.enter(after, slots, &[]);
        self.finish_work(&work, &induction);
        self.pop_slots(checksum)
    }

    fn induction(&mut self, plan: &Loop, depth: u32) -> Induction {
        let (counter, facts) = Counter::generate(&mut self.rng.fork(), plan.trips);
        let ty = self.types().int(counter.bits);
        let rng = self.rng.fork();
        let choice = self.scoped(rng, plan.uniformity, |this| {
            if counter.choices == 1 {
                return this.number(ty, 0);
            }
            let choice = this.index_below(counter.choices as usize, depth);
            let choice = if this.chance(60) { this.disguise(choice) } else { choice };
            this.resize(choice, ty, false)
        });
        let start = self.affine(counter.start, choice);
        let bound = self.affine(counter.bound, choice);
        let step = self.affine(counter.step, choice);
        Induction { counter, facts, slot: self.push_slot(start), bound, step }
    }

    fn affine(&mut self, Affine { base, scale }: Affine, choice: Operand) -> Operand {
        let scaled = match scale {
            0 => return self.number(self.builder.type_of(choice), base as u128),
            1 => choice,
            _ => self.with_number(BinaryOp::Mul, choice, scale as u128),
        };
        if base == 0 { scaled } else { self.with_number(BinaryOp::Add, scaled, base as u128) }
    }

    fn step_counter(&mut self, induction: &Induction) {
        let count = self.variable(induction.slot);
        let flags = self.some_of(induction.facts.flags);
        let next = self.builder.with_flags(flags).binary(induction.counter.op, count, induction.step);
        self.set_slot(induction.slot, next);
    }

    fn test_counter(&mut self, induction: &Induction, onward: Label, out: Label) {
        let count = self.variable(induction.slot);
        self.branch_on_count(induction, count, onward, out);
    }

    /// Spells the test in one of the ways that mean the same.
    fn branch_on_count(&mut self, induction: &Induction, count: Operand, onward: Label, out: Label) {
        use IntPredicate::*;
        let mut predicate = induction.counter.predicate;
        let mut operands = [count, induction.bound];
        let mut labels = vec![onward, out];
        // C compares narrow integers as `int`.
        if induction.counter.bits < 32 && self.chance(40) {
            let is_signed = matches!(predicate, Slt | Sle | Sgt | Sge);
            operands = operands.map(|operand| self.resize(operand, Type::I32, is_signed));
        }
        if self.chance(25) {
            predicate = partner(predicate, &[[Eq, Ne], [Ult, Uge], [Ule, Ugt], [Slt, Sge], [Sle, Sgt]]);
            labels.reverse();
        }
        if self.chance(20) {
            predicate = partner(predicate, &[[Ult, Ugt], [Ule, Uge], [Slt, Sgt], [Sle, Sge]]);
            operands.reverse();
        }
        let condition = self.builder.icmp(predicate, operands[0], operands[1]);
        self.exit(Choice::Branch(condition), labels);
    }

    fn counter_as_index(&mut self, count: Operand, facts: &Facts) -> Bounded {
        let value = self.resize(count, Type::I32, facts.is_signed);
        let index = Bounded { value, least: *facts.values.start(), most: *facts.values.end() };
        if index.span() <= 1024 { index } else { self.masked(value, 8) }
    }

    /// A `continue` or a `break`.
    fn perhaps_leave(&mut self, uniformity: Uniformity, index: Bounded, targets: [Label; 2], depth: u32) {
        if !self.chance(15) || depth == 0 {
            return;
        }
        let target = self.pick(&targets);
        let next = self.new_label();
        let rng = self.rng.fork();
        self.scoped(rng, uniformity, |this| {
            let value = if this.chance(50) {
                index.value
            } else {
                let other = this.expression(Type::I32, depth.min(1));
                this.builder.binary(BinaryOp::Add, index.value, other)
            };
            let mask = this.pick(&[1, 3, 7, 31]);
            let low_bits = this.with_number(BinaryOp::And, value, mask);
            let sought = this.rng.u128(..=mask);
            let leaves = this.compare_with(IntPredicate::Eq, low_bits, sought);
            this.exit(Choice::Branch(leaves), vec![target, next]);
        });
        self.enter(next, self.values.len(), &[]);
    }

    fn perhaps_hint(&mut self) {
        let property = match self.rng.u8(..16) {
            0..5 => {
                let name = self.pick(&["disable", "full", "full", "enable", "enable", "runtime.disable"]);
                format!("!\"llvm.loop.unroll.{name}\"")
            }
            5..8 => format!("!\"llvm.loop.unroll.count\", i32 {}", self.pick(&[1, 2, 2, 3, 4, 4, 5, 8, 16])),
            8 => "!\"llvm.loop.mustprogress\"".to_owned(),
            _ => return,
        };
        self.annotate_loop(&property);
    }

    /// There is none at depth 0, so that shrinking can remove it.
    fn prepare_work(&mut self, induction: &Induction, checksum: usize, depth: u32) -> Work {
        let has_memory = self.plan.has(Feature::Memory) && depth > 0;
        let may_not_run = matches!(induction.counter.test, Test::Top | Test::Guarded);
        let array = (self.chance(30) && has_memory).then(|| self.counter_array(&induction.facts));
        let invariant = (self.chance(30) && may_not_run && depth > 0).then(|| {
            let start = self.variable(induction.slot);
            let runs = self.builder.icmp(induction.counter.predicate, start, induction.bound);
            self.uniformity = self.pick(&[Uniformity::Uniform, Uniformity::Divergent]);
            let region = self.readable_region();
            self.uniformity = Uniformity::Divergent;
            let near = self.rng.u128(..16);
            let near = self.number(Type::I32, near);
            let far = self.number(Type::I32, 1 << 24);
            let index = self.builder.select(runs, near, far);
            self.builder.get_element_ptr(Type::I32, region, &[index])
        });
        let accumulator = (self.chance(25) && has_memory).then(|| self.window());
        Work { checksum, array, invariant, accumulator }
    }

    /// An initialised private array, with an element for each value of the counter if they are few enough.
    fn counter_array(&mut self, facts: &Facts) -> Array {
        let span = facts.values.end() - facts.values.start() + 1;
        let length = if span <= MAX_ELEMENTS { span } else { 8 };
        let element = self.pick(&[Type::I32, Type::I32, Type::I32, Type::I16, Type::I64]);
        let ty = self.types().array(element, length as u64);
        let align = self.natural_align(element);
        let base = self.alloca(ty, align);
        let (intrinsic, source, source_align) = if length <= 16 && self.chance(60) {
            (Intrinsic::Memcpy, self.input_region(), align)
        } else {
            (Intrinsic::Memset, self.number(Type::I8, 0), Align::ONE)
        };
        let bytes = self.size_of(ty) as u128;
        let args = [base, source, self.number(Type::I64, bytes), self.number(Type::I1, 0)];
        self.builder.void_intrinsic(intrinsic, &args, [align, source_align]);
        Array { base, element, length }
    }

    fn do_work(&mut self, work: &Work, index: Bounded, depth: u32) {
        let word = Align::covering(4);
        self.mix_into(work.checksum, index.value);
        if self.chance(40) && depth > 0 {
            let value = self.indexed_load(Some(index));
            self.mix_into(work.checksum, value);
        }
        if let Some(pointer) = work.invariant {
            let value = self.builder.load(Type::I32, pointer, word, None);
            self.mix_into(work.checksum, value);
        }
        if let Some(array) = work.array {
            let index = if index.span() <= array.length { index } else { self.masked(index.value, array.length) };
            let pointer = self.element_at(array, index);
            let checksum = self.variable(work.checksum);
            self.add_to_memory(pointer, array.element, checksum);
        }
        if let Some(pointer) = work.accumulator {
            let checksum = self.variable(work.checksum);
            self.add_to_memory(pointer, Type::I32, checksum);
            if self.chance(50) {
                let other = self.window();
                let value = self.builder.load(Type::I32, other, word, None);
                self.mix_into(work.checksum, value);
            }
        }
    }

    fn add_to_memory(&mut self, pointer: Operand, ty: Type, value: Operand) {
        let align = self.natural_align(ty);
        let old = self.builder.load(ty, pointer, align, None);
        let value = self.resize(value, ty, true);
        let new = self.builder.binary(BinaryOp::Add, old, value);
        self.builder.store(new, pointer, align, None);
    }

    fn finish_work(&mut self, work: &Work, induction: &Induction) {
        if self.chance(60) {
            let count = self.variable(induction.slot);
            self.mix_into(work.checksum, count);
            if induction.counter.bits == 64 {
                let high = self.with_number(BinaryOp::LShr, count, 32);
                self.mix_into(work.checksum, high);
            }
        }
        let Some(Array { base, element, length }) = work.array else { return };
        // With constant indices alone, unrolling lets the array be promoted.
        let any = if self.chance(30) { self.index_below(length as usize, 0) } else { self.number(Type::I32, 0) };
        let middle = self.rng.u128(..length as u128);
        for index in [any, self.number(Type::I32, middle), self.number(Type::I32, length as u128 - 1)] {
            let pointer = self.builder.with_flags(Flags::INBOUNDS).get_element_ptr(element, base, &[index]);
            let value = self.builder.load(element, pointer, self.natural_align(element), None);
            self.mix_into(work.checksum, value);
        }
    }
}

/// The other predicate of its pair, or itself if it has none.
fn partner(predicate: IntPredicate, pairs: &[[IntPredicate; 2]]) -> IntPredicate {
    let pair = pairs.iter().find(|pair| pair.contains(&predicate));
    pair.map_or(predicate, |&[first, second]| if first == predicate { second } else { first })
}
