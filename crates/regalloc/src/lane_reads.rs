//! Finds the VGPR variables whose inactive lanes matter.
//!
//! A move, a store or a reload acts only on the active lanes. That is right for a value that each lane reads for
//! itself. But `v_readlane_b32` and some `v_permlane*` can read a lane that has become inactive since the value's
//! own block, so such a value must stay in one register for its whole life.

use rustc_hash::FxHashSet;
use wavelift_mir::{File, Function, Inst, Var};

use crate::liveness::Liveness;

/// The variables that are read by lane number outside their own block.
#[derive(Default)]
pub struct LaneReads(FxHashSet<Var>);

fn reads_inactive_lanes(inst: &Inst) -> bool {
    inst.opcode().is_some_and(|opcode| wavelift_isa::reads_inactive_lanes(opcode, inst.mods.op_sel))
}

impl LaneReads {
    pub fn new(function: &Function, liveness: &Liveness, file: File) -> Self {
        let mut vars = FxHashSet::default();
        for (block, data) in function.blocks.iter().filter(|_| file == File::Vector) {
            for inst in data.insts.iter().filter(|inst| reads_inactive_lanes(inst)) {
                function.visit_vars(file, &inst.sources()[..1], |var| {
                    if liveness.definition(var) < liveness.points.block_start(block) {
                        vars.insert(var);
                    }
                });
            }
        }
        Self(vars)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.0.iter().copied()
    }

    #[inline]
    pub fn contains(&self, var: Var) -> bool {
        !self.is_empty() && self.0.contains(&var)
    }
}
