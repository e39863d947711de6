//! Gives each web of spill slots a slot.
//!
//! There can be any number of them, so this is one sweep that treats a web as live from its first point to its last.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::problem::Problem;

pub fn solve(problem: &Problem) -> Vec<u32> {
    let span = |web: usize| {
        let pieces = problem.pieces(web);
        (pieces[0].range.start, pieces[pieces.len() - 1].range.end, web)
    };
    let mut spans: Vec<_> = (0..problem.webs.len()).map(span).collect();
    spans.sort_unstable();
    let mut slots = vec![0; spans.len()];
    // Every slot so far, by when it is free again.
    let mut taken = BinaryHeap::new();
    for (start, end, web) in spans {
        let is_free = taken.peek().is_some_and(|&Reverse((free_from, _))| free_from <= start);
        let reused = is_free.then(|| taken.pop()).flatten();
        slots[web] = reused.map_or(taken.len() as u32, |Reverse((_, slot))| slot);
        taken.push(Reverse((end, slots[web])));
    }
    slots
}
