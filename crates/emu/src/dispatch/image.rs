//! Places a code object in global memory.

use std::ops::Range;

use wavelift_abi::{Os, ScratchSetup};
use wavelift_object::{CodeObject, EntryPoint, Segment};

use super::{SCRATCH_WORDS, scratch_descriptor};
use crate::memory::{GlobalMemory, Region};
use crate::{Error, MEMORY_LIMIT};

pub(crate) struct Image {
    pub base: u64,
    /// As loaded. Stores do not change this copy, from which instructions are fetched.
    pub bytes: Vec<u8>,
    /// The segment that holds the entry point.
    pub code: Range<u64>,
    /// The name and the addresses of each function that is no entry point.
    pub callables: Vec<(String, Range<u64>)>,
    /// The address of PAL's global information table.
    pub table: u64,
}

fn addresses(segment: &Segment) -> Range<u64> {
    segment.address..segment.address + segment.size
}

impl Image {
    pub(crate) fn load(object: &CodeObject, entry: &EntryPoint, global: &mut GlobalMemory) -> Result<Self, Error> {
        let size = object.image_size() as usize;
        if size > MEMORY_LIMIT {
            return Err(Error::Unsupported(format!("the image takes more than {} MiB", MEMORY_LIMIT >> 20)));
        }
        let code = object.segments.iter().filter(|segment| segment.executable).map(addresses);
        let code = code.into_iter().find(|code| code.contains(&entry.address) && entry.address.is_multiple_of(4));
        let code =
            code.ok_or_else(|| Error::Unsupported(format!("the entry of `{}` is not in the code", entry.name)))?;
        let writable = object.segments.iter().filter(|segment| segment.writable).map(addresses);
        let writable = writable.reduce(|first, last| first.start..last.end).unwrap_or(0..0);

        let mut bytes = vec![0; size.next_multiple_of(256)];
        let mut alignment = 4096;
        let table = bytes.len() as u64;
        if object.target.os() == Os::Pal {
            // The table has a descriptor for graphics and one for compute. Code takes the high half of its address
            // from the program counter, so the image must not cross a 4 GiB boundary.
            bytes.extend(scratch_descriptor(&object.target).to_le_bytes().repeat(2));
            alignment = alignment.max(bytes.len().next_power_of_two() as u64);
        }
        let writable = writable.start as usize..writable.end as usize;
        let id = global.map(Region { name: "the code object".to_owned(), bytes, alignment, writable });
        let base = global.base(id);
        let scratch_word = |name: &str| {
            let word = ScratchSetup::SYMBOLS.iter().position(|symbol| *symbol == name)?;
            Some(u64::from((SCRATCH_WORDS >> (32 * word)) as u32))
        };
        let bytes = object.load(base, scratch_word)?;
        global.contents(id)[..size].copy_from_slice(&bytes);
        let callables = object.callables().into_iter();
        let callables = callables
            .map(|symbol| (symbol.name.to_string(), symbol.address..symbol.address.saturating_add(symbol.size)));
        Ok(Self { base, bytes, code, callables: callables.collect(), table: base + table })
    }

    /// The name of the ordinary function that covers an address in the code object.
    pub(crate) fn callable_at(&self, address: u64) -> Option<&str> {
        self.callables.iter().find(|(_, code)| code.contains(&address)).map(|(name, _)| name.as_str())
    }
}
