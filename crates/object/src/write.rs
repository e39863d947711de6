//! The three ways to write a [`Program`].

mod assembly;
mod elf_file;
mod kernel_directives;
mod loadable;
mod preload_header;
mod relocatable;
mod sections;

use object::elf;

use self::sections::Sections;
use crate::{Program, WriteError};

pub(crate) const CONFIG_SECTION: &str = ".AMDGPU.config";
/// The type of a symbol that covers an `amd_kernel_code_t` and its code.
pub const KERNEL_CODE_SYMBOL: elf::SymbolType = elf::SymbolType(10);

impl Program {
    /// Text from which LLVM's assembler makes the sections of [`Program::relocatable`].
    pub fn assembly(&self) -> Result<String, WriteError> {
        // What cannot be encoded must not be printed either.
        let sections = Sections::of(self)?;
        // The assembler reads no escapes in the directives that name a kernel.
        if let Some(entry) = self.entries.iter().find(|entry| entry.symbol.name.contains(['"', '\\'])) {
            let problem = "has a quote or a backslash in its name, which only an object can hold";
            return Err(WriteError::Symbol { name: entry.symbol.name.clone(), problem });
        }
        Ok(assembly::Assembly::new(self, &sections).to_string())
    }

    pub fn relocatable(&self) -> Result<Vec<u8>, WriteError> {
        Ok(relocatable::write(self, Sections::of(self)?))
    }

    /// What linking [`Program::relocatable`] alone into a shared object would give.
    pub fn loadable(&self) -> Result<Vec<u8>, WriteError> {
        loadable::write(self, Sections::of(self)?)
    }
}
