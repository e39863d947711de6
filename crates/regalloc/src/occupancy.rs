//! Which registers are taken at which points.

use crate::liveness::{Point, Range};
use crate::problem::{Piece, Problem};

/// For each register, one bit for each point at which it is taken.
pub struct Occupancy {
    words_per_register: usize,
    /// One row after another, up to that of the highest register taken.
    words: Vec<u64>,
}

/// The words that a range touches, each with the mask of its points.
#[inline]
fn masks(range: Range) -> impl Iterator<Item = (usize, u64)> {
    let (first, last) = (range.start / 64, (range.end - 1) / 64);
    (first..last + 1).map(move |word| {
        let from_start = if word == first { !0 << (range.start % 64) } else { !0 };
        let to_end = if word == last { !0 >> (63 - (range.end - 1) % 64) } else { !0u64 };
        (word as usize, from_start & to_end)
    })
}

impl Occupancy {
    pub fn empty(problem: &Problem) -> Self {
        // The point past the last is always free.
        let words_per_register = problem.point_count / 64 + 1;
        Self { words_per_register, words: Vec::with_capacity(words_per_register * (problem.peak as usize + 4)) }
    }

    pub fn of(problem: &Problem, firsts: &[u32]) -> Self {
        let mut occupancy = Self::empty(problem);
        firsts.iter().enumerate().for_each(|(web, &first)| occupancy.take(first, problem.pieces(web)));
        occupancy
    }

    /// The highest register that is ever taken, plus one.
    pub fn registers(&self) -> u32 {
        (self.words.len() / self.words_per_register) as u32
    }

    #[inline]
    fn row(&self, register: u32) -> Option<&[u64]> {
        self.words.get(register as usize * self.words_per_register..)?.get(..self.words_per_register)
    }

    #[inline]
    pub fn is_free(&self, register: u32, range: Range) -> bool {
        self.row(register).is_none_or(|row| masks(range).all(|(word, mask)| row[word] & mask == 0))
    }

    pub fn take(&mut self, first: u32, pieces: &[Piece]) {
        for piece in pieces {
            let row = (first + piece.column) as usize * self.words_per_register;
            if self.words.len() <= row {
                self.words.resize(row + self.words_per_register, 0);
            }
            masks(piece.range).for_each(|(word, mask)| self.words[row + word] |= mask);
        }
    }

    /// The first stretch in which a register is free, at or after `from`. The last ends at [`Point::MAX`].
    pub fn gap(&self, register: u32, from: Point) -> Range {
        let row = self.row(register).unwrap_or_default();
        let next = |from: Point, flip: u64| {
            let first = from as usize / 64;
            (first..row.len()).find_map(|index| {
                let word = (row[index] ^ flip) & if index == first { !0 << (from % 64) } else { !0 };
                (word != 0).then(|| 64 * index as Point + word.trailing_zeros())
            })
        };
        let start = next(from, !0).unwrap_or(from);
        Range { start, end: next(start, 0).unwrap_or(Point::MAX) }
    }
}
