//! Chooses the format and the address operands of an access. Assumes that its offsets can be encoded.

use smallvec::SmallVec;
use wavelift_abi::GlobalAccess;
use wavelift_isa::{Feature, Format, Modifiers, Reg};
use wavelift_lir::{Access, Space, Stability, Value, pair_stride};
use wavelift_mir::{Arg, File};

use super::cache;
use crate::emitter::Emitter;

/// The operands that say where an access goes.
pub struct Address {
    pub format: Format,
    pub vector: Arg,
    pub scalar: Arg,
    /// What a buffer instruction or a scalar load adds to the address.
    pub scalar_offset: Arg,
    pub mods: Modifiers,
    /// The unit of both offsets, for an LDS instruction that has two.
    pub pair_stride: Option<u16>,
}

impl Address {
    fn new(format: Format, mods: Modifiers) -> Self {
        Self { format, vector: Arg::Off, scalar: Arg::Off, scalar_offset: Arg::ZERO, mods, pair_stride: None }
    }
}

/// The address of an access by the vector unit.
pub fn vector(out: &mut Emitter, access: Access, words: &[Value], is_load: bool) -> Address {
    let mods = Modifiers { offset: access.offset, ..cache::vector_bits(out.context.target, access, is_load) };
    match access.space {
        Space::Flat => flat(out, words, mods),
        Space::Global => global(out, access, words, mods),
        Space::Private => private(out, words[0], mods),
        Space::Lds => lds(out, access, words[0]),
        Space::Buffer => buffer(out, access, words, mods),
    }
}

fn flat(out: &mut Emitter, pointer: &[Value], mods: Modifiers) -> Address {
    Address { vector: out.tuple_in(File::Vector, pointer), ..Address::new(Format::Flat, mods) }
}

fn global(out: &mut Emitter, access: Access, words: &[Value], mods: Modifiers) -> Address {
    match out.context.target.global_access() {
        GlobalAccess::Flat => flat(out, words, Modifiers { known_global: true, ..mods }),
        GlobalAccess::Global => {
            let (base, per_lane) = words.split_at(if access.is_indexed { 2 } else { 0 });
            let scalar = out.tuple_in(File::Scalar, base);
            let vector = out.tuple_in(File::Vector, per_lane);
            Address { scalar, vector, ..Address::new(Format::Global, mods) }
        }
        GlobalAccess::Addr64 { .. } => {
            let scalar = out.function.use_addr64_descriptor();
            let vector = out.tuple_in(File::Vector, words);
            Address { scalar, vector, ..Address::new(Format::Mubuf, Modifiers { addr64: true, ..mods }) }
        }
    }
}

fn private(out: &mut Emitter, offset: Value, mods: Modifiers) -> Address {
    if out.context.processor.has(Feature::ArchitectedScratch) {
        let mut address = Address::new(Format::Scratch, mods);
        if !out.context.is_scalar(offset) {
            address.vector = out.in_vgpr(offset);
        } else if offset != Value::ZERO {
            address.scalar = out.in_sgpr(offset);
        }
        return address;
    }
    let mut address = Address::new(Format::Mubuf, mods);
    address.scalar = out.function.use_scratch_descriptor();
    if offset != Value::ZERO {
        address.mods.offen = true;
        address.vector = out.in_vgpr(offset);
    }
    address
}

/// LDS has no cache, and so no cache bits.
fn lds(out: &mut Emitter, access: Access, base: Value) -> Address {
    let mut address = Address::new(Format::Ds, Modifiers { offset: access.offset, ..Modifiers::default() });
    if let Some(distance) = access.second_offset {
        let part_bytes = u32::from(access.bytes) / 2;
        let stride = pair_stride(part_bytes, distance.into()).expect("a second offset can be encoded") as u16;
        address.mods.offset = access.offset / i32::from(stride);
        address.mods.offset1 = ((access.offset + i32::from(distance)) / i32::from(stride)) as u8;
        address.pair_stride = Some(stride);
    }
    address.vector = out.in_vgpr(base);
    address
}

fn buffer(out: &mut Emitter, access: Access, words: &[Value], mods: Modifiers) -> Address {
    let offset = Some(words[0]).filter(|&offset| offset != Value::ZERO);
    let index = access.is_indexed.then(|| words[words.len() - 1]);
    let per_lane: SmallVec<[Value; 2]> = index.into_iter().chain(offset).collect();
    let mut address =
        Address::new(Format::Mubuf, Modifiers { idxen: index.is_some(), offen: offset.is_some(), ..mods });
    address.vector = out.tuple_in(File::Vector, &per_lane);
    address.scalar = out.tuple_in(File::Scalar, &words[Access::RESOURCE]);
    let scalar_offset = words[Access::SCALAR_OFFSET];
    let needs_register = out.context.processor.has(Feature::BufferOffsetIsRegister);
    address.scalar_offset = match scalar_offset {
        Value::ZERO if needs_register => Arg::Reg(Reg::NULL),
        _ if needs_register || out.context.is_literal(scalar_offset) => out.in_sgpr(scalar_offset),
        _ => out.operand(scalar_offset),
    };
    address
}

/// The address of a load by the scalar unit.
pub fn scalar(out: &mut Emitter, access: Access, words: &[Value]) -> Address {
    let mods = Modifiers {
        offset: access.offset,
        may_be_overwritten: access.stability != Stability::Invariant,
        ..cache::scalar_bits(out.context.target, access)
    };
    let is_buffer = access.space == Space::Buffer;
    let scalar = out.tuple_in(File::Scalar, if is_buffer { &words[Access::RESOURCE] } else { words });
    let scalar_offset = if is_buffer && words[0] != Value::ZERO { out.in_sgpr(words[0]) } else { Arg::Off };
    Address { scalar, scalar_offset, ..Address::new(Format::Smem, mods) }
}
