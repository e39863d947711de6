//! Makes the memory image of a file, as a runtime's loader does.

use super::{CodeObject, ElfRelocation, ReadError, damaged};
use crate::RelocationKind;

impl CodeObject<'_> {
    /// The bytes that the image takes.
    pub fn image_size(&self) -> u64 {
        self.segments.last().map_or(0, |segment| segment.address + segment.size)
    }

    /// The image as it is to lie at `base`, with every relocation applied. `resolve` gives undefined symbols.
    pub fn load(&self, base: u64, resolve: impl Fn(&str) -> Option<u64>) -> Result<Vec<u8>, ReadError> {
        let mut image = vec![0; self.image_size() as usize];
        for segment in &self.segments {
            image[segment.address as usize..][..segment.bytes.len()].copy_from_slice(segment.bytes);
        }
        for relocation in &self.relocations {
            let Some(place) = relocation.place else { continue };
            let kind = RelocationKind::from_number(relocation.kind).filter(|kind| !kind.needs_got());
            let kind = kind.ok_or(ReadError::Relocation(relocation.kind))?;
            let target = symbol_address(relocation, base, &resolve)?.wrapping_add_signed(relocation.addend);
            let bytes = usize::try_from(place).ok().and_then(|place| image.get_mut(place..)?.get_mut(..kind.size()));
            let bytes = bytes.ok_or_else(|| damaged("a relocation lies outside the image"))?;
            kind.apply(bytes, base.wrapping_add(place), target);
        }
        Ok(image)
    }
}

fn symbol_address(
    relocation: &ElfRelocation,
    base: u64,
    resolve: impl Fn(&str) -> Option<u64>,
) -> Result<u64, ReadError> {
    match &relocation.symbol {
        _ if relocation.kind == RelocationKind::Relative64 as u32 => Ok(base),
        None => Ok(0),
        Some(symbol) if symbol.undefined => {
            resolve(&symbol.name).ok_or_else(|| ReadError::Undefined(symbol.name.to_string()))
        }
        Some(symbol) if symbol.section.is_none() => Ok(symbol.value),
        Some(symbol) => Ok(base.wrapping_add(symbol.address)),
    }
}
