//! Where a command's results go, and writing them so that no file is lost.
//!
//! A regular file gets its new contents whole or keeps its old ones, and so do all the files of one command together.
//! Links, devices, pipes and open descriptors stay what they are.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::platform::{self, FileId};
use super::staged::Staged;
use super::{is_standard_stream, print};
use crate::Failure;

const STANDARD_OUTPUT: i32 = 1;
/// As many as Linux follows.
const MAX_SYMLINKS: usize = 40;

pub struct Output {
    /// As the user wrote it.
    path: PathBuf,
    destination: Destination,
}

enum Destination {
    /// A file descriptor of this process, named as `-`, `/dev/stderr` or `/dev/fd/3`. It is written where it stands.
    Descriptor(i32),
    /// A device, a pipe, or a descriptor of another process.
    Stream,
    /// A regular file, or the place for a new one. The path has no links in it.
    File(PathBuf),
}

impl Destination {
    /// Follows symbolic links one at a time, because resolving `/dev/fd/3` at once would give an ordinary file.
    fn of(path: &Path) -> io::Result<Destination> {
        if is_standard_stream(path) {
            return Ok(Destination::Descriptor(STANDARD_OUTPUT));
        }
        let mut path = path.to_owned();
        for _ in 0..MAX_SYMLINKS {
            // A path that ends in a slash names a folder, but `file_name` ignores the slash.
            let spelling = path.as_os_str().as_encoded_bytes();
            let name = path.file_name().filter(|name| spelling.ends_with(name.as_encoded_bytes()));
            let name = name.ok_or(ErrorKind::IsADirectory)?;
            let folder = fs::canonicalize(Path::new(".").join(path.with_file_name("")))?;
            let place = folder.join(name);
            if let Some(is_own) = lists_own_descriptors(&folder) {
                // A closed descriptor is refused, since this process could reuse its number for another file.
                fs::symlink_metadata(&place)?;
                let number = name.to_str().and_then(|name| name.parse().ok()).filter(|_| is_own);
                return Ok(number.map_or(Destination::Stream, Destination::Descriptor));
            }
            match fs::symlink_metadata(&place) {
                Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&place)?),
                Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
                Ok(found) if !found.is_file() => return Ok(Destination::Stream),
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => return Ok(Destination::File(place)),
            }
        }
        Err(io::Error::other("its symbolic links form a loop"))
    }
}

/// If the folder lists the descriptors of a process, whether that is this one.
fn lists_own_descriptors(folder: &Path) -> Option<bool> {
    if folder == Path::new("/dev/fd") {
        return Some(true);
    }
    let is_listing = folder.starts_with("/proc") && folder.ends_with("fd");
    is_listing.then(|| fs::canonicalize("/proc/self").is_ok_and(|own| folder.starts_with(own)))
}

impl Output {
    /// Finds out what the path leads to, and changes nothing there.
    pub fn new(path: &Path) -> Result<Output, Failure> {
        let destination = Destination::of(path).map_err(|error| cannot_write(path, &error))?;
        Ok(Output { path: path.to_owned(), destination })
    }

