//! One pass of the spiller over the blocks, in layout order: which variables enter and leave the working set, and when.
//!
//! Ensures that each source is in the working set when its instruction reads it, and that each global spill which is live
//! out of a block is in its slot at the block's end. The code is right only if the pass finds no new global spill.

use smallvec::SmallVec;
use wavelift_mir::{Arg, Block, BlockData, File, Inst, Op, Var};

use super::analysis::{Analysis, Distance};
use super::boundary::Boundary;
use super::code::{SpillCode, Spilled};
use super::custom::CustomSpiller;
use super::working_set::WorkingSet;
use crate::error::Error;
use crate::fixed::clobbers;
use crate::hooks::Candidate;
use crate::points::Point;

/// A reload from scratch is batched with those that this many further instructions need.
const BATCH_WINDOW: usize = 96;
/// A batch adds at most this many reloads, and at most a fifth of the limit.
const MOST_BATCHED: usize = 16;

type Vars = SmallVec<[Var; 16]>;

pub struct Sweep<'a> {
    analysis: &'a Analysis<'a>,
    limit: usize,
    boundary: Boundary<'a>,
    working_set: WorkingSet,
    code: SpillCode,
    /// A custom spiller's wrong answer. From then on nothing is evicted, and the code is dropped.
    fault: Option<Error>,
    /// The block at hand.
    block: Block,
    /// Where the instruction at hand reads, or else where the block starts.
    point: Point,
}

// The walk over blocks and instructions.
impl<'a> Sweep<'a> {
    pub fn new(analysis: &'a Analysis, limit: u32, boundary: Boundary<'a>) -> Self {
        Self {
            analysis,
            limit: limit as usize,
            boundary,
            working_set: WorkingSet::new(analysis.liveness.var_count()),
            code: SpillCode::new(analysis),
            fault: None,
            block: Block::ENTRY,
            point: Point::FIRST,
        }
    }

    /// Gives nothing if it has found a new global spill, as the earlier blocks are then out of date.
    pub fn run(mut self) -> Result<Option<Spilled>, Error> {
        for block in self.analysis.function.blocks.keys() {
            self.rewrite_block(block);
        }
        match self.fault {
            Some(fault) => Err(fault),
            None if self.boundary.has_new_global_spill() => Ok(None),
            None => Ok(Some(self.code.finish())),
        }
    }

    fn rewrite_block(&mut self, block: Block) {
        let data = &self.analysis.function.blocks[block];
        self.block = block;
        self.point = self.analysis.liveness.points.block_start(block);
        self.boundary.start_block(block);
        self.fill_working_set(data);
        let params = data.params.iter().map(|&param| self.rewrite_param(param)).collect();
        for (index, &inst) in data.insts.iter().enumerate() {
            let point = self.analysis.liveness.points.reading(block, index);
            self.rewrite_inst(inst, point, &data.insts[index + 1..]);
        }
        self.code.line = 0;
        let args = data.args.iter().map(|&arg| self.rewrite_jump_arg(arg)).collect();
        self.empty_working_set();
        self.code.end_block(params, args, data);
    }

    /// A block starts with its live-in variables and its parameters in registers, except for the global spills.
    fn fill_working_set(&mut self, data: &BlockData) {
        let analysis = self.analysis;
        let params = data.params.iter().filter(|param| param.file() == analysis.file);
        for &var in analysis.live_in[self.block].iter().chain(params) {
            if !self.boundary.is_global_spill(var) {
                self.admit(var, var, self.point);
            }
        }
        while self.working_set.len() > self.limit
            && let Some(victim) = self.choose_victim(&[])
        {
            self.boundary.spill_globally(victim);
            self.working_set.remove(victim);
        }
    }

    /// At a block's end, each global spill that is live out must be in its slot.
    fn empty_working_set(&mut self) {
        while let Some(var) = self.working_set.last() {
            if self.boundary.is_global_spill(var) && self.boundary.is_live_out(var) {
                self.store(var);
            }
            self.working_set.remove(var);
        }
    }

    /// A parameter that is a global spill arrives in its slot.
    fn rewrite_param(&mut self, param: Var) -> Var {
        if param.file() == self.analysis.file && self.boundary.is_global_spill(param) {
            self.code.slot(param, &self.boundary)
        } else {
            param
        }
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
        self.code.line = inst.line;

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
        self.code.push(inst);
        for &var in &results {
            self.admit(var, var, point);
            self.advance(var, point);
        }
    }

    /// How many of the registers below the limit cannot hold a value across the instruction.
    #[inline]
    fn clobbered_within_limit(&self, inst: &Inst) -> usize {
        let Analysis { function, file, .. } = *self.analysis;
        clobbers(function, inst, file).filter(|number| (number.0 as usize) < self.limit).count()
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
                *arg = self.code.tuple(&names);
            }
        }
    }
}

// Entering and leaving the working set.
impl Sweep<'_> {
    /// Notes that from `point` on, the variable is in a register under this name.
    fn admit(&mut self, var: Var, name: Var, point: Point) {
        let next_use = self.analysis.next_use(var, self.block, point);
        self.working_set.insert(var, name, self.boundary.priority(var, next_use));
    }

    /// Moves on past a mention of the variable at `point`, and frees its register if nothing more needs it there.
    fn advance(&mut self, var: Var, point: Point) {
        // A variable that one instruction reads twice may have left already.
        if !self.working_set.contains(var) {
            return;
        }
        let next_use = self.analysis.next_use(var, self.block, point);
        let is_used_again_here = next_use < Distance::to(self.analysis.liveness.points.block_end(self.block));
        let leaves_in_slot = self.boundary.is_global_spill(var) && self.needs_no_store(var);
        if is_used_again_here || self.boundary.is_live_out(var) && !leaves_in_slot {
            self.working_set.set_priority(var, self.boundary.priority(var, next_use));
        } else {
            self.working_set.remove(var);
        }
    }

    /// The distance to the variable's first use after the instruction at hand.
    fn next_use(&self, var: Var) -> Distance {
        self.analysis.next_use(var, self.block, self.point)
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
        if self.boundary.is_live_out(var) {
            self.boundary.spill_globally(var);
        } else if self.boundary.is_first_sweep()
            && let Some(param) = self.boundary.only_passed_to(var, self.next_use(var))
            && !self.analysis.lane_reads.contains(param)
        {
            // It is better to pass it in its slot than to reload it for the jump.
            self.boundary.spill_globally(param);
        }
        self.store(var);
        self.working_set.remove(var);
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
        let is_worth_it = !self.boundary.is_last_resort(victim) && self.next_use(victim) >= Distance::to(point);
        if is_worth_it {
            self.evict(victim);
        }
        is_worth_it
    }

    /// Reloads or rematerialises the variable, under a new name.
    fn reload(&mut self, var: Var, point: Point) {
        let from = self.location(var);
        let name = self.code.reload(var, from);
        self.admit(var, name, point);
    }

    fn store(&mut self, var: Var) {
        if !self.needs_no_store(var) {
            let from = self.location(var);
            self.code.store(var, from, &self.boundary);
        }
    }

    /// Whether the variable can be had again if it loses its register now.
    fn needs_no_store(&self, var: Var) -> bool {
        self.analysis.constants[var].is_some() || self.code.usable_slot(var, &self.boundary).is_some()
    }

    /// The cheapest place from which the variable can be had now.
    fn location(&mut self, var: Var) -> Arg {
        if let Some(name) = self.working_set.name_of(var) {
            name.into()
        } else if let Some(bits) = self.analysis.constants[var] {
            Arg::dword(bits)
        } else {
            self.code.slot(var, &self.boundary).into()
        }
    }
}
