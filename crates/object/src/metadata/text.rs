//! From the YAML of an assembly file's metadata block to its note.
//!
//! As in LLVM's assembler, a scalar is a number or a boolean if it can be, even in quotes, unless it has the tag
//! `!str`. Names are always text. Keys are sorted. An HSA document must have what a runtime needs for each launch.

use rmpv::Value;
use wavelift_abi::ArgumentKind;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::Marker;

use super::{Dialect, MAX_DEPTH, Metadata, number, yaml};
use crate::note;

const TEXT_KEYS: [&str; 7] =
    [".name", ".symbol", ".type_name", ".language", ".vec_type_hint", ".entry_point", ".entry_point_symbol"];
const KERNEL_NUMBERS: [&str; 8] = [
    ".kernarg_segment_size",
    ".kernarg_segment_align",
    ".group_segment_fixed_size",
    ".private_segment_fixed_size",
    ".wavefront_size",
    ".sgpr_count",
    ".vgpr_count",
    ".max_flat_workgroup_size",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MetadataError {
    /// Both count from 1, within the block.
    pub line: usize,
    pub column: usize,
    pub message: String,
}

fn error(at: &Marker, message: impl Into<String>) -> MetadataError {
    MetadataError { line: at.line(), column: at.col() + 1, message: message.into() }
}

/// A note, as bytes of the `.note` section.
pub fn metadata_note(dialect: Dialect, text: &str) -> Result<Vec<u8>, MetadataError> {
    let root = read(dialect, text)?;
    let mut bytes = Vec::new();
    if dialect == Dialect::Version2 {
        let root = yaml::parse(text).unwrap_or(root);
        note::append(&mut bytes, note::YAML_METADATA, Metadata { dialect, root }.to_string().as_bytes());
    } else {
        let mut packed = Vec::new();
        rmpv::encode::write_value(&mut packed, &root).expect("a vector takes any write");
        note::append(&mut bytes, note::METADATA, &packed);
    }
    Ok(bytes)
}

/// A list or a map that has begun. A map's items are its keys and values in turn.
struct Open {
    start: Marker,
    is_map: bool,
    items: Vec<Value>,
}

impl Open {
    /// The key whose value is being read.
    fn key(&self) -> Option<&str> {
        self.items.last().filter(|_| self.is_map && self.items.len() % 2 == 1)?.as_str()
    }
}

fn read(dialect: Dialect, text: &str) -> Result<Value, MetadataError> {
    let mut parser = Parser::new_from_str(text);
    let mut open: Vec<Open> = Vec::new();
    let mut root = None;
    loop {
        let (event, at) = parser.next_token().map_err(|wrong| error(wrong.marker(), wrong.info()))?;
        let value = match event {
            Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => continue,
            Event::StreamEnd => return root.ok_or_else(|| error(&at, "the metadata is empty")),
            _ if root.is_some() => return Err(error(&at, "a block holds only one document")),
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH / 2 - 1 => {
                return Err(error(&at, "the metadata nests too deeply"));
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Open { start: at, is_map: matches!(event, Event::MappingStart(..)), items: Vec::new() });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd if let Some(closed) = open.pop() => {
                let start = closed.start;
                let value = close(closed)?;
                if dialect == Dialect::Hsa {
                    check(&value, &open).map_err(|message| error(&start, message))?;
                }
                value
            }
            Event::Scalar(text, _, _, tag) => {
                let is_name = open.last().and_then(Open::key).is_some_and(|key| TEXT_KEYS.contains(&key));
                if is_name || tag.is_some_and(|tag| tag.suffix == "str") { text.into() } else { scalar(text, dialect) }
            }
            _ => return Err(error(&at, "YAML's aliases are not supported")),
        };
        match open.last_mut() {
            Some(parent) => parent.items.push(value),
            None if value.is_map() => root = Some(value),
            None => return Err(error(&at, "the metadata must be a map")),
        }
    }
}

fn close(Open { start, is_map, items }: Open) -> Result<Value, MetadataError> {
    if !is_map {
        return Ok(Value::Array(items));
    }
    let mut items = items.into_iter();
    let mut entries: Vec<_> = std::iter::from_fn(|| items.next().zip(items.next())).collect();
    entries.sort_by(|(a, _), (b, _)| (a.as_str(), a.as_u64()).cmp(&(b.as_str(), b.as_u64())));
    match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => Err(error(&start, format!("this map has the key {} twice", pair[0].0))),
        None => Ok(Value::Map(entries)),
    }
}

fn scalar(text: String, dialect: Dialect) -> Value {
    // PAL's registers have their names beside their numbers.
    let digits = text.split_once(" (").filter(|_| dialect == Dialect::Pal).map_or(text.as_str(), |(number, _)| number);
    let radix_of = |(prefix, radix)| Some((digits.strip_prefix(prefix).filter(|rest| !rest.is_empty())?, radix));
    let prefixes = [("0x", 16), ("0X", 16), ("0b", 2), ("0o", 8), ("0", 8)];
    let (unsigned, radix) = prefixes.into_iter().find_map(radix_of).unwrap_or((digits, 10));
    let is_one_of = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(&text));
    if let Ok(number) = u64::from_str_radix(unsigned, radix) {
        number.into()
    } else if let Ok(number) = digits.parse::<i64>() {
        number.into()
    } else if is_one_of(["true", "yes", "y", "on"]) {
        true.into()
    } else if is_one_of(["false", "no", "n", "off"]) {
        false.into()
    } else {
        text.parse::<f64>().map_or_else(|_| text.into(), Value::from)
    }
}

/// Checks a list or a map of an HSA document, which lies within `parents`.
fn check(value: &Value, parents: &[Open]) -> Result<(), String> {
    let require = |key: &str, what: &str, test: fn(&Value) -> bool| match &value[key] {
        member if test(member) => Ok(()),
        Value::Nil => Err(format!("`{key}` is missing here")),
        member => Err(format!("`{key}` must be {what}, and not {member}")),
    };
    let require_number = |key: &str| require(key, "a number below 2^32", |member| number(member).is_some());
    let require_maps = |key: &str| {
        require(key, "a list of maps", |member| member.as_array().is_some_and(|items| items.iter().all(Value::is_map)))
    };
    let path: Vec<_> = parents.iter().map(Open::key).collect();
    match path[..] {
        [] => {
            require("amdhsa.version", "a list of two numbers", |member| are_numbers(member, 2))?;
            require_maps("amdhsa.kernels")
        }
        [Some("amdhsa.kernels"), None] => {
            [".name", ".symbol"].into_iter().try_for_each(|key| require(key, "text", Value::is_str))?;
            KERNEL_NUMBERS.into_iter().try_for_each(require_number)?;
            require(".reqd_workgroup_size", "a list of three numbers", |member| {
                member.is_nil() || are_numbers(member, 3)
            })?;
            if value[".args"].is_nil() { Ok(()) } else { require_maps(".args") }
        }
        [Some("amdhsa.kernels"), None, Some(".args"), None] => {
            [".offset", ".size"].into_iter().try_for_each(require_number)?;
            let is_kind = |member: &Value| ArgumentKind::all().any(|kind| member.as_str() == Some(kind.name()));
            require(".value_kind", "a kind of argument, such as by_value or global_buffer", is_kind)
        }
        _ => Ok(()),
    }
}

fn are_numbers(value: &Value, count: usize) -> bool {
    value.as_array().is_some_and(|items| items.len() == count && items.iter().all(|item| number(item).is_some()))
}
