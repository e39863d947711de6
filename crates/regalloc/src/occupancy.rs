//! Which registers are taken at which points, as a bit matrix.

use cranelift_entity::EntityRef;

use crate::index::{RegNumber, VarMap};
use crate::liveness::Liveness;
use crate::points::{Interval, Point};
use crate::problem::{Problem, Segment, Solution};

const WORD_BITS: u32 = u64::BITS;

/// A row for each register, with a bit for each point at which it is taken.
pub struct Occupancy {
    words_per_row: usize,
    /// One row after another, up to that of the highest register taken.
    words: Vec<u64>,
}

/// The bits that an interval has in one word of a row.
struct WordMask {
    word: usize,
    mask: u64,
}

#[inline]
fn word_masks(interval: Interval) -> impl Iterator<Item = WordMask> {
    let Point(first_point) = interval.start;
    let Point(last_point) = interval.last();
    let first_word = first_point / WORD_BITS;
    let last_word = last_point / WORD_BITS;
    (first_word..last_word + 1).map(move |word| {
        let from_start = if word == first_word { u64::MAX << (first_point % WORD_BITS) } else { u64::MAX };
        let to_end = if word == last_word { u64::MAX >> (WORD_BITS - 1 - last_point % WORD_BITS) } else { u64::MAX };
        WordMask { word: word as usize, mask: from_start & to_end }
    })
}

/// The first point at or after `from` whose bit in the row has this value.
#[inline]
fn find_bit(row: &[u64], from: Point, value: bool) -> Option<Point> {
    let first_word = (from.0 / WORD_BITS) as usize;
    (first_word..row.len()).find_map(|index| {
        let mut matches = if value { row[index] } else { !row[index] };
        if index == first_word {
            matches &= u64::MAX << (from.0 % WORD_BITS);
        }
        (matches != 0).then(|| Point(WORD_BITS * index as u32 + matches.trailing_zeros()))
    })
}

impl Occupancy {
    pub fn empty(problem: &Problem) -> Self {
        Self::with_size(problem.point_count, problem.peak)
    }

    fn with_size(point_count: usize, peak: u32) -> Self {
        // A row includes the point past the last, which is always free.
        let words_per_row = point_count / WORD_BITS as usize + 1;
        let likely_rows = peak as usize + 4;
        Self { words_per_row, words: Vec::with_capacity(words_per_row * likely_rows) }
    }

    pub fn of(problem: &Problem, solution: &Solution) -> Self {
        let mut occupancy = Self::empty(problem);
        for (web, &first) in solution {
            occupancy.take(first, problem.segments(web));
        }
        occupancy
    }

    /// Of the variables that have a register.
    pub fn of_vars(liveness: &Liveness, registers: &VarMap<Option<RegNumber>>) -> Self {
        let mut occupancy = Self::with_size(liveness.points.count(), liveness.peak());
        for var in liveness.vars() {
            let Some(register) = registers[var] else { continue };
            for &interval in liveness.range(var) {
                occupancy.take(register, &[Segment { offset: 0, interval }]);
            }
        }
        occupancy
    }

    /// The highest register that is ever taken, plus one.
    pub fn extent(&self) -> u32 {
        (self.words.len() / self.words_per_row) as u32
    }

    /// Nothing for a register above the highest that is taken.
    #[inline]
    fn row(&self, register: RegNumber) -> Option<&[u64]> {
        self.words.get(register.index() * self.words_per_row..)?.get(..self.words_per_row)
    }

    #[inline]
    pub fn is_free(&self, register: RegNumber, interval: Interval) -> bool {
        self.row(register).is_none_or(|row| word_masks(interval).all(|WordMask { word, mask }| row[word] & mask == 0))
    }

    /// Whether a web could start at `first`.
    #[inline]
    pub fn has_room(&self, first: RegNumber, segments: &[Segment]) -> bool {
        segments.iter().all(|segment| self.is_free(first + segment.offset, segment.interval))
    }

    /// At how many points a web that starts at `first` would meet another, summed over its registers.
    pub fn overlap(&self, first: RegNumber, segments: &[Segment]) -> u32 {
        let overlap_of = |segment: &Segment| {
            let row = self.row(first + segment.offset)?;
            Some(
                word_masks(segment.interval)
                    .map(|WordMask { word, mask }| (row[word] & mask).count_ones())
                    .sum::<u32>(),
            )
        };
        segments.iter().filter_map(overlap_of).sum()
    }

    /// The registers below `count` that are free at both points.
    pub fn free_at(&self, count: u32, points: [Point; 2]) -> impl Iterator<Item = RegNumber> {
        let is_free = move |&number: &RegNumber| points.iter().all(|&point| self.is_free(number, Interval::at(point)));
        RegNumber::below(count).filter(is_free)
    }

    /// Marks the segments of a web that starts at `first`.
    pub fn take(&mut self, first: RegNumber, segments: &[Segment]) {
        for segment in segments {
            let row_start = (first + segment.offset).index() * self.words_per_row;
            if self.words.len() <= row_start {
                self.words.resize(row_start + self.words_per_row, 0);
            }
            for WordMask { word, mask } in word_masks(segment.interval) {
                self.words[row_start + word] |= mask;
            }
        }
    }

    /// The first interval in which a register is free, at or after `from`. The last ends at [`Point::MAX`].
    pub fn next_gap(&self, register: RegNumber, from: Point) -> Interval {
        let row = self.row(register).unwrap_or_default();
        let start = find_bit(row, from, false).unwrap_or(from);
        let end = find_bit(row, start, true).unwrap_or(Point::MAX);
        Interval { start, end }
    }
}
