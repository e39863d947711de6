//! A program in the syntax of LLVM's assembler. Code object versions 2 and 3 need that of LLVM 14.

use std::fmt::{self, Formatter};

use cranelift_entity::PrimaryMap;
use object::elf;
use wavelift_abi::{CodeEnd, CodeObjectVersion, Os, PRELOAD_HEADER_BYTES};
use wavelift_ir::Visibility;

use super::sections::{DESCRIPTOR_ALIGN, ENTRY_ALIGN, INSTRUCTION_ALIGN, SectionKind, Sections, word_of};
use super::{CONFIG_SECTION, KERNEL_CODE_SYMBOL, kernel_directives, preload_header};
use crate::spelling::{label_prefix, operand_spelling, spelling};
use crate::unit::{PlacedSymbol, SymbolId};
use crate::{Callable, Contents, Data, Entry, Program, metadata, note};

const WORDS_PER_LINE: usize = 8;

pub struct Assembly<'a> {
    program: &'a Program,
    sections: &'a Sections,
    /// Each symbol's name, quoted where it needs to be.
    names: PrimaryMap<SymbolId, String>,
    /// The name of each data object, spelt as an instruction's operand.
    operands: Vec<String>,
}

impl<'a> Assembly<'a> {
    pub fn new(program: &'a Program, sections: &'a Sections) -> Self {
        let names = sections.symbols.values().map(|symbol| spelling(&symbol.name)).collect();
        let operands = program.data.iter().map(|data| operand_spelling(&data.symbol.name)).collect();
        Assembly { program, sections, names, operands }
    }

    fn header(&self, f: &mut Formatter) -> fmt::Result {
        let target = &self.program.target;
        if let Some([major, minor, stepping]) = note::version_2_isa(target) {
            let [format, revision] = note::VERSION_2;
            let [vendor, architecture] = note::VENDOR_AND_ARCHITECTURE;
            writeln!(f, "\t.hsa_code_object_version {format},{revision}")?;
            return writeln!(f, "\t.hsa_code_object_isa {major},{minor},{stepping},\"{vendor}\",\"{architecture}\"");
        }
        if matches!(target.os(), Os::Hsa | Os::Pal) {
            writeln!(f, "\t.amdgcn_target \"{target}\"")?;
        }
        if target.os() == Os::Hsa && target.version >= CodeObjectVersion::V4 {
            writeln!(f, "\t.amdhsa_code_object_version {}", target.version as u8)?;
        }
        Ok(())
    }

    fn linkage(f: &mut Formatter, name: &str, symbol: &PlacedSymbol, protected: bool) -> fmt::Result {
        if symbol.visibility == elf::STV_HIDDEN {
            writeln!(f, "\t.hidden\t{name}")?;
        } else if protected {
            writeln!(f, "\t.protected\t{name}")?;
        }
        match symbol.binding {
            elf::STB_GLOBAL => writeln!(f, "\t.globl\t{name}"),
            elf::STB_WEAK => writeln!(f, "\t.weak\t{name}"),
            _ => Ok(()),
        }
    }

    fn entry(&self, f: &mut Formatter, number: usize, entry: &Entry) -> fmt::Result {
        let target = &self.program.target;
        let id = SymbolId::of_entry(self.program, number);
        let name = &self.names[id];
        let symbol = &self.sections.symbols[id];
        if matches!(target.os(), Os::Mesa | Os::None) {
            writeln!(f, "\t.section\t{CONFIG_SECTION},\"\",@progbits")?;
            for (key, value) in entry.resources.config(target, &entry.interface) {
                writeln!(f, "\t.long\t{}\n\t.long\t{value}", key.0)?;
            }
        }
        writeln!(f, "\t.text")?;
        // The assembler protects a kernel itself, after giving its descriptor the visibility that is stated.
        Self::linkage(f, name, symbol, entry.exported_symbol().visibility == Visibility::Protected)?;
        writeln!(f, "\t.p2align\t{}\n\t.type\t{name},@function", ENTRY_ALIGN.ilog2())?;
        if symbol.kind == KERNEL_CODE_SYMBOL {
            writeln!(f, "\t.amdgpu_hsa_kernel {name}\n{name}:")?;
            kernel_directives::kernel_code(f, target, &entry.resources.kernel_code(target, &entry.interface))?;
        } else {
            writeln!(f, "{name}:")?;
        }
        if let Some(loads) = preload_header::loads(entry, target) {
            write!(f, "{}", loads.display(target.processor, "", &[]))?;
            writeln!(f, "\ts_branch .Lpreloaded{number}\n\t.p2align\t{}", PRELOAD_HEADER_BYTES.ilog2())?;
            writeln!(f, ".Lpreloaded{number}:")?;
        }
        write!(f, "{}", entry.listing.display(target.processor, &label_prefix(number), &self.operands))?;
        if target.has_descriptors() {
            writeln!(f, "\t.section\t.rodata,\"a\",@progbits\n\t.p2align\t{}, 0x0", DESCRIPTOR_ALIGN.ilog2())?;
            kernel_directives::descriptor(f, target, name, &entry.resources)?;
            writeln!(f, "\t.text")?;
        }
        writeln!(f, ".Lfunc_end{number}:\n\t.size\t{name}, .Lfunc_end{number}-{name}")?;
        kernel_directives::summary(f, target, &entry.resources)
    }

