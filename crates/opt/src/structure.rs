//! Puts any control flow into the shape that a wave can follow block by block.
//!
//! Assumes that each block is reachable and comes after its dominators. Ensures the shape that [`Structure`] describes,
//! in which only a jump has arguments.
//!
//! No code is copied. A loop with several entries gets a header that chooses among them.

use wavelift_cfg::{BlockList, Dominators, Graph, Predecessors, Structure, reverse_postorder};
use wavelift_lir::{Block, Builder, Edge, Function, Terminator, Value};

use crate::cfg_edits::renumber;

pub fn make_structured(builder: &mut Builder) {
    make_reducible(builder);
    let function = &mut *builder.function;
    add_preheaders_and_latches(function);
    split_branch_edges(function);
    renumber(function);
    put_short_sides_first(function);
    function.reorder(&Structure::layout(function));
}

/// Lanes wait for the second side of a branch all through the first. In a long chain of tests they would wait for
/// every link at once, each with a mask, so a side that is far smaller than the other goes first.
fn put_short_sides_first(function: &mut Function) {
    let dominators = Dominators::new(&function.predecessors());
    let order = reverse_postorder(function.blocks.len(), |block| {
        let mut sides: BlockList = function.successors(block).collect();
        if matches!(sides[..], [first, second] if dominators.size(first) > 4 * dominators.size(second)) {
            sides.reverse();
        }
        sides.into_iter()
    });
    function.reorder(&order);
}

/// A run of siblings in the dominator tree that are the entries of one irreducible loop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    parent: Block,
    first: Block,
    last: Block,
}

/// An entry of an irreducible loop, with the blocks whose edges to it are to go through the new header.
struct Entry {
    block: Block,
    sources: Vec<Block>,
}

/// Gives each loop one entry.
fn make_reducible(builder: &mut Builder) {
    let predecessors = builder.function.predecessors();
    let dominators = Dominators::new(&predecessors);
    if irreducible_edges(&predecessors, &dominators).next().is_none() {
        return;
    }
    // Only in a reverse postorder is every edge to an earlier block part of a cycle, and a text can have any order.
    renumber(builder.function);
    let predecessors = builder.function.predecessors();
    let dominators = Dominators::new(&predecessors);
    for Span { parent, first, last } in irreducible_spans(&predecessors, &dominators) {
        let mut entries = Vec::new();
        for block in first.through(last).filter(|&block| dominators.parent(block) == parent) {
            // An edge from within the entry itself or an earlier one can stay, so a round passes the header only once.
            let can_stay = |from: Block| (first..=block).contains(&child_above(&dominators, parent, from));
            let sources: Vec<Block> = predecessors[block].iter().copied().filter(|&from| !can_stay(from)).collect();
            if !sources.is_empty() {
                entries.push(Entry { block, sources });
            }
        }
        add_dispatch(builder, &entries);
    }
    renumber(builder.function);
}

/// The edges, as `(from, to)`, that lead back to a block which does not dominate their start.
fn irreducible_edges(predecessors: &Predecessors, dominators: &Dominators) -> impl Iterator<Item = (Block, Block)> {
    let edges = predecessors.iter().flat_map(|(to, sources)| sources.iter().map(move |&from| (from, to)));
    edges.filter(|&(from, to)| from > to && !dominators.dominates(to, from))
}

/// The child of `parent` in the dominator tree that dominates `block`, or `parent` itself if that is the block.
fn child_above(dominators: &Dominators, parent: Block, mut block: Block) -> Block {
    while block != parent && dominators.parent(block) != parent {
        block = dominators.parent(block);
    }
    block
}

/// The entries of an irreducible loop are siblings in the dominator tree, and some edge leads from within a later
/// sibling back to an earlier one. Gives each run of siblings that such edges span.
fn irreducible_spans(predecessors: &Predecessors, dominators: &Dominators) -> Vec<Span> {
    let mut spans = Vec::new();
    for (from, to) in irreducible_edges(predecessors, dominators) {
        let parent = dominators.parent(to);
        spans.push(Span { parent, first: to, last: child_above(dominators, parent, from) });
    }
    spans.sort_unstable();
    spans.dedup_by(|next, earlier| {
        let overlaps = next.parent == earlier.parent && next.first <= earlier.last;
        if overlaps {
            earlier.last = earlier.last.max(next.last);
        }
        overlaps
    });
    spans
}

