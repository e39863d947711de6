//! Runs the commands of one golden file, in its folder. `FileCheck` is built in, and `wavelift` is this program.
//!
//! The commands of a pipeline run one after another, and any of them can fail it. A failure is a [`Status`], which
//! `||` and `;` can pass over. A crash, or a command that cannot be run, is an error that ends the test.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process;

use tempfile::TempDir;

use super::filecheck::{Checked, DumpInput, FileCheck, Verdict};
use super::lexer::Stream;
use super::script::RunLine;
use super::streams::Streams;
use super::syntax::{self, Command, Condition, List, Redirection};

/// The status of a Rust program that panics.
const PANICKED: i32 = 101;

pub enum Status {
    Succeeded,
    /// With the cause.
    Failed(String),
}

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// FileCheck then only records what it is given.
    pub is_blessing: bool,
    /// `llc` is this program too, and `count` is built in. As in LLVM's tests, a file need have no check.
    pub runs_llc: bool,
    /// The default of FileCheck's `--dump-input` is `fail`.
    pub dumps_input: bool,
    /// The words that `wavelift` stands for, unless it is the running program.
    pub restart: &'a [OsString],
}

pub struct Shell<'a> {
    folder: &'a Path,
    /// What `%s` stands for.
    file_name: String,
    scratch: TempDir,
    settings: Settings<'a>,
    has_checked: bool,
    /// While blessing, what each FileCheck was given.
    pub checked: Vec<Checked>,
}

