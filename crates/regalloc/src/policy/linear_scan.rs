//! Places webs in the order in which they start, each in the lowest registers whose last occupants have ended.

use cranelift_entity::SecondaryMap;

use crate::index::{RegNumber, WebId};
use crate::points::Point;
use crate::problem::{Problem, Solution};

pub fn solve(problem: &Problem) -> Solution {
    let mut order: Vec<WebId> = problem.webs.keys().collect();
    order.sort_by_cached_key(|&web| (problem.span(web).start, problem.webs[web].hint.is_none()));
    let mut solution = problem.blank_solution();
    let mut free_from = SecondaryMap::<RegNumber, Point>::new();
    for web in order {
        let segments = problem.segments(web);
        let fits = |first| segments.iter().all(|segment| free_from[first + segment.offset] <= segment.interval.start);
        let first = problem.webs[web].choose_register(fits);
        for segment in segments {
            free_from[first + segment.offset] = segment.interval.end;
        }
        solution[web] = first;
    }
    solution
}
