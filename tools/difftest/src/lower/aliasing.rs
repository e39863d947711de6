//! Repeated accesses to a few places, through pointers that may, must or cannot alias.
//!
//! They invite forwarding, and the removal of loads and stores. A *window* is 16 bytes of one of the work-item's
//! regions. A routine has only three, so statements that are far apart meet in them.

use wavelift_ir::{AddressSpace, Align, AtomicOp, BinaryOp, Flags, Intrinsic, Operand, Param, ParamFlags, Type};

use super::Lowerer;
use super::annotations::Node;
use super::memory::{REGION_BYTES, region_align};
use super::types::Palette;
use crate::Feature;
use crate::plan::Uniformity;

const WINDOW_BYTES: usize = 16;

#[derive(Clone, Copy)]
struct Place {
    pointer: Operand,
    ty: Type,
    align: Align,
}

/// What accesses through two pointers promise.
#[derive(Clone, Copy)]
enum Promise {
    Nothing,
    /// Those through one never overlap those through the other.
    Scopes([Node; 2]),
    /// The same, but only among the accesses of one execution.
    DeclaredScopes([Node; 2]),
}

impl Lowerer<'_, '_> {
    /// One of the windows. The second is the first in disguise, and the third is the same in some work-items.
    pub(super) fn window(&mut self) -> Operand {
        const COUNT: usize = REGION_BYTES / WINDOW_BYTES;
        let region = self.hoist_once("window region", Self::writable_region);
        let index = self.hoist_once("window index", |this| {
            if this.chance(40) { this.number(Type::I32, 1) } else { this.index_below(COUNT, 0) }
        });
        let name = self.pick(&["window", "window", "twin window", "other window"]);
        let window = self.hoist_once(name, |this| {
            let index = match name {
                "window" => index,
                "twin window" => this.disguise(index),
                _ => this.index_below(COUNT, 0),
            };
            this.element_address(region, WINDOW_BYTES, index)
        });
        if self.plan.has(Feature::Flat) && self.chance(10) { self.flatten(window) } else { window }
    }

    fn place_in_window(&mut self) -> Place {
        let ty = self.random_type(Palette::storable);
        let ints = [Type::I8, Type::I16, Type::I32, Type::I32, Type::I32, Type::I64];
        let ty = if self.size_of(ty) <= WINDOW_BYTES && self.chance(30) { ty } else { self.pick(&ints) };
        let offset = self.pick(&[0, 0, 0, 0, 1, 2, 3, 4, 4, 6, 8]).min(WINDOW_BYTES - self.size_of(ty));
        let window = self.window();
        let align = Align::covering(1 << (offset | WINDOW_BYTES).trailing_zeros());
        Place { pointer: self.offset(window, offset), ty, align }
    }

    /// Accesses to the same and to overlapping places, some of them conditional. Gives a checksum of the loads.
    pub(super) fn repeated_accesses(&mut self, depth: u32) -> Operand {
        let mut checksum = self.number(Type::I32, 0);
        let main = self.place_in_window();
        let original = self.builder.load(main.ty, main.pointer, main.align, None);
        for _ in 0..self.rng.u32(2..=3 + 2 * depth) {
            let place = if self.chance(50) { main } else { self.place_in_window() };
            match self.rng.u8(..10) {
                0 | 1 => {
                    self.uniformity = self.pick(&[Uniformity::Uniform, Uniformity::Divergent]);
                    let guard = self.condition(0);
                    self.uniformity = Uniformity::Divergent;
                    checksum = self.conditionally(&[guard], checksum, |this| this.access(place, checksum));
                }
                // This store does nothing only if no other has come between.
                2 if !self.is_floats(main.ty) => self.builder.store(original, main.pointer, main.align, None),
                _ => checksum = self.access(place, checksum),
            }
        }
        let last = self.builder.load(main.ty, main.pointer, main.align, None);
        checksum = self.mix(checksum, original);
        self.mix(checksum, last)
    }

