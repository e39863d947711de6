//! How a broken rule becomes an error: a rule gives the cause, and its caller adds the statement and the line.

use wavelift_cfg::Block;
use wavelift_text::Error;

use crate::function::Function;
use crate::inst::Inst;

/// The error is the cause of a fault.
pub type Checked<T = ()> = Result<T, String>;

/// Returns the cause unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($cause:tt)+) => {
        if !$condition {
            return Err(format!($($cause)+));
        }
    };
}
pub(super) use ensure;

pub fn in_inst(function: &Function, inst: &Inst) -> impl Fn(String) -> Error {
    move |cause| Error::on_line(inst.line, format_args!("in `{}`: {cause}", function.display_inst(inst)))
}

pub fn in_terminator(function: &Function, block: Block) -> impl Fn(String) -> Error {
    let line = function.blocks[block].terminator_line();
    move |cause| Error::on_line(line, format_args!("in `{}`: {cause}", function.display_terminator(block)))
}

pub fn at_label(function: &Function, block: Block) -> impl Fn(String) -> Error {
    on_line(function.blocks[block].label_line())
}

pub fn on_line(line: u32) -> impl Fn(String) -> Error {
    move |cause| Error::on_line(line, cause)
}

/// A number with its noun, as in "1 result" or "2 results".
pub fn counted(count: impl Into<usize>, noun: &str) -> String {
    match count.into() {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}
