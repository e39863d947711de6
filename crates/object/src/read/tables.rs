//! Reads ELF's tables of sections, segments, symbols, relocations and notes.
//!
//! Ensures that an index or an extent that is out of range gives an error.

use object::read::elf::{FileHeader, ProgramHeader, Rel, Rela, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{LittleEndian as LE, SectionIndex, SymbolIndex, elf};

use super::{ElfRelocation, ElfSymbol, Note, ReadError, Section, Segment, damaged};
use crate::RelocationKind;

pub(super) type Header = elf::FileHeader64<LE>;

/// A row of a relocation table, of either format.
struct RelocationRow {
    offset: u64,
    symbol_index: u32,
    kind: u32,
    /// Absent in a `.rel` table, whose addends are stored in the places that they apply to.
    addend: Option<i64>,
}

pub(super) struct Reader<'a> {
    pub file: &'a [u8],
    pub table: SectionTable<'a, Header>,
    pub loadable: bool,
    pub sections: Vec<Section<'a>>,
}

impl<'a> Reader<'a> {
    pub(super) fn read_sections(&mut self) -> Result<(), ReadError> {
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

    pub(super) fn place_sections(&mut self) -> Result<Vec<Segment<'a>>, ReadError> {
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

    pub(super) fn symbol(
        &self,
        table: &SymbolTable<'a, Header>,
        index: SymbolIndex,
    ) -> Result<ElfSymbol<'a>, ReadError> {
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

    pub(super) fn relocations(&self) -> Result<Vec<ElfRelocation<'a>>, ReadError> {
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

    pub(super) fn notes(&self) -> Result<Vec<Note<'a>>, ReadError> {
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

pub(super) fn program_segments<'a>(header: &Header, file: &'a [u8]) -> Result<Vec<Segment<'a>>, ReadError> {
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
