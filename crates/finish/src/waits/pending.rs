//! What may be outstanding at the edge of a block.

/// An index for each of the hardware's wait counters.
pub(super) const VM: usize = 0;
pub(super) const EXP: usize = 1;
pub(super) const LGKM: usize = 2;
pub(super) const COUNTERS: usize = 3;

/// The facts that hold if they hold on any path, as a bit set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Facts(u8);

impl Facts {
    pub const NONE: Self = Self(0);
    /// A flat access through a generic pointer is outstanding on `vmcnt`, and may finish out of order.
    pub const FLAT_ON_VM: Self = Self(1);
    pub const FLAT_ON_LGKM: Self = Self(2);
    /// A scalar load or a message is outstanding, and may finish out of order.
    pub const SCALAR: Self = Self(4);
    /// One of those scalar loads reads memory that the wave may store to.
    pub const SCALAR_MAY_BE_OVERWRITTEN: Self = Self(8);
    pub const STALE_VCCZ: Self = Self(16);

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn any_of(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// A register that an outstanding access will write or, on `expcnt`, read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Busy {
    pub counter: u8,
    pub register: u16,
    /// The fewest accesses on that counter that can have been issued since.
    pub later: u8,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pending {
    /// The most accesses that can be outstanding on each counter.
    pub outstanding: [u8; COUNTERS],
    pub facts: Facts,
    /// Sorted, with one entry for each counter and register.
    pub busy: Vec<Busy>,
}

impl Pending {
    /// Adds what another path brings, and tells whether that changed anything.
    pub fn join(&mut self, other: &Pending, is_back_edge: bool) -> bool {
        let before = (self.outstanding, self.facts);
        self.facts = self.facts.and(other.facts);
        for (own, other) in self.outstanding.iter_mut().zip(other.outstanding) {
            if other > *own {
                // A count that grows round a loop would otherwise take one visit for each step.
                *own = if is_back_edge { u8::MAX } else { other };
            }
        }
        let mut changed = before != (self.outstanding, self.facts);
        let known = self.busy.len();
        for new in &other.busy {
            match self.busy[..known]
                .binary_search_by_key(&(new.counter, new.register), |old| (old.counter, old.register))
            {
                Ok(index) if self.busy[index].later <= new.later => continue,
                Ok(index) => self.busy[index].later = new.later,
                Err(_) => self.busy.push(*new),
            }
            changed = true;
        }
        if self.busy.len() > known {
            self.busy.sort();
        }
        changed
    }
}
