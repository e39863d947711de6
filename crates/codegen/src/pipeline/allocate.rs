//! The steps from selection to the last register, which depend on the budget.

use wavelift_abi::{Budget, Needs, Usage};
use wavelift_ir::Position;
use wavelift_mir::{self as mir, File};
use wavelift_regalloc::{self as regalloc, Outcome, Request};

use super::{Pipeline, Prepared};
use crate::prologue::{InputVars, Prologue};
use crate::translate::Context;
use crate::{Error, ErrorKind, inactive_lanes, limits, linearise, schedule, select};

/// The least budget is sought one register at a time, from at most this far below what a failed attempt needed.
const SEARCH_WIDTH: u32 = 4;

/// What one file is allocated within.
#[derive(Clone, Copy)]
struct Share {
    file: File,
    needs: Needs,
    /// Registers of the budget that are kept for spilled SGPRs.
    set_aside: u32,
    spill_base: u32,
}

impl Prepared {
    fn needs(&self, inputs: &InputVars) -> Needs {
        Needs { inputs: inputs.used(), flat_scratch: self.has_flat_stack, lds_bytes: self.footprint.lds_bytes }
    }
}

impl Pipeline<'_> {
    pub(super) fn budget(&self, needs: Needs) -> Budget {
        self.options.limits.budget(self.context.interface, self.context.target, needs)
    }

    /// SGPRs spill to the VGPRs above the others. If those are not there, it all runs again with them set aside. So it
    /// does, with less room for the scheduler, if that has cost a wave or a spill.
    pub(super) fn allocate(&mut self, prepared: &Prepared) -> Result<(mir::Function, Usage), Error> {
        let Context { target, interface, .. } = self.context;
        let Prepared { structure, footprint, .. } = prepared;
        let (mut set_aside, mut setbacks) = (0, 0);
        loop {
            let (mut function, mut inputs) = select::select(&prepared.function, structure, target, interface);
            inputs.bind(File::Vector, &mut function, target, interface);
            self.done("select", &function);

            let needs = prepared.needs(&inputs);
            let budget = self.budget(needs);
            let room = schedule::Room { target, budget: &budget, schedule: self.options.schedule, setbacks };
            let intended = schedule::schedule(&mut function, room);
            self.done("schedule", &function);

            let share = Share { file: File::Vector, needs, set_aside, spill_base: footprint.stack_bytes };
            let vector = self.allocate_file(&mut function, share)?;
            self.done("allocate-vgprs", &function);
            if intended.is_some_and(|vgprs| vector.registers > vgprs || vector.slots > 0) {
                setbacks += 1;
                continue;
            }

            let backups =
                if prepared.has_whole_wave { self.protect_inactive_lanes(&mut function, &vector)? } else { 0 };
            self.linearise(prepared, &mut function, &mut inputs)?;
            self.done("linearise", &function);

            regalloc::assign_vcc(&mut function);
            let needs = prepared.needs(&inputs);
            let share = Share { file: File::Scalar, needs, set_aside: 0, spill_base: vector.registers + backups };
            let scalar = self.allocate_file(&mut function, share)?;
            self.done("allocate-sgprs", &function);

            set_aside = backups + scalar.slots.div_ceil(target.processor.wave_size);
            if vector.registers + set_aside <= budget.vgprs.into() {
                let usage = Usage {
                    inputs: needs.inputs,
                    flat_scratch: needs.flat_scratch,
                    lds_bytes: needs.lds_bytes,
                    dynamic_lds: footprint.has_dynamic_lds,
                    scratch_bytes: footprint
                        .stack_bytes
                        .saturating_add(4 * vector.slots.saturating_sub(budget.agprs.into())),
                    spilled_sgprs: scalar.slots,
                    spilled_vgprs: vector.slots,
                    ..Usage::default()
                };
                return Ok((function, usage));
            }
        }
    }

    /// Gives the number of VGPRs that this takes, above those that were allocated.
    fn protect_inactive_lanes(&self, function: &mut mir::Function, allocated: &Outcome) -> Result<u32, Error> {
        inactive_lanes::protect(function, allocated.registers).ok_or_else(|| {
            let name = &self.context.interface.name;
            Error::limit(self.position, format!("function '{name}' needs more VGPRs, as whole-wave code cannot spill"))
        })
    }

    /// Lays the wave's path and puts the prologue before it.
    fn linearise(
        &self,
        prepared: &Prepared,
        function: &mut mir::Function,
        inputs: &mut InputVars,
    ) -> Result<(), Error> {
        let Context { target, interface, .. } = self.context;
        let Prepared { ref structure, ref uniformity, has_flat_stack, .. } = *prepared;
        linearise::linearise(function, structure, uniformity, target.processor, self.context.ends_program())
            .map_err(|fault| self.internal(fault))?;
        Prologue { function, inputs, target, interface, scratch_symbols: self.scratch_symbols, has_flat_stack }
            .insert();
        for input in inputs.used().iter() {
            interface.check_input(target, input).map_err(|error| Error::of_abi(self.position, error))?;
        }
        inputs.bind(File::Scalar, function, target, interface);
        Ok(())
    }

    fn allocate_file(&mut self, function: &mut mir::Function, share: Share) -> Result<Outcome, Error> {
        let Context { target, interface, .. } = self.context;
        let budget = limits::registers(&self.budget(share.needs), share.file);
        // Inputs arrive whether or not the code reads them.
        let layout = interface.input_layout(target, share.needs.inputs);
        let preloaded = if share.file == File::Vector { layout.vgprs } else { layout.sgprs }.into();
        if preloaded > budget {
            return Err(self.too_few(share, preloaded));
        }
        let request = Request {
            processor: target.processor,
            file: share.file,
            budget: budget.saturating_sub(share.set_aside),
            spill_base: share.spill_base,
            agprs: if share.file == File::Vector { self.budget(share.needs).agprs.into() } else { 0 },
            strategy: &self.options.strategy,
            verify: self.options.verify,
            record: self.trace.is_some(),
        };
        let mut outcome = regalloc::allocate(function, &request).map_err(|error| match error {
            regalloc::Error::BudgetTooSmall { needed } => self.too_few(share, needed + share.set_aside),
            regalloc::Error::Policy { line, fault } => Error::new(
                ErrorKind::Policy,
                if line == 0 { self.position } else { Position { line, column: 1 } },
                format!("the allocation policy is wrong in function '{}': {fault}", interface.name),
            ),
            regalloc::Error::Internal(fault) => self.internal(fault),
        })?;
        if let (Some(trace), Some(record)) = (&mut self.trace, outcome.record.take()) {
            let rule = self.options.limits.rule(interface, target, share.needs, share.file);
            trace.note_allocation(share.file, budget, rule, record);
        }
        Ok(outcome)
    }

    fn too_few(&self, Share { file, needs, set_aside, .. }: Share, needed: u32) -> Error {
        let (Context { target, interface, .. }, limits) = (self.context, self.options.limits);
        let budget = limits::registers(&self.budget(needs), file);
        let ease = |file, step: u32| limits.eased(limits.rule(interface, target, needs, file), file, step as u16);
        let eased_limits = ease(file, needed.saturating_sub(budget + SEARCH_WIDTH).clamp(1, 256))
            .or_else(|| ease(File::Scalar, 1).filter(|_| set_aside > 0));
        let registers = if file == File::Vector { "VGPRs" } else { "SGPRs" };
        let cause = match self.options.strategy.policy {
            _ if set_aside > 0 => format!(" ({set_aside} of them for spilled SGPRs)"),
            regalloc::Policy::Custom(_) => " with this policy".to_owned(),
            regalloc::Policy::Builtin(_) => String::new(),
        };
        let name = &interface.name;
        let message =
            format!("function '{name}' needs at least {needed} {registers}{cause}, but its budget is {budget}");
        Error { eased_limits, ..Error::limit(self.position, message) }
    }
}
