//! Follows a [`ScalarHazard`]: which SGPRs are exposed, and which of those have been written since the last wait.

use wavelift_isa::{Exposure, Flow, Inst, Processor, ScalarHazard, ScalarSet};

#[derive(Clone)]
pub struct Scalars {
    hazard: &'static ScalarHazard,
    exposed: ScalarSet,
    /// By [`ScalarHazard::COUNTERS`].
    written: [ScalarSet; 3],
}

impl Scalars {
    pub fn new(hazard: &'static ScalarHazard, is_callable: bool) -> Self {
        Self {
            hazard,
            exposed: if is_callable { ScalarSet::ALL } else { ScalarSet::EMPTY },
            written: Default::default(),
        }
    }

    /// Adds what another path brings, and tells whether that changed anything.
    pub fn join(&mut self, other: &Self) -> bool {
        let old = (self.exposed, self.written);
        self.exposed = self.exposed.union(other.exposed);
        self.written = std::array::from_fn(|counter| self.written[counter].union(other.written[counter]));
        old != (self.exposed, self.written)
    }

    /// Moves past an instruction, and tells which counters must be waited for before it. With `leaves`, any code may
    /// follow it.
    pub fn step(&mut self, inst: &Inst, leaves: bool, processor: &Processor) -> [bool; 3] {
        let own = inst.scalar_use(self.hazard, processor);
        // It is not documented which readers of a mask go wrong, so that wait comes straight after the write.
        let waits_for_all = leaves || self.hazard.exposure == Exposure::Mask;
        let [by_salu, by_valu @ ..] = &mut self.written;
        if !own.is_valu {
            // The SALU waits by itself for what a VALU writes.
            by_valu.iter_mut().filter(|_| !waits_for_all).for_each(|written| *written = written.without(own.reads));
        }
        let has_salu_write = *by_salu != ScalarSet::EMPTY;
        let reads = if waits_for_all { ScalarSet::ALL } else { own.reads };
        let mut needed: [bool; 3] =
            std::array::from_fn(|index| !own.waits[index] && self.written[index].intersects(reads));
        // The SALU is the quicker, so to wait for it as well costs no time, and may save an instruction later.
        needed[0] |= has_salu_write && needed.contains(&true);

        if inst.row().flow == Flow::Call {
            self.exposed = ScalarSet::ALL;
        }
        for (index, writes) in own.write(&mut self.exposed).into_iter().enumerate() {
            let is_waited_for = needed[index] || own.waits[index];
            self.written[index] = if is_waited_for { writes } else { self.written[index].union(writes) };
        }
        needed
    }
}
