//! Puts code, descriptors and data into sections, and lists the symbols and what refers to them.

use std::ops::{Index, IndexMut};

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use object::elf;
use wavelift_abi::{CodeEnd, KernelDescriptor, Os, PRELOAD_HEADER_BYTES, Target};
use wavelift_ir::{Linkage, Visibility};
use wavelift_isa::{EncodeError, Inst, Listing, Opcode, Operand};

use super::{CONFIG_SECTION, KERNEL_CODE_SYMBOL, preload_header};
use crate::metadata::hsa::DESCRIPTOR_SUFFIX;
use crate::unit::{
    self, Contents as Section, Home, MAX_ALIGN, Place, PlacedSymbol, Relocation, SectionId, SymbolId, Unit,
};
use crate::{Contents, Data, Entry, Program, RelocationKind, Symbol, WriteError, note};

pub const ENTRY_ALIGN: u64 = 256;
pub const DESCRIPTOR_ALIGN: u64 = 64;
pub const INSTRUCTION_ALIGN: u64 = 4;
/// This limit keeps every PC-relative offset within an image far inside 32 bits.
const MAX_DATA_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SectionKind {
    Text,
    ReadOnly,
    Writable,
    Zeroed,
}

impl SectionKind {
    pub const ALL: [SectionKind; 4] =
        [SectionKind::Text, SectionKind::ReadOnly, SectionKind::Writable, SectionKind::Zeroed];

    pub fn name(self) -> &'static str {
        match self {
            SectionKind::Text => ".text",
            SectionKind::ReadOnly => ".rodata",
            SectionKind::Writable => ".data",
            SectionKind::Zeroed => ".bss",
        }
    }

    /// A [`Unit`] has these sections first, in their order.
    fn at(self, offset: u64) -> Home {
        Home::At(Place { section: SectionId::new(self as usize), offset })
    }

    /// Where a variable goes. Any other item is none.
    pub fn of(data: &Data) -> Option<SectionKind> {
        match &data.contents {
            Contents::Code(_) | Contents::Alias { .. } | Contents::Undefined => None,
            // The loader writes the pointers.
            Contents::Bytes { pointers, .. } if !pointers.is_empty() => Some(SectionKind::Writable),
            _ if !data.writable => Some(SectionKind::ReadOnly),
            Contents::Bytes { .. } => Some(SectionKind::Writable),
            Contents::Zeros(_) => Some(SectionKind::Zeroed),
        }
    }
}

impl SymbolId {
    /// The symbol of [`Program::data`]`[index]`.
    pub(crate) fn of_data(index: usize) -> Self {
        Self::new(index)
    }

    /// The symbol of [`Program::entries`]`[index]`.
    pub(crate) fn of_entry(program: &Program, index: usize) -> Self {
        Self::new(program.data.len() + index)
    }
}

impl PlacedSymbol {
    fn new(symbol: &Symbol, kind: elf::SymbolType) -> PlacedSymbol {
        let binding = match symbol.linkage {
            Linkage::External | Linkage::Appending => elf::STB_GLOBAL,
            Linkage::Private | Linkage::Internal | Linkage::AvailableExternally => elf::STB_LOCAL,
            Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::Weak | Linkage::WeakOdr => elf::STB_WEAK,
            Linkage::Common | Linkage::ExternWeak => elf::STB_WEAK,
        };
        let visibility = match symbol.visibility {
            Visibility::Default => elf::STV_DEFAULT,
            Visibility::Hidden => elf::STV_HIDDEN,
            Visibility::Protected => elf::STV_PROTECTED,
        };
        PlacedSymbol { name: symbol.name.clone(), binding, visibility, kind, home: Home::Undefined, size: 0 }
    }

    /// Keeps other objects from preempting the symbol. A linker refuses PC-relative relocations against it otherwise.
    fn protect(&mut self) {
        if self.visibility == elf::STV_DEFAULT && !self.is_local() {
            self.visibility = elf::STV_PROTECTED;
        }
    }

