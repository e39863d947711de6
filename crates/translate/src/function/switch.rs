//! `switch`, which becomes a binary search that ends in short chains of comparisons.

use wavelift_ir::{self as ir, Operand};
use wavelift_lir::{Builder, Edge, Relation, Sign, Terminator, Value, Words};

use super::blocks::{Blocks, may_skip_blocks};
use crate::emitter::Emitter;
use crate::error::Error;
use crate::frame::Frame;
use crate::plan::is_dead_end;

/// A switch with more cases than this is halved by a comparison.
const MAX_CHAINED_CASES: usize = 4;

struct Case {
    key: u128,
    edge: Edge,
}

pub fn translate_switch(
    out: &mut Emitter,
    frame: &Frame,
    blocks: &mut Blocks,
    selector: Operand,
    default: &ir::Target,
    cases: &[ir::Case],
) -> Result<(), Error> {
    let selector = selector_words(out, frame, selector)?;
    if let Some(key) = out.builder.as_u128(&selector).filter(|_| may_skip_blocks(out, frame)) {
        let is_chosen = |case: &&ir::Case| {
            frame.module.constants.as_int(case.value) == Some(key) && !is_dead_end(frame.function, case.target.block)
        };
        let edge = blocks.edge(out, frame, cases.iter().find(is_chosen).map_or(default, |case| &case.target))?;
        out.builder.terminate(Terminator::Jump(edge));
        return Ok(());
    }
    let mut sorted = Vec::with_capacity(cases.len());
    for case in cases {
        if case.target.block != default.block && !is_dead_end(frame.function, case.target.block) {
            let key = frame.module.constants.as_int(case.value).unwrap_or(0);
            sorted.push(Case { key, edge: blocks.edge(out, frame, &case.target)? });
        }
    }
    sorted.sort_by_key(|case| case.key);
    let default = blocks.edge(out, frame, default)?;
    search(&mut out.builder, &selector, &sorted, &default);
    Ok(())
}

/// Whether one of the cases that lead to this block is chosen.
pub fn chooses_block(
    out: &mut Emitter,
    frame: &Frame,
    selector: Operand,
    cases: &[ir::Case],
    block: ir::Block,
) -> Result<Value, Error> {
    let selector = selector_words(out, frame, selector)?;
    let cases = cases.iter().filter(|case| case.target.block == block);
    let keys = cases.filter_map(|case| frame.module.constants.as_int(case.value));
    Ok(is_among(&mut out.builder, &selector, keys))
}

/// The value that is switched on, extended to whole dwords.
fn selector_words(out: &mut Emitter, frame: &Frame, selector: Operand) -> Result<Words, Error> {
    let width = out.layout.width(frame.type_of(selector));
    frame.get_unsigned(out, selector, width.next_multiple_of(32))
}

fn search(builder: &mut Builder, selector: &[Value], cases: &[Case], default: &Edge) {
    if cases.len() > MAX_CHAINED_CASES {
        let (low_cases, high_cases) = cases.split_at(cases.len() / 2);
        let is_low = compare_with_key(builder, Relation::Less(Sign::Unsigned), selector, high_cases[0].key);
        let low_block = builder.function.new_block();
        let high_block = builder.function.new_block();
        builder.terminate(Terminator::Branch(is_low, [Edge::plain(low_block), Edge::plain(high_block)]));
        builder.block = low_block;
        search(builder, selector, low_cases, default);
        builder.block = high_block;
        search(builder, selector, high_cases, default);
        return;
    }
    for group in cases.chunk_by(|a, b| a.edge.to == b.edge.to) {
        let matches = is_among(builder, selector, group.iter().map(|case| case.key));
        let next = builder.function.new_block();
        builder.terminate(Terminator::Branch(matches, [group[0].edge.clone(), Edge::plain(next)]));
        builder.block = next;
    }
    builder.terminate(Terminator::Jump(default.clone()));
}

fn is_among(builder: &mut Builder, selector: &[Value], keys: impl Iterator<Item = u128>) -> Value {
    let mut any = Value::FALSE;
    for key in keys {
        let matches = compare_with_key(builder, Relation::Equal, selector, key);
        any = if any == Value::FALSE { matches } else { builder.or(any, matches) };
    }
    any
}

fn compare_with_key(builder: &mut Builder, relation: Relation, selector: &[Value], key: u128) -> Value {
    if let &[word] = selector {
        return builder.compare(relation, word, key as u32);
    }
    let key = builder.constant_words(key, selector.len());
    builder.compare_words(relation, selector, &key)
}
