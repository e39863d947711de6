//! A file to link.

use std::fmt;
use std::sync::{Arc, OnceLock};

use wavelift_ir as ir;

/// LLVM IR text with a name, for [`compile_linked`](crate::compile_linked) and [`Module::link`](crate::Module::link).
///
/// The first link that uses it finds where its symbols are, and later ones read only those that they need. So keep the
/// `Source` of a library for as long as there are kernels to compile. A clone is cheap, and shares that work.
#[derive(Clone)]
pub struct Source(Arc<Contents>);

struct Contents {
    name: String,
    text: Vec<u8>,
    index: OnceLock<Result<ir::Index, ir::Error>>,
}

impl Source {
    /// Errors and warnings give `name` as their [`file`](crate::Diagnostic::file). The text is not checked yet.
    pub fn new(name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        Self(Arc::new(Contents { name: name.into(), text: text.into(), index: OnceLock::new() }))
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The text that it was given.
    pub fn text(&self) -> &[u8] {
        &self.0.text
    }

    /// The lines of an error are the file's own.
    pub(crate) fn scanned(&self) -> Result<ir::Input<'_>, ir::Error> {
        let index = self.0.index.get_or_init(|| ir::Index::scan(self.text()));
        Ok(ir::Input { name: self.name(), source: self.text(), index: index.as_ref().map_err(ir::Error::clone)? })
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name()).finish_non_exhaustive()
    }
}
