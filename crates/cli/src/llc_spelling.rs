//! Lets llc's one-dash options, such as `-mcpu=gfx900`, stand for ours.
//!
//! `compile` also takes the options that only tune LLVM, and warns of each. Any other word after one dash is passed on
//! with two, so that a misspelt option is refused by its whole name.

mod tuning;

use std::ffi::OsString;

/// The hidden option that carries the name of one that has no effect.
pub const IGNORED: &str = "ignored-llc-option";

const SPELLINGS: [(&str, &str); 11] = [
    ("mcpu", "mcpu"),
    ("mtriple", "mtriple"),
    ("march", "march"),
    ("mattr", "mattr"),
    ("fp-contract", "fp-contract"),
    ("filetype", "emit"),
    ("amdhsa-code-object-version", "code-object-version"),
    ("verify-machineinstrs", "verify"),
    ("stop-after", "stop-after"),
    ("start-after", "start-after"),
    ("run-pass", "run-pass"),
];

pub fn translate(mut arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut translated: Vec<OsString> = arguments.by_ref().take(2).collect();
    let is_compile = translated.get(1).is_some_and(|command| command == "compile");
    while let Some(argument) = arguments.next() {
        // The value of `--mattr` may start with a dash.
        let is_value = translated.last().is_some_and(|last| last == "--mattr");
        let text = argument.to_str().filter(|_| !is_value).unwrap_or_default();
        let option = text.strip_prefix("--").or(text.strip_prefix('-')).unwrap_or_default();
        let (name, value) = option.split_at(option.find('=').unwrap_or(option.len()));
        if text == "--" {
            translated.push(argument);
            break;
        } else if let Some((_, ours)) = SPELLINGS.iter().find(|(theirs, _)| *theirs == name) {
            match (*ours, value) {
                ("verify", "=0" | "=false") => {}
                ("verify", "=1" | "=true") => translated.push("--verify".into()),
                _ => translated.push(format!("--{ours}{value}").into()),
            }
        } else if is_compile && let Some(takes_value) = tuning::takes_value(name) {
            if takes_value && value.is_empty() {
                arguments.next();
            }
            translated.push(format!("--{IGNORED}={name}").into());
        } else if is_compile && is_long(name) {
            translated.push(format!("--{option}").into());
        } else {
            translated.push(argument);
        }
    }
    translated.into_iter().chain(arguments)
}

/// Whether a name is meant as a long option, and not as `-o` or `-O` with its value.
fn is_long(name: &str) -> bool {
    let is_misspelt = || tuning::names().any(|known| known.len() > 4 && strsim::damerau_levenshtein(known, name) <= 2);
    name.len() > 1
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && (!name.starts_with('o') || is_misspelt())
}
