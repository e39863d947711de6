//! Which registers are taken at which points.

use crate::liveness::{Point, Range};
use crate::problem::{Piece, Problem};

/// For each register, one bit for each point at which it is taken.
pub struct Occupancy {
    words_per_register: usize,
    rows: Vec<Vec<u64>>,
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
        Self { words_per_register: problem.point_count / 64 + 1, rows: Vec::new() }
    }

    pub fn of(problem: &Problem, firsts: &[u32]) -> Self {
        let mut occupancy = Self::empty(problem);
        firsts.iter().enumerate().for_each(|(web, &first)| occupancy.take(first, problem.pieces(web)));
        occupancy
    }

    /// The highest register that is ever taken, plus one.
    pub fn registers(&self) -> u32 {
        self.rows.len() as u32
    }

    #[inline]
    pub fn is_free(&self, register: u32, range: Range) -> bool {
        self.rows.get(register as usize).is_none_or(|row| masks(range).all(|(word, mask)| row[word] & mask == 0))
    }

    pub fn take(&mut self, first: u32, pieces: &[Piece]) {
        for piece in pieces {
            let register = (first + piece.column) as usize;
            while self.rows.len() <= register {
                self.rows.push(vec![0; self.words_per_register]);
            }
            let row = &mut self.rows[register];
            masks(piece.range).for_each(|(word, mask)| row[word] |= mask);
        }
    }

    /// The first stretch in which a register is free, at or after `from`. The last ends at [`Point::MAX`].
    pub fn gap(&self, register: u32, from: Point) -> Range {
        let row = self.rows.get(register as usize).map_or(&[][..], Vec::as_slice);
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
