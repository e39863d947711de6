//! Expressions of any type: leaves, conversions, and the operations on vectors and aggregates.

use wavelift_ir::{BinaryOp, CastOp, IntPredicate, Operand, Type};

use super::types::{Palette, is_storable};
use super::{BUFFERS, Lowerer};
use crate::Feature;
use crate::plan::Uniformity;

impl Lowerer<'_, '_> {
    /// Each expression draws from a random generator of its own, so that shrinking its depth changes no other.
    pub(super) fn expression(&mut self, ty: Type, depth: u32) -> Operand {
        let uniformity = if self.chance(15) { self.uniformity.min(Uniformity::Uniform) } else { self.uniformity };
        let rng = self.rng.fork();
        self.scoped(rng, uniformity, |this| match depth {
            _ if this.types().address_space(ty).is_some() => this.flat_region(),
            0 => this.leaf(ty),
            _ => this.operation(ty, depth - 1),
        })
    }

    pub(super) fn expressions<const N: usize>(&mut self, ty: Type, depth: u32) -> [Operand; N] {
        std::array::from_fn(|_| self.expression(ty, depth))
    }

    fn operation(&mut self, ty: Type, depth: u32) -> Operand {
        let is_aggregate = self.types().is_aggregate(ty);
        let is_vector = self.types().vector_length(ty).is_some();
        let has_memory = self.plan.has(Feature::Memory) && self.uniformity == Uniformity::Divergent;
        match self.rng.u8(..100) {
            0..8 => {
                let shape = if self.chance(60) { self.ints_like(ty, 1) } else { Type::I1 };
                let condition = self.expression(shape, depth);
                let [a, b] = self.expressions(ty, depth);
                self.builder.select(condition, a, b)
            }
            8..11 if has_memory => {
                let value = self.expression(ty, depth);
                self.through_memory(value)
            }
            11..20 if is_storable(self.types(), ty) => self.load(ty, depth),
            20..21 => {
                let value = self.expression(ty, depth);
                self.builder.freeze(value)
            }
            _ if is_aggregate => self.insert_member(ty, depth),
            21..26 => self.reinterpreted(ty, depth),
            26..34 => {
                let from = self.random_type(|palette, rng, types| palette.shaped_like(rng, types, ty));
                let value = self.expression(from, depth);
                self.convert(value, ty)
            }
            34..60 if is_vector => self.vector_operation(ty, depth),
            34..40 if let Some(vector) = self.random_type(|palette, rng, types| palette.vector_of(rng, types, ty)) => {
                let value = self.expression(vector, depth);
                if self.chance(60) { self.element_of(value, depth) } else { self.reduction(value, depth) }
            }
            60..72 if self.is_floats(ty) && self.plan.has(Feature::Idioms) => self.multiply_add(ty, depth),
            60..75 if ty == Type::I32 && self.plan.has(Feature::Idioms) => self.of_parts(depth),
            75..80 if ty == Type::I32 && self.plan.has(Feature::Dots) => self.integer_dot(depth),
            75..80 if ty == Type::FLOAT && self.plan.has(Feature::Dots) => self.float_dot(depth),
            _ if self.is_floats(ty) => self.float_operation(ty, depth),
            _ => self.int_operation(ty, depth),
        }
    }

    pub(super) fn leaf(&mut self, ty: Type) -> Operand {
        let slots = (0..self.values.len()).filter(|&slot| {
            let uniformity = self.variables.get(slot).map_or(Uniformity::Uniform, |variable| variable.uniformity);
            !self.hoisting
                && uniformity <= self.uniformity
                && self.builder.module.types.address_space(self.slot_type(slot)).is_none()
        });
        let slots: Vec<usize> = slots.collect();
        let fitting: Vec<usize> = slots.iter().copied().filter(|&slot| self.slot_type(slot) == ty).collect();
        let source = match self.rng.u8(..100) {
            0..14 => return self.random_constant(ty).into(),
            14..60 if let Some(slot) = self.rng.choice(fitting) => return self.variable(slot),
            14..78 if let Some(slot) = self.rng.choice(slots) => self.variable(slot),
            78..85 if self.uniformity == Uniformity::Divergent => self.local_id(),
            85..87 => self.group_id(),
            87..92 => return self.independent_value(ty),
            _ => self.argument(),
        };
        self.convert(source, ty)
    }

