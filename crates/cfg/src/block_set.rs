//! A set of blocks that is cheap to copy and to merge, whether it has a few blocks or a long run of them.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use crate::graph::Block;

const RUN: usize = u64::BITS as usize;

/// A bit for each of the blocks from `RUN * number` on.
#[derive(Clone, Copy)]
struct Run {
    number: usize,
    bits: u64,
}

/// It keeps only the runs that have a block, the last first, so that the first block is the quickest to remove.
#[derive(Clone, Default)]
pub struct BlockSet(SmallVec<[Run; 2]>);

impl BlockSet {
    pub fn insert(&mut self, block: Block) {
        self.insert_run(Run { number: block.index() / RUN, bits: 1 << (block.index() % RUN) });
    }

    pub fn insert_all(&mut self, other: &Self) {
        if self.0.is_empty() {
            return self.clone_from(other);
        }
        for &run in &other.0 {
            self.insert_run(run);
        }
    }

    fn insert_run(&mut self, new: Run) {
        match self.0.binary_search_by(|run| new.number.cmp(&run.number)) {
            Ok(index) => self.0[index].bits |= new.bits,
            Err(index) => self.0.insert(index, new),
        }
    }

    pub fn first(&self) -> Option<Block> {
        self.0.last().map(|run| Block::new(RUN * run.number + run.bits.trailing_zeros() as usize))
    }

    /// Removes a block if it is the first, and tells whether it was.
    pub fn remove_if_first(&mut self, block: Block) -> bool {
        let is_first = self.first() == Some(block);
        if is_first && let Some(run) = self.0.last_mut() {
            run.bits &= run.bits - 1;
            if run.bits == 0 {
                self.0.pop();
            }
        }
        is_first
    }
}

impl Extend<Block> for BlockSet {
    fn extend<I: IntoIterator<Item = Block>>(&mut self, blocks: I) {
        blocks.into_iter().for_each(|block| self.insert(block));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_come_out_in_order_and_once() {
        let mut set = BlockSet::default();
        let mut other = BlockSet::default();
        set.extend([700, 3, 64, 63].map(Block::new));
        other.extend([64, 65, 200, 1].map(Block::new));
        set.insert_all(&other);
        assert!(!set.remove_if_first(Block::new(3)));
        for index in [1, 3, 63, 64, 65, 200, 700] {
            assert!(set.remove_if_first(Block::new(index)), "{index}");
        }
        assert_eq!(set.first(), None);
    }
}
