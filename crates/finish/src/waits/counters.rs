//! The hardware's counters of outstanding accesses.

use std::ops::{Index, IndexMut};

use wavelift_isa::Waitcnt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counter {
    /// `vmcnt`: vector memory.
    Vm,
    /// `expcnt`: on some processors, the stores that have yet to read their data.
    Exp,
    /// `lgkmcnt`: LDS, scalar memory and messages.
    Lgkm,
}

impl Counter {
    pub const ALL: [Self; 3] = [Self::Vm, Self::Exp, Self::Lgkm];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PerCounter<T>([T; Counter::ALL.len()]);

impl<T> PerCounter<T> {
    #[inline]
    pub fn from_fn(value: impl FnMut(Counter) -> T) -> Self {
        Self(Counter::ALL.map(value))
    }
}

impl<T> Index<Counter> for PerCounter<T> {
    type Output = T;

    #[inline]
    fn index(&self, counter: Counter) -> &T {
        &self.0[counter as usize]
    }
}

impl<T> IndexMut<Counter> for PerCounter<T> {
    #[inline]
    fn index_mut(&mut self, counter: Counter) -> &mut T {
        &mut self.0[counter as usize]
    }
}

/// The wait that does the work of both.
#[inline]
pub fn stricter(a: Waitcnt, b: Waitcnt) -> Waitcnt {
    let lower = |a: Option<u8>, b: Option<u8>| match (a, b) {
        (Some(a), Some(b)) => Some(a.min(b)),
        _ => a.or(b),
    };
    Waitcnt { vm: lower(a.vm, b.vm), exp: lower(a.exp, b.exp), lgkm: lower(a.lgkm, b.lgkm) }
}
