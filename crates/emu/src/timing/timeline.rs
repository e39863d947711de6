//! Records what one wave executed, reduced to what bears on its time.
//!
//! While an instruction executes, it reports the memory that it touches and any event that it causes.
//! [`Timeline::end_instruction`] then turns that into one [`Entry`].

use super::cost::InstCost;
use crate::checks::{Counts, RequestKind};

/// Set in the addresses that stand for scratch, to keep them apart from global ones.
const SCRATCH_SPACE: u64 = 1 << 63;

/// What an instruction does besides taking its cycles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    /// Starts a memory access that takes `lines` cache lines through the memory pipe.
    Request {
        kind: RequestKind,
        lines: u16,
    },
    /// Stalls until no more than these many accesses are in flight.
    Wait(Counts),
    Barrier(BarrierStep),
}

/// What an instruction does at the barrier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BarrierStep {
    Signal,
    Wait,
    Both,
}

/// `count` instructions in a row that are alike.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub cost: InstCost,
    pub event: Option<Event>,
    /// The cycles that each waits for its sources before it can issue.
    pub stall: u8,
    pub count: u16,
}

pub(crate) struct Timeline {
    entries: Vec<Entry>,
    cache_line_bytes: u64,
    /// The cache lines that the current instruction has touched. One may be listed several times.
    lines: Vec<u64>,
    /// The current instruction's event.
    event: Option<Event>,
}

impl Timeline {
    pub(crate) fn new(cache_line_bytes: u32) -> Self {
        Self { entries: Vec::new(), cache_line_bytes: cache_line_bytes.into(), lines: Vec::new(), event: None }
    }

    pub(crate) fn touch_global(&mut self, address: u64, size: u64) {
        let first = address / self.cache_line_bytes;
        let last = address.saturating_add(size.saturating_sub(1)) / self.cache_line_bytes;
        for line in first..=last {
            if self.lines.last() != Some(&line) {
                self.lines.push(line);
            }
        }
    }

    /// Hardware interleaves the scratch of a wave's `lanes` dword by dword, so lanes at equal offsets share lines.
    pub(crate) fn touch_scratch(&mut self, lane: usize, lanes: usize, offset: u32, size: u64) {
        let offset = u64::from(offset);
        for dword in offset / 4..(offset + size).div_ceil(4) {
            let interleaved = 4 * (dword * lanes as u64 + lane as u64);
            self.touch_global(SCRATCH_SPACE | interleaved, 4);
        }
    }

    /// Notes that the current instruction starts an access to the lines that it has touched.
    pub(crate) fn request(&mut self, kind: RequestKind) {
        self.lines.sort_unstable();
        self.lines.dedup();
        self.event = Some(Event::Request { kind, lines: self.lines.len() as u16 });
        self.lines.clear();
    }

    pub(crate) fn wait(&mut self, counts: Counts) {
        self.event = Some(Event::Wait(counts));
    }

    pub(crate) fn barrier(&mut self, step: BarrierStep) {
        self.event = Some(Event::Barrier(step));
    }

    /// `cycles_alone` is how long the instruction took in the model that times a wave alone, after its `stall`.
    pub(crate) fn end_instruction(&mut self, mut cost: InstCost, stall: u8, cycles_alone: u64) {
        let event = self.event.take();
        // A taken branch is longer than its cost. So is a wait, but the simulation works that stall out again.
        if event.is_none() {
            cost.latency = u16::try_from(cycles_alone).unwrap_or(u16::MAX);
        }
        match self.entries.last_mut() {
            Some(last) if (last.cost, last.event, last.stall) == (cost, event, stall) && last.count < u16::MAX => {
                last.count += 1
            }
            _ => self.entries.push(Entry { cost, event, stall, count: 1 }),
        }
    }

    pub(super) fn into_entries(self) -> Vec<Entry> {
        self.entries
    }
}
