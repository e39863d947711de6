//! Gives each pass of `wavelift-opt` its arguments, and records what it settles.

use wavelift_abi::call::stack_pointer_shift;
use wavelift_abi::{Calls, Convention, Inputs};
use wavelift_cfg::Structure;
use wavelift_ir::Position;
use wavelift_isa::Feature;
use wavelift_lir::{Builder, Call, Function, Inst, Op};
use wavelift_opt::{self as opt, Footprint};
use wavelift_translate::Translation;

use crate::error::Error;
use crate::job::Job;

/// A merged scalar load may take this share of the SGPR budget: one register in so many.
const MERGED_LOAD_SHARE: u16 = 4;
/// Likewise for an array that is indexed in VGPRs.
const INDEXED_ARRAY_SHARE: u16 = 2;
/// What unrolling may spend on loads in flight. More would mostly cost a wave.
const MOST_UNROLLED_VGPRS: u16 = 56;

/// A function in the low IR, with the one analysis that passes share.
pub(crate) struct LowFunction {
    pub function: Function,
    /// A pass that changes the edges of a structured function must clear this.
    structure: Option<Structure>,
}

impl LowFunction {
    pub fn new(function: Function) -> Self {
        Self { function, structure: None }
    }

    /// Assumes structured control flow.
    pub fn with_structure(&mut self) -> (&mut Function, &Structure) {
        let structure = self.structure.get_or_insert_with(|| Structure::of(&self.function));
        (&mut self.function, structure)
    }
}

fn builder<'a>(job: &Job<'a>, function: &'a mut Function) -> Builder<'a> {
    Builder::new(function, job.context.target.processor, job.context.constant_data)
}

pub fn translate(job: &mut Job) -> Result<LowFunction, Error> {
    let Translation { mut function, refused, has_dynamic_stack } = wavelift_translate::translate(job.context, job.id)?;
    let shared_lds = job.context.calls.lds.taken(job.id);
    job.usage.lds_bytes = shared_lds.bytes.try_into().unwrap_or(u32::MAX);
    job.usage.dynamic_lds = shared_lds.has_dynamic;
    job.usage.dynamic_stack = has_dynamic_stack;
    if let Some(refused) = refused {
        // A branch around it may depend on a constant that is still on the stack.
        opt::tidy(&mut function);
        opt::promote_objects(&mut builder(job, &mut function), 0);
        refused.check(&function)?;
    }
    Ok(LowFunction::new(function))
}

pub fn tidy(_: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    opt::tidy(&mut low.function);
    Ok(())
}

pub fn thread(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    opt::thread_jumps(&mut builder(job, &mut low.function));
    Ok(())
}

pub fn promote(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let most_dwords = job.budget(Inputs::default()).vgprs / INDEXED_ARRAY_SHARE;
    opt::promote_objects(&mut builder(job, &mut low.function), most_dwords.into());
    Ok(())
}

pub fn unroll(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let most_dwords = job.budget(Inputs::default()).vgprs;
    opt::unroll_loops(&mut builder(job, &mut low.function), most_dwords.into());
    Ok(())
}

pub fn rotate(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    opt::rotate_loops(&mut builder(job, &mut low.function));
    Ok(())
}

pub fn address_spaces(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    opt::infer_address_spaces(&mut builder(job, &mut low.function));
    Ok(())
}

pub fn read_only(_: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    opt::mark_read_only_loads(&mut low.function);
    Ok(())
}

pub fn place(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let interface = job.context.interface;
    let mut taken =
        Footprint { lds_bytes: job.usage.lds_bytes, has_dynamic_lds: job.usage.dynamic_lds, stack_bytes: 0 };
    let mut shift = None;
    if let Convention::Callable(layout) = &interface.convention {
        taken.stack_bytes = layout.stack_bytes;
        shift = Some(stack_pointer_shift(job.context.target.processor, interface.wave_size));
    }
    let footprint = opt::place_objects(&mut builder(job, &mut low.function), taken, shift);
    job.usage.lds_bytes = footprint.lds_bytes;
    job.usage.dynamic_lds = footprint.has_dynamic_lds;
    job.usage.scratch_bytes = footprint.stack_bytes;
    Ok(())
}

pub fn structure(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    opt::make_structured(&mut builder(job, &mut low.function));
    Ok(())
}

pub fn simplify(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let (function, structure) = low.with_structure();
    opt::simplify(&mut builder(job, function), Some(structure));
    Ok(())
}

pub fn forward(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let (function, structure) = low.with_structure();
    opt::forward_loads(&mut builder(job, function), structure);
    Ok(())
}

