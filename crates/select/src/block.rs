//! Selects one block with its parameters and its terminator. Assumes that all earlier blocks have been selected.

use wavelift_lir::{Block, Terminator, Value, Variance};
use wavelift_mir::{self as mir, Arg, Condition};

use crate::emitter::Emitter;
use crate::instructions::{boolean, call, dispatch};
use crate::patterns::complement_of;

pub fn select(out: &mut Emitter, block: Block) {
    let source = out.context.source;
    let data = &source.blocks[block];
    out.start_block(block);
    let mut params = Vec::with_capacity(data.params.len());
    for &param in &data.params {
        let register = out.register(param);
        params.extend(out.function.vars(&register));
    }
    for &inst in &data.insts {
        let first = out.insts.len();
        dispatch::select(out, inst);
        for emitted in &mut out.insts[first..] {
            emitted.line = source.insts[inst].line;
        }
    }
    let (terminator, args) = match &data.terminator {
        Terminator::Jump(edge) => (mir::Terminator::Jump(edge.to), jump_args(out, &edge.args)),
        Terminator::Branch(condition, [taken, otherwise]) => {
            (branch(out, *condition, taken.to, otherwise.to), Vec::new())
        }
        Terminator::Return(values) if out.context.interface.is_callable() => {
            (mir::Terminator::Exit, call::exit_args(out, values))
        }
        Terminator::Return(values) => (mir::Terminator::Exit, return_args(out, values)),
    };
    out.function.blocks.push(mir::BlockData {
        params,
        insts: std::mem::take(&mut out.insts),
        terminator,
        args,
        is_divergent_loop: data.is_divergent_loop,
        ..mir::BlockData::default()
    });
}

/// A machine block has a parameter for each dword, so a mask can take two arguments.
fn jump_args(out: &mut Emitter, values: &[Value]) -> Vec<Arg> {
    let mask_dwords = usize::from(out.function.wave_size.mask_dwords());
    let mut args = Vec::with_capacity(values.len());
    for &value in values {
        match out.operand(value) {
            Arg::Pair(pair) => args.extend(pair.map(Arg::Var)),
            Arg::Const(low, high) if out.context.is_boolean(value) => {
                args.extend(&[low, high].map(Arg::dword)[..mask_dwords]);
            }
            arg => args.push(arg),
        }
    }
    args
}

fn return_args(out: &mut Emitter, values: &[Value]) -> Vec<Arg> {
    let outputs = out.function.outputs.clone();
    let pairs = values.iter().zip(outputs);
    pairs.map(|(&value, output)| if output.is_vgpr() { out.operand(value) } else { out.first_lane(value) }).collect()
}

fn branch(out: &mut Emitter, mut boolean: Value, mut taken: Block, mut otherwise: Block) -> mir::Terminator {
    while let Some(inner) = complement_of(out.context, boolean) {
        boolean = inner;
        std::mem::swap(&mut taken, &mut otherwise);
    }
    let condition = if out.context.source.facts(boolean).variance == Variance::Divergent {
        Condition::Lanes { mask: out.register(boolean), is_exact: boolean::is_exact(out, boolean) }
    } else {
        boolean::set_scc(out, boolean);
        Condition::Scc
    };
    mir::Terminator::Branch { condition, taken, otherwise }
}
