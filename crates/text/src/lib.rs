//! Reads the text forms of the low IR and the machine IR, token by token.
//!
//! Both have one statement on each line. `;` starts a comment, and blank lines count for nothing.

mod scanner;
mod spelling;

pub use scanner::{Error, Result, Scanner};
pub use spelling::{Quoted, Spellings, commas};
