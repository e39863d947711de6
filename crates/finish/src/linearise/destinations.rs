//! What linearisation needs to know about the lane's graph before it starts.
//!
//! The block after the last stands for the end of the program.

use wavelift_cfg::{Block, BlockMap, Graph, Structure};
use wavelift_mir::{Function, Terminator};

pub struct Destinations {
    pub end: Block,
    structure: Structure,
    /// Where an edge to each block really leads, past empty blocks.
    destinations: BlockMap<Block>,
    /// Whether a later block gets back exactly the lanes that each block has.
    is_restored: BlockMap<bool>,
    /// For the header of each divergent loop, the blocks that its exits name.
    divergent_exits: BlockMap<Vec<Block>>,
}

impl Destinations {
    pub fn of(function: &Function, ends_program: bool) -> Self {
        let structure = Structure::of(function);
        let end = function.blocks.next_key();
        let mut divergent_exits = function.block_map(Vec::new());
        for (header, data) in &function.blocks {
            if data.is_divergent_loop {
                divergent_exits[header] = structure.exits(function, header);
            }
        }
        let destinations = Block::ENTRY.through(end).collect();
        let mut this = Self { end, structure, destinations, is_restored: function.block_map(false), divergent_exits };
        this.bypass_empty_blocks(function, ends_program);
        this
    }

    fn bypass_empty_blocks(&mut self, function: &Function, ends_program: bool) {
        for (block, data) in function.blocks.iter().skip(1).rev() {
            let is_empty = data.insts.is_empty() && data.args.is_empty() && data.params.is_empty();
            self.destinations[block] = match data.terminator {
                // Code that runs on after the function needs all its lanes back, so there an exit cannot drop them.
                Terminator::Exit if is_empty && ends_program => self.end,
                Terminator::Jump(next) if is_empty && next > block && self.can_bypass(block, next) => {
                    self.resolve(next)
                }
                _ => block,
            };
            if self.resolve(block) == block
                && let Some(earlier) = self.equivalent(block)
            {
                self.is_restored[earlier] = true;
            }
        }
    }

    /// Whether the edges to an empty block may as well go to `next`, which it jumps to.
    fn can_bypass(&self, block: Block, next: Block) -> bool {
        let is_preheader = self.is_header(next);
        let gives_exec = self.equivalent(next) == Some(block);
        let saves_mask = !self.needs_mask(block) && self.needs_mask(self.resolve(next));
        !(is_preheader || gives_exec || saves_mask)
    }

    /// Where an edge to this block really leads.
    pub fn resolve(&self, block: Block) -> Block {
        self.destinations[block]
    }

    /// An earlier block that runs with the same lanes, so that this one can take back its EXEC.
    pub fn equivalent(&self, block: Block) -> Option<Block> {
        if block == self.end { None } else { self.structure.equivalent(block) }
    }

    /// Whether the lanes that wait for this block must be collected in a mask.
    pub fn needs_mask(&self, block: Block) -> bool {
        block != self.end && self.equivalent(block).is_none()
    }

    pub fn is_restored(&self, block: Block) -> bool {
        self.is_restored[block]
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.structure.is_header(block)
    }

    /// If this is the header of a divergent loop, where its exits lead. A block can come twice.
    pub fn divergent_exits(&self, header: Block) -> impl Iterator<Item = Block> {
        self.divergent_exits[header].iter().map(|&exit| self.resolve(exit))
    }
}
