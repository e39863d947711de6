//! The blocks that describe a kernel: `.amdhsa_kernel` and the older `.amd_kernel_code_t`.
//!
//! Their values may name symbols that come later, so each block takes its room at once and is filled in at the end.

use std::ops::Range;
use std::rc::Rc;

use object::elf;
use wavelift_abi::{DescriptorKey, KernelCode, KernelCodeBytes, KernelDescriptor, Target};
use wavelift_object::unit::{Place, SymbolId};
use wavelift_object::{DESCRIPTOR_ALIGN, DESCRIPTOR_SUFFIX, ENTRY_ALIGN};

use super::linkage::read_symbol;
use super::output::{FixupKind, Output};
use crate::error::{Position, Result};
use crate::read::{Cursor, Definition, Directive, Expression, Reader};

const KEY_PREFIX: &str = ".amdhsa_";

struct Descriptor {
    kernel: SymbolId,
    symbol: SymbolId,
    place: Place,
    position: Position,
    values: Vec<(DescriptorKey, Expression)>,
}

struct Header {
    place: Place,
    values: Vec<(Range<u32>, Expression)>,
}

#[derive(Default)]
pub struct Kernels {
    descriptors: Vec<Descriptor>,
    headers: Vec<Header>,
}

impl Kernels {
    /// Returns false if the directive is of another kind.
    pub fn follow(&mut self, directive: &mut Directive, reader: &mut Reader, output: &mut Output) -> Result<bool> {
        match directive.name.as_str() {
            ".amdhsa_kernel" => self.descriptors.push(read_descriptor(directive, reader, output)?),
            ".amd_kernel_code_t" => self.headers.push(read_header(directive.position, reader, output)?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn finish(&self, reader: &mut Reader, output: &mut Output) -> Result<()> {
        self.descriptors.iter().try_for_each(|descriptor| descriptor.finish(reader, output))?;
        self.headers.iter().try_for_each(|header| header.finish(reader, output))
    }
}

/// The next line of a block, unless that is its end.
fn next_line(reader: &mut Reader, end: &str, start: Position) -> Result<Option<Cursor>> {
    let mut cursor = reader.next_raw()?.ok_or_else(|| start.error(format!("this block has no `{end}`")))?;
    if cursor.peek_word() != end {
        return Ok(Some(cursor));
    }
    cursor.advance(end.len());
    cursor.expect_end().map(|()| None)
}

fn reserve(size: usize, position: Position, output: &mut Output) -> Result<Place> {
    let place = output.here();
    output.require_contents(position)?;
    output.repeat(&[0], size as u64, position).map(|()| place)
}

fn read_descriptor(directive: &mut Directive, reader: &mut Reader, output: &mut Output) -> Result<Descriptor> {
    let position = directive.position;
    let target = reader.symbols.target.clone();
    if !target.has_descriptors() {
        return Err(position.error("`.amdhsa_kernel` needs the OS amdhsa, and a code object version from 3"));
    }
    let kernel = read_symbol(&mut directive.cursor, reader)?;
    let keys = DescriptorKey::all(&target);
    let mut values: Vec<(DescriptorKey, Expression)> = Vec::new();
    while let Some(mut cursor) = next_line(reader, ".end_amdhsa_kernel", position)? {
        let at = cursor.position();
        let word = cursor.word("an `.amdhsa_` directive")?;
        let key = match keys.iter().find(|(name, ..)| word.strip_prefix(KEY_PREFIX) == Some(name)) {
            Some(&(_, Some(key))) if values.iter().all(|(known, _)| *known != key) => key,
            Some((_, Some(_))) => return Err(at.error(format!("`{word}` is given twice"))),
            Some(_) => return Err(at.unsupported(format!("{} has no `{word}`", target.processor.name))),
            None => return Err(at.error(format!("`{word}` is not a directive of `.amdhsa_kernel`"))),
        };
        values.push((key, reader.expression(&mut cursor)?));
        cursor.expect_end()?;
    }
    let place = reserve(KernelDescriptor::SIZE, position, output)?;
    let symbols = &mut reader.symbols;
    let symbol = symbols.named(&format!("{}{DESCRIPTOR_SUFFIX}", symbols[kernel].name), position)?;
    symbols.define(symbol, Definition::Label(place), position)?;
    symbols[symbol].kind = elf::STT_OBJECT;
    symbols[symbol].size = Some(Rc::new(Expression::number(KernelDescriptor::SIZE as i64, position)));
    let distance = Expression::distance(symbol, symbols.step(kernel), position);
    output.add_fixup(place.offset + KernelDescriptor::ENTRY_OFFSET as u64, FixupKind::Data(8), distance)?;
    Ok(Descriptor { kernel, symbol, place, position, values })
}

fn key_name(key: DescriptorKey, target: &Target) -> &'static str {
    let found = DescriptorKey::all(target).into_iter().find(|&(_, known)| known == Some(key));
    found.map_or("", |(name, ..)| name)
}

impl Descriptor {
    fn finish(&self, reader: &mut Reader, output: &mut Output) -> Result<()> {
        let symbols = &mut reader.symbols;
        let values = self.values.iter().map(|(key, expression)| Ok((*key, symbols.number(expression)?)));
        let values = values.collect::<Result<Vec<_>>>()?;
        let descriptor = KernelDescriptor::from_keys(&symbols.target, &values).map_err(|error| {
            let stated = self.values.iter().find(|(key, _)| *key == error.key);
            let position = stated.map_or(self.position, |(_, expression)| expression.position);
            position.error(format!("`{KEY_PREFIX}{}` {}", key_name(error.key, &symbols.target), error.problem))
        })?;
        output.bytes_mut(self.place)[..KernelDescriptor::SIZE].copy_from_slice(&descriptor.encode());

        let kernel = symbols[self.kernel].clone();
        let symbol = &mut symbols[self.symbol];
        symbol.binding = symbol.binding.or(kernel.binding).or((!kernel.is_defined()).then_some(elf::STB_GLOBAL));
        if symbol.visibility == elf::STV_DEFAULT {
            symbol.visibility = kernel.visibility;
        }
        // The descriptor's reference must not be preempted.
        if kernel.visibility == elf::STV_DEFAULT {
            symbols[self.kernel].visibility = elf::STV_PROTECTED;
        }
        if !output.is_aligned(self.place, DESCRIPTOR_ALIGN) {
            reader.warn(self.position, "a GPU needs a descriptor aligned to 64 bytes; add `.p2align 6`");
        }
        if matches!(kernel.definition, Definition::Label(entry) if !output.is_aligned(entry, ENTRY_ALIGN)) {
            reader.warn(kernel.position, "a GPU needs a kernel aligned to 256 bytes; add `.p2align 8`");
        }
        Ok(())
    }
}

fn read_header(position: Position, reader: &mut Reader, output: &mut Output) -> Result<Header> {
    let mut values = Vec::new();
    while let Some(mut cursor) = next_line(reader, ".end_amd_kernel_code_t", position)? {
        let at = cursor.position();
        let word = cursor.word("a field of `amd_kernel_code_t`")?;
        let bits = KernelCodeBytes::bits_of(&word);
        let bits = bits.ok_or_else(|| at.error(format!("`{word}` is not a field of `amd_kernel_code_t`")))?;
        cursor.expect("=")?;
        values.retain(|(earlier, _)| *earlier != bits);
        values.push((bits, reader.expression(&mut cursor)?));
        cursor.expect_end()?;
    }
    Ok(Header { place: reserve(KernelCode::SIZE, position, output)?, values })
}

impl Header {
    fn finish(&self, reader: &mut Reader, output: &mut Output) -> Result<()> {
        let mut header = KernelCodeBytes::new(&reader.symbols.target);
        for (bits, expression) in &self.values {
            let value = reader.symbols.number(expression)?;
            let width = bits.len();
            if width < 64 && !(0..1 << width).contains(&value) && !(width == 32 && i32::try_from(value).is_ok()) {
                return Err(expression.position.error(format!("{value} does not fit in {width} bits")));
            }
            header.set(bits.clone(), value.cast_unsigned());
        }
        output.bytes_mut(self.place)[..KernelCode::SIZE].copy_from_slice(&header.0);
        Ok(())
    }
}
