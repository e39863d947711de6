//! Writes the text: the target, each section with its symbols and items, and the metadata.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Formatter};

use object::elf;
use wavelift_abi::{CodeObjectVersion, Os, Setting};
use wavelift_isa::Inst;
use wavelift_object::unit::LDS_SECTION_INDEX;
use wavelift_object::{
    CodeObject, DESCRIPTOR_ALIGN, DESCRIPTOR_SUFFIX, Dialect, ENTRY_ALIGN, ElfSymbol, KERNEL_CODE_SYMBOL, Section,
    spelling, write_bytes,
};

use super::items::{Item, ItemKind};
use super::labels::{Label, Labels};
use crate::spelling::{BINDINGS, SECTION_FLAGS, SECTION_TYPES, SYMBOL_TYPES, VISIBILITIES, word};

/// So many equal instructions are written as one line.
const SHORTEST_RUN: usize = 8;

pub struct Printer<'a> {
    object: &'a CodeObject<'a>,
    labels: &'a Labels<'a>,
    /// The kernels that their block protects. Saying so would protect their descriptors too.
    protected_by_block: HashSet<&'a str>,
}

impl<'a> Printer<'a> {
    pub fn new(object: &'a CodeObject<'a>, labels: &'a Labels<'a>, items: &'a [Vec<Item>]) -> Self {
        let mut protected_by_block = HashSet::new();
        for (&section, items) in labels.sections().iter().zip(items) {
            for item in items {
                let mut symbols =
                    labels.within(section, item.offset..=item.offset).filter_map(|(_, label)| label.symbol);
                if let ItemKind::Descriptor { kernel, .. } = &item.kind
                    && symbols.all(|symbol| symbol.visibility == elf::STV_DEFAULT)
                {
                    protected_by_block.insert(kernel.as_str());
                }
            }
        }
        Self { object, labels, protected_by_block }
    }

    pub fn print(&self, f: &mut Formatter, items: &[Vec<Item>]) -> fmt::Result {
        self.target(f)?;
        self.labels.unplaced.iter().try_for_each(|label| unplaced(f, label))?;
        let groups = self.groups();
        let mut names = HashSet::new();
        let mut sections: Vec<_> = self.labels.sections().iter().zip(items).collect();
        // What a GPU sees comes first.
        sections.sort_by_key(|&(&index, _)| !self.object.sections[index].flags.contains(elf::SHF_ALLOC));
        for (&index, items) in sections {
            let section = &self.object.sections[index];
            let group = groups.get(&index).map(String::as_str);
            let unique = (!names.insert((&section.name, group))).then_some(index);
            select(f, section, group, unique)?;
            self.contents(f, index, items)?;
        }
        match (Dialect::of(&self.object.target).map(Dialect::directive), self.object.metadata()) {
            (Some(directive), Some(metadata)) => writeln!(f, "\n    .{directive}\n{metadata}    .end_{directive}"),
            _ => Ok(()),
        }
    }

    fn target(&self, f: &mut Formatter) -> fmt::Result {
        let target = &self.object.target;
        let is_hsa = target.os() == Os::Hsa;
        if is_hsa && target.version == CodeObjectVersion::V2 {
            writeln!(f, "    .hsa_code_object_version 2,1")?;
            if let Some([major, minor, stepping]) = target.version_2_isa() {
                return writeln!(f, "    .hsa_code_object_isa {major},{minor},{stepping},\"AMD\",\"AMDGPU\"");
            }
        } else if is_hsa {
            writeln!(f, "    .amdhsa_code_object_version {}", target.version as u8)?;
        }
        // Outside HSA, a target's name leaves out its settings.
        let settings = [(":sramecc-", target.sramecc), (":xnack-", target.xnack)];
        let off = settings.into_iter().filter(|&(_, setting)| !is_hsa && setting == Setting::Off);
        writeln!(f, "    .amdgcn_target \"{target}{}\"", off.map(|(text, _)| text).collect::<String>())
    }

    /// By section, what its `.section` says of its group.
    fn groups(&self) -> HashMap<usize, String> {
        let mut groups = HashMap::new();
        for table in self.object.sections.iter().filter(|section| section.kind == elf::SHT_GROUP) {
            let mut words = table.bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
            let (Some(flags), Some(signature)) = (words.next(), self.object.symbols.get(table.info as usize)) else {
                continue;
            };
            let text = format!(
                ",{}{}",
                spelling(&signature.name),
                if flags & elf::GRP_COMDAT.0 == 0 { "" } else { ",comdat" }
            );
            groups.extend(
                words
                    .filter(|&member| (member as usize) < self.object.sections.len())
                    .map(|member| (member as usize, text.clone())),
            );
        }
        groups
    }

