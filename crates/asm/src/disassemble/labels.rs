//! The sections that are written, and a name for each symbol and each place that something refers to.

use std::collections::{BTreeMap, HashSet};

use object::elf;
use wavelift_object::{CodeObject, ElfRelocation, ElfSymbol, RelocationKind, Section, operand_spelling};

use crate::spelling::{SECTION_TYPES, word};

/// A section's ELF index, and an offset in it.
pub type Spot = (usize, u64);

pub struct Label<'a> {
    /// As an operand spells it.
    pub name: String,
    /// Absent if the label is made up.
    pub symbol: Option<&'a ElfSymbol<'a>>,
}

pub struct Labels<'a> {
    object: &'a CodeObject<'a>,
    sections: Vec<usize>,
    /// Those of them that are in memory, by address.
    loaded: Vec<usize>,
    placed: BTreeMap<Spot, Vec<Label<'a>>>,
    /// The symbols that are in no section, and that the text must declare.
    pub unplaced: Vec<Label<'a>>,
    taken: HashSet<String>,
    /// The names that no other object can take over, so that any reference may count from them.
    anchors: BTreeMap<Spot, String>,
}

/// The indices of the sections that have more than what a linker or a debugger adds.
fn written_sections(object: &CodeObject) -> Vec<usize> {
    let is_for_tools = |index: usize| {
        let Section { name, flags, .. } = &object.sections[index];
        (name == ".comment" || name.starts_with(".debug_")) && !flags.contains(elf::SHF_ALLOC)
    };
    let needs_tools = object.relocations.iter().any(|relocation| {
        let target = relocation.symbol.as_ref().and_then(|symbol| symbol.section);
        target.is_some_and(is_for_tools) && !is_for_tools(object.sections[relocation.table].info as usize)
    });
    let has_symbols: HashSet<_> = object.symbols.iter().filter_map(|symbol| symbol.section).collect();
    let is_written = |&index: &usize| {
        let section = &object.sections[index];
        let is_remade = match &*section.name {
            ".note" => !has_symbols.contains(&index),
            ".relro_padding" => object.loadable,
            _ => false,
        };
        word(&SECTION_TYPES, section.kind).is_some() && !is_remade && (needs_tools || !is_for_tools(index))
    };
    (0..object.sections.len()).filter(is_written).collect()
}

impl<'a> Labels<'a> {
    pub fn new(object: &'a CodeObject<'a>) -> Self {
        let sections = written_sections(object);
        let mut loaded = sections.clone();
        loaded
            .retain(|&index| object.sections[index].flags.contains(elf::SHF_ALLOC) && object.sections[index].size > 0);
        loaded.sort_by_key(|&index| object.sections[index].address);
        let (placed, anchors) = <_>::default();
        let mut labels =
            Self { object, sections, loaded, placed, unplaced: Vec::new(), taken: HashSet::new(), anchors };
        // Exported symbols keep their names. Local ones from several objects can share one.
        for is_local in [false, true] {
            let symbols = object.symbols.iter().filter(|symbol| (symbol.binding == elf::STB_LOCAL) == is_local);
            for symbol in symbols.filter(|symbol| ![elf::STT_SECTION, elf::STT_FILE].contains(&symbol.kind)) {
                labels.add(symbol);
            }
        }
        labels
    }

    fn add(&mut self, symbol: &'a ElfSymbol<'a>) {
        let spot = self.spot_of(symbol);
        let is_local = symbol.binding == elf::STB_LOCAL;
        if symbol.name.is_empty() || spot.is_none() && (is_local || symbol.section.is_some()) {
            return;
        }
        let label = Label { name: self.unique(&symbol.name.replace(char::is_control, "?")), symbol: Some(symbol) };
        let Some(spot) = spot else { return self.unplaced.push(label) };
        if is_local || self.object.loadable && symbol.visibility != elf::STV_DEFAULT {
            self.anchors.entry(spot).or_insert_with(|| label.name.clone());
        }
        self.placed.entry(spot).or_default().push(label);
    }

