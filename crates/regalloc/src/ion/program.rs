//! The function as one run of Ion sees it.
//!
//! It has the same blocks and edges. Its instructions are called *steps* here, to tell them from the machine's: each is
//! a machine instruction with an operand in the window, or a move that Ion cannot make by itself.

use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap};
use regalloc2::{Algorithm, InstRange, Operand, Output, PRegSet, RegAllocError, RegClass, RegallocOptions, VReg};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_cfg::{Graph, Predecessors};
use wavelift_mir::{Arg, Block, Function, Var};

use super::window::Window;
use crate::error::Error;
use crate::index::RegNumber;
use crate::points::Point;
use crate::record::Cause;
use crate::request::Request;

type Neighbours = SmallVec<[regalloc2::Block; 2]>;

/// The control-flow graph in regalloc2's types.
pub struct Edges {
    successors: Vec<Neighbours>,
    predecessors: Vec<Neighbours>,
}

impl Edges {
    pub fn new(function: &Function, predecessors: &Predecessors) -> Self {
        let convert = |block: Block| regalloc2::Block::new(block.index());
        Self {
            successors: function.blocks.keys().map(|block| function.successors(block).map(convert).collect()).collect(),
            predecessors: predecessors.values().map(|blocks| blocks.iter().copied().map(convert).collect()).collect(),
        }
    }
}

/// One end of a move.
#[derive(Clone, Copy)]
pub enum End {
    /// Wherever Ion puts the operand with this index in [`Program::operands`].
    Operand(u32),
    /// A register outside the window.
    Register(RegNumber),
    /// A constant, an input or an output, or a variable that this run does not place.
    Arg(Arg),
}

#[derive(Clone, Copy)]
pub struct Move {
    pub to: End,
    pub from: End,
}

/// Two variables of a chain, which Ion sees as one value.
#[derive(Clone, Copy)]
pub struct Link {
    pub source: Var,
    pub result: Var,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepKind {
    /// The machine instruction at the step's point.
    Inst,
    /// A parallel move. With no moves, it only mentions values, so that they have a place there.
    Moves(Cause),
    Branch,
    Exit,
}

/// A step's operands and moves end where those of the next begin.
#[derive(Clone, Copy)]
pub struct Step {
    pub kind: StepKind,
    /// Where it stands in the function. A copy into an operand has the instruction's reading point, and a copy out of
    /// one its writing point.
    pub point: Point,
    operands_end: u32,
    moves_end: u32,
}

/// Each range is a part of one of the program's lists.
#[derive(Clone)]
pub struct BlockParts {
    pub steps: Range<u32>,
    pub params: Range<u32>,
    pub args: Range<u32>,
}

#[derive(Default)]
pub struct Program {
    pub blocks: PrimaryMap<Block, BlockParts>,
    pub steps: Vec<Step>,
    pub operands: Vec<Operand>,
    /// The variable of each operand, unless the operand is a temporary copy.
    pub operand_vars: Vec<Option<Var>>,
    pub moves: Vec<Move>,
    /// In program order.
    pub links: Vec<Link>,
    /// The parameters and the arguments of all blocks.
    pub passed: Vec<VReg>,
    pub value_count: usize,
    /// By the index of a step.
    pub clobbers: FxHashMap<usize, PRegSet>,
    /// Each labels a value with the index of its variable, so that Ion tells where it has put each part of it.
    pub labels: Vec<(VReg, regalloc2::Inst, regalloc2::Inst, u32)>,
}

impl Program {
    /// Makes a step of the operands and moves that were added since the last.
    #[inline]
    pub fn end_step(&mut self, kind: StepKind, point: Point) {
        let operands_end = self.operands.len() as u32;
        let moves_end = self.moves.len() as u32;
        self.steps.push(Step { kind, point, operands_end, moves_end });
    }

    /// Numbers the values from the function's end. Ion coalesces arguments in the order of their numbers, and so then
    /// takes a loop's back edge before the edge that enters it.
    pub fn reverse_values(&mut self) {
        let reversed = |value: VReg| VReg::new(self.value_count - 1 - value.vreg(), value.class());
        for operand in &mut self.operands {
            *operand = Operand::new(reversed(operand.vreg()), operand.constraint(), operand.kind(), operand.pos());
        }
        for value in self.passed.iter_mut().chain(self.labels.iter_mut().map(|(value, ..)| value)) {
            *value = reversed(*value);
        }
        self.labels.reverse();
    }

