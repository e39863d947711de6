//! The default policy: regalloc2's Ion assigns registers, one window of the file at a time.
//!
//! regalloc2 has at most 64 registers in a class and no tuples, and it spreads values over all that it is offered,
//! while GCN pays for the highest register used. So webs that are not a single interval are placed first, and appear to
//! Ion as values with fixed registers. Ion is then offered just as many registers as the peak pressure, in windows of
//! at most 64. A web that it sends to the stack goes on to the next window, and past the peak the windows are small.
//!
//! Ion sees a straight line of instructions that only start and end intervals. That keeps its work proportional to
//! the webs of one window rather than to the function.

use regalloc2::{
    Algorithm, Block, Ctx, Inst, InstRange, MachineEnv, Operand, OperandConstraint, OperandKind, OperandPos, PReg,
    PRegSet, RegClass, RegallocOptions, VReg,
};

use super::first_fit;
use crate::Error;
use crate::liveness::{self, Range};
use crate::problem::Problem;

/// The only class in which all 64 registers are valid.
const CLASS: RegClass = RegClass::Float;
const WIDEST_WINDOW: u32 = 64;
/// regalloc2 cannot number more values than this in one run.
const MOST_INTERVALS: usize = VReg::MAX / 2;

pub fn solve(problem: &Problem) -> Result<Vec<u32>, Error> {
    let (mut waiting, shaped): (Vec<usize>, Vec<usize>) = (0..problem.webs.len()).partition(|&index| {
        let web = &problem.webs[index];
        web.width == 1 && web.pieces.len() == 1 && web.hint.is_none() && problem.pieces.len() <= MOST_INTERVALS
    });
    let mut firsts = vec![0; problem.webs.len()];
    first_fit::place(problem, shaped.clone(), &mut firsts);
    let taken = taken_ranges(problem, &shaped, &firsts);
    let counts = liveness::coverage(problem.point_count, problem.pieces.iter().map(|piece| piece.range));
    let peak = counts.into_iter().max().unwrap_or(0);
    let expected = peak.max(taken.last().map_or(0, |&(register, _)| register + 1));

    let mut context = Ctx::default();
    let mut start = 0;
    while !waiting.is_empty() {
        let size = if start < expected { expected - start } else { 1 + (start - expected) / 2 }.min(WIDEST_WINDOW);
        let inside = taken.iter().filter(|(register, _)| (start..start + size).contains(register));
        let fixed = inside.map(|&(register, range)| (range, Some(PReg::new((register - start) as usize, CLASS))));
        let line = Line::new(waiting.iter().map(|&web| (problem.pieces(web)[0].range, None)).chain(fixed));
        let mut results = line.run(size, &mut context)?;
        waiting.retain(|&web| results.next().flatten().map(|register| firsts[web] = start + register).is_none());
        start += size;
    }
    Ok(firsts)
}

/// When each register is taken by the webs that are placed, in the order of the registers.
fn taken_ranges(problem: &Problem, placed: &[usize], firsts: &[u32]) -> Vec<(u32, Range)> {
    let pieces_of =
        |&web: &usize| problem.pieces(web).iter().map(move |piece| (firsts[web] + piece.column, piece.range));
    let mut taken: Vec<_> = placed.iter().flat_map(pieces_of).collect();
    taken.sort_unstable_by_key(|&(register, range)| (register, range.start));
    taken.dedup_by(|(register, next), (earlier_register, earlier)| {
        let touches = register == earlier_register && earlier.end == next.start;
        if touches {
            earlier.end = next.end;
        }
        touches
    });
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
        let mut constraints = Vec::new();
        // Point, then ends before starts, then value.
        let mut events: Vec<u64> = Vec::new();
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
