//! Removes the instructions and parameters that no effect depends on, and narrows 64-bit operations of which only one
//! half is used. Assumes no pending replacements.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::tidy::{predecessors, retain_params};
use crate::lir::{Block, Def, Function, Inst, Op, Value};

/// An operation on dwords that gives only one result of a 64-bit one, with the indices of the arguments it takes.
fn narrowed(function: &Function, inst: Inst, result: Value) -> Option<(Op, &'static [usize])> {
    let data = &function.insts[inst];
    let is_short_shift = || function.as_constant(function.args(inst)[2]).is_some_and(|amount| amount < 32);
    Some(match (data.op, result == data.result(0)) {
        (Op::Add64, true) => (Op::Add, &[0, 2]),
        (Op::Sub64, true) => (Op::Sub, &[0, 2]),
        (Op::MulWide(_), true) => (Op::Mul, &[0, 1]),
        (Op::MulWide(sign), false) => (Op::MulHigh(sign), &[0, 1]),
        (Op::Shl64, true) if is_short_shift() => (Op::Shl, &[0, 2]),
        (Op::Shr64(_), true) if is_short_shift() => (Op::FunnelRight, &[1, 0, 2]),
        (Op::Shr64(sign), false) if is_short_shift() => (Op::Shr(sign), &[1, 2]),
        _ => return None,
    })
}

pub fn remove_dead_code(function: &mut Function) {
    let predecessors = predecessors(function);
    let is_live = mark(function, &predecessors);
    for block in function.blocks.keys() {
        let params = function.blocks[block].params.clone();
        if params.iter().any(|param| !is_live[param.index()]) {
            retain_params(function, block, &predecessors[block.index()], |index| is_live[params[index].index()]);
        }
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.retain(|&inst| {
            let data = function.insts[inst];
            let mut live = data.results().filter(|result| is_live[result.index()]);
            let first = live.next();
            if let (Some(only), None, 2) = (first, live.next(), data.results().len())
                && let Some((op, indices)) = narrowed(function, inst, only)
            {
                let args: smallvec::SmallVec<[Value; 3]> =
                    indices.iter().map(|&index| function.args(inst)[index]).collect();
                function.redefine(inst, op, &args);
                function.keep_only_result(inst, only);
            }
            first.is_some() || data.op.has_effect()
        });
        function.blocks[block].insts = insts;
    }
}

fn mark(function: &Function, predecessors: &[smallvec::SmallVec<[usize; 2]>]) -> Vec<bool> {
    let mut param_places = SecondaryMap::<Value, (Block, u32)>::new();
    let mut waiting: Vec<Value> = Vec::new();
    for (block, data) in &function.blocks {
        (0..).zip(&data.params).for_each(|(index, &param)| param_places[param] = (block, index));
        waiting.extend(data.terminator.operands());
        waiting.extend(
            data.insts
                .iter()
                .filter(|&&inst| function.insts[inst].op.has_effect())
                .flat_map(|&inst| function.args(inst)),
        );
    }
    let mut is_live = vec![false; function.values.len()];
    while let Some(value) = waiting.pop() {
        if std::mem::replace(&mut is_live[value.index()], true) {
            continue;
        }
        match function.values[value].def {
            Def::Const(_) => {}
            Def::Result(inst) => match narrowed(function, inst, value) {
                Some((_, indices)) => waiting.extend(indices.iter().map(|&index| function.args(inst)[index])),
                None => waiting.extend(function.args(inst)),
            },
            Def::Param => {
                let (block, index) = param_places[value];
                let edges = predecessors[block.index()]
                    .iter()
                    .flat_map(|&from| function.blocks[Block::new(from)].terminator.edges());
                waiting.extend(edges.filter(|edge| edge.to == block).map(|edge| edge.args[index as usize]));
            }
        }
    }
    is_live
}
