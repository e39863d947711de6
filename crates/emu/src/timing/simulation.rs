//! Replays the timelines of a launch on one compute unit or work-group processor, which gives `elapsed_cycles`.
//!
//! Work-groups arrive in order, each as soon as there is room for it. Only the resident waves are kept, so memory does
//! not grow with the launch. Each step takes the wave that can act first, and the oldest of those, so steps happen in
//! the order of their cycles and the result is deterministic.

use std::collections::VecDeque;

use wavelift_abi::{KernelDescriptor, Target};
use wavelift_isa::{ComputeUnit, Generation};

use super::timeline::{BarrierStep, Entry, Event, Timeline};
use crate::checks::Counts;

/// How much of a launch fits on a compute unit at once.
#[derive(Clone, Copy)]
pub(crate) struct Capacity {
    waves: usize,
    groups: usize,
}

impl Capacity {
    /// `group_waves` and `lds_bytes` are what a whole work-group takes.
    pub(crate) fn new(target: &Target, descriptor: &KernelDescriptor, group_waves: u32, lds_bytes: u32) -> Self {
        let waves_per_simd = target.occupancy(descriptor.granted_sgprs(target), descriptor.vector_count(target));
        let granted_lds = lds_bytes.next_multiple_of(target.lds_block_bytes());
        Self {
            waves: usize::from(waves_per_simd) * target.simds() as usize,
            groups: target.max_groups(group_waves, granted_lds) as usize,
        }
    }
}

/// The cycles at which the accesses on one wait counter finish, oldest access first.
#[derive(Default)]
struct Counter(VecDeque<u64>);

impl Counter {
    /// The cycle from which at most `count` accesses are in flight.
    fn wait(&mut self, count: u8) -> u64 {
        let finished = self.0.len().saturating_sub(count.into());
        self.0.drain(..finished).max().unwrap_or(0)
    }
}

struct ResidentWave {
    /// The number of its work-group, in order of arrival.
    group: u64,
    simd: usize,
    /// The instructions that it has yet to issue.
    remaining: VecDeque<Entry>,
    /// The cycle from which it can issue again, or leave if it has issued everything.
    ready: u64,
    /// Whether it has signalled a barrier that has yet to complete.
    has_signalled: bool,
    /// Whether it waits for that.
    is_at_barrier: bool,
    counters: [Counter; Generation::MAX_COUNTERS],
}

impl ResidentWave {
    fn take_instruction(&mut self) -> Option<Entry> {
        let first = self.remaining.front_mut()?;
        first.count -= 1;
        if first.count == 0 { self.remaining.pop_front() } else { Some(*first) }
    }

    fn wait(&mut self, counts: Counts) {
        for (counter, count) in self.counters.iter_mut().zip(counts.0) {
            self.ready = self.ready.max(counter.wait(count));
        }
    }
}

#[derive(Clone, Default)]
struct Simd {
    /// The cycle from which its issue port is free.
    port_free: u64,
    /// The cycle from which its matrix core is free.
    matrix_free: u64,
    /// The indices of its waves.
    waves: Vec<usize>,
    /// The cycle and the index of the one that can act first. It is kept, as a step mostly changes only one SIMD.
    next: Option<(u64, usize)>,
}

impl Simd {
    fn find_next(&mut self, all: &[ResidentWave]) {
        self.next = None;
        for &index in &self.waves {
            let wave = &all[index];
            let cycle = match wave.remaining.front() {
                _ if wave.is_at_barrier => continue,
                None => wave.ready,
                Some(next) => {
                    let matrix_free = if next.cost.matrix > 0 { self.matrix_free } else { 0 };
                    (wave.ready + u64::from(next.stall)).max(self.port_free).max(matrix_free)
                }
            };
            if self.next.is_none_or(|(earliest, _)| cycle < earliest) {
                self.next = Some((cycle, index));
            }
        }
    }
}

pub(crate) struct Simulation {
    unit: &'static ComputeUnit,
    capacity: Capacity,
    /// The cycle of the latest step.
    now: u64,
    /// Oldest first.
    waves: Vec<ResidentWave>,
    resident_groups: usize,
    next_group: u64,
    simds: Vec<Simd>,
    /// For each compute unit, the cycle from which its memory pipe is free.
    pipe_free: Vec<u64>,
}

impl Simulation {
    pub(crate) fn new(target: &Target, capacity: Capacity) -> Self {
        Self {
            unit: target.processor.compute_unit(),
            capacity,
            now: 0,
            waves: Vec::new(),
            resident_groups: 0,
            next_group: 0,
            simds: vec![Simd::default(); target.simds() as usize],
            pipe_free: vec![0; target.compute_units() as usize],
        }
    }

