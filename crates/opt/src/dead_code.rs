//! Removes the instructions and parameters that no effect depends on, and narrows 64-bit operations of which only one
//! half is used. Assumes no pending replacements, and that each block comes after its dominators.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::tidy::retain_params;
use wavelift_cfg::{Graph, Predecessors};
use wavelift_lir::{Block, Def, Function, Inst, Op, Value};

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
    let predecessors = function.predecessors();
    let is_live = Marker::mark(function, &predecessors);
    for block in function.blocks.keys() {
        if function.blocks[block].params.iter().any(|param| !is_live[param.index()]) {
            let params = function.blocks[block].params.clone();
            retain_params(function, block, &predecessors[block], |index| is_live[params[index].index()]);
        }
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.retain(|&inst| {
            let data = &function.insts[inst];
            let is_kept = data.results().any(|result| is_live[result.index()]) || data.op.has_effect();
            if let Some(only) = only_live_half(function, &is_live, inst)
                && let Some((op, indices)) = narrowed(function, inst, only)
            {
                let args: SmallVec<[Value; 3]> = indices.iter().map(|&index| function.args(inst)[index]).collect();
                function.redefine(inst, op, &args);
                function.keep_only_result(inst, only);
            }
            is_kept
        });
        function.blocks[block].insts = insts;
    }
}

#[inline]
fn only_live_half(function: &Function, is_live: &[bool], inst: Inst) -> Option<Value> {
    let data = &function.insts[inst];
    let [low, high] = (data.results().len() == 2).then(|| [data.result(0), data.result(1)])?;
    (is_live[low.index()] != is_live[high.index()]).then(|| if is_live[low.index()] { low } else { high })
}

/// One sweep from the last block to the first finds nearly all that is live. What a back edge needs lies behind the
/// sweep, and is followed from definition to definition instead.
struct Marker<'a> {
    function: &'a Function,
    is_live: Vec<bool>,
    /// The arguments of back edges whose parameters are live.
    behind: Vec<Value>,
}

impl<'a> Marker<'a> {
    fn mark(function: &'a Function, predecessors: &Predecessors) -> Vec<bool> {
        let passed = |block: Block, index: usize| {
            predecessors[block].iter().flat_map(move |&from| {
                let edges = function.blocks[from].terminator.edges().iter();
                edges.filter(move |edge| edge.to == block).map(move |edge| (from, edge.args[index]))
            })
        };
        let mut marker = Self { function, is_live: vec![false; function.values.len()], behind: Vec::new() };
        // Of the parameters that the sweep did not find live.
        let mut param_places = FxHashMap::default();
        for (block, data) in function.blocks.iter().rev() {
            data.terminator.operands().iter().for_each(|operand| marker.is_live[operand.index()] = true);
            data.insts.iter().rev().for_each(|&inst| marker.sweep(inst));
            for (index, &param) in data.params.iter().enumerate() {
                if !marker.is_live[param.index()] {
                    param_places.insert(param, (block, index));
                    continue;
                }
                for (from, arg) in passed(block, index) {
                    if from < block { marker.is_live[arg.index()] = true } else { marker.behind.push(arg) }
                }
            }
        }
        let Self { mut is_live, mut behind, .. } = marker;
        while let Some(value) = behind.pop() {
            match function.values[value].def {
                _ if std::mem::replace(&mut is_live[value.index()], true) => {}
                Def::Const(_) => {}
                Def::Result(inst) => match narrowed(function, inst, value) {
                    Some((_, indices)) if only_live_half(function, &is_live, inst).is_some() => {
                        behind.extend(indices.iter().map(|&index| function.args(inst)[index]));
                    }
                    _ => behind.extend(function.args(inst)),
                },
                Def::Param => {
                    let (block, index) = param_places[&value];
                    behind.extend(passed(block, index).map(|(_, arg)| arg));
                }
            }
        }
        is_live
    }

    #[inline]
    fn sweep(&mut self, inst: Inst) {
        let (data, args) = (&self.function.insts[inst], self.function.args(inst));
        let half = only_live_half(self.function, &self.is_live, inst);
        if let Some((_, indices)) = half.and_then(|only| narrowed(self.function, inst, only)) {
            indices.iter().for_each(|&index| self.is_live[args[index].index()] = true);
        } else if data.results().any(|result| self.is_live[result.index()]) || data.op.has_effect() {
            args.iter().for_each(|arg| self.is_live[arg.index()] = true);
        }
    }
}
