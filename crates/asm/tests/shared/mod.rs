//! What the tests with and without LLVM have in common.

pub mod spellings;

use std::collections::BTreeMap;

use wavelift_abi::TargetRequest;
use wavelift_asm::{Assembled, Error, assemble};
use wavelift_object::CodeObject;

/// A text with most of what a compiler writes for calls and data.
pub const PROGRAM: &str = include_str!("program.s");

pub fn try_assemble(processor: &str, text: &str) -> Result<Assembled, Error> {
    assemble(text, &TargetRequest { processor: Some(processor), ..TargetRequest::default() })
}

#[track_caller]
pub fn object(processor: &str, text: &str) -> Vec<u8> {
    try_assemble(processor, text).unwrap_or_else(|error| panic!("{error}\n{text}")).relocatable()
}

pub fn disassembly(file: &[u8]) -> String {
    wavelift_asm::disassemble(&CodeObject::parse(file).unwrap()).to_string()
}

/// The bytes of each section that holds code, data or metadata. Zero fill has its size instead.
pub fn contents(file: &[u8]) -> BTreeMap<String, Vec<u8>> {
    use object::elf::{SHT_NOBITS, SHT_NOTE, SHT_PROGBITS};
    let sections = CodeObject::parse(file).unwrap().sections.into_iter();
    let filled =
        sections.filter(|section| [SHT_PROGBITS, SHT_NOBITS, SHT_NOTE].contains(&section.kind) && section.size > 0);
    let bytes = |section: &wavelift_object::Section| match section.kind {
        SHT_NOBITS => section.size.to_le_bytes().to_vec(),
        _ => section.bytes.to_vec(),
    };
    filled.map(|section| (section.name.to_string(), bytes(&section))).collect()
}

/// A line for each relocation and each exported symbol, which does not depend on the order of the file.
pub fn linkage(file: &[u8]) -> Vec<String> {
    let object = CodeObject::parse(file).unwrap();
    let section = |index: Option<usize>| index.map_or("", |index| &object.sections[index].name);
    let relocations = object.relocations.iter().map(|relocation| {
        let symbol = relocation.symbol.as_ref().unwrap();
        let target = match symbol.binding {
            object::elf::STB_LOCAL => {
                format!("{}+{}", section(symbol.section), relocation.addend + symbol.value as i64)
            }
            _ => format!("{}+{}", symbol.name, relocation.addend),
        };
        format!("{} {} type {} {target}", section(Some(relocation.table)), relocation.offset, relocation.kind)
    });
    let exported = object.symbols.iter().filter(|symbol| symbol.binding != object::elf::STB_LOCAL).map(|symbol| {
        let numbers = (symbol.kind.0, symbol.binding.0, symbol.visibility.0, symbol.value, symbol.size);
        format!("{} in {} {numbers:?}", symbol.name, section(symbol.section))
    });
    let mut lines: Vec<_> = relocations.chain(exported).collect();
    lines.sort();
    lines
}
