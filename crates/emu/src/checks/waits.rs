//! The memory operations that a wave has in flight, and what `s_waitcnt` proves about them.
//!
//! An operation takes effect at once here, but its result register stays out of bounds until a wait covers it.

use std::collections::VecDeque;

use wavelift_isa::{ComputeUnit, Generation, RegRange, WaitFields};

use super::RegSet;
use crate::fault::{Access, Cause};

/// More than any counter can count. Hardware would have stalled until an operation this far back had finished.
const MAX_IN_FLIGHT: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RequestKind {
    Vector,
    Lds,
    Scalar,
    /// A flat access that reached LDS. It is on `vmcnt` and `lgkmcnt`, and can finish out of order on both.
    FlatToLds,
}

impl RequestKind {
    fn is_in_order(self) -> bool {
        matches!(self, Self::Vector | Self::Lds)
    }

    pub(crate) fn is_on_vmcnt(self) -> bool {
        matches!(self, Self::Vector | Self::FlatToLds)
    }

    pub(crate) fn is_on_lgkmcnt(self) -> bool {
        self != Self::Vector
    }

    /// Modelled cycles from issue to result.
    pub(crate) fn latency(self, unit: &ComputeUnit) -> u64 {
        u64::from(match self {
            Self::Lds => unit.lds_latency,
            Self::Scalar => unit.scalar_memory_latency,
            Self::Vector | Self::FlatToLds => unit.vector_memory_latency,
        })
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
        if count == 0 || self.0.iter().all(|request| request.kind.is_in_order()) {
            self.0.drain(..finished);
        }
        cycle.unwrap_or(0)
    }

    fn registers(&self) -> impl Iterator<Item = (&Request, RegRange)> {
        self.0.iter().filter_map(|request| Some((request, request.registers?)))
    }
}

#[derive(Default)]
pub(crate) struct Waits {
    vm: Counter,
    lgkm: Counter,
    exp: Counter,
    /// Every register in any of the three, so that most instructions need only one test.
    busy: RegSet,
    /// Whether `busy` holds any.
    is_busy: bool,
    /// Whether the wave has ever issued a load into LDS.
    may_fill_lds: bool,
}

impl Waits {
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
        // A vector load may ignore all of `vmcnt`: a flat access to LDS is also on `lgkmcnt`, and is checked there.
        let on_vm = self.vm.registers().filter(|_| kind != Some(RequestKind::Vector));
        let on_lgkm = self
            .lgkm
            .registers()
            .filter(|(request, _)| (request.kind, kind) != (RequestKind::Lds, Some(RequestKind::Lds)));
        for (request, range) in on_vm.chain(on_lgkm) {
            if let Some(register) = common(range) {
                return Err(Cause::PendingLoad { access, register, earlier: request.address });
            }
        }
        for (request, range) in self.exp.registers().filter(|_| access == Access::Write) {
            if let Some(register) = common(range) {
                return Err(Cause::PendingStoreData { register, earlier: request.address });
            }
        }
        Ok(())
    }

    pub(crate) fn issue(&mut self, request: Request) {
        self.may_fill_lds |= request.fills_lds;
        let retired_vm = request.kind.is_on_vmcnt() && self.vm.push(request, MAX_IN_FLIGHT);
        let retired_lgkm = request.kind.is_on_lgkmcnt() && self.lgkm.push(request, MAX_IN_FLIGHT);
        if let Some(range) = request.registers {
            self.busy.insert(range);
            self.is_busy = true;
        }
        if retired_vm || retired_lgkm {
            self.recompute_busy();
        }
    }

    /// Notes a store that reads its data after it has issued.
    pub(crate) fn hold_data(&mut self, request: Request, generation: Generation) {
        let capacity = WaitFields::limits(generation).exp;
        self.exp.push(request, capacity.into());
        self.recompute_busy();
    }

    /// Carries out an `s_waitcnt`, and gives the cycle until which it stalls.
    pub(crate) fn wait(&mut self, counts: WaitFields) -> u64 {
        self.exp.wait(counts.exp);
        let cycle = self.vm.wait(counts.vm).max(self.lgkm.wait(counts.lgkm));
        self.recompute_busy();
        cycle
    }

    fn recompute_busy(&mut self) {
        let all = self.vm.registers().chain(self.lgkm.registers()).chain(self.exp.registers());
        let mut ranges = all.map(|(_, range)| range).peekable();
        self.is_busy = ranges.peek().is_some();
        self.busy = ranges.collect();
    }

    pub(crate) fn has_scalar_load(&self) -> bool {
        self.lgkm.0.iter().any(|request| request.kind == RequestKind::Scalar)
    }

    /// A quick test that is false if [`Self::loads_into_lds`] has never had any.
    #[inline]
    pub(crate) fn may_fill_lds(&self) -> bool {
        self.may_fill_lds
    }

    pub(crate) fn loads_into_lds(&self) -> impl Iterator<Item = &Request> {
        self.vm.0.iter().filter(|request| request.fills_lds)
    }

    /// The step from which on LDS accesses may not have finished.
    pub(crate) fn oldest_lds_step(&self) -> Option<u64> {
        self.lgkm.0.iter().find(|request| request.kind != RequestKind::Scalar).map(|request| request.step)
    }
}
