//! Reads the names of values off the lines that define them, since the compiler keeps only line numbers.
//!
//! Every `line` that these methods take is a report's, and so counts through all the linked files.

use wavelift::report::Report;

/// Gives the index of the file that has a report's line, and the line's number there.
type Locate<'a> = &'a dyn Fn(u32) -> (usize, u32);

struct File<'a> {
    name: &'a str,
    lines: Vec<&'a str>,
}

pub struct Source<'a> {
    /// At least one.
    files: Vec<File<'a>>,
    locate: Locate<'a>,
}

impl<'a> Source<'a> {
    /// Takes the name and the text of each file.
    pub fn new(files: impl IntoIterator<Item = (&'a str, &'a str)>, locate: Locate<'a>) -> Self {
        let lines = |text: &'a str| text.trim_start_matches('\u{feff}').lines().map(str::trim).collect();
        Self { files: files.into_iter().map(|(name, text)| File { name, lines: lines(text) }).collect(), locate }
    }

    pub fn first_file(&self) -> &'a str {
        self.files[0].name
    }

    pub fn file(&self, line: u32) -> &'a str {
        self.files[(self.locate)(line).0].name
    }

    /// The line's number in its own file.
    pub fn number(&self, line: u32) -> u32 {
        (self.locate)(line).1
    }

    /// `line 7`, or `math.ll:7` if there are several files.
    pub fn cite(&self, line: u32) -> String {
        match self.files.len() {
            1 => format!("line {line}"),
            _ => self.cite_span(line, line),
        }
    }

    /// `7-9`, or `math.ll:7-9` if there are several files.
    pub fn cite_span(&self, first: u32, last: u32) -> String {
        let start = match self.files.len() {
            1 => first.to_string(),
            _ => format!("{}:{}", self.file(first), self.number(first)),
        };
        if first >= last {
            start
        } else if self.file(first) == self.file(last) {
            format!("{start}-{}", self.number(last))
        } else {
            format!("{start} to {}", self.cite(last))
        }
    }

    pub fn text(&self, line: u32) -> &'a str {
        let (file, number) = (self.locate)(line);
        self.files[file].lines.get(number as usize - 1).copied().unwrap_or_default()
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
            Some((line, None)) => format!("an unnamed value of {}", self.cite(line)),
        }
    }

    /// Where a kernel is, and what it was compiled for.
    pub fn place(&self, report: &Report) -> String {
        let line = report.line.unwrap_or_default();
        format!("{}:{}, {}", self.file(line), self.number(line), report.processor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_gives_its_name_and_operation() {
        let text = "\u{feff}define void @f(i32 %a) {\r\n\t%b=add i32 %a, 1\r\n\
            %\"c = é\" = tail call i32 @g(i32 %b)\n store i32 0, ptr %p";
        let source = Source::new([("", text)], &|line| (0, line));
        let found = [1, 2, 3, 4].map(|line| format!("{}: {}", source.label(Some(line)), source.operation(line)));
        assert_eq!(found, ["arguments: argument", "%b: add", "%\"c = é\": @g", "an unnamed value of line 4: store"]);
    }
}
