//! How many SGPRs, VGPRs and AGPRs are live at each point, for passes that must stay within a budget.

use cranelift_entity::EntityRef;
use wavelift_mir::{Block, File, Function, Var};

use crate::liveness::{LiveInterval, ValueId, live_intervals};
use crate::points::Points;

/// A count for each of SGPRs, VGPRs and AGPRs, indexed by [`File`].
type ByFile = [u32; 3];

pub struct Pressure {
    points: Points,
    /// By point.
    counts: Vec<ByFile>,
    peaks: ByFile,
}

impl Pressure {
    /// Assumes that nothing is spilled yet.
    pub fn new(function: &Function) -> Self {
        // One analysis serves all files, with the variables of each numbered after those of the one before.
        let first_vgpr = function.var_count(File::Scalar);
        let first_agpr = first_vgpr + function.var_count(File::Vector);
        let value_count = first_agpr + function.var_count(File::Accumulator);
        let firsts = [0, first_vgpr, first_agpr];
        let value_of = |var: Var| Some(ValueId::new(firsts[var.file() as usize] + var.index()));
        let points = Points::new(function);

        // First the change at each point, which wraps round if it is negative, and then the running sum.
        let mut counts = vec![ByFile::default(); points.count() + 1];
        for LiveInterval { value, interval } in live_intervals(function, &points, value_count, value_of) {
            let file = usize::from(value.index() >= first_vgpr) + usize::from(value.index() >= first_agpr);
            let at_start = &mut counts[interval.start.index()][file];
            *at_start = at_start.wrapping_add(1);
            let at_end = &mut counts[interval.end.index()][file];
            *at_end = at_end.wrapping_sub(1);
        }
        let mut live = ByFile::default();
        let mut peaks = ByFile::default();
        for count in &mut counts {
            for file in 0..live.len() {
                live[file] = live[file].wrapping_add(count[file]);
                peaks[file] = peaks[file].max(live[file]);
            }
            *count = live;
        }
        Self { points, counts, peaks }
    }

    pub fn peaks(&self) -> ByFile {
        self.peaks
    }

    /// Just before an instruction of a block, or for the index past the last, before its terminator.
    #[inline]
    pub fn before(&self, block: Block, inst: usize) -> ByFile {
        self.counts[self.points.reading(block, inst).index() - 1]
    }
}
