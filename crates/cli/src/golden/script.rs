//! Reads the lines of a golden file that say what to run, and when: `RUN:`, `DEFINE:`, `XFAIL:` and their like.

/// What `DEFINE:` may make of one command.
const MAX_COMMAND_BYTES: usize = 1 << 20;

/// One `RUN:` line, with those that continue it, and with its `%{name}`s replaced.
pub struct RunLine {
    /// From 1.
    pub line: usize,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Run,
    Define,
    Redefine,
    Requires,
    Unsupported,
    ExpectedFailure,
}

const KEYWORDS: [(&str, Keyword); 6] = [
    ("RUN:", Keyword::Run),
    ("DEFINE:", Keyword::Define),
    ("REDEFINE:", Keyword::Redefine),
    ("REQUIRES:", Keyword::Requires),
    ("UNSUPPORTED:", Keyword::Unsupported),
    ("XFAIL:", Keyword::ExpectedFailure),
];

/// A keyword's line, with those that continue it.
pub struct Entry {
    pub keyword: Keyword,
    pub line: usize,
    pub text: String,
}

pub fn entries(text: &str) -> Result<Vec<Entry>, String> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut continued = false;
    let keywords: Vec<_> = KEYWORDS.into_iter().filter(|(word, _)| !is_check_prefix(word, text)).collect();
    for (line, written) in (1..).zip(text.lines()) {
        let written = written.trim_start_matches(['\u{feff}', ';', '#', '/', ' ', '\t']).trim_end();
        let split = |(word, keyword)| Some((keyword, written.strip_prefix(word)?.trim_start()));
        let Some((keyword, whole)) = keywords.iter().copied().find_map(split) else { continue };
        let part = whole.trim_end_matches('\\');
        match entries.last_mut() {
            Some(last) if continued && last.keyword == keyword => last.text += &format!(" {part}"),
            Some(_) if continued => break,
            _ => entries.push(Entry { keyword, line, text: part.to_owned() }),
        }
        continued = part.len() < whole.len();
    }
    match entries.last().filter(|_| continued) {
        Some(last) => {
            let word = KEYWORDS.iter().find(|(_, keyword)| *keyword == last.keyword).map_or("", |(word, _)| word);
            Err(format!(
                "the {} line at line {} is continued, and no other follows",
                word.trim_end_matches(':'),
                last.line
            ))
        }
        None => Ok(entries),
    }
}

/// Whether a RUN line gives a keyword to FileCheck as a prefix, as a test of refusals may do with `UNSUPPORTED`.
fn is_check_prefix(keyword: &str, text: &str) -> bool {
    let commands = text.lines().filter_map(|line| Some(line.split_once("RUN:")?.1));
    let mut prefixes =
        commands.filter_map(|command| Some(command.split_once("-check-prefix")?.1.split([' ', '=', ','])));
    keyword != "RUN:" && prefixes.any(|mut words| words.any(|word| keyword.strip_suffix(':') == Some(word)))
}

pub fn run_lines(entries: &[Entry]) -> Result<Vec<RunLine>, String> {
    let mut definitions = Definitions::default();
    let mut lines = Vec::new();
    for Entry { keyword, line, text } in entries {
        let locate = |cause| format!("line {line}: {cause}");
        match keyword {
            Keyword::Run => lines.push(RunLine { line: *line, text: definitions.expand(text).map_err(locate)? }),
            Keyword::Define | Keyword::Redefine => {
                definitions.add(text, *keyword == Keyword::Redefine).map_err(locate)?
            }
            Keyword::Requires | Keyword::Unsupported | Keyword::ExpectedFailure => {}
        }
    }
    if lines.is_empty() { Err("it has no RUN line".to_owned()) } else { Ok(lines) }
}

/// Each `%{name}` with its value, in the order of their `DEFINE:` lines.
#[derive(Default)]
struct Definitions(Vec<(String, String)>);

impl Definitions {
    fn add(&mut self, text: &str, replaces: bool) -> Result<(), String> {
        let (name, value) = text.split_once('=').map(|(name, value)| (name.trim(), value.trim())).unwrap_or_default();
        let inside = name.strip_prefix("%{").and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
        if inside.is_empty() || !inside.chars().all(|c| c.is_ascii_alphanumeric() || "_-:".contains(c)) {
            return Err("a definition has the form `%{name} = value`".to_owned());
        }
        match (self.0.iter_mut().find(|(known, _)| known == name), replaces) {
            (Some((_, old)), true) => *old = value.to_owned(),
            (None, false) => self.0.push((name.to_owned(), value.to_owned())),
            (Some(_), false) => return Err(format!("{name} is defined already; use REDEFINE")),
            (None, true) => return Err(format!("{name} is not defined yet; use DEFINE")),
        }
        Ok(())
    }

    /// As in lit, the last definition is applied first, so a value may use those that were defined before it.
    fn expand(&self, command: &str) -> Result<String, String> {
        let mut command = command.to_owned();
        for (name, value) in self.0.iter().rev() {
            if command.matches(name).count().saturating_mul(value.len()) + command.len() > MAX_COMMAND_BYTES {
                return Err("its definitions make the command longer than 1 MiB".to_owned());
            }
            command = command.split("%%").map(|part| part.replace(name, value)).collect::<Vec<_>>().join("%%");
        }
        match self.0.iter().find(|(name, _)| command.split("%%").any(|part| part.contains(name))) {
            Some((name, _)) => Err(format!("{name} is used by itself, or by a definition that comes before its own")),
            None => Ok(command),
        }
    }
}
