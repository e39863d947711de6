//! Finds the kernels and shaders of a file, and gives each a descriptor, however its system stores one.

use std::collections::HashMap;

use object::elf;
use wavelift_abi::{ArgumentKind, ConfigKey, Field, KernelCode, KernelDescriptor, Os, Stage};

use super::{CodeObject, ElfSymbol, ReadError, damaged};
use crate::metadata::hsa::DESCRIPTOR_SUFFIX;
use crate::metadata::{Dialect, Metadata, hsa, pal, version_2};
use crate::write::{CONFIG_SECTION, KERNEL_CODE_SYMBOL};

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: String,
    /// Outside HSA and Mesa, nothing in a file tells a kernel from a compute shader.
    pub stage: Stage,
    /// Of the first instruction.
    pub address: u64,
    /// Zero if no symbol gives it.
    pub code_size: u64,
    /// Of the descriptor or the `amd_kernel_code_t`: what a dispatch packet points to.
    pub descriptor_address: Option<u64>,
    /// Where the file has no descriptor, this one is made from the registers and sizes that the file does give.
    pub descriptor: KernelDescriptor,
    pub kernel_code: Option<KernelCode>,
    /// From HSA metadata.
    pub info: Option<KernelInfo>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelInfo {
    /// The explicit ones, then the hidden ones.
    pub arguments: Vec<Argument>,
    pub kernarg_size: u32,
    pub kernarg_align: u32,
    pub sgpr_count: u32,
    pub vgpr_count: u32,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
    pub max_work_group_size: u32,
    pub required_work_group_size: Option<[u32; 3]>,
}

/// A kernel argument. Its bytes need not lie within `kernarg_size`, even in LLVM's output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub name: Option<String>,
    pub offset: u32,
    pub size: u32,
    pub kind: ArgumentKind,
    pub pointee_align: Option<u32>,
}