    fn argument(&mut self) -> Operand {
        // A called routine's arguments may differ between work-items.
        if !self.is_kernel() && self.uniformity == Uniformity::Group {
            return self.group_id();
        }
        let params = &self.builder.module.functions[self.func].params;
        let first = BUFFERS + usize::from(self.builder.module.types.address_space(params[BUFFERS].ty).is_some());
        self.builder.param(self.rng.usize(first..params.len()))
    }

    /// A value that depends on no variable.
    pub(super) fn independent_value(&mut self, ty: Type) -> Operand {
        if self.types().address_space(ty).is_some() {
            self.flat_region()
        } else if is_storable(self.types(), ty) {
            self.load_input(ty)
        } else if self.types().member_count(ty).is_some() {
            self.assemble(ty, Self::independent_value)
        } else {
            let whole = self.width(ty).next_multiple_of(32);
            let whole = self.types().int(whole);
            let value = self.load_input(whole);
            self.resize(value, ty, false)
        }
    }

    /// A vector or aggregate of members from `member`. A long vector repeats its first.
    fn assemble(&mut self, ty: Type, mut member: impl FnMut(&mut Self, Type) -> Operand) -> Operand {
        let mut whole = self.poison(ty);
        let length = self.types().vector_length(ty);
        let distinct = if length.is_some() { self.pick(&[1, 3, 4]) } else { u32::MAX };
        for index in 0..distinct {
            let Some(member_type) = self.types().member(ty, index.into()) else { return whole };
            let value = member(self, member_type);
            let position = self.number(Type::I32, index.into());
            whole = match length {
                Some(_) => self.builder.insert_element(whole, value, position),
                None => self.builder.insert_value(whole, value, &[index]),
            };
        }
        let nothing = self.poison(ty);
        let mask = (0..length.unwrap_or(0)).map(|lane| lane % distinct);
        self.builder.shuffle_vector(whole, nothing, &mask.collect::<Vec<_>>())
    }

    /// Makes a value of type `to` out of any value but a pointer.
    pub(super) fn convert(&mut self, value: Operand, to: Type) -> Operand {
        let from = self.builder.type_of(value);
        let types = &self.builder.module.types;
        let from_length = types.vector_length(from);
        let to_length = types.vector_length(to);
        if from == to {
            value
        } else if types.is_aggregate(from) {
            let index = self.rng.u64(..types.member_count(from).unwrap_or(1));
            let member = self.builder.extract_value(value, &[index as u32]);
            self.convert(member, to)
        } else if types.is_aggregate(to) || (to_length.is_some() && from_length != to_length) {
            self.assemble(
                to,
                |this, ty| if this.chance(50) { this.convert(value, ty) } else { this.independent_value(ty) },
            )
        } else if from_length != to_length {
            let index = self.rng.u128(0..from_length.unwrap_or(1).into());
            let index = self.number(Type::I32, index);
            let element = self.builder.extract_element(value, index);
            self.convert(element, to)
        } else if self.is_floats(from) || self.is_floats(to) {
            self.convert_float(value, to)
        } else {
            let signed = self.rng.bool();
            self.resize(value, to, signed)
        }
    }

