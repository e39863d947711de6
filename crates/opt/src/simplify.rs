//! Applies pending replacements, folds what they changed, and computes each repeated expression once.
//!
//! Assumes that each block comes after its dominators, and runs before variance is known. Ensures that no replacement
//! is pending. The builder has folded what it made, so only instructions whose arguments changed are looked at again,
//! unless the function was read from text. May leave dead code.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;
use wavelift_cfg::Structure;
use wavelift_lir::{Args, Block, Builder, Function, Inst, Op, Value};

/// An instruction whose results later ones may share.
#[derive(Clone, Copy)]
struct Expression {
    inst: Inst,
    block: Block,
}

/// Makes sure that no replacement is pending, and that all is folded.
pub fn apply_replacements(builder: &mut Builder) {
    if builder.function.has_replacements || builder.function.is_unfolded {
        simplify(builder, None);
    }
}

/// Without a `structure`, no expressions are shared.
pub fn simplify(builder: &mut Builder, structure: Option<&Structure>) {
    let inst_count = || builder.function.blocks.values().map(|data| data.insts.len()).sum();
    let mut available = HashTable::with_capacity(if structure.is_some() { inst_count() } else { 0 });
    let is_unfolded = std::mem::take(&mut builder.function.is_unfolded);
    // What a fold appends to the block, whose own list is taken out meanwhile.
    let mut made = Vec::new();
    for block in builder.function.blocks.keys() {
        builder.block = block;
        let mut old = std::mem::take(&mut builder.function.blocks[block].insts);
        if let Some(structure) = structure.filter(|structure| !structure.is_header(block)) {
            old.splice(..0, recompute_params(builder.function, block, &structure.predecessors[block]));
        }
        let mut kept = Vec::with_capacity(old.len());
        let mut keep = |builder: &mut Builder, inst: Inst| {
            if !structure.is_some_and(|structure| share_expression(builder, &mut available, inst, structure)) {
                kept.push(inst);
            }
        };
        for inst in old {
            let has_changed = builder.function.resolve_args(inst) || is_unfolded || has_constant_in_base(builder, inst);
            if !has_changed {
                keep(builder, inst);
                continue;
            }
            let is_needed = !refold(builder, inst);
            std::mem::swap(&mut made, &mut builder.function.blocks[block].insts);
            for inst in made.drain(..).chain(is_needed.then_some(inst)) {
                builder.function.resolve_args(inst);
                keep(builder, inst);
            }
        }
        builder.function.blocks[block].insts = kept;
        builder.function.resolve_terminator(block);
    }
    builder.function.has_replacements = false;
}

/// Replaces each parameter that every edge computes in the same way, from one value and constants, by that
/// computation. Several such parameters then need only their common operand to be kept. Gives the new instructions.
fn recompute_params(function: &mut Function, block: Block, predecessors: &[Block]) -> Vec<Inst> {
    let mut insts = Vec::new();
    for index in 0..function.blocks[block].params.len() {
        let passed = |&from: &Block| function.blocks[from].terminator.edges()[0].args[index];
        let mut sources = predecessors.iter().map(passed).map(|arg| function.source(arg));
        let Some(first @ Some((op, &[operand, constant]))) = sources.next() else { continue };
        let is_cheap = matches!(op, Op::Add | Op::And | Op::Or | Op::Xor | Op::Shl | Op::Shr(_));
        if is_cheap && function.as_constant(constant).is_some() && sources.all(|source| source == first) {
            let param = function.blocks[block].params[index];
            function.line = function.values[param].line;
            let inst = function.new_inst(op, &[operand, constant]);
            function.replace(param, function.insts[inst].result(0));
            insts.push(inst);
        }
    }
    insts
}

/// Whether this is an access to whose base a constant was added after it was made, as an object's address is.
#[inline]
fn has_constant_in_base(builder: &Builder, inst: Inst) -> bool {
    let function = &*builder.function;
    function.insts[inst].op.access().is_some_and(|access| access.address_len() == 1)
        && function.with_constant(Op::Add, function.args(inst)[0]).is_some()
}

/// Looks at an instruction whose arguments have changed, and tells whether it is no longer needed.
fn refold(builder: &mut Builder, inst: Inst) -> bool {
    let data = builder.function.insts[inst];
    builder.function.stand_in_for(inst);
    let mut op = data.op;
    let mut args = Args::from_slice(builder.function.args(inst));
    if let Some(results) = builder.refold(&mut op, &mut args, data.no_wrap) {
        builder.function.replace_results(inst, results);
        return true;
    }
    if op.access().is_some() {
        builder.function.redefine(inst, op, &args);
    }
    builder.function.update_facts(inst);
    false
}

/// Replaces the instruction's results if an earlier one gives the same; otherwise records it. Tells which.
#[inline]
fn share_expression(
    builder: &mut Builder,
    available: &mut HashTable<Expression>,
    inst: Inst,
    structure: &Structure,
) -> bool {
    let function = &mut *builder.function;
    let data = function.insts[inst];
    if !function.can_move(data.op) {
        return false;
    }
    // Both orders of the arguments must give one key. A constant is second already.
    if data.op.is_commutative()
        && let &[a, b] = function.args(inst)
        && a > b
        && function.as_constant(b).is_none()
    {
        function.args_mut(inst).swap(0, 1);
    }
    let block = builder.block;
    let key = |inst: Inst| -> (Op, &[Value]) { (function.insts[inst].op, function.args(inst)) };
    let hash = |inst: Inst| FxBuildHasher.hash_one(key(inst));
    match available.entry(hash(inst), |other| key(other.inst) == key(inst), |other| hash(other.inst)) {
        Entry::Occupied(entry) if entry.get().block == block || structure.can_share(entry.get().block, block) => {
            function.share_results(entry.get().inst, inst);
            true
        }
        entry => {
            entry.insert(Expression { inst, block });
            false
        }
    }
}
