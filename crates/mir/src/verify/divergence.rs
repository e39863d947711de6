//! The rules that let a wave follow the graph of a single lane, which linearisation relies on.
//!
//! The wave runs the blocks in order, and lanes that want a later block wait for it. This follows that path, and checks:
//! - a block for which lanes wait gets them over several edges at once, so it has no SGPR as a parameter;
//! - a loop that some lanes leave while the wave stays in it is marked as divergent;
//! - no lanes are waiting when an exit passes outputs, unless it is the only one, so that those lanes never come to any.
//!
//! Assumes structured control flow.

use wavelift_cfg::{Block, BlockList, BlockMap, Graph, Structure};
use wavelift_text::Result;

use super::fault::{at_label, in_terminator};
use crate::block::{Condition, Terminator};
use crate::function::Function;
use crate::register::File;

struct Walk<'a> {
    function: &'a Function,
    structure: &'a Structure,
    /// For each block, the blocks that lanes may be waiting for when the wave comes to it.
    waiting: BlockMap<BlockList>,
}

pub fn check(function: &Function, structure: &Structure) -> Result<()> {
    let mut walk = Walk { function, structure, waiting: function.block_map(BlockList::new()) };
    let has_several_exits = function.blocks.values().filter(|data| data.terminator == Terminator::Exit).count() > 1;
    for block in function.blocks.keys() {
        let waiting = walk.enter(block)?;
        let data = &function.blocks[block];
        match data.terminator {
            Terminator::Jump(to) if to > block => walk.leave(block, &[to], &waiting)?,
            Terminator::Branch { condition: Condition::Lanes { .. }, taken, otherwise } => {
                walk.leave(block, &[taken, otherwise], &waiting)?;
            }
            Terminator::Branch { taken, otherwise, .. } => {
                walk.leave(block, &[taken], &waiting)?;
                walk.leave(block, &[otherwise], &waiting)?;
            }
            Terminator::Exit if has_several_exits && !data.args.is_empty() && !waiting.is_empty() => {
                let cause = format!("it passes outputs while lanes may be waiting for {}", waiting[0]);
                return Err(in_terminator(function, block)(cause));
            }
            Terminator::Jump(_) | Terminator::Exit => walk.leave(block, &[], &waiting)?,
        }
    }
    Ok(())
}

impl Walk<'_> {
    /// Gives the later blocks that lanes may be waiting for while this one runs, in order.
    fn enter(&mut self, block: Block) -> Result<BlockList> {
        let data = &self.function.blocks[block];
        let mut waiting = std::mem::take(&mut self.waiting[block]);
        if data.is_divergent_loop {
            // Lanes may have left in an earlier iteration.
            waiting.extend(self.structure.exits(self.function, block));
        }
        waiting.sort_unstable();
        waiting.dedup();
        if waiting.first() == Some(&block) {
            waiting.remove(0);
            if let Some(&param) = data.params.iter().find(|param| param.file() == File::Scalar) {
                let name = self.function.vreg_of(param);
                let cause = format!("{name} is an SGPR, but lanes come to {block} over several edges at once");
                return Err(at_label(self.function, block)(cause));
            }
        }
        Ok(waiting)
    }

    /// The active lanes go to `targets`. The wave goes to the first block that has lanes, and the other lanes wait.
    fn leave(&mut self, block: Block, targets: &[Block], waiting: &[Block]) -> Result<()> {
        let Some(&next) = targets.iter().chain(waiting.first()).min() else { return Ok(()) };
        self.waiting[next].extend_from_slice(waiting);
        for &to in targets.iter().filter(|&&to| to != next) {
            self.waiting[next].push(to);
            for header in self.structure.loops_left(block, to) {
                let wave_stays = next <= self.structure.latch(header);
                if wave_stays && !self.function.blocks[header].is_divergent_loop {
                    let cause = format!("some lanes may leave before others, so {header} must be a `divergent-loop`");
                    return Err(in_terminator(self.function, block)(cause));
                }
            }
        }
        Ok(())
    }
}
