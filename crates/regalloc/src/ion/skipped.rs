//! Restores strict SSA form for the variables whose definitions the wave can skip.
//!
//! The wave may jump over the block that defines an SGPR and still reach a use, though no lane needs the value then.
//! Ion wants a definition on every path. So such a variable gets an undefined value on each edge that skips its
//! definition, and a block parameter wherever different versions of it meet.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use wavelift_cfg::Predecessors;
use wavelift_mir::{Block, Var};

use crate::liveness::Liveness;

/// Which version of a variable a block starts with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    /// The one that this earlier block made.
    Of(Block),
    /// A new one, as a parameter.
    Param,
    /// A new one, with no value.
    Undefined,
}

#[derive(Default)]
pub struct SkippedDefinitions {
    pub vars: Vec<Var>,
    /// Those that are live into each block.
    pub live_in: SecondaryMap<Block, Vec<(Var, Version)>>,
}

impl SkippedDefinitions {
    pub fn new(liveness: &Liveness, predecessors: &Predecessors) -> Self {
        let mut this = Self::default();
        for var in liveness.vars() {
            let Some(last) = liveness.range(var).last() else { continue };
            let home = liveness.points.block_at(liveness.definition(var));
            let is_entered_from_before_home =
                |block: Block| predecessors[block].first().is_some_and(|&from| from < home);
            if last.end > liveness.points.block_end(home)
                && liveness.live_in_blocks(var).any(is_entered_from_before_home)
            {
                this.add(var, home, liveness, predecessors);
            }
        }
        this
    }

    fn add(&mut self, var: Var, home: Block, liveness: &Liveness, predecessors: &Predecessors) {
        self.vars.push(var);
        // For each block so far, the one that made the version that it ends with.
        let mut makers = FxHashMap::from_iter([(home, home)]);
        for block in liveness.live_in_blocks(var) {
            // A back edge brings the version that its loop started with.
            let forward = predecessors[block].iter().filter(|&&from| from < block);
            let mut incoming = forward.map(|from| makers.get(from).copied());
            let first = incoming.next().flatten();
            let version = if incoming.all(|other| other == first) {
                first.map_or(Version::Undefined, Version::Of)
            } else {
                Version::Param
            };
            makers.insert(block, if let Version::Of(maker) = version { maker } else { block });
            self.live_in[block].push((var, version));
        }
    }

    /// The variables that a block takes as parameters, after its own.
    pub fn params(&self, block: Block) -> impl Iterator<Item = Var> {
        self.live_in[block].iter().filter(|&&(_, version)| version == Version::Param).map(|&(var, _)| var)
    }
}