    fn access(&mut self, Place { pointer, ty, align }: Place, checksum: Operand) -> Operand {
        let flags = if self.chance(10) { Flags::VOLATILE } else { Flags::empty() };
        let has_atomics = self.plan.has(Feature::Atomics);
        let may_be_atomic = matches!(self.space_of(pointer), Some(AddressSpace::GLOBAL | AddressSpace::LOCAL))
            && matches!(ty, Type::I32 | Type::I64)
            && align >= self.natural_align(ty);
        match self.rng.u8(..20) {
            0..8 => {
                let value = self.builder.with_flags(flags).load(ty, pointer, align, None);
                return self.mix(checksum, value);
            }
            8..11 if has_atomics && may_be_atomic => {
                let op = self.pick(&[AtomicOp::Add, AtomicOp::Xchg, AtomicOp::Xor]);
                let value = self.expression(ty, 0);
                let old = self.update_atomically(op, pointer, value);
                return self.mix(checksum, old);
            }
            11 if has_atomics => self.random_fence(),
            12 => {
                let byte = self.expression(Type::I8, 0);
                let length = self.rng.u128(1..=self.size_of(ty) as u128);
                let args = [pointer, byte, self.number(Type::I32, length), self.number(Type::I1, 0)];
                self.builder.void_intrinsic(Intrinsic::Memset, &args, [align, Align::ONE]);
            }
            _ => {
                let value = self.expression(ty, 0);
                let value = self.without_nans(value);
                self.builder.with_flags(flags).store(value, pointer, align, None);
            }
        }
        checksum
    }

    /// Accesses through two pointers, with `noalias` or alias scopes where they are true. The pointers often trade
    /// places, so a promise is wrong if it is applied outside its call or its trip of a loop.
    pub(super) fn pointer_pair(&mut self) -> Operand {
        const HALF: usize = REGION_BYTES / 2;
        let seed = self.expression(Type::I32, 0);
        if self.chance(20) {
            let windows = [self.window(), self.window()];
            return self.call_with_pair(windows, ParamFlags::empty(), seed);
        }
        let region = self.hoist_once("window region", Self::writable_region);
        if self.chance(25) {
            // All regions have one size and do not overlap, so this holds throughout the program.
            let scopes = *self.shared.half_scopes.get_or_insert_with(|| self.shared.annotations.scope_pair());
            let halves = [region, self.offset(region, HALF)];
            return self.interleave(halves, Promise::Scopes(scopes), seed);
        }
        let source = self.counters.last().map_or(seed, |counter| counter.value);
        let first = self.with_number(BinaryOp::And, source, 1);
        let second = self.with_number(BinaryOp::Xor, first, 1);
        let halves = [first, second].map(|index| self.element_address(region, HALF, index));
        if self.chance(60) {
            return self.call_with_pair(halves, ParamFlags::NOALIAS, seed);
        }
        let scopes = self.shared.annotations.scope_pair();
        self.interleave(halves, Promise::DeclaredScopes(scopes), seed)
    }

    fn call_with_pair(&mut self, [a, b]: [Operand; 2], flags: ParamFlags, seed: Operand) -> Operand {
        let pointer =
            |operand| Param { flags, align: Some(region_align()), ..Param::new(self.builder.type_of(operand)) };
        let params = vec![pointer(a), pointer(b), Param::new(Type::I32)];
        let helper = self.helper(params, Type::I32, |this| {
            let pointers = [0, 1].map(|index| {
                let slot = this.push_slot(this.builder.param(index));
                this.pop_slots(slot)
            });
            this.interleave(pointers, Promise::Nothing, this.builder.param(2))
        });
        let result = self.call_helper(helper, &[a, b, seed]);
        let can_swap = self.builder.type_of(a) == self.builder.type_of(b);
        if can_swap && self.chance(60) { self.call_helper(helper, &[b, a, result]) } else { result }
    }

    /// Loads and stores of the first two words at each pointer.
    fn interleave(&mut self, pointers: [Operand; 2], promise: Promise, mut checksum: Operand) -> Operand {
        let word = Align::covering(4);
        for index in 0..self.rng.u8(3..=7) {
            let side = self.rng.usize(..2);
            let offset = self.pick(&[0, 0, 0, 4]);
            let pointer = self.offset(pointers[side], offset);
            let loaded = self.rng.bool().then(|| self.builder.load(Type::I32, pointer, word, None));
            if loaded.is_none() {
                self.builder.store(checksum, pointer, word, None);
            }
            if let Promise::Scopes(scopes) | Promise::DeclaredScopes(scopes) = promise {
                self.annotate_scopes(scopes[side], scopes[1 - side]);
            }
            if let (Promise::DeclaredScopes(scopes), 0) = (promise, index) {
                scopes.into_iter().for_each(|scope| self.declare_scope(scope));
            }
            checksum = match loaded {
                Some(value) => self.mix(checksum, value),
                None => self.with_number(BinaryOp::Add, checksum, 1),
            };
        }
        checksum
    }
}
