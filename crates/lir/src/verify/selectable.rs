//! Checks what only the selector needs. Assumes all the rules of earlier stages.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;
use wavelift_text::Result;

use super::access::find_opcode;
use super::context::{Context, Statement};
use crate::data::Def;
use crate::entities::{Inst, Value};
use crate::facts::Variance;
use crate::op::Op;
use crate::signature::require;

pub fn check(context: &Context) -> Result<()> {
    let function = context.function;
    let target = context.scope.target;
    let mut used = EntitySet::<Value>::new();
    context.check_each_use(|_, _, value| {
        used.insert(value);
        Ok(())
    })?;
    let mut arguments = FxHashSet::default();
    context.check_each_inst(|inst| {
        let data = &function.insts[inst];
        match data.op {
            Op::Argument { .. } => require(arguments.insert(data.op), "the argument was read before")?,
            Op::PreferScalar | Op::FirstLane => {
                require(function.as_constant(function.args(inst)[0]).is_none(), "it must have been folded by now")?;
            }
            Op::Atomic(access, _) if data.results().any(|result| used.contains(result)) => {
                let opcode = find_opcode(target, data.op, access.space.vector_format(target));
                let returns = opcode.is_some_and(|opcode| target.processor.atomic_returns(opcode));
                require(returns, "its result is used, but the instruction does not give the old value")?;
            }
            _ => {}
        }
        Ok(())
    })?;
    check_stretches(context)
}

/// For each instruction of whole-wave code, the [`Op::EnterWholeWave`] that starts its stretch.
fn find_stretches(context: &Context) -> Result<SecondaryMap<Inst, Option<Inst>>> {
    let function = context.function;
    let mut stretches = SecondaryMap::new();
    for data in function.blocks.values() {
        let mut open: Option<Inst> = None;
        for &inst in &data.insts {
            let op = function.insts[inst].op;
            let refuse = |rule| Err(context.error(Statement::Inst(inst), rule));
            match (op, open) {
                (Op::EnterWholeWave, None) => open = Some(inst),
                (Op::LeaveWholeWave, Some(start)) if function.args(inst) == [function.insts[start].result(0)] => {
                    stretches[inst] = open.take();
                    continue;
                }
                (Op::LeaveWholeWave, _) => return refuse("it must take the result of its block's `enter-whole-wave`"),
                (_, Some(_)) if op.has_effect() || op.access().is_some() => {
                    return refuse("whole-wave code cannot have effects or access memory");
                }
                _ => {}
            }
            stretches[inst] = open;
        }
        if let Some(start) = open {
            return Err(context.error(Statement::Inst(start), "no `leave-whole-wave` follows in its block"));
        }
    }
    Ok(stretches)
}

fn check_stretches(context: &Context) -> Result<()> {
    let function = context.function;
    let stretches = find_stretches(context)?;
    context.check_each_use(|_, user, value| {
        let Def::Result(source) = function.values[value].def else { return Ok(()) };
        let facts = function.facts(value);
        let is_allowed = stretches[source].is_none()
            || facts.variance == Variance::Scalar && !facts.is_boolean
            || matches!(user, Statement::Inst(inst)
                if stretches[inst] == stretches[source] || function.insts[inst].op == Op::PerLane);
        if is_allowed {
            Ok(())
        } else {
            Err(format!("{} leaves whole-wave code without a `per-lane` copy", context.name(value)))
        }
    })
}
