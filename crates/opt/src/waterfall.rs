//! Puts a loop round each buffer access whose resource or scalar offset differs between lanes, and round each call
//! whose address does.
//!
//! The instruction takes those from SGPRs. Each round of such a *waterfall loop* reads them from the first active lane,
//! runs the instruction for all the lanes that agree with it, and lets these leave.
//!
//! Assumes and ensures structured control flow and no pending replacements. Runs before the uniformity pass, and
//! ensures that it will find no such argument divergent.

use std::ops::Range;

use smallvec::SmallVec;
use wavelift_cfg::Structure;
use wavelift_lir::{Access, Builder, Function, Inst, Op, Space, Value, Variance};

use crate::simplify::simplify;
use crate::structure::make_structured;
use crate::tidy::tidy;
use crate::variance::find_variance;

fn is_divergent(function: &Function, value: Value) -> bool {
    function.facts(value).variance == Variance::Divergent
}

/// The arguments of an operation that must be the same in all lanes.
fn scalar_args(op: Op) -> Range<usize> {
    match op {
        Op::Call(call) => call.args().address,
        _ if op.access().is_some_and(|access| access.space == Space::Buffer) => {
            *Access::SCALAR_ARGS.start()..Access::SCALAR_ARGS.end() + 1
        }
        _ => 0..0,
    }
}

fn needs_loop(function: &Function, inst: Inst) -> bool {
    function.args(inst)[scalar_args(function.insts[inst].op)].iter().any(|&arg| is_divergent(function, arg))
}

/// Tells whether it added any, after which the `structure` is out of date.
pub fn add_waterfall_loops(builder: &mut Builder, structure: &Structure) -> bool {
    if builder.function.insts.values().all(|data| scalar_args(data.op).is_empty()) {
        return false;
    }
    find_variance(builder.function, structure);
    let mut has_added = false;
    for block in builder.function.blocks.keys() {
        let function = &mut *builder.function;
        if !function.blocks[block].insts.iter().any(|&inst| needs_loop(function, inst)) {
            continue;
        }
        has_added = true;
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let terminator = std::mem::take(&mut function.blocks[block].terminator);
        builder.block = block;
        for inst in insts {
            if needs_loop(builder.function, inst) {
                replace_by_loop(builder, inst);
            } else {
                builder.function.blocks[builder.block].insts.push(inst);
            }
        }
        builder.terminate(terminator);
    }
    if has_added {
        tidy(builder.function);
        make_structured(builder);
        simplify(builder, None);
    }
    has_added
}

fn replace_by_loop(builder: &mut Builder, inst: Inst) {
    let data = builder.function.insts[inst];
    let mut args = SmallVec::<[Value; 12]>::from_slice(builder.function.args(inst));
    let mut results = vec![Value::ZERO; data.results().len()];
    builder.function.stand_in_for(inst);
    builder.repeat(&[], |builder, _| {
        let mut agrees = Value::TRUE;
        for arg in &mut args[scalar_args(data.op)] {
            if is_divergent(builder.function, *arg) {
                let first = builder.op(Op::FirstLane, &[*arg]);
                let is_same = builder.equal(*arg, first);
                agrees = builder.and(is_same, agrees);
                *arg = first;
            }
        }
        results = builder.when(agrees, &results, |builder| builder.push_for_results(data.op, &args).into_vec());
        builder.not(agrees)
    });
    builder.function.replace_results(inst, results);
}
