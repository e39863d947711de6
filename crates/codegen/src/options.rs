//! The choices that bear on the passes.

use std::num::NonZeroUsize;

use wavelift_finish::Schedule;
use wavelift_regalloc::Strategy;
use wavelift_translate::{FpContract, Inline, OptLevel};

use crate::limits::Limits;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Checks the code after each pass, and the allocation.
    pub verify: bool,
    /// Without a number, as many as are worth starting.
    pub threads: Option<NonZeroUsize>,
    pub strategy: Strategy,
    pub limits: Limits,
    pub schedule: Schedule,
    pub fp_contract: FpContract,
    pub level: OptLevel,
    pub inline: Inline,
    /// Whether a linker may still supply what the module only declares.
    pub allows_undefined: bool,
    /// Asks for a [`Trace`](crate::Trace) of each function. Both register files must then be allocated in this run.
    pub trace: bool,
}
