//! New contents for one regular file, made ready first and put in place later, in a step that can be undone.
//!
//! The file keeps its mode, its owner and its other names. Dropping a [`Staged`] leaves no temporary file.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;

use tempfile::TempPath;

use super::platform;

pub enum Staged<'a> {
    Replacement(Replacement<'a>),
    /// For a file that must be written in place: it has hard links, or a new file could not get its owner or mode.
    Rewrite(Rewrite<'a>),
}

/// A new file that waits beside its place, under a temporary name.
pub struct Replacement<'a> {
    place: &'a Path,
    temporary: TempPath,
    has_old: bool,
    progress: Progress,
}

enum Progress {
    Waiting,
    /// The old file has the temporary name.
    Exchanged,
    /// The old file, if there was one, is gone.
    Renamed,
}

/// Bytes to write over a file, and those that it had.
pub struct Rewrite<'a> {
    file: File,
    old: Vec<u8>,
    new: &'a [u8],
    is_started: bool,
}

impl<'a> Staged<'a> {
    /// `place` is absolute, and is not a symbolic link.
    pub fn new(place: &'a Path, bytes: &'a [u8]) -> io::Result<Self> {
        // Opening the file checks that it is writable, which a rename would not.
        let old = match File::options().write(true).open(place) {
            Ok(file) => Some(file.metadata()?),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let rewrite = || Rewrite::new(place, bytes).map(Staged::Rewrite);
        if old.as_ref().is_some_and(platform::has_hard_links) {
            return rewrite();
        }
        match Replacement::new(place, old.as_ref(), bytes) {
            Err(error) if old.is_some() && forbids_replacement(&error) => rewrite(),
            replacement => replacement.map(Staged::Replacement),
        }
    }

    pub fn commit(&mut self) -> io::Result<()> {
        match self {
            Staged::Replacement(replacement) => replacement.commit(),
            Staged::Rewrite(rewrite) => {
                rewrite.is_started = true;
                overwrite(&mut rewrite.file, rewrite.new)
            }
        }
    }

    /// Takes back whatever [`commit`](Self::commit) did, whether or not it succeeded.
    pub fn undo(&mut self) -> io::Result<()> {
        match self {
            Staged::Replacement(replacement) => replacement.undo(),
            Staged::Rewrite(rewrite) if rewrite.is_started => overwrite(&mut rewrite.file, &rewrite.old),
            Staged::Rewrite(_) => Ok(()),
        }
    }
}

impl<'a> Replacement<'a> {
    fn new(place: &'a Path, old: Option<&fs::Metadata>, bytes: &[u8]) -> io::Result<Self> {
        // Opened by hand, so that it gets the mode of an ordinary new file and errors name no temporary one.
        let folder = place.parent().unwrap_or(place);
        let (mut file, temporary) =
            tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?.into_parts();
        if let Some(old) = old {
            platform::copy_owner(old, &file)?;
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        Ok(Replacement { place, temporary, has_old: old.is_some(), progress: Progress::Waiting })
    }

    fn commit(&mut self) -> io::Result<()> {
        // An exchange keeps the old file for `undo`. It also avoids the write to disk that ext4 starts on a rename
        // over a file, which takes as long as compiling a kernel. Not every file system has it.
        if self.has_old && platform::exchange(&self.temporary, self.place).is_ok() {
            self.progress = Progress::Exchanged;
        } else {
            fs::rename(&self.temporary, self.place)?;
            self.temporary.disable_cleanup(true);
            self.progress = Progress::Renamed;
        }
        Ok(())
    }

    fn undo(&mut self) -> io::Result<()> {
        match self.progress {
            Progress::Waiting => Ok(()),
            Progress::Exchanged => {
                self.temporary.disable_cleanup(true);
                let say_where = |error| io::Error::other(format!("{error}; it is now {}", self.temporary.display()));
                fs::rename(&self.temporary, self.place).map_err(say_where)
            }
            Progress::Renamed if self.has_old => Err(io::Error::other("it has its new contents already")),
            Progress::Renamed => fs::remove_file(self.place),
        }
    }
}

impl<'a> Rewrite<'a> {
    fn new(place: &Path, new: &'a [u8]) -> io::Result<Self> {
        let mut file = File::options().read(true).write(true).open(place)?;
        let mut old = Vec::new();
        file.read_to_end(&mut old)?;
        Ok(Rewrite { file, old, new, is_started: false })
    }
}

/// Whether the error says that the folder takes no new file, or that a new one cannot have the old one's owner or mode.
/// `InvalidInput` is what a container gives for an owner that it does not know.
fn forbids_replacement(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::InvalidInput | ErrorKind::Unsupported)
}

/// Truncates only after writing, so that the old contents still fit if the disk fills up.
fn overwrite(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)
}
