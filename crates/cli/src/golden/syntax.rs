//! Parses a RUN line into the lists, pipelines and commands of a shell.
//!
//! `%` substitutions are made in words that are already split, so a path is one word whatever it holds.

use super::lexer::{self, Redirect, Stream, Token, unsupported};

/// Words that mean something to a shell where a program's name would stand.
const SHELL_WORDS: [&str; 24] = [
    "!", "{", "}", "[[", "case", "do", "done", "elif", "else", "esac", "fi", "for", "function", "if", "then", "until",
    "while", "cd", "eval", "exec", "exit", "export", "set", "unset",
];

/// Pipelines that `&&` and `||` join. A `;` ends it.
pub type List = Vec<Pipeline>;

pub struct Pipeline {
    pub condition: Condition,
    pub commands: Vec<Command>,
}

/// What must have become of the list so far, for a pipeline to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    Success,
    Failure,
}

#[derive(Default)]
pub struct Command {
    /// The program, then its arguments.
    pub words: Vec<String>,
    /// It stands after `not`.
    pub must_fail: bool,
    /// They take effect in this order.
    pub redirections: Vec<Redirection>,
}

pub enum Redirection {
    Input(String),
    File { stream: Stream, name: String, appends: bool },
    Duplicate { stream: Stream, to: Stream },
}

impl Command {
    pub fn is_filecheck(&self) -> bool {
        self.words[0] == "FileCheck"
    }

    /// Whether its job is to judge an output.
    pub fn is_check(&self) -> bool {
        self.is_filecheck() || ["diff", "cmp"].contains(&self.words[0].as_str())
    }
}

/// `expand` makes the `%` substitutions in a word.
pub fn parse(line: &str, expand: &dyn Fn(&str) -> String) -> Result<Vec<List>, String> {
    let tokens = lexer::tokens(line)?;
    let tokens = tokens.strip_suffix(&[Token::Semicolon]).unwrap_or(&tokens);
    tokens.split(|token| *token == Token::Semicolon).map(|tokens| list(tokens, expand)).collect()
}

fn list(tokens: &[Token], expand: &dyn Fn(&str) -> String) -> Result<List, String> {
    let condition_after = |token: &Token| match token {
        Token::And => Some(Condition::Success),
        Token::Or => Some(Condition::Failure),
        _ => None,
    };
    let conditions = [Condition::Success].into_iter().chain(tokens.iter().filter_map(condition_after));
    let pipeline = |(tokens, condition): (&[Token], Condition)| {
        let commands = tokens.split(|token| *token == Token::Pipe).map(|tokens| command(tokens, expand));
        Ok(Pipeline { condition, commands: commands.collect::<Result<_, String>>()? })
    };
    tokens.split(|token| condition_after(token).is_some()).zip(conditions).map(pipeline).collect()
}

fn command(tokens: &[Token], expand: &dyn Fn(&str) -> String) -> Result<Command, String> {
    let mut command = Command::default();
    let mut tokens = tokens.iter();
    while let Some(token) = tokens.next() {
        let mut target = || match tokens.next() {
            Some(Token::Word(name)) => Ok(expand(name)),
            _ => Err("no file follows a redirection".to_owned()),
        };
        match token {
            Token::Word(word) if command.words.is_empty() && word == "not" => command.must_fail = !command.must_fail,
            // Where LLVM's tools crash, wavelift refuses.
            Token::Word(word) if command.words.is_empty() && command.must_fail && word == "--crash" => {}
            Token::Word(word) if command.words.is_empty() && is_shell_syntax(word) => return Err(unsupported(word)),
            Token::Word(word) => command.words.push(expand(word)),
            Token::Input => command.redirections.push(Redirection::Input(target()?)),
            Token::Redirect(stream, how) => command.redirections.push(redirection(*stream, *how, target()?)?),
            Token::RedirectBoth(how) => command.redirections.extend([
                redirection(Stream::Output, *how, target()?)?,
                Redirection::Duplicate { stream: Stream::Error, to: Stream::Output },
            ]),
            Token::Semicolon | Token::And | Token::Or | Token::Pipe => unreachable!("the line was split at these"),
        }
    }
    if command.words.is_empty() { Err("a command is missing".to_owned()) } else { Ok(command) }
}

fn redirection(stream: Stream, how: Redirect, target: String) -> Result<Redirection, String> {
    match how {
        Redirect::Write | Redirect::Append => {
            Ok(Redirection::File { stream, name: target, appends: how == Redirect::Append })
        }
        Redirect::Duplicate => match Stream::numbered(&target) {
            Some(to) => Ok(Redirection::Duplicate { stream, to }),
            None => Err(unsupported(&format!(">&{target}"))),
        },
    }
}

/// Whether the first word of a command is a keyword, a built-in, a subshell or an assignment.
fn is_shell_syntax(word: &str) -> bool {
    SHELL_WORDS.contains(&word) || (word.contains(['(', ')', '=']) && !word.contains('/')) || word.starts_with('(')
}
