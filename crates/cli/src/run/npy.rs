//! NumPy's array files.

use std::path::Path;

use npyz::{DType, Endianness, NpyHeader, Order, WriteOptions, WriterBuilder};

use super::element::Element;

/// The deepest nesting of brackets in a header, since parsing takes time exponential in it. It allows 7 nested records.
const MAX_NESTING: i32 = 16;
/// The magic string, the version and the shorter form of the header's length.
const PREAMBLE_BYTES: usize = 10;

/// How an array's bytes are to be understood.
#[derive(Clone, Debug)]
pub struct Layout {
    dtype: DType,
    shape: Vec<u64>,
    order: Order,
}

impl Layout {
    /// A one-dimensional array that fills `size` bytes.
    pub fn flat(element: Element, size: usize) -> Self {
        let name = format!("{}{}{}", if element.size == 1 { '|' } else { '<' }, element.letter(), element.size);
        let dtype = DType::Plain(name.parse().expect("NumPy has every element type"));
        Self { dtype, shape: vec![(size / element.size) as u64], order: Order::C }
    }

    /// The type of the elements, if they are plain numbers.
    pub fn element(&self) -> Option<Element> {
        let DType::Plain(plain) = &self.dtype else { return None };
        Element::new(plain.type_char().to_str().chars().next()?, plain.num_bytes()?)
    }

    /// A whole file for an array of this layout.
    pub fn file(&self, data: &[u8]) -> std::io::Result<Vec<u8>> {
        let options = WriteOptions::new_header_only().dtype(self.dtype.clone()).shape(&self.shape).order(self.order);
        let mut file = options.writer(Vec::new()).write_header_only()?;
        file.extend_from_slice(data);
        Ok(file)
    }
}

/// Whether a path's extension asks for this format.
pub fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"))
}

fn is_big_endian(dtype: &DType) -> bool {
    match dtype {
        DType::Plain(plain) => plain.endianness() == Endianness::Big,
        DType::Array(_, inner) => is_big_endian(inner),
        DType::Record(fields) => fields.iter().any(|field| is_big_endian(&field.dtype)),
    }
}

/// How deeply the brackets of the header, which is one line, are nested.
fn nesting(file: &[u8]) -> i32 {
    let header = file.iter().skip(PREAMBLE_BYTES).take_while(|byte| **byte != b'\n');
    let depths = header.scan(0, |depth, byte| {
        *depth += i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// Splits a file into its layout and its data.
pub fn parse(mut file: &[u8]) -> Result<(Layout, &[u8]), String> {
    if nesting(file) > MAX_NESTING {
        return Err("the array's type is nested too deeply".to_owned());
    }
    let header = NpyHeader::from_reader(&mut file).map_err(|error| format!("not a NumPy array: {error}"))?;
    let layout = Layout { dtype: header.dtype(), shape: header.shape().to_vec(), order: header.order() };
    if is_big_endian(&layout.dtype) {
        return Err("the array is big-endian, and the GPU is little-endian".to_owned());
    }
    if layout.order == Order::Fortran {
        return Err("the array is in Fortran order; save `numpy.ascontiguousarray` of it".to_owned());
    }
    let element_size = layout.dtype.num_bytes().ok_or("the array holds Python objects")?;
    let size = layout.shape.iter().fold(element_size as u64, |size, &extent| size.saturating_mul(extent));
    if size != file.len() as u64 {
        return Err(format!("the header promises {size} bytes of data, but {} follow", file.len()));
    }
    Ok((layout, file))
}
