//! Marks the loads of global memory that no write can precede, so that the scalar unit may make them.
//!
//! Assumes structured control flow. Other waves run the same code, so their writes come later too; anything that could
//! make another kernel's writes visible counts as a write.

use cranelift_entity::EntityRef;

use super::structure::Structure;
use crate::lir::{Access, Function, Op, Space, Stability};

fn may_write(op: Op) -> bool {
    match op {
        Op::Effect(opcode, _) => opcode.row().memory.is_some(),
        _ => op.has_effect() && op.access().is_some_and(|access| access.space.may_overlap(Space::Global)),
    }
}

pub fn mark_unwritten_loads(function: &mut Function, structure: &Structure) {
    let first_write =
        function.blocks.iter().find(|(_, data)| data.insts.iter().any(|&inst| may_write(function.insts[inst].op)));
    let repeated_from = first_write.and_then(|(block, _)| structure.loops_left(block.index(), usize::MAX).last());
    for &inst in function.blocks.values().take(repeated_from.unwrap_or(usize::MAX)).flat_map(|data| &data.insts) {
        match &mut function.insts[inst].op {
            Op::Load(Access { space: Space::Global, stability: stability @ Stability::Plain, .. }) => {
                *stability = Stability::Unwritten
            }
            op if may_write(*op) => return,
            _ => {}
        }
    }
}
