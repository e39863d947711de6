//! Computes addresses again in a block that would otherwise keep many from an earlier one.
//!
//! Code that loads an array into registers and later stores it back shares its addresses, each a pair of registers that
//! differs from the next by a constant. Making them again takes fewer instructions than spilling them. Assumes
//! structured control flow and no pending replacements. May leave dead code.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use wavelift_cfg::Structure;
use wavelift_lir::{Def, Function, Inst, Op, Value};

/// Fewer addresses than this are cheaper to keep.
const LEAST_ADDRESSES: usize = 24;
/// The longest chain of instructions that is made again.
const DEPTH: u32 = 4;

pub fn recompute_addresses(function: &mut Function, structure: &Structure) {
    let mut homes = None;
    for block in function.blocks.keys().skip(1) {
        if function.blocks[block].insts.len() < LEAST_ADDRESSES || structure.header(block).is_some() {
            continue;
        }
        let homes = homes.get_or_insert_with(|| function.homes());
        let is_kept = |function: &Function, inst: Inst| {
            let is_wide = function.insts[inst].op.access().is_some_and(|access| access.address_len() == 2);
            is_wide && step(function, function.args(inst)[0]).is_some() && homes[function.args(inst)[0]] < block
        };
        let accesses = || function.blocks[block].insts.iter().copied().filter(|&inst| is_kept(function, inst));
        if accesses().nth(LEAST_ADDRESSES - 1).is_none() {
            continue;
        }
        let addresses: FxHashSet<Value> = accesses().map(|inst| function.args(inst)[0]).collect();
        let mut inputs = FxHashSet::default();
        addresses.iter().for_each(|&address| collect_inputs(function, address, DEPTH, &mut inputs));
        if addresses.len() < LEAST_ADDRESSES.max(2 * inputs.len()) {
            continue;
        }
        let mut insts = Vec::new();
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            if is_kept(function, inst) {
                let address = [function.args(inst)[0], function.args(inst)[1]];
                let again = remake(function, &address, DEPTH, &mut insts);
                function.args_mut(inst)[..2].copy_from_slice(&again);
            }
            insts.push(inst);
        }
        function.blocks[block].insts = insts;
    }
}

/// The instruction that gives a value, if it is a cheap step toward an address.
fn step(function: &Function, value: Value) -> Option<Inst> {
    let Def::Result(inst) = function.values[value].def else { return None };
    let has_constant = || function.args(inst).last().is_some_and(|&last| function.as_constant(last).is_some());
    match function.insts[inst].op {
        Op::Add64 => Some(inst),
        Op::Add | Op::Or | Op::Shl | Op::Shr(_) | Op::Shl64 | Op::MulWide(_) => has_constant().then_some(inst),
        _ => None,
    }
}

fn collect_inputs(function: &Function, value: Value, depth: u32, inputs: &mut FxHashSet<Value>) {
    match step(function, value).filter(|_| depth > 0) {
        Some(inst) => function.args(inst).iter().for_each(|&arg| collect_inputs(function, arg, depth - 1, inputs)),
        None => inputs.extend(function.as_constant(value).is_none().then_some(value)),
    }
}

/// The same values from new instructions. Neighbours that one instruction gives still share one.
fn remake(function: &mut Function, values: &[Value], depth: u32, insts: &mut Vec<Inst>) -> SmallVec<[Value; 4]> {
    let mut last: Option<(Inst, Inst)> = None;
    let again = |&value: &Value| {
        let Some(old) = step(function, value).filter(|_| depth > 0) else { return value };
        let new = last.filter(|&(known, _)| known == old).map(|(_, new)| new).unwrap_or_else(|| {
            let args = SmallVec::<[Value; 4]>::from_slice(function.args(old));
            let args = remake(function, &args, depth - 1, insts);
            function.stand_in_for(old);
            let new = function.new_inst(function.insts[old].op, &args);
            insts.push(new);
            new
        });
        last = Some((old, new));
        function.insts[new].result((value.index() - function.insts[old].result(0).index()) as u32)
    };
    values.iter().map(again).collect()
}
