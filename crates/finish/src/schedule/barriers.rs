//! Finds the dependences that a block's scheduling barriers add. Each barrier stops only some kinds of instruction.

use wavelift_abi::{InstKind, KindMask, ScheduleHint};
use wavelift_isa::Opcode;
use wavelift_mir::{Inst, Op};

use super::kind::kind_of;

/// Whether the instruction stops any other. Only then does its block need [`Barriers`].
#[inline]
pub fn is_barrier(inst: &Inst) -> bool {
    InstKind::ALL.into_iter().any(|kind| stops(inst, kind))
}

/// Whether nothing at all may move across the instruction.
pub fn is_full_barrier(inst: &Inst) -> bool {
    inst.is_scheduling_barrier() || inst.op == Op::Hint(ScheduleHint::Barrier(KindMask::NONE))
}

#[inline]
fn stops(inst: &Inst, kind: InstKind) -> bool {
    match inst.op {
        Op::Hint(ScheduleHint::Barrier(may_cross)) => !may_cross.contains(kind),
        // Programs raise a wave's priority for a run of matrix instructions.
        Op::Machine(Opcode::s_setprio) => kind == InstKind::Matrix,
        _ => inst.is_scheduling_barrier(),
    }
}

/// What is known of the nodes of one kind so far.
struct OfKind<Node> {
    last_barrier: Option<Node>,
    since_barrier: Vec<Node>,
}

/// Takes a block's nodes in order.
pub struct Barriers<Node>([OfKind<Node>; InstKind::ALL.len()]);

impl<Node: Copy> Barriers<Node> {
    pub fn new() -> Self {
        Self(InstKind::ALL.map(|_| OfKind { last_barrier: None, since_barrier: Vec::new() }))
    }

    /// Calls `follow` with each earlier node that this one must follow, or with enough that the others are implied.
    pub fn add(&mut self, node: Node, insts: &[Inst], mut follow: impl FnMut(Node)) {
        for inst in insts {
            let own = &mut self.0[kind_of(inst) as usize];
            own.last_barrier.into_iter().for_each(&mut follow);
            own.since_barrier.push(node);

            for kind in InstKind::ALL.into_iter().filter(|&kind| stops(inst, kind)) {
                let stopped = &mut self.0[kind as usize];
                stopped.last_barrier.replace(node).into_iter().for_each(&mut follow);
                stopped.since_barrier.drain(..).for_each(&mut follow);
            }
        }
    }
}
