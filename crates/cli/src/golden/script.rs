//! Reads the `RUN:` lines of a golden file.

/// One `RUN:` line, with those that continue it.
pub struct RunLine {
    /// From 1.
    pub line: usize,
    pub text: String,
}

/// A program of a pipeline.
#[derive(Default)]
pub struct Command {
    /// The program, then its arguments.
    pub words: Vec<String>,
    /// It stands after `not`.
    pub must_fail: bool,
    pub stdin: Option<String>,
    pub stdout: Option<String>,
    pub stderr: Errors,
}

/// Where standard error goes.
#[derive(Default)]
pub enum Errors {
    /// It is shown if the command fails.
    #[default]
    Kept,
    /// `2>&1`, with where standard output was going at that point: a file, or else the pipe.
    Joined(Option<String>),
    File(String),
}

pub fn run_lines(text: &str) -> Result<Vec<RunLine>, String> {
    let (mut lines, mut continued): (Vec<RunLine>, _) = (Vec::new(), false);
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

impl RunLine {
    /// The pipelines that `&&` joins. `expand` replaces the `%` substitutions in a word.
    pub fn pipelines(&self, expand: impl Fn(&str) -> String) -> Result<Vec<Vec<Command>>, String> {
        let words = shlex::split(&self.text).ok_or("a quotation is not closed")?;
        let pipeline =
            |words: &[String]| words.split(|word| word == "|").map(|words| command(words, &expand)).collect();
        words.split(|word| word == "&&").map(pipeline).collect()
    }
}

fn command(words: &[String], expand: impl Fn(&str) -> String) -> Result<Command, String> {
    let (mut command, mut words) = (Command::default(), words.iter());
    while let Some(word) = words.next() {
        let mut file = |operator: &str| match &word[operator.len()..] {
            "" => words.next().map(|name| expand(name)).ok_or(format!("no file follows {operator}")),
            name => Ok(expand(name)),
        };
        match word.as_str() {
            "not" if command.words.is_empty() => command.must_fail = !command.must_fail,
            "2>&1" => command.stderr = Errors::Joined(command.stdout.clone()),
            _ if ["||", ";", "&"].contains(&word.as_str()) || word.contains(">>") || word.contains(">&") => {
                return Err(format!("RUN lines cannot use {word}"));
            }
            _ if word.starts_with("2>") => command.stderr = Errors::File(file("2>")?),
            _ if word.starts_with('>') => command.stdout = Some(file(">")?),
            _ if word.starts_with('<') => command.stdin = Some(file("<")?),
            _ => command.words.push(expand(word)),
        }
    }
    if command.words.is_empty() { Err("a command is missing".to_owned()) } else { Ok(command) }
}
