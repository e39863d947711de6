//! Whole functions: the entry function's arguments and results, its blocks and branches, and the calls inlined in it.

mod blocks;
mod body;
mod entry;
mod inlining;
mod switch;

pub use entry::translate_entry;
