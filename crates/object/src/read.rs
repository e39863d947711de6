//! Reads a code object or a relocatable object. Any bytes at all give either a [`CodeObject`] or an error.

mod entry;
mod load;

use std::borrow::Cow;
use std::fmt;

use object::read::elf::{FileHeader, ProgramHeader, Rel, Rela, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{LittleEndian as LE, SectionIndex, SymbolIndex, elf};
use wavelift_abi::{Os, Target};

pub use self::entry::{Argument, EntryPoint, KernelInfo};
use crate::metadata::{Dialect, Metadata};
use crate::{RelocationKind, note};

type Header = elf::FileHeader64<LE>;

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
    /// See [`RelocationKind::from_number`].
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

/// A row of a relocation table, of either format.
struct RelocationRow {
    offset: u64,
    symbol_index: u32,
    kind: u32,
    /// Absent in a `.rel` table, whose addends are stored in the places that they apply to.
    addend: Option<i64>,
}

struct Reader<'a> {
    file: &'a [u8],
    table: SectionTable<'a, Header>,
    loadable: bool,
    sections: Vec<Section<'a>>,
}

impl<'a> Reader<'a> {
    fn read_sections(&mut self) -> Result<(), ReadError> {
        for header in self.table.iter() {
            self.sections.push(Section {
                name: String::from_utf8_lossy(self.table.section_name(LE, header)?),
                kind: header.sh_type(LE),
                flags: header.sh_flags(LE),
                address: if self.loadable { header.sh_addr(LE) } else { 0 },
                size: header.sh_size(LE),
                align: header.sh_addralign(LE),
                item_size: header.sh_entsize(LE),
                info: header.sh_info(LE),
                bytes: header.data(LE, self.file)?,
            });
        }
        // Sections that share their bytes could make the work grow faster than the file.
        let total = self.sections.iter().map(|section| section.bytes.len()).fold(0, usize::saturating_add);
        if total > self.file.len() { Err(damaged("sections overlap")) } else { Ok(()) }
    }

    fn place_sections(&mut self) -> Result<Vec<Segment<'a>>, ReadError> {
        let mut segments = Vec::new();
        let mut end = 0u64;
        for section in self.sections.iter_mut().filter(|section| section.flags.contains(elf::SHF_ALLOC)) {
            let address = end.checked_next_multiple_of(section.align.max(1));
            section.address = address.ok_or_else(|| damaged("a section is too large"))?;
            end = section.address.saturating_add(section.size);
            segments.push(Segment {
                address: section.address,
                size: section.size,
                writable: section.flags.contains(elf::SHF_WRITE),
                executable: section.flags.contains(elf::SHF_EXECINSTR),
                bytes: section.bytes,
            });
        }
        segments.retain(|segment| segment.size > 0);
        Ok(segments)
    }

    fn section(&self, index: usize) -> Result<&Section<'a>, ReadError> {
        self.sections.get(index).ok_or_else(|| damaged("a section index is out of range"))
    }

    fn symbol(&self, table: &SymbolTable<'a, Header>, index: SymbolIndex) -> Result<ElfSymbol<'a>, ReadError> {
        let symbol = table.symbols().get(index.0).ok_or_else(|| damaged("a symbol index is out of range"))?;
        let section = table.symbol_section(LE, symbol, index)?.map(|index| index.0);
        let home = section.map(|index| self.section(index)).transpose()?;
        let value = symbol.st_value(LE);
        Ok(ElfSymbol {
            name: match home {
                Some(home) if symbol.st_type() == elf::STT_SECTION => home.name.clone(),
                _ => String::from_utf8_lossy(table.symbol_name(LE, symbol)?),
            },
            kind: symbol.st_type(),
            binding: symbol.st_bind(),
            visibility: symbol.st_visibility(),
            section,
            undefined: section.is_none() && symbol.st_shndx(LE) != elf::SHN_ABS,
            section_index: symbol.st_shndx(LE),
            value,
            address: value.wrapping_add(home.filter(|_| !self.loadable).map_or(0, |home| home.address)),
            size: symbol.st_size(LE),
        })
    }

    fn relocations(&self) -> Result<Vec<ElfRelocation<'a>>, ReadError> {
        let mut relocations = Vec::new();
        for (SectionIndex(table), header) in self.table.enumerate() {
            let (rows, link): (Vec<_>, _) = if let Some((rows, link)) = header.rela(LE, self.file)? {
                let row = |row: &elf::Rela64<LE>| RelocationRow {
                    offset: row.r_offset(LE),
                    symbol_index: row.r_sym(LE, false),
                    kind: row.r_type(LE, false).0,
                    addend: Some(row.r_addend(LE)),
                };
                (rows.iter().map(row).collect(), link)
            } else if let Some((rows, link)) = header.rel(LE, self.file)? {
                let row = |row: &elf::Rel64<LE>| RelocationRow {
                    offset: row.r_offset(LE),
                    symbol_index: row.r_sym(LE),
                    kind: row.r_type(LE).0,
                    addend: None,
                };
                (rows.iter().map(row).collect(), link)
            } else {
                continue;
            };
            let symbols = self.table.symbol_table_by_index(LE, self.file, link).unwrap_or_default();
            let patched = self.section(header.sh_info(LE) as usize)?;
            // In a linked file, a table that names a section is a record of what the linker has already done.
            let applies = if self.loadable { header.sh_info(LE) == 0 } else { patched.flags.contains(elf::SHF_ALLOC) };
            for RelocationRow { offset, symbol_index, kind, addend } in rows {
                let symbol = (symbol_index > 0).then(|| self.symbol(&symbols, SymbolIndex(symbol_index as usize)));
                relocations.push(ElfRelocation {
                    table,
                    offset,
                    place: applies.then(|| offset.wrapping_add(patched.address)),
                    kind,
                    symbol_index,
                    symbol: symbol.transpose()?,
                    addend: addend.or_else(|| stored_addend(patched.bytes, offset, kind)).unwrap_or(0),
                });
            }
        }
        Ok(relocations)
    }

    fn notes(&self) -> Result<Vec<Note<'a>>, ReadError> {
        let mut notes = Vec::new();
        for header in self.table.iter() {
            let Some(mut rows) = header.notes(LE, self.file)? else { continue };
            while let Some(note) = rows.next()? {
                notes.push(Note {
                    owner: String::from_utf8_lossy(note.name()),
                    kind: note.n_type(LE).0,
                    bytes: note.desc(),
                });
            }
        }
        Ok(notes)
    }
}

/// The addend of a relocation that has no field for one.
fn stored_addend(section: &[u8], offset: u64, kind: u32) -> Option<i64> {
    let bytes = section.get(usize::try_from(offset).ok()?..)?;
    Some(match RelocationKind::from_number(kind)?.size() {
        8 => i64::from_le_bytes(*bytes.first_chunk()?),
        _ => i32::from_le_bytes(*bytes.first_chunk()?).into(),
    })
}

fn program_segments<'a>(header: &Header, file: &'a [u8]) -> Result<Vec<Segment<'a>>, ReadError> {
    let loads = header.program_headers(LE, file)?.iter().filter(|segment| segment.p_type(LE) == elf::PT_LOAD);
    let segment = |segment: &elf::ProgramHeader64<LE>| {
        Ok(Segment {
            address: segment.p_vaddr(LE),
            size: segment.p_memsz(LE),
            writable: segment.p_flags(LE).contains(elf::PF_W),
            executable: segment.p_flags(LE).contains(elf::PF_X),
            bytes: segment.data(LE, file).map_err(|()| damaged("a segment lies outside the file"))?,
        })
    };
    loads.map(segment).collect()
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
