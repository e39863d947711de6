//! The object file that a linker takes. Its symbols are sorted by name, the local ones first.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use object::elf;
use object::write::elf::{Rel, SectionHeader};
use wavelift_abi::Os;

use super::elf_file::{Definition, ElfFile, SymbolTable, encoder};
use crate::unit::{Group, Home, Place, PlacedSymbol, Section, SectionId, SymbolId, Unit};

type SectionIndices = SecondaryMap<SectionId, u32>;

pub fn write(unit: &Unit) -> Vec<u8> {
    let hsa = unit.target.os() == Os::Hsa;
    let mut file = ElfFile::new(0);
    let mut groups = reserve_groups(unit, &mut file);
    let mut section_index = SectionIndices::new();
    for (id, section) in unit.present() {
        section_index[id] = file.add_section(section);
    }
    file.add_notes(&unit.notes, hsa);
    let (table, targets) = symbol_table(unit, &section_index);
    let symtab = file.add_symbols(&table);

    for (id, section) in unit.present() {
        let patched = section_index[id];
        let relocations = add_relocations(&mut file, section, &targets, hsa, [symtab, patched]);
        if let Some(group) = section.group.and_then(|group| groups.get_mut(&group)) {
            for member in [patched].into_iter().chain(relocations) {
                file.headers[member as usize].sh_flags |= elf::SHF_GROUP;
                group.members.push(member);
            }
        }
    }
    for (group, GroupTable { index, members }) in groups {
        let flags = if group.is_comdat { elf::GRP_COMDAT.0 } else { 0 };
        let words: Vec<_> = [flags].into_iter().chain(members).flat_map(u32::to_le_bytes).collect();
        file.contents_mut(index).copy_from_slice(&words);
        file.headers[index as usize].sh_link = symtab;
        file.headers[index as usize].sh_info = targets[group.signature].own_row;
    }
    file.finish(&unit.target, elf::ET_REL, &[])
}

struct GroupTable {
    index: u32,
    members: Vec<u32>,
}

/// A group's table must come before its members, so it is filled in later.
fn reserve_groups(unit: &Unit, file: &mut ElfFile) -> BTreeMap<Group, GroupTable> {
    let mut words = BTreeMap::new();
    for (_, section) in unit.present() {
        if let Some(group) = section.group {
            *words.entry(group).or_insert(1) += 1 + usize::from(!section.contents.relocations.is_empty());
        }
    }
    let header = SectionHeader { sh_type: elf::SHT_GROUP, sh_addralign: 4, sh_entsize: 4, ..SectionHeader::default() };
    let mut reserve = |words: usize| file.add(".group", header.clone(), &vec![0; words * size_of::<u32>()]);
    words.into_iter().map(|(group, words)| (group, GroupTable { index: reserve(words), members: Vec::new() })).collect()
}

/// Returns the index of the section's table of relocations, if it needs one.
fn add_relocations(
    file: &mut ElfFile,
    section: &Section,
    targets: &SecondaryMap<SymbolId, RelocationTarget>,
    has_addends: bool,
    [symtab, patched]: [u32; 2],
) -> Option<u32> {
    let mut rows = Vec::new();
    for relocation in &section.contents.relocations {
        let target = targets[relocation.symbol];
        // An offset from a section would lead to another entry of the global offset table.
        let (r_sym, offset) =
            if relocation.kind.needs_got() { (target.own_row, 0) } else { (target.row, target.offset) };
        let r_offset = relocation.offset;
        let r_addend = relocation.addend.wrapping_add_unsigned(offset);
        let r_type = elf::RelocationType(relocation.kind as u32);
        encoder().relocation(&mut rows, has_addends, &Rel { r_offset, r_sym, r_type, r_addend });
        if !has_addends {
            let size = relocation.kind.size();
            file.contents_mut(patched)[r_offset as usize..][..size].copy_from_slice(&r_addend.to_le_bytes()[..size]);
        }
    }
    let header =
        SectionHeader { sh_link: symtab, sh_info: patched, ..encoder().relocation_section_header(has_addends) };
    let prefix = if has_addends { ".rela" } else { ".rel" };
    (!rows.is_empty()).then(|| file.add(&format!("{prefix}{}", section.name), header, &rows))
}

/// How a relocation names a symbol: by a row of the symbol table, and an offset from that row's symbol.
#[derive(Clone, Copy, Default)]
struct RelocationTarget {
    row: u32,
    offset: u64,
    /// Zero if the symbol is not listed.
    own_row: u32,
}

/// As in an assembler's output, relocations name a local symbol by its section and its offset there. In a section that
/// a linker may merge they name the symbol itself, as an addend would lead to another item.
fn symbol_table(
    unit: &Unit,
    section_index: &SectionIndices,
) -> (SymbolTable, SecondaryMap<SymbolId, RelocationTarget>) {
    let mut table = SymbolTable::new();
    let mut targets = SecondaryMap::<_, RelocationTarget>::with_capacity(unit.symbols.len());
    let definition = |place: Place| Definition { section: section_index[place.section], value: place.offset };
    let mut section_rows = SecondaryMap::<SectionId, Option<u32>>::new();
    let section_symbol = PlacedSymbol {
        name: String::new(),
        binding: elf::STB_LOCAL,
        visibility: elf::STV_DEFAULT,
        kind: elf::STT_SECTION,
        home: Home::Undefined,
        size: 0,
    };
    for relocation in unit.present().flat_map(|(_, section)| &section.contents.relocations) {
        let symbol = &unit.symbols[relocation.symbol];
        if let Some(Place { section, offset }) = symbol.place().filter(|_| symbol.is_local())
            && !unit.sections[section].flags.contains(elf::SHF_MERGE)
        {
            let add = || table.add(&section_symbol, Some(definition(Place { section, offset: 0 })));
            let row = *section_rows[section].get_or_insert_with(add);
            targets[relocation.symbol] = RelocationTarget { row, offset, own_row: 0 };
        }
    }
    for local in [true, false] {
        for &id in unit.by_name.iter().filter(|&&id| unit.symbols[id].is_local() == local) {
            let symbol = &unit.symbols[id];
            let target = &mut targets[id];
            target.own_row = table.add(symbol, symbol.place().map(definition));
            if target.row == 0 {
                target.row = target.own_row;
            }
        }
    }
    (table, targets)
}
