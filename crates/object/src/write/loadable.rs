//! The shared object that a runtime loads, linked here with no linker.
//!
//! It has a read-only, an executable and a writable segment. PC-relative relocations are applied here; absolute ones
//! are left to the loader, in `.rela.dyn`. The tables that hold addresses are reserved first, and written once the
//! layout is known.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use object::elf;
use object::write::elf::{ProgramHeader, Rel, SectionHeader};

use super::elf_file::{Definition, ElfFile, SymbolTable, encoder};
use super::got::UNDEFINED;
use crate::unit::{Home, Place, PlacedSymbol, Relocation, STACK_NOTE, Section, SectionId, SymbolId, Unit};
use crate::{RelocationKind, WriteError, note};

const PAGE: u64 = 0x1000;
/// The program headers themselves, three loads, the dynamic table, the stack and the notes.
const SEGMENTS: usize = 7;

/// The section indices of the tables that a dynamic loader reads.
#[derive(Default)]
struct Tables {
    notes: u32,
    symbols: u32,
    hash: u32,
    names: u32,
    relocations: Option<u32>,
    dynamic: u32,
}

/// The parts of the image, in their order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    ReadOnly,
    Code,
    Writable,
    Zeros,
}

impl Part {
    fn of(section: &Section) -> Option<Part> {
        match section {
            _ if !section.is_loaded() => None,
            _ if section.is_zero_fill() => Some(Part::Zeros),
            _ if section.is_code() => Some(Part::Code),
            _ if section.flags.contains(elf::SHF_WRITE) => Some(Part::Writable),
            _ => Some(Part::ReadOnly),
        }
    }
}

struct Linker {
    unit: Unit,
    file: ElfFile,
    section_index: SecondaryMap<SectionId, u32>,
    tables: Tables,
    /// The symbols in `.dynsym`, from its row 1 on.
    exported: Vec<SymbolId>,
}

/// Assumes that the unit has a section of code, no common symbols, and no relocation that needs an offset table.
pub fn write(mut unit: Unit) -> Result<Vec<u8>, WriteError> {
    // A linker makes hidden symbols local.
    for symbol in unit.symbols.values_mut() {
        if [elf::STV_HIDDEN, elf::STV_INTERNAL].contains(&symbol.visibility) && symbol.place().is_some() {
            symbol.binding = elf::STB_LOCAL;
        }
    }
    let exported = unit.by_name.iter().copied().filter(|id| !unit.symbols[*id].is_local()).collect();
    let file = ElfFile::new(SEGMENTS);
    let mut linker = Linker { unit, file, section_index: SecondaryMap::new(), tables: Tables::default(), exported };
    let segments = linker.lay_out();
    linker.add_sections(None);
    linker.resolve_relocations()?;
    linker.fill_tables();

    let mut table = SymbolTable::new();
    let locals = linker.unit.by_name.iter().filter(|id| linker.unit.symbols[**id].is_local());
    linker.list_symbols(&mut table, locals.chain(&linker.exported));
    linker.file.add_symbols(&table);
    Ok(linker.file.finish(&linker.unit.target, elf::ET_DYN, &segments))
}

