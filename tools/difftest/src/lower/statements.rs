//! Statements other than control flow.

use fastrand::Rng;
use wavelift_ir::{
    AddressSpace, Align, Atomic, AtomicOp, BinaryOp, CastOp, Intrinsic, Operand, Ordering, Scope, SyncScope, Type,
};

use super::memory::{REGION_BYTES, region_align};
use super::{BUFFERS, Lowerer, OUTPUT, declare};
use crate::Feature;
use crate::plan::{Kind, Level, Statement};

/// The operations whose order does not change the final value.
const COMMUTATIVE: [AtomicOp; 9] = {
    use AtomicOp::*;
    [Add, Sub, And, Or, Xor, Max, Min, UMax, UMin]
};

impl Lowerer<'_, '_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.scoped(Rng::with_seed(statement.seed), Level::Divergent, |s| s.statement(statement));
        }
    }

    fn statement(&mut self, &Statement { ref kind, depth, .. }: &Statement) {
        match *kind {
            Kind::Assign { variable } => self.assign(variable, depth),
            Kind::Call { routine, variable } => self.call(routine, variable, depth),
            Kind::Store => self.store(depth),
            Kind::Copy => self.copy(depth),
            Kind::OwnAtomic { variable } => self.own_atomic(variable, depth),
            Kind::SharedAtomic => self.shared_atomic(depth),
            Kind::Exchange { variable } => self.exchange(variable, depth),
            Kind::Escape => self.escape(depth),
            Kind::Return => self.early_return(depth),
            Kind::Graph { level, ref nodes } => self.graph(level, nodes, depth),
            Kind::Output { variable } if !self.is_pointer(variable) => {
                let value = self.variable(variable);
                self.output(value, &format!("variable {variable} of routine {}", self.index));
            }
            Kind::Output { .. } => {}
            Kind::OutputMemory => self.output_memory(),
        }
    }

    fn is_pointer(&self, variable: usize) -> bool {
        self.b.module.types.address_space(self.slot_type(variable)).is_some()
    }

    fn assign(&mut self, variable: usize, depth: u32) {
        self.level = self.variables[variable].level;
        let ty = self.slot_type(variable);
        let mut value = self.expression(ty, depth);
        // Keeping some of the old value keeps earlier statements visible in the output.
        if self.width(ty) > 0 && !self.is_pointer(variable) && self.chance(60) {
            let op = if self.is_floats(ty) { BinaryOp::FAdd } else { self.pick(&[BinaryOp::Add, BinaryOp::Xor]) };
            let old = self.variable(variable);
            value = self.b.binary(op, old, value);
        }
        self.values[variable] = Some(value);
    }

    fn assign_converted(&mut self, variable: usize, value: Operand) {
        if !self.is_pointer(variable) {
            self.values[variable] = Some(self.convert(value, self.slot_type(variable)));
        }
    }

    fn call(&mut self, routine: usize, variable: usize, depth: u32) {
        let callee = self.shared.funcs[routine].unwrap_or_else(|| declare(self.b.module, self.shared, routine));
        self.shared.funcs[routine] = Some(callee);
        let types: Vec<Type> = self.b.module.functions[callee].params.iter().map(|param| param.ty).collect();
        let region = match self.types().address_space(types[BUFFERS]) {
            Some(AddressSpace::FLAT) | None => self.flat_region(),
            Some(space) => self.own_region(space),
        };
        // Only the kernel is sure to have an array in LDS to pass on.
        if self.b.type_of(region) != types[BUFFERS] {
            return;
        }
        let mut args: Vec<Operand> = (0..BUFFERS).map(|index| self.b.param(index)).chain([region]).collect();
        args.extend(types[BUFFERS + 1..].iter().map(|&ty| self.expression(ty, depth.min(1))));
        if let Some(result) = self.b.call(callee, &args) {
            self.assign_converted(variable, result);
        }
    }

    fn random_atomic(&mut self) -> Atomic {
        use Ordering::*;
        let scope = self.pick(&[Scope::Agent, Scope::System]);
        let sync = SyncScope { scope, one_address_space: self.chance(20) };
        Atomic { ordering: self.pick(&[Monotonic, Monotonic, Acquire, Release, AcqRel, SeqCst]), sync }
    }

    fn own_atomic(&mut self, variable: usize, depth: u32) {
        use AtomicOp::*;
        let ty = self.pick(&[Type::I32, Type::I32, Type::I32, Type::I64, Type::I64, Type::I16, Type::I8]);
        let space = if self.is_kernel() && self.rng.bool() { AddressSpace::LOCAL } else { AddressSpace::GLOBAL };
        let (region, size) = (self.own_region(space), self.width(ty) as usize / 8);
        let region = if self.plan.has(Feature::Flat) && self.chance(25) { self.flatten(region) } else { region };
        let align = Align::covering(size as u64);
        let (pointer, value) = (self.address(region, size, align, depth), self.expression(ty, depth));
        let atomic = self.random_atomic();
        let relaxed_or =
            |s: &mut Self, ordering| Some(Atomic { ordering: s.pick(&[Ordering::Monotonic, ordering]), ..atomic });
        let result = match self.rng.u8(..10) {
            0 => {
                let atomic = relaxed_or(self, Ordering::Release);
                return self.b.store(value, pointer, align, atomic);
            }
            1..4 => {
                let load = relaxed_or(self, Ordering::Acquire);
                let (present, flip) = (self.b.load(ty, pointer, align, load), self.index_below(2, depth));
                let flip = self.resize(flip, ty, false);
                let expected = self.b.binary(BinaryOp::Xor, present, flip);
                self.b.cmpxchg(pointer, expected, value, atomic)
            }
            choice => {
                let others = [Xchg, Nand, UIncWrap, UDecWrap, USubCond, USubSat];
                let op = if choice < 7 { self.pick(&others) } else { self.pick(&COMMUTATIVE) };
                self.b.atomic_rmw(op, pointer, value, atomic)
            }
        };
        self.assign_converted(variable, result);
    }

    /// Each operation and type has a cell of its own. The floats are small integers, so their sum is exact.
    fn shared_atomic(&mut self, depth: u32) {
        let cell = self.rng.usize(..2 * COMMUTATIVE.len() + usize::from(self.plan.has(Feature::Float)));
        let pointer = self.offset(self.b.param(OUTPUT), 8 * cell);
        let (op, value) = match COMMUTATIVE.get(cell / 2) {
            Some(&op) => (op, self.expression([Type::I32, Type::I64][cell % 2], depth)),
            None => {
                let small = self.index_below(4, depth);
                (AtomicOp::FAdd, self.b.cast(CastOp::UiToFp, small, Type::FLOAT))
            }
        };
        let atomic = self.random_atomic();
        self.b.atomic_rmw(op, pointer, value, atomic);
    }

    fn barrier(&mut self) {
        let sync = SyncScope { scope: Scope::Workgroup, one_address_space: false };
        self.b.fence(Atomic { ordering: Ordering::Release, sync });
        self.b.void_intrinsic(Intrinsic::Barrier, &[], Default::default());
        self.b.fence(Atomic { ordering: Ordering::Acquire, sync });
    }

    /// Each work-item fills its slot, perhaps updates another's, and reads a third, with barriers in between.
    fn exchange(&mut self, variable: usize, depth: u32) {
        let ty = self.pick(&[Type::I32, Type::I64]);
        let (array, in_lds) = match self.chance(60) {
            true => (self.lds_array("exchange", 8), true),
            false => {
                let start = self.shared.add_column("an exchange".into(), 8);
                (self.offset(self.b.param(OUTPUT), start), false)
            }
        };
        let slot = |s: &mut Self, local_id| {
            let index = if in_lds { local_id } else { s.in_grid(local_id) };
            s.step(array, 8, index)
        };
        let other_slot = |s: &mut Self| {
            let (rng, level) = (s.rng.fork(), s.pick(&[Level::Group, Level::Divergent, Level::Divergent]));
            let local_id = s.scoped(rng, level, |s| s.index_below(s.plan.grid.group_size(), depth));
            slot(s, local_id)
        };
        let (value, local_id, align) = (self.expression(ty, depth), self.local_id(), Align::covering(8));
        let own = slot(self, local_id);
        self.b.store(value, own, align, None);
        self.barrier();
        if self.plan.has(Feature::Atomics) && self.chance(50) {
            let (op, pointer, value) = (self.pick(&COMMUTATIVE), other_slot(self), self.expression(ty, depth));
            let atomic = self.random_atomic();
            self.b.atomic_rmw(op, pointer, value, atomic);
            self.barrier();
        }
        let pointer = other_slot(self);
        let received = self.b.load(ty, pointer, align, None);
        self.barrier();
        self.assign_converted(variable, received);
    }

    /// Writes each scalar or vector in the value to a new column.
    fn output(&mut self, value: Operand, name: &str) {
        let ty = self.b.type_of(value);
        if self.types().is_aggregate(ty) {
            for index in 0..self.types().member_count(ty).unwrap_or(0) as u32 {
                let member = self.b.extract_value(value, &[index]);
                self.output(member, &format!("member {index} of {name}"));
            }
            return;
        }
        let value = if self.is_floats(ty) { self.without_nans(value) } else { self.whole_bytes(value) };
        let stride = self.b.module.types.alloc_size(self.b.type_of(value));
        let start = self.shared.add_column(format!("{name} ({})", self.b.module.types.display(ty)), stride as usize);
        let pointer = self.column_entry(start, stride as usize);
        self.b.store(value, pointer, Align::covering(stride).min(region_align()), None);
    }

    fn output_memory(&mut self) {
        for (name, array) in self.hoisted.clone().into_iter().filter(|(name, _)| matches!(*name, "lds" | "private")) {
            let start = self.shared.add_column(format!("the {name} arrays"), REGION_BYTES);
            let entry = self.column_entry(start, REGION_BYTES);
            self.copy_region(entry, array);
        }
    }
}
