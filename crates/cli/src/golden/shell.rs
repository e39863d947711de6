//! Runs the commands of one golden file, in its folder. `FileCheck` is built in, and `wavelift` is this program.
//!
//! The commands of a pipeline run one after another, joined by temporary files. Any of them can fail it.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process;

use tempfile::TempDir;

use super::filecheck::{FileCheck, Verdict};
use super::script::{self, Command, Errors};

/// The status of a Rust program that panics.
const PANICKED: i32 = 101;

pub struct Shell<'a> {
    folder: &'a Path,
    file_name: String,
    scratch: TempDir,
    blessing: bool,
    checked: bool,
    /// While blessing, each full output with the prefix of its checks.
    outputs: Vec<(String, String)>,
}

impl<'a> Shell<'a> {
    pub fn new(path: &'a Path, blessing: bool) -> Result<Self, String> {
        Ok(Shell {
            folder: path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")),
            file_name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            scratch: TempDir::new().map_err(|error| format!("cannot make a temporary folder: {error}"))?,
            blessing,
            checked: false,
            outputs: Vec::new(),
        })
    }

    /// Runs every `RUN:` line, and returns the outputs that are to be blessed.
    pub fn run(mut self, text: &str) -> Result<Vec<(String, String)>, String> {
        for line in script::run_lines(text)? {
            let pipelines = line.pipelines(|word| self.expand(word));
            let ran = pipelines.and_then(|pipelines| pipelines.iter().try_for_each(|pipeline| self.pipeline(pipeline)));
            ran.map_err(|cause| format!("line {}: RUN: {}\n{cause}", line.line, line.text))?;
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

    fn pipeline(&mut self, commands: &[Command]) -> Result<(), String> {
        let mut piped = Vec::new();
        for command in commands {
            let program = &command.words[0];
            if let Some(name) = &command.stdin {
                piped = fs::read(self.folder.join(name)).map_err(|error| format!("cannot read {name}: {error}"))?;
            }
            piped = match program.as_str() {
                "FileCheck" => self.check(command, &piped).map(|()| Vec::new())?,
                _ => self.spawn(command, &piped).map_err(|error| format!("cannot run {program}: {error}"))??,
            };
        }
        Ok(())
    }

    fn check(&mut self, command: &Command, piped: &[u8]) -> Result<(), String> {
        let check = FileCheck::new(&command.words)?;
        let output = check.input(self.folder, piped)?;
        self.checked = true;
        if self.blessing {
            self.outputs
                .extend(check.full_output_prefix().filter(|_| !command.must_fail).map(|prefix| (prefix, output)));
            return Ok(());
        }
        match (check.run(self.folder, &output)?, command.must_fail) {
            (Verdict::Holds, true) => Err("the checks hold, and they should not".to_owned()),
            (Verdict::Fails(report), false) => Err(report),
            _ => Ok(()),
        }
    }

    /// Gives what the command pipes on, or why its exit fails the test.
    fn spawn(&self, command: &Command, piped: &[u8]) -> io::Result<Result<Vec<u8>, String>> {
        let temporary = || tempfile::tempfile_in(self.scratch.path());
        let create = |name: &String| File::create(self.folder.join(name));
        let (mut stdin, pipe, kept) = (temporary()?, temporary()?, temporary()?);
        stdin.write_all(piped)?;
        stdin.rewind()?;
        let stdout = command.stdout.as_ref().map_or_else(|| pipe.try_clone(), create)?;
        let stderr = match &command.stderr {
            Errors::Kept => kept.try_clone()?,
            Errors::Joined(None) => pipe.try_clone()?,
            Errors::Joined(Some(_)) => stdout.try_clone()?,
            Errors::File(name) => create(name)?,
        };
        let name = &command.words[0];
        let program = if name == "wavelift" { std::env::current_exe()? } else { PathBuf::from(name) };
        let mut process = process::Command::new(program);
        let status = process
            .args(&command.words[1..])
            .current_dir(self.folder)
            .stdin(stdin)
            .stdout(stdout)
            .stderr(stderr)
            .status()?;

        let (printed, mut said) = (contents(pipe)?, contents(kept)?);
        let problem = match status.code() {
            None | Some(PANICKED) => "crashed",
            Some(0) if command.must_fail => "succeeded, and it should not",
            Some(code) if code != 0 && !command.must_fail => "failed",
            Some(_) => return Ok(Ok(printed)),
        };
        if matches!(command.stderr, Errors::Joined(None)) {
            said = printed;
        }
        Ok(Err(format!("{name} {problem} ({status})\n{}", String::from_utf8_lossy(&said))))
    }
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
