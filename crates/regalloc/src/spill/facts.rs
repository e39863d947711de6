//! What the spiller knows of a function beforehand.

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;
use wavelift_mir::{Block, File, Function, Loop, Terminator, Var};

use super::SpillHeuristic;
use crate::liveness::{Liveness, Point};
use crate::{Request, frequency};

/// Added to the distance of a use after the current loop, to make it further than any use inside.
const LEAVING_LOOP: u32 = 1 << 28;
pub const NEVER: u32 = 1 << 30;
const MOST_KIN: usize = 8;

pub struct Facts<'a> {
    pub function: &'a Function,
    pub liveness: &'a Liveness,
    pub request: &'a Request<'a>,
    /// By variable: the bits of those that can be made again.
    pub constants: Vec<Option<u32>>,
    /// For [`SpillHeuristic::Rarest`], by variable: the length of its life for each use.
    pub rarities: Option<Vec<u32>>,
    /// Whether reloads may come from scratch.
    pub is_slow: bool,
    /// Without the parameters.
    pub live_in: SecondaryMap<Block, Vec<Var>>,
    /// By variable, in rising order.
    uses: Vec<SmallVec<[Point; 4]>>,
    /// By variable: the next in the ring of its [kin](Self::kin).
    next_kin: Vec<u32>,
    loops: SecondaryMap<Block, Option<Loop>>,
}

impl<'a> Facts<'a> {
    pub fn new(function: &'a Function, liveness: &'a Liveness, request: &'a Request) -> Self {
        let count = liveness.var_count();
        let mut facts = Self {
            function,
            liveness,
            request,
            constants: vec![None; count],
            rarities: None,
            is_slow: request.file == File::Vector
                && (request.agprs == 0 || liveness.peak() > request.budget + request.agprs),
            live_in: live_in(function, liveness, request.file),
            uses: vec![SmallVec::new(); count],
            next_kin: (0..count as u32).collect(),
            loops: function.loops(),
        };
        function.blocks.keys().for_each(|block| facts.read_block(block));
        if request.strategy.spill == SpillHeuristic::Rarest {
            facts.rarities = Some((0..count).map(|var| facts.rarity(var)).collect());
        }
        facts
    }

    fn read_block(&mut self, block: Block) {
        let Self { function, liveness, request: &Request { file, strategy, .. }, .. } = *self;
        let data = &function.blocks[block];
        for (index, inst) in data.insts.iter().enumerate() {
            function
                .visit_vars(file, inst.sources(), |var| self.uses[var.index()].push(liveness.reading(block, index)));
            if let Some((var, bits)) =
                inst.as_constant().filter(|(var, _)| var.file() == file && strategy.rematerialises)
            {
                self.constants[var.index()] = Some(bits);
            }
        }
        function.visit_vars(file, &data.args, |var| self.uses[var.index()].push(liveness.block_end(block) - 1));
        self.passed(block).for_each(|(arg, param)| self.relate(arg.index(), param.index()));
    }

    /// Each variable that a block's jump passes, with the parameter that it becomes.
    pub fn passed(&self, block: Block) -> impl Iterator<Item = (Var, Var)> + use<'a> {
        let (function, file) = (self.function, self.request.file);
        let data = &function.blocks[block];
        let params = if let Terminator::Jump(to) = data.terminator { &function.blocks[to].params[..] } else { &[] };
        let pairs = data.args.iter().zip(params).filter(move |(_, param)| param.file() == file);
        pairs.filter_map(move |(arg, &param)| Some((*function.vars_of(file, arg).first()?, param)))
    }

    /// A variable, and the parameters of other blocks that carry its value round a loop or out of it. They are best
    /// spilled together, or each edge between them would store some values and reload others.
    pub fn kin(&self, var: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(var), move |&last| Some(self.next_kin[last] as usize).filter(|&next| next != var))
    }

    fn relate(&mut self, arg: usize, param: usize) {
        let birth = |var: usize| self.liveness.ranges(var)[0].start;
        let home = self.liveness.block_at(birth(arg));
        let is_loop_param = birth(arg) == self.liveness.block_start(home) && self.loops[home].is_some();
        if is_loop_param
            && self.kin(arg).count() + self.kin(param).count() <= MOST_KIN
            && self.kin(arg).all(|one| self.kin(param).all(|other| birth(one) != birth(other)))
        {
            self.next_kin.swap(arg, param);
        }
    }

    fn rarity(&self, var: usize) -> u32 {
        let weight: u64 =
            self.uses[var].iter().map(|&point| frequency(self.loops[self.liveness.block_at(point)])).sum();
        let length: u64 = self.liveness.ranges(var).iter().map(|range| u64::from(range.end - range.start)).sum();
        (64 * length / weight.max(1)).clamp(1, NEVER.into()) as u32
    }

    /// When a variable is next wanted after `point`, following the back edge of the loop around `block`.
    pub fn next_use(&self, var: Var, block: Block, point: Point) -> Point {
        let uses = &self.uses[var.index()];
        let after = |point: Point| uses.get(uses.partition_point(|&used| used <= point)).copied();
        let ahead = after(point);
        let Some(inner) = self.loops[block] else { return ahead.unwrap_or(NEVER) };
        let (start, end) = (self.liveness.block_start(inner.header), self.liveness.block_end(inner.latch));
        let is_invariant = self.liveness.ranges(var.index())[0].start < start;
        match (ahead, after(start)) {
            (Some(used), _) if used < end => used,
            (_, Some(used)) if used < end && is_invariant => end + (used - start),
            _ => ahead.map_or(NEVER, |used| used + LEAVING_LOOP),
        }
    }
}

fn live_in(function: &Function, liveness: &Liveness, file: File) -> SecondaryMap<Block, Vec<Var>> {
    let mut live_in = SecondaryMap::<Block, Vec<Var>>::with_capacity(function.blocks.len());
    for var in 0..liveness.var_count() {
        for (index, range) in liveness.ranges(var).iter().enumerate() {
            let first = liveness.block_at(range.start).index() + usize::from(index == 0);
            for block in first..=liveness.block_at(range.end - 1).index() {
                live_in[Block::new(block)].push(Var::new(file, var));
            }
        }
    }
    live_in
}
