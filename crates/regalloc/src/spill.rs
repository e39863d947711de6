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
//! Ensures that the original instructions stay in order, and that the pressure is within the limit, except at an
//! instruction whose own operands are more than that.

mod analysis;
mod custom;
mod origins;
mod phi_webs;
mod working_set;

use smallvec::SmallVec;
use wavelift_mir::{Arg, Block, BlockData, File, Function, Inst, Op, Var};

pub use self::analysis::Analysis;
use self::analysis::Distance;
use self::custom::CustomSpiller;
pub use self::origins::Origins;
use self::working_set::{Priority, WorkingSet};
use crate::error::Error;
use crate::hooks::Candidate;
use crate::index::{RegNumber, VarMap};
use crate::points::Point;

/// A reload from scratch is batched with those that this many further instructions need.
const BATCH_WINDOW: usize = 96;
/// A batch adds at most this many reloads, and at most a fifth of the limit.
const MOST_BATCHED: usize = 16;

type Vars = SmallVec<[Var; 16]>;

/// A function with spill code, in the form of moves to and from variables of [`File::Slot`].
pub struct Spilled {
    pub function: Function,
    pub origins: Origins,
}

pub fn spill(analysis: &Analysis, limit: u32) -> Result<Spilled, Error> {
    let mut is_global_spill = VarMap::filled(false, analysis.liveness.var_count());
    let mut is_first_sweep = true;
    loop {
        let mut sweep = Sweep::new(analysis, limit, &mut is_global_spill, is_first_sweep);
        for block in analysis.function.blocks.keys() {
            sweep.rewrite_block(block);
        }
        if let Some(fault) = sweep.fault {
            return Err(fault);
        } else if !sweep.must_repeat {
            return Ok(sweep.output);
        }
        is_first_sweep = false;
    }
}

/// What a sweep knows of a variable of the original function.
#[derive(Clone, Copy, Default)]
struct VarState {
    /// Where it was last stored.
    stored: Option<Stored>,
    /// The latest block that it was found to be live out of.
    live_out_of: Option<Block>,
    /// The parameter that it was last passed to.
    passed_to: Option<Var>,
}

#[derive(Clone, Copy)]
struct Stored {
    slot: Var,
    /// Other blocks can use the slot only if the variable is a global spill.
    block: Block,
}

/// One pass over the blocks, in layout order.
struct Sweep<'a> {
    analysis: &'a Analysis<'a>,
    limit: usize,
    is_first_sweep: bool,
    /// This is all that one sweep hands to the next.
    is_global_spill: &'a mut VarMap<bool>,
    /// Whether this sweep has found a new global spill.
    must_repeat: bool,
    /// A custom spiller's wrong answer. From then on nothing is evicted, and the output is dropped.
    fault: Option<Error>,
    vars: VarMap<VarState>,
    working_set: WorkingSet,
    output: Spilled,
    /// The block at hand.
    block: Block,
    /// Its new instructions so far.
    insts: Vec<Inst>,
    /// Where the instruction at hand reads, or else where the block starts.
    point: Point,
    /// The line for spill code, which is that of the instruction at hand.
    line: u32,
}

// The walk over blocks and instructions.
impl<'a> Sweep<'a> {
    fn new(analysis: &'a Analysis, limit: u32, is_global_spill: &'a mut VarMap<bool>, is_first_sweep: bool) -> Self {
        let var_count = analysis.liveness.var_count();
        Self {
            analysis,
            limit: limit as usize,
            is_first_sweep,
            is_global_spill,
            must_repeat: false,
            fault: None,
            vars: VarMap::filled(VarState::default(), var_count),
            working_set: WorkingSet::new(var_count),
            output: Spilled { function: analysis.function.without_blocks(), origins: Origins::new(var_count) },
            block: Block::ENTRY,
            insts: Vec::new(),
            point: Point::FIRST,
            line: 0,
        }
    }

    fn rewrite_block(&mut self, block: Block) {
        let data = &self.analysis.function.blocks[block];
        self.block = block;
        self.point = self.analysis.liveness.points.block_start(block);
        self.note_live_out(data);
        self.fill_working_set(data);
        let params = data.params.iter().map(|&param| self.rewrite_param(param)).collect();
        for (index, &inst) in data.insts.iter().enumerate() {
            let point = self.analysis.liveness.points.reading(block, index);
            self.rewrite_inst(inst, point, &data.insts[index + 1..]);
        }
        self.line = 0;
        let args = data.args.iter().map(|&arg| self.rewrite_jump_arg(arg)).collect();
        self.empty_working_set();
        let insts = std::mem::take(&mut self.insts);
        self.output.function.blocks.push(BlockData { params, insts, args, ..*data });
    }