    fn contents(&self, f: &mut Formatter, section: usize, items: &[Item]) -> fmt::Result {
        let mut rest = items;
        while let [item, ..] = rest {
            let bytes = self.bytes(section, item);
            // Padding is shortened, but not the code that follows a label directly.
            let is_same = |other: &&Item| {
                matches!(other.kind, ItemKind::Instruction { reference: None, .. })
                    && self.bytes(section, other) == bytes
                    && self.labels.within(section, other.offset..=other.offset + other.size - 1).next().is_none()
            };
            let run = rest.iter().take_while(is_same).count();
            if let (SHORTEST_RUN.., ItemKind::Instruction { inst, .. }, Ok(word)) = (run, &item.kind, bytes.try_into())
            {
                let text = format!(".fill {run}, 4, {:#010x}", u32::from_le_bytes(word));
                writeln!(f, "    {text:<56} ; {:04x}: {}", item.offset, inst.display(self.object.target.processor))?;
                rest = &rest[run..];
                continue;
            }
            let taken = if run > 0 { run } else { 1 };
            rest[..taken].iter().try_for_each(|item| self.item(f, section, item))?;
            rest = &rest[taken..];
        }
        let size = self.object.sections[section].size;
        self.labels.within(section, size..=u64::MAX).try_for_each(|(at, label)| self.label(f, section, label, at, size))
    }

    fn bytes(&self, section: usize, item: &Item) -> &[u8] {
        let bytes = self.object.sections[section].bytes;
        bytes.get(item.offset as usize..(item.offset + item.size) as usize).unwrap_or_default()
    }

    /// Defines a label at the offset `at`, from the offset `here`.
    fn label(
        &self,
        f: &mut Formatter,
        section: usize,
        Label { name, symbol }: &Label,
        at: u64,
        here: u64,
    ) -> fmt::Result {
        if let Some(symbol) = symbol {
            let is_function = [elf::STT_FUNC, KERNEL_CODE_SYMBOL].contains(&symbol.kind);
            // It adds nothing until the text is edited.
            if is_function
                && at == here
                && at > 0
                && at.is_multiple_of(ENTRY_ALIGN)
                && self.object.sections[section].align >= ENTRY_ALIGN
            {
                writeln!(f, "    .p2align {}", ENTRY_ALIGN.ilog2())?;
            }
            let is_implied = symbol.visibility == elf::STV_PROTECTED && self.protected_by_block.contains(name.as_str());
            linkage(f, name, symbol.binding, if is_implied { elf::STV_DEFAULT } else { symbol.visibility })?;
            match word(&SYMBOL_TYPES, symbol.kind).filter(|_| symbol.kind != elf::STT_NOTYPE) {
                Some(kind) => writeln!(f, "    .type {name},@{kind}")?,
                None if is_function => writeln!(f, "    .amdgpu_hsa_kernel {name}")?,
                None => {}
            }
            if symbol.size > 0 {
                writeln!(f, "    .size {name}, {}", symbol.size)?;
            }
        }
        if at == here {
            writeln!(f, "  {name}:")
        } else {
            writeln!(f, "    .set {name}, .{:+}", at.wrapping_sub(here).cast_signed())
        }
    }

