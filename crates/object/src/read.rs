//! Reads a code object or a relocatable object. Any bytes at all give either a [`CodeObject`] or an error.

mod entry;
mod load;
mod tables;

use std::borrow::Cow;
use std::fmt;

use object::read::elf::FileHeader;
use object::{LittleEndian as LE, elf};
use wavelift_abi::{Os, Target};

pub use self::entry::{Argument, EntryPoint, KernelInfo};
use self::tables::{Header, Reader, program_segments};
use crate::metadata::{Dialect, Metadata};
use crate::note;

/// The most memory that a file's image may take.
const MAX_IMAGE_BYTES: u64 = 1 << 31;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("not an ELF file for AMD GPUs")]
    NotAmdgpu,
    #[error("the file is for an unsupported target (OS ABI {os_abi}, ABI version {abi_version}, flags {flags:#x})")]
    Target { os_abi: u8, abi_version: u8, flags: u32 },
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("the symbol {0:?} is undefined")]
    Undefined(String),
    #[error("a relocation of type {0} cannot be applied when loading; link the object first")]
    Relocation(u32),
}

impl From<object::Error> for ReadError {
    fn from(error: object::Error) -> Self {
        damaged(error)
    }
}

fn damaged(what: impl ToString) -> ReadError {
    ReadError::Damaged(what.to_string())
}

/// A parsed ELF file. Every address in it counts from the start of the image. The sections of a relocatable object
/// have no addresses, and are given some in their order.
#[derive(Clone, Debug)]
pub struct CodeObject<'a> {
    pub target: Target,
    /// Whether it is linked, as a runtime needs it to be.
    pub loadable: bool,
    pub elf_flags: u32,
    /// By ELF index.
    pub sections: Vec<Section<'a>>,
    /// The parts of the image, in rising order and without overlap.
    pub segments: Vec<Segment<'a>>,
    /// Those of `.symtab`, by ELF index.
    pub symbols: Vec<ElfSymbol<'a>>,
    pub relocations: Vec<ElfRelocation<'a>>,
    pub notes: Vec<Note<'a>>,
    /// The kernels and shaders, in the order of their code.
    pub entries: Vec<EntryPoint>,
    metadata: Option<Metadata>,
}

#[derive(Clone, Debug)]
pub struct Section<'a> {
    pub name: Cow<'a, str>,
    pub kind: elf::SectionType,
    pub flags: elf::SectionFlags,
    pub address: u64,
    pub size: u64,
    pub align: u64,
    pub item_size: u64,
    /// ELF's `sh_info`: for a table of relocations the section that it applies to, and for a group its signature.
    pub info: u32,
    /// Empty for zero fill.
    pub bytes: &'a [u8],
}

#[derive(Clone, Debug)]
pub struct Segment<'a> {
    pub address: u64,
    /// Zeros follow `bytes` up to this size.
    pub size: u64,
    pub writable: bool,
    pub executable: bool,
    pub bytes: &'a [u8],
}

#[derive(Clone, Debug)]
pub struct ElfSymbol<'a> {
    /// For a section's own symbol, the section's name.
    pub name: Cow<'a, str>,
    pub kind: elf::SymbolType,
    pub binding: elf::SymbolBind,
    pub visibility: elf::SymbolVisibility,
    /// Absent if the symbol is undefined or absolute.
    pub section: Option<usize>,
    pub undefined: bool,
    /// ELF's `st_shndx`, which tells the kinds of symbol apart that are in no section.
    pub section_index: elf::SymbolSection,
    /// As the file has it.
    pub value: u64,
    pub address: u64,
    pub size: u64,
}

#[derive(Clone, Debug)]
pub struct ElfRelocation<'a> {
    /// The section that lists it.
    pub table: usize,
    /// As the file has it.
    pub offset: u64,
    /// Where it applies; absent if loading has nothing to do for it.
    pub place: Option<u64>,
    /// See [`RelocationKind::from_number`](crate::RelocationKind::from_number).
    pub kind: u32,
    pub symbol_index: u32,
    pub symbol: Option<ElfSymbol<'a>>,
    pub addend: i64,
}

