//! The steps that take one entry function from IR to finished instructions.

mod allocate;

use std::fmt::Display;
use std::time::{Duration, Instant};

use wavelift_abi::{Budget, Needs, Resources, Usage};
use wavelift_finish::{self as finish, Machine};
use wavelift_ir::{self as ir, Position};
use wavelift_isa::Listing;
use wavelift_mir as mir;

use crate::lir::{self, Builder};
use crate::passes::place::Footprint;
use crate::passes::structure::Structure;
use crate::passes::uniformity::Uniformity;
use crate::passes::{
    addressing, dead_code, lane_reads, loops, merge, place, promote, recompute, simplify, stability, structure, tidy,
    uniformity, waterfall, whole_wave,
};
use crate::translate::{Context, translate};
use crate::{Error, Options, Trace, emit};

/// The steps by name, in order.
pub const PASSES: [&str; 14] = [
    "translate",
    "promote",
    "structure",
    "simplify",
    "uniformity",
    "memory",
    "select",
    "schedule",
    "allocate-vgprs",
    "linearise",
    "allocate-sgprs",
    "waits",
    "hazards",
    "branches",
];

/// Promoting an object can free the pointers that were stored in it, and so others. This bounds the rounds.
const MOST_PROMOTION_ROUNDS: usize = 8;

pub struct Pipeline<'a> {
    context: Context<'a>,
    options: &'a Options,
    position: Position,
    scratch_symbols: u32,
    lap: Instant,
    /// By the index in [`PASSES`].
    pub times: [Duration; PASSES.len()],
    pub dumps: Vec<(&'static str, String)>,
    pub trace: Option<Box<Trace>>,
}

/// The low IR when it is ready for selection, with what was found out about it.
struct Prepared {
    function: lir::Function,
    structure: Structure,
    uniformity: Uniformity,
    footprint: Footprint,
    has_flat_stack: bool,
    has_whole_wave: bool,
}

impl<'a> Pipeline<'a> {
    pub fn new(context: Context<'a>, options: &'a Options, position: Position, scratch_symbols: u32) -> Self {
        Self {
            context,
            options,
            position,
            scratch_symbols,
            lap: Instant::now(),
            times: Default::default(),
            dumps: Vec::new(),
            trace: options.trace.then(|| Box::new(Trace::new(position.line))),
        }
    }

    /// Ends a step: records its time, and the code if that was asked for.
    fn done(&mut self, pass: &'static str, code: impl Display) {
        if let Some(index) = PASSES.iter().position(|&name| name == pass) {
            self.times[index] += self.lap.elapsed();
        }
        if self.options.dump_after.iter().any(|name| name == pass) {
            self.dumps.push((pass, format!("; {} after {pass}\n{code}", self.context.interface.name.escape_debug())));
        }
        self.lap = Instant::now();
    }

    fn internal(&self, fault: impl Display) -> Error {
        Error::internal(self.position, format_args!("in function '{}': {fault}", self.context.interface.name))
    }

    pub fn run(&mut self, id: ir::Func) -> Result<(Listing, Resources), Error> {
        let prepared = self.prepare(id)?;
        let (function, usage) = self.allocate(&prepared)?;
        drop(prepared);
        self.finish(function, usage)
    }

    fn done_with_low_ir(
        &mut self,
        pass: &'static str,
        function: &lir::Function,
        lanes: Option<(&Structure, &Uniformity)>,
    ) -> Result<(), Error> {
        self.done(pass, function);
        if self.options.verify {
            lir::verify(function, lanes).map_err(|fault| self.internal(format_args!("after {pass}: {fault}")))?;
            self.lap = Instant::now();
        }
        Ok(())
    }

