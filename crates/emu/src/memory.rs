//! The three memories, each of which checks its own bounds, and the address map.

mod global;
mod lds;
mod scratch;

pub(crate) use global::{GlobalMemory, Region, RegionId, StoredBytes};
pub(crate) use lds::{Lds, Stamp, UnfinishedAccesses};
pub(crate) use scratch::Scratch;

/// Flat addresses with this high half lead to LDS.
pub(crate) const SHARED_APERTURE: u32 = 0x1_0000;
/// Flat addresses with this high half lead to scratch.
pub(crate) const PRIVATE_APERTURE: u32 = 0x2_0000;
/// The address in a kernel's scratch descriptor. It is just below a 4 GiB boundary, so that a lost carry shows.
pub(crate) const SCRATCH_BASE: u64 = 0x1_ffff_fc00;
/// What stands for that address in the `flat_scratch` of gfx7 and gfx8: an offset from a base that code cannot see.
pub(crate) const FLAT_SCRATCH_OFFSET: u32 = 0x4000;
/// The bit in a buffer descriptor's second word that interleaves the lanes, up to gfx10.
pub(crate) const SWIZZLE: u32 = 1 << 31;
