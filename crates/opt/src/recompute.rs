//! Computes addresses again in a block that would otherwise keep many from an earlier one.
//!
//! Code that loads an array into registers and later stores it back shares its addresses, each a pair of registers that
//! differs from the next by a constant. Making them again takes fewer instructions than spilling them.
//!
//! Assumes and ensures structured control flow and no pending replacements. Must follow the last sharing of
//! expressions, which would undo it. May leave dead code.

use rustc_hash::FxHashSet;
use wavelift_cfg::Structure;
use wavelift_lir::{Def, Function, Inst, Op, Value, Words};

/// Fewer addresses than this are cheaper to keep.
const LEAST_ADDRESSES: usize = 24;
/// The longest chain of instructions that is rematerialised.
const DEPTH: u32 = 4;

pub fn recompute_addresses(function: &mut Function, structure: &Structure) {
    let mut homes = None;
    for block in function.blocks.keys().skip(1) {
        if function.blocks[block].insts.len() < LEAST_ADDRESSES || structure.header(block).is_some() {
            continue;
        }
        let homes = homes.get_or_insert_with(|| function.homes());
        let has_live_in_address = |function: &Function, inst: Inst| {
            let is_wide = function.insts[inst].op.access().is_some_and(|access| access.address_len() == 2);
            is_wide && cheap_source(function, function.args(inst)[0]).is_some() && homes[function.args(inst)[0]] < block
        };
        let accesses =
            || function.blocks[block].insts.iter().copied().filter(|&inst| has_live_in_address(function, inst));
        if accesses().nth(LEAST_ADDRESSES - 1).is_none() {
            continue;
        }
        let addresses: FxHashSet<Value> = accesses().map(|inst| function.args(inst)[0]).collect();
        let mut inputs = FxHashSet::default();
        for &address in &addresses {
            collect_inputs(function, address, DEPTH, &mut inputs);
        }
        if addresses.len() < LEAST_ADDRESSES.max(2 * inputs.len()) {
            continue;
        }
        let mut insts = Vec::new();
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            if has_live_in_address(function, inst) {
                let address = [function.args(inst)[0], function.args(inst)[1]];
                let recomputed = rematerialise(function, &address, DEPTH, &mut insts);
                function.args_mut(inst)[..2].copy_from_slice(&recomputed);
            }
            insts.push(inst);
        }
        function.blocks[block].insts = insts;
    }
}

/// The instruction that gives a value, if it is a cheap step toward an address.
fn cheap_source(function: &Function, value: Value) -> Option<Inst> {
    let Def::Result(inst) = function.values[value].def else { return None };
    let has_constant = || function.args(inst).last().is_some_and(|&last| function.as_constant(last).is_some());
    match function.insts[inst].op {
        Op::Add64 => Some(inst),
        Op::Add | Op::Or | Op::Shl | Op::Shr(_) | Op::Shl64 | Op::MulWide(_) => has_constant().then_some(inst),
        _ => None,
    }
}

/// Adds the values that must stay live for this one to be rematerialised.
fn collect_inputs(function: &Function, value: Value, depth: u32, inputs: &mut FxHashSet<Value>) {
    if let Some(inst) = cheap_source(function, value).filter(|_| depth > 0) {
        for &arg in function.args(inst) {
            collect_inputs(function, arg, depth - 1, inputs);
        }
    } else if function.as_constant(value).is_none() {
        inputs.insert(value);
    }
}

#[derive(Clone, Copy)]
struct Cloned {
    original: Inst,
    clone: Inst,
}

/// The same values from new instructions, which it appends. Neighbours that one instruction gives still share one.
fn rematerialise(function: &mut Function, values: &[Value], depth: u32, insts: &mut Vec<Inst>) -> Words {
    let mut new_values = Words::new();
    let mut last: Option<Cloned> = None;
    for &value in values {
        let Some(original) = cheap_source(function, value).filter(|_| depth > 0) else {
            new_values.push(value);
            continue;
        };
        let clone = match last {
            Some(last) if last.original == original => last.clone,
            _ => {
                let args = Words::from_slice(function.args(original));
                let args = rematerialise(function, &args, depth - 1, insts);
                function.stand_in_for(original);
                let clone = function.new_inst(function.insts[original].op, &args);
                insts.push(clone);
                clone
            }
        };
        last = Some(Cloned { original, clone });
        let index = value.as_u32() - function.insts[original].result(0).as_u32();
        new_values.push(function.insts[clone].result(index));
    }
    new_values
}
