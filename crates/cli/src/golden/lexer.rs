//! Splits a RUN line into words and operators, with a shell's quoting.
//!
//! An operator ends a word with or without spaces. Outside quotes, what a shell would act on is either a token or an
//! error, so it never reaches a program as an argument. File name patterns are the exception: they stay text.

const BLANKS: [char; 2] = [' ', '\t'];
const OPERATOR_STARTS: [char; 5] = [';', '&', '|', '<', '>'];

/// Each operator stands before those that it begins with. Those without a token are not supported.
const OPERATORS: [(&str, Option<Token>); 19] = [
    ("&&", Some(Token::And)),
    ("&>>", Some(Token::RedirectBoth(Redirect::Append))),
    ("&>", Some(Token::RedirectBoth(Redirect::Write))),
    ("&", None),
    ("||", Some(Token::Or)),
    ("|&", None),
    ("|", Some(Token::Pipe)),
    (";;", None),
    (";", Some(Token::Semicolon)),
    (">>", Some(Token::Redirect(Stream::Output, Redirect::Append))),
    (">&", Some(Token::Redirect(Stream::Output, Redirect::Duplicate))),
    (">|", None),
    (">(", None),
    (">", Some(Token::Redirect(Stream::Output, Redirect::Write))),
    ("<<", None),
    ("<>", None),
    ("<&", None),
    ("<(", None),
    ("<", Some(Token::Input)),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// Without its quotes.
    Word(String),
    Semicolon,
    And,
    Or,
    Pipe,
    /// `<`.
    Input,
    Redirect(Stream, Redirect),
    /// `&>` or `&>>`.
    RedirectBoth(Redirect),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redirect {
    Write,
    Append,
    /// To wherever another stream goes at that point.
    Duplicate,
}

impl Stream {
    pub fn numbered(descriptor: &str) -> Option<Stream> {
        match descriptor {
            "1" => Some(Stream::Output),
            "2" => Some(Stream::Error),
            _ => None,
        }
    }
}

pub fn unsupported(syntax: &str) -> String {
    format!("RUN lines cannot use {syntax}; put it in quotes if it is text, or run it with `sh -c`")
}

pub fn tokens(line: &str) -> Result<Vec<Token>, String> {
    let mut lexer = Lexer { rest: line };
    let mut tokens = Vec::new();
    loop {
        lexer.rest = lexer.rest.trim_start_matches(BLANKS);
        if lexer.rest.is_empty() || lexer.rest.starts_with('#') {
            return Ok(tokens);
        }
        tokens.push(match lexer.operator()? {
            Some(operator) => operator,
            None => Token::Word(lexer.word()?),
        });
    }
}

struct Lexer<'a> {
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.take(next.len_utf8());
        Some(next)
    }

    /// Takes an operator, with the number of the descriptor that a redirection may start with.
    fn operator(&mut self) -> Result<Option<Token>, String> {
        let after_digits = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let text = if after_digits.starts_with(['<', '>']) { after_digits } else { self.rest };
        let Some((spelling, token)) = OPERATORS.into_iter().find(|(spelling, _)| text.starts_with(spelling)) else {
            return Ok(None);
        };
        let descriptor = self.take(self.rest.len() - text.len());
        self.take(spelling.len());
        let token = match (descriptor, token) {
            ("", token) | ("0", token @ Some(Token::Input)) => token,
            (_, Some(Token::Redirect(_, how))) => {
                Stream::numbered(descriptor).map(|stream| Token::Redirect(stream, how))
            }
            _ => None,
        };
        token.map(Some).ok_or_else(|| unsupported(&format!("{descriptor}{spelling}")))
    }

    fn word(&mut self) -> Result<String, String> {
        if self.rest.starts_with('~') {
            return Err(unsupported("~"));
        }
        let mut word = String::new();
        while !self.rest.starts_with(BLANKS) && !self.rest.starts_with(OPERATOR_STARTS) {
            if let Some(length) = regex_length(self.rest) {
                word += self.take(length);
                continue;
            }
            match self.next() {
                None => break,
                Some(quote @ ('\'' | '"')) => self.quoted(quote, &mut word)?,
                Some('\\') => word.push(self.next().ok_or("nothing follows the last backslash")?),
                Some('`') => return Err(unsupported("`")),
                // FileCheck's global variables start with a dollar sign.
                Some('$') if word == "-D" || word.starts_with("-D#") => word.push('$'),
                Some('$') if self.rest.starts_with(starts_expansion) => return Err(unsupported("$")),
                Some(other) => word.push(other),
            }
        }
        Ok(word)
    }

    /// Adds what stands before the closing quote.
    fn quoted(&mut self, quote: char, word: &mut String) -> Result<(), String> {
        loop {
            match self.next().ok_or("a quotation is not closed")? {
                next if next == quote => return Ok(()),
                '\\' if quote == '"' && self.rest.starts_with(['"', '\\', '$', '`']) => word.extend(self.next()),
                next => word.push(next),
            }
        }
    }
}

/// Whether a shell replaces a `$` that this follows.
fn starts_expansion(next: char) -> bool {
    next.is_ascii_alphanumeric() || "_({?$!#@*-'\"".contains(next)
}

/// The length of a `{{regex}}` of FileCheck's at the start of the text. One without blanks or quoting needs no quotes.
fn regex_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix("{{")?;
    let unquoted = inside.split([' ', '\t', '\'', '"', '\\']).next()?;
    Some("{{".len() + unquoted.find("}}")? + "}}".len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        let text = |token| match token {
            Token::Word(word) => word,
            operator => panic!("{operator:?} in {line}"),
        };
        tokens(line).unwrap().into_iter().map(text).collect()
    }

    #[test]
    fn operators_need_no_spaces() {
        for operator in [";", "&&", "||", "|", "<", ">", ">>", "&>", "&>>", ">&"] {
            let spaced = tokens(&format!("a1 {operator} b")).unwrap();
            assert!(spaced.len() == 3 && !matches!(spaced[1], Token::Word(_)), "{operator}");
            assert_eq!(tokens(&format!("a1{operator}b")).unwrap(), spaced);
        }
    }

    #[test]
    fn words_are_those_of_a_shell() {
        for line in [
            r#"a';'b "c|d" e\&\&f '>' \> "2>&1" '' é"#,
            r#""\"\\\$\n" '\' a#b #c; d"#,
            "f32[4]=1,2 *.ll f(x) (y) {a,b} a~ x$ '$x' \"$(x)\" 12 -D$X=1 -D#%x,$Y=2",
            "--implicit-check-not={{v_(a|b);$}} {{\\.a}} {{ }}",
        ] {
            assert_eq!(words(line), shlex::split(line).unwrap());
        }
    }

    #[test]
    fn other_syntax_is_refused() {
        for syntax in [
            "&", "|&", ";;", "<<", "<<<", "<>", "<&0", ">|", "3>", "2<", "<(b)", ">(b)", "$b", "${b}", "$(b)", "`b`",
            "~/b",
        ] {
            assert!(tokens(&format!("a {syntax} c")).unwrap_err().contains("cannot use"), "{syntax}");
        }
    }
}
