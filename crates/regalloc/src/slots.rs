//! Assigns spill slots, so that webs which are never live together share one.
//!
//! There can be any number of slots, so this is a plain linear scan that ignores the holes in live ranges.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::{EntityRef, PrimaryMap};
use wavelift_mir::{File, Function, Op, Var};

use crate::frequency::block_frequency;
use crate::index::RegNumber;
use crate::points::Point;
use crate::problem::{Problem, Solution};
use crate::webs::Webs;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct UsedSlot {
    free_from: Point,
    number: RegNumber,
}

pub fn solve(problem: &Problem) -> Solution {
    let mut spans: Vec<_> = problem.webs.keys().map(|web| (problem.span(web), web)).collect();
    spans.sort_unstable();
    let mut solution = problem.blank_solution();
    // Every slot so far, with the one that is free soonest on top.
    let mut slots = BinaryHeap::<Reverse<UsedSlot>>::new();
    for (span, web) in spans {
        let number = match slots.peek() {
            Some(&Reverse(UsedSlot { free_from, number })) if free_from <= span.start => {
                slots.pop();
                number
            }
            _ => RegNumber::new(slots.len()),
        };
        slots.push(Reverse(UsedSlot { free_from: span.end, number }));
        solution[web] = number;
    }
    solution
}

/// Renumbers the slots so that those with the most traffic come first, for when only the later ones are in scratch.
pub fn put_busiest_first(function: &Function, webs: &Webs, solution: &mut Solution) {
    let slot_count = webs.problem.extent(solution) as usize;
    let mut traffic: PrimaryMap<RegNumber, u64> = vec![0; slot_count].into();
    let loops = function.loops();
    for (block, data) in &function.blocks {
        let mut count = |var: Var| traffic[solution[webs.places[var.into()].web]] += block_frequency(loops[block]);
        for inst in data.insts.iter().filter(|inst| inst.op == Op::Move) {
            function.visit_vars(File::Slot, &inst.args, &mut count);
        }
        function.visit_vars(File::Slot, &data.args, &mut count);
    }

    let mut busiest_first: Vec<RegNumber> = traffic.keys().collect();
    busiest_first.sort_by_key(|&slot| Reverse(traffic[slot]));
    let mut renumbered: PrimaryMap<RegNumber, RegNumber> = vec![RegNumber::FIRST; slot_count].into();
    for (rank, slot) in busiest_first.into_iter().enumerate() {
        renumbered[slot] = RegNumber::new(rank);
    }
    for slot in solution.values_mut() {
        *slot = renumbered[*slot];
    }
}
