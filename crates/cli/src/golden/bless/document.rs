//! A golden file as lines, which keeps its line ends and its byte-order mark when it is rewritten.

pub struct Document<'a> {
    pub lines: Vec<&'a str>,
    mark: &'static str,
    newline: &'static str,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str) -> Self {
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let (mark, text) = text.strip_prefix('\u{feff}').map_or(("", text), |rest| ("\u{feff}", rest));
        Self { lines: text.lines().collect(), mark, newline }
    }

    pub fn with_lines(&self, lines: impl IntoIterator<Item = String>) -> String {
        lines.into_iter().fold(self.mark.to_owned(), |text, line| text + &line + self.newline)
    }
}

/// The check for a line of output, which may have to follow the last match directly.
pub fn check(prefix: &str, is_next: bool, line: &str) -> String {
    let literal = if line.contains("{{") || line.contains("[[") { "{LITERAL}" } else { "" };
    let line = line.replace('\t', "  ");
    match is_next {
        _ if line.is_empty() => format!("; {prefix}-EMPTY:"),
        false => format!("; {prefix}{literal}:      {line}"),
        true => format!("; {prefix}-NEXT{literal}: {line}"),
    }
}
