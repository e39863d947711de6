//! Blocks, and the edges between them.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use smallvec::SmallVec;

/// A basic block. Blocks compare by their place in the function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Block(u32);
entity_impl!(Block, "b");

impl Block {
    pub const ENTRY: Self = Self(0);

    /// The blocks from this one to `last`, both included.
    pub fn through(self, last: Self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (self.0..=last.0).map(Self)
    }
}

/// A table with an entry for every block.
pub type BlockMap<T> = PrimaryMap<Block, T>;
/// A few blocks, such as the predecessors of one.
pub type BlockList = SmallVec<[Block; 2]>;
/// For each block, the block that each incoming edge leaves, in rising order.
pub type Predecessors = BlockMap<BlockList>;

pub trait Graph {
    fn block_count(&self) -> usize;

    fn successors(&self, block: Block) -> impl Iterator<Item = Block>;

    /// A table with this value for every block.
    fn block_map<T: Clone>(&self, value: T) -> BlockMap<T> {
        vec![value; self.block_count()].into()
    }

    fn predecessors(&self) -> Predecessors {
        let mut predecessors = self.block_map(BlockList::new());
        for from in predecessors.keys() {
            for to in self.successors(from) {
                predecessors[to].push(from);
            }
        }
        predecessors
    }
}

/// The nodes that node 0 reaches, each after all that lead to it other than round a cycle. A node's first successor
/// comes first.
pub fn reverse_postorder<N: EntityRef, I: Iterator<Item = N>>(count: usize, successors: impl Fn(N) -> I) -> Vec<N> {
    let entry = N::new(0);
    let mut order = Vec::with_capacity(count);
    let mut is_seen = vec![false; count];
    is_seen[entry.index()] = true;
    // The depth-first path, with the successors of each node that are still to be visited.
    let mut path: Vec<(N, SmallVec<[N; 2]>)> = Vec::with_capacity(count);
    path.push((entry, successors(entry).collect()));
    while let Some((node, unvisited)) = path.last_mut() {
        match unvisited.pop() {
            Some(next) if is_seen[next.index()] => {}
            Some(next) => {
                is_seen[next.index()] = true;
                path.push((next, successors(next).collect()));
            }
            None => {
                order.push(*node);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
