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
    let mut gaps: Vec<Range> = (0..occupancy.registers()).map(|register| occupancy.gap(register, 0)).collect();
    for web in order.into_iter().map(|key| key as u32 as usize) {
        let Range { start, end } = interval(web);
        let mut best = u64::MAX;
        for (register, gap) in (0u32..).zip(&mut gaps) {
            if gap.end <= start {
                *gap = occupancy.gap(register, start);
            }
            let rank = u64::from(gap.end) << 32 | u64::from(register);
            best = best.min(if (gap.start <= start) & (end <= gap.end) { rank } else { u64::MAX });
        }
        if best == u64::MAX {
            best = gaps.len() as u64;
            gaps.push(Range { start, end: Point::MAX });
        }
        firsts[web] = best as u32;
        gaps[firsts[web] as usize].start = end;
    }
}
