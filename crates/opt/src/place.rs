//! Gives addresses to the objects in LDS and on the stack that are still in use.
//!
//! Assumes no dead code, which would keep objects in use. Ensures that no object is left, and no instruction that asks
//! for an address or for the size of LDS. Their results become constants, as pending replacements.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use wavelift_ir::Align;
use wavelift_lir::{Function, InstData, Object, Op, Space};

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
    let queries = take_queries(function);
    let mut objects: Vec<Object> =
        queries.iter().filter_map(|data| if let Op::Object(object) = data.op { Some(object) } else { None }).collect();
    // The most aligned go first, so that there is little padding. Dynamic ones all start after the others.
    objects.sort_by_key(|&object| {
        let data = function.objects[object];
        (data.size.is_none(), Reverse(data.align), object)
    });
    objects.dedup();

    let mut addresses = SecondaryMap::<Object, u32>::new();
    let mut lds_end = 0;
    let mut stack_end = 0;
    let mut has_dynamic_lds = false;
    for object in objects {
        let data = function.objects[object];
        let is_in_lds = data.space == Space::Lds;
        let end = if is_in_lds { &mut lds_end } else { &mut stack_end };
        let granule = if is_in_lds { Align::ONE } else { Align::covering(4) };
        let start = data.align.max(granule).round_up(*end);
        addresses[object] = clamped(start);
        *end = granule.round_up(start.saturating_add(data.size.unwrap_or(0)));
        has_dynamic_lds |= data.size.is_none();
    }
    for query in queries {
        let answer = if let Op::Object(object) = query.op { addresses[object] } else { clamped(lds_end) };
        let answer = function.constant(answer);
        function.replace(query.result(0), answer);
    }
    function.objects.clear();
    Footprint { lds_bytes: clamped(lds_end), has_dynamic_lds, stack_bytes: clamped(stack_end) }
}

/// Removes the instructions that ask for an object's address or for the size of LDS, and gives them.
fn take_queries(function: &mut Function) -> Vec<InstData> {
    let mut queries = Vec::new();
    for block_data in function.blocks.values_mut() {
        block_data.insts.retain(|&inst| {
            let data = &function.insts[inst];
            let is_query = matches!(data.op, Op::Object(_) | Op::StaticLdsSize);
            if is_query {
                queries.push(*data);
            }
            !is_query
        });
    }
    queries
}