    pub fn standard() -> Output {
        Output { path: "-".into(), destination: Destination::Descriptor(STANDARD_OUTPUT) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The number of the open descriptor that it names, if it names one.
    pub fn descriptor(&self) -> Option<i32> {
        match self.destination {
            Destination::Descriptor(number) => Some(number),
            Destination::Stream | Destination::File(_) => None,
        }
    }

    pub fn is_terminal(&self) -> bool {
        match self.descriptor() {
            Some(STANDARD_OUTPUT) => io::stdout().is_terminal(),
            Some(number) => platform::duplicate(number).is_ok_and(|file| file.is_terminal()),
            None => false,
        }
    }

    /// Whether it is a regular file, whose contents a write replaces. A write to any other output appends.
    pub fn replaces(&self) -> bool {
        matches!(self.destination, Destination::File(_))
    }

    /// Whether it leads to the same regular file as an input, under whatever name.
    pub fn is_input(&self, input: &Path) -> bool {
        let input = if is_standard_stream(input) { Path::new("/dev/stdin") } else { input };
        self.existing_file().is_some_and(|own| FileId::of(input) == Some(own))
    }

    /// Refuses to change an input.
    pub fn check_not_input(&self, input: &Path) -> Result<(), Failure> {
        if self.is_input(input) {
            return Err(Failure::wrong_call(format!("writing {} would overwrite the input", self.name())));
        }
        Ok(())
    }

    fn existing_file(&self) -> Option<FileId> {
        FileId::of(if is_standard_stream(&self.path) { Path::new("/dev/stdout") } else { &self.path })
    }

    /// Whether writing both would lose one. Two streams never collide, since the second is appended to the first.
    fn collides_with(&self, other: &Output) -> bool {
        match (&self.destination, &other.destination) {
            (Destination::File(own), Destination::File(theirs)) if own == theirs => true,
            _ if !self.replaces() && !other.replaces() => false,
            _ => self.existing_file().is_some_and(|own| other.existing_file() == Some(own)),
        }
    }

    fn name(&self) -> String {
        if is_standard_stream(&self.path) { "standard output".to_owned() } else { self.path.display().to_string() }
    }

    fn send(&self, bytes: &[u8]) -> Result<(), Failure> {
        let stream = match self.descriptor() {
            Some(STANDARD_OUTPUT) => return print(bytes),
            Some(number) => platform::duplicate(number),
            None => File::options().append(true).open(&self.path),
        };
        stream.and_then(|mut stream| stream.write_all(bytes)).map_err(|error| cannot_write(&self.path, &error))
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::refused(format!("cannot write {}: {error}", path.display()))
}

/// Refuses outputs of which one is the same file as an input, or as another.
pub fn check_distinct(inputs: &[&Path], outputs: &[&Output]) -> Result<(), Failure> {
    for (index, output) in outputs.iter().enumerate() {
        inputs.iter().try_for_each(|input| output.check_not_input(input))?;
        if let Some(earlier) = outputs[..index].iter().find(|earlier| earlier.collides_with(output)) {
            let message = format!("two outputs would go to the same file: {} and {}", earlier.name(), output.name());
            return Err(Failure::wrong_call(message));
        }
    }
    Ok(())
}

/// Writes every output. If one fails, no regular file changes. A closed standard output does not count as failing.
pub fn write_all(outputs: &[(&Output, impl AsRef<[u8]>)]) -> Result<(), Failure> {
    let mut files = Vec::new();
    for (output, bytes) in outputs {
        if let Destination::File(place) = &output.destination {
            let staged = Staged::new(place, bytes.as_ref()).map_err(|error| cannot_write(&output.path, &error))?;
            files.push((output.path(), staged));
        }
    }
    // A write to a stream cannot be undone, so files are committed only after every stream has been written.
    let mut outcome = Ok(());
    for (output, bytes) in outputs.iter().filter(|(output, _)| !output.replaces()) {
        match output.send(bytes.as_ref()) {
            Err(failure) if failure.is_closed_pipe() => outcome = Err(failure),
            sent => sent?,
        }
    }
    commit(&mut files).and(outcome)
}

fn commit(files: &mut [(&Path, Staged)]) -> Result<(), Failure> {
    for index in 0..files.len() {
        let (path, staged) = &mut files[index];
        let Err(error) = staged.commit() else { continue };
        let mut failure = cannot_write(path, &error);
        for (path, staged) in &mut files[..=index] {
            if let Err(error) = staged.undo() {
                failure = failure.and(format!("cannot restore {}: {error}", path.display()));
            }
        }
        return Err(failure);
    }
    Ok(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_failed_rename_takes_back_the_files_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["old", "new", "linked", "inner/last"].map(|name| folder.path().join(name));
        let [old, new, linked, last] = &paths;
        fs::create_dir(folder.path().join("inner")).unwrap();
        for path in [old, linked, last] {
            fs::write(path, "what was there").unwrap();
        }
        fs::hard_link(linked, folder.path().join("link")).unwrap();
        let mut files = paths.each_ref().map(|path| (path.as_path(), Staged::new(path, b"result").unwrap()));

        // Without its temporary file, the last rename fails.
        let entries = fs::read_dir(folder.path().join("inner")).unwrap().map(|entry| entry.unwrap().path());
        entries.filter(|path| path != last).for_each(|path| fs::remove_file(path).unwrap());
        assert!(commit(&mut files).unwrap_err().to_string().contains("cannot write"));
        drop(files);

        for path in [old, linked, last] {
            assert_eq!(fs::read_to_string(path).unwrap(), "what was there");
        }
        assert!(!new.exists());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
    }
}
