//! SSA construction, by the method of Cytron and others: where variables need block parameters, and what each holds on
//! a walk down the dominator tree.

use cranelift_entity::{PrimaryMap, entity_impl};

use crate::components::earliest_reachable;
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
    /// The last block that reads what it did not write itself.
    last_reader: Option<Block>,
}

impl VariableUses {
    pub fn note_read(&mut self, block: Block) {
        if self.writers.last() != Some(&block) {
            self.last_reader = self.last_reader.max(Some(block));
        }
    }

    pub fn note_write(&mut self, block: Block) {
        if self.writers.last() != Some(&block) {
            self.writers.push(block);
        }
    }
}

/// For each block, the variables whose different writes meet there. A variable is left out if it never outlives a
/// block, or if all that can follow the join comes after its last reader. Otherwise a shared return would get a
/// parameter for every variable, with an argument on every edge.
pub fn place_params(
    uses: PrimaryMap<Variable, VariableUses>,
    predecessors: &Predecessors,
    dominators: &Dominators,
) -> BlockMap<Vec<Variable>> {
    let frontiers: BlockMap<BlockList> = dominators.frontiers(predecessors);
    let mut params: BlockMap<Vec<Variable>> = vec![Vec::new(); predecessors.len()].into();
    let earliest = earliest_reachable(predecessors);
    for (variable, uses) in uses {
        let Some(last_reader) = uses.last_reader else { continue };
        let mut worklist = uses.writers;
        while let Some(block) = worklist.pop() {
            for &join in &frontiers[block] {
                if earliest[join] <= last_reader && params[join].last() != Some(&variable) {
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
