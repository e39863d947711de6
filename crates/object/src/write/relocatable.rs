//! The object file that a linker takes. Its symbols are sorted by name, the local ones first.

use object::elf;
use object::write::elf::{Rel, SectionHeader};
use wavelift_abi::Os;

use super::elf_file::{ElfFile, SymbolTable, encoder};
use super::sections::{Part, PlacedSymbol, Sections};
use crate::{Program, note};

pub fn write(program: &Program, sections: Sections) -> Vec<u8> {
    let hsa = program.target.os() == Os::Hsa;
    let mut file = ElfFile::new(0);
    let mut section_index = [0; Part::ALL.len()];
    for part in sections.present() {
        section_index[part as usize] = file.add_part(part, &sections[part]);
    }
    file.add_config(&sections.config);
    file.add_information(".note.GNU-stack", &[]);
    file.add_notes(&note::section(program), hsa);
    let (table, anchors) = symbol_table(&sections, section_index);
    let symtab = file.add_symbols(&table);

    for part in sections.present().filter(|part| !sections[*part].references.is_empty()) {
        let (patched, mut rows) = (section_index[part as usize], Vec::new());
        for reference in &sections[part].references {
            let (r_sym, offset) = anchors[reference.symbol];
            let (r_offset, r_addend) = (reference.offset, reference.addend.wrapping_add_unsigned(offset));
            let r_type = elf::RelocationType(reference.kind as u32);
            encoder().relocation(&mut rows, hsa, &Rel { r_offset, r_sym, r_type, r_addend });
            // Only HSA's relocations have a field for the addend.
            if !hsa {
                let size = reference.kind.size();
                file.contents_mut(patched)[r_offset as usize..][..size]
                    .copy_from_slice(&r_addend.to_le_bytes()[..size]);
            }
        }
        let header = SectionHeader { sh_link: symtab, sh_info: patched, ..encoder().relocation_section_header(hsa) };
        file.add(&format!("{}{}", if hsa { ".rela" } else { ".rel" }, part.name()), header, &rows);
    }
    file.finish(&program.target, elf::ET_REL, &[])
}

/// The table, and for each symbol the row and the offset that a relocation names it by.
/// As in an assembler's output, a local symbol is named by its section.
fn symbol_table(sections: &Sections, section_index: [u32; Part::ALL.len()]) -> (SymbolTable, Vec<(u32, u64)>) {
    let mut table = SymbolTable::new();
    let mut anchors = vec![(0, 0); sections.symbols.len()];
    let mut section_rows = [None; Part::ALL.len()];
    let section_symbol = PlacedSymbol {
        name: String::new(),
        binding: elf::STB_LOCAL,
        visibility: elf::STV_DEFAULT,
        kind: elf::STT_SECTION,
        place: None,
        size: 0,
    };
    for reference in sections.present().flat_map(|part| &sections[part].references) {
        let symbol = &sections.symbols[reference.symbol];
        if let Some((part, offset)) = symbol.place.filter(|_| symbol.is_local()) {
            let add = || table.add(&section_symbol, Some((section_index[part as usize], 0)));
            anchors[reference.symbol] = (*section_rows[part as usize].get_or_insert_with(add), offset);
        }
    }
    for local in [true, false] {
        for &index in sections.by_name.iter().filter(|index| sections.symbols[**index].is_local() == local) {
            let symbol = &sections.symbols[index];
            let row = table.add(symbol, symbol.place.map(|(part, offset)| (section_index[part as usize], offset)));
            if !local {
                anchors[index] = (row, 0);
            }
        }
    }
    (table, anchors)
}