/// Leads the listed edges to each entry through one new header, which passes them on by the entry's number.
fn add_dispatch(builder: &mut Builder, entries: &[Entry]) {
    let header = builder.function.new_block();
    let selector = builder.function.add_param(header, false);
    let param_indices = share_params(builder.function, header, entries);
    let params = builder.function.blocks[header].params.clone();
    let blank = |&param: &Value| if builder.function.facts(param).is_boolean { Value::FALSE } else { Value::ZERO };
    let blank_args: Vec<Value> = params.iter().map(blank).collect();
    builder.block = header;
    for (number, (entry, indices)) in (0..).zip(entries.iter().zip(&param_indices)) {
        let selector_arg = builder.constant(number);
        for &from in &entry.sources {
            let edges = builder.function.blocks[from].terminator.edges_mut();
            for edge in edges.iter_mut().filter(|edge| edge.to == entry.block) {
                let mut args = blank_args.clone();
                args[0] = selector_arg;
                for (&index, &arg) in indices.iter().zip(&edge.args) {
                    args[index] = arg;
                }
                *edge = Edge { to: header, args };
            }
        }
        let onward = Edge { to: entry.block, args: indices.iter().map(|&index| params[index]).collect() };
        if number as usize + 1 == entries.len() {
            builder.terminate(Terminator::Jump(onward));
        } else {
            let is_chosen = builder.equal(selector, number);
            let next = builder.function.new_block();
            builder.terminate(Terminator::Branch(is_chosen, [onward, Edge::plain(next)]));
            builder.block = next;
        }
    }
}

/// Gives the header parameters that the entries share: their nth dwords one, and their nth booleans another. Tells, for
/// each parameter of each entry, the index of the header's.
fn share_params(function: &mut Function, header: Block, entries: &[Entry]) -> Vec<Vec<usize>> {
    let mut shared_dwords = Vec::new();
    let mut shared_booleans = Vec::new();
    let mut indices_by_entry = Vec::new();
    for entry in entries {
        let mut dword_count = 0;
        let mut boolean_count = 0;
        let mut indices = Vec::new();
        for param in function.blocks[entry.block].params.clone() {
            let is_boolean = function.facts(param).is_boolean;
            let shared = if is_boolean { &mut shared_booleans } else { &mut shared_dwords };
            let count = if is_boolean { &mut boolean_count } else { &mut dword_count };
            if *count == shared.len() {
                shared.push(function.blocks[header].params.len());
                function.add_param(header, is_boolean);
            }
            indices.push(shared[*count]);
            *count += 1;
        }
        indices_by_entry.push(indices);
    }
    indices_by_entry
}

/// Gathers each loop's entering edges in one block, and its back edges in another, where it has several.
fn add_preheaders_and_latches(function: &mut Function) {
    for (header, sources) in &function.predecessors() {
        let (entering, returning) = sources.split_at(sources.partition_point(|&from| from < header));
        for sources in [entering, returning].into_iter().filter(|sources| sources.len() > 1 && !returning.is_empty()) {
            let gather = function.new_block();
            let params = function.blocks[header].params.clone();
            let args = params.into_iter().map(|param| function.add_param_like(gather, param)).collect();
            function.blocks[gather].terminator = Terminator::Jump(Edge { to: header, args });
            for &from in sources {
                let edges = function.blocks[from].terminator.edges_mut().iter_mut();
                for edge in edges.filter(|edge| edge.to == header) {
                    edge.to = gather;
                }
            }
        }
    }
}

/// Gives a block of its own to each edge of a branch that has arguments or meets another.
fn split_branch_edges(function: &mut Function) {
    let predecessors = function.predecessors();
    for block in function.blocks.keys() {
        let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
        if let Terminator::Branch(_, edges) = &mut terminator {
            for edge in edges.iter_mut().filter(|edge| predecessors[edge.to].len() > 1 || !edge.args.is_empty()) {
                let middle = function.new_block();
                function.blocks[middle].terminator = Terminator::Jump(std::mem::replace(edge, Edge::plain(middle)));
            }
        }
        function.blocks[block].terminator = terminator;
    }
}
