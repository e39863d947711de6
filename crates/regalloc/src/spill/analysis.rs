//! What the spiller needs to know of a function, whatever the limit: next uses, live-in sets, constants and phi webs.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use wavelift_mir::{Arg, Block, File, Function, Loop, Op, Terminator, Var};

use super::custom::CustomSpiller;
use super::phi_webs::PhiWebs;
use crate::frequency::block_frequency;
use crate::index::VarMap;
use crate::lane_reads::LaneReads;
use crate::liveness::Liveness;
use crate::points::Point;
use crate::request::{Request, SpillHeuristic};

/// A next-use distance, in points. It counts from the function's start, so it stays right as the spiller moves on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance(pub u32);

impl Distance {
    /// Added for a use after the current loop, to make it further than any use inside.
    const LOOP_EXIT: u32 = 1 << 28;
    /// That of a variable with no next use.
    const NEVER: Self = Self(1 << 30);
    /// Further than any that the analysis gives.
    pub const MAX: Self = Self(Self::NEVER.0 + 1);

    #[inline]
    pub fn to(point: Point) -> Self {
        Self(point.0)
    }
}

/// An argument of a jump, and the parameter that it is passed to.
pub struct Passed {
    pub arg: Var,
    pub param: Var,
}

pub struct Analysis<'a> {
    pub function: &'a Function,
    pub liveness: &'a Liveness,
    pub file: File,
    /// The bits of each variable that can be rematerialised.
    pub constants: VarMap<Option<u32>>,
    /// The variables that must keep their register, as a reload would lose their inactive lanes.
    pub lane_reads: LaneReads,
    /// Whether a reload should bring the next few with it.
    pub batches_reloads: bool,
    /// Without the block's own parameters.
    pub live_in: SecondaryMap<Block, Vec<Var>>,
    pub phi_webs: PhiWebs,
    pub custom_spiller: Option<CustomSpiller<'a>>,
    /// In rising order.
    uses: VarMap<SmallVec<[Point; 4]>>,
    /// Only for [`SpillHeuristic::Rarest`].
    rarities: Option<VarMap<Distance>>,
    loops: SecondaryMap<Block, Option<Loop>>,
}

impl<'a> Analysis<'a> {
    pub fn new(function: &'a Function, liveness: &'a Liveness, request: &Request<'a>) -> Self {
        let Request { file, strategy, spill_agprs, budget, .. } = *request;
        // Lanes of VGPRs and AGPRs are quick to reload from. Only scratch is slow.
        let may_reach_scratch = file == File::Vector && (spill_agprs == 0 || liveness.peak() > budget + spill_agprs);
        let custom_spiller =
            strategy.spiller.as_ref().map(|spiller| CustomSpiller { spiller, view: request.view(function, liveness) });
        let mut analysis = Self {
            function,
            liveness,
            file,
            constants: VarMap::filled(None, liveness.var_count()),
            lane_reads: LaneReads::new(function, liveness, file),
            batches_reloads: may_reach_scratch,
            live_in: live_in_sets(function, liveness),
            phi_webs: PhiWebs::new(liveness),
            custom_spiller,
            uses: VarMap::filled(SmallVec::new(), liveness.var_count()),
            rarities: None,
            loops: function.loops(),
        };
        for block in function.blocks.keys() {
            analysis.scan_instructions(block, strategy.rematerialises);
            analysis.scan_terminator(block);
        }
        if strategy.spill == SpillHeuristic::Rarest {
            analysis.rarities = Some(liveness.vars().map(|var| analysis.length_per_use(var)).collect());
        }
        analysis
    }

    fn scan_instructions(&mut self, block: Block, rematerialises: bool) {
        for (index, inst) in self.function.blocks[block].insts.iter().enumerate() {
            let point = self.liveness.points.reading(block, index);
            self.function.visit_vars(self.file, inst.sources(), |var| self.uses[var].push(point));
            if rematerialises
                && let Some((var, bits)) = inst.as_constant()
                && var.file() == self.file
            {
                self.constants[var] = Some(bits);
            } else if let (Op::Move, [Arg::Var(copy), Arg::Var(source), ..]) = (inst.op, inst.args) {
                self.constants[copy] = self.constants[source];
            }
        }
    }

