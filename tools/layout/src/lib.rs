//! Finds cycles among the source files of a crate.
//!
//! A file uses another if it imports or names something that the other defines, or calls one of its methods on `self`
//! or through the type's name. A re-export is followed to the definition, and is no use itself. Modules under
//! `#[cfg(test)]` are left out. Method calls on other values are not seen, as that would take type inference.

mod graph;
mod modules;
mod uses;

use std::path::Path;

pub use graph::Cycle;

/// A shortest cycle among the files of the crate with this root file, if there is any.
pub fn find_cycle(root: &Path) -> Result<Option<Cycle>, String> {
    let modules = modules::Modules::read(root)?;
    Ok(uses::collect(&modules).shortest_cycle())
}
