//! `wavelift test`: runs golden files, whose `RUN:` lines say what to run and whose `CHECK:` lines what must come out.

mod bless;
mod expectation;
mod filecheck;
mod lexer;
mod script;
mod shell;
mod streams;
mod syntax;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use self::expectation::Expectation;
use self::filecheck::read_text;
use self::script::{Keyword, RunLine};
use self::shell::{Settings, Shell, Status};
use crate::files::Output;
use crate::{Failure, files};

const EXTENSIONS: [&str; 4] = ["ll", "lir", "mir", "test"];
/// The name of folders whose files are read by tests, and are no tests themselves.
const INPUTS: &str = "Inputs";
/// The file by which Cargo and other tools mark a folder of their output, where a compiler may have left IR.
const CACHE_TAG: &str = "CACHEDIR.TAG";

const EXAMPLE: &str = "\
A golden file:
  ; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s
  ; CHECK-LABEL: empty:
  ; CHECK-NEXT: s_endpgm
  define amdgpu_kernel void @empty() { ret void }";

#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub struct Arguments {
    /// Golden files, and folders to search for .ll, .lir, .mir and .test files, and .s files with a RUN line
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Rewrite checks from what is printed now: those of each `FileCheck --full-output`, and those written before
    #[arg(long, value_name = "WHAT", num_args = 0..=1, require_equals = true, default_missing_value = "marked")]
    bless: Option<Bless>,
    /// Run `llc` in RUN lines as `wavelift compile`, with llc's defaults
    #[arg(long)]
    llc: bool,
    /// Show the whole output where a check fails
    #[arg(long)]
    dump_input: bool,
    /// A feature that holds, for REQUIRES, UNSUPPORTED and XFAIL
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    feature: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Bless {
    /// Only where a file asks for it
    Marked,
    /// Also write checks for the instructions of each function, wherever assembly is checked
    Functions,
}

pub fn run(arguments: &Arguments, restart: &[OsString]) -> Result<(), Failure> {
    let tests = find(&arguments.paths)?;
    let features = [expectation::built_in_features(), arguments.feature.clone()].concat();
    let outcomes: Vec<_> = tests.par_iter().map(|path| run_file(path, arguments, &features, restart)).collect();
    let mut report = String::new();
    for (path, outcome) in tests.iter().zip(&outcomes) {
        match outcome {
            Ok(Outcome::Passed) => {}
            Ok(Outcome::Blessed) => report += &format!("BLESSED {}\n", path.display()),
            Ok(Outcome::FailedAsExpected) => report += &format!("XFAIL {}\n", path.display()),
            Ok(Outcome::Unsupported(cause)) => report += &format!("UNSUPPORTED {} ({cause})\n", path.display()),
            Err(cause) => report += &format!("FAIL {}\n{}\n\n", path.display(), cause.trim_end()),
        }
    }
    let count = |test: fn(&Outcome) -> bool| outcomes.iter().flatten().filter(|outcome| test(outcome)).count();
    let failed = outcomes.iter().filter(|outcome| outcome.is_err()).count();
    report +=
        &format!("{} passed, {failed} failed", count(|outcome| matches!(outcome, Outcome::Passed | Outcome::Blessed)));
    let expected = (count(|outcome| matches!(outcome, Outcome::FailedAsExpected)), "failed as expected");
    let unsupported = (count(|outcome| matches!(outcome, Outcome::Unsupported(_))), "unsupported");
    for (number, what) in [expected, unsupported].into_iter().filter(|(number, _)| *number > 0) {
        report += &format!(", {number} {what}");
    }
    let printed = files::print(report + "\n");
    if failed > 0 { Err(Failure::refused(format!("{failed} of {} golden files failed", tests.len()))) } else { printed }
}

fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut tests = Vec::new();
    for path in paths {
        let before = tests.len();
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry)) {
            let entry = entry.map_err(Failure::refused)?;
            let is_golden =
                entry.path().extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found == *known));
            let is_golden = is_golden || is_assembly_test(entry.path());
            if entry.file_type().is_file() && (is_golden || entry.depth() == 0) {
                tests.push(entry.into_path());
            }
        }
        if tests.len() == before {
            return Err(Failure::refused(format!("{} holds no golden file", path.display())));
        }
    }
    Ok(tests)
}

/// Most assembly beside golden files is the output of one. A file with a faulty script is a test, so that it fails.
fn is_assembly_test(path: &Path) -> bool {
    let has_script = |text: String| match script::entries(&text) {
        Ok(entries) => entries.iter().any(|entry| entry.keyword == Keyword::Run),
        Err(_) => true,
    };
    path.extension().is_some_and(|extension| extension == "s")
        && path.is_file()
        && read_text(path).is_ok_and(has_script)
}

fn is_skipped(entry: &DirEntry) -> bool {
    entry.file_name() == INPUTS || entry.path().join(CACHE_TAG).is_file()
}

enum Outcome {
    Passed,
    Blessed,
    FailedAsExpected,
    /// With the line that says so.
    Unsupported(String),
}

fn run_file(path: &Path, arguments: &Arguments, features: &[String], restart: &[OsString]) -> Result<Outcome, String> {
    let text = read_text(path)?;
    let entries = script::entries(&text)?;
    let must_fail = match expectation::of(&entries, features)? {
        Expectation::Unsupported(cause) => return Ok(Outcome::Unsupported(cause)),
        Expectation::Fails => true,
        Expectation::Passes => false,
    };
    let lines = script::run_lines(&entries)?;
    let settings = Settings { is_blessing: false, runs_llc: arguments.llc, dumps_input: arguments.dump_input, restart };
    // The checks of a file that is expected to fail say what is still wanted.
    let is_blessed = match arguments.bless.filter(|_| !must_fail) {
        Some(what) => bless_file(path, &text, &lines, what, settings)?,
        None => false,
    };
    // A blessed file is run again, which catches two commands that share a prefix but print different things.
    match Shell::new(path, settings)?.run(&lines)? {
        Status::Succeeded if must_fail => Err("it passes, and XFAIL says that it should not".to_owned()),
        Status::Succeeded => Ok(if is_blessed { Outcome::Blessed } else { Outcome::Passed }),
        Status::Failed(_) if must_fail => Ok(Outcome::FailedAsExpected),
        Status::Failed(cause) => Err(cause),
    }
}

/// Returns whether the file has changed.
fn bless_file(path: &Path, text: &str, lines: &[RunLine], what: Bless, settings: Settings) -> Result<bool, String> {
    let mut shell = Shell::new(path, Settings { is_blessing: true, ..settings })?;
    if let Status::Failed(cause) = shell.run(lines)? {
        return Err(cause);
    }
    let mut blessed = text.to_owned();
    for checked in shell.checked.iter().filter(|checked| checked.is_full_output && !checked.is_negated) {
        blessed = bless::rewrite(&blessed, checked.prefixes.last().map_or("", String::as_str), &checked.output);
    }
    if what == Bless::Functions || bless::asks_for_functions(text) {
        blessed = bless::rewrite_functions(&blessed, &shell.checked)?;
    }
    if blessed == text {
        return Ok(false);
    }
    // The dot keeps a file called `-` from meaning standard output.
    let saved = Output::new(&Path::new(".").join(path)).and_then(|file| files::write_all(&[(&file, blessed)]));
    saved.map(|()| true).map_err(|failure| failure.to_string())
}
