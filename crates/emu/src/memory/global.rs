//! Global memory: a few regions, far apart, with nothing between them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::fault::{Access, Cause, byte_count};
use crate::noise::Noise;

/// Regions lie this far apart, so that dividing an address by this finds its region.
const REGION_SPACING: u64 = 1 << 34;
/// A load may run to the end of a region's last line, because compilers widen aligned loads.
const LINE: usize = 64;

/// A region to be mapped.
pub(crate) struct Region {
    /// What messages call it.
    pub name: String,
    pub bytes: Vec<u8>,
    /// A power of two, at least 64.
    pub alignment: u64,
    pub writable: Range<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct RegionId(usize);

struct Mapped {
    region: Region,
    base: u64,
    /// The length before padding to a whole line.
    size: usize,
}

#[derive(Default)]
pub(crate) struct GlobalMemory {
    regions: Vec<Mapped>,
}

impl GlobalMemory {
    /// Places a region above 4 GiB, and across a 4 GiB boundary if it is longer than its alignment.
    pub(crate) fn map(&mut self, mut region: Region) -> RegionId {
        let size = region.bytes.len();
        let middle = (self.regions.len() as u64 + 1) * REGION_SPACING + REGION_SPACING / 2;
        let base = middle - (size as u64 / 2).next_multiple_of(region.alignment);
        region.bytes.extend(Noise::new(base).bytes(size.next_multiple_of(LINE) - size));
        self.regions.push(Mapped { region, base, size });
        RegionId(self.regions.len() - 1)
    }

    pub(crate) fn base(&self, id: RegionId) -> u64 {
        self.regions[id.0].base
    }

    /// A region's bytes for the host, which may also write to the read-only ones.
    pub(crate) fn contents(&mut self, id: RegionId) -> &mut [u8] {
        let mapped = &mut self.regions[id.0];
        &mut mapped.region.bytes[..mapped.size]
    }

    /// Takes a region's bytes back when the launch is over.
    pub(crate) fn take(&mut self, id: RegionId) -> Vec<u8> {
        let mapped = &mut self.regions[id.0];
        mapped.region.bytes.truncate(mapped.size);
        std::mem::take(&mut mapped.region.bytes)
    }

    /// Whether an address is in a region or near one.
    pub(crate) fn is_near_a_region(&self, address: u64) -> bool {
        Self::index(address) < self.regions.len()
    }

    fn index(address: u64) -> usize {
        ((address / REGION_SPACING) as usize).wrapping_sub(1)
    }

    #[inline]
    pub(crate) fn read(&self, address: u64, size: usize) -> Result<&[u8], Cause> {
        let found = self.regions.get(Self::index(address)).and_then(|mapped| {
            let offset = address.checked_sub(mapped.base)? as usize;
            mapped.region.bytes.get(offset..offset + size)
        });
        found.ok_or_else(|| self.out_of_bounds(Access::Read, address, size))
    }

    #[inline]
    pub(crate) fn write(&mut self, address: u64, size: usize) -> Result<&mut [u8], Cause> {
        let index = Self::index(address);
        let found = self.regions.get(index).and_then(|mapped| {
            let offset = address.checked_sub(mapped.base)? as usize;
            (offset >= mapped.region.writable.start && offset + size <= mapped.region.writable.end).then_some(offset)
        });
        match found {
            Some(offset) => Ok(&mut self.regions[index].region.bytes[offset..offset + size]),
            None => Err(self.out_of_bounds(Access::Write, address, size)),
        }
    }

    /// Stores an atomic's result. The dword may reach past what is writable if it changes nothing there, because
    /// compilers update a byte or two by way of the dword around them.
    pub(crate) fn update_dword(&mut self, address: u64, old: u32, new: u32) -> Result<(), Cause> {
        let changed = (4 - (old ^ new).leading_zeros() as usize / 8).max(1);
        self.write(address, changed)?.copy_from_slice(&new.to_le_bytes()[..changed]);
        Ok(())
    }

    #[cold]
    fn out_of_bounds(&self, access: Access, address: u64, size: usize) -> Cause {
        let place = match self.regions.get(Self::index(address)) {
            Some(Mapped { region, base, size: length }) => match address.wrapping_sub(*base) as i64 {
                offset if offset >= 0 && offset as usize + size <= *length => {
                    format!("in a read-only part of {}", region.name)
                }
                offset => format!("offset {offset} from {}, which has {}", region.name, byte_count(*length)),
            },
            None => "far from every buffer".to_owned(),
        };
        Cause::OutsideBuffers { access, address, size, place }
    }
}

/// Some bytes of one cache line.
#[derive(Clone, Copy, Default)]
struct LineBytes {
    /// The address divided by [`LINE`].
    line: u64,
    /// A bit for each byte.
    mask: u64,
}

impl LineBytes {
    /// What an access of 1 to 64 bytes touches of one or two lines.
    fn of_access(address: u64, size: usize) -> impl Iterator<Item = Self> {
        let line = address / LINE as u64;
        let mask = ((1u128 << size) - 1) << (address % LINE as u64);
        let first = Self { line, mask: mask as u64 };
        let second = Self { line: line + 1, mask: (mask >> LINE) as u64 };
        [first, second].into_iter().filter(|bytes| bytes.mask != 0)
    }
}

/// The bytes of global memory that one wave has stored to.
#[derive(Default)]
pub(crate) struct StoredBytes {
    /// The mask of each line.
    lines: FxHashMap<u64, u64>,
    /// The latest stores, which are not yet in `lines`. Neighbouring lanes mostly share a line, so this saves hashing.
    latest: LineBytes,
}

impl StoredBytes {
    pub(crate) fn insert(&mut self, address: u64, size: usize) {
        for bytes in LineBytes::of_access(address, size) {
            if bytes.line == self.latest.line {
                self.latest.mask |= bytes.mask;
            } else {
                *self.lines.entry(self.latest.line).or_default() |= self.latest.mask;
                self.latest = bytes;
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.latest.mask == 0
    }

    /// The address of the first stored byte among these.
    pub(crate) fn first_among(&self, address: u64, size: usize) -> Option<u64> {
        LineBytes::of_access(address, size).find_map(|LineBytes { line, mask }| {
            let latest = if line == self.latest.line { self.latest.mask } else { 0 };
            let common = (self.lines.get(&line).unwrap_or(&0) | latest) & mask;
            (common != 0).then(|| line * LINE as u64 + u64::from(common.trailing_zeros()))
        })
    }
}
