//! The counters of a wave's outstanding accesses, in each generation.
//!
//! An instruction causes an [`Event`], which each counter that lists it counts until it completes. A wait lets the wave
//! go on once a counter is at most some value. The hardware issues nothing that would overflow a counter.

use std::ops::{Index, IndexMut};

use crate::{Generation, Opcode};

/// A kind of access that completes after its instruction has issued.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A buffer, global or scratch load, or such an atomic that returns a value.
    VectorLoad,
    /// Such a store, or an atomic that returns nothing.
    VectorStore,
    /// The same two through a flat pointer, whose lanes may go to LDS. Each is on two counters.
    FlatLoad,
    FlatStore,
    /// The invalidation of vector caches. Before gfx12 it is taken not to count, which can only make a wait longer.
    Invalidate,
    WriteBack,
    /// The reading of a vector store's data, with [`StoreHoldsData`](crate::Feature::StoreHoldsData).
    StoreData,
    Lds,
    /// A scalar memory instruction, or another that gives a scalar result late.
    ScalarLoad,
    Message,
}

use Event::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counter {
    /// `vmcnt`, or `loadcnt`. Before gfx10 it counts stores too.
    Load,
    /// `vscnt`, or `storecnt`.
    Store,
    /// `expcnt`.
    Export,
    /// `lgkmcnt`, which gfx12 splits into the next two.
    LdsAndScalar,
    /// `dscnt`.
    Lds,
    /// `kmcnt`.
    Scalar,
}

impl Counter {
    pub const ALL: [Self; 6] = [Self::Load, Self::Store, Self::Export, Self::LdsAndScalar, Self::Lds, Self::Scalar];

    /// Its name in the text of the low IR and of machine IR, in every generation.
    pub const fn short_name(self) -> &'static str {
        match self {
            Self::Load => "vm",
            Self::Store => "vs",
            Self::Export => "exp",
            Self::LdsAndScalar => "lgkm",
            Self::Lds => "ds",
            Self::Scalar => "km",
        }
    }

    pub fn by_short_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|counter| counter.short_name() == name)
    }

    /// Its row, if the generation has it.
    #[inline]
    pub const fn info(self, generation: Generation) -> Option<&'static CounterInfo> {
        let mut rows = generation.counters();
        while let [row, rest @ ..] = rows {
            if row.counter as u8 == self as u8 {
                return Some(row);
            }
            rows = rest;
        }
        None
    }
}

/// How code waits for a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaitForm {
    /// With a field of `s_waitcnt`; see [`Waitcnt`](crate::Waitcnt).
    Field,
    /// With this instruction, whose last operand is the count.
    Instruction(Opcode),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CounterInfo {
    pub counter: Counter,
    pub name: &'static str,
    /// Its greatest value. A wait for that lets everything pass.
    pub limit: u8,
    pub wait: WaitForm,
    /// The events that complete in the order of their issue. So a wait for `n` proves one of them complete if `n` of
    /// them have followed it.
    pub ordered: &'static [Event],
    /// The events that may overtake any other, or be overtaken. Only a wait for 0 proves one of them complete.
    pub unordered: &'static [Event],
}

impl CounterInfo {
    #[inline]
    pub fn counts(&self, event: Event) -> bool {
        self.ordered.contains(&event) || self.unordered.contains(&event)
    }
}

macro_rules! counters {
    ($($counter:ident $name:literal $limit:literal $wait:ident $(($opcode:ident))?
        [$($ordered:ident)*] [$($unordered:ident)*];)*) => {
        &[$(CounterInfo {
            counter: Counter::$counter,
            name: $name,
            limit: $limit,
            wait: WaitForm::$wait $((Opcode::$opcode))?,
            ordered: &[$($ordered),*],
            unordered: &[$($unordered),*],
        }),*]
    };
}

const GFX6: &[CounterInfo] = counters! {
    Load         "vmcnt"   15 Field [VectorLoad VectorStore WriteBack] [FlatLoad FlatStore];
    Export       "expcnt"   7 Field [StoreData] [];
    LdsAndScalar "lgkmcnt" 15 Field [Lds] [FlatLoad FlatStore ScalarLoad Message];
};

const GFX9: &[CounterInfo] = &[CounterInfo { limit: 63, ..GFX6[0] }, GFX6[1], GFX6[2]];

