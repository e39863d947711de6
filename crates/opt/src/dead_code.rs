//! Removes the instructions and parameters that no effect depends on, and narrows 64-bit operations of which only one
//! half is used.
//!
//! Assumes no pending replacements, and that each block comes after its dominators. Ensures that every instruction has
//! an effect or a result that is used. Control flow and variance stay as they are.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_cfg::{Graph, Predecessors};
use wavelift_lir::{Block, Def, Function, Inst, Op, Value};

use crate::cfg_edits::retain_params;

type Liveness = SecondaryMap<Value, bool>;

pub fn remove_dead_code(function: &mut Function) {
    let predecessors = function.predecessors();
    let is_live = find_live_values(function, &predecessors);
    for block in function.blocks.keys() {
        if function.blocks[block].params.iter().any(|&param| !is_live[param]) {
            let params = function.blocks[block].params.clone();
            retain_params(function, block, &predecessors[block], |index| is_live[params[index]]);
        }
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.retain(|&inst| is_needed(function, &is_live, inst));
        for &inst in &insts {
            if let Some(narrowed) = narrow(function, &is_live, inst) {
                let args: SmallVec<[Value; 3]> = narrowed.args(function, inst).collect();
                function.redefine(inst, narrowed.op, &args);
                function.keep_only_result(inst, narrowed.result);
            }
        }
        function.blocks[block].insts = insts;
    }
}

#[inline]
fn is_needed(function: &Function, is_live: &Liveness, inst: Inst) -> bool {
    let data = &function.insts[inst];
    data.results().any(|result| is_live[result]) || data.op.has_effect()
}

/// An operation on dwords that gives the only live result of a 64-bit one.
struct Narrowed {
    op: Op,
    result: Value,
    /// Which of the old arguments it takes.
    arg_indices: &'static [usize],
}

impl Narrowed {
    fn args(&self, function: &Function, inst: Inst) -> impl Iterator<Item = Value> {
        self.arg_indices.iter().map(move |&index| function.args(inst)[index])
    }
}

#[inline]
fn narrow(function: &Function, is_live: &Liveness, inst: Inst) -> Option<Narrowed> {
    let data = &function.insts[inst];
    if data.results().len() != 2 || is_live[data.result(0)] == is_live[data.result(1)] {
        return None;
    }
    let is_low = is_live[data.result(0)];
    let is_short_shift = || function.as_constant(function.args(inst)[2]).is_some_and(|amount| amount < 32);
    let (op, arg_indices): (Op, &[usize]) = match data.op {
        Op::Add64 if is_low => (Op::Add, &[0, 2]),
        Op::Sub64 if is_low => (Op::Sub, &[0, 2]),
        Op::MulWide(_) if is_low => (Op::Mul, &[0, 1]),
        Op::MulWide(sign) => (Op::MulHigh(sign), &[0, 1]),
        Op::Shl64 if is_low && is_short_shift() => (Op::Shl, &[0, 2]),
        Op::Shr64(_) if is_low && is_short_shift() => (Op::FunnelRight, &[1, 0, 2]),
        Op::Shr64(sign) if is_short_shift() => (Op::Shr(sign), &[1, 2]),
        _ => return None,
    };
    Some(Narrowed { op, result: data.result(if is_low { 0 } else { 1 }), arg_indices })
}

/// One sweep from the last block to the first finds nearly all that is live. What a back edge needs lies behind the
/// sweep, so a worklist then follows that from definition to definition.
fn find_live_values(function: &Function, predecessors: &Predecessors) -> Liveness {
    // The arguments for a block's parameter, each with the block that passes it.
    let incoming = |block: Block, index: usize| {
        predecessors[block].iter().flat_map(move |&from| {
            let edges = function.blocks[from].terminator.edges().iter();
            edges.filter(move |edge| edge.to == block).map(move |edge| (from, edge.args[index]))
        })
    };
    let mut is_live = Liveness::new();
    is_live.resize(function.values.len());
    let mut worklist = Vec::new();
    // The block and index of each parameter that the sweep did not find live.
    let mut unmarked_params = FxHashMap::default();
    for (block, data) in function.blocks.iter().rev() {
        for &operand in data.terminator.operands() {
            is_live[operand] = true;
        }
        for &inst in data.insts.iter().rev() {
            mark_args(function, &mut is_live, inst);
        }
        for (index, &param) in data.params.iter().enumerate() {
            if !is_live[param] {
                unmarked_params.insert(param, (block, index));
                continue;
            }
            for (from, arg) in incoming(block, index) {
                if from < block { is_live[arg] = true } else { worklist.push(arg) }
            }
        }
    }
    while let Some(value) = worklist.pop() {
        if std::mem::replace(&mut is_live[value], true) {
            continue;
        }
        match function.values[value].def {
            Def::Const(_) => {}
            Def::Result(inst) => match narrow(function, &is_live, inst) {
                Some(narrowed) => worklist.extend(narrowed.args(function, inst)),
                None => worklist.extend(function.args(inst)),
            },
            Def::Param => {
                let (block, index) = unmarked_params[&value];
                worklist.extend(incoming(block, index).map(|(_, arg)| arg));
            }
        }
    }
    is_live
}

/// Marks the arguments that an instruction needs for its live results and its effect.
#[inline]
fn mark_args(function: &Function, is_live: &mut Liveness, inst: Inst) {
    if let Some(narrowed) = narrow(function, is_live, inst) {
        for arg in narrowed.args(function, inst) {
            is_live[arg] = true;
        }
    } else if is_needed(function, is_live, inst) {
        for &arg in function.args(inst) {
            is_live[arg] = true;
        }
    }
}
