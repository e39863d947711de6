//! Counts the wait states between a matrix instruction and the later uses of its registers.
//!
//! It asks for no more than LLVM leaves. So each use is held against only the latest matrix instruction that it shares
//! registers with, and the rows that only the manuals have are left out.

use wavelift_isa::{LONGEST_MATRIX_HAZARD, Processor};

use crate::fault::Cause;
use crate::program::{Decoded, Unit};

/// The matrix hazards that one wave is exposed to.
#[derive(Default)]
pub(crate) struct MatrixHazards {
    /// The wait states that are left until the latest matrix instruction is harmless.
    exposure: u8,
}

impl MatrixHazards {
    /// Checks the next instruction against the `earlier` ones, newest first.
    #[inline]
    pub(crate) fn step<'a>(
        &mut self,
        next: &Decoded,
        earlier: impl Iterator<Item = &'a Decoded> + Clone,
        processor: &Processor,
    ) -> Result<(), Cause> {
        if self.exposure > 0 {
            search(next, earlier, processor)?;
            self.exposure = self.exposure.saturating_sub(next.hazards.wait_states);
        }
        if next.unit == Unit::Matrix {
            self.exposure = LONGEST_MATRIX_HAZARD;
        }
        Ok(())
    }
}

#[inline(never)]
fn search<'a>(
    second: &Decoded,
    earlier: impl Iterator<Item = &'a Decoded> + Clone,
    processor: &Processor,
) -> Result<(), Cause> {
    for access in second.inst.matrix_accesses(processor) {
        let mut found = 0;
        for first in earlier.clone() {
            if found >= LONGEST_MATRIX_HAZARD {
                break;
            }
            if first.unit == Unit::Matrix
                && let Some(wait) = first.inst.matrix_wait_of_llvm(access, processor)
            {
                if found >= wait.wait_states {
                    break;
                }
                let hazard = wait.need.description();
                return Err(Cause::MissingWaitStates { hazard, needed: wait.wait_states.into(), found: found.into() });
            }
            found += first.hazards.wait_states;
        }
    }
    Ok(())
}
