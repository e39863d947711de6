//! Reads the `RUN:` lines of a golden file.

/// One `RUN:` line, with those that continue it.
pub struct RunLine {
    /// From 1.
    pub line: usize,
    pub text: String,
}

pub fn run_lines(text: &str) -> Result<Vec<RunLine>, String> {
    let mut lines: Vec<RunLine> = Vec::new();
    let mut continued = false;
    for (index, line) in text.lines().enumerate() {
        let Some(command) = line.trim_start_matches(['\u{feff}', ';', '#', '/', ' ', '\t']).strip_prefix("RUN:") else {
            continue;
        };
        let command = command.trim();
        let part = command.trim_end_matches('\\');
        match lines.last_mut() {
            Some(last) if continued => last.text += &format!(" {part}"),
            _ => lines.push(RunLine { line: index + 1, text: part.to_owned() }),
        }
        continued = part.len() < command.len();
    }
    match lines.last() {
        None => Err("it has no RUN line".to_owned()),
        Some(last) if continued => {
            Err(format!("the RUN line at line {} is continued, and no other follows", last.line))
        }
        Some(_) => Ok(lines),
    }
}
