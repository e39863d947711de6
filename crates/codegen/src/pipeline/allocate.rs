//! The steps from selection to the last register, which depend on the budget.

use wavelift_abi::{Budget, Needs, Usage};
use wavelift_mir::{self as mir, File};
use wavelift_regalloc::{self as regalloc, Outcome, Request};

use super::{Pipeline, Prepared};
use crate::prologue::Prologue;
use crate::translate::Context;
use crate::{Error, Options, linearise, schedule, select};

impl Pipeline<'_> {
    /// SGPRs spill to the VGPRs above the others. If those are not there, it all runs again with them set aside.
    pub(super) fn allocate(&mut self, prepared: &Prepared) -> Result<(mir::Function, Usage), Error> {
        let Context { target, interface, .. } = self.context;
        let Prepared { structure, uniformity, footprint, has_flat_stack, .. } = prepared;
        let budget = |inputs| {
            interface.budget(target, Needs { inputs, flat_scratch: *has_flat_stack, lds_bytes: footprint.lds_bytes })
        };
        let mut set_aside = 0;
        loop {
            let (mut function, mut inputs) = select::select(&prepared.function, structure, target, interface);
            inputs.bind(File::Vector, &mut function, target, interface);
            self.done("select", &function);

            let limits: Budget = budget(inputs.used());
            schedule::schedule(&mut function, target, &limits, self.options.balance);
            self.done("schedule", &function);

            let vgprs = u32::from(limits.vgprs);
            let vector = self.allocate_file(&mut function, File::Vector, [vgprs, set_aside], footprint.stack_bytes)?;
            self.done("allocate-vgprs", &function);

            linearise::linearise(&mut function, structure, uniformity, target.processor, self.context.ends_program())
                .map_err(|fault| self.internal(fault))?;
            let (scratch_symbols, has_flat_stack) = (self.scratch_symbols, *has_flat_stack);
            Prologue {
                function: &mut function,
                inputs: &mut inputs,
                target,
                interface,
                scratch_symbols,
                has_flat_stack,
            }
            .insert();
            inputs
                .used()
                .iter()
                .try_for_each(|input| interface.check_input(target, input))
                .map_err(|error| Error::of_abi(self.position, error))?;
            inputs.bind(File::Scalar, &mut function, target, interface);
            self.done("linearise", &function);

            regalloc::assign_vcc(&mut function);
            let scalar = self.allocate_file(
                &mut function,
                File::Scalar,
                [budget(inputs.used()).sgprs.into(), 0],
                vector.registers,
            )?;
            self.done("allocate-sgprs", &function);

            let lane_vgprs = scalar.slots.div_ceil(target.processor.wave_size);
            if vector.registers + lane_vgprs <= vgprs {
                let usage = Usage {
                    inputs: inputs.used(),
                    flat_scratch: has_flat_stack,
                    lds_bytes: footprint.lds_bytes,
                    dynamic_lds: footprint.has_dynamic_lds,
                    scratch_bytes: footprint.stack_bytes.saturating_add(4 * vector.slots),
                    spilled_sgprs: scalar.slots,
                    spilled_vgprs: vector.slots,
                    ..Usage::default()
                };
                return Ok((function, usage));
            }
            set_aside = lane_vgprs;
        }
    }

    fn allocate_file(
        &self,
        function: &mut mir::Function,
        file: File,
        [budget, set_aside]: [u32; 2],
        spill_base: u32,
    ) -> Result<Outcome, Error> {
        let Options { policy, verify, .. } = *self.options;
        let request = Request {
            processor: self.context.target.processor,
            file,
            budget: budget.saturating_sub(set_aside),
            spill_base,
            policy,
            verify,
        };
        let too_few = |needed: u32| {
            let (name, registers) =
                (&self.context.interface.name, if file == File::Vector { "VGPRs" } else { "SGPRs" });
            let cause = if set_aside > 0 { format!(" ({set_aside} of them for spilled SGPRs)") } else { String::new() };
            Error::limit(
                self.position,
                format!("function '{name}' needs at least {needed} {registers}{cause}, but its budget is {budget}"),
            )
        };
        regalloc::allocate(function, &request).map_err(|error| match error {
            regalloc::Error::BudgetTooSmall { needed } => too_few(needed + set_aside),
            regalloc::Error::Internal(fault) => self.internal(fault),
        })
    }
}
