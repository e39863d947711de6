//! Places webs one by one in the lowest registers that are free.

use std::cmp::Reverse;

use crate::occupancy::Occupancy;
use crate::problem::Problem;

pub fn solve(problem: &Problem) -> Vec<u32> {
    let mut firsts = vec![0; problem.webs.len()];
    place(problem, (0..problem.webs.len()).collect(), &mut firsts);
    firsts
}

/// Sets `firsts` for these webs, as if there were no others. Those with hints go first, then the widest, then the
/// longest-lived. Lives of about the same length go in program order, which packs them closely.
pub fn place(problem: &Problem, mut webs: Vec<usize>, firsts: &mut [u32]) -> Occupancy {
    webs.sort_by_cached_key(|&index| {
        let (web, ranges) = (&problem.webs[index], problem.pieces(index).iter().map(|piece| piece.range));
        let area: u32 = ranges.clone().map(|range| range.end - range.start).sum();
        (Reverse((web.hint.is_some(), web.width, area.ilog2())), ranges.map(|range| range.start).min())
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
