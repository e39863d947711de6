//! The lanes that have left EXEC to wait for a later block.

use smallvec::SmallVec;
use wavelift_cfg::BlockSet;
use wavelift_mir::{Arg, Block};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    pub block: Block,
    /// A virtual register. It is zero while no lane is known to wait, and for a block that needs no mask.
    pub mask: Arg,
}

/// The blocks that lanes may be waiting for at some point.
#[derive(Clone, Default)]
pub struct Waiting {
    /// In order, those whose lanes are kept in SGPRs.
    entries: SmallVec<[Entry; 4]>,
    /// Those whose lanes wait [by number](super::numbers).
    pub numbered: BlockSet,
}

impl Waiting {
    /// Each block that any of them has, with the mask from the first that has it.
    pub fn union<'a>(all: impl Iterator<Item = &'a Self>) -> Self {
        let mut union = Self::default();
        for waiting in all {
            union.entries.extend_from_slice(&waiting.entries);
            union.numbered.insert_all(&waiting.numbered);
        }
        union.entries.sort_by_key(|entry| entry.block);
        union.entries.dedup_by_key(|entry| entry.block);
        union
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn entries_mut(&mut self) -> &mut [Entry] {
        &mut self.entries
    }

    pub fn first_block(&self) -> Option<Block> {
        self.entries.first().map(|entry| entry.block).into_iter().chain(self.numbered.first()).min()
    }

    /// Where the wave goes if its active lanes want this block.
    pub fn next_block(&self, wanted: Block) -> Block {
        self.first_block().map_or(wanted, |first| first.min(wanted))
    }

    /// Removes a block and gives its mask, if it is the first entry.
    pub fn take_first(&mut self, block: Block) -> Option<Arg> {
        self.entries.first().is_some_and(|entry| entry.block == block).then(|| self.entries.remove(0).mask)
    }

    pub fn mask(&self, block: Block) -> Arg {
        self.find(block).map_or(Arg::ZERO, |index| self.entries[index].mask)
    }

    /// Notes that lanes may wait for a block, and gives their mask so far.
    pub fn insert(&mut self, block: Block) -> &mut Arg {
        let index = self.find(block).unwrap_or_else(|index| {
            self.entries.insert(index, Entry { block, mask: Arg::ZERO });
            index
        });
        &mut self.entries[index].mask
    }

    fn find(&self, block: Block) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&block, |entry| entry.block)
    }
}
