//! Which lane holds each element of a matrix, and where in that lane's registers.

use crate::{Element, Factor, Matrix, MatrixKind};

/// Only processors with waves of this size have a matrix core.
const LANES: usize = 64;

/// A lane's registers are a list of items of the element's width, from the lowest bit of the first register up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub lane: usize,
    pub item: usize,
}

impl Matrix {
    /// How many consecutive values of `k` share a scale.
    pub const SCALE_BLOCK: usize = 32;

    /// The values of `k` that are stored. Those of a sparse A are half of them, in pairs.
    pub const fn stored_depth(self, factor: Factor) -> usize {
        match (self.kind, factor) {
            (MatrixKind::Sparse, Factor::A) => self.k as usize / 2,
            _ => self.k as usize,
        }
    }

    /// The rows of A, or the columns of B.
    pub const fn lines(self, factor: Factor) -> usize {
        match factor {
            Factor::A => self.m as usize,
            Factor::B => self.n as usize,
        }
    }

    /// The elements of a factor that each lane holds.
    pub const fn factor_items(self, factor: Factor) -> usize {
        self.blocks as usize * self.lines(factor) * self.stored_depth(factor) / LANES
    }

    /// The elements of D that each lane holds.
    pub const fn result_items(self) -> usize {
        self.blocks as usize * self.m as usize * self.n as usize / LANES
    }

    /// Element `k` of a row of A or of a column of B, with `k` below [`Matrix::stored_depth`].
    ///
    /// Lanes count through the lines, then the blocks, then runs of `k`. Eight registers are filled as two fours.
    pub const fn factor_place(self, factor: Factor, block: usize, line: usize, k: usize) -> Place {
        let lines = self.lines(factor);
        let all_lines = lines * self.blocks as usize;
        let runs_across_lanes = LANES / all_lines;
        let runs_in_lane = if self.factor_dwords(factor) == 8 { 2 } else { 1 };
        let run_length = self.factor_items(factor) / runs_in_lane;
        let run = k / run_length;
        Place {
            lane: line + lines * block + all_lines * (run % runs_across_lanes),
            item: k % run_length + run_length * (run / runs_across_lanes),
        }
    }

    /// An element of C or D. A lane holds runs of four rows of one column, or single rows of f64.
    pub const fn result_place(self, block: usize, row: usize, column: usize) -> Place {
        let rows = self.m as usize;
        let columns = self.n as usize;
        let (run_length, run) = match self.a {
            Element::F64 => (1, row * self.blocks as usize + block),
            _ => (4, (block * rows + row) / 4),
        };
        let runs_across_lanes = LANES / columns;
        Place {
            lane: column + columns * (run % runs_across_lanes),
            item: row % run_length + run_length * (run / runs_across_lanes),
        }
    }

    /// The lane with the scale for element `k` of a row of A or of a column of B.
    pub const fn scale_lane(self, factor: Factor, line: usize, k: usize) -> usize {
        line + self.lines(factor) * (k / Self::SCALE_BLOCK)
    }
}
