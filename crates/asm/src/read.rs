//! From a text to statements. It knows nothing of sections or object files.

mod conditions;
mod cursor;
mod expression;
mod input;
mod instruction;
mod lines;
mod macros;
mod parse;
mod reader;
mod recognise;
mod symbols;
mod value;

pub(crate) use cursor::Cursor;
pub(crate) use expression::Expression;
pub(crate) use instruction::Instruction;
pub(crate) use lines::{Line, split};
pub(crate) use reader::{Definitions, Directive, Reader, Statement};
pub use recognise::looks_like_assembly;
pub(crate) use symbols::{Definition, Symbol, Symbols};
pub(crate) use value::Value;
