//! Live ranges over the layout order.
//!
//! A block has one point for its parameters, two for each instruction (reading, then writing) and one for its
//! terminator. A variable is never live before the block that defines it: the wave can skip that block and still
//! reach a use, but then no lane is there to need the value.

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
}

/// A use outside the defining block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RemoteUse {
    var: u32,
    point: Point,
    block: Block,
}

impl Liveness {
    pub fn new(function: &Function, file: File) -> Self {
        let mut block_starts = vec![0];
        let mut local = vec![Range::default(); function.var_count(file)];
        let mut remote = Vec::new();
        let mut point = 0;
        for (block, data) in &function.blocks {
            let start = point;
            let mut read = |local: &mut [Range], var: Var, point: Point| {
                let range = &mut local[var.index()];
                if range.end > start {
                    range.end = point + 1;
                } else {
                    remote.push(RemoteUse { var: var.index() as u32, point, block });
                }
            };
            data.params.iter().filter(|var| var.file() == file).for_each(|var| local[var.index()] = Range::at(point));
            point += 1;
            for inst in &data.insts {
                function.visit_vars(file, inst.sources(), |var| read(&mut local, var, point));
                let written = Range { start: point + u32::from(!inst.clobbers_early), end: point + 2 };
                function.visit_vars(file, inst.results(), |var| local[var.index()] = written);
                point += 2;
            }
            function.visit_vars(file, &data.args, |var| read(&mut local, var, point));
            point += 1;
            block_starts.push(point);
        }
        remote.sort_unstable();
        let mut liveness = Self { block_starts, ranges: Vec::with_capacity(local.len()), first_range: vec![0] };
        liveness.extend_to_uses(function, &local, &remote);
        liveness
    }

    /// Walks back from each variable's remote uses to its definition.
    fn extend_to_uses(&mut self, function: &Function, local: &[Range], mut remote: &[RemoteUse]) {
        let predecessors = function.predecessors();
        // For the variable at hand: where it dies in each block, and the blocks in which it lives.
        let mut ends = vec![0; function.blocks.len()];
        let mut blocks: Vec<Block> = Vec::new();
        for (var, &defined) in local.iter().enumerate() {
            let (uses, rest) = remote.split_at(remote.iter().take_while(|found| found.var as usize == var).count());
            remote = rest;
            if !uses.is_empty() {
                let home = self.block_at(defined.start);
                let mut reach = |blocks: &mut Vec<Block>, block: Block, end: Point| {
                    if std::mem::replace(&mut ends[block.index()], end) == 0 {
                        blocks.push(block);
                    }
                };
                reach(&mut blocks, home, defined.end);
                uses.iter().for_each(|found| reach(&mut blocks, found.block, found.point + 1));
                let mut next = 1;
                while let Some(&block) = blocks.get(next) {
                    next += 1;
                    for &before in predecessors[block].iter().filter(|&&before| before >= home) {
                        reach(&mut blocks, before, self.block_end(before));
                    }
                }
                let span = home.index()..=blocks.iter().max().map_or(0, |last| last.index());
                if span.size_hint().0 <= 4 * blocks.len() {
                    blocks.clear();
                    blocks.extend(span.filter(|&block| ends[block] > 0).map(Block::new));
                } else {
                    blocks.sort_unstable();
                }
                for block in blocks.drain(..) {
                    let (start, end) = (self.block_start(block), std::mem::take(&mut ends[block.index()]));
                    match self.ranges.last_mut() {
                        Some(last) if block != home && last.end == start => last.end = end,
                        _ => self.ranges.push(Range { start: start.max(defined.start), end }),
                    }
                }
            } else if defined.end > 0 {
                self.ranges.push(defined);
            }
            self.first_range.push(self.ranges.len() as u32);
        }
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

    /// How many variables live at each point.
    pub fn counts(&self) -> Vec<u32> {
        coverage(self.point_count(), self.ranges.iter().copied())
    }

    pub fn peak(&self) -> u32 {
        self.counts().into_iter().max().unwrap_or(0)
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
