//! The default policy: regalloc2's Ion places the long-lived values, one window of the file at a time.
//!
//! regalloc2 has at most 64 registers in a class and no tuples, and it spreads values over all that it is offered,
//! while GCN pays for the highest register used. So webs that are not a single interval are placed first, and appear to
//! Ion as values with fixed registers. Ion is then offered just as many registers as those and its own values need at
//! their peak, in windows of at most 64. A web that it sends to the stack goes on to the next window. Temporaries, and
//! what the last window leaves over, fill the gaps. Where Ion's spreading wastes more than a register or two,
//! `best_fit` is tried too.
//!
//! Ion sees a straight line of instructions that only start and end intervals. That keeps its work proportional to
//! the webs of one window rather than to the function.

use regalloc2::{
    Algorithm, Block, Ctx, Inst, InstRange, MachineEnv, Operand, OperandConstraint, OperandKind, OperandPos, PReg,
    PRegSet, RegClass, RegallocOptions, VReg,
};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::best_fit;
use super::first_fit::{self, Order};
use crate::Error;
use crate::liveness::{self, Point, Range};
use crate::occupancy::Occupancy;
use crate::problem::Problem;

/// The only class in which all 64 registers are valid.
const CLASS: RegClass = RegClass::Float;
const WIDEST_WINDOW: u32 = 64;
/// regalloc2 cannot number more values than this in one run.
const MOST_INTERVALS: usize = VReg::MAX / 2;
/// A value that lives for fewer points is a temporary. Most values are, and Ion takes a microsecond for each.
const LEAST_LONG_LIFE: Point = 32;

/// Long-lived webs that follow each other without a gap. Ion gets them as one value, or it would scatter them.
struct Chain {
    range: Range,
    webs: SmallVec<[usize; 2]>,
}

pub fn solve(problem: &Problem) -> Result<Vec<u32>, Error> {
    let count = problem.webs.len();
    let (mut shaped, mut long, mut short) =
        (Vec::with_capacity(count / 4), Vec::with_capacity(count / 4), Vec::with_capacity(count));
    let is_long = |range: Range| range.end - range.start >= LEAST_LONG_LIFE && problem.pieces.len() <= MOST_INTERVALS;
    for web in 0..problem.webs.len() {
        match problem.interval(web) {
            None => shaped.push(web),
            Some(range) if is_long(range) => long.push((range, web)),
            Some(_) => short.push(web),
        }
    }
    if long.is_empty() {
        return Ok(best_fit::solve(problem));
    }
    let mut chains = chain(long);
    let lasting = shaped.iter().flat_map(|&web| problem.pieces(web)).map(|piece| piece.range);
    let counts = liveness::coverage(problem.point_count, lasting.chain(chains.iter().map(|chain| chain.range)));
    let mut firsts = vec![0; problem.webs.len()];
    let mut occupancy = first_fit::place(problem, shaped, Order::WidestFirst, &mut firsts);
    let offered = counts.into_iter().fold(occupancy.registers(), u32::max);
    place_chains(problem, &mut chains, offered, &mut occupancy, &mut firsts)?;
    short.extend(chains.into_iter().flat_map(|chain| chain.webs));
    best_fit::fill(problem, &short, &occupancy, &mut firsts);
    Ok(problem.improve(firsts, || best_fit::solve(problem)))
}

/// Gives the chains in the order of their starts.
fn chain(mut long: Vec<(Range, usize)>) -> Vec<Chain> {
    long.sort_unstable_by_key(|&(range, web)| (range.start, web));
    let mut chains: Vec<Chain> = Vec::with_capacity(long.len());
    let mut by_end = FxHashMap::with_capacity_and_hasher(long.len(), FxBuildHasher);
    for (range, web) in long {
        let index = by_end.remove(&range.start).unwrap_or_else(|| {
            chains.push(Chain { range, webs: SmallVec::new() });
            chains.len() - 1
        });
        chains[index].range.end = range.end;
        chains[index].webs.push(web);
        by_end.insert(range.end, index);
    }
    chains
}

/// Runs Ion on each window of the registers below `offered`, and leaves the chains that found no room.
fn place_chains(
    problem: &Problem,
    chains: &mut Vec<Chain>,
    offered: u32,
    occupancy: &mut Occupancy,
    firsts: &mut [u32],
) -> Result<(), Error> {
    let mut context = Ctx::default();
    let mut start = 0;
    while start < offered && !chains.is_empty() {
        let size = WIDEST_WINDOW.min(offered - start);
        let fixed = obstacles(chains, occupancy, start..start + size);
        let line = Line::new(chains.iter().map(|chain| (chain.range, None)).chain(fixed));
        let mut results = line.run(size, &mut context)?;
        chains.retain(|chain| {
            let Some(register) = results.next().flatten() else { return true };
            for &web in &chain.webs {
                firsts[web] = start + register;
                occupancy.take(firsts[web], problem.pieces(web));
            }
            false
        });
        start += size;
    }
    Ok(())
}

