//! Writes and reads AMDGPU object files.
//!
//! A [`Program`] becomes assembly, a relocatable ELF file or a loadable code object; all three describe the same
//! bytes. [`CodeObject`] reads either kind of ELF file, whichever compiler made it.

mod metadata;
mod note;
mod program;
mod read;
mod relocation;
mod write;

pub use program::{Callable, Contents, Data, DataPointer, Entry, Program, Symbol, WriteError};
pub use read::{
    Argument, CodeObject, ElfRelocation, ElfSymbol, EntryPoint, KernelInfo, Note, ReadError, Section, Segment,
};
pub use relocation::RelocationKind;
pub use write::KERNEL_CODE_SYMBOL;