    fn scan_terminator(&mut self, block: Block) {
        let point = self.liveness.points.terminator(block);
        self.function.visit_vars(self.file, &self.function.blocks[block].args, |var| self.uses[var].push(point));
        for Passed { arg, param } in self.passed_by(block) {
            if self.is_parameter_in_loop(arg) && !self.lane_reads.contains(arg) && !self.lane_reads.contains(param) {
                self.phi_webs.merge(arg, param, self.liveness);
            }
        }
    }

    fn is_parameter_in_loop(&self, var: Var) -> bool {
        let definition = self.liveness.definition(var);
        let block = self.liveness.points.block_at(definition);
        definition == self.liveness.points.block_start(block) && self.loops[block].is_some()
    }

    /// The length of a variable's live range for each use, where uses count by how often they run.
    fn length_per_use(&self, var: Var) -> Distance {
        // Keeps the quotients of variables with many uses apart.
        const SCALE: u64 = 64;
        let frequency = |&point: &Point| block_frequency(self.loops[self.liveness.points.block_at(point)]);
        let uses: u64 = self.uses[var].iter().map(frequency).sum();
        let length: u64 = self.liveness.range(var).iter().map(|interval| u64::from(interval.length())).sum();
        Distance((SCALE * length / uses.max(1)).clamp(1, Distance::NEVER.0.into()) as u32)
    }

    /// The variables of this file that a block's jump passes to parameters of this file.
    pub fn passed_by(&self, block: Block) -> impl Iterator<Item = Passed> + use<'a> {
        let Self { function, file, .. } = *self;
        let data = &function.blocks[block];
        let params = match data.terminator {
            Terminator::Jump(target) => &function.blocks[target].params[..],
            _ => &[],
        };
        data.args.iter().zip(params).filter_map(move |(arg, &param)| {
            let &arg = function.vars_of(file, arg).first()?;
            (param.file() == file).then_some(Passed { arg, param })
        })
    }

    /// What [`SpillHeuristic::Rarest`] puts in the place of the next-use distance, if that heuristic is chosen.
    pub fn rarity(&self, var: Var) -> Option<Distance> {
        self.rarities.as_ref().map(|rarities| rarities[var])
    }

    /// The distance to a variable's first use after `point`, which is in `block`.
    pub fn next_use(&self, var: Var, block: Block, point: Point) -> Distance {
        let uses = &self.uses[var];
        let first_use_after = |point: Point| uses.get(uses.partition_point(|&used| used <= point)).copied();
        let next_in_layout = first_use_after(point);
        let Some(inner) = self.loops[block] else { return next_in_layout.map_or(Distance::NEVER, Distance::to) };

        let loop_start = self.liveness.points.block_start(inner.header);
        let loop_end = self.liveness.points.block_end(inner.latch);
        let is_in_loop = |used: &Point| *used < loop_end;
        if let Some(in_this_round) = next_in_layout.filter(is_in_loop) {
            return Distance::to(in_this_round);
        }
        let is_invariant = self.liveness.definition(var) < loop_start;
        if is_invariant && let Some(in_next_round) = first_use_after(loop_start).filter(is_in_loop) {
            return Distance::to(loop_end + (in_next_round - loop_start));
        }
        next_in_layout.map_or(Distance::NEVER, |after_loop| Distance::to(after_loop + Distance::LOOP_EXIT))
    }

    /// The use that a distance from [`Self::next_use`] leads to.
    pub fn point_of_use(&self, distance: Distance, block: Block) -> Option<Point> {
        if distance == Distance::NEVER {
            return None;
        } else if let Some(after_loop) = distance.0.checked_sub(Distance::LOOP_EXIT) {
            return Some(Point(after_loop));
        }
        let points = &self.liveness.points;
        let point = Point(distance.0);
        Some(match self.loops[block] {
            Some(inner) if point >= points.block_end(inner.latch) => {
                points.block_start(inner.header) + (point - points.block_end(inner.latch))
            }
            _ => point,
        })
    }
}

fn live_in_sets(function: &Function, liveness: &Liveness) -> SecondaryMap<Block, Vec<Var>> {
    let mut live_in = SecondaryMap::<Block, Vec<Var>>::with_capacity(function.blocks.len());
    for var in liveness.vars() {
        for block in liveness.live_in_blocks(var) {
            live_in[block].push(var);
        }
    }
    live_in
}
