//! Checks the terminators, the shape of control flow, and that definitions dominate their uses.

use cranelift_entity::SecondaryMap;
use wavelift_abi::Convention;
use wavelift_cfg::{Block, Dominators, Graph, Reachable, check_ordered, check_structured};
use wavelift_text::Result;

use super::context::{Context, Stage, Statement, Verdict};
use crate::block::Terminator;
use crate::entities::{Inst, Value};
use crate::signature::require;

pub fn check(context: &Context) -> Result<()> {
    let function = context.function;
    if !function.blocks[Block::ENTRY].params.is_empty() {
        return Err(context.error(Statement::Label(Block::ENTRY), "the entry cannot have parameters"));
    }
    for (block, data) in &function.blocks {
        check_terminator(context, &data.terminator)
            .map_err(|rule| context.error(Statement::Terminator(block), rule))?;
    }
    let shape = match context.stage {
        Stage::Raw => Ok(()),
        Stage::Tidy | Stage::Placed => check_ordered(function),
        _ => check_structured(function),
    };
    shape.map_err(|fault| context.error(Statement::Label(fault.block), fault.message))?;
    check_dominance(context)
}

fn check_terminator(context: &Context, terminator: &Terminator) -> Verdict {
    let function = context.function;
    for edge in terminator.edges() {
        require(edge.to != Block::ENTRY, "no edge can lead to the entry")?;
        let params = &function.blocks[edge.to].params;
        if edge.args.len() != params.len() {
            return Err(format!("{} needs an argument for each parameter, of which it has {}", edge.to, params.len()));
        }
        for (&arg, &param) in edge.args.iter().zip(params) {
            context.check_kind(arg, function.facts(param).is_boolean)?;
        }
    }
    match terminator {
        Terminator::Jump(_) => Ok(()),
        Terminator::Branch(condition, edges) => {
            let has_args = edges.iter().any(|edge| !edge.args.is_empty());
            require(context.stage < Stage::Structured || !has_args, "only a jump can have arguments by now")?;
            context.check_kind(*condition, true)
        }
        Terminator::Return(values) => {
            let count = match &context.scope.interface.convention {
                Convention::Kernel(_) => 0,
                Convention::Shader(signature) => signature.result_registers().count(),
                Convention::Callable(layout) => layout.result_dwords().into(),
            };
            if values.len() != count && (!values.is_empty() || context.scope.interface.is_callable()) {
                return Err(format!("it needs a value for each result register, of which the function has {count}"));
            }
            values.iter().try_for_each(|&value| context.check_kind(value, false))
        }
    }
}

/// Where a value is defined.
#[derive(Clone, Copy)]
struct Place {
    block: Block,
    /// Zero for a parameter. Instructions count from 1.
    position: usize,
}

fn check_dominance(context: &Context) -> Result<()> {
    let function = context.function;
    let mut places = SecondaryMap::<Value, Option<Place>>::new();
    let mut positions = SecondaryMap::<Inst, usize>::new();
    for (block, data) in &function.blocks {
        let mut define = |statement, value, position| match places[value].replace(Place { block, position }) {
            None => Ok(()),
            Some(_) => Err(context.error(statement, format_args!("{} is defined twice", context.name(value)))),
        };
        for &param in &data.params {
            define(Statement::Label(block), param, 0)?;
        }
        for (position, &inst) in (1..).zip(&data.insts) {
            positions[inst] = position;
            for result in function.insts[inst].results() {
                define(Statement::Inst(inst), result, position)?;
            }
        }
    }
    let reachable = Reachable::new(function.blocks.len(), |block| function.successors(block));
    let dominators = Dominators::new(&reachable.predecessors());
    context.check_each_use(|block, user, value| {
        if function.as_constant(value).is_some() {
            return Ok(());
        }
        let place = places[value].ok_or_else(|| format!("{} is not defined", context.name(value)))?;
        let is_available = match (reachable.blocks[place.block], reachable.blocks[block], user) {
            (_, None, _) => true,
            (None, ..) => false,
            (.., Statement::Inst(inst)) if place.block == block => place.position < positions[inst],
            (Some(above), Some(below), _) => dominators.dominates(above, below),
        };
        if is_available { Ok(()) } else { Err(format!("{} is not defined on every path here", context.name(value))) }
    })
}
