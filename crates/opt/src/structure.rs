//! Puts any control flow into the shape that a wave can follow block by block.
//!
//! Assumes tidy control flow. Ensures the shape that [`Structure`] describes, in which only a jump has arguments.
//!
//! No code is copied. A loop with several entries gets a header that chooses among them.

use wavelift_cfg::{BlockList, Dominators, Graph, Structure, reverse_postorder};
use wavelift_lir::{Block, Builder, Edge, Function, Terminator, Value};

use crate::tidy::renumber;

pub fn make_structured(builder: &mut Builder) {
    give_loops_one_entry(builder);
    let function = &mut *builder.function;
    give_loops_one_way_in_and_back(function);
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

/// The entries of an irreducible loop are siblings in the dominator tree, and some edge leads from within a later
/// sibling back to an earlier one. Each run of siblings that such edges span gets one header.
fn give_loops_one_entry(builder: &mut Builder) {
    let predecessors = builder.function.predecessors();
    let dominators = Dominators::new(&predecessors);
    let mut spans: Vec<(Block, Block, Block)> = Vec::new();
    for (to, sources) in &predecessors {
        for &from in sources.iter().filter(|&&from| from > to && !dominators.dominates(to, from)) {
            let (parent, mut sibling) = (dominators.parent(to), from);
            while dominators.parent(sibling) != parent {
                sibling = dominators.parent(sibling);
            }
            spans.push((parent, to, sibling));
        }
    }
    if spans.is_empty() {
        return;
    }
    spans.sort_unstable();
    spans.dedup_by(|next, earlier| {
        let overlaps = next.0 == earlier.0 && next.1 <= earlier.2;
        if overlaps {
            earlier.2 = earlier.2.max(next.2);
        }
        overlaps
    });
    for (parent, first, last) in spans {
        let entries: Vec<Block> = first.through(last).filter(|&block| dominators.parent(block) == parent).collect();
        // An edge from within the entry itself or an earlier one can stay, so a round passes the header only once.
        let redirected = |entry: Block| {
            let stays = |from: Block| {
                let mut sibling = from;
                while sibling != parent && dominators.parent(sibling) != parent {
                    sibling = dominators.parent(sibling);
                }
                (first..=entry).contains(&sibling)
            };
            (entry, predecessors[entry].iter().copied().filter(|&from| !stays(from)).collect::<Vec<_>>())
        };
        let entries: Vec<_> = entries.into_iter().map(redirected).filter(|(_, sources)| !sources.is_empty()).collect();
        add_dispatch(builder, &entries);
    }
    renumber(builder.function);
}

/// Leads the edges from the listed blocks to each entry through one new block, which passes them on by a number.
fn add_dispatch(builder: &mut Builder, entries: &[(Block, Vec<Block>)]) {
    let header = builder.function.new_block();
    let chosen = builder.function.add_param(header, false);
    builder.block = header;
    // The entries share the header's parameters: their nth dwords one, their nth booleans another.
    let mut shared: [Vec<usize>; 2] = Default::default();
    let mut places_of = |function: &mut Function, entry: Block| -> Vec<usize> {
        let (mut counts, params) = ([0; 2], function.blocks[entry].params.clone());
        let place = |param: Value| {
            let is_boolean = function.facts(param).is_boolean;
            let (list, count) = (&mut shared[usize::from(is_boolean)], &mut counts[usize::from(is_boolean)]);
            if *count == list.len() {
                list.push(function.blocks[header].params.len());
                function.add_param(header, is_boolean);
            }
            *count += 1;
            list[*count - 1]
        };
        params.into_iter().map(place).collect::<Vec<_>>()
    };
    let places: Vec<Vec<usize>> = entries.iter().map(|&(entry, _)| places_of(builder.function, entry)).collect();
    let params = builder.function.blocks[header].params.clone();
    let blank: Vec<Value> = params
        .iter()
        .map(|&param| if builder.function.facts(param).is_boolean { Value::FALSE } else { Value::ZERO })
        .collect();
    for (number, ((entry, sources), places)) in (0..).zip(entries.iter().zip(&places)) {
        let number_value = builder.constant(number);
        for &from in sources {
            for edge in builder.function.blocks[from].terminator.edges_mut().iter_mut().filter(|edge| edge.to == *entry)
            {
                let mut args = blank.clone();
                args[0] = number_value;
                places.iter().zip(&edge.args).for_each(|(&place, &arg)| args[place] = arg);
                *edge = Edge { to: header, args };
            }
        }
        let onward = Edge { to: *entry, args: places.iter().map(|&place| params[place]).collect() };
        if number as usize + 1 == entries.len() {
            builder.terminate(Terminator::Jump(onward));
        } else {
            let (is_chosen, next) = (builder.equal(chosen, number), builder.function.new_block());
            builder.terminate(Terminator::Branch(is_chosen, [onward, Edge::plain(next)]));
            builder.block = next;
        }
    }
}

/// Gathers each loop's entering edges in one block, and its back edges in another, where it has several.
fn give_loops_one_way_in_and_back(function: &mut Function) {
    for (header, sources) in &function.predecessors() {
        let (entering, returning) = sources.split_at(sources.partition_point(|&from| from < header));
        for sources in [entering, returning].into_iter().filter(|sources| sources.len() > 1 && !returning.is_empty()) {
            let gather = function.new_block();
            let params = function.blocks[header].params.clone();
            let args = params.into_iter().map(|param| function.add_param_like(gather, param)).collect();
            function.blocks[gather].terminator = Terminator::Jump(Edge { to: header, args });
            for &from in sources {
                let edges = function.blocks[from].terminator.edges_mut().iter_mut();
                edges.filter(|edge| edge.to == header).for_each(|edge| edge.to = gather);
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
