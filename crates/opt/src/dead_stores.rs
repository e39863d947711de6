//! Removes a store whose bytes a later one in its block overwrites, with nothing between that may read them.
//!
//! Assumes no pending replacements. May leave dead code.

use smallvec::SmallVec;
use wavelift_lir::Function;

use crate::alias::{Location, Touch};

/// How many later stores are kept in mind.
const MOST_STORES: usize = 32;

pub fn remove_dead_stores(function: &mut Function) {
    let mut overwritten = SmallVec::<[Location; MOST_STORES]>::new();
    for block in function.blocks.keys() {
        overwritten.clear();
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.reverse();
        insts.retain(|&inst| {
            match Touch::of(function, inst) {
                Touch::Writes(location) if overwritten.iter().any(|later| covers(later, &location)) => return false,
                Touch::Writes(location) if location.is_simple() => {
                    if overwritten.len() == MOST_STORES {
                        overwritten.drain(..MOST_STORES / 2);
                    }
                    overwritten.push(location);
                }
                Touch::Reads(location) => overwritten.retain(|later| !later.may_overlap(&location)),
                Touch::AllOf(_) | Touch::Anything => overwritten.clear(),
                Touch::Writes(_) | Touch::Nothing => {}
            }
            true
        });
        insts.reverse();
        function.blocks[block].insts = insts;
    }
}

#[inline]
fn covers(later: &Location, earlier: &Location) -> bool {
    let start = i64::from(earlier.access.offset) - i64::from(later.access.offset);
    later.base == earlier.base
        && later.access.space == earlier.access.space
        && earlier.is_simple()
        && (0..=i64::from(later.access.bytes) - i64::from(earlier.access.bytes)).contains(&start)
}
