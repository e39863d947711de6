//! Program points, which number a function in layout order, and intervals of them.
//!
//! A block has one point for its parameters, two for each instruction (reading, then writing) and one for its
//! terminator. So a result can take the register of a source that dies at the same instruction.

use std::ops::{Add, Sub};

use cranelift_entity::EntityRef;
use wavelift_mir::{Block, Function};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(pub u32);

impl Point {
    pub const FIRST: Self = Self(0);
    /// After every point of every function.
    pub const MAX: Self = Self(u32::MAX);
    pub const PER_INST: u32 = 2;

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The point at which the instruction that reads at this one writes.
    #[inline]
    pub fn writing(self) -> Self {
        self + 1
    }
}

impl Add<u32> for Point {
    type Output = Self;

    #[inline]
    fn add(self, points: u32) -> Self {
        Self(self.0 + points)
    }
}

impl Sub for Point {
    type Output = u32;

    #[inline]
    fn sub(self, earlier: Self) -> u32 {
        self.0 - earlier.0
    }
}

/// The points from `start` up to but excluding `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Interval {
    pub start: Point,
    pub end: Point,
}

impl Interval {
    #[inline]
    pub fn at(point: Point) -> Self {
        Self { start: point, end: point + 1 }
    }

    #[inline]
    pub fn length(self) -> u32 {
        self.end - self.start
    }

    /// The last point of an interval that is not empty.
    #[inline]
    pub fn last(self) -> Point {
        Point(self.end.0 - 1)
    }

    #[inline]
    pub fn contains(self, point: Point) -> bool {
        self.start <= point && point < self.end
    }
}

/// The points of one function.
pub struct Points {
    /// The first point of each block, and then the end of the last.
    block_starts: Vec<Point>,
}

impl Points {
    pub fn new(function: &Function) -> Self {
        let mut block_starts = Vec::with_capacity(function.blocks.len() + 1);
        let mut next = Point::FIRST;
        for data in function.blocks.values() {
            block_starts.push(next);
            next = next + 1 + Point::PER_INST * data.insts.len() as u32 + 1;
        }
        block_starts.push(next);
        Self { block_starts }
    }

    pub fn count(&self) -> usize {
        self.block_starts[self.block_starts.len() - 1].index()
    }

    /// The point at which a block's parameters are defined.
    #[inline]
    pub fn block_start(&self, block: Block) -> Point {
        self.block_starts[block.index()]
    }

    /// The point after a block's last.
    #[inline]
    pub fn block_end(&self, block: Block) -> Point {
        self.block_starts[block.index() + 1]
    }

    /// The point at which a block's arguments are read.
    #[inline]
    pub fn terminator(&self, block: Block) -> Point {
        Point(self.block_end(block).0 - 1)
    }

    /// The point at which the instruction with this index in a block reads.
    #[inline]
    pub fn reading(&self, block: Block, inst: usize) -> Point {
        self.block_start(block) + 1 + Point::PER_INST * inst as u32
    }

    pub fn block_at(&self, point: Point) -> Block {
        Block::new(self.block_starts.partition_point(|&start| start <= point) - 1)
    }

    /// The index in its block of the instruction at a point. A terminator comes after the last; parameters have none.
    pub fn inst_at(&self, point: Point) -> Option<usize> {
        self.inst_in(self.block_at(point), point)
    }

    /// The same, for a point whose block is known.
    #[inline]
    pub fn inst_in(&self, block: Block, point: Point) -> Option<usize> {
        let offset = point - self.block_start(block);
        offset.checked_sub(1).map(|offset| (offset / Point::PER_INST) as usize)
    }
}

/// How many of the intervals cover each point, by the point's index.
pub fn coverage(point_count: usize, intervals: impl Iterator<Item = Interval>) -> Vec<u32> {
    // First the change at each point, which wraps round if it is negative, and then the running sum.
    let mut counts = vec![0u32; point_count + 1];
    for Interval { start, end } in intervals {
        counts[start.index()] = counts[start.index()].wrapping_add(1);
        counts[end.index()] = counts[end.index()].wrapping_sub(1);
    }
    let mut sum = 0u32;
    for count in &mut counts {
        sum = sum.wrapping_add(*count);
        *count = sum;
    }
    counts
}

/// The most intervals that cover one point.
pub fn peak_coverage(point_count: usize, intervals: impl Iterator<Item = Interval>) -> u32 {
    coverage(point_count, intervals).into_iter().fold(0, u32::max)
}