    /// Runs until there is room for another work-group, and starts it. One that is too large to fit runs alone.
    pub(crate) fn add_group(&mut self, timelines: Vec<Timeline>) {
        while !self.has_room_for(timelines.len()) && self.step() {}
        for timeline in timelines {
            let simd = self.emptiest_simd();
            self.simds[simd].waves.push(self.waves.len());
            self.waves.push(ResidentWave {
                group: self.next_group,
                simd,
                remaining: timeline.into_entries().into(),
                ready: self.now,
                has_signalled: false,
                is_at_barrier: false,
                counters: Default::default(),
            });
        }
        self.resident_groups += 1;
        self.next_group += 1;
        self.find_all_next();
    }

    /// Runs the resident waves to their end, and gives the cycle at which the last one leaves.
    pub(crate) fn finish(mut self) -> u64 {
        while self.step() {}
        self.now
    }

    fn has_room_for(&self, waves: usize) -> bool {
        self.resident_groups < self.capacity.groups && self.waves.len() + waves <= self.capacity.waves
    }

    fn emptiest_simd(&self) -> usize {
        (0..self.simds.len()).min_by_key(|&simd| self.simds[simd].waves.len()).unwrap_or(0)
    }

    fn find_all_next(&mut self) {
        for simd in &mut self.simds {
            simd.find_next(&self.waves);
        }
    }

    /// Lets one wave issue an instruction or leave. Returns false if no wave is resident.
    fn step(&mut self) -> bool {
        let Some((cycle, index)) = self.simds.iter().filter_map(|simd| simd.next).min() else { return false };
        self.now = cycle;
        match self.waves[index].take_instruction() {
            Some(entry) => self.issue(index, entry),
            None => self.retire(index),
        }
        true
    }

    fn issue(&mut self, index: usize, entry: Entry) {
        let wave = &mut self.waves[index];
        let simd = wave.simd;
        self.simds[simd].port_free = self.now + u64::from(entry.cost.issue);
        wave.ready = self.now + u64::from(entry.cost.latency);
        if entry.cost.matrix > 0 {
            self.simds[simd].matrix_free = self.now + u64::from(entry.cost.matrix);
        }
        match entry.event {
            None => {}
            Some(Event::Request { kind, lines }) => {
                // The latency counts from the cycle in which the last line enters the pipe.
                let mut sent = self.now;
                if lines > 0 {
                    let pipe_free = &mut self.pipe_free[simd / self.unit.simds as usize];
                    *pipe_free = self.now.max(*pipe_free) + u64::from(lines);
                    sent = *pipe_free - 1;
                }
                let finished = sent + kind.latency(self.unit);
                for position in kind.counters() {
                    wave.counters[position].0.push_back(finished);
                }
            }
            Some(Event::Wait(counts)) => wave.wait(counts),
            Some(Event::Barrier(step)) => {
                wave.has_signalled |= step != BarrierStep::Wait;
                wave.is_at_barrier = wave.has_signalled && step != BarrierStep::Signal;
            }
        }
        // A wave keeps its slot until its last access has finished.
        if wave.remaining.is_empty() {
            wave.wait(Counts::ZERO);
        }
        if matches!(entry.event, Some(Event::Barrier(_))) {
            let group = wave.group;
            self.release_barrier(group, self.now + u64::from(entry.cost.latency));
        }
        self.simds[simd].find_next(&self.waves);
    }

    fn retire(&mut self, index: usize) {
        let group = self.waves.remove(index).group;
        for simd in &mut self.simds {
            simd.waves.retain(|&other| other != index);
            for other in simd.waves.iter_mut().filter(|other| **other > index) {
                *other -= 1;
            }
        }
        if self.waves.iter().any(|wave| wave.group == group) {
            // A barrier does not wait for a wave that has ended.
            self.release_barrier(group, self.now);
        } else {
            self.resident_groups -= 1;
        }
        self.find_all_next();
    }

    /// Lets a work-group go on from `cycle`, if all of its waves have signalled the barrier.
    fn release_barrier(&mut self, group: u64, cycle: u64) {
        if self.waves.iter().any(|wave| wave.group == group && !wave.has_signalled) {
            return;
        }
        for wave in self.waves.iter_mut().filter(|wave| wave.group == group) {
            wave.has_signalled = false;
            wave.is_at_barrier = false;
            wave.ready = wave.ready.max(cycle);
        }
        self.find_all_next();
    }
}