/// When each register of a window is taken. A gap that no chain fits in counts as taken, which leaves far fewer ranges.
fn obstacles(chains: &[Chain], occupancy: &Occupancy, window: std::ops::Range<u32>) -> Vec<(Range, Option<PReg>)> {
    // For each chain, the earliest end of any from there on.
    let mut ends: Vec<Point> = chains.iter().map(|chain| chain.range.end).collect();
    (1..ends.len()).rev().for_each(|at| ends[at - 1] = ends[at - 1].min(ends[at]));
    let has_room = |gap: Range| {
        gap.end - gap.start >= LEAST_LONG_LIFE
            && ends
                .get(chains.partition_point(|chain| chain.range.start < gap.start))
                .is_some_and(|&end| end <= gap.end)
    };
    let mut taken = Vec::with_capacity(2 * window.len());
    for (number, register) in window.enumerate() {
        let (mut start, mut gap) = (0, Range::default());
        while gap.end < Point::MAX {
            gap = occupancy.gap(register, gap.end);
            if gap.end == Point::MAX || has_room(gap) {
                taken.extend(
                    (start < gap.start).then(|| (Range { start, end: gap.start }, Some(PReg::new(number, CLASS)))),
                );
                start = gap.end;
            }
        }
    }
    taken
}

/// A function of one block, in which value `i` is defined where interval `i` starts and used where it ends.
struct Line {
    operands: Vec<Operand>,
    /// Where each instruction's operands start, and where the last one's end.
    bounds: Vec<u32>,
    /// For each value, the index of the operand that defines it.
    definitions: Vec<u32>,
}

impl Line {
    fn new(intervals: impl Iterator<Item = (Range, Option<PReg>)>) -> Self {
        let mut constraints = Vec::with_capacity(intervals.size_hint().0);
        // Point, then ends before starts, then value.
        let mut events: Vec<u64> = Vec::with_capacity(2 * constraints.capacity());
        for (value, (range, register)) in (0u64..).zip(intervals) {
            constraints.push(register.map_or(OperandConstraint::Any, OperandConstraint::FixedReg));
            events.extend([u64::from(range.start) << 33 | 1 << 32 | value, u64::from(range.end) << 33 | value]);
        }
        events.sort_unstable();
        let mut line = Self {
            operands: Vec::with_capacity(events.len()),
            bounds: vec![0],
            definitions: vec![0; constraints.len()],
        };
        line.bounds.reserve(constraints.len() + 2);
        let mut was_start = false;
        for event in events {
            let (is_start, value) = (event >> 32 & 1 == 1, event as u32 as usize);
            let next = line.operands.len() as u32;
            if was_start && !is_start {
                line.bounds.push(next);
            }
            let (kind, position) = if is_start {
                line.definitions[value] = next;
                (OperandKind::Def, OperandPos::Late)
            } else {
                (OperandKind::Use, OperandPos::Early)
            };
            line.operands.push(Operand::new(VReg::new(value, CLASS), constraints[value], kind, position));
            was_start = is_start;
        }
        // The last instruction is a return with no operands.
        line.bounds.extend([line.operands.len() as u32; 2]);
        line
    }

    /// The register that Ion gives each value, if any, out of `0..size`.
    fn run(&self, size: u32, context: &mut Ctx) -> Result<impl Iterator<Item = Option<u32>>, Error> {
        let mut preferred_regs_by_class = [PRegSet::empty(); 3];
        preferred_regs_by_class[CLASS as usize] = (0..size as usize).map(|number| PReg::new(number, CLASS)).collect();
        let machine = MachineEnv {
            preferred_regs_by_class,
            non_preferred_regs_by_class: [PRegSet::empty(); 3],
            scratch_by_class: [None; 3],
            fixed_stack_slots: Vec::new(),
        };
        let options = RegallocOptions { verbose_log: false, validate_ssa: false, algorithm: Algorithm::Ion };
        let output = regalloc2::run_with_ctx(self, &machine, &options, context)
            .map_err(|error| Error::Internal(format!("regalloc2 failed: {error}")))?;
        Ok(self.definitions.iter().map(|&at| output.allocs[at as usize].as_reg().map(|reg| reg.hw_enc() as u32)))
    }
}

impl regalloc2::Function for Line {
    fn num_insts(&self) -> usize {
        self.bounds.len() - 1
    }

    fn num_blocks(&self) -> usize {
        1
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, _: Block) -> InstRange {
        InstRange::new(Inst::new(0), Inst::new(self.num_insts()))
    }

    fn block_succs(&self, _: Block) -> &[Block] {
        &[]
    }

    fn block_preds(&self, _: Block) -> &[Block] {
        &[]
    }

    fn block_params(&self, _: Block) -> &[VReg] {
        &[]
    }

    fn is_ret(&self, inst: Inst) -> bool {
        inst.index() + 1 == self.num_insts()
    }

    fn is_branch(&self, _: Inst) -> bool {
        false
    }

    fn branch_blockparams(&self, _: Block, _: Inst, _: usize) -> &[VReg] {
        &[]
    }

    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        &self.operands[self.bounds[inst.index()] as usize..self.bounds[inst.index() + 1] as usize]
    }

    fn inst_clobbers(&self, _: Inst) -> PRegSet {
        PRegSet::empty()
    }

    fn num_vregs(&self) -> usize {
        self.definitions.len()
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }
}
