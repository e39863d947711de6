//! `wavelift inspect`: lists what an object file holds, one fact to a line.

use std::fmt::{self, Formatter};
use std::path::PathBuf;

use clap::Args;
use object::elf;
use wavelift_abi::{Field, Stage, WaveSize};
use wavelift_object::{CodeObject, ElfSymbol, RelocationKind};

use crate::prose::printable;
use crate::{Failure, files};

const EXAMPLES: &str = "\
With no flag, every part is listed.

Examples:
  wavelift inspect saxpy.hsaco --descriptors   Registers, LDS and scratch
  wavelift inspect saxpy.hsaco --metadata      The offset of each argument
  wavelift inspect saxpy.hsaco --disassembly   Assembly to edit and run";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// An ELF file from any compiler, or - for standard input
    file: PathBuf,
    /// The header, sections, segments and notes
    #[arg(long)]
    sections: bool,
    /// The symbol table
    #[arg(long)]
    symbols: bool,
    /// What a linker or a loader is left to fill in
    #[arg(long)]
    relocations: bool,
    /// The resources and inputs of each kernel and shader
    #[arg(long)]
    descriptors: bool,
    /// The metadata note as YAML, and .AMDGPU.config
    #[arg(long)]
    metadata: bool,
    /// Code, data, descriptors and metadata, as a text that `wavelift compile` assembles
    #[arg(long)]
    disassembly: bool,
}

type Part = fn(&mut Formatter, &CodeObject) -> fmt::Result;

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    files::Output::standard().check_not_input(&arguments.file)?;
    let file = files::read(&arguments.file)?;
    let object = CodeObject::parse(&file);
    let object = object.map_err(|error| Failure::refused(format!("{}: {error}", files::name(&arguments.file))))?;
    let parts: [(bool, Part); 6] = [
        (arguments.sections, sections),
        (arguments.symbols, symbols),
        (arguments.relocations, relocations),
        (arguments.descriptors, descriptors),
        (arguments.metadata, metadata),
        (arguments.disassembly, disassembly),
    ];
    let all = parts.iter().all(|(chosen, _)| !chosen);
    let chosen = parts.iter().filter(|(chosen, _)| all || *chosen);
    let listings: Vec<_> = chosen.map(|(_, part)| fmt::from_fn(|f| part(f, &object)).to_string()).collect();
    files::print(listings.join("\n"))
}

