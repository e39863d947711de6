//! Runs the commands of one golden file, in its folder. `FileCheck` is built in, and `wavelift` is this program.
//!
//! The commands of a pipeline run one after another, and any of them can fail it. A failure is a [`Status`], which
//! `||` and `;` can pass over. A crash, or a command that cannot be run, is an error that ends the test.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process;

use tempfile::TempDir;

use super::filecheck::{FileCheck, Verdict};
use super::lexer::Stream;
use super::script::{self, RunLine};
use super::streams::Streams;
use super::syntax::{self, Command, Condition, List, Redirection};

/// The status of a Rust program that panics.
const PANICKED: i32 = 101;

enum Status {
    Succeeded,
    /// With the cause.
    Failed(String),
}

pub struct Shell<'a> {
    folder: &'a Path,
    /// What `%s` stands for.
    file_name: String,
    scratch: TempDir,
    /// The words that `wavelift` stands for, unless it is the running program.
    restart: &'a [OsString],
    blessing: bool,
    checked: bool,
    /// While blessing, each full output with the prefix of its checks.
    outputs: Vec<(String, String)>,
}

impl<'a> Shell<'a> {
    pub fn new(path: &'a Path, blessing: bool, restart: &'a [OsString]) -> Result<Self, String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Shell {
            folder: path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")),
            // A program would take a leading dash for an option.
            file_name: if name.starts_with('-') { format!("./{name}") } else { name.into_owned() },
            scratch: TempDir::new().map_err(|error| format!("cannot make a temporary folder: {error}"))?,
            restart,
            blessing,
            checked: false,
            outputs: Vec::new(),
        })
    }

    /// Runs every `RUN:` line, and returns the outputs that are to be blessed.
    pub fn run(mut self, text: &str) -> Result<Vec<(String, String)>, String> {
        let lines = script::run_lines(text)?;
        let locate = |line: &RunLine, cause| format!("line {}: RUN: {}\n{cause}", line.line, line.text);
        // Nothing runs unless every line is understood.
        let parse =
            |line: &RunLine| syntax::parse(&line.text, &|word| self.expand(word)).map_err(|cause| locate(line, cause));
        let parsed: Vec<_> = lines.iter().map(parse).collect::<Result<_, _>>()?;
        for (line, lists) in lines.iter().zip(parsed) {
            self.line(&lists).map_err(|cause| locate(line, cause))?;
        }
        if self.checked { Ok(self.outputs) } else { Err("it checks nothing: no RUN line calls FileCheck".to_owned()) }
    }

    fn expand(&self, word: &str) -> String {
        let mut parts = word.split('%');
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        while let Some(part) = parts.next() {
            expanded += &match part.split_at_checked(1) {
                Some(("s", rest)) => format!("{}{rest}", self.file_name),
                Some(("S", rest)) => format!(".{rest}"),
                Some(("t", rest)) => format!("{}{rest}", self.scratch.path().join("t").display()),
                _ if part.is_empty() => format!("%{}", parts.next().unwrap_or_default()),
                _ => format!("%{part}"),
            };
        }
        expanded
    }

    /// As in a shell, a failure before `;` is ignored. The exception is a list that calls FileCheck, so that no failed
    /// check goes unnoticed.
    fn line(&mut self, lists: &[List]) -> Result<(), String> {
        for (index, list) in lists.iter().enumerate() {
            let has_checks = list.iter().flat_map(|pipeline| &pipeline.commands).any(Command::is_check);
            match self.list(list)? {
                Status::Failed(cause) if has_checks || index + 1 == lists.len() => return Err(cause),
                Status::Failed(_) | Status::Succeeded => {}
            }
        }
        Ok(())
    }

    fn list(&mut self, list: &List) -> Result<Status, String> {
        let mut status = Status::Succeeded;
        for pipeline in list {
            let so_far = if matches!(status, Status::Succeeded) { Condition::Success } else { Condition::Failure };
            if pipeline.condition == so_far {
                status = self.pipeline(&pipeline.commands)?;
            }
        }
        Ok(status)
    }

    /// The status of a pipeline is its first failure.
    fn pipeline(&mut self, commands: &[Command]) -> Result<Status, String> {
        let mut status = Status::Succeeded;
        let mut piped = Vec::new();
        for command in commands {
            let has_failed = matches!(status, Status::Failed(_));
            // What a failed command printed must be neither judged nor blessed.
            if has_failed && command.is_check() {
                break;
            }
            let cannot_run = |error| cannot_run(command, &error);
            let mut streams = Streams::new(self.scratch.path(), &piped).map_err(cannot_run)?;
            for redirection in &command.redirections {
                streams.redirect(redirection, self.folder, &self.folder.join(&self.file_name))?;
            }
            let own =
                if command.is_check() { self.check(command, &mut streams)? } else { self.spawn(command, &streams)? };
            piped = streams.piped().map_err(cannot_run)?;
            if !has_failed {
                status = own;
            }
        }
        Ok(status)
    }

    fn check(&mut self, command: &Command, streams: &mut Streams) -> Result<Status, String> {
        let check = FileCheck::new(&command.words)?;
        let mut piped = Vec::new();
        streams.input.read_to_end(&mut piped).map_err(|error| cannot_run(command, &error))?;
        let output = check.input(self.folder, &piped)?;
        self.checked = true;
        if self.blessing {
            self.outputs
                .extend(check.full_output_prefix().filter(|_| !command.must_fail).map(|prefix| (prefix, output)));
            return Ok(Status::Succeeded);
        }
        Ok(match check.run(self.folder, &output)? {
            Verdict::Holds if command.must_fail => Status::Failed("the checks hold, and they should not".to_owned()),
            Verdict::Holds => Status::Succeeded,
            Verdict::Fails(report) => {
                streams.error.write_all(report.as_bytes()).map_err(|error| cannot_run(command, &error))?;
                if command.must_fail { Status::Succeeded } else { Status::Failed(report) }
            }
        })
    }

    fn spawn(&self, command: &Command, streams: &Streams) -> Result<Status, String> {
        let exit = self.execute(&command.words, streams).map_err(|error| cannot_run(command, &error))?;
        let describe = |problem: &str| {
            let is_joined = |redirection: &Redirection| {
                matches!(redirection, Redirection::Duplicate { stream: Stream::Error, to: Stream::Output })
            };
            let said = if command.redirections.iter().any(is_joined) { streams.piped() } else { streams.messages() };
            format!("{} {problem} ({exit})\n{}", command.words[0], String::from_utf8_lossy(&said.unwrap_or_default()))
        };
        match exit.code() {
            None | Some(PANICKED) => Err(describe("crashed")),
            Some(0) if command.must_fail => Ok(Status::Failed(describe("succeeded, and it should not"))),
            Some(code) if code != 0 && !command.must_fail => Ok(Status::Failed(describe("failed"))),
            Some(_) => Ok(Status::Succeeded),
        }
    }

    fn execute(&self, words: &[String], streams: &Streams) -> io::Result<process::ExitStatus> {
        let (program, leading) = match (words[0].as_str(), self.restart) {
            ("wavelift", [program, leading @ ..]) => (PathBuf::from(program), leading),
            ("wavelift", []) => (std::env::current_exe()?, &[][..]),
            (other, _) => (PathBuf::from(other), &[][..]),
        };
        process::Command::new(program)
            .args(leading)
            .args(&words[1..])
            .current_dir(self.folder)
            .stdin(streams.input.try_clone()?)
            .stdout(streams.output.try_clone()?)
            .stderr(streams.error.try_clone()?)
            .status()
    }
}

fn cannot_run(command: &Command, error: &io::Error) -> String {
    format!("cannot run {}: {error}", command.words[0])
}
