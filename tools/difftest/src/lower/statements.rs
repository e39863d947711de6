//! Statements other than control flow and atomics.

use fastrand::Rng;
use wavelift_ir::{AddressSpace, Align, BinaryOp, Func, IntPredicate, Operand, Type};

use super::convention::FUEL;
use super::memory::{REGION_BYTES, region_align};
use super::{BUFFERS, Lowerer, declare};
use crate::Feature;
use crate::plan::{Kind, Pattern, Statement, Uniformity};

impl Lowerer<'_, '_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.scoped(Rng::with_seed(statement.seed), Uniformity::Divergent, |this| this.statement(statement));
        }
    }

    fn statement(&mut self, &Statement { ref kind, depth, .. }: &Statement) {
        match *kind {
            Kind::Assign { variable } => self.assign(variable, depth),
            Kind::Pattern { pattern, variable } => self.pattern(pattern, variable, depth),
            Kind::Call { routine, variable } => self.call(routine, variable, depth),
            Kind::Store => self.store(depth),
            Kind::Copy => self.copy(depth),
            Kind::OwnAtomic { variable } => self.own_atomic(variable, depth),
            Kind::SharedAtomic => self.shared_atomic(depth),
            Kind::Exchange { variable } => self.exchange(variable, depth),
            Kind::Escape => self.escape(depth),
            Kind::Return => self.early_return(depth),
            Kind::Graph { uniformity, ref nodes } => self.graph(uniformity, nodes, depth),
            Kind::Loop { ref counted, variable } => {
                let checksum = self.counted_loop(counted, depth);
                self.keep(checksum, variable, "a counted loop");
            }
            Kind::Output { variable } if !self.is_pointer(variable) => {
                let value = self.variable(variable);
                self.output(value, &format!("variable {variable} of routine {}", self.index));
            }
            Kind::Output { .. } => {}
            Kind::OutputMemory => self.output_memory(),
        }
    }

    fn is_pointer(&self, variable: usize) -> bool {
        self.builder.module.types.address_space(self.slot_type(variable)).is_some()
    }

    fn assign(&mut self, variable: usize, depth: u32) {
        self.uniformity = self.variables[variable].uniformity;
        let value = self.expression(self.slot_type(variable), depth);
        self.update(variable, value);
    }

    fn pattern(&mut self, pattern: Pattern, variable: usize, depth: u32) {
        let value = match pattern {
            Pattern::Wave => self.wave_operation(depth.saturating_sub(1)),
            Pattern::Burst => self.burst(depth.min(1)),
            Pattern::SmallArray => self.small_array(depth),
            Pattern::Guarded => self.guarded(depth),
            Pattern::Sweep => self.sweep(depth.min(2)),
            Pattern::Search => self.search(depth.min(1)),
            Pattern::Indexed => self.indexed_accesses(),
            Pattern::Padded => self.padded_loads(),
            Pattern::Repeated => self.repeated_accesses(depth),
            Pattern::PointerPair => self.pointer_pair(),
            Pattern::PointerWalk => self.pointer_walk(depth.min(1)),
            Pattern::Products => self.sum_of_products(depth.min(1)),
            Pattern::Family => self.call_family(),
            Pattern::DynamicArrays { must_restore } => self.dynamic_arrays(must_restore),
        };
        self.keep(value, variable, &format!("a {pattern:?} pattern"));
    }

    /// Makes a value count towards the output, through the variable and perhaps directly.
    fn keep(&mut self, value: Operand, variable: usize, name: &str) {
        if self.is_kernel() && self.chance(50) {
            self.output(value, name);
        }
        if !self.is_pointer(variable) {
            let value = self.convert(value, self.slot_type(variable));
            self.update(variable, value);
        }
    }

    fn update(&mut self, variable: usize, mut value: Operand) {
        let ty = self.slot_type(variable);
        // Keeping some of the old value keeps earlier statements visible in the output.
        if self.width(ty) > 0 && !self.is_pointer(variable) && self.chance(60) {
            let op = if self.is_floats(ty) { BinaryOp::FAdd } else { self.pick(&[BinaryOp::Add, BinaryOp::Xor]) };
            let old = self.variable(variable);
            value = self.builder.binary(op, old, value);
        }
        self.set_slot(variable, value);
    }

    pub(super) fn assign_converted(&mut self, variable: usize, value: Operand) {
        if !self.is_pointer(variable) {
            let value = self.convert(value, self.slot_type(variable));
            self.set_slot(variable, value);
        }
    }

    fn call(&mut self, routine: usize, variable: usize, depth: u32) {
        let callee = self.shared.funcs[routine].unwrap_or_else(|| declare(self.builder.module, self.shared, routine));
        self.shared.funcs[routine] = Some(callee);
        let types: Vec<Type> = self.builder.module.functions[callee].params.iter().map(|param| param.ty).collect();
        let region = match self.types().address_space(types[BUFFERS]) {
            Some(AddressSpace::FLAT) | None => self.flat_region(),
            Some(space) => self.own_region(space),
        };
        // Only the kernel is sure to have an array in LDS to pass on.
        if self.builder.type_of(region) != types[BUFFERS] {
            return;
        }
        let mut args: Vec<Operand> = (0..BUFFERS).map(|index| self.builder.param(index)).chain([region]).collect();
        args.extend(types[BUFFERS + 1..].iter().map(|&ty| self.expression(ty, depth.min(1))));
        let result = if self.plan.has(Feature::Recursion) {
            self.call_with_fuel(routine, callee, args)
        } else {
            self.call_helper(callee, &args)
        };
        self.assign_converted(variable, result);
    }

    /// Puts the fuel in the last argument. A call that may close a cycle is made only if it can spend some.
    fn call_with_fuel(&mut self, routine: usize, callee: Func, mut args: Vec<Operand>) -> Operand {
        let last = args.len() - 1;
        if self.is_kernel() {
            args[last] = self.reduce_below(args[last], FUEL as u128);
            return self.call_helper(callee, &args);
        }
        args[last] = self.builder.param(self.builder.module.functions[self.func].params.len() - 1);
        if routine > self.index {
            return self.call_helper(callee, &args);
        }
        let has_fuel = self.compare_with(IntPredicate::Ne, args[last], 0);
        args[last] = self.with_number(BinaryOp::Sub, args[last], 1);
        let otherwise = self.random_constant(self.builder.module.functions[callee].return_type);
        self.conditionally(&[has_fuel], otherwise.into(), |this| this.call_helper(callee, &args))
    }

    /// Writes each scalar or vector in the value to a new column.
    fn output(&mut self, value: Operand, name: &str) {
        let ty = self.builder.type_of(value);
        if self.types().is_aggregate(ty) {
            for index in 0..self.types().member_count(ty).unwrap_or(0) as u32 {
                let member = self.builder.extract_value(value, &[index]);
                self.output(member, &format!("member {index} of {name}"));
            }
            return;
        }
        let value = if self.is_floats(ty) { self.without_nans(value) } else { self.whole_bytes(value) };
        let stride = self.builder.module.types.alloc_size(self.builder.type_of(value));
        let start =
            self.shared.add_column(format!("{name} ({})", self.builder.module.types.display(ty)), stride as usize);
        let pointer = self.column_entry(start, stride as usize);
        self.builder.store(value, pointer, Align::covering(stride).min(region_align()), None);
    }

    fn output_memory(&mut self) {
        let is_array = |name: &str| matches!(name, "lds" | "private" | "spare_lds" | "spare_private");
        for (name, array) in self.hoisted.clone().into_iter().filter(|(name, _)| is_array(name)) {
            let start = self.shared.add_column(format!("the {name} arrays"), REGION_BYTES);
            let entry = self.column_entry(start, REGION_BYTES);
            self.copy_region(entry, array);
        }
    }
}
