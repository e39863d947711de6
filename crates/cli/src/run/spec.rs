//! The `--arg` language: `hex=`, `file=`, `local=`, and typed scalars, vectors and buffers.

use std::path::Path;

use wavelift_emu::{Argument, LANES, MEMORY_LIMIT};

use super::element::Element;
use super::npy::{self, Layout};
use crate::{Failure, files};

/// An argument as it was written.
#[derive(Clone, Debug)]
pub struct Spec {
    pub argument: Argument,
    /// Known for typed numbers and NumPy arrays.
    pub layout: Option<Layout>,
}

/// The argument that one `--arg` stands for.
pub fn read(text: &str) -> Result<Spec, Failure> {
    match file_named_by(text) {
        Some(path) => file(path),
        None => parse(text).map_err(|cause| Failure::wrong_call(format!("in --arg {text}: {cause}"))),
    }
}

/// The file that one `--arg` reads, if any.
pub fn file_named_by(text: &str) -> Option<&Path> {
    text.strip_prefix("file=").map(Path::new)
}

/// A register's bytes: one value for all lanes, or from a buffer form one for each lane. A bare number has 32 bits.
pub fn lane_values(text: &str) -> Result<Vec<Vec<u8>>, String> {
    if !text.starts_with(char::is_alphabetic) {
        let element = if text.starts_with('-') { Element::I32 } else { Element::U32 };
        return Ok(vec![element.pack(std::iter::once(element.parse_number(text)?))]);
    }
    let Spec { argument, layout } = parse(text)?;
    match (argument, layout.and_then(|layout| layout.element())) {
        (Argument::Value(bytes), _) => Ok(vec![bytes]),
        (Argument::Buffer(bytes), Some(element)) if bytes.len() <= LANES * element.size => {
            Ok(bytes.chunks(element.size).map(<[u8]>::to_vec).collect())
        }
        _ => Err(format!("a register holds one value, or one for each of {LANES} lanes")),
    }
}

fn parse(text: &str) -> Result<Spec, String> {
    let (head, values) = text.split_once('=').map_or((text, None), |(head, values)| (head, Some(values)));
    let untyped = |argument| Ok(Spec { argument, layout: None });
    match (head, values) {
        ("hex", Some(digits)) => untyped(Argument::Value(hex(digits)?)),
        ("local", Some(size)) => {
            untyped(Argument::Local(size.parse().map_err(|_| format!("`{size}` is not a number of bytes"))?))
        }
        _ => match (head.strip_suffix(']').and_then(|head| head.split_once('[')), values) {
            (Some((element, count)), _) => buffer(element.parse()?, count, values.unwrap_or("0")),
            (None, Some(values)) if head.starts_with(['i', 'u', 'f']) => by_value(head, values),
            _ => Err("expected a form such as f32=2.5, f32[64]=iota, hex=0a0b, file=PATH or local=BYTES".to_owned()),
        },
    }
}

fn hex(digits: &str) -> Result<Vec<u8>, String> {
    let nibbles: Option<Vec<u32>> = digits.chars().map(|digit| digit.to_digit(16)).collect();
    match nibbles.as_deref().map(<[u32]>::as_chunks) {
        Some((pairs, [])) => Ok(pairs.iter().map(|[high, low]| (high << 4 | low) as u8).collect()),
        _ => Err("expected two hexadecimal digits for each byte".to_owned()),
    }
}

fn file(path: &Path) -> Result<Spec, Failure> {
    let bytes = files::read(path)?;
    if !npy::has_extension(path) {
        return Ok(Spec { argument: Argument::Buffer(bytes), layout: None });
    }
    let (layout, data) =
        npy::parse(&bytes).map_err(|cause| Failure::refused(format!("{}: {cause}", path.display())))?;
    Ok(Spec { argument: Argument::Buffer(data.to_vec()), layout: Some(layout) })
}