impl Linker {
    fn lay_out(&mut self) -> [ProgramHeader; SEGMENTS] {
        self.tables.notes = self.file.add_notes(&self.unit.notes, true);
        self.reserve_tables();
        self.add_sections(Some(Part::ReadOnly));
        let text = self.file.next_index();
        self.add_sections(Some(Part::Code));
        let dynamic = vec![0; self.dynamic_table().len()];
        self.tables.dynamic = self.file.add(".dynamic", encoder().dynamic_section_header(self.tables.names), &dynamic);
        self.add_sections(Some(Part::Writable));
        self.add_sections(Some(Part::Zeros));

        // Each segment lies one more page above its place in the file, so that no two share a page.
        let page = self.file.headers.iter().map(|header| header.sh_addralign).fold(PAGE, u64::max);
        let loads = [0..text, text..self.tables.dynamic, self.tables.dynamic..self.file.next_index()];
        for (number, load) in loads.iter().enumerate() {
            for header in &mut self.file.headers[load.start as usize..load.end as usize] {
                header.sh_addr = header.sh_offset + number as u64 * page;
            }
        }
        let [read_only, executable, writable] = loads;
        let read = elf::PF_R;
        let read_write = elf::PF_R | elf::PF_W;
        let start = encoder().file_header_size();
        let size = SEGMENTS as u64 * encoder().program_header_size();
        let empty = |p_type, p_flags, p_align| self.segment(p_type, p_flags, p_align, 0..1);
        [
            ProgramHeader {
                p_offset: start,
                p_vaddr: start,
                p_paddr: start,
                p_filesz: size,
                p_memsz: size,
                ..empty(elf::PT_PHDR, read, 8)
            },
            self.segment(elf::PT_LOAD, read, page, read_only),
            self.segment(elf::PT_LOAD, elf::PF_R | elf::PF_X, page, executable),
            self.segment(elf::PT_LOAD, read_write, page, writable),
            self.segment(elf::PT_DYNAMIC, read_write, 8, self.tables.dynamic..self.tables.dynamic + 1),
            empty(elf::PT_GNU_STACK, read_write, 0),
            self.segment(elf::PT_NOTE, read, note::ALIGN as u64, self.tables.notes..self.tables.notes + 1),
        ]
    }

    /// Adds the sections of a part, or those that are not loaded.
    fn add_sections(&mut self, part: Option<Part>) {
        let mut end = self.file.bytes.len() as u64;
        for (id, section) in self.unit.present().filter(|(_, section)| Part::of(section) == part) {
            // It is meant for a linker alone.
            if section.name == STACK_NOTE && section.contents.size == 0 {
                continue;
            }
            let index = self.file.add_section(section);
            self.section_index[id] = index;
            // Zero fill takes no room in the file, but each section of it needs addresses of its own.
            if part == Some(Part::Zeros) {
                let header = &mut self.file.headers[index as usize];
                header.sh_offset = end.next_multiple_of(header.sh_addralign);
                end = header.sh_offset + header.sh_size;
            }
        }
    }

    fn reserve_tables(&mut self) {
        let table = self.dynamic_symbols();
        let symbols = self.file.next_index();
        let names = self.file.next_index() + 2;
        let mut hash = Vec::new();
        let name_hash =
            |row: u32| Some(elf::hash(self.unit.symbols[self.exported[row.checked_sub(1)? as usize]].name.as_bytes()));
        encoder().hash_table(&mut hash, table.count, table.count, name_hash);
        self.tables.symbols = self.file.add(".dynsym", encoder().dynsym_section_header(names, 1), &table.symbols);
        self.tables.hash = self.file.add(".hash", encoder().hash_section_header(symbols), &hash);
        self.tables.names = self.file.add(".dynstr", encoder().dynstr_section_header(), &table.names);

        let loaded = self.unit.present().filter(|(_, section)| section.is_loaded());
        let relocations = loaded.flat_map(|(_, section)| &section.contents.relocations);
        let size = relocations.filter(|relocation| !relocation.kind.is_pc_relative()).count()
            * encoder().rel_size(true) as usize;
        let header =
            SectionHeader { sh_flags: elf::SHF_ALLOC, sh_link: symbols, ..encoder().relocation_section_header(true) };
        self.tables.relocations = (size > 0).then(|| self.file.add(".rela.dyn", header, &vec![0; size]));
    }

    /// The segment that holds a run of sections.
    fn segment(
        &self,
        p_type: elf::ProgramType,
        p_flags: elf::ProgramFlags,
        p_align: u64,
        run: Range<u32>,
    ) -> ProgramHeader {
        let headers = &self.file.headers[run.start as usize..run.end as usize];
        let p_offset = headers[0].sh_offset;
        let p_vaddr = headers[0].sh_addr;
        let extent = |header: &SectionHeader| header.sh_offset + header.sh_size - p_offset;
        let p_filesz = headers.iter().rfind(|header| header.sh_type != elf::SHT_NOBITS).map_or(0, extent);
        let p_memsz = headers.last().map_or(0, extent);
        ProgramHeader { p_type, p_flags, p_offset, p_vaddr, p_paddr: p_vaddr, p_filesz, p_memsz, p_align }
    }