    fn define(&mut self, kind: elf::SymbolType, home: Home, size: u64) {
        self.kind = kind;
        self.home = home;
        self.size = size;
        self.protect();
    }
}

#[derive(Default)]
pub struct Sections {
    sections: [Section; SectionKind::ALL.len()],
    /// One for each item of [`Program::data`], then one for each entry function, then the descriptors.
    pub symbols: PrimaryMap<SymbolId, PlacedSymbol>,
    /// The symbols that the file lists, in the order of their names.
    pub by_name: Vec<SymbolId>,
    /// The contents of `.AMDGPU.config`.
    pub config: Vec<u8>,
}

impl Index<SectionKind> for Sections {
    type Output = Section;

    fn index(&self, section_kind: SectionKind) -> &Section {
        &self.sections[section_kind as usize]
    }
}

impl IndexMut<SectionKind> for Sections {
    fn index_mut(&mut self, section_kind: SectionKind) -> &mut Section {
        &mut self.sections[section_kind as usize]
    }
}

/// What stands between functions and after the last: `s_nop 0`.
pub fn filler(target: &Target) -> [u8; 4] {
    word_of(Opcode::s_nop, target)
}

/// The encoding of an instruction that pads code, with any operand zero.
pub fn word_of(opcode: Opcode, target: &Target) -> [u8; 4] {
    let operands = [Operand::Const(0)];
    let mut bytes = Vec::new();
    let inst = Inst::new(opcode, &operands[..opcode.row().operands().len()]);
    inst.encode(target.processor, &mut bytes).expect("a processor has its own padding");
    bytes.try_into().expect("padding is one dword")
}

impl Sections {
    pub fn of(program: &Program) -> Result<Sections, WriteError> {
        let mut sections = Sections::default();
        sections[SectionKind::Text].align = INSTRUCTION_ALIGN;
        let data = program.data.iter().map(|data| PlacedSymbol::new(&data.symbol, elf::STT_NOTYPE));
        let entries = program.entries.iter().map(|entry| PlacedSymbol::new(&entry.exported_symbol(), elf::STT_FUNC));
        sections.symbols = data.chain(entries).collect();
        for (index, entry) in program.entries.iter().enumerate() {
            sections.add_entry(program, entry, SymbolId::of_entry(program, index))?;
        }
        for (index, callable) in program.callables() {
            sections.add_callable(
                &program.target,
                &program.data[index],
                &callable.listing,
                SymbolId::of_data(index),
            )?;
        }
        if let Some(CodeEnd { align, bytes, filler }) = program.target.code_end() {
            sections.pad_text(word_of(filler, &program.target), align, bytes);
        }
        for (index, data) in program.data.iter().enumerate() {
            sections.add_data(data, SymbolId::of_data(index))?;
        }
        for (index, data) in program.data.iter().enumerate() {
            if let Contents::Alias { .. } = data.contents {
                sections.add_alias(program, index)?;
            }
        }
        sections.sort_names()?;
        Ok(sections)
    }

    pub fn is_listed(&self, id: SymbolId) -> bool {
        let row = self.by_name.binary_search_by_key(&&self.symbols[id].name, |listed| &self.symbols[*listed].name);
        row.is_ok_and(|row| self.by_name[row] == id)
    }

    pub fn into_unit(self, program: &Program) -> Unit {
        let standard = SectionKind::ALL.map(SectionKind::name).into_iter().zip(self.sections);
        let size = self.config.len() as u64;
        let config = Section { bytes: self.config, size, align: size.min(1), relocations: Vec::new() };
        let sections = standard.chain([(CONFIG_SECTION, config)]);
        let sections = sections.map(|(name, contents)| unit::Section { contents, ..unit::Section::named(name) });
        Unit {
            target: program.target.clone(),
            sections: sections.chain([unit::Section::named(unit::STACK_NOTE)]).collect(),
            symbols: self.symbols,
            by_name: self.by_name,
            notes: note::section(program),
        }
    }

