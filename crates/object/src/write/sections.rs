//! Puts code, descriptors and data into sections, and lists the symbols and what refers to them.

use std::ops::{Index, IndexMut};

use object::elf;
use wavelift_abi::{CodeEnd, KernelDescriptor, Os, Target};
use wavelift_ir::{Linkage, Visibility};
use wavelift_isa::{Inst, Opcode, Operand};

use super::KERNEL_CODE_SYMBOL;
use crate::metadata::hsa::DESCRIPTOR_SUFFIX;
use crate::{Contents, Data, Entry, Program, RelocationKind, Symbol, WriteError};

pub const ENTRY_ALIGN: u64 = 256;
pub const DESCRIPTOR_ALIGN: u64 = 64;
const MAX_DATA_ALIGN: u64 = 1 << 16;
/// It keeps every distance within an image far inside 32 bits.
const MAX_DATA_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Text,
    ReadOnly,
    Writable,
    Zeroed,
}

impl Part {
    pub const ALL: [Part; 4] = [Part::Text, Part::ReadOnly, Part::Writable, Part::Zeroed];

    pub fn name(self) -> &'static str {
        [".text", ".rodata", ".data", ".bss"][self as usize]
    }

    /// Where a data object goes, unless it is undefined.
    pub fn of(data: &Data) -> Option<Part> {
        match &data.contents {
            Contents::Undefined => None,
            // The loader writes the pointers.
            Contents::Bytes { pointers, .. } if !pointers.is_empty() => Some(Part::Writable),
            _ if !data.writable => Some(Part::ReadOnly),
            Contents::Bytes { .. } => Some(Part::Writable),
            Contents::Zeros(_) => Some(Part::Zeroed),
        }
    }
}

#[derive(Default)]
pub struct Section {
    /// Empty for [`Part::Zeroed`].
    pub bytes: Vec<u8>,
    pub size: u64,
    /// Zero if nothing was put in the section.
    pub align: u64,
    pub references: Vec<Reference>,
}

#[derive(Clone, Copy)]
pub struct Reference {
    pub offset: u64,
    pub kind: RelocationKind,
    /// An index into [`Sections::symbols`].
    pub symbol: usize,
    pub addend: i64,
}

pub struct PlacedSymbol {
    pub name: String,
    pub binding: elf::SymbolBind,
    pub visibility: elf::SymbolVisibility,
    pub kind: elf::SymbolType,
    /// The section and the offset in it, unless it is undefined.
    pub place: Option<(Part, u64)>,
    pub size: u64,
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
        PlacedSymbol { name: symbol.name.clone(), binding, visibility, kind, place: None, size: 0 }
    }

    pub fn is_local(&self) -> bool {
        self.binding == elf::STB_LOCAL
    }

    /// Keeps another object from replacing it, without which a linker refuses relative references to it.
    fn protect(&mut self) {
        if self.visibility == elf::STV_DEFAULT && !self.is_local() {
            self.visibility = elf::STV_PROTECTED;
        }
    }

    pub fn error(&self, problem: &'static str) -> WriteError {
        WriteError::Symbol { name: self.name.clone(), problem }
    }
}

#[derive(Default)]
pub struct Sections {
    parts: [Section; Part::ALL.len()],
    /// One for each data object, then one for each entry function, then the descriptors.
    pub symbols: Vec<PlacedSymbol>,
    /// Indices into `symbols`, in the order of their names.
    pub by_name: Vec<usize>,
    /// The contents of `.AMDGPU.config`.
    pub config: Vec<u8>,
}

impl Index<Part> for Sections {
    type Output = Section;

    fn index(&self, part: Part) -> &Section {
        &self.parts[part as usize]
    }
}

impl IndexMut<Part> for Sections {
    fn index_mut(&mut self, part: Part) -> &mut Section {
        &mut self.parts[part as usize]
    }
}

/// What stands between functions and after the last: `s_nop 0`.
pub fn filler(target: &Target) -> [u8; 4] {
    let mut bytes = Vec::new();
    Inst::new(Opcode::s_nop, &[Operand::Const(0)]).encode(target.processor, &mut bytes).expect("s_nop always exists");
    bytes.try_into().expect("s_nop is one dword")
}

impl Sections {
    pub fn of(program: &Program) -> Result<Sections, WriteError> {
        let mut sections = Sections::default();
        sections[Part::Text].align = 4;
        let data = program.data.iter().map(|data| PlacedSymbol::new(&data.symbol, elf::STT_NOTYPE));
        let entries = program.entries.iter().map(|entry| PlacedSymbol::new(&entry.exported_symbol(), elf::STT_FUNC));
        sections.symbols = data.chain(entries).collect();
        for (index, entry) in program.entries.iter().enumerate() {
            sections.add_entry(program, entry, program.data.len() + index)?;
        }
        if let Some(CodeEnd { align, bytes }) = program.target.code_end() {
            sections.pad_text(&program.target, align, bytes);
        }
        for (index, data) in program.data.iter().enumerate() {
            sections.add_data(data, index)?;
        }
        sections.sort_names()?;
        Ok(sections)
    }

    /// The sections that an object file has.
    pub fn present(&self) -> impl Iterator<Item = Part> + use<> {
        let present = self.parts.each_ref().map(|section| section.align > 0);
        Part::ALL.into_iter().filter(move |part| present[*part as usize])
    }

    /// Makes room at the end of a section, and returns its offset.
    fn reserve(&mut self, part: Part, align: u64, size: u64) -> u64 {
        let section = &mut self[part];
        let offset = section.size.next_multiple_of(align);
        section.align = section.align.max(align);
        section.size = offset + size;
        if part != Part::Zeroed {
            section.bytes.resize(section.size as usize, 0);
        }
        offset
    }

