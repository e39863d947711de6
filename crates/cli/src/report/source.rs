//! Reads the names of values off the lines that define them, since the compiler keeps only line numbers.

use wavelift::report::Report;

pub struct Source<'a> {
    pub file: String,
    lines: Vec<&'a str>,
}

impl<'a> Source<'a> {
    pub fn new(file: String, text: &'a str) -> Self {
        Self { file, lines: text.trim_start_matches('\u{feff}').lines().map(str::trim).collect() }
    }

    pub fn text(&self, line: u32) -> &'a str {
        self.lines.get(line as usize - 1).copied().unwrap_or_default()
    }

    /// The name of the value that a line defines, such as `%sum`, and the rest after the `=`.
    fn definition(&self, line: u32) -> Option<(&'a str, &'a str)> {
        let text = self.text(line);
        let end = match text.strip_prefix('%')?.strip_prefix('"') {
            Some(quoted) => quoted.find('"')? + r#"%"""#.len(),
            None => text.find(|c: char| c == '=' || c.is_whitespace())?,
        };
        let (name, rest) = text.split_at(end);
        Some((name, rest.trim_start().strip_prefix('=')?))
    }

    pub fn name(&self, line: u32) -> Option<&'a str> {
        self.definition(line).map(|(name, _)| name)
    }

    /// What a line does: its opcode, or for a call the function.
    pub fn operation(&self, line: u32) -> &'a str {
        let text = self.definition(line).map_or(self.text(line), |(_, rest)| rest);
        let mut words = text.split(|c: char| c.is_whitespace() || c == '(').filter(|word| !word.is_empty());
        match words.next().unwrap_or_default() {
            "call" | "tail" => words.find(|word| word.starts_with('@')).unwrap_or("call"),
            "define" => "argument",
            opcode => opcode,
        }
    }

    /// A value's name, or else what it is.
    pub fn label(&self, line: Option<u32>) -> String {
        match line.map(|line| (line, self.name(line))) {
            None => "the compiler's own values".to_owned(),
            Some((_, Some(name))) => name.to_owned(),
            Some((line, None)) if self.operation(line) == "argument" => "arguments".to_owned(),
            Some((line, None)) => format!("an unnamed value of line {line}"),
        }
    }

    /// Where a kernel is, and what it was compiled for.
    pub fn place(&self, report: &Report) -> String {
        format!("{}:{}, {}", self.file, report.line.unwrap_or_default(), report.processor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_gives_its_name_and_operation() {
        let text = "\u{feff}define void @f(i32 %a) {\r\n\t%b=add i32 %a, 1\r\n\
            %\"c = é\" = tail call i32 @g(i32 %b)\n store i32 0, ptr %p";
        let source = Source::new(String::new(), text);
        let found = [1, 2, 3, 4].map(|line| format!("{}: {}", source.label(Some(line)), source.operation(line)));
        assert_eq!(found, ["arguments: argument", "%b: add", "%\"c = é\": @g", "an unnamed value of line 4: store"]);
    }
}