    /// Makes room at the end of a section, and returns its offset.
    fn reserve(&mut self, section_kind: SectionKind, align: u64, size: u64) -> u64 {
        let section = &mut self[section_kind];
        let offset = section.size.next_multiple_of(align);
        section.align = section.align.max(align);
        section.size = offset + size;
        if section_kind != SectionKind::Zeroed {
            section.bytes.resize(section.size as usize, 0);
        }
        offset
    }

    fn append(&mut self, section_kind: SectionKind, align: u64, bytes: &[u8]) -> u64 {
        let offset = self.reserve(section_kind, align, bytes.len() as u64);
        self[section_kind].bytes[offset as usize..].copy_from_slice(bytes);
        offset
    }

    /// Fills the code up to a multiple of `align`, and then for `bytes` more.
    fn pad_text(&mut self, word: [u8; 4], align: u64, bytes: u64) {
        let end = self[SectionKind::Text].size as usize;
        self.reserve(SectionKind::Text, align, bytes);
        self[SectionKind::Text].bytes[end..].as_chunks_mut().0.fill(word);
    }

    fn append_code(&mut self, target: &Target, listing: &Listing) -> Result<(), EncodeError> {
        let code = listing.encode(target.processor)?;
        let first = self.append(SectionKind::Text, 1, &code.bytes);
        self[SectionKind::Text].relocations.extend(code.fixups.iter().map(|fixup| Relocation {
            offset: first + u64::from(fixup.offset),
            kind: fixup.target.kind.into(),
            symbol: SymbolId::of_data(fixup.target.symbol as usize),
            addend: fixup.target.addend.into(),
        }));
        Ok(())
    }

    fn add_callable(
        &mut self,
        target: &Target,
        data: &Data,
        listing: &Listing,
        id: SymbolId,
    ) -> Result<(), WriteError> {
        self.pad_text(filler(target), self.alignment(data, id)?.max(INSTRUCTION_ALIGN), 0);
        let offset = self[SectionKind::Text].size;
        let unencodable = |cause| WriteError::Encode { function: data.symbol.name.clone(), cause };
        self.append_code(target, listing).map_err(unencodable)?;
        let size = self[SectionKind::Text].size - offset;
        self.symbols[id].define(elf::STT_FUNC, SectionKind::Text.at(offset), size);
        Ok(())
    }

    /// Every item that is no alias must have its place.
    fn add_alias(&mut self, program: &Program, index: usize) -> Result<(), WriteError> {
        let id = SymbolId::of_data(index);
        let mut end = index;
        let mut distance = 0u64;
        // A longer chain than the table is a cycle.
        for _ in 0..program.data.len() {
            let Contents::Alias { target, offset } = program.data[end].contents else { break };
            end = target as usize;
            distance = distance.saturating_add(offset);
        }
        let PlacedSymbol { kind, home: Home::At(place), size, .. } = self.symbols[SymbolId::of_data(end)] else {
            return Err(self.symbols[id].error("is an alias of something that is not defined"));
        };
        let rest = size.checked_sub(distance).ok_or_else(|| self.symbols[id].error("lies outside its aliasee"))?;
        self.symbols[id].define(kind, Home::At(Place { offset: place.offset + distance, ..place }), rest);
        Ok(())
    }

    fn alignment(&self, data: &Data, id: SymbolId) -> Result<u64, WriteError> {
        if data.align.bytes() > MAX_ALIGN {
            return Err(self.symbols[id].error("has an alignment above the limit of 65536"));
        }
        Ok(data.align.bytes())
    }

