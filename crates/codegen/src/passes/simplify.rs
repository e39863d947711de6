//! Applies pending replacements, folds what they changed, and computes each repeated expression once.
//!
//! Assumes that each block comes after its dominators.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::structure::Structure;
use crate::lir::{Block, Builder, Inst, Op, Value};

/// Without a `structure`, expressions are shared only within a block.
pub fn simplify(builder: &mut Builder, structure: Option<&Structure>) {
    let mut known = HashTable::with_capacity(builder.function.insts.len());
    let mut made = Vec::new();
    for block in builder.function.blocks.keys() {
        builder.block = block;
        let old = std::mem::take(&mut builder.function.blocks[block].insts);
        let mut kept = Vec::with_capacity(old.len());
        let is_visible =
            |home: Block| home == block || structure.is_some_and(|structure| structure.can_share(home, block));
        for inst in old {
            if builder.function.resolve_args(inst) && refold(builder, inst) {
                std::mem::swap(&mut made, &mut builder.function.blocks[block].insts);
            } else {
                made.append(&mut builder.function.blocks[block].insts);
                made.push(inst);
            }
            for inst in made.drain(..) {
                if !is_repeated(builder, &mut known, inst, is_visible) {
                    kept.push(inst);
                }
            }
        }
        builder.function.blocks[block].insts = kept;
        builder.function.resolve_terminator(block);
    }
    builder.function.has_replacements = false;
}

/// Looks at an instruction whose arguments have changed, and tells whether it is no longer needed.
fn refold(builder: &mut Builder, inst: Inst) -> bool {
    let data = builder.function.insts[inst];
    builder.function.stand_in_for(inst);
    let mut args: SmallVec<[Value; 8]> = builder.function.args(inst).into();
    if let Some(results) = builder.fold(data.op, &args) {
        data.results().zip(results).for_each(|(old, new)| builder.function.replace(old, new));
        return true;
    }
    if let Some(mut access) = data.op.access() {
        let old_len = access.address_len();
        let base = builder.split_address(&mut access, &args[..old_len]);
        args.drain(..old_len);
        args.insert_from_slice(0, &base[..access.address_len()]);
        builder.function.redefine(inst, data.op.with_access(access), &args);
    }
    builder.function.update_facts(inst);
    false
}

/// Replaces the instruction's results if an earlier one gives the same; otherwise records it.
#[inline]
fn is_repeated(
    builder: &mut Builder,
    known: &mut HashTable<(Inst, Block)>,
    inst: Inst,
    is_visible: impl Fn(Block) -> bool,
) -> bool {
    let function = &mut *builder.function;
    let data = function.insts[inst];
    function.resolve_args(inst);
    if !data.op.is_repeatable() {
        return false;
    }
    if let (true, &[a, b]) = (data.op.is_commutative(), function.args(inst))
        && a > b
        && function.as_constant(b).is_none()
    {
        function.args_mut(inst).swap(0, 1);
    }
    let key = |inst: Inst| -> (Op, &[Value]) { (function.insts[inst].op, function.args(inst)) };
    let hash = |inst: Inst| FxBuildHasher.hash_one(key(inst));
    match known.entry(hash(inst), |&(other, _)| key(other) == key(inst), |&(other, _)| hash(other)) {
        Entry::Occupied(entry) if is_visible(entry.get().1) => {
            let earlier = function.insts[entry.get().0];
            data.results().zip(earlier.results()).for_each(|(old, new)| function.replace(old, new));
            true
        }
        entry => {
            entry.insert((inst, builder.block));
            false
        }
    }
}
