//! Gives addresses to the objects in LDS and on the stack that are still in use. Leaves replacements.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use wavelift_ir::Align;

use wavelift_lir::{Function, Object, Op, Space};

/// The memory that objects take. A size that overflows is the highest number.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// With the padding that dynamic LDS needs.
    pub lds_bytes: u32,
    pub has_dynamic_lds: bool,
    /// A multiple of 4.
    pub stack_bytes: u32,
}

fn clamped(bytes: u64) -> u32 {
    bytes.try_into().unwrap_or(u32::MAX)
}

pub fn place_objects(function: &mut Function) -> Footprint {
    let insts = function.blocks.values().flat_map(|data| &data.insts).map(|&inst| function.insts[inst]);
    let mentions: Vec<_> = insts.filter(|data| matches!(data.op, Op::Object(_) | Op::StaticLdsSize)).collect();
    let mut objects: Vec<Object> =
        mentions.iter().filter_map(|data| if let Op::Object(object) = data.op { Some(object) } else { None }).collect();
    // The most aligned go first, so that there is little padding. Dynamic ones all start after the others.
    objects.sort_by_key(|&object| {
        (function.objects[object].size.is_none(), Reverse(function.objects[object].align), object)
    });
    objects.dedup();

    let mut addresses = SecondaryMap::<Object, u32>::new();
    let (mut lds_end, mut stack_end, mut has_dynamic_lds) = (0, 0, false);
    for object in objects {
        let data = function.objects[object];
        let (end, least) =
            if data.space == Space::Lds { (&mut lds_end, Align::ONE) } else { (&mut stack_end, Align::covering(4)) };
        let start = data.align.max(least).round_up(*end);
        addresses[object] = clamped(start);
        *end = least.round_up(start.saturating_add(data.size.unwrap_or(0)));
        has_dynamic_lds |= data.size.is_none();
    }
    for data in mentions {
        let address =
            function.constant(if let Op::Object(object) = data.op { addresses[object] } else { clamped(lds_end) });
        function.replace(data.result(0), address);
    }
    Footprint { lds_bytes: clamped(lds_end), has_dynamic_lds, stack_bytes: clamped(stack_end) }
}