    fn append(&mut self, part: Part, align: u64, bytes: &[u8]) -> u64 {
        let offset = self.reserve(part, align, bytes.len() as u64);
        self[part].bytes[offset as usize..].copy_from_slice(bytes);
        offset
    }

    /// Fills the code up to a multiple of `align`, and then for `bytes` more.
    fn pad_text(&mut self, target: &Target, align: u64, bytes: u64) {
        let end = self[Part::Text].size as usize;
        self.reserve(Part::Text, align, bytes);
        self[Part::Text].bytes[end..].as_chunks_mut().0.fill(filler(target));
    }

    fn add_entry(&mut self, program: &Program, entry: &Entry, symbol: usize) -> Result<(), WriteError> {
        let (target, is_kernel) = (&program.target, entry.interface.kernarg().is_some());
        let unencodable = |cause| WriteError::Encode { function: entry.symbol.name.clone(), cause };
        let code = entry.listing.encode(target.processor).map_err(unencodable)?;

        self.pad_text(target, ENTRY_ALIGN, 0);
        let start = self[Part::Text].size;
        if is_kernel && target.has_kernel_code_headers() {
            self.append(Part::Text, 1, &entry.resources.kernel_code(target, &entry.interface).encode());
            self.symbols[symbol].kind = KERNEL_CODE_SYMBOL;
        }
        let first = self.append(Part::Text, 1, &code.bytes);
        self.symbols[symbol].place = Some((Part::Text, start));
        self.symbols[symbol].size = self[Part::Text].size - start;

        for fixup in code.fixups {
            let (offset, target) = (first + u64::from(fixup.offset), fixup.target);
            let (kind, addend) = (target.kind.into(), target.addend.into());
            self[Part::Text].references.push(Reference { offset, kind, symbol: target.symbol as usize, addend });
        }
        if target.has_descriptors() {
            self.add_descriptor(entry, symbol);
        }
        if matches!(target.os(), Os::Mesa | Os::None) {
            let config = entry.resources.config(target, &entry.interface);
            self.config.extend(config.into_iter().flat_map(|(key, value)| [key.0, value]).flat_map(u32::to_le_bytes));
        }
        Ok(())
    }

    fn add_descriptor(&mut self, entry: &Entry, function: usize) {
        let start = self.append(Part::ReadOnly, DESCRIPTOR_ALIGN, &entry.resources.descriptor.encode());
        let field = KernelDescriptor::ENTRY_OFFSET as u64;
        let kind = RelocationKind::Rel64;
        self[Part::ReadOnly].references.push(Reference {
            offset: start + field,
            kind,
            symbol: function,
            addend: field as i64,
        });
        self.symbols[function].protect();
        self.symbols.push(PlacedSymbol {
            name: entry.symbol.name.clone() + DESCRIPTOR_SUFFIX,
            place: Some((Part::ReadOnly, start)),
            size: KernelDescriptor::SIZE as u64,
            ..PlacedSymbol::new(&entry.exported_symbol(), elf::STT_OBJECT)
        });
    }

    fn add_data(&mut self, data: &Data, index: usize) -> Result<(), WriteError> {
        let Some(part) = Part::of(data) else { return Ok(()) };
        let taken: u64 = Part::ALL[1..].iter().map(|part| self[*part].size).sum();
        if data.size().saturating_add(taken) > MAX_DATA_BYTES {
            return Err(self.symbols[index].error("takes the module's data past the limit of 1 GiB"));
        }
        if data.align.bytes() > MAX_DATA_ALIGN {
            return Err(self.symbols[index].error("has an alignment above the limit of 65536"));
        }
        let start = self.reserve(part, data.align.bytes(), data.size());
        if let Contents::Bytes { bytes, pointers } = &data.contents {
            self[part].bytes[start as usize..].copy_from_slice(bytes);
            self[part].references.extend(pointers.iter().map(|pointer| Reference {
                offset: start + pointer.offset,
                kind: RelocationKind::Abs64,
                symbol: pointer.target as usize,
                addend: pointer.addend,
            }));
        }
        let symbol = &mut self.symbols[index];
        (symbol.kind, symbol.place, symbol.size) = (elf::STT_OBJECT, Some((part, start)), data.size());
        symbol.protect();
        Ok(())
    }

    /// Orders the symbols that the file lists, and refuses names that it cannot hold.
    fn sort_names(&mut self) -> Result<(), WriteError> {
        let mut listed: Vec<bool> = self.symbols.iter().map(|symbol| symbol.place.is_some()).collect();
        self.parts.iter().flat_map(|section| &section.references).for_each(|reference| listed[reference.symbol] = true);
        self.by_name = (0..self.symbols.len()).filter(|index| listed[*index]).collect();
        self.by_name.sort_unstable_by_key(|index| &self.symbols[*index].name);
        let mut previous = None;
        for symbol in self.by_name.iter().map(|index| &self.symbols[*index]) {
            let name = symbol.name.as_str();
            if name.is_empty() || name.contains(char::is_control) {
                return Err(symbol.error("has an empty name or a control character in its name"));
            }
            if name.starts_with(".L") || name == "." || Part::ALL.iter().any(|part| part.name() == name) {
                return Err(symbol.error("has a name that assemblers keep for their own use"));
            }
            if previous.replace(name) == Some(name) {
                return Err(symbol.error("is defined twice; each kernel takes the name of its descriptor too"));
            }
        }
        Ok(())
    }
}
