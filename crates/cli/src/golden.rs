//! `wavelift test`: runs golden files, whose `RUN:` lines say what to run and whose `CHECK:` lines what must come out.

mod bless;
mod filecheck;
mod lexer;
mod script;
mod shell;
mod streams;
mod syntax;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use self::shell::Shell;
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
    /// Golden files, and folders to search for .ll and .test files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Rewrite the checks of each `FileCheck --full-output` from what is printed now
    #[arg(long)]
    bless: bool,
}

pub fn run(arguments: &Arguments, restart: &[OsString]) -> Result<(), Failure> {
    let tests = find(&arguments.paths)?;
    let outcomes: Vec<_> = tests.par_iter().map(|path| run_file(path, arguments.bless, restart)).collect();
    let failed = outcomes.iter().filter(|outcome| outcome.is_err()).count();
    let mut report = String::new();
    for (path, outcome) in tests.iter().zip(outcomes) {
        match outcome {
            Ok(Outcome::Passed) => {}
            Ok(Outcome::Blessed) => report += &format!("BLESSED {}\n", path.display()),
            Err(cause) => report += &format!("FAIL {}\n{}\n\n", path.display(), cause.trim_end()),
        }
    }
    let printed = files::print(format!("{report}{} passed, {failed} failed\n", tests.len() - failed));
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
            if entry.file_type().is_file() && (is_golden || entry.depth() == 0) {
                tests.push(entry.into_path());
            }
        }
        if tests.len() == before {
            return Err(Failure::refused(format!("{} holds no .ll or .test file", path.display())));
        }
    }
    Ok(tests)
}

fn is_skipped(entry: &DirEntry) -> bool {
    entry.file_name() == INPUTS || entry.path().join(CACHE_TAG).is_file()
}

enum Outcome {
    Passed,
    Blessed,
}

fn run_file(path: &Path, bless: bool, restart: &[OsString]) -> Result<Outcome, String> {
    let text = read_text(path)?;
    let mut outcome = Outcome::Passed;
    if bless {
        let outputs = Shell::new(path, true, restart)?.run(&text)?;
        let blessed = outputs.iter().fold(text.clone(), |text, (prefix, output)| bless::rewrite(&text, prefix, output));
        if blessed != text {
            // The dot keeps a file called `-` from meaning standard output.
            let saved = Output::new(&Path::new(".").join(path)).and_then(|file| files::write_all(&[(&file, blessed)]));
            saved.map_err(|failure| failure.to_string())?;
            outcome = Outcome::Blessed;
        }
    }
    // A blessed file is run again, which catches two commands that share a prefix but print different things.
    Shell::new(path, false, restart)?.run(&text)?;
    Ok(outcome)
}

/// Reads a file of RUN lines or checks.
fn read_text(path: &Path) -> Result<String, String> {
    let bytes = fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    // UTF-16 without a byte-order mark can be valid UTF-8, in which nothing would be found.
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| format!("{} is not UTF-8 text; save it as UTF-8", path.display()))
}