#[derive(Clone, Debug)]
pub struct Note<'a> {
    pub owner: Cow<'a, str>,
    pub kind: u32,
    pub bytes: &'a [u8],
}

impl Note<'_> {
    fn is(&self, kind: note::NoteKind) -> bool {
        self.owner == kind.owner && self.kind == kind.number
    }
}

impl<'a> CodeObject<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self, ReadError> {
        let header = Header::parse(file).map_err(|_| ReadError::NotAmdgpu)?;
        if header.endian().is_err() || header.e_machine(LE) != elf::EM_AMDGPU {
            return Err(ReadError::NotAmdgpu);
        }
        let os_abi = header.e_ident.os_abi.0;
        let abi_version = header.e_ident.abi_version;
        let flags = header.e_flags(LE).0;
        let target = Target::from_elf(os_abi, abi_version, flags);
        let target = target.ok_or(ReadError::Target { os_abi, abi_version, flags })?;
        let loadable = header.e_type(LE) != elf::ET_REL;

        let table = header.sections(LE, file)?;
        let mut reader = Reader { file, table, loadable, sections: Vec::new() };
        reader.read_sections()?;
        let segments = if loadable { program_segments(header, file)? } else { reader.place_sections()? };
        check_segments(&segments)?;
        let symtab = table.symbols(LE, file, elf::SHT_SYMTAB)?;
        let symbols = symtab.enumerate().map(|(index, _)| reader.symbol(&symtab, index)).collect::<Result<_, _>>()?;
        let relocations = reader.relocations()?;
        let notes = reader.notes()?;
        let metadata = metadata(&target, &notes)?;

        let mut object = CodeObject {
            target,
            loadable,
            elf_flags: flags,
            sections: reader.sections,
            segments,
            symbols,
            relocations,
            notes,
            entries: Vec::new(),
            metadata,
        };
        object.entries = object.find_entries()?;
        Ok(object)
    }

    /// The metadata note, as YAML.
    pub fn metadata(&self) -> Option<impl fmt::Display> {
        self.metadata.as_ref()
    }

    /// The file's bytes at an address, before relocation, if one segment holds them all.
    pub fn bytes_at(&self, address: u64, size: u64) -> Option<&'a [u8]> {
        let after = self.segments.partition_point(|segment| segment.address <= address);
        let segment = &self.segments[after.checked_sub(1)?];
        segment.bytes.get(usize::try_from(address - segment.address).ok()?..)?.get(..usize::try_from(size).ok()?)
    }
}

fn check_segments(segments: &[Segment]) -> Result<(), ReadError> {
    let mut end = 0;
    for segment in segments {
        if segment.address < end || segment.size < segment.bytes.len() as u64 {
            return Err(damaged("segments overlap or are out of order"));
        }
        end = segment.address.saturating_add(segment.size);
    }
    if end > MAX_IMAGE_BYTES { Err(damaged("its image would take over 2 GiB")) } else { Ok(()) }
}

fn metadata(target: &Target, notes: &[Note]) -> Result<Option<Metadata>, ReadError> {
    let (kind, dialect) = match target.os() {
        Os::Hsa if !target.has_descriptors() => (note::YAML_METADATA, Dialect::Version2),
        Os::Pal => (note::METADATA, Dialect::Pal),
        _ => (note::METADATA, Dialect::Hsa),
    };
    let mut merged: Option<Metadata> = None;
    for note in notes.iter().filter(|note| note.is(kind)) {
        let document = Metadata::parse(dialect, note.bytes).ok_or_else(|| damaged("its metadata does not parse"))?;
        merged = Some(match merged {
            Some(earlier) => earlier.merged(document),
            None => document,
        });
    }
    Ok(merged)
}
