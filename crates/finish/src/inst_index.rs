//! The place of an instruction in its block, or in a listing.

use cranelift_entity::{EntityRef, entity_impl};

/// The index just past the last instruction stands for the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InstIndex(u32);
entity_impl!(InstIndex);

impl InstIndex {
    pub const FIRST: Self = Self(0);

    #[inline]
    pub fn end_of<T>(insts: &[T]) -> Self {
        Self::new(insts.len())
    }

    #[inline]
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// Each instruction with its index.
#[inline]
pub fn indexed<T>(insts: &[T]) -> impl DoubleEndedIterator<Item = (InstIndex, &T)> {
    insts.iter().enumerate().map(|(index, inst)| (InstIndex::new(index), inst))
}
