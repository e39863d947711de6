//! The standard input, output and error of one command of a RUN line. Temporary files stand in for pipes.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use super::lexer::{Stream, unsupported};
use super::syntax::Redirection;
use crate::files::Output;

pub struct Streams {
    pub input: File,
    pub output: File,
    pub error: File,
    /// What the next command reads.
    pipe: File,
    /// Standard error, unless that is redirected.
    messages: File,
}

impl Streams {
    /// Without redirections. `piped` is what the command before it printed.
    pub fn new(scratch: &Path, piped: &[u8]) -> io::Result<Streams> {
        let mut input = tempfile::tempfile_in(scratch)?;
        input.write_all(piped)?;
        input.rewind()?;
        let pipe = tempfile::tempfile_in(scratch)?;
        let messages = tempfile::tempfile_in(scratch)?;
        Ok(Streams { input, output: pipe.try_clone()?, error: messages.try_clone()?, pipe, messages })
    }

    /// Names are relative to `folder`. Writing to the golden file `test` is refused.
    pub fn redirect(&mut self, redirection: &Redirection, folder: &Path, test: &Path) -> Result<(), String> {
        match redirection {
            Redirection::Input(name) => {
                self.input = File::open(folder.join(name)).map_err(|error| format!("cannot read {name}: {error}"))?;
            }
            Redirection::Duplicate { stream, to } => *self.file(*stream) = self.duplicate(*to)?,
            Redirection::File { stream, name, appends } => {
                let output = Output::new(&folder.join(name)).map_err(|failure| failure.to_string())?;
                *self.file(*stream) = match output.descriptor() {
                    // `/dev/stdout` means the command's, and not that of this process.
                    Some(number) => self.duplicate(Stream::numbered(&number.to_string()).ok_or(unsupported(name))?)?,
                    None if output.is_input(test) => return Err(format!("writing {name} would overwrite the test")),
                    None => open(output.path(), *appends).map_err(|error| format!("cannot write {name}: {error}"))?,
                };
            }
        }
        Ok(())
    }

    fn file(&mut self, stream: Stream) -> &mut File {
        match stream {
            Stream::Output => &mut self.output,
            Stream::Error => &mut self.error,
        }
    }

    fn duplicate(&mut self, stream: Stream) -> Result<File, String> {
        self.file(stream).try_clone().map_err(|error| format!("cannot redirect: {error}"))
    }

    pub fn piped(&self) -> io::Result<Vec<u8>> {
        contents(&self.pipe)
    }

    pub fn messages(&self) -> io::Result<Vec<u8>> {
        contents(&self.messages)
    }
}

fn open(path: &Path, appends: bool) -> io::Result<File> {
    if appends { File::options().create(true).append(true).open(path) } else { File::create(path) }
}

fn contents(mut file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
