//! Marks the loads of global memory that no write can precede, so that the scalar unit may make them.
//!
//! Whatever could make another wave's writes visible counts as a write. A barrier that all lanes of all waves reach
//! does not, as the other waves have then run only the code before it.
//!
//! Assumes an entry function with structured control flow, and runs before variance is known. Changes only the
//! stability of loads.

use wavelift_cfg::{Graph, Structure};
use wavelift_ir::Scope;
use wavelift_lir::{Access, CACHE_CONTROL_SCOPES, Function, Op, Space, Stability};

fn may_write(op: Op, is_always_reached: bool) -> bool {
    match op {
        // An acquire within the work-group shows nothing new without the barrier or the atomic that it goes with.
        Op::Effect(opcode, scope) if opcode.row().format.is_vmem() => {
            CACHE_CONTROL_SCOPES[usize::from(scope)] != Scope::Workgroup
        }
        Op::Effect(opcode, _) => opcode.row().memory.is_some() || opcode.is_barrier() && !is_always_reached,
        Op::Call(_) => true,
        Op::Assembly(assembly) => assembly.has_effect,
        Op::Store(access) if access.space.may_overlap(Space::Global) => true,
        _ => op.access().is_some_and(|access| access.stability == Stability::Ordered),
    }
}

pub fn mark_unwritten_loads(function: &mut Function, structure: &Structure) {
    let mut is_always_reached = function.block_map(true);
    for block in function.blocks.keys().skip(1) {
        is_always_reached[block] = structure.equivalent(block).is_some_and(|earlier| is_always_reached[earlier]);
    }
    let first_write = function.blocks.iter().find(|(block, data)| {
        data.insts.iter().any(|&inst| may_write(function.insts[inst].op, is_always_reached[*block]))
    });
    // In a loop that holds a write, every load can follow that of an earlier round.
    let loop_with_write = first_write.and_then(|(block, _)| structure.loops_around(block).last());
    for (block, data) in function.blocks.iter().take_while(|&(block, _)| Some(block) != loop_with_write) {
        for &inst in &data.insts {
            match &mut function.insts[inst].op {
                Op::Load(Access { space: Space::Global, stability: stability @ Stability::Plain, .. }) => {
                    *stability = Stability::Unwritten;
                }
                op if may_write(*op, is_always_reached[block]) => return,
                _ => {}
            }
        }
    }
}
