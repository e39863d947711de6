//! One wave's private memory.
//!
//! Hardware interleaves the lanes dword by dword. No correct code can tell, so here each lane's bytes lie together.

use std::ops::Range;

use super::SCRATCH_BASE;
use crate::fault::{Access, Cause};
use crate::noise::Noise;

pub(crate) struct Scratch {
    bytes: Vec<u8>,
    lane_size: usize,
    lanes: usize,
    /// Whether the launch decides the size, because the code cannot tell how much it needs.
    is_dynamic: bool,
    /// The distance from [`SCRATCH_BASE`] to this wave's share.
    pub wave_offset: u32,
}

impl Scratch {
    pub(crate) fn new(lane_size: u32, lanes: usize, is_dynamic: bool, wave: u32, noise: &mut Noise) -> Self {
        let lane_size = lane_size.next_multiple_of(4) as usize;
        // Not even the first wave starts at 0, so that code which forgets the offset always faults.
        let wave_offset = (wave + 1) * (lane_size * lanes + 1).next_multiple_of(1024) as u32;
        Self { bytes: noise.bytes(lane_size * lanes), lane_size, lanes, is_dynamic, wave_offset }
    }

    pub(crate) fn lane_size(&self) -> u32 {
        self.lane_size as u32
    }

    /// Where this wave's share starts.
    pub(crate) fn address(&self) -> u64 {
        SCRATCH_BASE + u64::from(self.wave_offset)
    }

    /// Turns an address in the wave's interleaved scratch into an offset within each lane's bytes.
    pub(crate) fn lane_offset(&self, wave_address: u64) -> Option<u32> {
        let distance = wave_address.checked_sub(self.address())?;
        // A stack pointer may have run past the end, which the access then reports.
        let farthest = if self.is_dynamic { u32::MAX.into() } else { self.bytes.len() as u64 };
        let lanes = self.lanes as u64;
        (distance % (4 * lanes) == 0 && distance <= farthest).then_some((distance / lanes) as u32)
    }

    #[inline]
    fn range(&self, access: Access, lane: usize, offset: u32, size: usize) -> Result<Range<usize>, Cause> {
        if offset as usize + size > self.lane_size {
            let granted = self.lane_size;
            // The stack grows upwards, so a negative offset is no overflow.
            return Err(if self.is_dynamic && offset.cast_signed() >= 0 {
                Cause::StackOverflow { access, offset, size, granted }
            } else {
                Cause::OutsideScratch { access, offset, size, granted }
            });
        }
        let start = lane * self.lane_size + offset as usize;
        Ok(start..start + size)
    }

    #[inline]
    pub(crate) fn read(&self, lane: usize, offset: u32, size: usize) -> Result<&[u8], Cause> {
        Ok(&self.bytes[self.range(Access::Read, lane, offset, size)?])
    }

    #[inline]
    pub(crate) fn write(&mut self, lane: usize, offset: u32, size: usize) -> Result<&mut [u8], Cause> {
        let range = self.range(Access::Write, lane, offset, size)?;
        Ok(&mut self.bytes[range])
    }
}
