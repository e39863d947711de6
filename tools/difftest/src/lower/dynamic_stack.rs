//! Arrays on the stack whose size is known only at run time.
//!
//! Each is filled when it is made and read at the end, so that whatever overlaps it in between shows.

use wavelift_ir::{AddressSpace, Align, BinaryOp, Flags, IntPredicate, Intrinsic, Op, Operand, Param, Type};

use super::Lowerer;
use super::control::Choice;
use crate::plan::Uniformity;

/// An array has from 1 to so many elements.
const MOST_ELEMENTS: usize = 8;

#[derive(Clone, Copy)]
struct Array {
    address: Operand,
    /// An `i32` that is not zero.
    bytes: Operand,
}

impl Lowerer<'_, '_> {
    /// Gives a checksum. Unless it `must_restore` the stack pointer, the arrays may stay until the function returns.
    pub(super) fn dynamic_arrays(&mut self, must_restore: bool) -> Operand {
        let saved = (must_restore || self.chance(40)).then(|| self.save_stack());
        let mut checksum = self.expression(Type::I32, 0);
        let mut arrays = vec![self.dynamic_array()];
        for _ in 0..self.rng.u8(..4) {
            match self.rng.u8(..4) {
                0 => arrays.push(self.dynamic_array()),
                1 => arrays.push(self.conditional_array(arrays[0])),
                2 => checksum = self.arrays_in_loop(checksum),
                _ => checksum = self.read_in_callee(checksum, arrays[0]),
            }
        }
        for array in arrays {
            checksum = self.read_ends(checksum, array);
        }
        if let Some(saved) = saved {
            self.restore_stack(saved);
        }
        checksum
    }

    fn save_stack(&mut self) -> Operand {
        let pointer = self.types().pointer(AddressSpace::PRIVATE);
        self.builder.intrinsic(Intrinsic::StackSave, &[], pointer)
    }

    fn restore_stack(&mut self, saved: Operand) {
        self.builder.void_intrinsic(Intrinsic::StackRestore, &[saved], Default::default());
    }

    fn dynamic_array(&mut self) -> Array {
        let element = self.pick(&[Type::I8, Type::I16, Type::I32, Type::I64]);
        let align = self.natural_align(element).max(Align::covering(1 << self.rng.u32(..7)));
        let uniformity = self.pick(&[Uniformity::Group, Uniformity::Divergent]);
        let rng = self.rng.fork();
        let last = self.scoped(rng, uniformity, |this| this.index_below(MOST_ELEMENTS, 0));
        let length = self.with_number(BinaryOp::Add, last, 1);
        let count_type = self.pick(&[Type::I32, Type::I32, Type::I64, Type::I8]);
        let count = self.resize(length, count_type, false);
        let address = self.builder.try_append(Op::Alloca { element, count, align }, None);
        let address = address.ok().flatten().expect("an integer has a size");

        let bytes = self.with_number(BinaryOp::Mul, length, self.size_of(element) as u128);
        let args = [address, self.expression(Type::I8, 0), bytes, self.number(Type::I1, 0)];
        self.builder.void_intrinsic(Intrinsic::Memset, &args, [align, Align::ONE]);
        Array { address, bytes }
    }

    /// A new array in the lanes that take a branch, which outlives the branch. The other lanes get `otherwise`.
    fn conditional_array(&mut self, otherwise: Array) -> Array {
        let guard = self.condition(1);
        let slot = self.push_slot(otherwise.bytes);
        let address = self.conditionally(&[guard], otherwise.address, |this| {
            let array = this.dynamic_array();
            this.set_slot(slot, array.bytes);
            array.address
        });
        Array { address, bytes: self.pop_slots(slot) }
    }

    /// A loop that lanes leave in different rounds, with an array in each round.
    fn arrays_in_loop(&mut self, checksum: Operand) -> Operand {
        let rounds = self.index_below(4, 0);
        let sum = self.push_slot(checksum);
        let counter = self.push_slot(rounds);
        let header = self.new_label();
        let end = self.new_label();
        self.exit(Choice::Always, vec![header]);
        self.enter(header, counter + 1, &[sum, counter]);

        let saved = self.chance(70).then(|| self.save_stack());
        let array = self.dynamic_array();
        let checksum = self.variable(sum);
        let checksum = self.read_ends(checksum, array);
        self.set_slot(sum, checksum);
        if let Some(saved) = saved {
            self.restore_stack(saved);
        }

        let left = self.variable(counter);
        let fewer = self.with_number(BinaryOp::Sub, left, 1);
        self.set_slot(counter, fewer);
        let repeats = self.compare_with(IntPredicate::Ne, left, 0);
        self.exit(Choice::Branch(repeats), vec![header, end]);
        self.enter(end, counter + 1, &[]);
        self.pop_slots(sum)
    }

    /// The callee has a frame, which must lie beyond the array.
    fn read_in_callee(&mut self, checksum: Operand, array: Array) -> Operand {
        let args = [checksum, array.address, array.bytes];
        let params = args.map(|arg| Param::new(self.builder.type_of(arg))).into();
        let helper = self.helper(params, Type::I32, |this| {
            let align = Align::covering(4);
            let own = this.alloca_in(AddressSpace::PRIVATE, Type::I32, align);
            let checksum = this.builder.param(0);
            this.builder.with_flags(Flags::VOLATILE).store(checksum, own, align, None);
            this.read_ends(checksum, Array { address: this.builder.param(1), bytes: this.builder.param(2) })
        });
        self.call_helper(helper, &args)
    }

    /// Mixes the first and the last byte into a checksum.
    fn read_ends(&mut self, checksum: Operand, array: Array) -> Operand {
        let last = self.with_number(BinaryOp::Sub, array.bytes, 1);
        let ends = [array.address, self.element_address(array.address, 1, last)];
        ends.into_iter().fold(checksum, |checksum, end| {
            let byte = self.builder.load(Type::I8, end, Align::ONE, None);
            self.mix(checksum, byte)
        })
    }
}
