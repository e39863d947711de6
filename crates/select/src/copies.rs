//! Remembers the copies of constants and scalars that have been emitted, so that they can be used again.

use rustc_hash::FxHashMap;
use wavelift_lir::{Block, Value};
use wavelift_mir::{Arg, File, Var};

/// A copy that has gone unused for this many instructions is made again rather than kept in a register.
pub const COPY_LIFETIME: usize = 48;

/// What a copy holds, and in which file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CopyKey {
    pub original: Arg,
    pub file: File,
    /// The dwords of a tuple cannot share a register, so each repetition of one has a copy of its own.
    pub repetition: u8,
}

#[derive(Default)]
pub struct CopyCache {
    /// The copies in the current block, each with the position of its last use.
    local: FxHashMap<CopyKey, (Var, usize)>,
    /// The copies in the preheader of the loop with this header.
    pub hoisted: FxHashMap<(CopyKey, Block), Var>,
    /// The high words of the dwords that were sign-extended in the current block.
    pub sign_words: FxHashMap<Value, Var>,
    /// The undefined high words that make pairs of single dwords in the current block.
    pub undefined_words: FxHashMap<Var, Var>,
}

impl CopyCache {
    /// Forgets all but the hoisted copies.
    pub fn clear_local(&mut self) {
        self.local.clear();
        self.sign_words.clear();
        self.undefined_words.clear();
    }

    /// A copy in the current block that was used shortly before `position`.
    pub fn recent(&self, key: CopyKey, position: usize) -> Option<Var> {
        let &(copy, last_use) = self.local.get(&key)?;
        (position - last_use <= COPY_LIFETIME).then_some(copy)
    }

    pub fn record_use(&mut self, key: CopyKey, copy: Var, position: usize) {
        self.local.insert(key, (copy, position));
    }
}
