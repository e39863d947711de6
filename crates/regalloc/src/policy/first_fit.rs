//! Places webs one by one in the lowest registers that are free.

use std::cmp::Reverse;

use crate::liveness::Range;
use crate::problem::{Piece, Problem};

/// For each register, one bit for each point at which it is taken.
struct Occupancy {
    words_per_register: usize,
    words: Vec<u64>,
}

/// The words that a range touches, each with the mask of its points.
fn masks(range: Range) -> impl Iterator<Item = (usize, u64)> {
    let (first, last) = (range.start / 64, (range.end - 1) / 64);
    (first..last + 1).map(move |word| {
        let from_start = if word == first { !0 << (range.start % 64) } else { !0 };
        let to_end = if word == last { !0 >> (63 - (range.end - 1) % 64) } else { !0u64 };
        (word as usize, from_start & to_end)
    })
}

impl Occupancy {
    fn is_free(&self, first: u32, pieces: &[Piece]) -> bool {
        pieces.iter().all(|piece| {
            let row = (first + piece.column) as usize * self.words_per_register;
            row >= self.words.len() || masks(piece.range).all(|(word, mask)| self.words[row + word] & mask == 0)
        })
    }

    fn take(&mut self, first: u32, pieces: &[Piece]) {
        for piece in pieces {
            let row = (first + piece.column) as usize * self.words_per_register;
            self.words.resize(self.words.len().max(row + self.words_per_register), 0);
            masks(piece.range).for_each(|(word, mask)| self.words[row + word] |= mask);
        }
    }
}

pub fn solve(problem: &Problem) -> Vec<u32> {
    let mut firsts = vec![0; problem.webs.len()];
    place(problem, (0..problem.webs.len()).collect(), &mut firsts);
    firsts
}

/// Sets `firsts` for these webs, as if there were no others. Those with hints go first, then the widest, then the
/// longest-lived.
pub fn place(problem: &Problem, mut webs: Vec<usize>, firsts: &mut [u32]) {
    webs.sort_by_cached_key(|&web| {
        let area: u32 = problem.pieces(web).iter().map(|piece| piece.range.end - piece.range.start).sum();
        Reverse((problem.webs[web].hint.is_some(), problem.webs[web].width, area))
    });
    let mut occupancy = Occupancy { words_per_register: problem.point_count.div_ceil(64), words: Vec::new() };
    for index in webs {
        let (web, pieces) = (&problem.webs[index], problem.pieces(index));
        let first = web.choose(|first| occupancy.is_free(first, pieces));
        occupancy.take(first, pieces);
        firsts[index] = first;
    }
}
