//! The dataflow state: what may be outstanding at the start or end of a block.

use super::counters::{Events, PerCounter, Slot};

/// A set of conditions, each of which holds on at least one path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(u8);

impl Flags {
    pub const NONE: Self = Self(0);
    /// An outstanding scalar load reads memory that the wave may store to.
    pub const SCALAR_MAY_BE_OVERWRITTEN: Self = Self(1);
    /// VCCZ may not agree with VCC.
    pub const STALE_VCCZ: Self = Self(2);

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn insert(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn remove(&mut self, other: Self) {
        self.0 &= !other.0;
    }
}

/// A register that an outstanding access will write or, on `expcnt`, read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RegisterOnCounter {
    pub slot: Slot,
    /// A [`Reg::index`](wavelift_isa::Reg::index).
    pub register: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BusyRegister {
    pub key: RegisterOnCounter,
    /// The fewest accesses on that counter that can have been issued after the one that it waits for.
    pub issued_since: u8,
}

#[derive(Clone, Debug, Default)]
pub struct Pending {
    /// The most accesses that can be outstanding.
    pub outstanding: PerCounter<u8>,
    /// The kinds of access that may be outstanding, of those that are flat or can finish out of order.
    pub kinds: PerCounter<Events>,
    pub flags: Flags,
    /// Sorted, with one entry for each key.
    pub busy: Vec<BusyRegister>,
}

impl Pending {
    /// Adds what another path brings, and tells whether that changed anything.
    pub fn join(&mut self, other: &Pending, is_back_edge: bool) -> bool {
        let flags = self.flags.union(other.flags);
        let mut has_changed = flags != self.flags;
        self.flags = flags;

        for slot in Slot::ALL {
            let kinds = self.kinds[slot].union(other.kinds[slot]);
            has_changed |= kinds != self.kinds[slot];
            self.kinds[slot] = kinds;
            if other.outstanding[slot] > self.outstanding[slot] {
                // Widening: a count that grows round a loop would otherwise take one visit for each step.
                self.outstanding[slot] = if is_back_edge { u8::MAX } else { other.outstanding[slot] };
                has_changed = true;
            }
        }

        let old_count = self.busy.len();
        for new in &other.busy {
            match self.busy[..old_count].binary_search_by_key(&new.key, |old| old.key) {
                Ok(index) if self.busy[index].issued_since <= new.issued_since => continue,
                Ok(index) => self.busy[index] = *new,
                Err(_) => self.busy.push(*new),
            }
            has_changed = true;
        }
        if self.busy.len() > old_count {
            self.busy.sort();
        }
        has_changed
    }
}
