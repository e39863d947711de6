//! Expressions of any type: leaves, conversions, and the operations on vectors and aggregates.

use wavelift_ir::{BinaryOp, CastOp, IntPredicate, Operand, Type};

use super::types::{Palette, is_storable};
use super::{BUFFERS, Lowerer};
use crate::Feature;
use crate::plan::Level;

impl Lowerer<'_, '_> {
    /// Its random numbers are its own, so a lesser depth changes nothing beside it.
    pub(super) fn expression(&mut self, ty: Type, depth: u32) -> Operand {
        let level = if self.chance(15) { self.level.min(Level::Uniform) } else { self.level };
        let rng = self.rng.fork();
        self.scoped(rng, level, |s| match depth {
            _ if s.types().address_space(ty).is_some() => s.flat_region(),
            0 => s.leaf(ty),
            _ => s.operation(ty, depth - 1),
        })
    }

    pub(super) fn expressions<const N: usize>(&mut self, ty: Type, depth: u32) -> [Operand; N] {
        std::array::from_fn(|_| self.expression(ty, depth))
    }

    fn operation(&mut self, ty: Type, depth: u32) -> Operand {
        let (is_aggregate, is_vector) = (self.types().is_aggregate(ty), self.types().vector_length(ty).is_some());
        let has_memory = self.plan.has(Feature::Memory) && self.level == Level::Divergent;
        match self.rng.u8(..100) {
            0..8 => {
                let shape = if self.chance(60) { self.ints_like(ty, 1) } else { Type::I1 };
                let (condition, [a, b]) = (self.expression(shape, depth), self.expressions(ty, depth));
                self.b.select(condition, a, b)
            }
            8..11 if has_memory => {
                let value = self.expression(ty, depth);
                self.through_memory(value)
            }
            11..20 if is_storable(self.types(), ty) => self.load(ty, depth),
            20..21 => {
                let value = self.expression(ty, depth);
                self.b.freeze(value)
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
            let level = self.variables.get(slot).map_or(Level::Uniform, |variable| variable.level);
            !self.hoisting && level <= self.level && self.b.module.types.address_space(self.slot_type(slot)).is_none()
        });
        let slots: Vec<usize> = slots.collect();
        let fitting: Vec<usize> = slots.iter().copied().filter(|&slot| self.slot_type(slot) == ty).collect();
        let source = match self.rng.u8(..100) {
            0..14 => return self.random_constant(ty).into(),
            14..60 if let Some(slot) = self.rng.choice(fitting) => return self.variable(slot),
            14..78 if let Some(slot) = self.rng.choice(slots) => self.variable(slot),
            78..85 if self.level == Level::Divergent => self.local_id(),
            85..87 => self.group_id(),
            87..92 => return self.fresh(ty),
            _ => self.argument(),
        };
        self.convert(source, ty)
    }

    fn argument(&mut self) -> Operand {
        let params = &self.b.module.functions[self.func].params;
        let first = BUFFERS + usize::from(self.b.module.types.address_space(params[BUFFERS].ty).is_some());
        self.b.param(self.rng.usize(first..params.len()))
    }

    /// A value that depends on no variable.
    pub(super) fn fresh(&mut self, ty: Type) -> Operand {
        if self.types().address_space(ty).is_some() {
            self.flat_region()
        } else if is_storable(self.types(), ty) {
            self.load_input(ty)
        } else if self.types().member_count(ty).is_some() {
            self.assemble(ty, Self::fresh)
        } else {
            let whole = self.width(ty).next_multiple_of(32);
            let whole = self.types().int(whole);
            let value = self.load_input(whole);
            self.resize(value, ty, false)
        }
    }

    /// A vector or aggregate of members from `member`. A long vector repeats its first.
    fn assemble(&mut self, ty: Type, mut member: impl FnMut(&mut Self, Type) -> Operand) -> Operand {
        let (mut whole, length) = (self.poison(ty), self.types().vector_length(ty));
        let distinct = if length.is_some() { self.pick(&[1, 3, 4]) } else { u32::MAX };
        for index in 0..distinct {
            let Some(member_type) = self.types().member(ty, index.into()) else { return whole };
            let (value, position) = (member(self, member_type), self.number(Type::I32, index.into()));
            whole = match length {
                Some(_) => self.b.insert_element(whole, value, position),
                None => self.b.insert_value(whole, value, &[index]),
            };
        }
        let (nothing, mask) = (self.poison(ty), (0..length.unwrap_or(0)).map(|lane| lane % distinct));
        self.b.shuffle_vector(whole, nothing, &mask.collect::<Vec<_>>())
    }

