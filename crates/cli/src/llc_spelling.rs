//! Lets llc's one-dash options, such as `-mcpu=gfx900`, stand for ours.

use std::ffi::OsString;

const SPELLINGS: [(&str, &str); 7] = [
    ("mcpu", "mcpu"),
    ("mtriple", "mtriple"),
    ("mattr", "mattr"),
    ("fp-contract", "fp-contract"),
    ("filetype", "emit"),
    ("amdhsa-code-object-version", "code-object-version"),
    ("verify-machineinstrs", "verify"),
];

pub fn translate(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut options_ended = false;
    arguments.map(move |argument| {
        options_ended |= argument == "--";
        argument.to_str().filter(|_| !options_ended).and_then(our_spelling).map_or(argument, OsString::from)
    })
}

fn our_spelling(argument: &str) -> Option<String> {
    let option = argument.strip_prefix("--").or(argument.strip_prefix('-'))?;
    let (name, value) = option.split_at(option.find('=').unwrap_or(option.len()));
    let (_, ours) = SPELLINGS.iter().find(|(theirs, _)| *theirs == name)?;
    Some(format!("--{ours}{value}"))
}