    fn item(&self, f: &mut Formatter, section: usize, item: &Item) -> fmt::Result {
        for (at, label) in self.labels.within(section, item.offset..=item.offset + item.size - 1) {
            match (&item.kind, label.symbol) {
                // The block defines it.
                (ItemKind::Descriptor { kernel, .. }, Some(symbol))
                    if at == item.offset
                        && symbol.name.strip_suffix(DESCRIPTOR_SUFFIX) == Some(kernel.trim_matches('"')) =>
                {
                    linkage(f, &label.name, symbol.binding, symbol.visibility)?;
                }
                _ => self.label(f, section, label, at, item.offset)?,
            }
        }
        let bytes = self.bytes(section, item);
        let processor = self.object.target.processor;
        let commented = |f: &mut Formatter, text: String| {
            write!(f, "    {text:<56} ; {:04x}:", item.offset)?;
            bytes.as_chunks().0.iter().try_for_each(|word| write!(f, " {:08X}", u32::from_le_bytes(*word)))?;
            writeln!(f)
        };
        let Section { flags, align, bytes: all_bytes, .. } = &self.object.sections[section];
        match &item.kind {
            ItemKind::Instruction { inst, reference: None } => commented(f, inst.display(processor).to_string()),
            ItemKind::Instruction { inst, reference: Some(text) } => {
                commented(f, inst.display_naming(processor, text).to_string())
            }
            ItemKind::Inexact(inst) => {
                let words: Vec<_> =
                    bytes.as_chunks().0.iter().map(|&word| format!("{:#010x}", u32::from_le_bytes(word))).collect();
                let text = format!(".long {}", words.join(", "));
                writeln!(f, "    {text:<56} ; {:04x}: {}", item.offset, inst.display(processor))
            }
            ItemKind::Address(text) => writeln!(f, "    {} {text}", if item.size == 8 { ".quad" } else { ".long" }),
            ItemKind::Descriptor { kernel, keys } => {
                if item.offset > 0 && item.offset.is_multiple_of(DESCRIPTOR_ALIGN) && *align >= DESCRIPTOR_ALIGN {
                    writeln!(f, "    .p2align {}", DESCRIPTOR_ALIGN.ilog2())?;
                }
                writeln!(f, "    .amdhsa_kernel {kernel}")?;
                keys.iter().try_for_each(|(key, value)| writeln!(f, "      .amdhsa_{key} {value}"))?;
                writeln!(f, "    .end_amdhsa_kernel")
            }
            ItemKind::KernelCode(keys) => {
                writeln!(f, "    .amd_kernel_code_t")?;
                keys.iter().try_for_each(|(key, value)| writeln!(f, "      {key} = {value}"))?;
                writeln!(f, "    .end_amd_kernel_code_t")
            }
            ItemKind::Unknown(kind) => writeln!(f, "    .error \"a relocation of type {kind} cannot be written here\""),
            ItemKind::Data if let (true, Ok(word)) = (flags.contains(elf::SHF_EXECINSTR), bytes.try_into()) => {
                let text = format!(".long {:#010x}", u32::from_le_bytes(word));
                match Inst::decode(&all_bytes[item.offset as usize..], processor) {
                    Ok((inst, _)) => writeln!(f, "    {text:<56} ; {:04x}: {}", item.offset, inst.display(processor)),
                    Err(error) => writeln!(f, "    {text:<56} ; {:04x}: {error}", item.offset),
                }
            }
            ItemKind::Data if bytes.iter().all(|&byte| byte == 0) => writeln!(f, "    .zero {}", item.size),
            ItemKind::Data => write_bytes(f, "    ", bytes),
        }
    }
}

fn select(f: &mut Formatter, section: &Section, group: Option<&str>, unique: Option<usize>) -> fmt::Result {
    let has = |flag| if flag == elf::SHF_GROUP { group.is_some() } else { section.flags.contains(flag) };
    let letters: String = SECTION_FLAGS.into_iter().filter(|&(_, flag)| has(flag)).map(|(letter, _)| letter).collect();
    let is_plain = !section.name.is_empty() && section.name.chars().all(wavelift_isa::is_name_character);
    let name = if is_plain { section.name.to_string() } else { spelling(&section.name.replace(char::is_control, "?")) };
    write!(f, "\n    .section {name},\"{letters}\",@{}", word(&SECTION_TYPES, section.kind).unwrap_or_default())?;
    if has(elf::SHF_MERGE) {
        write!(f, ",{}", section.item_size)?;
    }
    f.write_str(group.unwrap_or_default())?;
    if let Some(number) = unique {
        write!(f, ",unique,{number}")?;
    }
    writeln!(f)?;
    if section.align > 1 { writeln!(f, "    .p2align {}", section.align.ilog2()) } else { Ok(()) }
}

fn linkage(f: &mut Formatter, name: &str, binding: elf::SymbolBind, visibility: elf::SymbolVisibility) -> fmt::Result {
    let binding = word(&BINDINGS, binding).filter(|_| binding != elf::STB_LOCAL);
    let mut directives = binding.into_iter().chain(word(&VISIBILITIES, visibility));
    directives.try_for_each(|directive| writeln!(f, "    {directive} {name}"))
}

fn unplaced(f: &mut Formatter, Label { name, symbol }: &Label) -> fmt::Result {
    let Some(symbol @ ElfSymbol { value, size, .. }) = symbol else { return Ok(()) };
    linkage(f, name, symbol.binding, symbol.visibility)?;
    match symbol.section_index {
        elf::SHN_ABS => writeln!(f, "    .set {name}, {value:#x}"),
        elf::SHN_COMMON => writeln!(f, "    .comm {name}, {size}, {}", value.checked_ilog2().unwrap_or(0)),
        LDS_SECTION_INDEX => writeln!(f, "    .amdgpu_lds {name}, {size}, {value}"),
        _ => Ok(()),
    }
}
