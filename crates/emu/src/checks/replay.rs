//! The rule for runs of memory instructions under XNACK, where a page fault makes the whole run execute again.
//!
//! This checks the rule as LLVM keeps it: only once the run holds a load, and only a few instructions back.

use crate::fault::Cause;
use crate::program::Decoded;

pub(super) const LOOK_BACK: usize = 5;

/// Checks a scalar or vector memory instruction against the `earlier` ones, newest first.
pub(crate) fn check_replay<'a>(
    next: &Decoded,
    earlier: impl Iterator<Item = &'a Decoded> + Clone,
) -> Result<(), Cause> {
    let run = earlier.take(LOOK_BACK).take_while(|inst| inst.unit == next.unit);
    if run.clone().all(|inst| inst.loaded.is_none()) {
        return Ok(());
    }
    if next.inst.writes_memory() {
        return Err(Cause::ReplayAfterStore);
    }
    let mut reads = next.reads;
    let mut writes = next.writes;
    for inst in run {
        reads = reads.union(&inst.reads);
        writes = writes.union(&inst.writes);
    }
    reads.first_common(&writes).map_or(Ok(()), |register| Err(Cause::ReplayClobbersOperand { register }))
}
