//! Places tuples by first fit, and then fits single intervals into the gaps that they have left.
//!
//! The intervals go in program order, and each takes the gap that closes soonest after it ends. Where all gaps are
//! endless, that needs no more registers than the peak pressure.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::PrimaryMap;

use super::first_fit::{self, Order};
use crate::index::{RegNumber, WebId};
use crate::occupancy::Occupancy;
use crate::points::{Interval, Point};
use crate::problem::{Problem, Solution};

/// In the second try, intervals of this many points are placed along with the tuples.
const LONG_INTERVAL: u32 = 256;

/// Tuples go first. If their ragged edges leave no whole registers for the long intervals, those go first instead.
pub fn solve(problem: &Problem) -> Solution {
    let solution = solve_in(problem, Order::WidestFirst, u32::MAX);
    problem.better_of(solution, || solve_in(problem, Order::LongestFirst, LONG_INTERVAL))
}

/// Only intervals shorter than `long_interval` are left to fill gaps.
fn solve_in(problem: &Problem, order: Order, long_interval: u32) -> Solution {
    let mut fillers = Vec::with_capacity(problem.webs.len());
    let mut others = Vec::with_capacity(problem.webs.len());
    for web in problem.webs.keys() {
        match problem.simple_interval(web) {
            Some(interval) if interval.length() < long_interval => fillers.push(in_program_order(interval, web)),
            _ => others.push(web),
        }
    }
    let mut solution = problem.blank_solution();
    let mut occupancy = Occupancy::empty(problem);
    first_fit::place(problem, others, order, &mut occupancy, &mut solution);

    fillers.sort_unstable();
    let mut gaps = Gaps::new(&occupancy);
    for key in fillers {
        let web = WebId::from_u32(key as u32);
        solution[web] = gaps.take_tightest(problem.segments(web)[0].interval);
    }
    solution
}

/// A sort key with the web in its low half. One word sorts faster than a pair.
fn in_program_order(interval: Interval, web: WebId) -> u64 {
    u64::from(interval.start.0) << 32 | u64::from(web.as_u32())
}

/// A point and a register in one word, which compares by the point first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Timed(u64);

impl Timed {
    #[inline]
    fn new(point: Point, register: RegNumber) -> Self {
        Self(u64::from(point.0) << 32 | u64::from(register.0))
    }

    fn point(self) -> Point {
        Point((self.0 >> 32) as u32)
    }

    fn register(self) -> RegNumber {
        RegNumber(self.0 as u32)
    }
}

/// The state of each register at the point that the scan has reached.
struct Gaps<'a> {
    occupancy: &'a Occupancy,
    /// Where each register's latest gap ends.
    ends: PrimaryMap<RegNumber, Point>,
    free: Vec<RegNumber>,
    /// The other registers, each with the point from which it is free.
    busy: BinaryHeap<Reverse<Timed>>,
}

impl<'a> Gaps<'a> {
    fn new(occupancy: &'a Occupancy) -> Self {
        let count = occupancy.extent();
        Self {
            occupancy,
            ends: vec![Point::FIRST; count as usize].into(),
            free: RegNumber::below(count).collect(),
            busy: BinaryHeap::with_capacity(2 * count as usize + 16),
        }
    }

    /// Intervals must come in the order of their starts. If no gap holds one, it gets a new register.
    fn take_tightest(&mut self, interval: Interval) -> RegNumber {
        while let Some(&Reverse(next)) = self.busy.peek().filter(|next| next.0.point() <= interval.start) {
            self.busy.pop();
            self.free.push(next.register());
        }
        let register = match self.tightest(interval) {
            Some(position) => self.free.swap_remove(position),
            None => self.ends.push(Point::MAX),
        };
        self.busy.push(Reverse(Timed::new(interval.end, register)));
        register
    }

    /// The position in the free list of the best register. On the way, those whose gaps have ended move on.
    fn tightest(&mut self, interval: Interval) -> Option<usize> {
        let mut best = Timed(u64::MAX);
        let mut best_position = None;
        let mut position = 0;
        while let Some(&register) = self.free.get(position) {
            let end = &mut self.ends[register];
            if *end <= interval.start {
                let gap = self.occupancy.next_gap(register, interval.start);
                *end = gap.end;
                if gap.start > interval.start {
                    self.free.swap_remove(position);
                    self.busy.push(Reverse(Timed::new(gap.start, register)));
                    continue;
                }
            }
            let rank = Timed::new(*end, register);
            if interval.end <= *end && rank < best {
                best = rank;
                best_position = Some(position);
            }
            position += 1;
        }
        best_position
    }
}
