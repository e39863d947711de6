//! Gives addresses to the objects in LDS and on the stack that are still in use.
//!
//! Assumes no dead code, which would keep objects in use. Ensures that no object is left, and no instruction that asks
//! for an address or for the size of LDS. Their results become pending replacements: constants, or on the stack of
//! an ordinary function the sums of constants and its stack pointer.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use wavelift_abi::Input;
use wavelift_abi::call::STACK_ALIGN;
use wavelift_ir::Align;
use wavelift_lir::{Block, Builder, Function, InstData, Object, Op, Space, Value};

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

/// The objects go after what is `taken` already. `stack_pointer_shift` is absent in an entry function, whose frame
/// starts at zero.
pub fn place_objects(builder: &mut Builder, taken: Footprint, stack_pointer_shift: Option<u32>) -> Footprint {
    let function = &mut *builder.function;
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
    let mut lds_end = taken.lds_bytes.into();
    let mut stack_end = taken.stack_bytes.into();
    let mut has_dynamic_lds = taken.has_dynamic_lds;
    let mut stack_align = Align::ONE;
    for object in objects {
        let data = function.objects[object];
        let is_in_lds = data.space == Space::Lds;
        let end = if is_in_lds { &mut lds_end } else { &mut stack_end };
        let granule = if is_in_lds { Align::ONE } else { Align::covering(4) };
        let start = data.align.max(granule).round_up(*end);
        addresses[object] = clamped(start);
        *end = granule.round_up(start.saturating_add(data.size.unwrap_or(0)));
        has_dynamic_lds |= data.size.is_none();
        stack_align = stack_align.max(if is_in_lds { Align::ONE } else { data.align });
    }

    // What is built here goes before all else in the entry.
    let body = std::mem::take(&mut function.blocks[Block::ENTRY].insts);
    builder.block = Block::ENTRY;
    let mut frame = Value::ZERO;
    if let Some(shift) = stack_pointer_shift {
        let slack = clamped(stack_align.bytes()).saturating_sub(STACK_ALIGN);
        frame = frame_address(builder, shift, slack);
        stack_end = stack_end.saturating_add(slack.into());
    }
    for query in queries {
        let answer = match query.op {
            Op::Object(object) if builder.function.objects[object].space == Space::Lds => {
                builder.constant(addresses[object])
            }
            Op::Object(object) => builder.add(frame, addresses[object]),
            _ => builder.constant(clamped(lds_end)),
        };
        builder.function.replace(query.result(0), answer);
    }
    builder.function.blocks[Block::ENTRY].insts.extend(body);
    builder.function.objects.clear();
    Footprint { lds_bytes: clamped(lds_end), has_dynamic_lds, stack_bytes: clamped(stack_end) }
}

/// The start of the frame in one lane's stack, moved up by at most `slack` to where it is aligned by that much more.
fn frame_address(builder: &mut Builder, shift: u32, slack: u32) -> Value {
    let stack_pointer = builder.op(Op::Input(Input::StackPointer), &[]);
    let start = builder.lshr(stack_pointer, shift);
    let latest = builder.add(start, slack);
    builder.and(latest, !slack)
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
