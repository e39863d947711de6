//! What the passes of one function share, besides its code.

use std::fmt::Display;

use wavelift_abi::{Budget, Calls, Inputs, Needs, Usage};
use wavelift_finish::{Machine, RegisterUse};
use wavelift_ir::{Func, Position};
use wavelift_isa::Label;
use wavelift_mir::Scope;
use wavelift_regalloc::Accumulators;
use wavelift_translate::Context;

use crate::callees::Callees;
use crate::error::Error;
use crate::options::Options;
use crate::report::Trace;

pub(crate) struct Job<'a> {
    pub context: Context<'a>,
    pub options: &'a Options,
    pub id: Func,
    /// Where the function is defined.
    pub position: Position,
    pub callees: &'a Callees,
    /// For an ordinary function, what all the kernels that can call it have room for.
    pub caller_budget: Option<&'a Budget>,
    /// What the code is known to use so far. Each pass adds what it settles.
    pub usage: Usage,
    pub attempt: Attempt,
    /// What inline assembly adds to the listing, and to the counts of registers.
    pub comments: Vec<(Label, String)>,
    pub assembly_registers: RegisterUse,
    pub trace: Option<Box<Trace>>,
}

/// One run of the passes over machine IR. `allocate.rs` and `accumulators.rs` say why there can be several.
#[derive(Clone, Copy, Default)]
pub(crate) struct Attempt {
    pub plan: AttemptPlan,
    /// The most VGPRs that this attempt's schedule is meant to take, if it spent any on hiding latency.
    pub scheduled_vgprs: Option<u32>,
    /// The VGPRs above the allocated ones that this attempt takes for inactive lanes: those in which whole-wave code saves
    /// their values, and the one with the number of the block that each waits for.
    pub inactive_lane_vgprs: u32,
    /// False if the VGPRs were already allocated in the input.
    pub has_allocated_vgprs: bool,
    /// Absent if there are none, or if they were already placed in the input.
    pub accumulators: Option<Accumulators>,
}

impl Attempt {
    /// The most accumulators that are live in the AGPRs where this attempt has put them.
    pub fn accumulator_peak(&self) -> u32 {
        if let Some(Accumulators::Placed { peak }) = self.accumulators { peak } else { 0 }
    }
}

/// What earlier attempts have shown. Only this passes from one to the next.
#[derive(Clone, Copy, Default)]
pub(crate) struct AttemptPlan {
    /// How many earlier attempts took more VGPRs than their schedule was meant to.
    pub schedule_misses: u32,
    /// The top VGPRs of the budget that the allocator must leave for inactive lanes.
    pub inactive_lane_vgprs: u32,
    /// Those that it must leave for spilled SGPRs.
    pub sgpr_spill_vgprs: u32,
    /// Whether the SGPRs that find no lane of a VGPR go to scratch.
    pub spills_sgprs_to_scratch: bool,
    /// Whether VGPRs have spilled with the accumulators among them.
    pub accumulators_overfill_vgprs: bool,
    /// Whether the VGPRs have proved too few for products that keep their C.
    pub accumulates_in_place: bool,
    /// How many earlier attempts found the AGPRs too few.
    pub agpr_misses: u32,
    /// The most accumulators to have live in AGPRs, once the budget has proved too high for that.
    pub agpr_limit: Option<u32>,
}

impl AttemptPlan {
    pub fn reserved_vgprs(self) -> u32 {
        self.inactive_lane_vgprs + self.sgpr_spill_vgprs
    }
}

/// How a pass over machine IR ends, unless it fails.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Continue,
    /// The code is of no use. Start again with the [`Attempt`] as the pass has left it.
    Retry,
}

impl<'a> Job<'a> {
    pub fn name(&self) -> &'a str {
        &self.context.interface.name
    }

    pub fn machine(&self) -> Machine {
        let target = self.context.target;
        Machine {
            processor: target.processor,
            wave_size: self.context.interface.wave_size,
            xnack: target.xnack_may_be_on(),
            is_callable: self.context.interface.is_callable(),
            vgprs_for_most_waves: target.max_vgprs(target.max_waves()),
        }
    }

    pub fn scope(&self) -> Scope<'a> {
        Scope {
            target: self.context.target,
            interface: self.context.interface,
            symbol_count: self.context.symbols.count,
        }
    }

    pub fn needs(&self, inputs: Inputs) -> Needs {
        Needs { inputs, ..self.usage.needs() }
    }

    /// The registers that the function may take, if it asks for these inputs.
    pub fn budget(&self, inputs: Inputs) -> Budget {
        self.budget_with_agprs(inputs, self.usage.agprs)
    }

    /// The same, with as many of these AGPRs as a unified file can give.
    pub fn budget_with_agprs(&self, inputs: Inputs, agprs: u16) -> Budget {
        let Context { module, interface, target, .. } = self.context;
        let own = || self.options.limits.budget(interface, target, Needs { agprs, ..self.needs(inputs) });
        match self.caller_budget {
            None => own(),
            Some(budget) if module.functions[self.id].linkage.is_local() => budget.clone(),
            // Its attributes speak for the callers that are not known.
            Some(budget) => budget.within(&own()),
        }
    }

    /// Whether registers must be shared with a caller or a callee.
    pub fn takes_part_in_calls(&self) -> bool {
        self.context.interface.is_callable() || self.usage.calls != Calls::None
    }

    /// Fails if the function's attributes or calling convention rule out one of the inputs.
    pub fn check_inputs(&self, inputs: Inputs) -> Result<(), Error> {
        let Context { target, interface, .. } = self.context;
        let check = |input| interface.check_input(target, input).map_err(|error| Error::of_abi(self.position, error));
        inputs.iter().try_for_each(check)
    }

    pub fn internal_error(&self, fault: impl Display) -> Error {
        Error::internal(self.position, format_args!("in function '{}': {fault}", self.name()))
    }

    /// `predicate` follows the function's name, as in "needs more VGPRs".
    pub fn limit_error(&self, predicate: impl Display) -> Error {
        Error::limit(self.position, format!("function '{}' {predicate}", self.name()))
    }
}