/// `f32=1`, `f32=1,2,3` (12 bytes) or `f32x3=1,2,3` (padded to 16, as a vector is).
fn by_value(head: &str, values: &str) -> Result<Spec, String> {
    let (name, width) = head.split_once('x').map_or((head, None), |(name, width)| (name, Some(width)));
    let element: Element = name.parse()?;
    let mut bytes = fill(element, width.unwrap_or(""), values)?;
    if width.is_some() {
        bytes.resize(bytes.len().next_power_of_two(), 0);
    }
    Ok(Spec { layout: Some(Layout::flat(element, bytes.len())), argument: Argument::Value(bytes) })
}

fn buffer(element: Element, count: &str, values: &str) -> Result<Spec, String> {
    let bytes = fill(element, count, values)?;
    Ok(Spec { layout: Some(Layout::flat(element, bytes.len())), argument: Argument::Buffer(bytes) })
}

/// `count` elements that count up from 0 or repeat a list. An empty `count` stands for the list's length.
fn fill(element: Element, count: &str, values: &str) -> Result<Vec<u8>, String> {
    let count = match count {
        "" if values == "iota" => return Err("`iota` needs a length, as in u32[64]=iota".to_owned()),
        "" => values.split(',').count(),
        _ => count.parse().map_err(|_| format!("`{count}` is not a length"))?,
    };
    if count > MEMORY_LIMIT / element.size {
        return Err(format!("the emulator holds at most {} MiB", MEMORY_LIMIT >> 20));
    }
    if values == "iota" {
        return Ok(element.pack((0..count).map(|index| element.iota(index))));
    }
    let numbers: Vec<u64> =
        values.split(',').map(|text| element.parse_number(text.trim())).collect::<Result<_, _>>()?;
    if numbers.len() > count.max(1) {
        return Err(format!("{} values are too many for {count} elements", numbers.len()));
    }
    Ok(element.pack(numbers.into_iter().cycle().take(count)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn argument(text: &str) -> Argument {
        parse(text).unwrap().argument
    }

    #[test]
    fn every_form_gives_its_bytes() {
        assert_eq!(argument("hex=0a0B"), Argument::Value(vec![10, 11]));
        assert_eq!(argument("local=48"), Argument::Local(48));
        assert_eq!(argument("f32=2.5"), Argument::Value(vec![0, 0, 0x20, 0x40]));
        assert_eq!(argument("f16=0x7e01"), Argument::Value(vec![1, 0x7e]));
        assert_eq!(argument("f16=65504,-inf"), Argument::Value(vec![0xff, 0x7b, 0, 0xfc]));
        assert_eq!(argument("i8=-1,2,3"), Argument::Value(vec![255, 2, 3]));
        assert_eq!(argument("u8x3=7"), Argument::Value(vec![7, 7, 7, 0]));
        assert_eq!(argument("u16[2]"), Argument::Buffer(vec![0; 4]));
        assert_eq!(argument("u8[3]=iota"), Argument::Buffer(vec![0, 1, 2]));
        assert_eq!(argument("u8[5]=1, 2"), Argument::Buffer(vec![1, 2, 1, 2, 1]));
        assert_eq!(argument("u8[]=4,5"), Argument::Buffer(vec![4, 5]));
    }

    #[test]
    fn mistakes_name_their_cause() {
        for (text, cause) in [
            ("hex=abc", "two hexadecimal digits"),
            ("u8=256", "`256` is not a number that fits u8"),
            ("i8=128", "fits i8"),
            ("f16=70000", "fits f16"),
            ("f32=-1e39", "fits f32"),
            ("f64=1e999", "fits f64"),
            ("f8=1", "`f8` is not a number type"),
            ("f32[x]=1", "`x` is not a length"),
            ("f32[]=iota", "needs a length"),
            ("u8[2]=1,2,3", "too many"),
            ("f64[99999999999]", "at most"),
            ("2.5", "expected a form"),
        ] {
            assert!(parse(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
