//! Writes checks that match the whole of an output.

use super::filecheck::{full_lines, is_check_line};

/// Puts checks for `output` where the first check with this prefix stood, or else at the end, and drops the old ones.
pub fn rewrite(text: &str, prefix: &str, output: &str) -> String {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (mark, text) = text.strip_prefix('\u{feff}').map_or(("", text), |rest| ("\u{feff}", rest));
    let lines: Vec<&str> = text.lines().collect();
    let first = lines.iter().position(|line| is_check_line(line, prefix));
    let (before, after) = lines.split_at(first.unwrap_or(lines.len()));
    let gap = (first.is_none() && before.last() != Some(&"")).then_some("");

    let before = before.iter().copied().chain(gap).map(str::to_owned);
    let checks = full_lines(output).enumerate().map(|(index, line)| check(prefix, index, line));
    let after = after.iter().filter(|line| !is_check_line(line, prefix)).map(|line| line.to_string());
    before.chain(checks).chain(after).fold(mark.to_owned(), |text, line| text + &line + newline)
}

fn check(prefix: &str, index: usize, line: &str) -> String {
    let literal = if line.contains("{{") || line.contains("[[") { "{LITERAL}" } else { "" };
    let line = line.replace('\t', "  ");
    match index {
        _ if line.is_empty() => format!("; {prefix}-EMPTY:"),
        0 => format!("; {prefix}{literal}:      {line}"),
        _ => format!("; {prefix}-NEXT{literal}: {line}"),
    }
}