    /// Whether an operand or a move was added since the last step.
    #[inline]
    pub fn has_open_step(&self) -> bool {
        let ends = self.steps.last().map_or((0, 0), |last| (last.operands_end, last.moves_end));
        ends != (self.operands.len() as u32, self.moves.len() as u32)
    }

    /// The indices of a step's operands.
    #[inline]
    pub fn operands_of(&self, step: usize) -> Range<usize> {
        let start = step.checked_sub(1).map_or(0, |previous| self.steps[previous].operands_end);
        start as usize..self.steps[step].operands_end as usize
    }

    pub fn moves_of(&self, step: usize) -> &[Move] {
        let start = step.checked_sub(1).map_or(0, |previous| self.steps[previous].moves_end);
        &self.moves[start as usize..self.steps[step].moves_end as usize]
    }

    /// Runs Ion. Gives nothing if some step has no room for its own operands.
    pub fn allocate(&self, edges: &Edges, window: Window, request: &Request) -> Result<Option<Output>, Error> {
        let options = RegallocOptions { verbose_log: false, validate_ssa: request.verify, algorithm: Algorithm::Ion };
        match regalloc2::run(&Input { program: self, edges }, &window.machine(request), &options) {
            Ok(output) => Ok(Some(output)),
            Err(RegAllocError::TooManyLiveRegs) => Ok(None),
            Err(RegAllocError::TooManyOperands) => Err(Error::TooLarge),
            Err(error) => Err(Error::Internal(format!("regalloc2 failed: {error}"))),
        }
    }
}

/// What regalloc2 is given.
struct Input<'a> {
    program: &'a Program,
    edges: &'a Edges,
}

impl Input<'_> {
    fn parts(&self, block: regalloc2::Block) -> &BlockParts {
        &self.program.blocks[Block::new(block.index())]
    }

    fn passed(&self, range: &Range<u32>) -> &[VReg] {
        &self.program.passed[range.start as usize..range.end as usize]
    }
}

impl regalloc2::Function for Input<'_> {
    fn num_insts(&self) -> usize {
        self.program.steps.len()
    }

    fn num_blocks(&self) -> usize {
        self.program.blocks.len()
    }

    fn entry_block(&self) -> regalloc2::Block {
        regalloc2::Block::new(0)
    }

    fn block_insns(&self, block: regalloc2::Block) -> InstRange {
        let Range { start, end } = self.parts(block).steps;
        InstRange::new(regalloc2::Inst(start), regalloc2::Inst(end))
    }

    fn block_succs(&self, block: regalloc2::Block) -> &[regalloc2::Block] {
        &self.edges.successors[block.index()]
    }

    fn block_preds(&self, block: regalloc2::Block) -> &[regalloc2::Block] {
        &self.edges.predecessors[block.index()]
    }

    fn block_params(&self, block: regalloc2::Block) -> &[VReg] {
        self.passed(&self.parts(block).params)
    }

    fn is_ret(&self, step: regalloc2::Inst) -> bool {
        self.program.steps[step.index()].kind == StepKind::Exit
    }

    fn is_branch(&self, step: regalloc2::Inst) -> bool {
        self.program.steps[step.index()].kind == StepKind::Branch
    }

    /// Only a jump has arguments, so they are the same for every successor.
    fn branch_blockparams(&self, block: regalloc2::Block, _: regalloc2::Inst, _: usize) -> &[VReg] {
        self.passed(&self.parts(block).args)
    }

    #[inline]
    fn inst_operands(&self, step: regalloc2::Inst) -> &[Operand] {
        &self.program.operands[self.program.operands_of(step.index())]
    }

    #[inline]
    fn inst_clobbers(&self, step: regalloc2::Inst) -> PRegSet {
        self.program.clobbers.get(&step.index()).copied().unwrap_or_default()
    }

    fn num_vregs(&self) -> usize {
        self.program.value_count
    }

    fn debug_value_labels(&self) -> &[(VReg, regalloc2::Inst, regalloc2::Inst, u32)] {
        &self.program.labels
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }
}
