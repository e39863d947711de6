//! The natural loops of a function whose blocks are in reverse postorder. It need not be structured.

use smallvec::SmallVec;
use wavelift_cfg::{Dominators, Graph, Predecessors};
use wavelift_lir::{Block, Edge, Function, Inst, Op, Stability, Terminator, Value};

/// A loop of more blocks is left alone, which keeps the search from growing with the square of the nesting.
const MOST_BLOCKS: usize = 512;

pub struct Loop {
    /// In rising order, and so with the header first.
    pub blocks: Vec<Block>,
    pub latches: SmallVec<[Block; 2]>,
}

pub struct Loops {
    pub predecessors: Predecessors,
    pub dominators: Dominators,
    /// By falling header, so each comes before those around it.
    pub loops: Vec<Loop>,
}

/// The edges, as `(from, to)`, that lead back to a block.
pub fn back_edges(function: &Function) -> impl Iterator<Item = (Block, Block)> {
    let edges = function.blocks.keys().flat_map(|from| function.successors(from).map(move |to| (from, to)));
    edges.filter(|(from, to)| to <= from)
}

impl Loops {
    /// Gives nothing if there is no loop, or if one has several entries.
    pub fn find(function: &Function) -> Option<Self> {
        back_edges(function).next()?;
        let predecessors = function.predecessors();
        let dominators = Dominators::new(&predecessors);
        if !dominators.is_reducible(&predecessors) {
            return None;
        }
        let mut last_header = function.block_map(None);
        let mut loops = Vec::new();
        for (header, sources) in predecessors.iter().rev() {
            let mut latches: SmallVec<[Block; 2]> = sources.iter().copied().filter(|&from| from >= header).collect();
            latches.dedup();
            if latches.is_empty() {
                continue;
            }
            last_header[header] = Some(header);
            let mut blocks = vec![header];
            let mut worklist = latches.to_vec();
            while let Some(block) = worklist.pop().filter(|_| blocks.len() <= MOST_BLOCKS) {
                if last_header[block].replace(header) != Some(header) {
                    blocks.push(block);
                    worklist.extend(&predecessors[block]);
                }
            }
            if blocks.len() <= MOST_BLOCKS {
                blocks.sort_unstable();
                loops.push(Loop { blocks, latches });
            }
        }
        Some(Self { predecessors, dominators, loops })
    }

    pub fn starting_at(&self, header: Block) -> Option<&Loop> {
        self.loops.binary_search_by(|found| header.cmp(&found.header())).ok().map(|index| &self.loops[index])
    }
}

impl Loop {
    pub fn header(&self) -> Block {
        self.blocks[0]
    }

    pub fn contains(&self, block: Block) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }

    pub fn insts(&self, function: &Function) -> impl Iterator<Item = Inst> {
        self.blocks.iter().flat_map(|&block| &function.blocks[block].insts).copied()
    }

    /// The block's branch, if it may leave the loop.
    pub fn exit_test(&self, function: &Function, block: Block) -> Option<ExitTest> {
        let Terminator::Branch(condition, [taken, otherwise]) = &function.blocks[block].terminator else { return None };
        let stays_if = self.contains(taken.to);
        (stays_if != self.contains(otherwise.to)).then_some(ExitTest { block, condition: *condition, stays_if })
    }

    pub fn exit_tests(&self, function: &Function) -> impl Iterator<Item = ExitTest> {
        self.blocks.iter().filter_map(|&block| self.exit_test(function, block))
    }
}

#[derive(Clone, Copy)]
pub struct ExitTest {
    pub block: Block,
    pub condition: Value,
    pub stays_if: bool,
}

/// The one value that all edges from these blocks pass to a block's parameter.
pub fn agreed_arg(function: &Function, sources: &[Block], to: Block, index: usize) -> Option<Value> {
    let edges = sources.iter().flat_map(|&from| function.blocks[from].terminator.edges());
    let mut args = edges.filter(|edge| edge.to == to).map(|edge: &Edge| edge.args[index]);
    let first = args.next()?;
    args.all(|arg| arg == first).then_some(first)
}

/// Whether it matters which lanes run an operation together, or in which order they run it.
pub fn is_convergent(op: Op) -> bool {
    match op.access() {
        Some(access) => access.stability == Stability::Ordered || matches!(op, Op::LoadTransposed(..)),
        None => !op.is_repeatable(),
    }
}
