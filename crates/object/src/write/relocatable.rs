//! The object file that a linker takes. Its symbols are sorted by name, the local ones first.

use cranelift_entity::SecondaryMap;
use object::elf;
use object::write::elf::{Rel, SectionHeader};
use wavelift_abi::Os;

use super::elf_file::{Definition, ElfFile, SymbolTable, encoder};
use super::sections::{Place, PlacedSymbol, SectionKind, Sections, SymbolId};
use crate::{Program, note};

pub fn write(program: &Program, sections: Sections) -> Vec<u8> {
    let hsa = program.target.os() == Os::Hsa;
    let mut file = ElfFile::new(0);
    let mut section_index = [0; SectionKind::ALL.len()];
    for section_kind in sections.present() {
        section_index[section_kind as usize] = file.add_section(section_kind, &sections[section_kind]);
    }
    file.add_config(&sections.config);
    file.add_unloaded(".note.GNU-stack", &[]);
    file.add_notes(&note::section(program), hsa);
    let (table, targets) = symbol_table(&sections, section_index);
    let symtab = file.add_symbols(&table);

    for section_kind in sections.present().filter(|section_kind| !sections[*section_kind].relocations.is_empty()) {
        let patched = section_index[section_kind as usize];
        let mut rows = Vec::new();
        for relocation in &sections[section_kind].relocations {
            let target = targets[relocation.symbol];
            let r_sym = target.row;
            let r_offset = relocation.offset;
            let r_addend = relocation.addend.wrapping_add_unsigned(target.offset);
            let r_type = elf::RelocationType(relocation.kind as u32);
            encoder().relocation(&mut rows, hsa, &Rel { r_offset, r_sym, r_type, r_addend });
            // Only HSA's relocations have a field for the addend.
            if !hsa {
                let size = relocation.kind.size();
                file.contents_mut(patched)[r_offset as usize..][..size]
                    .copy_from_slice(&r_addend.to_le_bytes()[..size]);
            }
        }
        let header = SectionHeader { sh_link: symtab, sh_info: patched, ..encoder().relocation_section_header(hsa) };
        file.add(&format!("{}{}", if hsa { ".rela" } else { ".rel" }, section_kind.name()), header, &rows);
    }
    file.finish(&program.target, elf::ET_REL, &[])
}

/// How a relocation names a symbol: by a row of the symbol table, and an offset from that row's symbol.
#[derive(Clone, Copy, Default)]
struct RelocationTarget {
    row: u32,
    offset: u64,
}

/// As in an assembler's output, relocations name a local symbol by its section and its offset there.
fn symbol_table(
    sections: &Sections,
    section_index: [u32; SectionKind::ALL.len()],
) -> (SymbolTable, SecondaryMap<SymbolId, RelocationTarget>) {
    let mut table = SymbolTable::new();
    let mut targets = SecondaryMap::with_capacity(sections.symbols.len());
    let definition =
        |place: Place| Definition { section: section_index[place.section_kind as usize], value: place.offset };
    let mut section_rows = [None; SectionKind::ALL.len()];
    let section_symbol = PlacedSymbol {
        name: String::new(),
        binding: elf::STB_LOCAL,
        visibility: elf::STV_DEFAULT,
        kind: elf::STT_SECTION,
        place: None,
        size: 0,
    };
    for relocation in sections.present().flat_map(|section_kind| &sections[section_kind].relocations) {
        let symbol = &sections.symbols[relocation.symbol];
        if let Some(Place { section_kind, offset }) = symbol.place.filter(|_| symbol.is_local()) {
            let add = || table.add(&section_symbol, Some(definition(Place { section_kind, offset: 0 })));
            let row = *section_rows[section_kind as usize].get_or_insert_with(add);
            targets[relocation.symbol] = RelocationTarget { row, offset };
        }
    }
    for local in [true, false] {
        for &id in sections.by_name.iter().filter(|&&id| sections.symbols[id].is_local() == local) {
            let symbol = &sections.symbols[id];
            let row = table.add(symbol, symbol.place.map(definition));
            if !local {
                targets[id] = RelocationTarget { row, offset: 0 };
            }
        }
    }
    (table, targets)
}
