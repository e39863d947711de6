//! Finds the check lines of a file.

use super::pattern::{Pattern, Style};

/// After one of these, the rest of a line is no check.
const COMMENT_PREFIXES: [&str; 2] = ["COM", "RUN"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It matches this many times in a row.
    Plain(u32),
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

pub struct Directive {
    pub kind: Kind,
    pub pattern: Pattern,
    pub prefix: String,
    /// From 1.
    pub line: usize,
    /// As written, from the prefix on.
    pub text: String,
}

/// A word that ends in a colon, such as `GCN-NEXT:`.
struct Marker<'a> {
    prefix: &'a str,
    suffix: &'a str,
    literal: bool,
    start: usize,
    rest: &'a str,
}

/// The first word of a line that is one of the prefixes, with a suffix in capitals or none.
fn marker<'a>(line: &'a str, prefixes: &[&'a str]) -> Option<Marker<'a>> {
    for (colon, _) in line.match_indices(':') {
        let before = line[..colon].strip_suffix("{LITERAL}").unwrap_or(&line[..colon]);
        let start = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-').len();
        let word = &before[start..];
        if COMMENT_PREFIXES.contains(&word) {
            return None;
        }
        let split = |prefix: &&'a str| Some((*prefix, word.strip_prefix(prefix)?));
        if let Some((prefix, suffix)) = prefixes.iter().filter_map(split).find(|(_, suffix)| kind(suffix).is_some()) {
            return Some(Marker { prefix, suffix, literal: before.len() < colon, start, rest: &line[colon + 1..] });
        }
    }
    None
}

/// The kind of check that a suffix such as `-NEXT` names. It is an error if the suffix looks like a typo of one, and
/// `None` if it is unrelated, as in a longer prefix.
fn kind(suffix: &str) -> Option<Result<Kind, String>> {
    const KINDS: [(&str, Kind); 7] = [
        ("", Kind::Plain(1)),
        ("-NEXT", Kind::Next),
        ("-SAME", Kind::Same),
        ("-EMPTY", Kind::Empty),
        ("-NOT", Kind::Not),
        ("-DAG", Kind::Dag),
        ("-LABEL", Kind::Label),
    ];
    if let Some(count) = suffix.strip_prefix("-COUNT-") {
        return Some(
            count.parse().ok().filter(|count| *count > 0).map(Kind::Plain).ok_or(format!("{count} is no count")),
        );
    }
    if let Some((_, kind)) = KINDS.iter().find(|(name, _)| *name == suffix) {
        return Some(Ok(*kind));
    }
    let meant = KINDS[1..].iter().find(|(name, _)| {
        name.eq_ignore_ascii_case(suffix)
            || (name.len() > "-NOT".len() && strsim::damerau_levenshtein(name, suffix) == 1)
            || suffix.replacen('_', "-", 1) == *name
    });
    meant.map(|(name, _)| Err(format!("{suffix} is no suffix of a check; is {name} meant?")))
}

pub fn is_check_line(line: &str, prefix: &str) -> bool {
    marker(line, &[prefix]).is_some_and(|marker| line[..marker.start].chars().all(|c| ";#/ \t".contains(c)))
}

/// The checks with any of the prefixes, or the number of a wrong line and its fault.
pub fn parse(text: &str, prefixes: &[String], style: Style) -> Result<Vec<Directive>, (usize, String)> {
    let prefixes: Vec<&str> = prefixes.iter().map(String::as_str).collect();
    let mut directives: Vec<Directive> = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        let Some(marker) = marker(text, &prefixes) else { continue };
        let directive = marker.directive(text, line, style).map_err(|cause| (line, cause))?;
        let follows_a_match = || directives.iter().any(|earlier| !matches!(earlier.kind, Kind::Not | Kind::Dag));
        if matches!(directive.kind, Kind::Next | Kind::Same | Kind::Empty) && !follows_a_match() {
            return Err((line, "no check comes before this one, for it to follow".to_owned()));
        }
        directives.push(directive);
    }
    Ok(directives)
}

impl Marker<'_> {
    fn directive(&self, text: &str, line: usize, style: Style) -> Result<Directive, String> {
        let kind = kind(self.suffix).transpose()?.unwrap_or(Kind::Plain(1));
        let style = Style { full_lines: style.full_lines && kind != Kind::Not, ..style };
        let source = if style.full_lines && style.strict_whitespace { self.rest } else { self.rest.trim() };
        let pattern = match (kind, source.is_empty()) {
            (Kind::Empty, true) => Pattern::default(),
            (Kind::Empty, false) => return Err("an EMPTY check takes no pattern".to_owned()),
            (_, true) => return Err("this check has no pattern".to_owned()),
            _ if self.literal => Pattern::literal(source, style),
            _ => Pattern::parse(source, line, style)?,
        };
        if kind == Kind::Label && pattern.has_variables() {
            return Err("a LABEL check cannot have variables".to_owned());
        }
        Ok(Directive { kind, pattern, prefix: self.prefix.to_owned(), line, text: text[self.start..].to_owned() })
    }
}
