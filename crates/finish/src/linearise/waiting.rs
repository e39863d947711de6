//! The lanes that have left EXEC to wait for a later block.

use smallvec::SmallVec;
use wavelift_mir::{Arg, Block};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    pub block: Block,
    /// A virtual register. It is zero while no lane is known to wait, and for a block that needs no mask.
    pub mask: Arg,
}

/// The blocks that lanes may be waiting for at some point, in order.
#[derive(Clone, Default)]
pub struct Waiting(SmallVec<[Entry; 4]>);

impl Waiting {
    /// Each block that any of them has, with the mask from the first that has it.
    pub fn union<'a>(all: impl Iterator<Item = &'a Self>) -> Self {
        let mut entries: SmallVec<[Entry; 4]> = all.flat_map(|waiting| waiting.0.iter().copied()).collect();
        entries.sort_by_key(|entry| entry.block);
        entries.dedup_by_key(|entry| entry.block);
        Self(entries)
    }

    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    pub fn entries_mut(&mut self) -> &mut [Entry] {
        &mut self.0
    }

    pub fn first_block(&self) -> Option<Block> {
        self.0.first().map(|entry| entry.block)
    }

    /// Where the wave goes if its active lanes want this block.
    pub fn next_block(&self, wanted: Block) -> Block {
        self.first_block().map_or(wanted, |first| first.min(wanted))
    }

    /// Removes a block and gives its mask, if it is the first.
    pub fn take_first(&mut self, block: Block) -> Option<Arg> {
        (self.first_block() == Some(block)).then(|| self.0.remove(0).mask)
    }

    pub fn mask(&self, block: Block) -> Arg {
        self.find(block).map_or(Arg::ZERO, |index| self.0[index].mask)
    }

    /// Notes that lanes may wait for a block, and gives their mask so far.
    pub fn insert(&mut self, block: Block) -> &mut Arg {
        let index = self.find(block).unwrap_or_else(|index| {
            self.0.insert(index, Entry { block, mask: Arg::ZERO });
            index
        });
        &mut self.0[index].mask
    }

    fn find(&self, block: Block) -> Result<usize, usize> {
        self.0.binary_search_by_key(&block, |entry| entry.block)
    }
}
