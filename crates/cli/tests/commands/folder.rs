//! A temporary folder to run the command in. Arguments are split as a shell splits them.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    /// With this as `k.ll`.
    pub fn with(source: impl AsRef<[u8]>) -> Folder {
        let folder = Folder::empty();
        folder.write("k.ll", source);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wavelift"));
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.0);
        command
    }

    /// Runs a line of `sh`, in which `wavelift` is the command under test. Gives the status and standard error.
    pub fn shell(&self, line: &str) -> (i32, String) {
        let script = format!("wavelift() {{ \"$0\" \"$@\"; }}; {line}");
        let mut shell = Command::new("sh");
        let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_wavelift")]).current_dir(&self.0).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    /// What the folder holds, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn output(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// The exit status, and standard output followed by standard error.
    pub fn says(&self, arguments: &str) -> (i32, String) {
        let output = self.output(arguments);
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> Output {
        let output = self.output(arguments);
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        output
    }

    /// The output of a command that succeeds with no warning and no progress bar.
    #[track_caller]
    pub fn prints(&self, arguments: &str) -> String {
        let output = self.succeeds(arguments);
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{arguments}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// The status and the message of a command that prints nothing else.
    #[track_caller]
    pub fn fails(&self, arguments: &str) -> (i32, String) {
        let output = self.output(arguments);
        assert!(!output.status.success() && output.stdout.is_empty(), "{arguments}");
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    /// The exit status when no one reads standard output.
    pub fn status_on_closed_pipe(&self, arguments: &str) -> i32 {
        let (_, closed) = std::io::pipe().unwrap();
        let output = self.command(arguments).stdout(closed).output().unwrap();
        assert!(output.stderr.is_empty() || !output.status.success(), "{arguments}: {output:?}");
        output.status.code().unwrap()
    }
}
