//! Reads and writes the files that a command names. `-` is standard input or output.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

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

/// Refuses an output that would take an input's place, under whatever name.
pub fn check_apart(input: &Path, output: &Path) -> Result<(), Failure> {
    let file = |path: &Path| fs::canonicalize(path).ok().filter(|file| !is_standard_stream(path) && file.is_file());
    match file(output) {
        Some(target) if file(input).as_ref() == Some(&target) => {
            Err(Failure::wrong_call(format!("writing {} would overwrite the input", output.display())))
        }
        _ => Ok(()),
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    if is_standard_stream(path) { print(bytes) } else { save(path, bytes).map_err(Failure::refused) }
}

/// Writes a whole file, or leaves it as it was.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let written = match fs::symlink_metadata(path) {
        // A link such as /dev/stdout stands for an open file, which its owner goes on using.
        Ok(link) if link.is_symlink() && path.is_file() && !path.starts_with("/dev") => {
            fs::canonicalize(path).and_then(|file| replace(&file, bytes))
        }
        // A device or a pipe must stay what it is.
        Ok(existing) if !existing.is_file() => fs::write(path, bytes),
        _ => replace(path, bytes),
    };
    written.map_err(|error| format!("cannot write {}: {error}", path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Opened by hand, so that it gets the permissions of an ordinary new file and errors name no temporary one.
    let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |name| File::create_new(name))?;
    file.as_file_mut().write_all(bytes)?;
    // Renaming over a file makes ext4 start writing the new one to disk, which takes as long as compiling a kernel.
    // If the old one cannot be removed, the rename says why.
    let _ = fs::remove_file(path);
    file.persist(path)?;
    Ok(())
}
