//! One scan of the instructions, which finds each value's interval in its own block and lists its uses elsewhere.

use cranelift_entity::{PrimaryMap, entity_impl};
use wavelift_mir::{Arg, Block, Function, Var};

use crate::points::{Interval, Point, Points};

/// A variable, in a dense numbering that may cover more than one file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ValueId(u32);
entity_impl!(ValueId);

/// One interval of a value's live range.
#[derive(Clone, Copy)]
pub struct LiveInterval {
    pub value: ValueId,
    pub interval: Interval,
}

/// What the scan finds out about a value.
#[derive(Clone, Copy)]
pub struct Summary {
    /// The block that defines it.
    pub home: Block,
    /// From its definition to its last use in that block.
    pub in_home: Interval,
    /// The last block that mentions it.
    pub last_block: Block,
}

impl Summary {
    #[inline]
    fn defined(home: Block, in_home: Interval) -> Self {
        Self { home, in_home, last_block: home }
    }

    #[inline]
    pub fn is_defined(&self) -> bool {
        self.in_home.end > Point::FIRST
    }

    /// Whether another block than its own uses it.
    #[inline]
    pub fn is_global(&self) -> bool {
        self.last_block > self.home
    }
}

/// A use outside the defining block.
#[derive(Clone, Copy)]
pub struct RemoteUse {
    pub value: ValueId,
    pub block: Block,
    pub point: Point,
}

pub struct LocalLiveness {
    pub values: PrimaryMap<ValueId, Summary>,
    /// In program order.
    pub remote_uses: Vec<RemoteUse>,
}

impl LocalLiveness {
    /// Leaves out the variables for which `value_of` gives nothing.
    pub fn new(
        function: &Function,
        points: &Points,
        value_count: usize,
        value_of: impl Fn(Var) -> Option<ValueId>,
    ) -> Self {
        // A value that is used but never defined, such as a preload, lives from the function's start.
        let unseen = Summary::defined(Block::ENTRY, Interval::default());
        let mut this = Self { values: vec![unseen; value_count].into(), remote_uses: Vec::with_capacity(value_count) };
        for (block, data) in &function.blocks {
            for value in data.params.iter().filter_map(|&param| value_of(param)) {
                this.values[value] = Summary::defined(block, Interval::at(points.block_start(block)));
            }
            let mut reading = points.reading(block, 0);
            for inst in &data.insts {
                visit_values(function, inst.sources(), &value_of, |value| this.note_use(value, block, reading));
                // An early clobber is live while the sources are read, and so shares no register with them.
                let start = if inst.clobbers_early { reading } else { reading.writing() };
                let result = Summary::defined(block, Interval { start, end: reading + Point::PER_INST });
                visit_values(function, inst.results(), &value_of, |value| this.values[value] = result);
                reading = reading + Point::PER_INST;
            }
            let terminator = points.terminator(block);
            visit_values(function, &data.args, &value_of, |value| this.note_use(value, block, terminator));
        }
        this
    }

    #[inline]
    fn note_use(&mut self, value: ValueId, block: Block, point: Point) {
        let summary = &mut self.values[value];
        if summary.home == block {
            summary.in_home.end = point + 1;
        } else {
            summary.last_block = block;
            self.remote_uses.push(RemoteUse { value, block, point });
        }
    }
}

#[inline]
fn visit_values(
    function: &Function,
    args: &[Arg],
    value_of: impl Fn(Var) -> Option<ValueId>,
    mut visit: impl FnMut(ValueId),
) {
    for arg in args {
        // The dwords of an operand are all of one file, so the first that has no number ends it.
        for value in function.vars(arg).iter().map_while(|&var| value_of(var)) {
            visit(value);
        }
    }
}