    fn address(&self, place: Place) -> u64 {
        self.file.headers[self.section_index[place.section] as usize].sh_addr.wrapping_add(place.offset)
    }

    fn resolve_relocations(&mut self) -> Result<(), WriteError> {
        let mut rows = Vec::new();
        for (id, section) in self.unit.present() {
            for relocation in &section.contents.relocations {
                let Relocation { offset, kind, addend, .. } = *relocation;
                let symbol = &self.unit.symbols[relocation.symbol];
                let place = self.address(Place { section: id, offset });
                let target = symbol.place().map(|place| self.address(place).wrapping_add_signed(addend));
                let (r_sym, kind, r_addend) = match target {
                    _ if target.is_some() && kind.is_pc_relative() || !section.is_loaded() => {
                        let contents = self.file.contents_mut(self.section_index[id]);
                        kind.apply(&mut contents[offset as usize..][..kind.size()], place, target.unwrap_or(0));
                        continue;
                    }
                    Some(target) if kind == RelocationKind::Abs64 => (0, RelocationKind::Relative64, target as i64),
                    _ => (self.dynamic_row(symbol, kind)?, kind, addend),
                };
                let r_type = elf::RelocationType(kind as u32);
                encoder().relocation(&mut rows, true, &Rel { r_offset: place, r_sym, r_type, r_addend });
            }
        }
        if let Some(index) = self.tables.relocations {
            self.file.contents_mut(index).copy_from_slice(&rows);
        }
        Ok(())
    }

    /// The row of `.dynsym` by which the loader can fill in a reference.
    fn dynamic_row(&self, symbol: &PlacedSymbol, kind: RelocationKind) -> Result<u32, WriteError> {
        match self.exported.binary_search_by_key(&&symbol.name, |id| &self.unit.symbols[*id].name) {
            Ok(row) if !kind.is_pc_relative() && !matches!(symbol.home, Home::Lds { .. }) => Ok(row as u32 + 1),
            _ if symbol.home == Home::Undefined => Err(symbol.error(UNDEFINED)),
            _ => Err(symbol.error("is reached in a way that needs a linker")),
        }
    }

    fn list_symbols<'a>(&self, table: &mut SymbolTable, ids: impl IntoIterator<Item = &'a SymbolId>) {
        let definition =
            |place: Place| Definition { section: self.section_index[place.section], value: self.address(place) };
        for &id in ids {
            let symbol = &self.unit.symbols[id];
            table.add(symbol, symbol.place().map(definition));
        }
    }

    fn dynamic_symbols(&self) -> SymbolTable {
        let mut table = SymbolTable::new();
        self.list_symbols(&mut table, &self.exported);
        table
    }

    fn dynamic_table(&self) -> Vec<u8> {
        let header = |index: u32| &self.file.headers[index as usize];
        let relocations = self.tables.relocations.map(header).into_iter().flat_map(|table| {
            [(elf::DT_RELA, table.sh_addr), (elf::DT_RELASZ, table.sh_size), (elf::DT_RELAENT, table.sh_entsize)]
        });
        let symbols = header(self.tables.symbols);
        let names = header(self.tables.names);
        let mut bytes = Vec::new();
        for (tag, value) in relocations.chain([
            (elf::DT_SYMTAB, symbols.sh_addr),
            (elf::DT_SYMENT, symbols.sh_entsize),
            (elf::DT_STRTAB, names.sh_addr),
            (elf::DT_STRSZ, names.sh_size),
            (elf::DT_HASH, header(self.tables.hash).sh_addr),
            (elf::DT_NULL, 0),
        ]) {
            encoder().dynamic(&mut bytes, tag, value).expect("a 64-bit file holds any value");
        }
        bytes
    }

    fn fill_tables(&mut self) {
        let symbols = self.dynamic_symbols().symbols;
        let dynamic = self.dynamic_table();
        self.file.contents_mut(self.tables.symbols).copy_from_slice(&symbols);
        self.file.contents_mut(self.tables.dynamic).copy_from_slice(&dynamic);
    }
}
