//! Gives their arguments to the passes over machine IR that never ask for another attempt.

use wavelift_finish::{self as finish, AssemblyError, EmitError, Prologue, Setting};
use wavelift_ir::Position;
use wavelift_isa::Reg;
use wavelift_mir::Function;
use wavelift_regalloc as regalloc;

use crate::error::{Error, ErrorKind};
use crate::job::{Job, Verdict};

pub fn linearise(job: &mut Job, function: &mut Function) -> Result<Verdict, Error> {
    // If none is spare, the count passes the budget, and the allocation of SGPRs starts another attempt.
    let spare_vgpr = Reg::vgpr(job.usage.vgprs.min(Reg::VGPRS - 1));
    let takes_vgpr = finish::linearise(function, job.context.target.processor, job.context.ends_program(), spare_vgpr)
        .map_err(|fault| job.internal_error(fault))?;
    job.attempt.inactive_lane_vgprs += u32::from(takes_vgpr);
    job.usage.vgprs += u16::from(takes_vgpr);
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

pub fn emit(job: &mut Job, function: &Function) -> Result<finish::Code, Error> {
    // Only inline assembly reads the module's text, and joining that for every function would take quadratic time.
    let module_text = if function.texts.is_empty() { String::new() } else { job.context.module.assembly_text() };
    let setting = Setting {
        target: job.context.target,
        module_text: &module_text,
        ends_program: job.context.ends_program(),
        keeps_lines: job.trace.is_some(),
    };
    let emitted = finish::emit(function, setting).map_err(|error| match error {
        EmitError::Internal(fault) => job.internal_error(fault),
        EmitError::Assembly(AssemblyError { line, message }) => {
            // A report has put the ways to its records in the place of lines.
            let is_line = line != 0 && job.trace.is_none();
            let position = if is_line { Position { line, column: 1 } } else { job.position };
            Error::new(ErrorKind::Invalid, position, format!("in inline assembly, {message}"))
        }
    })?;
    if let Some(trace) = &mut job.trace {
        trace.note_emitted(&emitted, job.context.target.processor.generation);
    }
    job.usage.inputs = function.enabled_inputs;
    job.comments = emitted.comments;
    job.assembly_registers = finish::count_assembly_registers(function, &job.budget(function.enabled_inputs));
    Ok(emitted.code)
}
