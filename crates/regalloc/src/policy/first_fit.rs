//! Places webs one by one in the lowest registers that are free.

use std::cmp::Reverse;

use crate::index::WebId;
use crate::occupancy::Occupancy;
use crate::problem::{Problem, Solution};

/// Either way, webs with hints go first. Those of about the same length go in program order, which packs closely.
#[derive(Clone, Copy)]
pub enum Order {
    /// Then the longest-lived.
    WidestFirst,
    /// Then the widest.
    LongestFirst,
}

impl Order {
    pub fn sort(self, problem: &Problem, webs: &mut [WebId]) {
        webs.sort_by_cached_key(|&id| {
            let web = &problem.webs[id];
            let span = problem.span(id);
            let width = u32::from(web.width);
            let rough_length = span.length().ilog2();
            let size = match self {
                Self::WidestFirst => (width, rough_length),
                Self::LongestFirst => (rough_length, width),
            };
            (Reverse((web.hint.is_some(), size)), span.start)
        });
    }
}

pub fn solve(problem: &Problem) -> Solution {
    let mut solution = problem.blank_solution();
    place(problem, problem.webs.keys().collect(), Order::WidestFirst, &mut Occupancy::empty(problem), &mut solution);
    solution
}

/// Fills in the solution for these webs, round those that the occupancy has already.
pub fn place(
    problem: &Problem,
    mut webs: Vec<WebId>,
    order: Order,
    occupancy: &mut Occupancy,
    solution: &mut Solution,
) {
    order.sort(problem, &mut webs);
    for web in webs {
        let segments = problem.segments(web);
        solution[web] = problem.webs[web].choose_register(|first| occupancy.has_room(first, segments));
        occupancy.take(solution[web], segments);
    }
}
