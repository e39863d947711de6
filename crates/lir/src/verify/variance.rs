//! Checks that the recorded variance and the marks of divergent loops agree with data flow and control flow.
//!
//! A value may be recorded as varying more than it does, unless only an SGPR can hold it. Assumes structured control
//! flow, and that definitions dominate their uses.

use wavelift_cfg::{Block, BlockMap, Graph, Structure};
use wavelift_text::{Error, Result};

use super::context::{Context, Stage, Statement, Verdict};
use crate::access::{Access, Space};
use crate::block::Terminator;
use crate::data::Def;
use crate::entities::{Inst, Value};
use crate::facts::Variance;
use crate::function::{Function, Homes};
use crate::op::Op;
use crate::signature::require;
use crate::wave_path::{WaveObserver, follow_wave};

pub fn check(context: &Context) -> Result<()> {
    let function = context.function;
    let structure = Structure::of(function);
    let homes = function.homes();
    context.check_each_inst(|inst| check_results(context, inst))?;
    context.check_each_inst(|inst| check_args(context, inst))?;
    check_wave_path(context, &structure)?;
    context.check_each_use(|block, _, value| {
        if function.leaves_divergent_loop(&structure, homes[value], block) && !function.is_lane_copy(value) {
            return Err(format!("{} leaves a divergent loop without a `per-lane` copy", context.name(value)));
        }
        Ok(())
    })?;
    for (block, data) in &function.blocks {
        let Terminator::Jump(edge) = &data.terminator else { continue };
        for (&arg, &param) in edge.args.iter().zip(&function.blocks[edge.to].params) {
            if function.facts(param).variance < passed_variance(function, &structure, &homes, arg, block) {
                let rule = format!("{} varies more than {}", context.name(arg), context.name(param));
                return Err(context.error(Statement::Terminator(block), rule));
            }
        }
    }
    Ok(())
}

fn check_results(context: &Context, inst: Inst) -> Verdict {
    let function = context.function;
    let data = &function.insts[inst];
    let Some(first) = data.results().next().map(|result| function.facts(result)) else { return Ok(()) };
    let implied = function.variance_from_args(inst);
    let is_alike = data.results().all(|result| function.facts(result).variance == first.variance);
    require(is_alike, "its results must all have the same variance")?;
    require(first.variance >= implied, "its result varies more than is recorded")?;
    let is_only_in_sgprs = first.is_boolean
        || data.op.gathers_lanes()
        || data.op == Op::WaveId
        || matches!(data.op, Op::Input(_) | Op::Argument { .. } | Op::Aperture(_) | Op::Symbol(..) | Op::Effect(..));
    Ok(require(!is_only_in_sgprs || first.variance == implied, "its result varies less than is recorded")?)
}

fn check_args(context: &Context, inst: Inst) -> Verdict {
    let function = context.function;
    let data = &function.insts[inst];
    let args = function.args(inst);
    let variance = |value| function.facts(value).variance;
    let in_sgprs = match data.op.access() {
        Some(Access { space: Space::Buffer, .. }) => &args[Access::SCALAR_ARGS],
        Some(Access { is_indexed: true, space, .. }) => &args[..space.pointer_dwords()],
        _ if matches!(data.op, Op::Effect(..)) => args,
        _ => &[],
    };
    let lds_address = args.last().filter(|_| matches!(data.op, Op::LoadIntoLds { .. }));
    if let Some(&arg) = in_sgprs.iter().chain(lds_address).find(|&&arg| variance(arg) != Variance::Scalar) {
        return Err(format!("{} must be scalar", context.name(arg)));
    }
    if matches!(data.op, Op::Element | Op::Replace(_)) && context.stage >= Stage::Fitted {
        let can_index = variance(args[0]) != Variance::Divergent && variance(data.result(0)) != Variance::Scalar;
        require(can_index, "the hardware indexes only VGPRs, and only by an index that all lanes share")?;
    }
    Ok(())
}

/// The variance that a parameter needs for this argument. A copy that only moves a value to a VGPR adds no divergence.
fn passed_variance(function: &Function, structure: &Structure, homes: &Homes, arg: Value, from: Block) -> Variance {
    if let Def::Result(inst) = function.values[arg].def
        && let (Op::PerLane, &[original]) = (function.insts[inst].op, function.args(inst))
        && !function.leaves_divergent_loop(structure, homes[original], from)
    {
        return function.facts(original).variance.max(Variance::Uniform);
    }
    function.facts(arg).variance
}

fn check_wave_path(context: &Context, structure: &Structure) -> Result<()> {
    let function = context.function;
    let mut exits = function.block_map(Vec::new());
    for (block, _) in function.blocks.iter().filter(|(_, data)| data.is_divergent_loop) {
        if !structure.is_header(block) {
            return Err(context.error(Statement::Label(block), "only a loop's header can be marked `divergent-loop`"));
        }
        exits[block] = structure.exits(function, block);
    }
    let mut checker = PathChecker { context, exits, first_error: None };
    follow_wave(&mut checker, structure);
    checker.first_error.map_or(Ok(()), Err)
}

struct PathChecker<'a> {
    context: &'a Context<'a>,
    /// By the header of each loop that is marked divergent.
    exits: BlockMap<Vec<Block>>,
    first_error: Option<Error>,
}

impl PathChecker<'_> {
    fn refuse(&mut self, block: Block, rule: &str) {
        self.first_error.get_or_insert_with(|| self.context.error(Statement::Label(block), rule));
    }
}

impl WaveObserver for PathChecker<'_> {
    fn function(&self) -> &Function {
        self.context.function
    }

    fn splits_lanes(&self, block: Block) -> bool {
        let Terminator::Branch(condition, _) = self.function().blocks[block].terminator else { return false };
        self.function().facts(condition).variance == Variance::Divergent
    }

    fn divergent_exits(&self, block: Block) -> &[Block] {
        &self.exits[block]
    }

    fn mark_waited_for(&mut self, block: Block) {
        let function = self.context.function;
        let mut params = function.blocks[block].params.iter().map(|&param| function.facts(param));
        if params.any(|facts| facts.is_boolean || facts.variance != Variance::Divergent) {
            self.refuse(
                block,
                "lanes come here over several edges at once, so the parameters must be divergent dwords",
            );
        }
    }

    fn mark_divergent(&mut self, header: Block) {
        if !self.function().blocks[header].is_divergent_loop {
            self.refuse(header, "lanes leave this loop in different rounds, so it must be marked `divergent-loop`");
        }
    }
}
