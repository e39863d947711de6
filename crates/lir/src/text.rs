//! The text form, which `docs/lir-and-mir.md` describes.

mod assembly;
mod parse;
mod parse_op;
mod print;
mod spelling;
mod syntax;

pub use parse::parse;
pub(crate) use print::Printer;
