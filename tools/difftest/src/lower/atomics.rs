//! Atomic operations and barriers, arranged so that their order does not matter.

use wavelift_ir::{
    AddressSpace, Align, Atomic, AtomicOp, BinaryOp, Flags, Intrinsic, Operand, Ordering, Scope, SyncScope, Type,
};

use super::{Lowerer, OUTPUT};
use crate::Feature;
use crate::plan::Uniformity;

/// The operations whose order does not change the final value.
const COMMUTATIVE: [AtomicOp; 9] = {
    use AtomicOp::*;
    [Add, Sub, And, Or, Xor, Max, Min, UMax, UMin]
};

/// The same holds for these on small whole numbers.
const ON_FLOATS: [AtomicOp; 4] = [AtomicOp::FAdd, AtomicOp::FSub, AtomicOp::FMin, AtomicOp::FMax];

impl Lowerer<'_, '_> {
    fn random_atomic(&mut self) -> Atomic {
        use Ordering::*;
        let scope = self.pick(&[Scope::Agent, Scope::System]);
        let sync = SyncScope { scope, one_address_space: self.chance(20) };
        Atomic { ordering: self.pick(&[Monotonic, Monotonic, Acquire, Release, AcqRel, SeqCst]), sync }
    }

    /// An `atomicrmw`, perhaps with the promises that let it be one instruction.
    pub(super) fn update_atomically(&mut self, op: AtomicOp, pointer: Operand, value: Operand) -> Operand {
        let local = Flags::NO_FINE_GRAINED_MEMORY | Flags::NO_REMOTE_MEMORY;
        let flushing = if op == AtomicOp::FAdd { local | Flags::IGNORE_DENORMAL_MODE } else { local };
        let flags = self.pick(&[Flags::empty(), local, flushing]);
        let atomic = self.random_atomic();
        self.builder.with_flags(flags).atomic_rmw(op, pointer, value, atomic)
    }

    /// An aligned place for a `ty` in the work-item's own global memory or LDS.
    fn own_cell(&mut self, ty: Type, depth: u32) -> (Operand, Align) {
        let space = if self.is_kernel() && self.rng.bool() { AddressSpace::LOCAL } else { AddressSpace::GLOBAL };
        let region = self.own_region(space);
        let size = self.size_of(ty);
        let region = if self.plan.has(Feature::Flat) && self.chance(25) { self.flatten(region) } else { region };
        let align = Align::covering(size as u64);
        (self.address(region, size, align, depth), align)
    }

    /// The cell gets a whole number first, since denormals and NaNs are treated in more than one way.
    fn own_float_atomic(&mut self, depth: u32) -> Operand {
        let pair = self.types().vector(Type::HALF, 2);
        let ty = self.pick(&[Type::FLOAT, Type::FLOAT, Type::DOUBLE, Type::HALF, pair]);
        let (pointer, align) = self.own_cell(ty, depth);
        let op = self.pick(&ON_FLOATS);
        let old = self.whole_number(ty, 10, depth);
        let value = self.whole_number(ty, 10, depth);
        self.builder.store(old, pointer, align, None);
        let op = self.pick(&[AtomicOp::FAdd, op]);
        self.update_atomically(op, pointer, value)
    }

    pub(super) fn own_atomic(&mut self, variable: usize, depth: u32) {
        use AtomicOp::*;
        if self.plan.has(Feature::Float) && self.chance(30) {
            let old = self.own_float_atomic(depth);
            return self.assign_converted(variable, old);
        }
        let ty = self.pick(&[Type::I32, Type::I32, Type::I32, Type::I64, Type::I64, Type::I16, Type::I8]);
        let (pointer, align) = self.own_cell(ty, depth);
        let value = self.expression(ty, depth);
        let atomic = self.random_atomic();
        let relaxed_or = |this: &mut Self, ordering| {
            Some(Atomic { ordering: this.pick(&[Ordering::Monotonic, ordering]), ..atomic })
        };
        let result = match self.rng.u8(..10) {
            0 => {
                let atomic = relaxed_or(self, Ordering::Release);
                return self.builder.store(value, pointer, align, atomic);
            }
            1..4 => {
                let load = relaxed_or(self, Ordering::Acquire);
                let present = self.builder.load(ty, pointer, align, load);
                let flip = self.index_below(2, depth);
                let flip = self.resize(flip, ty, false);
                let expected = self.builder.binary(BinaryOp::Xor, present, flip);
                self.builder.cmpxchg(pointer, expected, value, atomic)
            }
            choice => {
                let others = [Xchg, Nand, UIncWrap, UDecWrap, USubCond, USubSat];
                let op = if choice < 7 { self.pick(&others) } else { self.pick(&COMMUTATIVE) };
                self.update_atomically(op, pointer, value)
            }
        };
        self.assign_converted(variable, result);
    }

