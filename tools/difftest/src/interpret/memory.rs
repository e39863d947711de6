//! Memory as separate objects. An address is an object's index and a 64-bit offset, in every address space.

use smallvec::smallvec;
use wavelift_ir::{Align, Flags, Type, Types};

use super::{Result, Scalars};

#[derive(Default)]
pub(super) struct Memory {
    objects: Vec<Object>,
    /// An address is too long for its bytes in memory, which hold its index here instead.
    stored_pointers: Vec<u128>,
}

#[derive(Default)]
struct Object {
    /// A byte is absent until it is written.
    bytes: Vec<Option<u8>>,
    is_written: bool,
    is_invariant: bool,
}

const NOT_INVARIANT: &str = "an invariant load of an object that is written";

pub(super) fn displace(address: u128, bytes: u64) -> u128 {
    address >> 64 << 64 | u128::from((address as u64).wrapping_add(bytes))
}

/// Each object is taken to be aligned well enough.
pub(super) fn aligned(address: u128, align: Align) -> Result<u128> {
    address.is_multiple_of(align.bytes().into()).then_some(address).ok_or_else(|| "a misaligned access".into())
}

impl Memory {
    pub fn allocate(&mut self, size: u64) -> u128 {
        self.objects.push(Object { bytes: vec![None; size as usize], ..Object::default() });
        (self.objects.len() as u128) << 64
    }

    pub fn allocate_with(&mut self, bytes: &[u8]) -> u128 {
        self.objects.push(Object { bytes: bytes.iter().copied().map(Some).collect(), ..Object::default() });
        (self.objects.len() as u128) << 64
    }

    /// Makes the whole object at `address` uninitialised again.
    pub fn forget(&mut self, address: u128) {
        self.objects[(address >> 64) as usize - 1].bytes.fill(None);
    }

    /// Ends the life of the object at `address`.
    pub fn free(&mut self, address: u128) {
        self.objects[(address >> 64) as usize - 1].bytes = Vec::new();
    }

    fn object(&mut self, address: u128) -> Result<&mut Object> {
        let object = self.objects.get_mut(((address >> 64) as usize).wrapping_sub(1));
        object.ok_or_else(|| "an address out of bounds".into())
    }

    /// Checks the flags of a `getelementptr` that leads from one address to the other.
    pub fn check_step(&mut self, from: u128, to: u128, flags: Flags) -> Result<()> {
        let size = self.object(from)?.bytes.len() as u64;
        let is_backwards = (to as i64) < (from as i64);
        let is_outside = from as u64 > size || to as u64 > size;
        if flags.contains(Flags::INBOUNDS) && is_outside && from != to || flags.contains(Flags::NUW) && is_backwards {
            return Err("a `getelementptr` gives poison".into());
        }
        Ok(())
    }

    /// The generator promises this only of whole objects.
    pub fn promise_invariant(&mut self, address: u128) -> Result<()> {
        let object = self.object(address)?;
        object.is_invariant = true;
        if object.is_written { Err(NOT_INVARIANT.into()) } else { Ok(()) }
    }

    fn span(&mut self, address: u128, length: usize) -> Result<&mut [Option<u8>]> {
        let span =
            self.object(address)?.bytes.get_mut(address as u64 as usize..).and_then(|rest| rest.get_mut(..length));
        span.ok_or_else(|| "an access out of bounds".into())
    }

    pub fn read(&mut self, address: u128, length: usize) -> Result<Vec<u8>> {
        self.span(address, length)?.iter().copied().collect::<Option<_>>().ok_or_else(|| "an uninitialised read".into())
    }

    pub fn write(&mut self, address: u128, bytes: &[u8]) -> Result<()> {
        let object = self.object(address)?;
        object.is_written = true;
        if object.is_invariant {
            return Err(NOT_INVARIANT.into());
        }
        for (cell, &byte) in self.span(address, bytes.len())?.iter_mut().zip(bytes) {
            *cell = Some(byte);
        }
        Ok(())
    }