const GFX10: &[CounterInfo] = counters! {
    Load         "vmcnt"   63 Field                        [VectorLoad FlatLoad] [];
    Store        "vscnt"   63 Instruction(s_waitcnt_vscnt) [VectorStore FlatStore] [];
    Export       "expcnt"   7 Field                        [] [];
    LdsAndScalar "lgkmcnt" 63 Field                        [Lds FlatLoad FlatStore] [ScalarLoad Message];
};

const GFX12: &[CounterInfo] = counters! {
    Load   "loadcnt"  63 Instruction(s_wait_loadcnt)  [VectorLoad FlatLoad] [Invalidate];
    Store  "storecnt" 63 Instruction(s_wait_storecnt) [VectorStore FlatStore] [WriteBack];
    Export "expcnt"    7 Instruction(s_wait_expcnt)   [] [];
    Lds    "dscnt"    63 Instruction(s_wait_dscnt)    [Lds FlatLoad FlatStore] [];
    Scalar "kmcnt"    31 Instruction(s_wait_kmcnt)    [] [ScalarLoad Message];
};

impl Generation {
    /// The most counters that any generation has.
    pub const MAX_COUNTERS: usize = GFX12.len();

    /// Its counters, but for those that only images and ray tracing use.
    #[inline]
    pub const fn counters(self) -> &'static [CounterInfo] {
        match self {
            Self::Gfx6 | Self::Gfx7 | Self::Gfx8 => GFX6,
            Self::Gfx9 => GFX9,
            Self::Gfx10 | Self::Gfx11 => GFX10,
            Self::Gfx12 => GFX12,
        }
    }

    /// The instructions that wait for the counters which only images and ray tracing use.
    pub const fn image_waits(self) -> &'static [Opcode] {
        if matches!(self, Self::Gfx12) { &[Opcode::s_wait_samplecnt, Opcode::s_wait_bvhcnt] } else { &[] }
    }

    /// The counters that an event increments.
    #[inline]
    pub fn counters_of(self, event: Event) -> impl Iterator<Item = &'static CounterInfo> {
        self.counters().iter().filter(move |info| info.counts(event))
    }
}

/// For each [`Counter`], the value that it must fall to, if any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Waits([Option<u8>; Counter::ALL.len()]);

impl Waits {
    pub const NONE: Self = Self([None; _]);

    /// The wait for everything that a generation counts.
    pub fn all(generation: Generation) -> Self {
        generation.counters().iter().fold(Self::NONE, |waits, info| waits.and(info.counter, 0))
    }

    /// The wait until every access of these kinds is complete.
    pub fn for_events(events: impl IntoIterator<Item = Event>, generation: Generation) -> Self {
        let counters = events.into_iter().flat_map(|event| generation.counters_of(event));
        counters.fold(Self::NONE, |waits, info| waits.and(info.counter, 0))
    }

    /// The first counter that the generation lacks, or on which it cannot wait for so high a count.
    pub fn misfit(self, generation: Generation) -> Option<Counter> {
        let fits = |counter: Counter, count| counter.info(generation).is_some_and(|info| count < info.limit);
        self.iter().find(|&(counter, count)| !fits(counter, count)).map(|(counter, _)| counter)
    }

    /// The wait that does the work of both.
    #[inline]
    #[must_use]
    pub fn stricter(self, other: Self) -> Self {
        other.iter().fold(self, |waits, (counter, count)| waits.and(counter, count))
    }

    /// Also waits until a counter is at most `count`.
    #[inline]
    #[must_use]
    pub fn and(mut self, counter: Counter, count: u8) -> Self {
        self[counter] = Some(self[counter].map_or(count, |old| old.min(count)));
        self
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = (Counter, u8)> + Clone {
        Counter::ALL.into_iter().filter_map(move |counter| Some((counter, self[counter]?)))
    }
}

impl Index<Counter> for Waits {
    type Output = Option<u8>;

    #[inline]
    fn index(&self, counter: Counter) -> &Option<u8> {
        &self.0[counter as usize]
    }
}

impl IndexMut<Counter> for Waits {
    #[inline]
    fn index_mut(&mut self, counter: Counter) -> &mut Option<u8> {
        &mut self.0[counter as usize]
    }
}