    pub(super) fn resize(&mut self, value: Operand, to: Type, signed: bool) -> Operand {
        match self.width(self.builder.type_of(value)).cmp(&self.width(to)) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.builder.cast(CastOp::Trunc, value, to),
            std::cmp::Ordering::Less => self.builder.cast(if signed { CastOp::SExt } else { CastOp::ZExt }, value, to),
        }
    }

    /// A `bitcast` from another type of the same size.
    fn reinterpreted(&mut self, ty: Type, depth: u32) -> Operand {
        let bits = self.types().bits(ty);
        let element = self.random_type(Palette::scalar);
        let length = bits / self.width(element);
        let has_vector =
            self.plan.has(Feature::Vectors) && self.shared.palette.is_element(&self.builder.module.types, element);
        let from = match length {
            1 if bits == self.width(element) => element,
            2..=16 if bits.is_multiple_of(self.width(element)) && has_vector => self.types().vector(element, length),
            _ if bits <= 64 && (bits >= 8 && bits.is_power_of_two() || self.plan.has(Feature::OddWidths)) => {
                self.types().int(bits)
            }
            _ => ty,
        };
        let value = self.expression(from, depth);
        let value = self.without_nans(value);
        self.builder.cast(CastOp::Bitcast, value, ty)
    }

    /// An `i32` from 0 up to but excluding `count`.
    pub(super) fn index_below(&mut self, count: usize, depth: u32) -> Operand {
        let value = self.expression(Type::I32, depth);
        self.reduce_below(value, count as u128)
    }

    /// Brings an integer below `count`, which fits its width.
    pub(super) fn reduce_below(&mut self, value: Operand, count: u128) -> Operand {
        if count.is_power_of_two() || !self.plan.has(Feature::Division) || self.chance(50) {
            self.with_number(BinaryOp::And, value, (1 << count.ilog2()) - 1)
        } else {
            self.with_number(BinaryOp::URem, value, count)
        }
    }

    pub(super) fn with_number(&mut self, op: BinaryOp, value: Operand, number: u128) -> Operand {
        let number = self.number(self.builder.type_of(value), number);
        self.builder.binary(op, value, number)
    }

    pub(super) fn compare_with(&mut self, predicate: IntPredicate, value: Operand, number: u128) -> Operand {
        let number = self.number(self.builder.type_of(value), number);
        self.builder.icmp(predicate, value, number)
    }

    fn lane_index(&mut self, vector: Type, depth: u32) -> Operand {
        let length = self.types().vector_length(vector).unwrap_or(1);
        let ty = self.pick(&[Type::I32, Type::I32, Type::I64, Type::I8]);
        if self.chance(40) {
            let lane = self.rng.u32(..length);
            return self.number(ty, lane.into());
        }
        let index = self.index_below(length as usize, depth);
        self.resize(index, ty, false)
    }

    fn element_of(&mut self, vector: Operand, depth: u32) -> Operand {
        let index = self.lane_index(self.builder.type_of(vector), depth);
        self.builder.extract_element(vector, index)
    }

    fn reduction(&mut self, vector: Operand, depth: u32) -> Operand {
        if self.is_floats(self.builder.type_of(vector)) {
            self.float_reduction(vector, depth)
        } else {
            self.int_reduction(vector)
        }
    }

    fn vector_operation(&mut self, ty: Type, depth: u32) -> Operand {
        let element = self.types().scalar(ty);
        if self.chance(50) {
            let vector = self.expression(ty, depth);
            let value = self.expression(element, depth);
            let index = self.lane_index(ty, depth);
            return self.builder.insert_element(vector, value, index);
        }
        let from = self.random_type(|palette, rng, types| palette.vector_of(rng, types, element)).unwrap_or(ty);
        let [first, second] = self.expressions(from, depth);
        let length = self.types().vector_length(ty).unwrap_or(1);
        let choices = self.types().vector_length(from).unwrap_or(1);
        let mask: Vec<u32> = (0..length).map(|_| self.rng.u32(..2 * choices)).collect();
        self.builder.shuffle_vector(first, second, &mask)
    }

    fn insert_member(&mut self, ty: Type, depth: u32) -> Operand {
        let mut member = ty;
        let mut path = Vec::new();
        while self.types().is_aggregate(member) && (path.is_empty() || self.chance(70)) {
            let index = self.rng.u64(..self.builder.module.types.member_count(member).unwrap_or(1));
            path.push(index as u32);
            member = self.types().member(member, index).unwrap_or(member);
        }
        let aggregate = self.expression(ty, depth);
        let value = self.expression(member, depth);
        self.builder.insert_value(aggregate, value, &path)
    }
}
