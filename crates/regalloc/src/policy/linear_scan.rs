//! Places webs in the order in which they start, each in the lowest registers whose last tenants have ended.

use crate::liveness::Point;
use crate::problem::Problem;

pub fn solve(problem: &Problem) -> Vec<u32> {
    let mut order: Vec<usize> = (0..problem.webs.len()).collect();
    order.sort_by_cached_key(|&web| {
        (problem.pieces(web).iter().map(|piece| piece.range.start).min(), problem.webs[web].hint.is_none())
    });
    let mut firsts = vec![0; order.len()];
    let mut free_from: Vec<Point> = Vec::new();
    for index in order {
        let (web, pieces) = (&problem.webs[index], problem.pieces(index));
        let first = web.choose(|first| {
            pieces.iter().all(|piece| {
                free_from.get((first + piece.column) as usize).is_none_or(|&from| from <= piece.range.start)
            })
        });
        free_from.resize(free_from.len().max(first as usize + usize::from(web.width)), 0);
        pieces.iter().for_each(|piece| free_from[(first + piece.column) as usize] = piece.range.end);
        firsts[index] = first;
    }
    firsts
}
