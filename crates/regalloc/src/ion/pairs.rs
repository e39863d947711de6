//! Lets Ion place aligned pairs, in a run in which each of its registers stands for two.
//!
//! A *plain pair* is a web of just two variables that instructions of one block define. Ion sees it as one value, which
//! the first of those instructions defines and every later mention of either half uses. Lane masks are of this kind, and
//! from gfx90a so are most 64-bit values in VGPRs.
//!
//! Ensures that no two pairs which it places overlap. It knows of no other web, so those must be placed round them.
//! Nor does it know of calls: a pair that is in the way of one must be placed again.

use cranelift_entity::SecondaryMap;
use regalloc2::{Operand, OperandConstraint, OperandKind, OperandPos, VReg};
use wavelift_mir::{Arg, Terminator, Var};

use super::context::Context;
use super::program::{BlockParts, Program, StepKind};
use super::window::{CLASS, Window};
use crate::error::Error;
use crate::index::{RegNumber, WebId};
use crate::points::peak_coverage;
use crate::problem::Alignment;
use crate::transfers;

/// Each run has a fixed cost, so a function with fewer plain pairs leaves them to first fit.
const FEWEST_PAIRS: usize = 32;
/// So does one with more blocks, where the cost of a run grows faster than the function.
const MOST_BLOCKS: usize = 1024;

const PAIR_ALIGNMENT: Alignment = Alignment { step: 2, phase: 0 };

pub struct PlacedPair {
    pub web: WebId,
    pub first: RegNumber,
}

/// Leaves out the pairs that find no room in one window.
pub fn place(context: &Context) -> Result<Vec<PlacedPair>, Error> {
    let pairs = plain_pairs(context);
    if pairs.len() < FEWEST_PAIRS || context.function.blocks.len() > MOST_BLOCKS {
        return Ok(Vec::new());
    }
    let spans = pairs.iter().map(|&web| context.webs.problem.span(web));
    let peak = peak_coverage(context.liveness.points.count(), spans);
    let window = Window::for_demand(RegNumber::FIRST, peak);
    let program = Builder::new(context, &pairs).build();
    let Some(output) = program.allocate(&context.edges, window, context.request)? else { return Ok(Vec::new()) };

    // The inputs keep the registers in which they arrive.
    let base = transfers::extent(context.function, context.request.file).next_multiple_of(2);
    let operands = program.operands.iter().zip(&output.allocs);
    let definitions = operands.filter(|(operand, _)| operand.kind() == OperandKind::Def);
    let placed = definitions.filter_map(|(operand, allocation)| {
        let first = RegNumber(base + 2 * window.number(allocation.as_reg()?).0);
        Some(PlacedPair { web: pairs[operand.vreg().vreg()], first })
    });
    Ok(placed.collect())
}

fn plain_pairs(context: &Context) -> Vec<WebId> {
    let Context { function, liveness, webs, skipped, .. } = context;
    let web_of = |var: Var| webs.places[var.into()].web;
    let mut members = SecondaryMap::<WebId, u32>::with_capacity(webs.problem.webs.len());
    let mut is_ruled_out = SecondaryMap::<WebId, bool>::with_capacity(webs.problem.webs.len());
    for var in liveness.vars().filter(|&var| !liveness.range(var).is_empty()) {
        let web = web_of(var);
        members[web] += 1;
        if webs.problem.webs[web].width == 2 {
            let home = liveness.points.block_at(liveness.definition(var));
            is_ruled_out[web] |= home != liveness.points.block_at(webs.problem.span(web).start);
        }
    }
    let params = function.blocks.values().flat_map(|data| &data.params);
    for &var in params.filter(|param| param.file() == context.request.file).chain(&skipped.vars) {
        is_ruled_out[web_of(var)] = true;
    }
    for gathering in webs.gatherings.values() {
        is_ruled_out[webs.places[gathering.anchor].web] = true;
    }
    let is_plain = |&id: &WebId| {
        let web = &webs.problem.webs[id];
        web.width == 2 && web.alignment == PAIR_ALIGNMENT && web.hint.is_none() && members[id] == 2 && !is_ruled_out[id]
    };
    webs.problem.webs.keys().filter(is_plain).collect()
}

/// Describes the function to Ion, with no values but the pairs.
struct Builder<'a> {
    context: &'a Context<'a>,
    /// Each is numbered by its place among the pairs.
    values: SecondaryMap<WebId, Option<VReg>>,
    is_defined: Vec<bool>,
    program: Program,
}

impl<'a> Builder<'a> {
    fn new(context: &'a Context, pairs: &[WebId]) -> Self {
        let mut values = SecondaryMap::with_capacity(context.webs.problem.webs.len());
        for (number, &web) in pairs.iter().enumerate() {
            values[web] = Some(VReg::new(number, CLASS));
        }
        let program = Program { value_count: pairs.len(), ..Program::default() };
        Self { context, values, is_defined: vec![false; pairs.len()], program }
    }

    fn build(mut self) -> Program {
        let Context { function, liveness, .. } = *self.context;
        for (block, data) in &function.blocks {
            let first_step = self.program.steps.len() as u32;
            for (index, inst) in data.insts.iter().enumerate() {
                self.mention(inst.sources(), OperandPos::Early);
                self.mention(inst.results(), if inst.clobbers_early { OperandPos::Early } else { OperandPos::Late });
                if self.program.has_open_step() {
                    self.program.end_step(StepKind::Inst, liveness.points.reading(block, index));
                }
            }
            // A branch may have no operands, so its arguments are read in a step before it.
            let terminator = liveness.points.terminator(block);
            self.mention(&data.args, OperandPos::Early);
            if self.program.has_open_step() {
                self.program.end_step(StepKind::Inst, terminator);
            }
            let kind = if data.terminator == Terminator::Exit { StepKind::Exit } else { StepKind::Branch };
            self.program.end_step(kind, terminator);
            let steps = first_step..self.program.steps.len() as u32;
            self.program.blocks.push(BlockParts { steps, params: 0..0, args: 0..0 });
        }
        self.program
    }

    /// Adds an operand to the open step for each pair among the arguments. The first of a pair is its definition.
    fn mention(&mut self, args: &[Arg], timing: OperandPos) {
        let Context { function, webs, request, .. } = self.context;
        let start = self.program.operands.len();
        for &var in args.iter().flat_map(|arg| function.vars_of(request.file, arg)) {
            let Some(value) = self.values[webs.places[var.into()].web] else { continue };
            if self.program.operands[start..].iter().any(|operand| operand.vreg() == value) {
                continue;
            }
            let was_defined = std::mem::replace(&mut self.is_defined[value.vreg()], true);
            let kind = if was_defined { OperandKind::Use } else { OperandKind::Def };
            self.program.operands.push(Operand::new(value, OperandConstraint::Any, kind, timing));
        }
    }
}