    fn callable(&self, f: &mut Formatter, index: usize, callable: &Callable) -> fmt::Result {
        let target = &self.program.target;
        let id = SymbolId::of_data(index);
        let name = &self.names[id];
        let symbol = &self.sections.symbols[id];
        // Labels are numbered on from the entries'.
        let number = self.program.entries.len() + index;
        let align = self.program.data[index].align.bytes().max(INSTRUCTION_ALIGN);
        writeln!(f, "\t.text")?;
        Self::linkage(f, name, symbol, symbol.visibility == elf::STV_PROTECTED)?;
        writeln!(f, "\t.p2align\t{}\n\t.type\t{name},@function\n{name}:", align.ilog2())?;
        write!(f, "{}", callable.listing.display(target.processor, &label_prefix(number), &self.operands))?;
        writeln!(f, ".Lfunc_end{number}:\n\t.size\t{name}, .Lfunc_end{number}-{name}")?;
        let usage = &callable.usage;
        writeln!(f, "; NumSgprs: {}\n; NumVgprs: {}", usage.sgprs, usage.vgprs)?;
        if usage.agprs > 0 {
            writeln!(f, "; NumAgprs: {}", usage.agprs)?;
        }
        writeln!(f, "; ScratchSize: {}\n", usage.scratch_bytes)
    }

    fn data(&self, f: &mut Formatter, index: usize, data: &Data) -> fmt::Result {
        let id = SymbolId::of_data(index);
        let name = &self.names[id];
        let symbol = &self.sections.symbols[id];
        let protected = symbol.visibility == elf::STV_PROTECTED;
        let Some(section_kind) = SectionKind::of(data) else {
            let is_plain = symbol.binding != elf::STB_WEAK && symbol.visibility == elf::STV_DEFAULT;
            return match data.contents {
                Contents::Alias { target, offset } => {
                    Self::linkage(f, name, symbol, protected)?;
                    let target = &self.names[SymbolId::of_data(target as usize)];
                    writeln!(f, "\t.set\t{name}, {target}+{offset}\n\t.size\t{name}, {}\n", symbol.size)
                }
                // The assembler makes a plain global of any unknown name that it meets.
                Contents::Undefined if !is_plain && self.sections.is_listed(id) => {
                    Self::linkage(f, name, symbol, protected)
                }
                _ => Ok(()),
            };
        };
        let attributes = match section_kind {
            SectionKind::Zeroed => "\"aw\",@nobits",
            SectionKind::Writable => "\"aw\",@progbits",
            SectionKind::ReadOnly | SectionKind::Text => "\"a\",@progbits",
        };
        writeln!(f, "\t.section\t{},{attributes}", section_kind.name())?;
        Self::linkage(f, name, symbol, protected)?;
        writeln!(f, "\t.p2align\t{}, 0x0\n\t.type\t{name},@object\n{name}:", data.align.log2())?;
        if let Contents::Bytes { bytes, pointers } = &data.contents {
            let mut done = 0;
            for pointer in pointers {
                write_bytes(f, "\t", &bytes[done..pointer.offset as usize])?;
                let target = &self.names[SymbolId::of_data(pointer.target as usize)];
                writeln!(f, "\t.quad\t{target}{:+}", pointer.addend)?;
                done = pointer.offset as usize + size_of::<u64>();
            }
            write_bytes(f, "\t", &bytes[done..])?;
        } else {
            writeln!(f, "\t.zero\t{}", data.size())?;
        }
        writeln!(f, "\t.size\t{name}, {}\n", data.size())
    }

    fn notes(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "\t.section\t\".note.GNU-stack\",\"\",@progbits")?;
        if !self.program.target.has_descriptors() {
            writeln!(f, "\t.amd_amdgpu_isa \"{}\"", self.program.target)?;
        }
        let Some(packed) = metadata::packed(self.program) else { return Ok(()) };
        let metadata = packed.unpack();
        let directive = metadata.dialect.directive();
        writeln!(f, "\t.{directive}\n{metadata}\t.end_{directive}")
    }
}

/// Writes lines of `.long` and `.byte`.
pub fn write_bytes(f: &mut Formatter, indent: &str, bytes: &[u8]) -> fmt::Result {
    let (words, rest) = bytes.as_chunks();
    for line in words.chunks(WORDS_PER_LINE) {
        f.write_str(indent)?;
        for (index, word) in line.iter().enumerate() {
            write!(f, "{}{:#010x}", if index == 0 { ".long\t" } else { ", " }, u32::from_le_bytes(*word))?;
        }
        writeln!(f)?;
    }
    for byte in rest {
        writeln!(f, "{indent}.byte\t{byte:#04x}")?;
    }
    Ok(())
}

impl fmt::Display for Assembly<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.header(f)?;
        for (number, entry) in self.program.entries.iter().enumerate() {
            self.entry(f, number, entry)?;
        }
        for (index, callable) in self.program.callables() {
            self.callable(f, index, callable)?;
        }
        if let Some(CodeEnd { align, bytes, filler: opcode }) = self.program.target.code_end() {
            let word = u32::from_le_bytes(word_of(opcode, &self.program.target));
            writeln!(f, "\t.text\n\t.p2alignl\t{}, {word:#x}\n\t.fill\t{}, 4, {word:#x}", align.ilog2(), bytes / 4)?;
        }
        for (index, data) in self.program.data.iter().enumerate() {
            self.data(f, index, data)?;
        }
        self.notes(f)
    }
}
