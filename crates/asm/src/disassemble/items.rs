//! Divides each section into instructions, descriptors, addresses and plain data.

use std::collections::BTreeMap;

use object::elf;
use wavelift_abi::{KernelCode, KernelCodeBytes, KernelDescriptor};
use wavelift_isa::{Format, Inst, Operand, Processor, Relocation, SymbolRef, WaveSize};
use wavelift_object::{CodeObject, DESCRIPTOR_SUFFIX, KERNEL_CODE_SYMBOL, RelocationKind};

use super::labels::{Labels, Spot};

const DWORD: u64 = size_of::<u32>() as u64;

pub struct Item {
    pub offset: u64,
    pub size: u64,
    pub kind: ItemKind,
}

pub enum ItemKind {
    /// Where there is a `reference`, it stands for the instruction's label or symbol.
    Instruction {
        inst: Inst,
        reference: Option<String>,
    },
    /// An instruction with bits that mean nothing, and that its text would not give.
    Inexact(Inst),
    /// An expression of the item's size.
    Address(String),
    Descriptor {
        kernel: String,
        keys: Vec<(&'static str, u32)>,
    },
    KernelCode(Vec<(String, u64)>),
    Data,
    /// A relocation of this type, which assembly cannot state.
    Unknown(u32),
}

/// What a place refers to.
pub struct Reference {
    pub kind: RelocationKind,
    pub name: String,
    pub addend: i64,
}

impl Reference {
    pub fn expression(&self) -> String {
        let specifier = Relocation::all().into_iter().find(|&kind| RelocationKind::from(kind) == self.kind);
        let suffix = match self.kind {
            RelocationKind::Rel32 | RelocationKind::Rel64 => "-.",
            RelocationKind::GotPcRel => "@gotpcrel",
            _ => specifier.map_or("", Relocation::specifier),
        };
        let addend = if self.addend == 0 { String::new() } else { format!("{:+}", self.addend) };
        format!("{}{suffix}{addend}", self.name)
    }

    /// Whether an operand can state it.
    fn suits_instruction(&self) -> bool {
        Relocation::all().into_iter().any(|kind| RelocationKind::from(kind) == self.kind)
    }
}

/// By place, a reference or else the type of a relocation that has none.
type References = BTreeMap<Spot, Result<Reference, u32>>;

/// The items of each of `sections`, which cover it without gaps.
pub fn of_sections(object: &CodeObject, sections: &[usize], labels: &mut Labels) -> Vec<Vec<Item>> {
    let references = references(object, labels);
    let mut kernels: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for entry in &object.entries {
        if let Some((section, offset)) = labels.locate(entry.address) {
            kernels
                .entry(section)
                .or_default()
                .push((offset.cast_unsigned(), entry.descriptor.wave_size(&object.target)));
        }
    }
    let divide = |&section| {
        let mut kernels = kernels.remove(&section).unwrap_or_default();
        kernels.sort_unstable_by_key(|&(start, _)| start);
        Divider { object, section, labels, references: &references, kernels }.divide()
    };
    sections.iter().map(divide).collect()
}

fn references(object: &CodeObject, labels: &mut Labels) -> References {
    let mut references = References::new();
    for relocation in &object.relocations {
        let spot = match relocation.place {
            _ if !object.loadable => Some((object.sections[relocation.table].info as usize, relocation.offset)),
            place => {
                place.and_then(|place| labels.locate(place)).map(|(section, offset)| (section, offset.cast_unsigned()))
            }
        };
        let Some(spot) = spot.filter(|(section, _)| labels.sections().binary_search(section).is_ok()) else { continue };
        let target = RelocationKind::from_number(relocation.kind).zip(labels.name_target(relocation));
        references
            .insert(spot, target.map(|(kind, (name, addend))| Reference { kind, name, addend }).ok_or(relocation.kind));
    }
    // A linker has filled in each descriptor's distance to its code.
    for entry in object.entries.iter().filter(|entry| object.loadable && entry.kernel_code.is_none()) {
        let field = KernelDescriptor::ENTRY_OFFSET as i64;
        if let Some((section, offset)) = entry.descriptor_address.and_then(|address| labels.locate(address))
            && let Some((name, addend)) = labels.name_address(entry.address)
        {
            let reference = Reference { kind: RelocationKind::Rel64, name, addend: addend.wrapping_add(field) };
            references.insert((section, offset.wrapping_add(field).cast_unsigned()), Ok(reference));
        }
    }
    references
}

struct Divider<'a> {
    object: &'a CodeObject<'a>,
    section: usize,
    labels: &'a Labels<'a>,
    references: &'a References,
    /// Where each kernel of the section starts, in order, and the size of its waves.
    kernels: Vec<(u64, WaveSize)>,
}