    /// Notes which variables leave the block at hand, by staying live or as arguments.
    fn note_live_out(&mut self, data: &BlockData) {
        for successor in data.terminator.successors() {
            for &var in &self.analysis.live_in[successor] {
                self.vars[var].live_out_of = Some(self.block);
            }
        }
        for passed in self.analysis.passed_by(self.block) {
            self.vars[passed.arg].passed_to = Some(passed.param);
        }
    }

    /// A block starts with its live-in variables and its parameters in registers, except for the global spills.
    fn fill_working_set(&mut self, data: &BlockData) {
        let analysis = self.analysis;
        let params = data.params.iter().filter(|param| param.file() == analysis.file);
        for &var in analysis.live_in[self.block].iter().chain(params) {
            if !self.is_global_spill[var] {
                self.admit(var, var, self.point);
            }
        }
        while self.working_set.len() > self.limit
            && let Some(victim) = self.choose_victim(&[])
        {
            self.spill_globally(victim);
            self.working_set.remove(victim);
        }
    }

    /// At a block's end, each global spill that is live out must be in its slot.
    fn empty_working_set(&mut self) {
        while let Some(var) = self.working_set.last() {
            if self.is_global_spill[var] && self.is_live_out(var) {
                self.store(var);
            }
            self.working_set.remove(var);
        }
    }

    /// A parameter that is a global spill arrives in its slot.
    fn rewrite_param(&mut self, param: Var) -> Var {
        if param.file() == self.analysis.file && self.is_global_spill[param] { self.slot(param) } else { param }
    }

    /// A jump needs no reloads, since the moves of an edge can read slots and constants.
    fn rewrite_jump_arg(&mut self, arg: Arg) -> Arg {
        match arg {
            Arg::Var(var) if var.file() == self.analysis.file => self.location(var),
            _ => arg,
        }
    }

    /// `point` is where the instruction reads, and `later` is the rest of its block.
    fn rewrite_inst(&mut self, mut inst: Inst, point: Point, later: &[Inst]) {
        let sources = self.vars_among(inst.sources());
        let results = self.vars_among(inst.results());
        self.point = point;
        self.line = inst.line;

        if inst.op == Op::EnterWholeWave && self.analysis.file == File::Vector {
            self.prepare_whole_wave(point, later);
        }
        self.reload_sources(&sources, point, later);
        self.rename_sources(&mut inst);
        if inst.clobbers_early {
            // These results cannot take the registers of the sources.
            self.make_room(results.len(), &sources);
        }
        for &var in &sources {
            self.advance(var, point);
        }
        self.make_room(results.len() + self.clobbered_within_limit(&inst), &[]);
        self.insts.push(inst);
        for &var in &results {
            self.admit(var, var, point);
            self.advance(var, point);
        }
    }

    /// How many of the registers below the limit cannot hold a value across the instruction.
    #[inline]
    fn clobbered_within_limit(&self, inst: &Inst) -> usize {
        let Analysis { function, file, .. } = *self.analysis;
        let ranges = function.fixed_registers(inst).into_iter().flat_map(|fixed| &fixed.clobbers);
        let numbers = ranges.flat_map(|range| range.regs()).filter_map(|reg| RegNumber::of(reg, file));
        numbers.filter(|number| (number.0 as usize) < self.limit).count()
    }

    #[inline]
    fn vars_among(&self, args: &[Arg]) -> Vars {
        let mut vars = Vars::new();
        self.analysis.function.visit_vars(self.analysis.file, args, |var| vars.push(var));
        vars
    }

    /// Makes the instruction read the latest reload of each source.
    fn rename_sources(&mut self, inst: &mut Inst) {
        for arg in &mut inst.args[inst.result_count.into()..] {
            let vars = self.analysis.function.vars_of(self.analysis.file, arg);
            let names: Vars = vars.iter().filter_map(|&var| self.working_set.name_of(var)).collect();
            if names.as_slice() != vars {
                *arg = self.output.function.tuple(&names);
            }
        }
    }

    fn is_live_out(&self, var: Var) -> bool {
        self.vars[var].live_out_of == Some(self.block)
    }
}

