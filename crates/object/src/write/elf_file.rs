//! The parts of ELF that relocatable and loadable files share.

use object::write::elf::{Encoder, FileHeader, FileHeaderLayout, ProgramHeader, SectionHeader, Sym};
use object::{LittleEndian, elf};
use wavelift_abi::Target;

use crate::note;
use crate::unit::{Home, LDS_SECTION_INDEX, PlacedSymbol, Section};

pub fn encoder() -> Encoder<LittleEndian> {
    Encoder::new(LittleEndian, true, elf::EM_AMDGPU)
}

fn add_string(table: &mut Vec<u8>, string: &str) -> u32 {
    let offset = table.len() as u32;
    table.extend_from_slice(string.as_bytes());
    table.push(0);
    offset
}

/// Where a symbol table says that a symbol is defined.
#[derive(Clone, Copy)]
pub struct Definition {
    /// The section's index in the file.
    pub section: u32,
    /// An offset in a relocatable file, and an address in a loadable one.
    pub value: u64,
}

/// A symbol table and its names. Local symbols must be added first.
pub struct SymbolTable {
    pub symbols: Vec<u8>,
    pub names: Vec<u8>,
    pub count: u32,
    pub local_count: u32,
}

impl SymbolTable {
    pub fn new() -> SymbolTable {
        let mut symbols = Vec::with_capacity(512);
        encoder().null_symbol(&mut symbols);
        SymbolTable { symbols, names: vec![0], count: 1, local_count: 1 }
    }

    /// Returns the symbol's index.
    pub fn add(&mut self, symbol: &PlacedSymbol, definition: Option<Definition>) -> u32 {
        let (st_shndx, value) = match symbol.home {
            Home::Undefined | Home::At(_) => (elf::SHN_UNDEF, 0),
            Home::Absolute(value) => (elf::SHN_ABS, value),
            Home::Common { align } => (elf::SHN_COMMON, align),
            Home::Lds { align } => (LDS_SECTION_INDEX, align),
        };
        let row = Sym {
            section: definition.map(|definition| definition.section),
            st_name: if symbol.name.is_empty() { 0 } else { add_string(&mut self.names, &symbol.name) },
            st_info: elf::SymbolInfo::new(symbol.binding, symbol.kind),
            st_other: symbol.visibility.into(),
            st_shndx,
            st_value: definition.map_or(value, |definition| definition.value),
            st_size: symbol.size,
        };
        encoder().symbol(&mut self.symbols, &row);
        self.local_count += u32::from(symbol.is_local());
        self.count += 1;
        self.count - 1
    }
}

/// Sections are added in the order of the file, and get their offsets at once.
pub struct ElfFile {
    pub bytes: Vec<u8>,
    /// By section index.
    pub headers: Vec<SectionHeader>,
    section_names: Vec<u8>,
}

impl ElfFile {
    pub fn new(segment_count: usize) -> ElfFile {
        let headers_size = encoder().file_header_size() + segment_count as u64 * encoder().program_header_size();
        ElfFile {
            bytes: vec![0; headers_size as usize],
            headers: vec![SectionHeader::default()],
            section_names: vec![0],
        }
    }

    /// The index that the next section will get.
    pub fn next_index(&self) -> u32 {
        self.headers.len() as u32
    }

    /// Returns the section's index. The size is that of `contents`; only a section of zero fill keeps the header's.
    pub fn add(&mut self, name: &str, mut header: SectionHeader, contents: &[u8]) -> u32 {
        header.sh_name = add_string(&mut self.section_names, name);
        header.sh_offset = (self.bytes.len() as u64).next_multiple_of(header.sh_addralign);
        if header.sh_type != elf::SHT_NOBITS {
            header.sh_size = contents.len() as u64;
            self.bytes.resize(header.sh_offset as usize, 0);
            self.bytes.extend_from_slice(contents);
        }
        self.headers.push(header);
        self.next_index() - 1
    }

    pub fn contents_mut(&mut self, index: u32) -> &mut [u8] {
        let header = &self.headers[index as usize];
        &mut self.bytes[header.sh_offset as usize..][..header.sh_size as usize]
    }

    pub fn add_section(&mut self, section: &Section) -> u32 {
        let header = SectionHeader {
            sh_type: section.kind,
            sh_flags: section.flags,
            sh_size: section.contents.size,
            sh_addralign: section.contents.align,
            sh_entsize: section.item_size,
            ..SectionHeader::default()
        };
        self.add(&section.name, header, &section.contents.bytes)
    }

    pub fn add_notes(&mut self, notes: &[u8], in_memory: bool) -> u32 {
        let sh_flags = if in_memory { elf::SHF_ALLOC } else { elf::SectionFlags(0) };
        let header = SectionHeader {
            sh_type: elf::SHT_NOTE,
            sh_flags,
            sh_addralign: note::ALIGN as u64,
            ..SectionHeader::default()
        };
        self.add(".note", header, notes)
    }

    /// Adds `.symtab` and `.strtab`, and returns the index of the first.
    pub fn add_symbols(&mut self, table: &SymbolTable) -> u32 {
        let header = encoder().symtab_section_header(self.next_index() + 1, table.local_count);
        let index = self.add(".symtab", header, &table.symbols);
        self.add(".strtab", encoder().strtab_section_header(), &table.names);
        index
    }

    /// Ends the file with its section headers, from which the ROCm loader works out its length.
    pub fn finish(mut self, target: &Target, e_type: elf::FileType, segments: &[ProgramHeader]) -> Vec<u8> {
        const NAMES: &str = ".shstrtab";
        let mut names = self.section_names.clone();
        add_string(&mut names, NAMES);
        let shstrtab_index = self.add(NAMES, encoder().strtab_section_header(), &names);

        self.bytes.resize(self.bytes.len().next_multiple_of(8), 0);
        let layout = FileHeaderLayout {
            e_phoff: if segments.is_empty() { 0 } else { encoder().file_header_size() },
            segment_num: segments.len() as u32,
            e_shoff: self.bytes.len() as u64,
            section_num: self.next_index(),
            shstrtab_index,
        };
        for header in &self.headers {
            encoder().section_header(&mut self.bytes, header);
        }

        let header = FileHeader {
            os_abi: elf::OsAbi(target.os().elf_abi()),
            abi_version: target.elf_abi_version(),
            e_type,
            e_machine: elf::EM_AMDGPU,
            e_entry: 0,
            e_flags: elf::FileFlags(target.elf_flags()),
        };
        let mut start = Vec::new();
        encoder().file_header(&mut start, &header, &layout).expect("the file has a few sections and segments");
        for segment in segments {
            encoder().program_header(&mut start, segment);
        }
        self.bytes[..start.len()].copy_from_slice(&start);
        self.bytes
    }
}
