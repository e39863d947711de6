//! Decides from `REQUIRES:`, `UNSUPPORTED:` and `XFAIL:` whether a file runs, and what should become of it.

use regex_lite::Regex;

use super::script::{Entry, Keyword};

const MAX_DEPTH: usize = 64;

pub enum Expectation {
    Passes,
    Fails,
    /// With the line that says so.
    Unsupported(String),
}

/// The features that hold for every run, beside those that the user adds.
pub fn built_in_features() -> Vec<String> {
    let system = match std::env::consts::OS {
        "macos" => "darwin",
        other => other,
    };
    let fixed = ["true", "wavelift", "amdgpu-registered-target", "target=amdgcn-amd-amdhsa"].map(str::to_owned);
    fixed.into_iter().chain([format!("system-{system}")]).chain(cfg!(unix).then(|| "shell".to_owned())).collect()
}

/// Every condition is read, so that a wrong one is an error whatever the others say.
pub fn of(entries: &[Entry], features: &[String]) -> Result<Expectation, String> {
    let mut unsupported = None;
    let mut fails = false;
    for Entry { keyword, line, text } in entries {
        if matches!(keyword, Keyword::Run | Keyword::Define | Keyword::Redefine) {
            continue;
        }
        let mut parser = Parser { rest: text.trim(), features, takes_star: *keyword == Keyword::ExpectedFailure };
        let values = parser.list().map_err(|cause| format!("line {line}: in the condition `{text}`: {cause}"))?;
        match keyword {
            Keyword::Requires if values.contains(&false) => {
                unsupported = unsupported.or(Some(format!("REQUIRES: {text}")))
            }
            Keyword::Unsupported if values.contains(&true) => {
                unsupported = unsupported.or(Some(format!("UNSUPPORTED: {text}")))
            }
            Keyword::ExpectedFailure => fails |= values.contains(&true),
            _ => {}
        }
    }
    Ok(unsupported.map_or(if fails { Expectation::Fails } else { Expectation::Passes }, Expectation::Unsupported))
}

struct Parser<'a> {
    rest: &'a str,
    features: &'a [String],
    /// Whether `*` stands for a condition that always holds.
    takes_star: bool,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn list(&mut self) -> Result<Vec<bool>, String> {
        let mut values = Vec::new();
        while values.is_empty() || self.eat(",") && !self.rest.is_empty() {
            values.push(self.takes_star && self.eat("*") || self.any(0)?);
        }
        if self.rest.is_empty() { Ok(values) } else { Err(format!("`{}` is not expected", self.rest)) }
    }

    fn any(&mut self, depth: usize) -> Result<bool, String> {
        let mut holds = self.all(depth)?;
        while self.eat("||") {
            holds |= self.all(depth)?;
        }
        Ok(holds)
    }

    fn all(&mut self, depth: usize) -> Result<bool, String> {
        let mut holds = self.term(depth)?;
        while self.eat("&&") {
            holds &= self.term(depth)?;
        }
        Ok(holds)
    }

    fn term(&mut self, depth: usize) -> Result<bool, String> {
        if depth > MAX_DEPTH {
            Err("it nests too deeply".to_owned())
        } else if self.eat("!") {
            Ok(!self.term(depth + 1)?)
        } else if self.eat("(") {
            let holds = self.any(depth + 1)?;
            if self.eat(")") { Ok(holds) } else { Err("a `)` is missing".to_owned()) }
        } else {
            self.feature()
        }
    }

    /// A name, in which `{{regex}}` matches as in a check.
    fn feature(&mut self) -> Result<bool, String> {
        let mut pattern = String::new();
        loop {
            let after = self.rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-+=._".contains(c));
            pattern += &regex_lite::escape(&self.rest[..self.rest.len() - after.len()]);
            self.rest = after;
            let Some((regex, rest)) = after.strip_prefix("{{").and_then(|inside| inside.split_once("}}")) else {
                break;
            };
            pattern += &format!("(?:{regex})");
            self.rest = rest;
        }
        self.rest = self.rest.trim_start();
        if pattern.is_empty() {
            return Err("a feature is missing".to_owned());
        }
        let regex = Regex::new(&format!("^{pattern}$")).map_err(|error| error.to_string())?;
        Ok(self.features.iter().any(|feature| regex.is_match(feature)))
    }
}
