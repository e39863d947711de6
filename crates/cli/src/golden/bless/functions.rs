//! Writes checks for the instructions and labels of each function, under the first line of its definition.
//!
//! Where several commands give the same code for a function and share a prefix, it is written once, with that prefix.

use std::collections::HashMap;

use super::document::{Document, check};
use crate::golden::filecheck::{Checked, is_check_line};

/// It marks a file, so that a plain `--bless` writes these checks again.
const NOTE: &str = "; NOTE: `wavelift test --bless` writes the checks of each function.";

pub fn asks_for_functions(text: &str) -> bool {
    Document::new(text).lines.contains(&NOTE)
}

#[derive(PartialEq)]
struct Function<'a> {
    /// As its label spells it.
    name: &'a str,
    /// Whether its label could also match within another line.
    is_ambiguous: bool,
    /// Each line, and whether it directly follows the one before.
    body: Vec<(&'a str, bool)>,
}

/// The functions of a text of assembly.
fn functions(output: &str) -> Vec<Function<'_>> {
    let mut functions: Vec<Function> = Vec::new();
    let mut declared = None;
    let mut is_inside = false;
    let mut is_next = false;
    // Of the text since the last function's label.
    let mut passed = Vec::new();
    for whole in output.lines() {
        let line = whole.split(" ;").next().unwrap_or_default().trim_end();
        let words = line.trim_start();
        let is_directive = words.starts_with('.') && !words.ends_with(':');
        if let Some(name) = words.strip_prefix(".type").and_then(|rest| rest.strip_suffix(",@function")) {
            declared = Some(name.trim());
            is_inside = false;
        } else if let Some(name) = declared.filter(|name| words.strip_suffix(':') == Some(name)) {
            let is_ambiguous = passed.drain(..).any(|earlier: &str| earlier.contains(words));
            functions.push(Function { name, is_ambiguous, body: Vec::new() });
            is_inside = true;
            is_next = true;
            continue;
        } else if words.starts_with(".Lfunc_end") || [".section", ".size"].iter().any(|end| words.starts_with(end)) {
            is_inside = false;
        }
        // A kernel's header has lines such as `priority = 0`.
        let is_code = !words.is_empty() && !is_directive && !words.starts_with(';') && !words.contains(" = ");
        if let Some(function) = functions.last_mut().filter(|_| is_inside && is_code) {
            function.body.push((line, is_next));
        }
        is_next = is_code;
        passed.push(whole);
    }
    functions
}

struct Command<'a> {
    prefixes: &'a [String],
    functions: Vec<Function<'a>>,
}

impl Command<'_> {
    fn has_prefix(&self, prefix: &str) -> bool {
        self.prefixes.iter().any(|own| own == prefix)
    }

    fn function(&self, name: &str) -> Option<&Function<'_>> {
        self.functions.iter().find(|function| function.name == name)
    }
}

/// Replaces every check whose prefix belongs only to commands that print functions.
pub fn rewrite_functions(text: &str, checked: &[Checked]) -> Result<String, String> {
    let commands = checked.iter().map(|each| {
        let is_free = !each.is_negated && !each.is_full_output;
        Command { prefixes: &each.prefixes, functions: if is_free { functions(&each.output) } else { Vec::new() } }
    });
    let (commands, others): (Vec<_>, Vec<_>) = commands.partition(|command| !command.functions.is_empty());
    if commands.is_empty() {
        return Ok(text.to_owned());
    }
    let mut prefixes = distinct(commands.iter().flat_map(|command| command.prefixes).map(String::as_str));
    prefixes.retain(|prefix| !others.iter().any(|other| other.has_prefix(prefix)));
    prefixes
        .sort_by_key(|prefix| std::cmp::Reverse(commands.iter().filter(|command| command.has_prefix(prefix)).count()));

    let names = distinct(commands.iter().flat_map(|command| &command.functions).map(|function| function.name));
    let mut blocks = HashMap::new();
    let mut unused = prefixes.clone();
    for &name in &names {
        let chosen = choose_prefixes(name, &commands, &prefixes)?;
        unused.retain(|prefix| chosen.iter().all(|(used, _)| used != prefix));
        let lines: Vec<_> = chosen.iter().map(|(prefix, function)| checks(prefix, function)).collect();
        blocks.insert(name.trim_matches('"'), lines.join(&";".to_owned()));
    }

    let document = Document::new(text);
    let mut lines = Vec::from_iter((!asks_for_functions(text)).then(|| NOTE.to_owned()));
    let mut due = None;
    for line in without_checks(&document.lines, &prefixes) {
        lines.push(line.to_owned());
        due = defined_name(line).and_then(|name| blocks.remove(name)).or(due);
        if line.split(';').next().unwrap_or_default().trim_end().ends_with(['{', '}']) {
            lines.extend(due.take().unwrap_or_default());
        }
    }
    lines.extend(names.iter().filter_map(|name| blocks.remove(name.trim_matches('"'))).chain(due).flatten());
    // FileCheck refuses a prefix that has no check.
    lines.extend(unused.iter().map(|prefix| format!("; {prefix}: {{{{.*}}}}")));
    Ok(document.with_lines(lines))
}

fn distinct<'a>(items: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    items.filter(|item| seen.insert(*item)).collect()
}

/// Prefixes such that each command that prints the function has exactly one, each with the code of its commands.
fn choose_prefixes<'a>(
    name: &str,
    commands: &'a [Command],
    prefixes: &[&'a str],
) -> Result<Vec<(&'a str, &'a Function<'a>)>, String> {
    let mut chosen: Vec<(&str, &Function)> = Vec::new();
    let is_covered =
        |command: &Command, chosen: &[(&str, &Function)]| chosen.iter().any(|(prefix, _)| command.has_prefix(prefix));
    for &prefix in prefixes {
        let users = || commands.iter().filter(|command| command.has_prefix(prefix));
        let Some(function) = users().find_map(|command| command.function(name)) else { continue };
        if users().all(|command| command.function(name) == Some(function) && !is_covered(command, &chosen)) {
            chosen.push((prefix, function));
        }
    }
    match commands.iter().find(|command| command.function(name).is_some() && !is_covered(command, &chosen)) {
        Some(command) => Err(format!(
            "commands with the prefix {} print different things for {name}; give each a prefix of its own",
            command.prefixes.join(" or ")
        )),
        None => Ok(chosen),
    }
}

fn checks(prefix: &str, Function { name, is_ambiguous, body }: &Function) -> Vec<String> {
    let label = format!("; {prefix}-LABEL: {}{name}:", if *is_ambiguous { "{{^}}" } else { "" });
    [label].into_iter().chain(body.iter().map(|&(line, is_next)| check(prefix, is_next, line))).collect()
}

/// The lines other than checks with these prefixes, and the bare `;` between two of those.
fn without_checks<'a>(lines: &[&'a str], prefixes: &[&str]) -> Vec<&'a str> {
    let is_check: Vec<_> = lines.iter().map(|line| prefixes.iter().any(|prefix| is_check_line(line, prefix))).collect();
    let is_between = |index: usize| index > 0 && is_check[index - 1] && is_check.get(index + 1) == Some(&true);
    let is_kept = |&index: &usize| !(is_check[index] || lines[index].trim() == ";" && is_between(index));
    (0..lines.len()).filter(is_kept).map(|index| lines[index]).collect()
}

/// The name of the function whose definition starts on this line.
fn defined_name(line: &str) -> Option<&str> {
    let (_, rest) = line.trim_start().strip_prefix("define")?.split_once('@')?;
    match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => rest.split(['(', ' ']).next(),
    }
}
