//! A sliding window over the last few instructions, which rules out most hazards by opcodes alone.
//!
//! It counts one wait state for each instruction and ignores registers, so it may name a hazard that is not there. It
//! never misses one.

use wavelift_isa::{Hazard, HazardRoles, HazardSet};

pub struct Window {
    /// One for each wait state of the processor's longest hazard. The first is for the next instruction.
    slots: Vec<Slot>,
}

/// What is known about the instruction `n` after the next, where `n` is the slot's index.
struct Slot {
    /// The hazards that need more than `n` wait states.
    long_enough: HazardSet,
    /// The hazards that an earlier instruction may have started, and that have not expired there.
    open: HazardSet,
}

impl Window {
    pub fn new(length: u8, wait_states: impl Fn(&Hazard) -> u8) -> Self {
        let slot = |distance| {
            let long_enough = HazardSet::of_rows(|hazard| wait_states(hazard) > distance);
            Slot { long_enough, open: long_enough }
        };
        Self { slots: (0..length).map(slot).collect() }
    }

    /// Opens every hazard, as any instruction may come before a block.
    pub fn start_block(&mut self) {
        for slot in &mut self.slots {
            slot.open = slot.long_enough;
        }
    }

    /// For how many wait states some hazard may still be open.
    pub fn open_for(&self) -> u8 {
        self.slots.iter().rposition(|slot| slot.open != HazardSet::EMPTY).map_or(0, |last| last as u8 + 1)
    }

    /// Moves past an instruction, and gives the hazards in which it may come second.
    #[inline]
    pub fn step(&mut self, roles: HazardRoles) -> HazardSet {
        // Each set moves one slot nearer. What leaves the first slot is open at this instruction.
        let mut moving = HazardSet::EMPTY;
        for slot in self.slots.iter_mut().rev() {
            let started = slot.long_enough & roles.first;
            moving = std::mem::replace(&mut slot.open, moving | started);
        }
        moving & roles.second
    }
}

#[cfg(test)]
mod tests {
    use wavelift_isa::HazardId;

    use super::*;

    #[test]
    fn a_long_hazard_stays_open_for_all_of_its_wait_states() {
        const LENGTH: u8 = 21;
        let hazard: HazardSet = [HazardId::new(0)].into_iter().collect();
        let first = HazardRoles { first: hazard, second: HazardSet::EMPTY };
        let second = HazardRoles { first: HazardSet::EMPTY, second: hazard };
        let mut window = Window::new(LENGTH, |_| LENGTH);
        let steps_while_open = |window: &mut Window| (0..100).take_while(|_| window.step(second) == hazard).count();
        assert_eq!(steps_while_open(&mut window), LENGTH.into(), "at the start of a block");
        window.step(first);
        assert_eq!(steps_while_open(&mut window), LENGTH.into(), "after the first instruction");
    }
}
