//! The live range of each variable, as a list of intervals over the layout order.
//!
//! `local` scans the instructions once, which settles the variables that stay within their block. `global` carries the
//! others through the graph.
//!
//! Assumes SSA form, with definitions before their uses in the layout and each loop a run of blocks. A variable is
//! never live before the block that defines it: the wave can skip that block and still reach a use, but then no lane is
//! there to need the value.

mod global;
mod local;

use cranelift_entity::EntityRef;
use wavelift_mir::{Block, File, Function, Var};

use self::local::LocalLiveness;
pub use self::local::{LiveInterval, ValueId};
use crate::points::{Interval, Point, Points, coverage};

/// The intervals of the variables that `value_of` numbers, which it must do below `value_count`.
///
/// Those of one value are in rising order, but may have those of others between them.
pub fn live_intervals(
    function: &Function,
    points: &Points,
    value_count: usize,
    value_of: impl Fn(Var) -> Option<ValueId>,
) -> Vec<LiveInterval> {
    let local = LocalLiveness::new(function, points, value_count, value_of);
    let mut intervals = if local.remote_uses.is_empty() {
        Vec::with_capacity(value_count)
    } else {
        global::live_intervals(function, points, &local)
    };
    for (value, summary) in &local.values {
        if summary.is_defined() && !summary.is_global() {
            intervals.push(LiveInterval { value, interval: summary.in_home });
        }
    }
    intervals
}

/// The live ranges of one file's variables.
pub struct Liveness {
    pub points: Points,
    file: File,
    /// Each variable's intervals in rising order, the variables back to back.
    intervals: Vec<Interval>,
    /// Where each variable's intervals start in that list, and then its length.
    bounds: Vec<u32>,
    /// By point.
    pressure: Vec<u32>,
    peak: u32,
}

impl Liveness {
    pub fn new(function: &Function, file: File) -> Self {
        let points = Points::new(function);
        let var_count = function.var_count(file);
        let value_of = |var: Var| (var.file() == file).then(|| ValueId::new(var.index()));
        let unsorted = live_intervals(function, &points, var_count, value_of);

        // A stable counting sort by variable.
        let mut bounds = vec![0; var_count + 1];
        for live in &unsorted {
            bounds[live.value.index()] += 1;
        }
        for index in 1..bounds.len() {
            bounds[index] += bounds[index - 1];
        }
        let mut intervals = vec![Interval::default(); unsorted.len()];
        for live in unsorted.iter().rev() {
            let bound = &mut bounds[live.value.index()];
            *bound -= 1;
            intervals[*bound as usize] = live.interval;
        }

        let pressure = coverage(points.count(), intervals.iter().copied());
        let peak = pressure.iter().copied().fold(0, u32::max);
        Self { points, file, intervals, bounds, pressure, peak }
    }

    pub fn var_count(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Every variable of the file, including those that the code does not mention.
    pub fn vars(&self) -> impl Iterator<Item = Var> + use<> {
        let file = self.file;
        (0..self.var_count()).map(move |index| Var::new(file, index))
    }

    /// A variable's live range. It starts at the definition, and is empty if there is none.
    #[inline]
    pub fn range(&self, var: Var) -> &[Interval] {
        let start = self.bounds[var.index()] as usize;
        let end = self.bounds[var.index() + 1] as usize;
        &self.intervals[start..end]
    }

    /// Where a variable that the code mentions is defined.
    #[inline]
    pub fn definition(&self, var: Var) -> Point {
        self.range(var)[0].start
    }

    /// The blocks that a variable is live into, in layout order. Its own is not among them.
    pub fn live_in_blocks(&self, var: Var) -> impl Iterator<Item = Block> {
        self.range(var).iter().enumerate().flat_map(|(index, interval)| {
            // The first interval starts at the definition, and each other at the start of a block.
            let first = self.points.block_at(interval.start).index() + usize::from(index == 0);
            let last = self.points.block_at(interval.last()).index();
            (first..last + 1).map(Block::new)
        })
    }

    /// Whether one of a variable's intervals ends just before this point.
    #[inline]
    pub fn dies_before(&self, var: Var, point: Point) -> bool {
        self.range(var).binary_search_by_key(&point, |interval| interval.end).is_ok()
    }

    /// The interval of a variable's live range that has this point.
    #[inline]
    pub fn interval_at(&self, var: Var, point: Point) -> Interval {
        match self.range(var) {
            [only] => *only,
            range => range[range.partition_point(|interval| interval.end <= point)],
        }
    }

    pub fn is_live_at(&self, var: Var, point: Point) -> bool {
        self.range(var).iter().any(|interval| interval.contains(point))
    }

    pub fn pressure_at(&self, point: Point) -> u32 {
        self.pressure[point.index()]
    }

    /// The highest pressure.
    pub fn peak(&self) -> u32 {
        self.peak
    }

    /// The first point with the highest pressure.
    pub fn peak_point(&self) -> Point {
        Point(self.pressure.iter().position(|&pressure| pressure == self.peak).unwrap_or(0) as u32)
    }
}
