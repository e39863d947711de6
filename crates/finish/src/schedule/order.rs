//! List scheduling that can always fall back on the old order.
//!
//! Of the units whose operands have arrived, the one that is due first goes next. One may overtake others only if
//! finishing in the old order would then still keep the pressure within its limit, so no choice is ever regretted.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Graph, Span};
use super::{Counts, Limits};

/// The most units that one overtakes.
const WINDOW: usize = 256;
/// How long before it is due a unit may go, to fill a wait.
const MOST_EARLY: i32 = 96;
const NO_UNIT: u32 = u32::MAX;

/// A unit in its new place.
pub struct Placed {
    pub insts: Span,
    /// The registers in use after it, at most.
    pub live: Counts,
}

#[derive(Clone, Copy)]
struct State {
    /// When its operands will have arrived.
    ready: i32,
    is_placed: bool,
    /// The list of the units that are put off until this one is the oldest left.
    first_deferred: u32,
    next_deferred: u32,
}

/// Its tables serve one block after another.
#[derive(Default)]
pub struct Orderer {
    states: Vec<State>,
    /// For each file, the pressure before each unit if those that are left keep their order.
    profiles: [Vec<i32>; 2],
    /// By the time when they are ready, and once they are, by the time when they are due.
    stalled: BinaryHeap<Reverse<(i32, u32)>>,
    available: BinaryHeap<Reverse<(i32, u32)>>,
    oldest: usize,
    now: i32,
    placed: Vec<Placed>,
}

impl Orderer {
    pub fn order(&mut self, graph: &mut Graph, live_before: impl Fn(usize) -> Counts, limits: Limits) -> &[Placed] {
        self.reset(graph, live_before);
        for unit in (0..graph.units.len()).filter(|&unit| graph.units[unit].waiting == 0) {
            self.offer(graph, unit);
        }
        while let Some(unit) = self.next(graph) {
            let growth = graph.consume(unit);
            if let Some(obstacle) = self.obstacle(graph, unit, growth, limits) {
                graph.restore(unit);
                self.defer(unit, obstacle);
            } else {
                self.place(graph, unit, growth);
            }
        }
        &self.placed
    }

    fn reset(&mut self, graph: &Graph, live_before: impl Fn(usize) -> Counts) {
        (self.oldest, self.now) = (0, 0);
        self.placed.clear();
        self.placed.reserve(graph.units.len());
        self.states.clear();
        let blank = State { ready: 0, is_placed: false, first_deferred: NO_UNIT, next_deferred: NO_UNIT };
        self.states.resize(graph.units.len() + 1, blank);
        let end = graph.units.last().map(|unit| unit.insts.end);
        for (file, profile) in self.profiles.iter_mut().enumerate() {
            let starts = graph.units.iter().map(|unit| unit.insts.start).chain(end);
            profile.clear();
            profile.extend(starts.map(|inst| live_before(inst as usize)[file] as i32));
        }
    }

    /// Takes a unit whose predecessors are all placed.
    #[inline]
    fn offer(&mut self, graph: &Graph, unit: usize) {
        let own = &graph.units[unit];
        let stays = own.is_pinned || own.is_passed && own.due == unit as i32;
        let earliest =
            if stays { unit } else { unit.saturating_sub(WINDOW).max((own.due - MOST_EARLY).max(0) as usize) };
        match self.states[unit].ready {
            _ if earliest > self.oldest => self.defer(unit, earliest),
            ready if ready > self.now => self.stalled.push(Reverse((ready, unit as u32))),
            _ => self.available.push(Reverse((own.due, unit as u32))),
        }
    }

    fn defer(&mut self, unit: usize, until: usize) {
        self.states[unit].next_deferred = std::mem::replace(&mut self.states[until].first_deferred, unit as u32);
    }

    /// Waits, if nothing is available.
    #[inline]
    fn next(&mut self, graph: &Graph) -> Option<usize> {
        while let Some(&Reverse((ready, unit))) = self.stalled.peek()
            && (ready <= self.now || self.available.is_empty())
        {
            self.stalled.pop();
            self.now = self.now.max(ready);
            self.available.push(Reverse((graph.units[unit as usize].due, unit)));
        }
        self.available.pop().map(|Reverse((_, unit))| unit as usize)
    }

    /// If the unit cannot go now, the position that the others must have reached before it can.
    #[inline]
    fn obstacle(&self, graph: &Graph, unit: usize, growth: [i32; 2], limits: Limits) -> Option<usize> {
        if unit == self.oldest {
            return None;
        }
        let limits = if graph.units[unit].due < unit as i32 { limits.urgent } else { limits.idle };
        let last_too_high = |file: usize| {
            let (passed, room) = (&self.profiles[file][self.oldest..=unit], limits[file] as i32 - growth[file]);
            // The maximum alone is far quicker to find, and usually settles it.
            let highest = passed.iter().fold(0, |highest, &live| highest.max(live));
            (highest > room).then(|| passed.iter().rposition(|&live| live > room))?
        };
        (0..2).filter(|&file| growth[file] > 0).filter_map(last_too_high).max().map(|at| unit.min(self.oldest + at + 1))
    }

    #[inline]
    fn place(&mut self, graph: &mut Graph, unit: usize, growth: [i32; 2]) {
        for (profile, growth) in self.profiles.iter_mut().zip(growth).filter(|&(_, growth)| growth != 0) {
            profile[self.oldest..=unit].iter_mut().for_each(|live| *live += growth);
        }
        let (insts, issued) = (graph.units[unit].insts, self.now);
        self.now += (insts.end - insts.start) as i32;
        self.states[unit].is_placed = true;
        let mut freed = smallvec::SmallVec::<[usize; 16]>::new();
        for (user, latency) in graph.users(unit) {
            self.states[user].ready = self.states[user].ready.max(issued + latency);
            freed.push(user);
        }
        while self.states[self.oldest].is_placed {
            self.oldest += 1;
            let mut deferred = self.states[self.oldest].first_deferred as usize;
            while let Some(&State { next_deferred, .. }) = self.states.get(deferred) {
                self.offer(graph, deferred);
                deferred = next_deferred as usize;
            }
        }
        for user in freed {
            graph.units[user].waiting -= 1;
            if graph.units[user].waiting == 0 {
                self.offer(graph, user);
            }
        }
        self.placed.push(Placed { insts, live: self.profiles.each_ref().map(|profile| profile[self.oldest] as u32) });
    }
}