impl Divider<'_> {
    fn divide(&self) -> Vec<Item> {
        let section = &self.object.sections[self.section];
        let is_code = section.flags.contains(elf::SHF_EXECINSTR) && !section.bytes.is_empty();
        let mut items = Vec::new();
        let mut offset = 0;
        // Up to here, a symbol says that the bytes are data.
        let mut data_end = 0;
        while offset < section.size {
            let symbols = || self.labels.within(self.section, offset..=offset).filter_map(|(_, label)| label.symbol);
            let sizes = symbols().filter(|symbol| symbol.kind == elf::STT_OBJECT).map(|symbol| symbol.size);
            data_end = sizes.map(|size| offset.saturating_add(size)).fold(data_end, u64::max);
            let holds_code = is_code && offset >= data_end;
            let item = self
                .address(offset)
                .or_else(|| {
                    symbols().find_map(|symbol| self.descriptor(offset, symbol.name.strip_suffix(DESCRIPTOR_SUFFIX)?))
                })
                .or_else(|| {
                    symbols().find(|symbol| symbol.kind == KERNEL_CODE_SYMBOL).and_then(|_| self.header(offset))
                })
                .or_else(|| self.instruction(offset).filter(|_| holds_code));
            let (size, kind) = item.unwrap_or_else(|| {
                let next_label = self.labels.within(self.section, offset + 1..=u64::MAX).next().map(|(at, _)| at);
                let next_reference = self.references_in(offset + 1, section.size).next().map(|(at, _)| at);
                let next_code =
                    is_code.then(|| if holds_code { (offset + 1).next_multiple_of(DWORD) } else { data_end });
                (
                    [next_label, next_reference, next_code].into_iter().flatten().fold(section.size, u64::min) - offset,
                    ItemKind::Data,
                )
            });
            items.push(Item { offset, size, kind });
            offset += size;
        }
        items
    }

    fn bytes(&self, offset: u64) -> &[u8] {
        self.object.sections[self.section].bytes.get(offset as usize..).unwrap_or_default()
    }

    fn references_in(&self, start: u64, end: u64) -> impl Iterator<Item = (u64, &Result<Reference, u32>)> {
        self.references
            .range((self.section, start)..(self.section, end))
            .map(|(&(_, offset), reference)| (offset, reference))
    }

    fn address(&self, offset: u64) -> Option<(u64, ItemKind)> {
        Some(match self.references.get(&(self.section, offset))? {
            Ok(reference) if reference.kind.size() <= self.bytes(offset).len() => {
                (reference.kind.size() as u64, ItemKind::Address(reference.expression()))
            }
            Ok(reference) => (1, ItemKind::Unknown(reference.kind as u32)),
            Err(kind) => (1, ItemKind::Unknown(*kind)),
        })
    }

    fn descriptor(&self, offset: u64, kernel: &str) -> Option<(u64, ItemKind)> {
        let object = self.object;
        let size = KernelDescriptor::SIZE as u64;
        let bytes = self.bytes(offset).first_chunk().filter(|_| object.target.has_descriptors())?;
        let descriptor = KernelDescriptor::decode(bytes);
        let keys = descriptor.to_keys(&object.target).filter(|_| descriptor.encode() == *bytes)?;
        // The block implies one reference, to the symbol that it is named after.
        let address = object.sections[self.section].address.wrapping_add(offset);
        let entry =
            object.entries.iter().find(|entry| entry.descriptor_address == Some(address) && entry.name == kernel)?;
        let (section, start) = self.labels.locate(entry.address)?;
        let mut at_entry = self.labels.within(section, start.cast_unsigned()..=start.cast_unsigned());
        let (_, label) = at_entry.find(|(_, label)| label.symbol.is_some_and(|symbol| symbol.name == kernel))?;
        let is_implied =
            label.name.trim_matches('"') == kernel && self.references_in(offset, offset + size).count() <= 1;
        is_implied.then(|| (size, ItemKind::Descriptor { kernel: label.name.clone(), keys }))
    }

    fn header(&self, offset: u64) -> Option<(u64, ItemKind)> {
        let size = KernelCode::SIZE as u64;
        let header = KernelCodeBytes(*self.bytes(offset).first_chunk()?);
        let mut rebuilt = KernelCodeBytes::new(&self.object.target);
        let mut keys = Vec::new();
        for (name, bits) in KernelCodeBytes::keys() {
            let value = header.get(bits.clone());
            if value != rebuilt.get(bits.clone()) {
                rebuilt.set(bits, value);
                keys.push((name, value));
            }
        }
        (rebuilt == header && self.references_in(offset, offset + size).count() == 0)
            .then_some((size, ItemKind::KernelCode(keys)))
    }

    /// That of the last kernel that starts at or before an offset, or else of the first. A function does not state its own.
    fn wave_size(&self, offset: u64) -> WaveSize {
        let passed = self.kernels.partition_point(|&(start, _)| start <= offset);
        self.kernels.get(passed.saturating_sub(1)).map_or(self.object.target.wave_size, |&(_, wave_size)| wave_size)
    }

    fn instruction(&self, offset: u64) -> Option<(u64, ItemKind)> {
        let processor = self.object.target.processor;
        let (inst, size) = Inst::decode_as(self.bytes(offset), processor, self.wave_size(offset))
            .ok()
            .filter(|_| offset.is_multiple_of(DWORD))?;
        let bytes = &self.bytes(offset)[..size as usize];
        let end = offset + u64::from(size);
        let starts_function = |symbol: &&wavelift_object::ElfSymbol| symbol.kind != elf::STT_NOTYPE;
        if self
            .labels
            .within(self.section, offset + 1..=end - 1)
            .any(|(_, label)| label.symbol.filter(starts_function).is_some())
        {
            return None;
        }
        let kind = match self.references_in(offset, end).collect::<Vec<_>>()[..] {
            [] if encoded(&inst, processor)? == bytes => ItemKind::Instruction { inst, reference: None },
            [] if inst.form.is_vop3() || inst.row().format == Format::Vop3p => ItemKind::Inexact(inst),
            [(at, Ok(reference))] if at == end - DWORD && reference.suits_instruction() => ItemKind::Instruction {
                inst: with_symbol(&inst, bytes, processor)?,
                reference: Some(reference.expression()),
            },
            _ => return None,
        };
        Some((size.into(), kind))
    }
}

/// The bytes that the instruction's text gives.
fn encoded(inst: &Inst, processor: &Processor) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    Inst::parse_as(&inst.display(processor).to_string(), processor, inst.wave_size)
        .ok()?
        .encode(processor, &mut bytes)
        .ok()?;
    Some(bytes)
}

/// The instruction, whose encoding is `bytes`, with a symbol in the place of its literal.
pub fn with_symbol(inst: &Inst, bytes: &[u8], processor: &Processor) -> Option<Inst> {
    let before_literal = bytes.len() - size_of::<u32>();
    let constants = (0..inst.operands.len()).filter(|&index| matches!(inst.operands[index], Operand::Const(_)));
    let mut candidates = constants.map(|index| {
        let mut candidate = *inst;
        candidate.mods.keep_literal = false;
        candidate.operands[index] = Operand::Symbol(SymbolRef { symbol: 0, kind: Relocation::Abs32Lo, addend: 0 });
        candidate
    });
    candidates.find(|candidate| {
        encoded(candidate, processor)
            .is_some_and(|own| own.len() == bytes.len() && own[..before_literal] == bytes[..before_literal])
    })
}
