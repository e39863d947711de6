//! Finds the VGPR variables whose inactive lanes matter.
//!
//! A move, a store or a reload acts only on the active lanes. That is right for a value that each lane reads for
//! itself. But `v_readlane_b32` can read a lane that has become inactive since the value's own block, so such a value
//! must stay in one register for its whole life.

use rustc_hash::FxHashSet;
use wavelift_isa::Opcode;
use wavelift_mir::{File, Function, Var};

use crate::liveness::Liveness;

/// The variables that are read by lane number outside their own block.
#[derive(Default)]
pub struct LaneReads(FxHashSet<Var>);

impl LaneReads {
    pub fn new(function: &Function, liveness: &Liveness, file: File) -> Self {
        let mut vars = FxHashSet::default();
        for (block, data) in function.blocks.iter().filter(|_| file == File::Vector) {
            for inst in data.insts.iter().filter(|inst| inst.opcode() == Some(Opcode::v_readlane_b32)) {
                function.visit_vars(file, inst.sources(), |var| {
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