// Entering and leaving the working set.
impl Sweep<'_> {
    /// Notes that from `point` on, the variable is in a register under this name.
    fn admit(&mut self, var: Var, name: Var, point: Point) {
        let next_use = self.analysis.next_use(var, self.block, point);
        self.working_set.insert(var, name, self.priority(var, next_use));
    }

    /// Moves on past a mention of the variable at `point`, and frees its register if nothing more needs it there.
    fn advance(&mut self, var: Var, point: Point) {
        // A variable that one instruction reads twice may have left already.
        if !self.working_set.contains(var) {
            return;
        }
        let next_use = self.analysis.next_use(var, self.block, point);
        let is_used_again_here = next_use < Distance::to(self.analysis.liveness.points.block_end(self.block));
        let leaves_in_slot = self.is_global_spill[var] && self.needs_no_store(var);
        if is_used_again_here || self.is_live_out(var) && !leaves_in_slot {
            self.working_set.set_priority(var, self.priority(var, next_use));
        } else {
            self.working_set.remove(var);
        }
    }

    /// How good a victim the variable is.
    fn priority(&self, var: Var, next_use: Distance) -> Priority {
        if self.analysis.lane_reads.contains(var) {
            return Priority::PINNED;
        }
        let distance = match self.only_passed_to(var, next_use) {
            // The jump would store it anyway.
            Some(param) if self.is_global_spill[param] => Distance::MAX,
            _ => self.analysis.rarity(var).unwrap_or(next_use),
        };
        Priority::new(distance, self.is_last_resort(var))
    }

    /// After the first sweep, a new global spill is the last resort, so that the sweeps soon come to an end.
    fn is_last_resort(&self, var: Var) -> bool {
        !self.is_first_sweep && self.is_live_out(var) && !self.is_global_spill[var]
    }

    /// The distance to the variable's first use after the instruction at hand.
    fn next_use(&self, var: Var) -> Distance {
        self.analysis.next_use(var, self.block, self.point)
    }

    /// The parameter that a variable is passed to, if this block's jump is its only remaining use.
    fn only_passed_to(&self, var: Var, next_use: Distance) -> Option<Var> {
        let is_next_used_by_jump = next_use == Distance::to(self.analysis.liveness.points.terminator(self.block));
        self.vars[var].passed_to.filter(|_| is_next_used_by_jump && !self.is_live_out(var))
    }

    /// Evicts variables other than those `in_use`, until `count` more fit or none is left.
    fn make_room(&mut self, count: usize, in_use: &[Var]) {
        while count > 0
            && self.working_set.len() + count > self.limit
            && let Some(victim) = self.choose_victim(in_use)
        {
            self.evict(victim);
        }
    }

    /// Nothing if every variable is in use, or must stay for its inactive lanes.
    #[inline]
    fn choose_victim(&mut self, in_use: &[Var]) -> Option<Var> {
        let victim = self.working_set.choose_victim(in_use)?;
        match &self.analysis.custom_spiller {
            None => Some(victim),
            Some(_) if self.fault.is_some() => None,
            Some(spiller) => self.ask(spiller).map_err(|fault| self.fault = Some(fault)).ok(),
        }
    }

    fn ask(&self, spiller: &CustomSpiller) -> Result<Var, Error> {
        let describe = |var: Var| {
            let distance = self.next_use(var);
            Candidate {
                var,
                next_use: self.analysis.point_of_use(distance, self.block).map(|point| spiller.view.inst_from(point)),
                distance: distance.0 - self.point.0,
                needs_store: !self.needs_no_store(var),
            }
        };
        let candidates: Vec<Candidate> = self.working_set.candidates().map(describe).collect();
        spiller.choose(self.point, &candidates)
    }

    fn evict(&mut self, var: Var) {
        if self.is_live_out(var) {
            self.spill_globally(var);
        } else if self.is_first_sweep
            && let Some(param) = self.only_passed_to(var, self.next_use(var))
            && !self.analysis.lane_reads.contains(param)
        {
            // It is better to pass it in its slot than to reload it for the jump.
            self.spill_globally(param);
        }
        self.store(var);
        self.working_set.remove(var);
    }

    /// Makes a global spill of the variable, and of its phi web: the parameters and arguments that carry it on.
    fn spill_globally(&mut self, var: Var) {
        for member in self.analysis.phi_webs.members(var) {
            if !self.is_global_spill[member] {
                self.is_global_spill[member] = true;
                self.must_repeat = true;
            }
        }
    }
}