    /// Each operation and type has a cell of its own. The floats are small integers, so their sum is exact.
    pub(super) fn shared_atomic(&mut self, depth: u32) {
        let float_cells = if self.plan.has(Feature::Float) { 2 * ON_FLOATS.len() } else { 0 };
        let cell = self.rng.usize(..2 * COMMUTATIVE.len() + float_cells);
        let pointer = self.offset(self.builder.param(OUTPUT), 8 * cell);
        let (op, value) = match (cell / 2).checked_sub(COMMUTATIVE.len()) {
            None => (COMMUTATIVE[cell / 2], self.expression([Type::I32, Type::I64][cell % 2], depth)),
            Some(index) => (ON_FLOATS[index], self.whole_number([Type::FLOAT, Type::DOUBLE][cell % 2], 3, depth)),
        };
        self.update_atomically(op, pointer, value);
    }

    pub(super) fn random_fence(&mut self) {
        let ordering = self.pick(&[Ordering::Acquire, Ordering::Release, Ordering::AcqRel, Ordering::SeqCst]);
        let atomic = Atomic { ordering, ..self.random_atomic() };
        self.builder.fence(atomic);
    }

    fn barrier(&mut self) {
        let sync = SyncScope { scope: Scope::Workgroup, one_address_space: false };
        self.builder.fence(Atomic { ordering: Ordering::Release, sync });
        self.builder.void_intrinsic(Intrinsic::Barrier, &[], Default::default());
        self.builder.fence(Atomic { ordering: Ordering::Acquire, sync });
    }

    /// Each work-item fills its slot, perhaps updates another's, and reads a third, with barriers in between.
    /// In a raw program, it may then overwrite its neighbour's slot and read the same places again.
    pub(super) fn exchange(&mut self, variable: usize, depth: u32) {
        let ty = self.pick(&[Type::I32, Type::I64]);
        let in_lds = self.chance(60);
        let array = if in_lds {
            self.lds_array("exchange", 8)
        } else {
            let start = self.shared.add_column("an exchange".into(), 8);
            self.offset(self.builder.param(OUTPUT), start)
        };
        let is_raw = self.plan.has(Feature::Raw);
        let array = if is_raw && self.plan.has(Feature::Flat) && self.chance(30) { self.flatten(array) } else { array };
        let slot = |this: &mut Self, local_id| {
            let index = if in_lds { local_id } else { this.in_grid(local_id) };
            this.element_address(array, 8, index)
        };
        let other_slot = |this: &mut Self| {
            let rng = this.rng.fork();
            let uniformity = this.pick(&[Uniformity::Group, Uniformity::Divergent, Uniformity::Divergent]);
            let local_id = this.scoped(rng, uniformity, |this| this.index_below(this.plan.grid.group_size(), depth));
            slot(this, local_id)
        };
        let value = self.expression(ty, depth);
        let local_id = self.local_id();
        let align = Align::covering(8);
        let own = slot(self, local_id);
        self.builder.store(value, own, align, None);
        self.barrier();
        if self.plan.has(Feature::Atomics) && self.chance(50) {
            let op = self.pick(&COMMUTATIVE);
            let pointer = other_slot(self);
            let value = self.expression(ty, depth);
            self.update_atomically(op, pointer, value);
            self.barrier();
        }
        let pointer = other_slot(self);
        let mut received = self.builder.load(ty, pointer, align, None);
        self.barrier();
        if is_raw && self.chance(50) {
            let next = self.with_number(BinaryOp::Add, local_id, 1);
            let neighbour = self.with_number(BinaryOp::URem, next, self.plan.grid.group_size() as u128);
            let neighbour = slot(self, neighbour);
            let value = self.builder.binary(BinaryOp::Sub, value, received);
            self.builder.store(value, neighbour, align, None);
            self.barrier();
            for pointer in [own, pointer] {
                let again = self.builder.load(ty, pointer, align, None);
                received = self.builder.binary(BinaryOp::Add, received, again);
            }
            self.barrier();
        }
        self.assign_converted(variable, received);
    }
}
