//! The memory operations that a wave has in flight, and what a wait proves about them.
//!
//! An operation takes effect at once here, but its result register stays out of bounds until a wait covers it.
//! Counters go by their positions in [`Generation::counters`].

use std::collections::VecDeque;

use wavelift_isa::{ComputeUnit, CounterInfo, Event, Feature, Generation, Inst, Processor, RegRange, Waitcnt};

use super::RegSet;
use crate::fault::{Access, Cause};
use crate::wave::set_bits;

/// More than any counter can count. Hardware would have stalled until an operation this far back had finished.
const MAX_IN_FLIGHT: usize = 256;

/// An event, with what a generation's table says of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct RequestKind {
    pub event: Event,
    /// A bit for each counter that it is on.
    counters: u8,
    is_in_order: bool,
}

impl RequestKind {
    /// `None` for an event that nothing counts.
    pub(crate) fn of(event: Event, generation: Generation) -> Option<Self> {
        let on_counter = |(position, info): (usize, &CounterInfo)| u8::from(info.counts(event)) << position;
        let counters = generation.counters().iter().enumerate().map(on_counter).sum();
        // See "Cache operations on gfx12" in docs/errata.md.
        let is_in_order = matches!(event, Event::Invalidate | Event::WriteBack)
            || generation.counters_of(event).all(|info| info.ordered.contains(&event));
        (counters != 0).then_some(Self { event, counters, is_in_order })
    }

    /// The kind of a flat access that reaches no LDS. Where flat accesses keep no order, this one keeps it after all.
    pub(crate) fn without_lds(self, generation: Generation) -> Self {
        let event = if self.event == Event::FlatLoad { Event::VectorLoad } else { Event::VectorStore };
        if self.is_in_order { self } else { Self::of(event, generation).unwrap_or(self) }
    }

    /// The positions of its counters.
    #[inline]
    pub(crate) fn counters(self) -> impl Iterator<Item = usize> {
        set_bits(self.counters.into())
    }

    /// Modelled cycles from issue to result.
    pub(crate) fn latency(self, unit: &ComputeUnit) -> u64 {
        u64::from(match self.event {
            Event::Lds => unit.lds_latency,
            Event::ScalarLoad => unit.scalar_memory_latency,
            _ => unit.vector_memory_latency,
        })
    }
}

/// For each counter, the most operations that a wait leaves in flight.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Counts(pub [u8; Generation::MAX_COUNTERS]);

impl Counts {
    pub(crate) const ZERO: Self = Self([0; _]);

    /// `None` unless the instruction is a wait. A counter that it does not name is still within its limit.
    pub(crate) fn of(inst: &Inst, generation: Generation) -> Option<Self> {
        let waits = inst.waits(generation)?;
        let mut counts = Self::ZERO;
        for (count, info) in counts.0.iter_mut().zip(generation.counters()) {
            *count = waits[info.counter].unwrap_or(info.limit);
        }
        Some(counts)
    }

    /// Whether it waits for any events of this kind.
    pub(crate) fn covers(self, event: Event, generation: Generation) -> bool {
        self.0.into_iter().zip(generation.counters()).any(|(count, info)| count < info.limit && info.counts(event))
    }
}

/// An operation in flight.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub kind: RequestKind,
    /// Its result, or on `expcnt` the data that it has yet to read.
    pub registers: Option<RegRange>,
    /// The instruction's address, and the wave's step when it issued.
    pub address: u64,
    pub step: u64,
    /// When it finishes, if the wave runs alone.
    pub finish_cycle: u64,
    /// Whether it is a load into LDS.
    pub fills_lds: bool,
    /// Whether it is a `scratch_*` instruction.
    pub is_scratch: bool,
}

/// One counter's operations, oldest first.
#[derive(Default)]
struct Counter(VecDeque<Request>);

impl Counter {
    /// Returns whether the counter was full, so that its oldest request has finished.
    fn push(&mut self, request: Request, capacity: usize) -> bool {
        self.0.push_back(request);
        self.0.len() > capacity && self.0.pop_front().is_some()
    }

    /// Waits until at most `count` are left, and gives the cycle at which that is so.
    fn wait(&mut self, count: u8) -> u64 {
        let finished = self.0.len().saturating_sub(count.into());
        let cycle = self.0.iter().take(finished).map(|request| request.finish_cycle).max();
        // While a request can finish out of order, a count above zero does not say which requests have finished.
        if count == 0 || self.0.iter().all(|request| request.kind.is_in_order) {
            self.0.drain(..finished);
        }
        cycle.unwrap_or(0)
    }

    fn registers(&self) -> impl Iterator<Item = (&Request, RegRange)> {
        self.0.iter().filter_map(|request| Some((request, request.registers?)))
    }
}

pub(crate) struct Waits {
    counters: Box<[Counter]>,
    /// The counters whose pending results a vector load may overwrite, as it writes its own later.
    passed_by_vector_load: u8,
    /// Every register on any counter, so that most instructions need only one test.
    busy: RegSet,
    /// Whether `busy` holds any.
    is_busy: bool,
    /// Whether the wave has ever issued a load into LDS.
    may_fill_lds: bool,
}

