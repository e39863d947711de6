//! What the passes over loops share.

pub mod close;
pub mod copy;
pub mod counter;
pub mod invariant;
pub mod natural;
