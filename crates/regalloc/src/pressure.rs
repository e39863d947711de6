//! How many SGPRs and VGPRs are live at each point, for passes that must stay within a budget.

use cranelift_entity::EntityRef;
use wavelift_mir::{Block, File, Function, Var};

use crate::liveness::{LiveInterval, ValueId, live_intervals};
use crate::points::Points;

/// A count for SGPRs and one for VGPRs, indexed by [`File`].
type ByFile = [u32; 2];

pub struct Pressure {
    points: Points,
    /// By point.
    counts: Vec<ByFile>,
    peaks: ByFile,
}

impl Pressure {
    /// Assumes that nothing is spilled yet.
    pub fn new(function: &Function) -> Self {
        // One analysis serves both files, with the VGPRs numbered after the SGPRs.
        let scalar_count = function.var_count(File::Scalar);
        let value_count = scalar_count + function.var_count(File::Vector);
        let value_of = |var: Var| {
            let first = if var.file() == File::Scalar { 0 } else { scalar_count };
            Some(ValueId::new(first + var.index()))
        };
        let points = Points::new(function);

        // First the change at each point, which wraps round if it is negative, and then the running sum.
        let mut counts = vec![ByFile::default(); points.count() + 1];
        for LiveInterval { value, interval } in live_intervals(function, &points, value_count, value_of) {
            let file = if value.index() < scalar_count { File::Scalar } else { File::Vector };
            let at_start = &mut counts[interval.start.index()][file as usize];
            *at_start = at_start.wrapping_add(1);
            let at_end = &mut counts[interval.end.index()][file as usize];
            *at_end = at_end.wrapping_sub(1);
        }
        let mut live = ByFile::default();
        let mut peaks = ByFile::default();
        for count in &mut counts {
            for file in [File::Scalar as usize, File::Vector as usize] {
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
