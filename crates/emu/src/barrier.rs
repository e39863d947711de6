//! A work-group's barrier. Each wave signals it and then waits for it, in one instruction or in two.
//!
//! It completes once every wave that has not ended has signalled it. What a wave had not waited for when it signalled
//! is then out of bounds for the others, until the barrier next completes.

use crate::fault::Cause;
use crate::memory::{Lds, Stamp, StoredBytes, UnfinishedAccesses};
use crate::wave::{State, Wave};

/// How far one wave is through the barrier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrival {
    Absent,
    Signalled,
    /// The barrier has completed, and the wave has yet to wait for it.
    Released,
}

/// The bytes of global memory that a wave stored without waiting.
struct UnfinishedStores {
    wave: u32,
    bytes: StoredBytes,
}

/// What the waves had in flight when they signalled.
#[derive(Default)]
struct InFlight {
    lds_accesses: Vec<UnfinishedAccesses>,
    loads_into_lds: Vec<Stamp>,
    stores: Vec<UnfinishedStores>,
}

pub(crate) struct Barrier {
    waves: usize,
    /// How many of them have signalled since it last completed.
    signals: usize,
    in_flight: InFlight,
    /// The stores that were in flight when it last completed.
    overtaken_stores: Vec<UnfinishedStores>,
}

impl Barrier {
    pub(crate) fn new(waves: usize) -> Self {
        Self { waves, signals: 0, in_flight: InFlight::default(), overtaken_stores: Vec::new() }
    }

    /// A work-group of one wave gets no barrier.
    pub(crate) fn exists(&self) -> bool {
        self.waves > 1
    }

    /// Gives whether the wave is the first to signal.
    pub(crate) fn signal(&mut self, wave: &mut Wave) -> Result<bool, Cause> {
        if wave.arrival != Arrival::Absent {
            return Err(Cause::BadBarrier("signals the barrier again, without having waited for it"));
        }
        wave.arrival = Arrival::Signalled;
        let InFlight { lds_accesses, loads_into_lds, stores } = &mut self.in_flight;
        let unfinished_from = |step| UnfinishedAccesses { wave: wave.number, steps: step..wave.steps };
        lds_accesses.extend(wave.waits.oldest_lds_step().map(unfinished_from));
        if wave.waits.may_fill_lds() {
            loads_into_lds.extend(wave.waits.loads_into_lds().map(|load| Stamp::new(wave.number, load.step).of_load()));
        }
        if !wave.unfinished_stores.is_empty() {
            stores.push(UnfinishedStores { wave: wave.number, bytes: std::mem::take(&mut wave.unfinished_stores) });
        }
        self.signals += 1;
        Ok(self.signals == 1)
    }

    pub(crate) fn wait(wave: &mut Wave) -> Result<(), Cause> {
        match wave.arrival {
            Arrival::Absent => return Err(Cause::BadBarrier("waits for a barrier that it has not signalled")),
            Arrival::Signalled => wave.state = State::AtBarrier,
            Arrival::Released => wave.arrival = Arrival::Absent,
        }
        Ok(())
    }

    /// Releases the waves if all have signalled. As on hardware, it does not wait for one that has ended.
    pub(crate) fn try_to_complete(&mut self, waves: &mut [Wave], lds: &mut Lds) {
        if waves.iter().any(|wave| wave.state != State::Ended && wave.arrival != Arrival::Signalled) {
            return;
        }
        let InFlight { lds_accesses, loads_into_lds, stores } = &mut self.in_flight;
        lds.pass_barrier(lds_accesses.drain(..), loads_into_lds.drain(..));
        self.overtaken_stores = std::mem::take(stores);
        self.signals = 0;
        for wave in waves {
            match wave.state {
                State::AtBarrier => {
                    wave.state = State::Running;
                    wave.arrival = Arrival::Absent;
                }
                State::Running => wave.arrival = Arrival::Released,
                State::Ended => {}
            }
        }
    }

    /// Notes that a wave has waited for its stores. It may go on to tell the others so by other means.
    pub(crate) fn finish_stores(&mut self, wave: &mut Wave) {
        wave.unfinished_stores = StoredBytes::default();
        self.in_flight.stores.retain(|stores| stores.wave != wave.number);
        self.overtaken_stores.retain(|stores| stores.wave != wave.number);
    }

    /// Checks a load from global memory against the stores that the barrier overtook.
    pub(crate) fn check_load(&self, reader: &Wave, address: u64, size: usize) -> Result<(), Cause> {
        for UnfinishedStores { wave, bytes } in &self.overtaken_stores {
            // A wave sees its own stores, whoever else has made the same.
            if let Some(address) = bytes.first_among(address, size)
                && reader.stored.first_among(address, 1).is_none()
            {
                return Err(Cause::PendingGlobalStore { address, wave: *wave });
            }
        }
        Ok(())
    }
}
