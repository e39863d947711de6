//! Whole functions: their arguments and results, their blocks and branches, and their calls.

mod blocks;
mod body;
mod calls;
mod entry;
mod inlining;
mod switch;

pub use entry::translate_entry;
