//! Collects the moves that a block needs, and inserts them all at once. Most blocks need none, and are left as they are.

use wavelift_mir::Inst;

#[derive(Default)]
pub struct Insertions {
    /// In program order.
    pub insts: Vec<Inst>,
    /// For each, the index of the block's instruction that it must come before.
    positions: Vec<usize>,
}

impl Insertions {
    /// Says where the instructions go that were added since the last call.
    #[inline]
    pub fn place_before(&mut self, index: usize) {
        if self.positions.len() < self.insts.len() {
            self.positions.resize(self.insts.len(), index);
        }
    }

    /// Works from the end, so that each instruction is shifted once.
    pub fn insert_into(&mut self, block: &mut Vec<Inst>) {
        let mut end = block.len();
        block.extend_from_slice(&self.insts);
        while let (Some(inst), Some(position)) = (self.insts.pop(), self.positions.pop()) {
            let shifted = position + self.insts.len();
            block.copy_within(position..end, shifted + 1);
            block[shifted] = inst;
            end = position;
        }
    }
}
