//! The notes of an object file.

use wavelift_abi::{Os, Target};

use crate::Program;
use crate::metadata::{self, Dialect, Metadata};

/// An owner and a type.
pub(crate) type NoteKind = (&'static str, u32);

pub(crate) const FORMAT_VERSION: NoteKind = ("AMD", 1);
pub(crate) const ISA_VERSION: NoteKind = ("AMD", 3);
pub(crate) const YAML_METADATA: NoteKind = ("AMD", 10);
pub(crate) const ISA_NAME: NoteKind = ("AMD", 11);
pub(crate) const METADATA: NoteKind = ("AMDGPU", 32);

pub(crate) const ALIGN: usize = 4;
pub(crate) const VERSION_2: [u32; 2] = [2, 1];
pub(crate) const VENDOR_AND_ARCHITECTURE: [&str; 2] = ["AMD", "AMDGPU"];

/// The ISA version that a version 2 code object states, and `None` for any other object.
pub(crate) fn version_2_isa(target: &Target) -> Option<[u8; 3]> {
    target.version_2_isa().filter(|_| target.os() == Os::Hsa && !target.has_descriptors())
}

/// The contents of `.note`.
pub(crate) fn section(program: &Program) -> Vec<u8> {
    let (target, mut bytes) = (&program.target, Vec::new());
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
    match metadata::packed(program) {
        Some(packed @ (Dialect::Version2, _)) => {
            append(&mut bytes, YAML_METADATA, Metadata::unpacked(packed).to_string().as_bytes());
        }
        Some((_, document)) => append(&mut bytes, METADATA, &document),
        None => {}
    }
    bytes
}

fn append(section: &mut Vec<u8>, (owner, kind): NoteKind, contents: &[u8]) {
    section.extend([owner.len() as u32 + 1, contents.len() as u32, kind].map(u32::to_le_bytes).as_flattened());
    for (bytes, terminator) in [(owner.as_bytes(), 1), (contents, 0)] {
        section.extend(bytes);
        section.resize((section.len() + terminator).next_multiple_of(ALIGN), 0);
    }
}
