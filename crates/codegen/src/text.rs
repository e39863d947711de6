//! The files that hold a module between two passes (`.lir` and `.mir`). `docs/lir-and-mir.md` describes them.
//!
//! This module has what the two share: the header, and the frame of each function. The bodies belong to their crates.

mod function;
mod header;

pub(crate) use function::{ReadFunction, display_function, read_functions};
pub use header::{Document, display_header};
