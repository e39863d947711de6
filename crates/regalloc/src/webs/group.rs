//! When each register of a growing web is taken.

use smallvec::{SmallVec, smallvec};

use super::Node;
use crate::liveness::Range;
use crate::problem::Alignment;

/// Disjoint ranges in rising order.
pub type Column = SmallVec<[Range; 2]>;

pub fn is_free(column: &[Range], range: Range) -> bool {
    column.get(column.partition_point(|taken| taken.end <= range.start)).is_none_or(|next| next.start >= range.end)
}

pub fn occupy(column: &mut Column, range: Range) {
    let at = column.partition_point(|taken| taken.end <= range.start);
    let joins_next = column.get(at).is_some_and(|next| next.start == range.end);
    match (at > 0 && column[at - 1].end == range.start, joins_next) {
        (true, true) => column[at - 1].end = column.remove(at).end,
        (true, false) => column[at - 1].end = range.end,
        (false, true) => column[at].start = range.start,
        (false, false) => column.insert(at, range),
    }
}

pub fn occupy_all(column: &mut Column, ranges: &[Range]) {
    if ranges.len() <= 8 {
        return ranges.iter().for_each(|&range| occupy(column, range));
    }
    column.extend_from_slice(ranges);
    // The sort finds the two runs and merges them.
    column.sort_by_key(|range| range.start);
    column.dedup_by(|next, earlier| {
        let touches = earlier.end == next.start;
        earlier.end = if touches { next.end } else { earlier.end };
        touches
    });
}

/// A web that is still growing. One that was joined into another is left empty.
pub struct Group {
    pub members: SmallVec<[Node; 4]>,
    pub columns: SmallVec<[Column; 2]>,
    pub alignment: Alignment,
}

impl Group {
    pub fn empty(width: usize, alignment: Alignment) -> Self {
        Self { members: SmallVec::new(), columns: smallvec![Column::new(); width], alignment }
    }

    pub fn is_free(&self, column: i32, range: Range) -> bool {
        self.columns.get(column as usize).is_none_or(|taken| is_free(taken, range))
    }
}
