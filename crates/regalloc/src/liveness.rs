//! Live ranges over the layout order.
//!
//! A block has one point for its parameters, two for each instruction (reading, then writing) and one for its
//! terminator. A variable is never live before the block that defines it: the wave can skip that block and still
//! reach a use, but then no lane is there to need the value.

mod spread;

use cranelift_entity::EntityRef;
use wavelift_mir::{Block, File, Function, Var};

pub type Point = u32;

/// The points from `start` up to but excluding `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Range {
    pub start: Point,
    pub end: Point,
}

impl Range {
    pub fn at(point: Point) -> Self {
        Self { start: point, end: point + 1 }
    }

    pub fn contains(self, point: Point) -> bool {
        (self.start..self.end).contains(&point)
    }
}

pub struct Liveness {
    /// The first point of each block, and the end of the last.
    block_starts: Vec<Point>,
    /// Each variable's ranges in rising order, the variables back to back.
    ranges: Vec<Range>,
    first_range: Vec<u32>,
    /// How many variables live at each point.
    counts: Vec<u32>,
    peak: u32,
}

/// What one pass over the instructions tells of a variable.
#[derive(Clone, Copy, Default)]
struct Life {
    /// From its definition to its last use in that block.
    range: Range,
    home: u32,
    /// The last other block that uses it, or 0.
    last_block: u32,
}

impl Life {
    fn is_remote(&self) -> bool {
        self.last_block > self.home
    }
}

/// A use outside the defining block.
#[derive(Clone, Copy)]
struct RemoteUse {
    var: u32,
    point: Point,
    block: u32,
}

/// The first point of each block and the end of the last, and each range with the `number` of its variable. Variables
/// that get no number are left out, and the numbers are below `count`.
pub fn find(
    function: &Function,
    count: usize,
    number: impl Fn(Var) -> Option<usize>,
) -> (Vec<Point>, Vec<(u32, Range)>) {
    let mut block_starts = Vec::with_capacity(function.blocks.len() + 1);
    let mut lives = vec![Life::default(); count];
    let mut remote = Vec::with_capacity(count);
    let mut point = 0;
    for (block, data) in (0..).zip(function.blocks.values()) {
        block_starts.push(point);
        let numbers = |arg| function.vars(arg).iter().map_while(|&var| number(var));
        let mut read = |lives: &mut [Life], arg, point: Point| {
            for var in numbers(arg) {
                let life = &mut lives[var];
                if life.home == block {
                    life.range.end = point + 1;
                } else {
                    life.last_block = block;
                    remote.push(RemoteUse { var: var as u32, point, block });
                }
            }
        };
        let born = |range| Life { range, home: block, last_block: 0 };
        data.params.iter().filter_map(|&var| number(var)).for_each(|var| lives[var] = born(Range::at(point)));
        point += 1;
        for inst in &data.insts {
            inst.sources().iter().for_each(|arg| read(&mut lives, arg, point));
            let written = Range { start: point + u32::from(!inst.clobbers_early), end: point + 2 };
            inst.results().iter().for_each(|arg| numbers(arg).for_each(|var| lives[var] = born(written)));
            point += 2;
        }
        data.args.iter().for_each(|arg| read(&mut lives, arg, point));
        point += 1;
    }
    block_starts.push(point);
    let mut found = if remote.is_empty() {
        Vec::with_capacity(count)
    } else {
        spread::spread(function, &block_starts, &lives, &remote)
    };
    let local = (0..).zip(&lives).filter(|(_, life)| !life.is_remote() && life.range.end > 0);
    found.extend(local.map(|(var, life)| (var, life.range)));
    (block_starts, found)
}

impl Liveness {
    pub fn new(function: &Function, file: File) -> Self {
        let count = function.var_count(file);
        let (block_starts, found) = find(function, count, |var| (var.file() == file).then(|| var.index()));
        Self::sorted(block_starts, count, &found)
    }

    /// Puts the ranges in the order of their variables.
    fn sorted(block_starts: Vec<Point>, var_count: usize, found: &[(u32, Range)]) -> Self {
        let mut first_range = vec![0; var_count + 1];
        found.iter().for_each(|&(var, _)| first_range[var as usize] += 1);
        (1..first_range.len()).for_each(|var| first_range[var] += first_range[var - 1]);
        let mut ranges = vec![Range::default(); found.len()];
        for &(var, range) in found.iter().rev() {
            first_range[var as usize] -= 1;
            ranges[first_range[var as usize] as usize] = range;
        }
        let counts = coverage(block_starts[block_starts.len() - 1] as usize, ranges.iter().copied());
        Self { peak: counts.iter().copied().fold(0, u32::max), block_starts, ranges, first_range, counts }
    }

    pub fn var_count(&self) -> usize {
        self.first_range.len() - 1
    }

    /// The ranges of the variable with this index. The first starts at its definition; there is none if it has none.
    #[inline]
    pub fn ranges(&self, var: usize) -> &[Range] {
        &self.ranges[self.first_range[var] as usize..self.first_range[var + 1] as usize]
    }

    #[inline]
    pub fn block_start(&self, block: Block) -> Point {
        self.block_starts[block.index()]
    }

    #[inline]
    pub fn block_end(&self, block: Block) -> Point {
        self.block_starts[block.index() + 1]
    }

    /// The point at which an instruction of a block reads.
    #[inline]
    pub fn reading(&self, block: Block, inst: usize) -> Point {
        self.block_start(block) + 1 + 2 * inst as Point
    }

    pub fn block_at(&self, point: Point) -> Block {
        Block::new(self.block_starts.partition_point(|&start| start <= point) - 1)
    }

    pub fn point_count(&self) -> usize {
        self.block_starts.last().map_or(0, |&end| end as usize)
    }

    pub fn counts(&self) -> &[u32] {
        &self.counts
    }

    pub fn peak(&self) -> u32 {
        self.peak
    }
}

/// How many ranges cover each point.
pub fn coverage(point_count: usize, ranges: impl Iterator<Item = Range>) -> Vec<u32> {
    let mut counts = vec![0u32; point_count + 1];
    for range in ranges {
        counts[range.start as usize] = counts[range.start as usize].wrapping_add(1);
        counts[range.end as usize] = counts[range.end as usize].wrapping_sub(1);
    }
    (1..counts.len()).for_each(|point| counts[point] = counts[point].wrapping_add(counts[point - 1]));
    counts
}
