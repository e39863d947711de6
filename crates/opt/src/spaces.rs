//! Finds which memory a flat pointer leads to, where it has passed through block parameters and selects.
//!
//! The high word of a flat pointer tells its space, and adding an offset keeps a pointer within its space. So only high
//! words are followed, from the casts that make them. An access to LDS or the stack then needs only the low word.
//!
//! Assumes that each block comes after its dominators. Changes only accesses, and may leave pending replacements.

use cranelift_entity::SecondaryMap;
use wavelift_lir::{Args, Builder, Function, Op, Space, Stability, Value};

use crate::simplify::apply_replacements;

/// Pointers that go round loops of more depth than this are given up on.
const MOST_SWEEPS: usize = 8;

/// For each high word, its pointer's space. That is absent while nothing flows into it, and flat where it is unknown.
type Spaces = SecondaryMap<Value, Option<Space>>;

pub fn infer_address_spaces(builder: &mut Builder) {
    let function = &*builder.function;
    let mut insts = function.blocks.values().flat_map(|data| &data.insts);
    if !insts.any(|&inst| matches!(function.insts[inst].op, Op::ToFlat(_))) {
        return;
    }
    apply_replacements(builder);
    let mut spaces = Spaces::new();
    if (0..MOST_SWEEPS).all(|_| sweep(builder.function, &mut spaces)) {
        return;
    }
    for block in builder.function.blocks.keys() {
        for index in 0..builder.function.blocks[block].insts.len() {
            let inst = builder.function.blocks[block].insts[index];
            let op = builder.function.insts[inst].op;
            // An ordered access keeps the instruction and the waits that were chosen for it.
            if let Some(mut access) = op.access().filter(|access| access.space == Space::Flat)
                && access.stability != Stability::Ordered
                && let Some(space) = spaces[builder.function.args(inst)[1]].filter(|&space| space != Space::Flat)
                && (space != Space::Private || builder.suits_stack(&access))
            {
                access.space = space;
                let mut args = Args::from_slice(builder.function.args(inst));
                args.drain(space.pointer_dwords()..2);
                builder.function.redefine(inst, op.with_access(access), &args);
                builder.function.update_variance(inst);
            }
        }
    }
}

fn either(a: Option<Space>, b: Option<Space>) -> Option<Space> {
    if a.is_some() && b.is_some() && a != b { Some(Space::Flat) } else { a.or(b) }
}

/// No access goes through a null pointer, so that one fits any space.
fn space_of(function: &Function, spaces: &Spaces, high: Value) -> Option<Space> {
    if high != Value::ZERO && function.as_constant(high).is_some() { Some(Space::Flat) } else { spaces[high] }
}

/// Tells whether any parameter has changed.
fn sweep(function: &Function, spaces: &mut Spaces) -> bool {
    let mut has_changed = false;
    for data in function.blocks.values() {
        for &inst in &data.insts {
            let inst_data = &function.insts[inst];
            let of_arg = |index: usize| space_of(function, spaces, function.args(inst)[index]);
            let of_last = match inst_data.op {
                Op::ToFlat(space) => Some(space),
                Op::Add64 if function.args(inst)[1] != Value::ZERO => of_arg(1),
                Op::Select => either(of_arg(1), of_arg(2)),
                _ => Some(Space::Flat),
            };
            for result in inst_data.results() {
                spaces[result] = Some(Space::Flat);
            }
            if let Some(last) = inst_data.results().next_back() {
                spaces[last] = of_last;
            }
        }
        for edge in data.terminator.edges() {
            for (&param, &arg) in function.blocks[edge.to].params.iter().zip(&edge.args) {
                let space = either(spaces[param], space_of(function, spaces, arg));
                has_changed |= std::mem::replace(&mut spaces[param], space) != space;
            }
        }
    }
    has_changed
}
