//! Reads and writes the files that a command names. `-` is standard input or output.
//!
//! A command names each [`Output`] and calls [`check_distinct`] before it starts work, and ends with one [`write_all`].

mod output;
mod platform;
mod staged;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use wavelift::Source;

pub use self::output::{Output, check_distinct, write_all};
use crate::Failure;

/// More than any IR module or code object that is accepted.
const MAX_INPUT_BYTES: u64 = 1 << 30;

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The name of an input in messages.
pub fn name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let read = if is_standard_stream(path) {
        read_limited(io::stdin(), 0)
    } else {
        File::open(path).and_then(|file| read_limited(&file, file.metadata()?.len()))
    };
    read.map_err(|error| Failure::refused(format!("cannot read {}: {error}", name(path))))
}

/// Reads the inputs that are to be linked.
pub fn read_sources(paths: &[PathBuf]) -> Result<Vec<Source>, Failure> {
    check_one_standard_input(paths)?;
    paths.iter().map(|path| Ok(Source::new(name(path), read(path)?))).collect()
}

pub fn check_one_standard_input<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Failure> {
    match paths.into_iter().filter(|path| is_standard_stream(path)).count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::wrong_call("only one of the inputs can be standard input")),
    }
}

fn read_limited(input: impl Read, known_size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("it is larger than 1 GiB");
    if known_size > MAX_INPUT_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(known_size as usize + 1);
    if input.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_INPUT_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

pub fn print(bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()).map_err(Failure::printing)
}