impl<'a> Shell<'a> {
    pub fn new(path: &'a Path, settings: Settings<'a>) -> Result<Self, String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Shell {
            folder: path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")),
            // A program would take a leading dash for an option.
            file_name: if name.starts_with('-') { format!("./{name}") } else { name.into_owned() },
            scratch: TempDir::new().map_err(|error| format!("cannot make a temporary folder: {error}"))?,
            settings,
            has_checked: false,
            checked: Vec::new(),
        })
    }

    /// Runs the lines up to the first that fails.
    pub fn run(&mut self, lines: &[RunLine]) -> Result<Status, String> {
        let locate = |line: &RunLine, cause| format!("line {}: RUN: {}\n{cause}", line.line, line.text);
        // Nothing runs unless every line is understood.
        let parse =
            |line: &RunLine| syntax::parse(&line.text, &|word| self.expand(word)).map_err(|cause| locate(line, cause));
        let parsed: Vec<_> = lines.iter().map(parse).collect::<Result<_, _>>()?;
        for (line, lists) in lines.iter().zip(parsed) {
            if let Status::Failed(cause) = self.line(&lists).map_err(|cause| locate(line, cause))? {
                return Ok(Status::Failed(locate(line, cause)));
            }
        }
        if !self.has_checked && !self.settings.runs_llc {
            return Err("it checks nothing: no RUN line calls FileCheck or diff".to_owned());
        }
        Ok(Status::Succeeded)
    }

    fn expand(&self, word: &str) -> String {
        let mut parts = word.split('%');
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        while let Some(part) = parts.next() {
            expanded += &match part.split_at_checked(1) {
                Some(("s", rest)) => format!("{}{rest}", self.file_name),
                Some(("S" | "p", rest)) => format!(".{rest}"),
                Some(("t", rest)) => format!("{}{rest}", self.scratch.path().join("t").display()),
                _ if part.is_empty() => format!("%{}", parts.next().unwrap_or_default()),
                _ => format!("%{part}"),
            };
        }
        expanded
    }

    /// As in a shell, a failure before `;` is ignored. The exception is a list that has a check, so that no failed
    /// check goes unnoticed.
    fn line(&mut self, lists: &[List]) -> Result<Status, String> {
        for (index, list) in lists.iter().enumerate() {
            let has_checks = list.iter().flat_map(|pipeline| &pipeline.commands).any(Command::is_check);
            match self.list(list)? {
                Status::Failed(cause) if has_checks || index + 1 == lists.len() => return Ok(Status::Failed(cause)),
                Status::Failed(_) | Status::Succeeded => {}
            }
        }
        Ok(Status::Succeeded)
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
            self.has_checked |= command.is_check();
            let own = match command.words[0].as_str() {
                _ if command.is_filecheck() => self.check(command, &mut streams)?,
                "count" if self.settings.runs_llc => count(command, &mut streams)?,
                _ => self.spawn(command, &streams)?,
            };
            piped = streams.piped().map_err(cannot_run)?;
            if !has_failed {
                status = own;
            }
        }
        Ok(status)
    }

    fn check(&mut self, command: &Command, streams: &mut Streams) -> Result<Status, String> {
        let mut check = FileCheck::new(&command.words)?;
        check.dump_input = check.dump_input.or(self.settings.dumps_input.then_some(DumpInput::Fail));
        let mut piped = Vec::new();
        streams.input.read_to_end(&mut piped).map_err(|error| cannot_run(command, &error))?;
        let output = check.input(self.folder, &piped)?;
        if self.settings.is_blessing {
            self.checked.push(check.for_blessing(output, command.must_fail));
            return Ok(Status::Succeeded);
        }
        Ok(match check.run(self.folder, &output)? {
            Verdict::Holds if command.must_fail => Status::Failed("the checks hold, and they should not".to_owned()),
            Verdict::Holds => {
                if check.dump_input == Some(DumpInput::Always) {
                    streams.error.write_all(output.as_bytes()).map_err(|error| cannot_run(command, &error))?;
                }
                Status::Succeeded
            }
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
            let mut said = said.unwrap_or_default();
            // `diff` prints the difference as its output.
            if command.is_check() && !command.redirections.iter().any(is_joined) {
                said.extend(streams.piped().unwrap_or_default());
            }
            format!("{} {problem} ({exit})\n{}", command.words[0], String::from_utf8_lossy(&said))
        };
        match exit.code() {
            None | Some(PANICKED) => Err(describe("crashed")),
            Some(0) if command.must_fail => Ok(Status::Failed(describe("succeeded, and it should not"))),
            Some(code) if code != 0 && !command.must_fail => Ok(Status::Failed(describe("failed"))),
            Some(_) => Ok(Status::Succeeded),
        }
    }

    fn execute(&self, words: &[String], streams: &Streams) -> io::Result<process::ExitStatus> {
        let is_llc = words[0] == "llc" && self.settings.runs_llc;
        let (program, leading) = match self.settings.restart {
            _ if words[0] != "wavelift" && !is_llc => (PathBuf::from(&words[0]), &[][..]),
            [program, leading @ ..] => (PathBuf::from(program), leading),
            [] => (std::env::current_exe()?, &[][..]),
        };
        process::Command::new(program)
            .args(leading)
            .args(if is_llc { &["compile", "--as-llc"][..] } else { &[] })
            .args(&words[1..])
            .current_dir(self.folder)
            .stdin(streams.input.try_clone()?)
            .stdout(streams.output.try_clone()?)
            .stderr(streams.error.try_clone()?)
            .status()
    }
}

/// LLVM's `count N`, which holds if its input has N lines.
fn count(command: &Command, streams: &mut Streams) -> Result<Status, String> {
    let [_, expected] = &command.words[..] else { return Err("count takes one number".to_owned()) };
    let expected: usize = expected.parse().map_err(|_| "count takes one number")?;
    let mut input = Vec::new();
    streams.input.read_to_end(&mut input).map_err(|error| cannot_run(command, &error))?;
    let lines = input.iter().filter(|&&byte| byte == b'\n').count();
    let holds = (lines == expected) != command.must_fail;
    Ok(if holds { Status::Succeeded } else { Status::Failed(format!("count was given {lines} lines")) })
}

fn cannot_run(command: &Command, error: &io::Error) -> String {
    format!("cannot run {}: {error}", command.words[0])
}
