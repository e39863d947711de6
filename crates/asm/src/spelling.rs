//! The words for ELF's numbers, which the assembler reads and the disassembler writes.

use object::elf;

pub const SECTION_FLAGS: [(char, elf::SectionFlags); 8] = [
    ('a', elf::SHF_ALLOC),
    ('e', elf::SHF_EXCLUDE),
    ('w', elf::SHF_WRITE),
    ('x', elf::SHF_EXECINSTR),
    ('M', elf::SHF_MERGE),
    ('S', elf::SHF_STRINGS),
    ('G', elf::SHF_GROUP),
    ('R', elf::SHF_GNU_RETAIN),
];

pub const SECTION_TYPES: [(&str, elf::SectionType); 5] = [
    ("progbits", elf::SHT_PROGBITS),
    ("nobits", elf::SHT_NOBITS),
    ("note", elf::SHT_NOTE),
    ("init_array", elf::SHT_INIT_ARRAY),
    ("fini_array", elf::SHT_FINI_ARRAY),
];

pub const SYMBOL_TYPES: [(&str, elf::SymbolType); 6] = [
    ("function", elf::STT_FUNC),
    ("object", elf::STT_OBJECT),
    ("notype", elf::STT_NOTYPE),
    ("STT_FUNC", elf::STT_FUNC),
    ("STT_OBJECT", elf::STT_OBJECT),
    ("STT_NOTYPE", elf::STT_NOTYPE),
];

pub const BINDINGS: [(&str, elf::SymbolBind); 4] =
    [(".globl", elf::STB_GLOBAL), (".global", elf::STB_GLOBAL), (".weak", elf::STB_WEAK), (".local", elf::STB_LOCAL)];

pub const VISIBILITIES: [(&str, elf::SymbolVisibility); 3] =
    [(".hidden", elf::STV_HIDDEN), (".protected", elf::STV_PROTECTED), (".internal", elf::STV_INTERNAL)];

/// The first word for a value.
pub fn word<T: PartialEq>(table: &[(&'static str, T)], value: T) -> Option<&'static str> {
    table.iter().find(|(_, known)| *known == value).map(|&(word, _)| word)
}

pub fn meaning<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(known, _)| *known == word).map(|&(_, value)| value)
}
