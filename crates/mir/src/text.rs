//! The text form of a function's body. `docs/lir-and-mir.md` describes it.

mod attributes;
mod parse;
mod print;
mod spelling;

pub use parse::parse;
pub use spelling::{INPUTS, op_name};
