//! The files that a module was linked from.
//!
//! The lines of a linked module are numbered through its files as if they were one text, so that a line alone places
//! anything, in every later representation too. This table turns such a line back into a file and a line of it.

use crate::Position;

/// One input of a link.
#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    /// The lines of all the files before it.
    pub lines_before: u32,
    /// Its own `target triple`, and where that is.
    pub triple: Option<(String, Position)>,
}

/// In the order of the link. A module that was not linked has none.
#[derive(Clone, Debug, Default)]
pub struct Files(pub(crate) Vec<File>);

impl Files {
    pub fn all(&self) -> &[File] {
        &self.0
    }

    pub fn is_linked(&self) -> bool {
        !self.0.is_empty()
    }

    /// The index of the file that has a line of the module, and the line's number there. Without files, that is 0 and
    /// the line itself.
    pub fn locate(&self, line: u32) -> (usize, u32) {
        match self.0.partition_point(|file| file.lines_before < line).checked_sub(1) {
            Some(index) => (index, line - self.0[index].lines_before),
            None => (0, line),
        }
    }

    /// `name:line`, for a message that names a second place. Absent unless the module was linked.
    pub fn place(&self, position: Position) -> Option<String> {
        let (index, line) = self.locate(position.line);
        Some(format!("{}:{line}", self.0.get(index)?.name))
    }
}