// Stores and reloads.
impl Sweep<'_> {
    /// All stores go before all reloads, since with XNACK a clause that mixes them needs an `s_nop`.
    fn reload_sources(&mut self, sources: &[Var], point: Point, later: &[Inst]) {
        let mut reloads = Vars::new();
        for &var in sources {
            if !self.working_set.contains(var) && !reloads.contains(&var) {
                reloads.push(var);
            }
        }
        self.make_room(reloads.len(), sources);
        if self.analysis.batches_reloads && reloads.iter().any(|&var| self.analysis.constants[var].is_none()) {
            self.extend_batch(&mut reloads, sources, point, later);
        }
        for var in reloads {
            self.reload(var, point);
        }
    }

    /// Whole-wave code cannot spill, so all that it reads is reloaded before it, and room is made for its own values.
    fn prepare_whole_wave(&mut self, point: Point, later: &[Inst]) {
        let liveness = self.analysis.liveness;
        let mut inputs = Vars::new();
        let mut own = Vars::new();
        let mut most_own = 0;
        let mut reading = point;
        for inst in later.iter().take_while(|inst| inst.op != Op::LeaveWholeWave) {
            reading = reading + Point::PER_INST;
            inputs.extend(self.vars_among(inst.sources()).into_iter().filter(|&var| liveness.definition(var) < point));
            own.retain(|&mut var| liveness.is_live_at(var, reading));
            own.extend(self.vars_among(inst.results()));
            most_own = most_own.max(own.len());
        }
        self.reload_sources(&inputs, point, &[]);
        self.make_room(most_own, &inputs);
    }

    /// Adds the reloads that the `later` instructions will need, so that the wave waits for scratch once for them all.
    fn extend_batch(&mut self, reloads: &mut Vars, in_use: &[Var], point: Point, later: &[Inst]) {
        let analysis = self.analysis;
        let most = reloads.len() + (self.limit / 5).min(MOST_BATCHED);
        let mut needed_at = point;
        for inst in later.iter().take(BATCH_WINDOW) {
            needed_at = needed_at + Point::PER_INST;
            for &var in inst.sources().iter().flat_map(|arg| analysis.function.vars_of(analysis.file, arg)) {
                if reloads.len() == most {
                    return;
                }
                if !self.is_only_in_slot(var, point) || reloads.contains(&var) {
                    continue;
                }
                let is_full = self.working_set.len() + reloads.len() >= self.limit;
                if is_full && !self.evict_unless_needed_before(needed_at, in_use) {
                    return;
                }
                reloads.push(var);
            }
        }
    }

    /// Whether a use of the variable at `point` would need a reload from its slot.
    fn is_only_in_slot(&self, var: Var, point: Point) -> bool {
        !self.working_set.contains(var)
            && self.analysis.liveness.definition(var) < point
            && self.analysis.constants[var].is_none()
    }

    /// Evicts the best victim, unless it is needed before `point` or is a last resort. Tells whether it did.
    fn evict_unless_needed_before(&mut self, point: Point, in_use: &[Var]) -> bool {
        let Some(victim) = self.choose_victim(in_use) else { return false };
        let is_worth_it = !self.is_last_resort(victim) && self.next_use(victim) >= Distance::to(point);
        if is_worth_it {
            self.evict(victim);
        }
        is_worth_it
    }

    /// Reloads or rematerialises the variable, under a new name.
    fn reload(&mut self, var: Var, point: Point) {
        let name = self.output.function.new_var(var.file());
        self.output.function.set_line_of(name, self.analysis.function.line_of(var));
        self.output.origins.add_reload(var);
        let from = self.location(var);
        self.emit_move(name, from);
        self.admit(var, name, point);
    }

    fn store(&mut self, var: Var) {
        if !self.needs_no_store(var) {
            let from = self.location(var);
            let slot = self.slot(var);
            self.emit_move(slot, from);
        }
    }

    fn emit_move(&mut self, to: Var, from: Arg) {
        self.insts.push(Inst { line: self.line, ..Inst::copy(to.into(), from) });
    }

    /// Whether the variable can be had again if it loses its register now.
    fn needs_no_store(&self, var: Var) -> bool {
        self.analysis.constants[var].is_some() || self.usable_slot(var).is_some()
    }

    /// The variable's slot, if it has one that the block at hand can use.
    fn usable_slot(&self, var: Var) -> Option<Var> {
        let stored = self.vars[var].stored?;
        (self.is_global_spill[var] || stored.block == self.block).then_some(stored.slot)
    }

    /// The variable's slot, which is a new one if it has none that the block at hand can use.
    fn slot(&mut self, var: Var) -> Var {
        if let Some(slot) = self.usable_slot(var) {
            return slot;
        }
        let slot = self.output.function.new_var(File::Slot);
        self.output.origins.add_slot(var);
        self.vars[var].stored = Some(Stored { slot, block: self.block });
        slot
    }

    /// The cheapest place from which the variable can be had now.
    fn location(&mut self, var: Var) -> Arg {
        if let Some(name) = self.working_set.name_of(var) {
            name.into()
        } else if let Some(bits) = self.analysis.constants[var] {
            Arg::dword(bits)
        } else {
            self.slot(var).into()
        }
    }
}
