//! SSA construction, by the method of Cytron and others: where variables need block parameters, and what each holds on
//! a walk down the dominator tree.

use cranelift_entity::{PrimaryMap, entity_impl};

use crate::dominators::Dominators;
use crate::graph::{Block, BlockList, BlockMap, Predecessors};

/// A place in memory that is to become values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Variable(u32);
entity_impl!(Variable);

/// How a variable is used. Its uses must be noted block by block, and in order within each.
#[derive(Default)]
pub struct VariableUses {
    /// The blocks that write it.
    writers: Vec<Block>,
    /// Whether some block reads what it did not write itself.
    is_live_in: bool,
}

impl VariableUses {
    pub fn note_read(&mut self, block: Block) {
        self.is_live_in |= self.writers.last() != Some(&block);
    }

    pub fn note_write(&mut self, block: Block) {
        if self.writers.last() != Some(&block) {
            self.writers.push(block);
        }
    }
}

/// For each block, the variables whose different writes meet there. One that never outlives a block is left out.
pub fn place_params(
    uses: PrimaryMap<Variable, VariableUses>,
    predecessors: &Predecessors,
    dominators: &Dominators,
) -> BlockMap<Vec<Variable>> {
    let frontiers: BlockMap<BlockList> = dominators.frontiers(predecessors);
    let mut params: BlockMap<Vec<Variable>> = vec![Vec::new(); predecessors.len()].into();
    for (variable, uses) in uses.into_iter().filter(|(_, uses)| uses.is_live_in) {
        let mut worklist = uses.writers;
        while let Some(block) = worklist.pop() {
            for &join in &frontiers[block] {
                if params[join].last() != Some(&variable) {
                    params[join].push(variable);
                    worklist.push(join);
                }
            }
        }
    }
    params
}

/// What each variable holds, while blocks are visited in the preorder of the dominator tree.
pub struct CurrentValues<T> {
    values: PrimaryMap<Variable, T>,
    /// The values that were overwritten on the way down.
    undo_log: Vec<(Variable, T)>,
    /// The blocks on the path from the entry, each with the length of the undo log before it.
    path: Vec<(Block, usize)>,
}

impl<T: Copy> CurrentValues<T> {
    pub fn new(initial: PrimaryMap<Variable, T>) -> Self {
        Self { values: initial, undo_log: Vec::new(), path: Vec::new() }
    }

    /// Goes back to the values that the block's immediate dominator ended with.
    pub fn enter(&mut self, block: Block, dominators: &Dominators) {
        while let Some((_, log_length)) = self.path.pop_if(|&mut (above, _)| above != dominators.parent(block)) {
            for (variable, value) in self.undo_log.drain(log_length..).rev() {
                self.values[variable] = value;
            }
        }
        self.path.push((block, self.undo_log.len()));
    }

    pub fn read(&self, variable: Variable) -> T {
        self.values[variable]
    }

    pub fn write(&mut self, variable: Variable, value: T) {
        self.undo_log.push((variable, std::mem::replace(&mut self.values[variable], value)));
    }
}
