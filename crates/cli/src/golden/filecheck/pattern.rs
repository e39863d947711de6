//! What one check matches: text, `{{regex}}`, `[[NAME:regex]]`, `[[NAME]]`, and the numeric `[[#NAME:]]` and
//! `[[#NAME+1]]`, which take a format such as `%x,` first.

use std::collections::HashMap;
use std::ops::Range;

use regex_lite::{Regex, escape};

/// Numbers are kept in decimal.
pub type Variables = HashMap<String, String>;

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub strict_whitespace: bool,
    pub full_lines: bool,
}

impl Style {
    /// Text with each run of blanks as one space, unless whitespace is strict.
    pub fn canonical(self, text: &str) -> String {
        if self.strict_whitespace {
            return text.to_owned();
        }
        let mut chars: Vec<char> = text.chars().map(|c| if c == '\t' { ' ' } else { c }).collect();
        chars.dedup_by(|a, b| (*a, *b) == (' ', ' '));
        chars.into_iter().collect()
    }
}

#[derive(Clone, Copy)]
enum Base {
    Decimal,
    Hex,
    UpperHex,
}

enum Piece {
    Text(String),
    Regex(String),
    Define {
        name: String,
        regex: String,
        base: Option<Base>,
    },
    Use(String),
    /// Variables and constants, each with its sign.
    Sum(Vec<(i128, String)>, Base),
}

#[derive(Default)]
pub struct Pattern {
    pieces: Vec<Piece>,
    style: Style,
}

impl Pattern {
    pub fn literal(text: &str, style: Style) -> Pattern {
        Pattern { pieces: vec![Piece::Text(style.canonical(text))], style }
    }

    /// `line` is the value of `@LINE`.
    pub fn parse(text: &str, line: usize, style: Style) -> Result<Pattern, String> {
        let text = style.canonical(text);
        let mut rest = text.as_str();
        let mut pieces = Vec::new();
        while let Some(start) = [rest.find("{{"), rest.find("[[")].into_iter().flatten().min() {
            // In `s[[[FIRST]]:3]`, the first bracket is text.
            let start = start + rest[start..].bytes().take_while(|byte| *byte == b'[').count().saturating_sub(2);
            pieces.push(Piece::Text(rest[..start].to_owned()));
            let is_regex = rest[start..].starts_with('{');
            let inside = &rest[start + 2..];
            let end = if is_regex { inside.find("}}") } else { variable_end(inside) };
            let end = end.ok_or_else(|| format!("{} is not closed", &rest[start..start + 2]))?;
            let body = &inside[..end];
            pieces.push(if is_regex { Piece::Regex(translate(body)?) } else { variable(body, line)? });
            rest = &inside[end + 2..];
        }
        pieces.push(Piece::Text(rest.to_owned()));
        Ok(Pattern { pieces, style })
    }

    pub fn has_variables(&self) -> bool {
        self.pieces.iter().any(|piece| !matches!(piece, Piece::Text(_) | Piece::Regex(_)))
    }

    pub fn literal_text(&self) -> String {
        self.pieces
            .iter()
            .filter_map(|piece| if let Piece::Text(text) = piece { Some(text.as_str()) } else { None })
            .collect()
    }

    /// The first match within `region`. It sets the variables that the pattern defines.
    pub fn find(
        &self,
        input: &str,
        region: Range<usize>,
        variables: &mut Variables,
    ) -> Result<Option<Range<usize>>, String> {
        let text = &input[region.clone()];
        let mut from = 0;
        // The regex engine has no back references. So a use of a variable from this very pattern first matches
        // whatever its definition does, and each candidate is then tried again with the captured text in both places.
        let loose = self.regex(variables, &Variables::new())?;
        while let Some(captures) = (from <= text.len()).then(|| loose.captures_at(text, from)).flatten() {
            let start = captures.get(0).map_or(0, |whole| whole.start());
            let definitions = self.pieces.iter().enumerate().filter_map(|(index, piece)| match piece {
                Piece::Define { name, base, .. } => Some((name, captures.name(&format!("p{index}"))?.as_str(), *base)),
                _ => None,
            });
            let captured: Variables =
                definitions.clone().map(|(name, text, _)| (name.clone(), text.to_owned())).collect();
            let exact = if captured.is_empty() {
                captures.get(0)
            } else {
                self.regex(variables, &captured)?.find_at(text, start)
            };
            if let Some(found) = exact.filter(|found| found.start() == start) {
                for (name, text, base) in definitions {
                    variables.insert(name.clone(), base.map_or(Ok(text.to_owned()), |base| base.to_decimal(text))?);
                }
                return Ok(Some(region.start + start..region.start + found.end()));
            }
            from = start + text[start..].chars().next().map_or(1, char::len_utf8);
        }
        Ok(None)
    }

