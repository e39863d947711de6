//! The document that tells a runtime about each entry function.
//!
//! It is built as MessagePack, which an object file holds. For assembly, that is read back and printed as YAML.

pub(crate) mod hsa;
mod pack;
pub(crate) mod pal;
pub(crate) mod text;
pub(crate) mod version_2;
mod yaml;

use rmpv::Value;
use wavelift_abi::{Os, Resources, Target};
use wavelift_isa::Feature;

use crate::Program;

/// How deep a document that is read may nest; real ones reach five levels.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Hsa,
    /// That of version 2 code objects, which is YAML in the object file too.
    Version2,
    Pal,
}

impl Dialect {
    pub const ALL: [Dialect; 3] = [Dialect::Hsa, Dialect::Version2, Dialect::Pal];

    /// That of a target, unless its system takes no metadata.
    pub fn of(target: &Target) -> Option<Dialect> {
        match target.os() {
            Os::Hsa if target.has_descriptors() => Some(Dialect::Hsa),
            Os::Hsa => Some(Dialect::Version2),
            Os::Pal => Some(Dialect::Pal),
            Os::Mesa | Os::None => None,
        }
    }

    /// The directive that starts a block of it, without the dot.
    pub fn directive(self) -> &'static str {
        match self {
            Dialect::Hsa => "amdgpu_metadata",
            Dialect::Version2 => "amd_amdgpu_hsa_metadata",
            Dialect::Pal => "amdgpu_pal_metadata",
        }
    }
}

/// A parsed metadata document. It displays as YAML.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Metadata {
    pub dialect: Dialect,
    pub root: Value,
}

pub(crate) struct PackedMetadata {
    pub dialect: Dialect,
    /// MessagePack.
    pub bytes: Vec<u8>,
}

/// A program's document, unless its system takes none.
pub(crate) fn packed(program: &Program) -> Option<PackedMetadata> {
    let dialect = Dialect::of(&program.target)?;
    let root = match dialect {
        Dialect::Hsa => hsa::document(program),
        Dialect::Version2 => version_2::document(program),
        Dialect::Pal => pal::document(program),
    };
    Some(PackedMetadata { dialect, bytes: root.into_bytes() })
}

impl PackedMetadata {
    pub fn unpack(&self) -> Metadata {
        let root = rmpv::decode::read_value(&mut &self.bytes[..]).expect("it was packed here");
        Metadata { dialect: self.dialect, root }
    }
}

impl Metadata {
    pub fn parse(dialect: Dialect, mut bytes: &[u8]) -> Option<Metadata> {
        let root = match dialect {
            Dialect::Version2 => yaml::parse(str::from_utf8(bytes).ok()?.trim_end_matches('\0'))?,
            _ => rmpv::decode::read_value_with_max_depth(&mut bytes, MAX_DEPTH).ok()?,
        };
        Some(Metadata { dialect, root })
    }

    /// Adds the kernels of another document. A linker leaves one document for each object that it joins.
    pub fn merged(mut self, other: Metadata) -> Metadata {
        if let Value::Map(entries) = &mut self.root {
            for (key, value) in entries {
                if let (Some(key @ ("amdhsa.kernels" | "Kernels")), Value::Array(kernels)) = (key.as_str(), value) {
                    kernels.extend_from_slice(items(&other.root[key]));
                }
            }
        }
        self
    }
}

/// The items of a list; none if the value is missing.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn number(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

fn triple(value: &Value) -> Option<[u32; 3]> {
    Some([number(&value[0])?, number(&value[1])?, number(&value[2])?])
}

/// The metadata states the number of AGPRs only for a processor that has them.
fn agpr_count(target: &Target, resources: &Resources) -> Option<u16> {
    target.processor.has(Feature::Agprs).then_some(resources.usage.agprs)
}
