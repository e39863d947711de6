//! Fills in the places that waited for a value, or leaves a relocation for them. Assumes that the symbols are complete.

use object::elf;
use wavelift_abi::{Os, ScratchSetup};
use wavelift_object::RelocationKind;
use wavelift_object::unit::Relocation;

use super::output::{Fixup, FixupKind, Sections, little_endian};
use crate::error::Result;
use crate::read::{Symbols, Value};

enum Outcome {
    Bytes(Vec<u8>),
    Relocation(Relocation),
}

pub fn resolve(fixup: &Fixup, symbols: &mut Symbols, sections: &mut Sections) -> Result<()> {
    let value = symbols.value(&fixup.expression)?;
    for symbol in [value.plus, value.minus].into_iter().flatten().map(|base| &symbols[base.symbol]) {
        let is_local = symbol.is_temporary() || symbol.binding == Some(elf::STB_LOCAL);
        if !symbol.is_defined() && (is_local || fixup.kind == FixupKind::Branch) {
            return Err(fixup.expression.position.error(format!("`{}` is undefined", symbol.name)));
        }
    }
    let outcome = match fixup.kind {
        FixupKind::Branch => Outcome::Bytes(branch(fixup, value)?.to_le_bytes().to_vec()),
        FixupKind::Literal => data(fixup, 4, value, symbols)?,
        FixupKind::Data(size) => data(fixup, size, value, symbols)?,
    };
    let contents = &mut sections[fixup.place.section].contents;
    match outcome {
        Outcome::Bytes(bytes) => contents.bytes[fixup.place.offset as usize..][..bytes.len()].copy_from_slice(&bytes),
        Outcome::Relocation(relocation) => contents.relocations.push(relocation),
    }
    Ok(())
}

/// The dwords from the next instruction to the target.
fn branch(Fixup { place, expression, .. }: &Fixup, value: Value) -> Result<i16> {
    let position = expression.position;
    let dwords = match (value.as_number(), value.as_place()) {
        (Some(dwords), _) => dwords,
        (_, Some(target)) if target.section == place.section && target.offset.is_multiple_of(4) => {
            target.offset.wrapping_sub(place.offset).cast_signed() / 4 - 1
        }
        _ => return Err(position.error("a branch must go to a multiple of 4 bytes in its own section")),
    };
    let too_far =
        |_| position.error(format!("the target is {dwords} dwords away, and a branch reaches -32768 to 32767"));
    dwords.try_into().map_err(too_far)
}

fn data(Fixup { place, kind, expression }: &Fixup, size: u8, value: Value, symbols: &Symbols) -> Result<Outcome> {
    let position = expression.position;
    if let Some(number) = value.as_number() {
        return little_endian(number, size, position).map(Outcome::Bytes);
    }
    let base = value.plus.ok_or_else(|| position.error("an address cannot be negated"))?;
    let symbol = &symbols[base.symbol];
    let by_size = |four, eight| if size == 8 { eight } else { four };
    let mut addend = value.offset;
    let kind = match (value.specifier, value.minus) {
        (Some(kind), _) => kind,
        (_, Some(minus)) => {
            let from = minus.place.filter(|from| from.section == place.section);
            let from =
                from.ok_or_else(|| position.error("only a label of this section can be taken from an address"))?;
            addend = addend.wrapping_add(place.offset.wrapping_sub(from.offset).cast_signed());
            by_size(RelocationKind::Rel32, RelocationKind::Rel64)
        }
        _ if ScratchSetup::SYMBOLS.contains(&symbol.name.as_str()) => RelocationKind::Abs32Lo,
        // In an instruction, a bare symbol counts from the literal.
        _ if *kind == FixupKind::Literal => match value.as_place() {
            Some(target) if target.section == place.section && !symbol.is_exported() => {
                let distance = target.offset.wrapping_sub(place.offset).cast_signed();
                return little_endian(distance, size, position).map(Outcome::Bytes);
            }
            _ => RelocationKind::Rel32,
        },
        _ => by_size(RelocationKind::Abs32, RelocationKind::Abs64),
    };
    if kind.size() != size.into() {
        return Err(position.error(format!("this address takes {} bytes, and there are {size}", kind.size())));
    }
    // Outside HSA the addend is stored in the place itself.
    if symbols.target.os() != Os::Hsa {
        little_endian(addend, size, position)?;
    }
    Ok(Outcome::Relocation(Relocation { offset: place.offset, kind, symbol: base.symbol, addend }))
}