    fn add_entry(&mut self, program: &Program, entry: &Entry, symbol: SymbolId) -> Result<(), WriteError> {
        let target = &program.target;
        let is_kernel = entry.interface.kernarg().is_some();
        let unencodable = |cause| WriteError::Encode { function: entry.symbol.name.clone(), cause };

        self.pad_text(filler(target), ENTRY_ALIGN, 0);
        let start = self[SectionKind::Text].size;
        if is_kernel && target.has_kernel_code_headers() {
            self.append(SectionKind::Text, 1, &entry.resources.kernel_code(target, &entry.interface).encode());
            self.symbols[symbol].kind = KERNEL_CODE_SYMBOL;
        }
        if let Some(header) = preload_header::with_jump(entry, target) {
            self.append(SectionKind::Text, 1, &header.encode(target.processor).map_err(unencodable)?.bytes);
            self.pad_text(filler(target), PRELOAD_HEADER_BYTES.into(), 0);
        }
        self.append_code(target, &entry.listing).map_err(unencodable)?;
        self.symbols[symbol].home = SectionKind::Text.at(start);
        self.symbols[symbol].size = self[SectionKind::Text].size - start;

        if target.has_descriptors() {
            self.add_descriptor(entry, symbol);
        }
        if matches!(target.os(), Os::Mesa | Os::None) {
            for (key, value) in entry.resources.config(target, &entry.interface) {
                self.config.extend(key.0.to_le_bytes());
                self.config.extend(value.to_le_bytes());
            }
        }
        Ok(())
    }

    fn add_descriptor(&mut self, entry: &Entry, function: SymbolId) {
        let start = self.append(SectionKind::ReadOnly, DESCRIPTOR_ALIGN, &entry.resources.descriptor.encode());
        let field = KernelDescriptor::ENTRY_OFFSET as u64;
        let kind = RelocationKind::Rel64;
        self[SectionKind::ReadOnly].relocations.push(Relocation {
            offset: start + field,
            kind,
            symbol: function,
            addend: field as i64,
        });
        self.symbols[function].protect();
        self.symbols.push(PlacedSymbol {
            name: entry.symbol.name.clone() + DESCRIPTOR_SUFFIX,
            home: SectionKind::ReadOnly.at(start),
            size: KernelDescriptor::SIZE as u64,
            ..PlacedSymbol::new(&entry.exported_symbol(), elf::STT_OBJECT)
        });
    }

    fn add_data(&mut self, data: &Data, id: SymbolId) -> Result<(), WriteError> {
        let Some(section_kind) = SectionKind::of(data) else { return Ok(()) };
        let taken: u64 = SectionKind::ALL[1..].iter().map(|section_kind| self[*section_kind].size).sum();
        if data.size().saturating_add(taken) > MAX_DATA_BYTES {
            return Err(self.symbols[id].error("takes the module's data past the limit of 1 GiB"));
        }
        let start = self.reserve(section_kind, self.alignment(data, id)?, data.size());
        if let Contents::Bytes { bytes, pointers } = &data.contents {
            self[section_kind].bytes[start as usize..].copy_from_slice(bytes);
            self[section_kind].relocations.extend(pointers.iter().map(|pointer| Relocation {
                offset: start + pointer.offset,
                kind: RelocationKind::Abs64,
                symbol: SymbolId::of_data(pointer.target as usize),
                addend: pointer.addend,
            }));
        }
        self.symbols[id].define(elf::STT_OBJECT, section_kind.at(start), data.size());
        Ok(())
    }

    /// Orders the symbols that the file lists, and refuses names that it cannot hold.
    fn sort_names(&mut self) -> Result<(), WriteError> {
        let mut is_referenced = SecondaryMap::with_capacity(self.symbols.len());
        for relocation in self.sections.iter().flat_map(|section| &section.relocations) {
            is_referenced[relocation.symbol] = true;
        }
        self.by_name =
            self.symbols.keys().filter(|&id| is_referenced[id] || self.symbols[id].place().is_some()).collect();
        self.by_name.sort_unstable_by_key(|id| &self.symbols[*id].name);
        let mut previous = None;
        for symbol in self.by_name.iter().map(|id| &self.symbols[*id]) {
            let name = symbol.name.as_str();
            if name.is_empty() || name.contains(char::is_control) {
                return Err(symbol.error("has an empty name or a control character in its name"));
            }
            if name.starts_with(".L")
                || name == "."
                || SectionKind::ALL.iter().any(|section_kind| section_kind.name() == name)
            {
                return Err(symbol.error("has a name that assemblers keep for their own use"));
            }
            if previous.replace(name) == Some(name) {
                return Err(symbol.error("is defined twice; each kernel takes the name of its descriptor too"));
            }
        }
        Ok(())
    }
}
