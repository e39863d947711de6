//! What a custom spiller and a custom splitter are asked, and how they answer. Their answers are not trusted.

use std::fmt;
use std::sync::Arc;

use wavelift_mir::Var;

use crate::view::{InstId, View};

/// Gives the index of the candidate that leaves its register.
#[derive(Clone)]
pub struct Spiller(pub Arc<dyn Fn(&Eviction) -> usize + Send + Sync>);

pub struct Eviction<'a> {
    pub view: &'a View<'a>,
    /// The instruction that needs room.
    pub inst: InstId,
    /// Never empty.
    pub candidates: &'a [Candidate],
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub var: Var,
    /// Nothing if that is in a later round of an outer loop.
    pub next_use: Option<InstId>,
    /// In points. A use after the current loop is further than any inside it.
    pub distance: u32,
    pub needs_store: bool,
}

/// Gives the places at which live ranges are split.
#[derive(Clone)]
pub struct Splitter(pub Arc<SplitChooser>);

type SplitChooser = dyn Fn(&View) -> Vec<Split> + Send + Sync;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Split {
    pub var: Var,
    pub before: InstId,
}

impl fmt::Debug for Spiller {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Spiller")
    }
}

impl fmt::Debug for Splitter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Splitter")
    }
}
