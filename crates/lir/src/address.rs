//! Separates the constant part of an address, so that accesses can share a base.

use wavelift_ir::Align;
use wavelift_isa::Feature;

use crate::{Access, Builder, Pair, Space, Stability, Value};

/// Constant offsets stay below this, so that no sum of them with a size overflows.
const OFFSET_LIMIT: i64 = 1 << 30;

impl Builder<'_> {
    /// The address of an access without any constant that was added to it, which moves into the access.
    pub fn split_address(&mut self, access: &mut Access, address: &[Value]) -> Pair {
        let mut base = [address[0], address.get(1).copied().unwrap_or(Value::ZERO)];
        if access.space == Space::Flat
            && let Some(origin) = self.flat_origin(base, 8)
            // The dwords of a lane's stack are not adjacent in memory.
            && (origin.0 != Space::Private || access.bytes <= 4)
            // There are no `scratch_*` atomics.
            && (origin.0 != Space::Private || access.stability != Stability::Ordered || !self.processor.has(Feature::ArchitectedScratch))
        {
            (access.space, base) = origin;
        }
        let (rest, offset) = if access.space.pointer_dwords() == 2 {
            self.split_offset64(base)
        } else {
            let (rest, offset) = self.split_offset(base[0]);
            ([rest, Value::ZERO], (offset as i32).into())
        };
        let total = offset.saturating_add(access.offset.into());
        if access.space == Space::Buffer {
            // The range check is not known to see the sum wrap, and the resource's base can have any alignment.
            if (0..OFFSET_LIMIT).contains(&total) && self.function.facts(rest[0]).is_non_negative() {
                access.offset = total as i32;
                return rest;
            }
            return base;
        }
        if (-OFFSET_LIMIT..OFFSET_LIMIT).contains(&total) {
            (base, access.offset) = (rest, total as i32);
        }
        let base_align = Align::covering(1 << self.function.facts(base[0]).trailing_zeros().min(8));
        access.align = access.align.max(base_align.at_offset(u64::from(access.offset as u32)));
        base
    }
}
