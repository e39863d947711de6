//! The sections, symbols and relocations of one object file, whether a compiler or an assembler made them.

use cranelift_entity::{PrimaryMap, entity_impl};
use object::elf;
use wavelift_abi::Target;

use crate::{RelocationKind, WriteError};

/// The most that a section can be aligned to.
pub const MAX_ALIGN: u64 = 1 << 16;
/// The section index of a variable in LDS, which a linker places.
pub const LDS_SECTION_INDEX: elf::SymbolSection = elf::SymbolSection(0xff00);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SectionId(u32);
entity_impl!(SectionId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(u32);
entity_impl!(SymbolId);

pub struct Unit {
    pub target: Target,
    pub sections: PrimaryMap<SectionId, Section>,
    pub symbols: PrimaryMap<SymbolId, PlacedSymbol>,
    /// The symbols that the file lists, in the order of their names. A relocation may name another only if that is
    /// local and in a section.
    pub by_name: Vec<SymbolId>,
    /// The contents of `.note`.
    pub notes: Vec<u8>,
}

pub struct Section {
    pub name: String,
    pub kind: elf::SectionType,
    pub flags: elf::SectionFlags,
    /// The size of each item, in a section whose items a linker may merge.
    pub item_size: u64,
    pub group: Option<Group>,
    pub contents: Contents,
}

/// Sections that a linker keeps or drops together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Group {
    /// It must be listed.
    pub signature: SymbolId,
    /// Whether a linker keeps only one of the groups that have this signature.
    pub is_comdat: bool,
}

#[derive(Default)]
pub struct Contents {
    /// Empty in a section of zero fill.
    pub bytes: Vec<u8>,
    pub size: u64,
    /// Zero leaves the section out of the file.
    pub align: u64,
    pub relocations: Vec<Relocation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub section: SectionId,
    pub offset: u64,
}

#[derive(Clone, Copy)]
pub struct Relocation {
    pub offset: u64,
    pub kind: RelocationKind,
    pub symbol: SymbolId,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Undefined,
    At(Place),
    Absolute(u64),
    /// Zeros that a linker places.
    Common {
        align: u64,
    },
    /// LDS that a linker places.
    Lds {
        align: u64,
    },
}

pub struct PlacedSymbol {
    pub name: String,
    pub binding: elf::SymbolBind,
    pub visibility: elf::SymbolVisibility,
    pub kind: elf::SymbolType,
    pub home: Home,
    pub size: u64,
}

impl PlacedSymbol {
    pub fn place(&self) -> Option<Place> {
        if let Home::At(place) = self.home { Some(place) } else { None }
    }

    pub fn is_local(&self) -> bool {
        self.binding == elf::STB_LOCAL
    }

    pub(crate) fn error(&self, problem: &'static str) -> WriteError {
        WriteError::Symbol { name: self.name.clone(), problem }
    }
}

impl Section {
    /// An empty section, with the type and the flags that its name implies.
    pub fn named(name: &str) -> Section {
        let is = |family: &str| name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let writable = elf::SHF_ALLOC | elf::SHF_WRITE;
        let families = [
            (".text", elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_EXECINSTR),
            (".rodata", elf::SHT_PROGBITS, elf::SHF_ALLOC),
            (".data", elf::SHT_PROGBITS, writable),
            (".bss", elf::SHT_NOBITS, writable),
            (".init_array", elf::SHT_INIT_ARRAY, writable),
            (".fini_array", elf::SHT_FINI_ARRAY, writable),
            (".note", elf::SHT_NOTE, elf::SectionFlags(0)),
        ];
        let family = families.into_iter().find(|(family, ..)| is(family) && name != STACK_NOTE);
        let (kind, flags) = family.map_or((elf::SHT_PROGBITS, elf::SectionFlags(0)), |(_, kind, flags)| (kind, flags));
        let contents = Contents { align: 1, ..Contents::default() };
        Section { name: name.to_owned(), kind, flags, item_size: 0, group: None, contents }
    }

    pub fn is_loaded(&self) -> bool {
        self.flags.contains(elf::SHF_ALLOC)
    }

    pub fn is_code(&self) -> bool {
        self.flags.contains(elf::SHF_EXECINSTR)
    }

    pub fn is_zero_fill(&self) -> bool {
        self.kind == elf::SHT_NOBITS
    }
}

/// An empty section that tells a linker that no stack need be executable.
pub(crate) const STACK_NOTE: &str = ".note.GNU-stack";

impl Unit {
    /// The sections that the file has.
    pub(crate) fn present(&self) -> impl Iterator<Item = (SectionId, &Section)> {
        self.sections.iter().filter(|(_, section)| section.contents.align > 0)
    }
}
