//! Gives each web of spill slots a slot.
//!
//! There can be any number of them, so this is one sweep that treats a web as live from its first point to its last.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wavelift_mir::{File, Function, Op};

use crate::problem::Problem;
use crate::webs::Webs;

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

/// Renumbers the slots so that those with the most traffic come first, for when the first are AGPRs.
pub fn put_busiest_first(function: &Function, webs: &Webs, slots: &mut [u32]) {
    let mut traffic = vec![0; webs.problem.extent(slots) as usize];
    let loops = function.loops();
    for (block, data) in &function.blocks {
        let moves = data.insts.iter().filter(|inst| inst.op == Op::Move).map(|inst| &inst.args[..]);
        for args in moves.chain([&data.args[..]]) {
            function.visit_vars(File::Slot, args, |var| {
                traffic[slots[webs.places[var.index()].web as usize] as usize] += crate::frequency(loops[block]);
            });
        }
    }
    let mut order: Vec<usize> = (0..traffic.len()).collect();
    order.sort_by_key(|&slot| Reverse(traffic[slot]));
    let mut numbers = vec![0; order.len()];
    (0..).zip(order).for_each(|(number, slot)| numbers[slot] = number);
    slots.iter_mut().for_each(|slot| *slot = numbers[*slot as usize]);
}
