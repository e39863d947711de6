//! The three ways to write a [`Program`].

mod assembly;
mod elf_file;
mod got;
mod kernel_directives;
mod loadable;
mod preload_header;
mod relocatable;
mod sections;

use object::elf;

pub use self::assembly::write_bytes;
use self::sections::Sections;
pub use self::sections::{DESCRIPTOR_ALIGN, ENTRY_ALIGN, filler};
use crate::unit::Unit;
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
        Ok(Sections::of(self)?.into_unit(self).relocatable())
    }

    /// What linking [`Program::relocatable`] alone into a shared object would give.
    pub fn loadable(&self) -> Result<Vec<u8>, WriteError> {
        Sections::of(self)?.into_unit(self).loadable()
    }
}

impl Unit {
    pub fn relocatable(&self) -> Vec<u8> {
        relocatable::write(self)
    }

    /// What linking [`Unit::relocatable`] alone into a shared object would give.
    pub fn loadable(mut self) -> Result<Vec<u8>, WriteError> {
        got::place_common_symbols(&mut self);
        got::add_offset_table(&mut self)?;
        loadable::write(self)
    }
}