    fn prepare(&mut self, id: ir::Func) -> Result<Prepared, Error> {
        let target = self.context.target;
        let mut function = translate(self.context, id)?;
        let builder = &mut Builder::new(&mut function, target.processor);
        tidy::tidy(builder.function);
        self.done("translate", &builder.function);

        if !builder.function.objects.is_empty() {
            promote_objects(builder);
        }
        let footprint = place::place_objects(builder.function);
        self.done("promote", &builder.function);

        let mut structure = structure::structure(builder);
        self.done("structure", &builder.function);

        simplify::simplify(builder, Some(&structure));
        dead_code::remove_dead_code(builder.function);
        lane_reads::keep_read_lanes(builder.function, &structure);
        recompute::recompute_addresses(builder.function, &structure);
        loops::lighten_loops(builder, &structure);
        self.done_with_low_ir("simplify", builder.function, None)?;

        stability::mark_unwritten_loads(builder.function, &structure);
        let mut divergence = uniformity::analyse(builder.function, &structure);
        if waterfall::add_waterfall_loops(builder) {
            tidy::tidy(builder.function);
            structure = structure::structure(builder);
            simplify::simplify(builder, None);
            divergence = uniformity::analyse(builder.function, &structure);
        }
        let uniformity = uniformity::insert_copies(builder, &structure, divergence);
        self.done_with_low_ir("uniformity", builder.function, Some((&structure, &uniformity)))?;

        let Budget { sgprs, vgprs, .. } = self.budget(Needs { lds_bytes: footprint.lds_bytes, ..Needs::default() });
        merge::merge_accesses(builder.function, target, usize::from(sgprs / 4));
        let has_flat_stack = addressing::choose_address_modes(builder, target, usize::from(vgprs / 2));
        dead_code::remove_dead_code(builder.function);
        let has_whole_wave = whole_wave::expand_whole_wave(builder).map_err(|whole_wave::OutOfReach(line)| {
            let what = "whole-wave code that needs llvm.amdgcn.set.inactive from another block, or for an address";
            Error::unsupported(Position { line, column: 1 }, what)
        })?;
        if has_whole_wave {
            dead_code::remove_dead_code(builder.function);
        }
        self.done_with_low_ir("memory", builder.function, Some((&structure, &uniformity)))?;
        Ok(Prepared { function, structure, uniformity, footprint, has_flat_stack, has_whole_wave })
    }

    fn finish(&mut self, function: mir::Function, usage: Usage) -> Result<(Listing, Resources), Error> {
        let Context { target, interface, .. } = self.context;
        let (processor, machine) =
            (target.processor, Machine { processor: target.processor, xnack: target.xnack_may_be_on() });

        if let Some(trace) = &mut self.trace {
            trace.note_emitted(&function, processor).map_err(|fault| self.internal(fault))?;
        }
        let mut code =
            emit::emit(function, processor, self.context.ends_program()).map_err(|fault| self.internal(fault))?;
        finish::tidy_branches(&mut code);
        finish::shorten(&mut code, machine);
        finish::move_shift_amounts(&mut code, machine);
        finish::insert_waits(&mut code, machine);
        self.done("waits", code.display(processor));

        finish::pad_hazards(&mut code, machine);
        self.done("hazards", code.display(processor));

        let listing = finish::relax_branches(code, machine).ok_or_else(|| {
            let message = format!("function '{}' has too many branches that go beyond 128 KiB", interface.name);
            Error::limit(self.position, message)
        })?;
        self.trace.iter_mut().for_each(|trace| trace.note_listing(&listing));
        let used = finish::count_registers(&listing, processor);
        self.done(
            "branches",
            std::fmt::from_fn(|f| {
                listing.insts.iter().try_for_each(|inst| writeln!(f, "\t{}", inst.display(processor)))
            }),
        );

        let usage = Usage {
            sgprs: used.sgprs as u16,
            vgprs: used.vgprs as u16,
            agprs: used.agprs as u16,
            vcc: used.vcc,
            ..usage
        };
        let resources =
            Resources::new(target, interface, usage).map_err(|error| Error::of_abi(self.position, error))?;
        Ok((listing, resources))
    }
}

/// Leaves only the objects that are in use and must stay in memory.
fn promote_objects(builder: &mut Builder) {
    for _ in 0..MOST_PROMOTION_ROUNDS {
        if builder.function.has_replacements {
            simplify::simplify(builder, None);
        }
        dead_code::remove_dead_code(builder.function);
        let may_promote_more = promote::promote(builder);
        tidy::tidy(builder.function);
        if !may_promote_more {
            break;
        }
    }
}