    /// Makes a value of type `to` out of any value but a pointer.
    pub(super) fn convert(&mut self, value: Operand, to: Type) -> Operand {
        let from = self.b.type_of(value);
        let types = &self.b.module.types;
        let (from_length, to_length) = (types.vector_length(from), types.vector_length(to));
        if from == to {
            value
        } else if types.is_aggregate(from) {
            let index = self.rng.u64(..types.member_count(from).unwrap_or(1));
            let member = self.b.extract_value(value, &[index as u32]);
            self.convert(member, to)
        } else if types.is_aggregate(to) || (to_length.is_some() && from_length != to_length) {
            self.assemble(to, |s, ty| if s.chance(50) { s.convert(value, ty) } else { s.fresh(ty) })
        } else if from_length != to_length {
            let index = self.rng.u128(0..from_length.unwrap_or(1).into());
            let index = self.number(Type::I32, index);
            let element = self.b.extract_element(value, index);
            self.convert(element, to)
        } else if self.is_floats(from) || self.is_floats(to) {
            self.convert_float(value, to)
        } else {
            let signed = self.rng.bool();
            self.resize(value, to, signed)
        }
    }

    pub(super) fn resize(&mut self, value: Operand, to: Type, signed: bool) -> Operand {
        match self.width(self.b.type_of(value)).cmp(&self.width(to)) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.b.cast(CastOp::Trunc, value, to),
            std::cmp::Ordering::Less => self.b.cast(if signed { CastOp::SExt } else { CastOp::ZExt }, value, to),
        }
    }

    /// A `bitcast` from another type of the same size.
    fn reinterpreted(&mut self, ty: Type, depth: u32) -> Operand {
        let (bits, element) = (self.types().bits(ty), self.random_type(Palette::scalar));
        let length = bits / self.width(element);
        let has_vector =
            self.plan.has(Feature::Vectors) && self.shared.palette.is_element(&self.b.module.types, element);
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
        self.b.cast(CastOp::Bitcast, value, ty)
    }

    /// An `i32` from 0 up to but excluding `count`.
    pub(super) fn index_below(&mut self, count: usize, depth: u32) -> Operand {
        let value = self.expression(Type::I32, depth);
        self.limit(value, count as u128)
    }

    /// Brings an integer below `count`, which fits its width.
    pub(super) fn limit(&mut self, value: Operand, count: u128) -> Operand {
        if count.is_power_of_two() || !self.plan.has(Feature::Division) || self.chance(50) {
            self.with_number(BinaryOp::And, value, (1 << count.ilog2()) - 1)
        } else {
            self.with_number(BinaryOp::URem, value, count)
        }
    }

    pub(super) fn with_number(&mut self, op: BinaryOp, value: Operand, number: u128) -> Operand {
        let number = self.number(self.b.type_of(value), number);
        self.b.binary(op, value, number)
    }

    pub(super) fn compare_with(&mut self, predicate: IntPredicate, value: Operand, number: u128) -> Operand {
        let number = self.number(self.b.type_of(value), number);
        self.b.icmp(predicate, value, number)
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
        let index = self.lane_index(self.b.type_of(vector), depth);
        self.b.extract_element(vector, index)
    }

    fn reduction(&mut self, vector: Operand, depth: u32) -> Operand {
        if self.is_floats(self.b.type_of(vector)) {
            self.float_reduction(vector, depth)
        } else {
            self.int_reduction(vector)
        }
    }

    fn vector_operation(&mut self, ty: Type, depth: u32) -> Operand {
        let element = self.types().scalar(ty);
        if self.chance(50) {
            let (vector, value) = (self.expression(ty, depth), self.expression(element, depth));
            let index = self.lane_index(ty, depth);
            return self.b.insert_element(vector, value, index);
        }
        let from = self.random_type(|palette, rng, types| palette.vector_of(rng, types, element)).unwrap_or(ty);
        let [first, second] = self.expressions(from, depth);
        let [length, choices] = [ty, from].map(|ty| self.b.module.types.vector_length(ty).unwrap_or(1));
        let mask: Vec<u32> = (0..length).map(|_| self.rng.u32(..2 * choices)).collect();
        self.b.shuffle_vector(first, second, &mask)
    }

    fn insert_member(&mut self, ty: Type, depth: u32) -> Operand {
        let (mut member, mut path) = (ty, Vec::new());
        while self.types().is_aggregate(member) && (path.is_empty() || self.chance(70)) {
            let index = self.rng.u64(..self.b.module.types.member_count(member).unwrap_or(1));
            path.push(index as u32);
            member = self.types().member(member, index).unwrap_or(member);
        }
        let (aggregate, value) = (self.expression(ty, depth), self.expression(member, depth));
        self.b.insert_value(aggregate, value, &path)
    }
}