impl Waits {
    pub(crate) fn new(processor: &Processor) -> Self {
        let generation = processor.generation;
        let load = RequestKind::of(Event::VectorLoad, generation);
        let load = load.filter(|_| !processor.has(Feature::LoadsWriteOutOfOrder));
        Self {
            counters: generation.counters().iter().map(|_| Counter::default()).collect(),
            passed_by_vector_load: load.map_or(0, |kind| kind.counters),
            busy: RegSet::default(),
            is_busy: false,
            may_fill_lds: false,
        }
    }

    fn requests(&self) -> impl Iterator<Item = &Request> {
        self.counters.iter().flat_map(|counter| &counter.0)
    }

    /// Checks an instruction's registers. A load gives its `kind`, because it may overwrite the pending result of a
    /// load of the same kind.
    #[inline]
    pub(crate) fn check(&self, registers: &RegSet, access: Access, kind: Option<RequestKind>) -> Result<(), Cause> {
        if self.is_busy && self.busy.intersects(registers) {
            self.find_conflict(registers, access, kind)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn find_conflict(&self, registers: &RegSet, access: Access, kind: Option<RequestKind>) -> Result<(), Cause> {
        let common = |range: RegRange| range.regs().find(|reg| registers.contains(*reg));
        let event = kind.map(|kind| kind.event);
        // A flat access to LDS is on a second counter, and is checked there.
        let passed = if event == Some(Event::VectorLoad) { self.passed_by_vector_load } else { 0 };
        let checked = self.counters.iter().enumerate().filter(|(position, _)| passed >> position & 1 == 0);
        for (request, range) in checked.flat_map(|(_, counter)| counter.registers()) {
            let Some(register) = common(range) else { continue };
            let earlier = request.address;
            match request.kind.event {
                Event::Lds if event == Some(Event::Lds) => {}
                Event::StoreData if access == Access::Read => {}
                Event::StoreData => return Err(Cause::PendingStoreData { register, earlier }),
                _ => return Err(Cause::PendingLoad { access, register, earlier }),
            }
        }
        Ok(())
    }

    pub(crate) fn issue(&mut self, request: Request) {
        self.may_fill_lds |= request.fills_lds;
        let mut has_retired = false;
        for position in request.kind.counters() {
            has_retired |= self.counters[position].push(request, MAX_IN_FLIGHT);
        }
        if let Some(range) = request.registers {
            self.busy.insert(range);
            self.is_busy = true;
        }
        if has_retired {
            self.recompute_busy();
        }
    }

    /// Notes a store that reads its data after it has issued.
    pub(crate) fn hold_data(&mut self, request: Request, generation: Generation) {
        let [_, capacity, _] = Waitcnt::limits(generation);
        for position in request.kind.counters() {
            self.counters[position].push(request, capacity.into());
        }
        self.recompute_busy();
    }

    /// Carries out a wait, and gives the cycle until which it stalls.
    pub(crate) fn wait(&mut self, counts: Counts) -> u64 {
        let mut cycle = 0;
        for (counter, count) in self.counters.iter_mut().zip(counts.0) {
            cycle = cycle.max(counter.wait(count));
        }
        self.recompute_busy();
        cycle
    }

    /// Lets the requests for exactly these registers finish, without a wait.
    pub(crate) fn finish_result(&mut self, registers: RegRange) {
        for counter in &mut self.counters {
            counter.0.retain(|request| request.registers != Some(registers));
        }
        self.recompute_busy();
    }

    fn recompute_busy(&mut self) {
        self.busy = RegSet::default();
        self.is_busy = false;
        for counter in &self.counters {
            for (_, range) in counter.registers() {
                self.busy.insert(range);
                self.is_busy = true;
            }
        }
    }

    pub(crate) fn has_scalar_load(&self) -> bool {
        self.requests().any(|request| request.kind.event == Event::ScalarLoad)
    }

    pub(crate) fn scratch_store(&self) -> Option<&Request> {
        self.requests().find(|request| request.is_scratch && request.kind.event == Event::VectorStore)
    }

    /// A quick test that is false if [`Self::loads_into_lds`] has never had any.
    #[inline]
    pub(crate) fn may_fill_lds(&self) -> bool {
        self.may_fill_lds
    }

    pub(crate) fn loads_into_lds(&self) -> impl Iterator<Item = &Request> {
        self.requests().filter(|request| request.fills_lds)
    }

    /// The step from which on LDS accesses may not have finished.
    pub(crate) fn oldest_lds_step(&self) -> Option<u64> {
        // A flat access is done with LDS once it has left the counter of LDS, which is the last of its two.
        let is_on_lds = |position: usize, request: &Request| {
            matches!(request.kind.event, Event::Lds | Event::FlatLoad | Event::FlatStore)
                && request.kind.counters().last() == Some(position)
        };
        let mut counters = self.counters.iter().enumerate();
        let oldest = counters.find_map(|(position, counter)| counter.0.iter().find(|each| is_on_lds(position, each)));
        oldest.map(|request| request.step)
    }
}
