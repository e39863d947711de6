//! Fits single intervals into the gaps that other webs have left.
//!
//! It goes in program order, and each interval takes the gap that closes soonest after it ends. Where all gaps are
//! endless, that needs no more registers than the peak pressure.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::first_fit::{self, Order};
use crate::liveness::Point;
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
    let (mut fillers, mut others) = (Vec::with_capacity(problem.webs.len()), Vec::with_capacity(problem.webs.len()));
    (0..problem.webs.len()).for_each(|web| if is_filler(&web) { fillers.push(web) } else { others.push(web) });
    let mut firsts = vec![0; problem.webs.len()];
    let occupancy = first_fit::place(problem, others, order, &mut firsts);
    fill(problem, &fillers, &occupancy, &mut firsts);
    firsts
}

pub fn fill(problem: &Problem, webs: &[usize], occupancy: &Occupancy, firsts: &mut [u32]) {
    let interval = |web: usize| problem.pieces(web)[0].range;
    let mut order: Vec<u64> = webs.iter().map(|&web| u64::from(interval(web).start) << 32 | web as u64).collect();
    order.sort_unstable();
    // For each register, where its latest gap closes. It is either free, or waits for the point from which it is.
    let mut closes: Vec<Point> = vec![0; occupancy.registers() as usize];
    let mut free: Vec<u32> = (0..occupancy.registers()).collect();
    let mut busy = BinaryHeap::<Reverse<u64>>::with_capacity(problem.peak as usize + 4);
    let until = |point: Point, register: u32| u64::from(point) << 32 | u64::from(register);
    for web in order.into_iter().map(|key| key as u32 as usize) {
        let life = interval(web);
        while let Some(&Reverse(next)) = busy.peek().filter(|next| next.0 <= until(life.start, u32::MAX)) {
            busy.pop();
            free.push(next as u32);
        }
        let (mut index, mut best) = (0, (u64::MAX, 0));
        while let Some(&register) = free.get(index) {
            let close = &mut closes[register as usize];
            if *close <= life.start {
                let gap = occupancy.gap(register, life.start);
                *close = gap.end;
                if gap.start > life.start {
                    busy.push(Reverse(until(gap.start, free.swap_remove(index))));
                    continue;
                }
            }
            let rank = if life.end <= *close { until(*close, register) } else { u64::MAX };
            best = if rank < best.0 { (rank, index) } else { best };
            index += 1;
        }
        firsts[web] = if best.0 < u64::MAX {
            free.swap_remove(best.1)
        } else {
            closes.push(Point::MAX);
            closes.len() as u32 - 1
        };
        busy.push(Reverse(until(life.end, firsts[web])));
    }
}