    fn regex(&self, variables: &Variables, captured: &Variables) -> Result<Regex, String> {
        let mut defined_here = HashMap::new();
        let mut source = String::new();
        for (index, piece) in self.pieces.iter().enumerate() {
            source += &match piece {
                Piece::Text(text) => escape(text),
                Piece::Regex(regex) => format!("(?:{regex})"),
                Piece::Define { name, regex, .. } => {
                    let regex = captured.get(name).map_or_else(|| regex.clone(), |text| escape(text));
                    defined_here.insert(name, format!("(?:{regex})"));
                    format!("(?<p{index}>{regex})")
                }
                Piece::Use(name) => match defined_here.get(name) {
                    Some(regex) => regex.clone(),
                    None => escape(look_up(variables, name)?),
                },
                Piece::Sum(terms, base) => base.print(evaluate(terms, variables)?),
            };
        }
        let source = match self.style {
            Style { full_lines: false, .. } => format!("(?m){source}"),
            Style { strict_whitespace: true, .. } => format!("(?m)^{source}$"),
            _ => format!("(?m)^ *{source} *$"),
        };
        Regex::new(&source).map_err(|error| error.to_string())
    }
}

fn look_up<'a>(variables: &'a Variables, name: &str) -> Result<&'a String, String> {
    variables.get(name).ok_or_else(|| format!("the variable {name} is not defined"))
}

/// The value of a [`Piece::Sum`].
fn evaluate(terms: &[(i128, String)], variables: &Variables) -> Result<i128, String> {
    let mut sum = 0;
    for (sign, term) in terms {
        let value = match constant(term) {
            Some(value) => value,
            None => constant(look_up(variables, term)?).ok_or_else(|| format!("the variable {term} is no number"))?,
        };
        sum += sign * value;
    }
    Ok(sum)
}

/// Where the `]]` that closes a variable stands, past any brackets of its regex.
fn variable_end(text: &str) -> Option<usize> {
    let mut depth = 0u32;
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            ']' if depth == 0 => return text[at..].starts_with("]]").then_some(at),
            ']' => depth -= 1,
            '[' => depth += 1,
            '\\' => _ = chars.next(),
            _ => {}
        }
    }
    None
}

/// Turns a POSIX regex into one for `regex_lite`. In FileCheck, a negated class does not match the end of a line.
fn translate(regex: &str) -> Result<String, String> {
    let translated = regex.replace("[^]", "[^\\]").replace("[^", "[^\\n").replace("\\[^\\n", "\\[^");
    Regex::new(&translated).map(|_| translated).map_err(|error| format!("{regex} is no valid regex: {error}"))
}

fn name(text: &str) -> Result<String, String> {
    let word = text.strip_prefix('$').unwrap_or(text);
    let valid =
        word.starts_with(|c: char| !c.is_ascii_digit()) && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if valid { Ok(text.to_owned()) } else { Err(format!("'{text}' is no name for a variable")) }
}

fn constant(text: &str) -> Option<i128> {
    let value =
        text.strip_prefix("0x").map_or_else(|| text.parse().ok(), |digits| i128::from_str_radix(digits, 16).ok());
    value.filter(|value| value.unsigned_abs() <= u64::MAX.into())
}

/// What stands between `[[` and `]]`.
fn variable(body: &str, line: usize) -> Result<Piece, String> {
    let Some(numeric) = body.strip_prefix('#').or(body.starts_with("@LINE").then_some(body)) else {
        return match body.split_once(':') {
            Some((defined, regex)) => Ok(Piece::Define { name: name(defined)?, regex: translate(regex)?, base: None }),
            None => name(body).map(Piece::Use),
        };
    };
    let numeric = numeric.replace(' ', "").replace("@LINE", &line.to_string());
    let (base, digits, expression) = match numeric.split_once(',').unwrap_or(("%u", &numeric)) {
        ("%u", rest) => (Base::Decimal, "[0-9]+", rest),
        ("%d", rest) => (Base::Decimal, "-?[0-9]+", rest),
        ("%x", rest) => (Base::Hex, "[0-9a-f]+", rest),
        ("%X", rest) => (Base::UpperHex, "[0-9A-F]+", rest),
        (format, _) => return Err(format!("the number format '{format}' is not supported")),
    };
    match expression.strip_suffix(':') {
        Some(defined) => Ok(Piece::Define { name: name(defined)?, regex: digits.to_owned(), base: Some(base) }),
        None if expression.is_empty() => Ok(Piece::Regex(digits.to_owned())),
        None => {
            let signed = expression.replace('-', "+-");
            let term = |term: &str| {
                let (sign, term) = term.strip_prefix('-').map_or((1, term), |term| (-1, term));
                Ok((sign, if constant(term).is_some() { term.to_owned() } else { name(term)? }))
            };
            let terms = signed.trim_start_matches('+').split('+').map(term).collect::<Result<_, String>>();
            terms.map(|terms| Piece::Sum(terms, base))
        }
    }
}

impl Base {
    fn to_decimal(self, digits: &str) -> Result<String, String> {
        let radix = if matches!(self, Base::Decimal) { 10 } else { 16 };
        i128::from_str_radix(digits, radix).map(|value| value.to_string()).map_err(|_| format!("{digits} is too large"))
    }

    fn print(self, value: i128) -> String {
        match self {
            Base::Decimal => value.to_string(),
            Base::Hex => format!("{value:x}"),
            Base::UpperHex => format!("{value:X}"),
        }
    }
}
