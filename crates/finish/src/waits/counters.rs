//! The counters that a generation's accesses use, numbered densely, so that the scoreboard's tables stay small.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;
use wavelift_isa::{Counter, CounterInfo, Event, Generation};

/// The place of a counter in [`Counters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(u8);

impl Slot {
    /// A generation may leave the last unused.
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PerCounter<T>([T; Slot::ALL.len()]);

impl<T> PerCounter<T> {
    #[inline]
    pub fn from_fn(value: impl FnMut(Slot) -> T) -> Self {
        Self(Slot::ALL.map(value))
    }
}

impl<T> Index<Slot> for PerCounter<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: Slot) -> &T {
        &self.0[usize::from(slot.0) % Slot::ALL.len()]
    }
}

impl<T> IndexMut<Slot> for PerCounter<T> {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        &mut self.0[usize::from(slot.0) % Slot::ALL.len()]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Events(u16);

impl Events {
    pub const NONE: Self = Self(0);

    #[inline]
    pub const fn of(mut events: &[Event]) -> Self {
        let mut bits = 0;
        while let [event, rest @ ..] = events {
            bits |= 1 << *event as u16;
            events = rest;
        }
        Self(bits)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// A [`CounterInfo`] in a form that is quick to test.
#[derive(Clone, Copy)]
pub struct Row {
    pub slot: Slot,
    pub counter: Counter,
    /// The highest count that can be waited for.
    pub max_count: u8,
    pub ordered: Events,
    pub unordered: Events,
}

impl Row {
    #[inline]
    pub fn counts(&self, event: Event) -> bool {
        self.ordered.union(self.unordered).intersects(Events::of(&[event]))
    }
}

pub type Counters = SmallVec<[Row; Slot::ALL.len()]>;

/// The counters that count any event.
pub fn counters_of(generation: Generation) -> Counters {
    let is_used = |info: &&CounterInfo| !info.ordered.is_empty() || !info.unordered.is_empty();
    let row = |(index, info): (usize, &CounterInfo)| Row {
        slot: Slot::ALL[index],
        counter: info.counter,
        // A count at its limit stands for no wait.
        max_count: info.limit - 1,
        ordered: Events::of(info.ordered),
        unordered: Events::of(info.unordered),
    };
    generation.counters().iter().filter(is_used).enumerate().map(row).collect()
}
