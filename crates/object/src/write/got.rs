//! What a linker adds to a unit before it lays it out: room for common symbols, and the global offset table.

use std::collections::HashMap;

use object::elf;

use crate::unit::{Home, Place, PlacedSymbol, Relocation, Section, SymbolId, Unit};
use crate::{RelocationKind, WriteError};

const ENTRY_BYTES: u64 = size_of::<u64>() as u64;
pub(super) const UNDEFINED: &str = "is undefined; define it, or make an object and link that";

pub(super) fn place_common_symbols(unit: &mut Unit) {
    let mut zeros = Section::named(".bss");
    let section = unit.sections.next_key();
    let mut is_used = false;
    for symbol in unit.symbols.values_mut() {
        let Home::Common { align } = symbol.home else { continue };
        let offset = zeros.contents.size.next_multiple_of(align);
        zeros.contents.size = offset + symbol.size;
        zeros.contents.align = zeros.contents.align.max(align);
        symbol.home = Home::At(Place { section, offset });
        is_used = true;
    }
    if is_used {
        unit.sections.push(zeros);
    }
}

/// Ensures that no relocation needs a table any more: each leads to its entry, which has a relocation of its own.
pub(super) fn add_offset_table(unit: &mut Unit) -> Result<(), WriteError> {
    let mut table = Section { flags: elf::SHF_ALLOC | elf::SHF_WRITE, ..Section::named(".got") };
    let section = unit.sections.next_key();
    let mut entries: HashMap<SymbolId, SymbolId> = HashMap::new();
    for relocation in unit.sections.values_mut().flat_map(|section| &mut section.contents.relocations) {
        let Some(kind) = relocation.kind.without_got() else { continue };
        let symbol = &unit.symbols[relocation.symbol];
        let is_null = symbol.home == Home::Undefined;
        if is_null && symbol.binding != elf::STB_WEAK {
            return Err(symbol.error(UNDEFINED));
        }
        let add_entry = || {
            let offset = table.contents.size;
            table.contents.size += ENTRY_BYTES;
            let address = Relocation { offset, kind: RelocationKind::Abs64, symbol: relocation.symbol, addend: 0 };
            table.contents.relocations.extend((!is_null).then_some(address));
            unit.symbols.push(PlacedSymbol {
                name: String::new(),
                binding: elf::STB_LOCAL,
                visibility: elf::STV_DEFAULT,
                kind: elf::STT_NOTYPE,
                home: Home::At(Place { section, offset }),
                size: ENTRY_BYTES,
            })
        };
        let entry = *entries.entry(relocation.symbol).or_insert_with(add_entry);
        *relocation = Relocation { kind, symbol: entry, ..*relocation };
    }
    if !entries.is_empty() {
        table.contents.align = ENTRY_BYTES;
        table.contents.bytes = vec![0; table.contents.size as usize];
        unit.sections.push(table);
    }
    Ok(())
}
