//! Runs GCN and RDNA code objects from any compiler, more strictly than hardware does.
//!
//! [`run`] loads an object, starts waves from what its descriptor says, and executes them. Where hardware would
//! quietly give a wrong value, for want of a wait, a wait state or a register, the emulator reports a [`Fault`].

mod barrier;
mod checks;
mod dispatch;
mod execute;
mod fault;
mod float;
mod launch;
mod memory;
mod noise;
mod program;
mod scheduler;
#[cfg(test)]
mod tests;
mod timing;
mod trace;
mod wave;

pub use fault::{Access, Cause, Fault};
pub use launch::{Alias, Argument, Error, Launch, MEMORY_LIMIT, Outcome, Preset};
pub use trace::{Executed, Trace};
pub use wave::{LANES, Registers};
use wavelift_object::CodeObject;

/// Runs one kernel or shader to its end. Buffer arguments then hold what it left in them, even after a fault.
pub fn run(object: &CodeObject, launch: &Launch, arguments: &mut [Argument]) -> Result<Outcome, Error> {
    run_traced(object, launch, arguments, None)
}

/// As [`run`], and reports each instruction of one wave.
pub fn run_traced(
    object: &CodeObject,
    launch: &Launch,
    arguments: &mut [Argument],
    trace: Option<Trace>,
) -> Result<Outcome, Error> {
    let entry = launch.find_entry(object)?;
    let mut global = memory::GlobalMemory::default();
    let image = dispatch::Image::load(object, entry, &mut global)?;
    dispatch::run(&object.target, entry, &image, global, launch, arguments, trace)
}