    pub fn load(&mut self, types: &Types, ty: Type, address: u128) -> Result<Scalars> {
        if is_whole_bytes(types, ty) {
            let bytes = self.span(address, types.store_size(ty) as usize)?;
            let bits = bytes.iter().try_rfold(0, |bits, &byte| Some(bits << 8 | u128::from(byte?)));
            let bits = bits.ok_or("an uninitialised read")?;
            if types.address_space(ty).is_none() {
                return Ok(smallvec![bits]);
            }
            return Ok(smallvec![*self.stored_pointers.get(bits as usize).ok_or("a load of a pointer finds none")?]);
        }
        let mut value = Scalars::new();
        for (ty, offset) in pieces(types, ty)? {
            if is_whole_bytes(types, ty) {
                value.extend(self.load(types, ty, displace(address, offset))?);
                continue;
            }
            let bytes = self.read(displace(address, offset), types.store_size(ty) as usize)?;
            value.extend(unpack(&bytes, types.bits(types.scalar(ty)), types.scalar_count(ty) as usize));
        }
        Ok(value)
    }

    pub fn store(&mut self, types: &Types, ty: Type, address: u128, mut value: &[u128]) -> Result<()> {
        if is_whole_bytes(types, ty) {
            let mut bits = value[0];
            if types.address_space(ty).is_some() {
                bits = self.stored_pointers.len() as u128;
                self.stored_pointers.push(value[0]);
            }
            return self.write(address, &bits.to_le_bytes()[..types.store_size(ty) as usize]);
        }
        for (ty, offset) in pieces(types, ty)? {
            let (own, rest) = value.split_at(types.scalar_count(ty) as usize);
            value = rest;
            if is_whole_bytes(types, ty) {
                self.store(types, ty, displace(address, offset), own)?;
            } else {
                self.write(displace(address, offset), &pack(own, types.bits(types.scalar(ty))))?;
            }
        }
        Ok(())
    }
}

/// The bytes of a value that holds no pointer, with zeros for every bit that is not part of it.
pub(crate) fn without_padding(types: &Types, ty: Type, bytes: &[u8]) -> Vec<u8> {
    let mut memory = Memory::default();
    let from = memory.allocate_with(bytes);
    let to = memory.allocate_with(&vec![0; bytes.len()]);
    let copied = memory.load(types, ty, from).and_then(|value| memory.store(types, ty, to, &value));
    copied.and_then(|()| memory.read(to, bytes.len())).expect("the bytes should hold the type")
}

/// Whether it is a scalar without padding. Most accesses are of one, and need not be taken apart.
fn is_whole_bytes(types: &Types, ty: Type) -> bool {
    !types.is_aggregate(ty) && types.scalar(ty) == ty && types.bits(ty).is_multiple_of(8)
}

/// The scalars and vectors in a type, with their offsets.
fn pieces(types: &Types, ty: Type) -> Result<Vec<(Type, u64)>> {
    if types.scalar(ty) != ty && types.address_space(types.scalar(ty)).is_some() {
        return Err("vectors of pointers in memory are not interpreted".into());
    }
    if !types.is_aggregate(ty) {
        return Ok(vec![(ty, 0)]);
    }
    let mut all = Vec::new();
    for (member, index) in (0..).map_while(|index| types.member(ty, index)).zip(0..) {
        let start = member_offset(types, ty, member, index);
        all.extend(pieces(types, member)?.into_iter().map(|(piece, offset)| (piece, start + offset)));
    }
    Ok(all)
}

pub(super) fn member_offset(types: &Types, outer: Type, member: Type, index: u64) -> u64 {
    types.field_offsets(outer).get(index as usize).copied().unwrap_or(types.alloc_size(member).wrapping_mul(index))
}

/// The scalars end to end, least significant bit first.
pub(super) fn pack(scalars: &[u128], bits: u32) -> Vec<u8> {
    let bits = bits as usize;
    if bits.is_multiple_of(8) {
        return scalars.iter().flat_map(|scalar| scalar.to_le_bytes().into_iter().take(bits / 8)).collect();
    }
    let mut bytes = vec![0; (scalars.len() * bits).div_ceil(8)];
    for bit in 0..scalars.len() * bits {
        bytes[bit / 8] |= ((scalars[bit / bits] >> (bit % bits)) as u8 & 1) << (bit % 8);
    }
    bytes
}

pub(super) fn unpack(bytes: &[u8], bits: u32, count: usize) -> Scalars {
    let bits = bits as usize;
    if bits.is_multiple_of(8) {
        let scalar = |bytes: &[u8]| bytes.iter().rfold(0, |value, &byte| value << 8 | u128::from(byte));
        return bytes.chunks(bits / 8).map(scalar).collect();
    }
    let scalar = |index| {
        (index * bits..(index + 1) * bits)
            .rfold(0, |value, bit: usize| value << 1 | u128::from(bytes[bit / 8] >> (bit % 8) & 1))
    };
    (0..count).map(scalar).collect()
}