pub fn flatten(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let (function, structure) = low.with_structure();
    if opt::flatten_branches(&mut builder(job, function), structure) {
        low.structure = None;
    }
    Ok(())
}

pub fn dead_stores(_: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    opt::remove_dead_stores(&mut low.function);
    Ok(())
}

pub fn hoist_loads(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let (function, structure) = low.with_structure();
    opt::hoist_loads(&mut builder(job, function), structure);
    Ok(())
}

pub fn bound_counters(_: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let (function, structure) = low.with_structure();
    opt::bound_counters(function, structure);
    Ok(())
}

pub fn reduce(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let (function, structure) = low.with_structure();
    opt::reduce_addresses(&mut builder(job, function), structure, job.context.target);
    Ok(())
}

pub fn dead_code(_: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    opt::remove_dead_code(&mut low.function);
    Ok(())
}

pub fn partial_unroll(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let most_registers = job.budget(Inputs::default()).vgprs.min(MOST_UNROLLED_VGPRS);
    let (function, structure) = low.with_structure();
    if opt::unroll_partly(&mut builder(job, function), structure, most_registers.into()) {
        low.structure = None;
    }
    Ok(())
}

pub fn overlap_loads(_: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let (function, structure) = low.with_structure();
    opt::overlap_loads(function, structure);
    Ok(())
}

pub fn lane_reads(_: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let (function, structure) = low.with_structure();
    opt::keep_read_lanes(function, structure);
    Ok(())
}

pub fn recompute(_: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let (function, structure) = low.with_structure();
    opt::recompute_addresses(function, structure);
    Ok(())
}

pub fn hoist(_: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let (function, structure) = low.with_structure();
    opt::hoist_invariants(function, structure);
    Ok(())
}

pub fn exit_test(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let (function, structure) = low.with_structure();
    opt::test_stepped_counters(&mut builder(job, function), structure);
    Ok(())
}

pub fn stability(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    if !job.context.interface.is_callable() {
        let (function, structure) = low.with_structure();
        opt::mark_unwritten_loads(function, structure);
    }
    Ok(())
}

pub fn waterfall(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let (function, structure) = low.with_structure();
    if opt::add_waterfall_loops(&mut builder(job, function), structure) {
        low.structure = None;
    }
    Ok(())
}

pub fn uniformity(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let (function, structure) = low.with_structure();
    opt::find_uniformity(&mut builder(job, function), structure);
    Ok(())
}

pub fn merge(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let most_dwords = job.budget(Inputs::default()).sgprs / MERGED_LOAD_SHARE;
    opt::merge_accesses(&mut builder(job, &mut low.function), job.context.target, most_dwords.into());
    Ok(())
}

pub fn dot(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    opt::form_dot_products(&mut builder(job, &mut low.function));
    Ok(())
}

pub fn pair(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    opt::pair_float_operations(&mut builder(job, &mut low.function));
    Ok(())
}

pub fn memory(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    let most_dwords = job.budget(Inputs::default()).vgprs / INDEXED_ARRAY_SHARE;
    let builder = &mut builder(job, &mut low.function);
    job.usage.flat_scratch |= opt::choose_address_modes(builder, job.context.target, most_dwords.into());
    if job.usage.flat_scratch && job.context.interface.is_callable() && !job.context.target.kernels_set_up_flat_stack()
    {
        let what = "a flat pointer to the stack of a function that is not inlined, outside HSA and Mesa";
        return Err(wavelift_translate::Error::unsupported(job.position, what).into());
    }
    job.usage.calls = calls_of(&low.function);
    // Any callee may make a flat pointer to its frame.
    let target = job.context.target;
    job.usage.flat_scratch |=
        job.usage.calls != Calls::None && target.processor.has(Feature::Flat) && target.kernels_set_up_flat_stack();
    Ok(())
}

fn calls_of(function: &Function) -> Calls {
    let kind = |&inst: &Inst| match function.insts[inst].op {
        Op::Call(Call { callee: Some(_), .. }) => Calls::Direct,
        Op::Call(_) => Calls::Indirect,
        _ => Calls::None,
    };
    function.blocks.values().flat_map(|data| &data.insts).map(kind).max().unwrap_or_default()
}

pub fn whole_wave(job: &mut Job, low: &mut LowFunction) -> Result<(), Error> {
    opt::expand_whole_wave(&mut builder(job, &mut low.function)).map_err(|opt::OutOfReach(line)| {
        let what = "whole-wave code that needs llvm.amdgcn.set.inactive from another block, or for an address";
        wavelift_translate::Error::unsupported(Position { line, column: 1 }, what).into()
    })
}