impl CodeObject<'_> {
    pub(super) fn find_entries(&self) -> Result<Vec<EntryPoint>, ReadError> {
        let defined = || self.symbols.iter().filter(|symbol| symbol.section.is_some());
        let mut functions: Vec<_> =
            defined().filter(|symbol| [elf::STT_FUNC, KERNEL_CODE_SYMBOL].contains(&symbol.kind)).collect();
        functions.sort_by_key(|symbol| symbol.address);
        let mut entries = match self.target.os() {
            Os::Hsa if self.target.has_descriptors() => self.described_kernels(&functions)?,
            Os::Hsa => Vec::new(),
            Os::Pal => self.pal_entries(&functions),
            Os::Mesa | Os::None => self.configured_entries(&functions),
        };
        for symbol in functions.iter().filter(|symbol| symbol.kind == KERNEL_CODE_SYMBOL) {
            entries.push(self.kernel_with_header(symbol)?);
        }
        entries.sort_by_key(|entry| entry.address);
        self.attach_metadata(&mut entries)?;
        Ok(entries)
    }

    /// The ordinary functions in the order of their addresses, each under one of its names.
    pub fn callables(&self) -> Vec<&ElfSymbol<'_>> {
        let is_function = |symbol: &&ElfSymbol| symbol.kind == elf::STT_FUNC && symbol.section.is_some();
        let is_entry =
            |symbol: &&ElfSymbol| self.entries.binary_search_by_key(&symbol.address, |entry| entry.address).is_ok();
        let mut functions: Vec<_> =
            self.symbols.iter().filter(is_function).filter(|symbol| !is_entry(symbol)).collect();
        functions.sort_by_key(|symbol| symbol.address);
        functions.dedup_by_key(|symbol| symbol.address);
        functions
    }

    fn header<const N: usize>(&self, symbol: &ElfSymbol) -> Result<&[u8; N], ReadError> {
        let bytes = self.bytes_at(symbol.address, N as u64).and_then(<[u8]>::first_chunk);
        bytes.ok_or_else(|| damaged(format!("the descriptor {:?} lies outside the image", symbol.name)))
    }

    fn described_kernels(&self, functions: &[&ElfSymbol]) -> Result<Vec<EntryPoint>, ReadError> {
        // Before linking, a relocation stands for each descriptor's entry offset.
        let pending = self.relocations.iter().filter(|_| !self.loadable).filter_map(|relocation| {
            let target = relocation.symbol.as_ref()?.address.wrapping_add_signed(relocation.addend);
            Some((relocation.place?, target.wrapping_sub(relocation.place?) as i64))
        });
        let pending: HashMap<u64, i64> = pending.collect();
        let mut entries = Vec::new();
        for symbol in self.symbols.iter().filter(|symbol| symbol.kind == elf::STT_OBJECT && symbol.section.is_some()) {
            let Some(name) = symbol.name.strip_suffix(DESCRIPTOR_SUFFIX) else { continue };
            let mut descriptor = KernelDescriptor::decode(self.header(symbol)?);
            if let Some(offset) = pending.get(&(symbol.address + KernelDescriptor::ENTRY_OFFSET as u64)) {
                descriptor.entry_offset = *offset;
            }
            let address = symbol.address.wrapping_add_signed(descriptor.entry_offset);
            let function = functions.binary_search_by_key(&address, |function| function.address);
            entries.push(EntryPoint {
                name: name.to_owned(),
                address,
                code_size: function.map_or(0, |index| functions[index].size),
                descriptor_address: Some(symbol.address),
                ..EntryPoint::at(symbol, Stage::Compute, descriptor)
            });
        }
        Ok(entries)
    }

    fn kernel_with_header(&self, symbol: &ElfSymbol) -> Result<EntryPoint, ReadError> {
        let header = KernelCode::decode(self.header(symbol)?);
        let offset = header.descriptor.entry_offset;
        Ok(EntryPoint {
            address: symbol.address.wrapping_add_signed(offset),
            code_size: symbol.size.saturating_sub(offset as u64),
            descriptor_address: Some(symbol.address),
            kernel_code: Some(header.clone()),
            ..EntryPoint::at(symbol, Stage::Compute, header.descriptor)
        })
    }

    fn pal_entries(&self, functions: &[&ElfSymbol]) -> Vec<EntryPoint> {
        let entry = |stage| {
            let info = pal::stage(&self.metadata.as_ref()?.root, stage)?;
            let symbol = functions.iter().find(|symbol| symbol.name == info.symbol)?;
            let descriptor = self.descriptor_of(stage, info.rsrc1, info.rsrc2, info.scratch_bytes);
            Some(EntryPoint::at(symbol, stage, descriptor))
        };
        Stage::ALL.into_iter().filter_map(entry).collect()
    }

    /// The keys and values of `.AMDGPU.config`, which has one list for each function in order.
    pub fn config(&self) -> Vec<(ConfigKey, u32)> {
        let Some(section) = self.sections.iter().find(|section| section.name == CONFIG_SECTION) else {
            return Vec::new();
        };
        let (words, _) = section.bytes.as_chunks::<4>();
        let (pairs, _) = words.as_chunks::<2>();
        pairs.iter().map(|&[key, value]| (ConfigKey(u32::from_le_bytes(key)), u32::from_le_bytes(value))).collect()
    }

    fn configured_entries(&self, functions: &[&ElfSymbol]) -> Vec<EntryPoint> {
        let config = self.config();
        // Each function's list starts with the first register of its stage, and ends with this key.
        let lists = config.split_inclusive(|(key, _)| *key == ConfigKey::SPILLED_VGPRS);
        let mut entries = Vec::new();
        for (symbol, list) in functions.iter().zip(lists).filter(|(symbol, _)| symbol.kind == elf::STT_FUNC) {
            let (first_key, _) = list[0];
            let Some(stage) = Stage::ALL.into_iter().find(|stage| stage.rsrc1() == first_key) else { continue };
            let value = |key| list.iter().find(|(known, _)| *known == key).map_or(0, |(_, value)| *value);
            let scratch_bytes = self.target.scratch_bytes(value(stage.scratch_size()));
            let descriptor = self.descriptor_of(stage, value(stage.rsrc1()), value(stage.rsrc2()), scratch_bytes);
            entries.push(EntryPoint::at(symbol, stage, descriptor));
        }
        entries
    }

    fn descriptor_of(&self, stage: Stage, rsrc1: u32, rsrc2: u32, scratch_bytes: u32) -> KernelDescriptor {
        let mut descriptor = KernelDescriptor { rsrc1, rsrc2, scratch_bytes, ..KernelDescriptor::default() };
        descriptor.lds_bytes = match stage {
            Stage::Compute => descriptor.get(Field::LDS_BLOCKS) * self.target.lds_field_bytes(),
            Stage::Pixel => descriptor.get(Field::PIXEL_LDS_BLOCKS) * self.target.lds_field_bytes(),
            // The driver decides.
            _ => self.target.processor.lds_bytes,
        };
        descriptor
    }

    fn attach_metadata(&self, entries: &mut [EntryPoint]) -> Result<(), ReadError> {
        let mut kernels: HashMap<_, _> = match &self.metadata {
            Some(Metadata { dialect: Dialect::Hsa, root }) => hsa::kernels(root)
                .filter_map(|(symbol, info)| Some((symbol.strip_suffix(DESCRIPTOR_SUFFIX)?, info)))
                .collect(),
            Some(Metadata { dialect: Dialect::Version2, root }) => version_2::kernels(root).collect(),
            _ => return Ok(()),
        };
        for entry in entries {
            let malformed = || damaged(format!("the metadata of {:?} lacks a key or has a wrong value", entry.name));
            entry.info = kernels.remove(entry.name.as_str()).map(|info| info.ok_or_else(malformed)).transpose()?;
        }
        Ok(())
    }
}

impl EntryPoint {
    fn at(symbol: &ElfSymbol, stage: Stage, descriptor: KernelDescriptor) -> EntryPoint {
        EntryPoint {
            name: symbol.name.to_string(),
            stage,
            address: symbol.address,
            code_size: symbol.size,
            descriptor_address: None,
            descriptor,
            kernel_code: None,
            info: None,
        }
    }
}
