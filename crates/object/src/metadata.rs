//! The document that tells a runtime about each entry function.
//!
//! It is one tree of values, written as MessagePack in an object file and as YAML in assembly.

pub(crate) mod hsa;
pub(crate) mod pal;
pub(crate) mod version_2;
mod yaml;

use rmpv::Value;
use wavelift_abi::{Os, Resources, Target};
use wavelift_isa::Feature;

use crate::Program;

/// How deep a document that is read may nest; real ones reach five levels.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Hsa,
    /// That of version 2 code objects, which is YAML in the object file too.
    Version2,
    Pal,
}

/// It displays as YAML.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Metadata {
    pub dialect: Dialect,
    pub root: Value,
}

impl Metadata {
    pub fn of(program: &Program) -> Option<Metadata> {
        let (dialect, root) = match program.target.os() {
            Os::Hsa if program.target.has_descriptors() => (Dialect::Hsa, hsa::document(program)),
            Os::Hsa => (Dialect::Version2, version_2::document(program)),
            Os::Pal => (Dialect::Pal, pal::document(program)),
            Os::Mesa | Os::None => return None,
        };
        Some(Metadata { dialect, root })
    }

    pub fn message_pack(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(2048);
        rmpv::encode::write_value(&mut bytes, &self.root).expect("a vector takes any bytes");
        bytes
    }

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

/// Builds a map, whose keys keep the order in which they are added.
#[derive(Default)]
struct Map(Vec<(Value, Value)>);

impl Map {
    fn with(mut self, key: impl Into<Value>, value: impl Into<Value>) -> Map {
        self.0.push((key.into(), value.into()));
        self
    }

    fn with_some(self, key: &str, value: Option<impl Into<Value>>) -> Map {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    /// Adds a flag that is left out when false.
    fn with_flag(self, key: &str, flag: bool) -> Map {
        self.with_some(key, flag.then_some(true))
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Value {
        Value::Map(map.0)
    }
}

fn list(items: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    Value::Array(items.into_iter().map(Into::into).collect())
}

/// A list that is left out when empty.
fn filled(items: Vec<Map>) -> Option<Value> {
    (!items.is_empty()).then(|| list(items))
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

/// It is stated only for a processor that has AGPRs.
fn agpr_count(target: &Target, resources: &Resources) -> Option<u16> {
    target.processor.has(Feature::Agprs).then_some(resources.usage.agprs)
}