fn named<T: PartialEq>(value: T, names: &[(T, &'static str)]) -> &'static str {
    names.iter().find(|(known, _)| *known == value).map_or("OTHER", |(_, name)| name)
}

fn letters<const N: usize>(flags: [(bool, char); N]) -> String {
    flags.into_iter().map(|(set, letter)| if set { letter } else { '-' }).collect()
}

fn sections(f: &mut Formatter, object: &CodeObject) -> fmt::Result {
    const KINDS: [(elf::SectionType, &str); 11] = [
        (elf::SHT_PROGBITS, "PROGBITS"),
        (elf::SHT_NOBITS, "NOBITS"),
        (elf::SHT_NOTE, "NOTE"),
        (elf::SHT_SYMTAB, "SYMTAB"),
        (elf::SHT_DYNSYM, "DYNSYM"),
        (elf::SHT_STRTAB, "STRTAB"),
        (elf::SHT_RELA, "RELA"),
        (elf::SHT_REL, "REL"),
        (elf::SHT_HASH, "HASH"),
        (elf::SHT_GNU_HASH, "GNU_HASH"),
        (elf::SHT_DYNAMIC, "DYNAMIC"),
    ];
    let target = &object.target;
    writeln!(f, "header\n  type {}\n  target {target}", if object.loadable { "DYN" } else { "REL" })?;
    writeln!(f, "  os-abi {}\n  abi-version {}", target.os().elf_abi(), target.elf_abi_version())?;
    writeln!(f, "  flags {:#x}\n\nsections", object.elf_flags)?;
    for (index, section) in object.sections.iter().enumerate().skip(1) {
        let flags = [(elf::SHF_ALLOC, 'A'), (elf::SHF_WRITE, 'W'), (elf::SHF_EXECINSTR, 'X')];
        let flags = letters(flags.map(|(flag, letter)| (section.flags.contains(flag), letter)));
        write!(f, "  {index:>2} {:<16} {:<8} {flags}", printable(&section.name), named(section.kind, &KINDS))?;
        if object.loadable {
            write!(f, " address {:#x}", section.address)?;
        }
        writeln!(f, " size {:#x} align {}", section.size, section.align)?;
    }
    if object.loadable {
        writeln!(f, "\nsegments")?;
        for segment in &object.segments {
            let flags = letters([(true, 'R'), (segment.writable, 'W'), (segment.executable, 'X')]);
            writeln!(f, "  {flags} address {:#x} size {:#x}", segment.address, segment.size)?;
        }
    }
    writeln!(f, "\nnotes")?;
    for note in &object.notes {
        writeln!(f, "  {} type {} size {}", printable(&note.owner), note.kind, note.bytes.len())?;
    }
    Ok(())
}

fn symbols(f: &mut Formatter, object: &CodeObject) -> fmt::Result {
    const KINDS: [(elf::SymbolType, &str); 5] = [
        (elf::STT_NOTYPE, "NOTYPE"),
        (elf::STT_OBJECT, "OBJECT"),
        (elf::STT_FUNC, "FUNC"),
        (elf::STT_SECTION, "SECTION"),
        (wavelift_object::KERNEL_CODE_SYMBOL, "HSA_KERNEL"),
    ];
    const BINDINGS: [(elf::SymbolBind, &str); 3] =
        [(elf::STB_LOCAL, "LOCAL"), (elf::STB_GLOBAL, "GLOBAL"), (elf::STB_WEAK, "WEAK")];
    const VISIBILITIES: [(elf::SymbolVisibility, &str); 3] =
        [(elf::STV_DEFAULT, "DEFAULT"), (elf::STV_HIDDEN, "HIDDEN"), (elf::STV_PROTECTED, "PROTECTED")];
    writeln!(f, "symbols")?;
    for (index, symbol) in object.symbols.iter().enumerate().skip(1) {
        let ElfSymbol { value, size, .. } = symbol;
        let kind = named(symbol.kind, &KINDS);
        let binding = named(symbol.binding, &BINDINGS);
        let section_name = match symbol.section {
            Some(section) => printable(&object.sections[section].name),
            None if symbol.undefined => "undefined".to_owned(),
            None => "absolute".to_owned(),
        };
        write!(f, "  {index:>2} {:<16} {kind:<7} {binding:<6} ", printable(&symbol.name))?;
        writeln!(f, "{:<9} {section_name} value {value:#x} size {size}", named(symbol.visibility, &VISIBILITIES))?;
    }
    Ok(())
}

fn relocations(f: &mut Formatter, object: &CodeObject) -> fmt::Result {
    writeln!(f, "relocations")?;
    for relocation in &object.relocations {
        let kind = RelocationKind::from_number(relocation.kind);
        let kind = kind.map_or_else(|| format!("type {}", relocation.kind), |kind| kind.name().to_owned());
        write!(f, "  {} {:#x} {kind}", printable(&object.sections[relocation.table].name), relocation.offset)?;
        if let Some(symbol) = &relocation.symbol {
            write!(f, " symbol {} {}", relocation.symbol_index, printable(&symbol.name))?;
        }
        writeln!(f, " addend {}{:#x}", if relocation.addend < 0 { "-" } else { "" }, relocation.addend.unsigned_abs())?;
    }
    Ok(())
}

fn descriptors(f: &mut Formatter, object: &CodeObject) -> fmt::Result {
    writeln!(f, "descriptors")?;
    for entry in &object.entries {
        let descriptor = &entry.descriptor;
        writeln!(f, "  {}:\n    stage {}", printable(&entry.name), entry.stage.name())?;
        writeln!(f, "    rsrc1 {:#x}\n    rsrc2 {:#x}", descriptor.rsrc1, descriptor.rsrc2)?;
        let mut line = |key: &str, value: u32| writeln!(f, "    {key} {value}");
        line("granted-sgprs", descriptor.granted_sgprs(&object.target).into())?;
        line("granted-vgprs", descriptor.granted_vgprs(&object.target).into())?;
        if let agprs @ 1.. = descriptor.granted_agprs(&object.target) {
            line("granted-agprs", agprs.into())?;
        }
        if WaveSize::Wave32.exists_on(object.target.processor) {
            line("wave-size", descriptor.wave_size(&object.target).lanes())?;
        }
        line("lds-bytes", descriptor.lds_bytes)?;
        line("scratch-bytes", descriptor.scratch_bytes)?;
        if entry.descriptor_address.is_some() {
            line("kernarg-bytes", descriptor.kernarg_bytes)?;
        }
        if let Some(header) = &entry.kernel_code {
            line("kernarg-align-log2", header.kernarg_align_log2.into())?;
            line("sgpr-count", header.sgpr_count.into())?;
            line("vgpr-count", header.vgpr_count.into())?;
            line("reserved-vgpr-first", header.debugger_vgprs.start.into())?;
            line("reserved-vgpr-count", header.debugger_vgprs.len() as u32)?;
        }
        if entry.stage == Stage::Compute {
            line("user-sgprs", descriptor.get(Field::USER_SGPRS))?;
        }
        if descriptor.get(Field::PRELOAD_LENGTH) > 0 {
            line("preloaded-dwords", descriptor.get(Field::PRELOAD_LENGTH))?;
        }
        if entry.descriptor_address.is_some() {
            for (input, register) in descriptor.input_layout(&object.target).iter() {
                writeln!(f, "    input {} {input:?}", register.tuple(input.dwords()))?;
            }
        }
    }
    Ok(())
}

fn metadata(f: &mut Formatter, object: &CodeObject) -> fmt::Result {
    writeln!(f, "metadata")?;
    if let Some(metadata) = object.metadata() {
        write!(f, "{metadata}")?;
    }
    object.config().into_iter().try_for_each(|(key, value)| writeln!(f, "  config {:#x} {value:#x}", key.0))
}

/// Its heading is a comment, so that this part alone is a text to assemble.
fn disassembly(f: &mut Formatter, object: &CodeObject) -> fmt::Result {
    write!(f, "; disassembly\n{}", wavelift_asm::disassemble(object))
}