    fn unique(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            name = format!("{name}.{}", self.taken.len());
        }
        let is_plain = name.starts_with(".L") && name.chars().all(wavelift_isa::is_name_character);
        if is_plain { name } else { operand_spelling(&name) }
    }

    /// The ELF indices of the sections that are written.
    pub fn sections(&self) -> &[usize] {
        &self.sections
    }

    pub fn spot_of(&self, symbol: &ElfSymbol) -> Option<Spot> {
        let section = symbol.section.filter(|section| self.sections.binary_search(section).is_ok())?;
        Some((section, symbol.address.wrapping_sub(self.object.sections[section].address)))
    }

    /// The labels of a section within a range of offsets, in their order.
    pub fn within(
        &self,
        section: usize,
        offsets: std::ops::RangeInclusive<u64>,
    ) -> impl Iterator<Item = (u64, &Label<'a>)> {
        let spots = self.placed.range((section, *offsets.start())..=(section, *offsets.end()));
        spots.flat_map(|(&(_, offset), labels)| labels.iter().map(move |label| (offset, label)))
    }

    /// A name for exactly this spot.
    pub fn name_at(&mut self, spot: Spot) -> String {
        if let Some(name) = self.anchors.get(&spot) {
            return name.clone();
        }
        let name = self.unique(&format!(".L{}_{:x}", spot.0, spot.1));
        self.placed.entry(spot).or_default().push(Label { name: name.clone(), symbol: None });
        self.anchors.insert(spot, name.clone());
        name
    }

    /// A name at or before an offset that may lie outside its section, and the distance from there.
    fn name_near(&mut self, section: usize, offset: i64) -> (String, i64) {
        let before = self.anchors.range((section, 0)..=(section, offset.max(0).cast_unsigned())).next_back();
        let spot = before.map_or((section, 0), |(spot, _)| *spot);
        (self.name_at(spot), offset.wrapping_sub_unsigned(spot.1))
    }

    /// The section that holds an address or lies nearest to it, and the offset from its start.
    pub fn locate(&self, address: u64) -> Option<(usize, i64)> {
        let section = |index: usize| &self.object.sections[index];
        let after = self.loaded.partition_point(|&index| section(index).address <= address);
        let gap = |&index: &usize| match address.checked_sub(section(index).address) {
            Some(offset) => offset.saturating_sub(section(index).size - 1),
            None => section(index).address - address,
        };
        let nearest = self.loaded.iter().skip(after.saturating_sub(1)).take(2).copied().min_by_key(gap)?;
        Some((nearest, address.wrapping_sub(section(nearest).address).cast_signed()))
    }

    /// A name and an addend for an address of a linked file.
    pub fn name_address(&mut self, address: u64) -> Option<(String, i64)> {
        let (section, offset) = self.locate(address)?;
        let inside = offset.max(0).cast_unsigned().min(self.object.sections[section].size);
        Some((self.name_at((section, inside)), offset.wrapping_sub_unsigned(inside)))
    }

    /// A name and an addend for what a relocation refers to.
    pub fn name_target(&mut self, relocation: &ElfRelocation) -> Option<(String, i64)> {
        let addend = relocation.addend;
        if relocation.kind == RelocationKind::Relative64 as u32 {
            return self.name_address(addend.cast_unsigned());
        }
        let symbol = relocation.symbol.as_ref()?;
        let needs_got = RelocationKind::from_number(relocation.kind).is_some_and(RelocationKind::needs_got);
        match self.spot_of(symbol) {
            Some((section, _)) if symbol.kind == elf::STT_SECTION && !needs_got => {
                Some(self.name_near(section, addend))
            }
            Some(spot) => {
                let own = self
                    .within(spot.0, spot.1..=spot.1)
                    .find(|(_, label)| label.symbol.is_some_and(|own| own.name == symbol.name));
                let own = own.map(|(_, label)| label.name.clone());
                Some((own.unwrap_or_else(|| self.name_at(spot)), addend))
            }
            None if symbol.section.is_none() && symbol.binding != elf::STB_LOCAL => {
                Some((operand_spelling(&symbol.name), addend))
            }
            None => None,
        }
    }
}
