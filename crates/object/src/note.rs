//! The notes of an object file.

use wavelift_abi::{Os, Target};

use crate::Program;
use crate::metadata::{self, Dialect};

#[derive(Clone, Copy)]
pub(crate) struct NoteKind {
    pub owner: &'static str,
    /// ELF's `n_type`, whose meaning depends on the owner.
    pub number: u32,
}

pub(crate) const FORMAT_VERSION: NoteKind = NoteKind { owner: "AMD", number: 1 };
pub(crate) const ISA_VERSION: NoteKind = NoteKind { owner: "AMD", number: 3 };
pub(crate) const YAML_METADATA: NoteKind = NoteKind { owner: "AMD", number: 10 };
pub(crate) const ISA_NAME: NoteKind = NoteKind { owner: "AMD", number: 11 };
pub(crate) const METADATA: NoteKind = NoteKind { owner: "AMDGPU", number: 32 };

pub(crate) const ALIGN: usize = 4;
pub(crate) const VERSION_2: [u32; 2] = [2, 1];
pub(crate) const VENDOR_AND_ARCHITECTURE: [&str; 2] = ["AMD", "AMDGPU"];

/// The ISA version that a version 2 code object states, and `None` for any other object.
pub(crate) fn version_2_isa(target: &Target) -> Option<[u8; 3]> {
    target.version_2_isa().filter(|_| target.os() == Os::Hsa && !target.has_descriptors())
}

/// The notes that name the target, where the ELF header is not enough. They start `.note`.
pub fn identity_notes(target: &Target) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(isa) = version_2_isa(target) {
        append(&mut bytes, FORMAT_VERSION, VERSION_2.map(u32::to_le_bytes).as_flattened());
        let lengths = VENDOR_AND_ARCHITECTURE.map(|name| (name.len() as u16 + 1).to_le_bytes());
        let names = VENDOR_AND_ARCHITECTURE.map(|name| format!("{name}\0")).concat();
        let numbers = isa.map(|number| u32::from(number).to_le_bytes());
        append(&mut bytes, ISA_VERSION, &[lengths.as_flattened(), numbers.as_flattened(), names.as_bytes()].concat());
    }
    if !target.has_descriptors() {
        append(&mut bytes, ISA_NAME, target.to_string().as_bytes());
    }
    bytes
}

/// The contents of `.note`.
pub(crate) fn section(program: &Program) -> Vec<u8> {
    let mut bytes = identity_notes(&program.target);
    match metadata::packed(program) {
        Some(packed) if packed.dialect == Dialect::Version2 => {
            append(&mut bytes, YAML_METADATA, packed.unpack().to_string().as_bytes());
        }
        Some(packed) => append(&mut bytes, METADATA, &packed.bytes),
        None => {}
    }
    bytes
}

pub(crate) fn append(section: &mut Vec<u8>, kind: NoteKind, contents: &[u8]) {
    let pad = |section: &mut Vec<u8>| section.resize(section.len().next_multiple_of(ALIGN), 0);
    section.extend((kind.owner.len() as u32 + 1).to_le_bytes());
    section.extend((contents.len() as u32).to_le_bytes());
    section.extend(kind.number.to_le_bytes());
    section.extend(kind.owner.as_bytes());
    section.push(0);
    pad(section);
    section.extend(contents);
    pad(section);
}
