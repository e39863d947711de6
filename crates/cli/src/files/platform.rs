//! What writing files needs beyond the portable part of the standard library.

pub use system::{FileId, copy_owner, duplicate, has_hard_links};

/// Gives each of two files the other's name, in one step.
#[cfg(any(target_os = "linux", target_os = "macos"))]
pub fn exchange(first: &std::path::Path, second: &std::path::Path) -> std::io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, first, CWD, second, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn exchange(_: &std::path::Path, _: &std::path::Path) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}

#[cfg(unix)]
mod system {
    use std::fs::{self, File, Metadata};
    use std::io;
    use std::os::unix::fs::{MetadataExt, fchown};
    use std::path::Path;

    use filedescriptor::FileDescriptor;

    /// What is the same for all names of a regular file.
    #[derive(PartialEq, Eq)]
    pub struct FileId {
        device: u64,
        inode: u64,
    }

    impl FileId {
        pub fn of(path: &Path) -> Option<FileId> {
            let file = fs::metadata(path).ok().filter(Metadata::is_file)?;
            Some(FileId { device: file.dev(), inode: file.ino() })
        }
    }

    pub fn has_hard_links(file: &Metadata) -> bool {
        file.nlink() > 1
    }

    pub fn copy_owner(from: &Metadata, to: &File) -> io::Result<()> {
        let own = to.metadata()?;
        let changed = |old: u32, new: u32| (old != new).then_some(old);
        match (changed(from.uid(), own.uid()), changed(from.gid(), own.gid())) {
            (None, None) => Ok(()),
            (user, group) => fchown(to, user, group),
        }
    }

    /// The result shares the descriptor's position, which opening `/dev/fd/N` on Linux would not.
    pub fn duplicate(descriptor: i32) -> io::Result<File> {
        FileDescriptor::dup(&descriptor).and_then(|copy| copy.as_file()).map_err(io::Error::other)
    }
}

/// Elsewhere the standard library shows no hard links, owners or numbered descriptors.
#[cfg(not(unix))]
mod system {
    use std::fs::{self, File, Metadata};
    use std::io;
    use std::path::{Path, PathBuf};

    #[derive(PartialEq, Eq)]
    pub struct FileId(PathBuf);

    impl FileId {
        pub fn of(path: &Path) -> Option<FileId> {
            fs::canonicalize(path).ok().filter(|file| file.is_file()).map(FileId)
        }
    }

    pub fn has_hard_links(_: &Metadata) -> bool {
        false
    }

    pub fn copy_owner(_: &Metadata, _: &File) -> io::Result<()> {
        Ok(())
    }

    pub fn duplicate(_: i32) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
