//! Writes and reads AMDGPU object files.
//!
//! A [`Program`] becomes assembly, a relocatable ELF file or a loadable code object; all three describe the same
//! bytes. Both kinds of ELF file are written from a [`unit::Unit`], which an assembler can make too.
//! [`CodeObject`] reads either kind of ELF file, whichever compiler made it.

mod metadata;
mod note;
mod program;
mod read;
mod relocation;
mod spelling;
pub mod unit;
mod write;

pub use metadata::Dialect;
pub use metadata::hsa::DESCRIPTOR_SUFFIX;
pub use metadata::text::{MetadataError, metadata_note};
pub use note::identity_notes;
pub use program::{Callable, Contents, Data, DataPointer, Entry, Program, Symbol, WriteError};
pub use read::{
    Argument, CodeObject, ElfRelocation, ElfSymbol, EntryPoint, KernelInfo, Note, ReadError, Section, Segment,
};
pub use relocation::RelocationKind;
pub use spelling::{label_prefix, operand_spelling, spelling};
pub use write::{DESCRIPTOR_ALIGN, ENTRY_ALIGN, KERNEL_CODE_SYMBOL, filler, write_bytes};
