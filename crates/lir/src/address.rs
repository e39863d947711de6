//! Separates the constant part of an address, so that accesses can share a base.

use wavelift_ir::Align;
use wavelift_isa::Feature;

use crate::access::{Access, Space, Stability};
use crate::builder::Builder;
use crate::entities::{Pair, Value};
use crate::facts::low_bits;
use crate::op::{Op, Sign};

/// How many additions are looked through for the origin of a flat pointer.
const MOST_SUMS: u32 = 8;

impl Builder<'_> {
    /// The address of an access without any constant that was added to it, which moves into the access.
    pub fn split_address(&mut self, access: &mut Access, address: &[Value]) -> Pair {
        let mut base = [address[0], address.get(1).copied().unwrap_or(Value::ZERO)];
        if access.space == Space::Flat
            && let Some((space, origin)) = self.flat_origin(base, MOST_SUMS)
            && (space != Space::Private || self.suits_stack(access))
        {
            access.space = space;
            base = origin;
        }
        let (rest, offset) = if access.space.pointer_dwords() == 2 {
            self.split_inner_offset(base)
        } else {
            let (rest, offset) = self.split_offset(base[0]);
            let (rest, unswizzled) = if access.space == Space::Lds { self.split_swizzle(rest) } else { (rest, 0) };
            let offset = offset.wrapping_add(unswizzled);
            ([rest, Value::ZERO], (offset as i32).into())
        };
        let total = Access::offset_from(offset.saturating_add(access.offset.into()));
        if access.space == Space::Buffer {
            // The range check is not known to see the sum wrap, and the resource's base can have any alignment.
            if let Some(total @ 0..) = total
                && self.function.facts(rest[0]).is_non_negative()
            {
                access.offset = total;
                return rest;
            }
            return base;
        }
        if let Some(total) = total {
            base = rest;
            access.offset = total;
        }
        let base_align = Align::covering(1 << self.function.facts(base[0]).trailing_zeros().min(8));
        access.align = access.align.max(base_align.at_offset(u64::from(access.offset as u32)));
        base
    }

    /// As [`Self::split_offset64`], and also for `(pointer + constant) + index`, as in the rounds of an unrolled loop.
    fn split_inner_offset(&mut self, address: Pair) -> (Pair, i64) {
        let (rest, offset) = self.split_offset64(address);
        if let Some((Op::Add64, &[a, b, c, d])) = self.function.source64(rest)
            && let (pointer, inner) = self.split_offset64([a, b])
            && Access::offset_from(inner).is_some_and(|inner| inner != 0)
        {
            return (self.add64(pointer, [c, d]), offset.wrapping_add(inner));
        }
        (rest, offset)
    }

    /// Whether an access through a flat pointer to the stack can do without the flat pointer.
    pub fn suits_stack(&self, access: &Access) -> bool {
        // The dwords of a lane's stack are not adjacent in memory, and there are no `scratch_*` atomics.
        let may_be_atomic = access.stability == Stability::Ordered;
        access.bytes <= 4 && !(may_be_atomic && self.processor.has(Feature::ArchitectedScratch))
    }

    /// The value as another plus a constant, modulo 2^32.
    pub fn split_offset(&self, value: Value) -> (Value, u32) {
        let function = &*self.function;
        let disjoint = function.with_constant(Op::Or, value).filter(|&(x, bits)| function.facts(x).max() & bits == 0);
        let whole = function.as_constant(value).map_or((value, 0), |bits| (Value::ZERO, bits));
        function.with_constant(Op::Add, value).or(disjoint).unwrap_or(whole)
    }

    /// The same for `x ^ constant`, with which addresses in LDS are spread over its banks. The constant's bits that lie
    /// above all of `x` are simply added.
    fn split_swizzle(&mut self, value: Value) -> (Value, u32) {
        let Some((x, bits)) = self.function.with_constant(Op::Xor, value) else { return (value, 0) };
        let added = bits & !low_bits(self.function.facts(x).width(Sign::Unsigned));
        if added == 0 { (value, 0) } else { (self.xor(x, bits ^ added), added) }
    }

    /// The global pointer that a flat one is equal to, if it was made from one.
    pub fn global_origin(&mut self, pointer: Pair) -> Option<Pair> {
        self.flat_origin(pointer, MOST_SUMS).filter(|&(space, _)| space == Space::Global).map(|(_, origin)| origin)
    }

    /// The space and the pointer that a flat pointer was made from, with whatever was added to it since.
    pub fn flat_origin(&mut self, pointer: Pair, depth: u32) -> Option<(Space, Pair)> {
        match self.function.source64(pointer)? {
            (Op::ToFlat(space), &[low, high]) if space != Space::Flat => Some((space, [low, high])),
            (Op::Add64, &[a, b, c, d]) if depth > 0 => Some(match self.flat_origin([a, b], depth - 1)? {
                (Space::Global, base) => (Space::Global, self.add64(base, [c, d])),
                (space, [base, _]) => (space, [self.add(base, c), Value::ZERO]),
            }),
            _ => None,
        }
    }
}
