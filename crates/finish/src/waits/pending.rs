//! The dataflow state: what may be outstanding at the start or end of a block.

use super::counters::{Counter, PerCounter};

/// A set of conditions, each of which holds on at least one path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(u8);

impl Flags {
    pub const NONE: Self = Self(0);
    /// A flat access through a generic pointer is outstanding on `vmcnt`, and may finish out of order.
    pub const FLAT_ON_VM: Self = Self(1);
    /// The same on `lgkmcnt`.
    pub const FLAT_ON_LGKM: Self = Self(2);
    /// A scalar load or a message is outstanding, and may finish out of order.
    pub const SCALAR: Self = Self(4);
    /// One of those scalar loads reads memory that the wave may store to.
    pub const SCALAR_MAY_BE_OVERWRITTEN: Self = Self(8);
    /// VCCZ may not agree with VCC.
    pub const STALE_VCCZ: Self = Self(16);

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
    pub counter: Counter,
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

        for counter in Counter::ALL {
            if other.outstanding[counter] > self.outstanding[counter] {
                // Widening: a count that grows round a loop would otherwise take one visit for each step.
                self.outstanding[counter] = if is_back_edge { u8::MAX } else { other.outstanding[counter] };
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
