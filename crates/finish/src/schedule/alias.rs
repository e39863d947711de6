//! Alias analysis: whether a load may read what a store writes.

use std::ops::Range;

use wavelift_isa::{Field, Format};
use wavelift_mir::{Arg, Function, Inst};

#[inline]
pub fn format(inst: &Inst) -> Option<Format> {
    inst.opcode().map(|opcode| opcode.row().format)
}

/// Whether `load` must stay behind `store`, which is a store, an atomic or any ordered instruction.
pub fn may_conflict(function: &Function, store: &Inst, load: &Inst) -> bool {
    if store.is_ordered {
        return true;
    }
    Memory::of(function, store).may_overlap(Memory::of(function, load))
        && store.region.may_overlap(load.region)
        && !are_disjoint(function, store, load)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Memory {
    Global,
    Lds,
    Scratch,
    /// Any of the others.
    Generic,
}

impl Memory {
    fn of(function: &Function, inst: &Inst) -> Self {
        match format(inst) {
            Some(Format::Ds) => Self::Lds,
            Some(Format::Scratch) => Self::Scratch,
            Some(Format::Mubuf) if !inst.mods.addr64 && !uses_unknown_resource(function, inst) => Self::Scratch,
            Some(Format::Flat) if !inst.mods.known_global => Self::Generic,
            _ => Self::Global,
        }
    }

    fn may_overlap(self, other: Self) -> bool {
        self == other || self == Self::Generic || other == Self::Generic
    }
}

/// Whether this goes through a buffer resource that the program supplies. That can lay its bytes out in any way.
fn uses_unknown_resource(function: &Function, inst: &Inst) -> bool {
    if format(inst) != Some(Format::Mubuf) || inst.mods.addr64 {
        return false;
    }
    let resource = operand(inst, Field::Base).map(|resource| function.vars(resource));
    resource != function.scratch_descriptor.as_ref().map(|words| &words[..])
}

fn operand(inst: &Inst, field: Field) -> Option<&Arg> {
    Some(&inst.args[inst.opcode()?.row().position(field)?])
}

/// Whether two accesses add their offsets to the same address, and then cover different bytes.
fn are_disjoint(function: &Function, a: &Inst, b: &Inst) -> bool {
    let Some(a_bytes) = byte_range(function, a) else { return false };
    let Some(b_bytes) = byte_range(function, b) else { return false };
    let is_same = |field| match (operand(a, field), operand(b, field)) {
        (Some(first @ Arg::Tuple { .. }), Some(second)) => function.vars(first) == function.vars(second),
        (first, second) => first == second,
    };
    let lie_apart = a_bytes.end <= b_bytes.start || b_bytes.end <= a_bytes.start;
    lie_apart && format(a) == format(b) && ADDRESS_FIELDS.into_iter().all(is_same)
}

/// The operands from which an access gets its address.
const ADDRESS_FIELDS: [Field; 3] = [Field::Address, Field::Base, Field::Offset];

/// The bytes that an access covers, counted from its address, if they are known to be one run.
fn byte_range(function: &Function, inst: &Inst) -> Option<Range<i32>> {
    let memory = inst.opcode()?.row().memory?;
    if memory.pair_stride.is_some() || uses_unknown_resource(function, inst) {
        return None;
    }
    Some(inst.mods.offset..inst.mods.offset + i32::from(memory.bytes))
}
