//! Fits single intervals into the gaps that other webs have left.
//!
//! It goes in program order, and each interval takes the gap that closes soonest after it ends. Where all gaps are
//! endless, that needs no more registers than the peak pressure.

use super::first_fit::{self, Order};
use crate::liveness::{Point, Range};
use crate::occupancy::Occupancy;
use crate::problem::Problem;

/// In the second try, intervals this long are placed along with the tuples.
const LEAST_LASTING: Point = 256;

const NEVER: i32 = i32::MAX;

/// Tuples go first. If their ragged edges leave no whole registers for the long lives, those go first instead.
pub fn solve(problem: &Problem) -> Vec<u32> {
    let firsts = solve_in(problem, Order::WidestFirst, Point::MAX);
    problem.improve(firsts, || solve_in(problem, Order::LongestFirst, LEAST_LASTING))
}

fn solve_in(problem: &Problem, order: Order, least_lasting: Point) -> Vec<u32> {
    let is_filler = |&web: &usize| problem.interval(web).is_some_and(|range| range.end - range.start < least_lasting);
    let (fillers, others): (Vec<usize>, _) = (0..problem.webs.len()).partition(is_filler);
    let mut firsts = vec![0; problem.webs.len()];
    let occupancy = first_fit::place(problem, others, order, &mut firsts);
    fill(problem, &fillers, &occupancy, &mut firsts);
    firsts
}

pub fn fill(problem: &Problem, webs: &[usize], occupancy: &Occupancy, firsts: &mut [u32]) {
    let interval = |web: usize| problem.pieces(web)[0].range;
    let mut order: Vec<u64> = webs.iter().map(|&web| u64::from(interval(web).start) << 32 | web as u64).collect();
    order.sort_unstable();
    // For each register, what is left of the first gap that has not closed.
    // They are signed and kept apart, so that the search below works on several at once.
    let bounds = |gap: Range| (gap.start.min(NEVER as Point) as i32, gap.end.min(NEVER as Point - 1) as i32);
    let (mut starts, mut ends): (Vec<i32>, Vec<i32>) =
        (0..occupancy.registers()).map(|register| bounds(occupancy.gap(register, 0))).unzip();
    let mut first_close = 0;
    for web in order.into_iter().map(|key| key as u32 as usize) {
        let (start, end) = bounds(interval(web));
        if first_close <= start {
            for register in 0..ends.len() {
                if ends[register] <= start {
                    (starts[register], ends[register]) = bounds(occupancy.gap(register as u32, start as Point));
                }
            }
            first_close = ends.iter().copied().fold(NEVER, i32::min);
        }
        let rank = |(&from, &until): (&i32, &i32)| if (from <= start) & (end <= until) { until } else { NEVER };
        let best = starts.iter().zip(&ends).map(rank).fold(NEVER, i32::min);
        match starts.iter().zip(&ends).position(|gap| best != NEVER && rank(gap) == best) {
            Some(register) => (firsts[web], starts[register]) = (register as u32, end),
            None => {
                firsts[web] = starts.len() as u32;
                starts.push(end);
                ends.push(NEVER - 1);
            }
        }
    }
}
