//! Gives their arguments to the passes over machine IR that never ask for another attempt.

use wavelift_finish::{self as finish, Prologue};
use wavelift_mir::Function;
use wavelift_regalloc as regalloc;

use crate::error::Error;
use crate::job::{Job, Verdict};

pub fn linearise(job: &mut Job, function: &mut Function) -> Result<Verdict, Error> {
    finish::linearise(function, job.context.target.processor, job.context.ends_program())
        .map_err(|fault| job.internal_error(fault))?;
    Ok(Verdict::Continue)
}

pub fn prologue(job: &mut Job, function: &mut Function) -> Result<Verdict, Error> {
    if job.attempt.plan.spills_sgprs_to_scratch {
        for input in job.context.interface.scratch_setup(job.context.target).inputs().iter() {
            function.enabled_inputs.insert(input);
        }
    }
    let prologue = Prologue {
        function,
        target: job.context.target,
        interface: job.context.interface,
        scratch_symbols: job.context.symbols.scratch(),
        has_flat_stack: job.usage.flat_scratch,
    };
    prologue.insert().map_err(|error| Error::of_abi(job.position, error))?;
    Ok(Verdict::Continue)
}

pub fn vcc(_: &mut Job, function: &mut Function) -> Result<Verdict, Error> {
    regalloc::assign_vcc(function);
    Ok(Verdict::Continue)
}
