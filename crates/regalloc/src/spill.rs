//! Lowers the pressure to a limit, by inserting stores and reloads.
//!
//! Within a block this is Belady's MIN algorithm, as Braun and Hack apply it to SSA form. The *working set* holds the
//! variables that are in registers. For each instruction:
//!
//! 1. Its sources that are not in the working set are reloaded. Each reload defines a new variable, which splits the
//!    live range and keeps SSA form.
//! 2. Sources with no further use leave the working set, and the results enter it.
//! 3. Whenever there is no room, the variable whose next use is furthest away is evicted. Another heuristic or a custom
//!    spiller may choose otherwise. It is stored unless its slot has it. A constant is rematerialised instead.
//!
//! Between blocks it is simpler than theirs. A variable crosses either every block boundary in a register, or every one
//! in its slot; the latter is a *global spill*. So no edge needs spill code, and no block needs new parameters. Evicting
//! a live-out variable makes it a global spill, which changes blocks that are already done. The sweep over the function
//! is therefore repeated until it finds no new global spill, and only the last sweep's code is kept.
//!
//! `sweep` makes one such pass. `boundary` knows what crosses the end of its block, and `code` writes the new function.
//!
//! Ensures that the original instructions stay in order, and that the pressure is within the limit, except at an
//! instruction whose own operands are more than that.

mod analysis;
mod boundary;
mod code;
mod custom;
mod origins;
mod phi_webs;
mod sweep;
mod working_set;

pub use self::analysis::Analysis;
use self::boundary::Boundary;
pub use self::code::Spilled;
pub use self::origins::Origins;
use self::sweep::Sweep;
use crate::error::Error;
use crate::index::VarMap;

/// Fails only if a custom spiller gives a wrong answer.
pub fn spill(analysis: &Analysis, limit: u32) -> Result<Spilled, Error> {
    // This is all that one sweep hands to the next.
    let mut is_global_spill = VarMap::filled(false, analysis.liveness.var_count());
    let mut is_first_sweep = true;
    loop {
        let boundary = Boundary::new(analysis, &mut is_global_spill, is_first_sweep);
        if let Some(spilled) = Sweep::new(analysis, limit, boundary).run()? {
            return Ok(spilled);
        }
        is_first_sweep = false;
    }
}
