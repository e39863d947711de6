//! Places webs one by one in the lowest registers that are free.

use std::cmp::Reverse;

use crate::liveness::Point;
use crate::occupancy::Occupancy;
use crate::problem::Problem;

/// Either way, webs with hints go first, and lives of about the same length go in program order, which packs closely.
#[derive(Clone, Copy)]
pub enum Order {
    /// Then the longest-lived.
    WidestFirst,
    /// Then the widest.
    LongestFirst,
}

pub fn solve(problem: &Problem) -> Vec<u32> {
    let mut firsts = vec![0; problem.webs.len()];
    place(problem, (0..problem.webs.len()).collect(), Order::WidestFirst, &mut firsts);
    firsts
}

/// Sets `firsts` for these webs, as if there were no others.
pub fn place(problem: &Problem, mut webs: Vec<usize>, order: Order, firsts: &mut [u32]) -> Occupancy {
    webs.sort_by_cached_key(|&index| {
        let (web, ranges) = (&problem.webs[index], problem.pieces(index).iter().map(|piece| piece.range));
        let (start, end) =
            ranges.fold((Point::MAX, 0), |(start, end), range| (start.min(range.start), end.max(range.end)));
        let (width, length) = (u32::from(web.width), (end - start).ilog2());
        let size = match order {
            Order::WidestFirst => (width, length),
            Order::LongestFirst => (length, width),
        };
        (Reverse((web.hint.is_some(), size)), start)
    });
    let mut occupancy = Occupancy::empty(problem);
    for index in webs {
        let pieces = problem.pieces(index);
        firsts[index] = problem.webs[index]
            .choose(|first| pieces.iter().all(|piece| occupancy.is_free(first + piece.column, piece.range)));
        occupancy.take(firsts[index], pieces);
    }
    occupancy
}
