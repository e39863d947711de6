//! A work-group's local data share, which remembers who stored each byte and when.

use std::ops::Range;

use crate::fault::{Access, Cause};
use crate::noise::Noise;

/// Who makes an access: a wave, and how many instructions it has executed.
///
/// Each byte of LDS has one, so to stay small it keeps only the low bits of the count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp(u32);

impl Stamp {
    /// Enough for the 32 waves of the largest work-group, and for [`Self::LOAD`].
    const WAVE_BITS: u32 = 6;
    /// Marks a load into LDS. It counts on `vmcnt`, so it is never among the wave's LDS accesses.
    const LOAD: u32 = 32;

    pub(crate) fn new(wave: u32, step: u64) -> Self {
        Self((step as u32) << Self::WAVE_BITS | wave)
    }

    pub(crate) fn of_load(self) -> Self {
        Self(self.0 | Self::LOAD)
    }

    fn wave(self) -> u32 {
        self.0 % Self::LOAD
    }

    fn is_among(self, wave: u32, steps: &Range<u64>) -> bool {
        let distance = self.0.wrapping_sub(Self::new(wave, steps.start).0) >> Self::WAVE_BITS;
        self.0 & Self::LOAD == 0 && self.wave() == wave && u64::from(distance) < steps.end - steps.start
    }
}

/// The accesses that a wave did not wait for before a barrier.
pub(crate) struct UnfinishedAccesses {
    pub wave: u32,
    /// The steps of the wave that made them.
    pub steps: Range<u64>,
}

pub(crate) struct Lds {
    bytes: Vec<u8>,
    last_stores: Vec<Stamp>,
    /// What was in flight at the last barrier.
    in_flight: Vec<UnfinishedAccesses>,
    /// The loads into LDS that were.
    loads_in_flight: Vec<Stamp>,
}

impl Lds {
    pub(crate) fn new(size: usize, noise: &mut Noise) -> Self {
        Self {
            bytes: noise.bytes(size),
            last_stores: vec![Stamp::new(0, 0); size],
            in_flight: Vec::new(),
            loads_in_flight: Vec::new(),
        }
    }

    pub(crate) fn pass_barrier(
        &mut self,
        in_flight: impl Iterator<Item = UnfinishedAccesses>,
        loads: impl Iterator<Item = Stamp>,
    ) {
        self.loads_in_flight.clear();
        self.loads_in_flight.extend(loads);
        self.in_flight.clear();
        self.in_flight.extend(in_flight);
    }

    #[inline]
    fn range(&self, access: Access, offset: u32, size: usize) -> Result<Range<usize>, Cause> {
        let range = offset as usize..offset as usize + size;
        let granted = self.bytes.len();
        if range.end <= granted { Ok(range) } else { Err(Cause::OutsideLds { access, offset, size, granted }) }
    }

    #[inline]
    pub(crate) fn read(&self, offset: u32, size: usize, reader: Stamp) -> Result<&[u8], Cause> {
        let range = self.range(Access::Read, offset, size)?;
        if !self.in_flight.is_empty() || !self.loads_in_flight.is_empty() {
            self.check_stores_finished(range.clone(), reader)?;
        }
        Ok(&self.bytes[range])
    }

    #[cold]
    fn check_stores_finished(&self, range: Range<usize>, reader: Stamp) -> Result<(), Cause> {
        for UnfinishedAccesses { wave, steps } in self.in_flight.iter().filter(|other| other.wave != reader.wave()) {
            let is_unfinished = |store: &Stamp| store.is_among(*wave, steps);
            if let Some(byte) = self.last_stores[range.clone()].iter().position(is_unfinished) {
                return Err(Cause::PendingLdsStore { offset: (range.start + byte) as u32, wave: *wave });
            }
        }
        for &load in self.loads_in_flight.iter().filter(|load| load.wave() != reader.wave()) {
            if let Some(offset) = self.first_written_by(range.start as u32, range.len(), load) {
                return Err(Cause::PendingLdsStore { offset, wave: load.wave() });
            }
        }
        Ok(())
    }

    /// The first of these bytes whose last write has this stamp.
    pub(crate) fn first_written_by(&self, offset: u32, size: usize, stamp: Stamp) -> Option<u32> {
        let mut stamps = self.last_stores.iter().skip(offset as usize).take(size);
        stamps.position(|&last| last == stamp).map(|byte| offset + byte as u32)
    }

    #[inline]
    pub(crate) fn write(&mut self, offset: u32, size: usize, writer: Stamp) -> Result<&mut [u8], Cause> {
        let range = self.range(Access::Write, offset, size)?;
        self.last_stores[range.clone()].fill(writer);
        Ok(&mut self.bytes[range])
    }
}
