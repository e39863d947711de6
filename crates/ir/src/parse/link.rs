//! Links several files into one module, by the rules of `llvm-link`.
//!
//! Each file comes with its [`Index`]. From those alone, `resolve` chooses the definition of each name. The link then
//! starts at the kernels, the shaders and the variables that the host can see, and parses each symbol that they
//! reach straight into the one module, so nothing is copied or renumbered. The functions and aliases that the
//! first file exports come next. The rest of the text is never read.
//!
//! The result is verified. Its kernels and shaders are in the order of the files, its symbols have distinct names, and
//! its lines are numbered as [`Files`] describes. Whether the files' triples and processors agree is left to the caller.

mod inputs;
mod load;
mod properties;
mod reader;
mod resolve;
mod shape;

pub use self::inputs::Input;
use self::inputs::Inputs;
pub(super) use self::inputs::PlacedFile;
use self::load::Exports;
use self::reader::Reader;
use self::resolve::Resolution;
use super::{Rejection, Result};
use crate::{Files, Module, Warning, verify};

/// `keep` names functions to include although nothing calls them. The table of files places the lines of an error too.
pub fn link(inputs: &[Input], keep: &[&str]) -> (std::result::Result<Module, Box<Rejection>>, Files) {
    let inputs = match Inputs::new(inputs) {
        Ok(inputs) => inputs,
        Err(error) => return (Err(error.into()), Files::default()),
    };
    let linked = verified_module(&inputs, keep, Exports::Kept).or_else(|rejection| {
        // A fault that no kernel reaches must not fail the link.
        let mut module = verified_module(&inputs, keep, Exports::Dropped)?;
        let message = format!("functions that no kernel or shader uses are left out: {}", rejection.error.message());
        module.warnings.push(Warning { position: rejection.error.position(), message });
        module.warnings.sort_by_key(|warning| warning.position);
        Ok(module)
    });
    (linked, inputs.files)
}

fn verified_module(inputs: &Inputs, keep: &[&str], exports: Exports) -> std::result::Result<Module, Box<Rejection>> {
    let mut reader = Reader::new(inputs);
    let outcome = read_module(&mut reader, keep, exports);
    reader.into_refusals().conclude(outcome.and_then(|module| verify(&module).map(|()| module)))
}

fn read_module(reader: &mut Reader, keep: &[&str], exports: Exports) -> Result<Module> {
    let inputs = reader.inputs;
    let resolution = Resolution::new(inputs)?;
    properties::read_flags(reader)?;
    load::load(reader, &resolution, keep, exports)?;
    reader.parser.resolve_symbols()?;
    for file in inputs.ids() {
        let parser = reader.enter(file);
        parser.read_mentioned_groups()?;
        parser.resolve_attribute_groups();
        parser.resolve_metadata()?;
    }
    properties::check_layouts(reader)?;
    let mut module = std::mem::take(&mut reader.parser.module);
    properties::set_target(&mut module, inputs);
    module.warnings.sort_by_key(|warning| warning.position);
    module.files = inputs.files.clone();
    Ok(module)
}
