//! Follows [`FORWARDING_HAZARD`].
//!
//! It keeps sets of VGPRs by their age in VALU instructions, and not which was written with which. So where paths meet
//! it may see a hazard that is on neither. It never misses one.

use wavelift_isa::{AluCounter, FORWARDING_HAZARD, Inst, Reg, RegRange};

const BETWEEN_WRITES: usize = FORWARDING_HAZARD.valus_between_writes as usize;
const BEFORE_READ: usize = FORWARDING_HAZARD.valus_before_read as usize;

/// In each array, the index is how many VALU instructions have followed the latest write.
#[derive(Clone, Default, PartialEq)]
pub struct Forwarding {
    written: [Vgprs; BETWEEN_WRITES],
    /// Those of `written` that a change to EXEC has followed.
    before_exec: [Vgprs; BETWEEN_WRITES],
    /// The first writes and the second ones of the hazards that only lack their read.
    first_writes: [Vgprs; BEFORE_READ],
    second_writes: [Vgprs; BEFORE_READ],
}

impl Forwarding {
    /// Adds what another path brings, and tells whether that changed anything.
    pub fn join(&mut self, other: &Self) -> bool {
        let old = self.clone();
        let own = [&mut self.written[..], &mut self.before_exec, &mut self.first_writes, &mut self.second_writes];
        let others = [&other.written[..], &other.before_exec, &other.first_writes, &other.second_writes];
        for (own, other) in own.into_iter().flatten().zip(others.into_iter().flatten()) {
            *own = own.union(*other);
        }
        *self != old
    }

    /// With `leaves`, any code may follow the instruction.
    pub fn needs_wait(&self, inst: &Inst, leaves: bool) -> bool {
        if leaves {
            return *self != Self::default();
        }
        if !inst.row().format.is_valu() || self.second_writes == [Vgprs::NONE; _] {
            return false;
        }
        let sources = Vgprs::of(inst.vgpr_sources().map(|(_, range)| range));
        let mut pairs = self.first_writes.iter().zip(&self.second_writes);
        pairs.any(|(&first, &second)| sources.intersects(first) && sources.intersects(second))
    }

    pub fn step(&mut self, inst: &Inst) {
        if inst.row().format.is_valu() {
            let results = Vgprs::of(inst.writes());
            // Only the latest write of a register is forwarded.
            for set in self.written.iter_mut().chain(&mut self.before_exec) {
                *set = set.without(results);
            }
            let earlier = self.before_exec.into_iter().fold(Vgprs::NONE, Vgprs::union);
            age(&mut self.first_writes, earlier);
            age(&mut self.second_writes, if earlier == Vgprs::NONE { Vgprs::NONE } else { results });
            age(&mut self.before_exec, Vgprs::NONE);
            age(&mut self.written, results);
        } else if inst.drains(AluCounter::VALU_VGPR_WRITES) {
            *self = Self::default();
        } else if inst.salu_writes_exec() {
            self.before_exec = self.written;
        }
    }
}

fn age<const N: usize>(sets: &mut [Vgprs; N], newest: Vgprs) {
    sets.copy_within(..N - 1, 1);
    sets[0] = newest;
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Vgprs([u64; Reg::VGPRS as usize / 64]);

impl Vgprs {
    const NONE: Self = Self([0; _]);

    fn of(ranges: impl Iterator<Item = RegRange>) -> Self {
        let mut set = Self::NONE;
        for number in ranges.flat_map(RegRange::regs).filter_map(Reg::as_vgpr) {
            set.0[usize::from(number / 64)] |= 1 << (number % 64);
        }
        set
    }

    fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    fn intersects(self, other: Self) -> bool {
        self.without(other) != self
    }
}
