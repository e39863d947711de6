//! Writes checks from the present output: for the whole of it, or for the instructions of each function.

mod document;
mod functions;

use self::document::{Document, check};
pub use self::functions::{asks_for_functions, rewrite_functions};
use super::filecheck::{full_lines, is_check_line};

/// Puts checks for `output` where the first check with this prefix stood, or else at the end, and drops the old ones.
pub fn rewrite(text: &str, prefix: &str, output: &str) -> String {
    let document = Document::new(text);
    let lines = &document.lines;
    let first = lines.iter().position(|line| is_check_line(line, prefix));
    let (before, after) = lines.split_at(first.unwrap_or(lines.len()));
    let gap = (first.is_none() && before.last() != Some(&"")).then_some("");

    let before = before.iter().copied().chain(gap).map(str::to_owned);
    let checks = full_lines(output).enumerate().map(|(index, line)| check(prefix, index > 0, line));
    let after = after.iter().filter(|line| !is_check_line(line, prefix)).map(|line| line.to_string());
    document.with_lines(before.chain(checks).chain(after))
}
