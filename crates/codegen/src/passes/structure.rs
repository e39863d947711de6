//! Puts any control flow into the shape that a wave can follow block by block.
//!
//! Assumes tidy control flow. Ensures that:
//! - every loop has one header, entered from one block that leads nowhere else, and one latch that only jumps back;
//! - an edge of a branch leads to a block with no other predecessor, so it carries no arguments;
//! - blocks are numbered so that every other edge leads forward, and each loop is a run from header to latch;
//! - the blocks that a block dominates follow it as a run, except those beyond its loop's exits.
//!
//! No code is copied. A loop with several entries gets a header that chooses among them.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::tidy::{predecessors, renumber};
use crate::graph::{Dominators, reverse_postorder};
use crate::lir::{Block, Builder, Edge, Function, Terminator, Value};

pub struct Structure {
    pub predecessors: Vec<SmallVec<[usize; 2]>>,
    dominators: Dominators,
    /// For each block, the header of the innermost loop around it.
    headers: Vec<Option<usize>>,
    /// By header.
    has_inner_loop: Vec<bool>,
    /// For each block that all the lanes of an earlier one reach, and no others: that earlier block.
    pub equivalents: Vec<Option<usize>>,
}

impl Structure {
    pub fn header(&self, block: usize) -> Option<usize> {
        self.headers[block]
    }

    pub fn has_inner_loop(&self, header: usize) -> bool {
        self.has_inner_loop[header]
    }

    pub fn preheader(&self, header: usize) -> usize {
        self.predecessors[header][0]
    }

    pub fn latch(&self, header: usize) -> usize {
        self.predecessors[header][1]
    }

    /// The headers of the loops that hold `from` but not `to`, innermost first.
    pub fn loops_left(&self, from: usize, to: usize) -> impl Iterator<Item = usize> {
        let around = std::iter::successors(self.headers[from], |&header| self.headers[self.preheader(header)]);
        around.take_while(move |&header| !(header..=self.latch(header)).contains(&to))
    }

    pub fn dominates(&self, above: usize, below: usize) -> bool {
        self.dominators.dominates(above, below)
    }

    /// Whether a value made in `home` is available in `user`, without being carried out of a loop.
    #[inline]
    pub fn can_share(&self, home: Block, user: Block) -> bool {
        self.dominators.dominates(home.index(), user.index())
            && self.loops_left(home.index(), user.index()).next().is_none()
    }

    /// Assumes the shape above, except that the order need only be a reverse postorder.
    fn new(function: &Function) -> Self {
        let predecessors = predecessors(function);
        let (count, dominators) = (predecessors.len(), Dominators::new(&predecessors));
        let mut structure = Self {
            predecessors,
            dominators,
            headers: vec![None; count],
            has_inner_loop: vec![false; count],
            equivalents: vec![None; count],
        };
        (0..count).rev().for_each(|block| structure.find_loop(block));
        structure
    }

    /// Claims the blocks of the loop that starts at `header`, if one does. Inner loops must have claimed theirs.
    fn find_loop(&mut self, header: usize) {
        let mut waiting: Vec<usize> =
            self.predecessors[header].iter().copied().filter(|&from| from >= header).collect();
        if !waiting.is_empty() {
            self.headers[header] = Some(header);
        }
        while let Some(block) = waiting.pop() {
            match self.headers[block] {
                None => {
                    self.headers[block] = Some(header);
                    waiting.extend(&self.predecessors[block]);
                }
                Some(inner) if inner != header => {
                    self.has_inner_loop[header] = true;
                    waiting.push(self.preheader(inner));
                }
                Some(_) => {}
            }
        }
    }

    /// The loop around a block, not counting one that the block starts.
    fn enclosing(&self, block: usize) -> Option<usize> {
        if self.headers[block] == Some(block) { self.headers[self.preheader(block)] } else { self.headers[block] }
    }

    /// A block's dominator, or for one beyond that dominator's loops, the block before the outermost of them.
    fn anchor(&self, block: usize) -> usize {
        let mut anchor = self.dominators.parents[block];
        while let Some(header) = self.headers[anchor].filter(|&header| Some(header) != self.enclosing(block)) {
            anchor = self.preheader(header);
        }
        anchor
    }

    /// The preorder of the tree of anchors. Children keep their order, which puts a loop before its exits.
    fn layout(&self) -> Vec<Block> {
        let mut children = vec![SmallVec::<[usize; 2]>::new(); self.headers.len()];
        (1..children.len()).rev().for_each(|block| children[self.anchor(block)].push(block));
        let mut waiting = vec![0];
        let next = || waiting.pop().inspect(|&block| waiting.extend(&children[block])).map(Block::new);
        std::iter::from_fn(next).collect()
    }

    /// A block is equivalent to its anchor if nothing between the two leads past it.
    fn find_equivalents(&mut self, function: &Function) {
        let count = self.headers.len();
        let own_reach = |block| function.successors(Block::new(block)).map(Block::index).max().unwrap_or(usize::MAX);
        let anchors: Vec<usize> = (0..count).map(|block| if block == 0 { 0 } else { self.anchor(block) }).collect();
        let mut subtree_reach: Vec<usize> = (0..count).map(own_reach).collect();
        (1..count)
            .rev()
            .for_each(|block| subtree_reach[anchors[block]] = subtree_reach[anchors[block]].max(subtree_reach[block]));
        let mut reach_so_far: Vec<usize> = (0..count).map(own_reach).collect();
        for (block, &anchor) in anchors.iter().enumerate().skip(1) {
            self.equivalents[block] =
                (reach_so_far[anchor] <= block && self.headers[block] != Some(block)).then_some(anchor);
            reach_so_far[anchor] = reach_so_far[anchor].max(subtree_reach[block]);
        }
    }
}

pub fn structure(builder: &mut Builder) -> Structure {
    give_loops_one_entry(builder);
    let function = &mut *builder.function;
    give_loops_one_way_in_and_back(function);
    split_branch_edges(function);
    renumber(function);
    put_short_sides_first(function);
    function.reorder(&Structure::new(function).layout());
    let mut structure = Structure::new(function);
    structure.find_equivalents(function);
    structure
}

/// Lanes wait for the second side of a branch all through the first. In a long chain of tests they would wait for
/// every link at once, each with a mask, so a side that is far smaller than the other goes first.
fn put_short_sides_first(function: &mut Function) {
    let dominators = Dominators::new(&predecessors(function));
    let order = reverse_postorder(function.blocks.len(), |block| {
        let mut sides: SmallVec<[usize; 2]> = function.successors(Block::new(block)).map(Block::index).collect();
        if matches!(sides[..], [first, second] if dominators.size(first) > 4 * dominators.size(second)) {
            sides.reverse();
        }
        sides.into_iter()
    });
    function.reorder(&order.into_iter().map(Block::new).collect::<Vec<_>>());
}

/// The entries of an irreducible loop are siblings in the dominator tree, and some edge leads from within a later
/// sibling back to an earlier one. Each run of siblings that such edges span gets one header.
fn give_loops_one_entry(builder: &mut Builder) {
    let predecessors = predecessors(builder.function);
    let dominators = Dominators::new(&predecessors);
    let mut spans: Vec<(usize, usize, usize)> = Vec::new();
    for (to, sources) in predecessors.iter().enumerate() {
        for &from in sources.iter().filter(|&&from| from > to && !dominators.dominates(to, from)) {
            let (parent, mut sibling) = (dominators.parents[to], from);
            while dominators.parents[sibling] != parent {
                sibling = dominators.parents[sibling];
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
        let entries: Vec<usize> = (first..=last).filter(|&block| dominators.parents[block] == parent).collect();
        // An edge from within the entry itself or an earlier one can stay, so a round passes the header only once.
        let redirected = |entry: usize| {
            let stays = |from: usize| {
                let mut sibling = from;
                while sibling != parent && dominators.parents[sibling] != parent {
                    sibling = dominators.parents[sibling];
                }
                (first..=entry).contains(&sibling)
            };
            (Block::new(entry), predecessors[entry].iter().copied().filter(|&from| !stays(from)).collect::<Vec<_>>())
        };
        let entries: Vec<_> = entries.into_iter().map(redirected).filter(|(_, sources)| !sources.is_empty()).collect();
        add_dispatch(builder, &entries);
    }
    renumber(builder.function);
}

/// Leads the edges from the listed blocks to each entry through one new block, which passes them on by a number.
fn add_dispatch(builder: &mut Builder, entries: &[(Block, Vec<usize>)]) {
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
            for edge in builder.function.blocks[Block::new(from)]
                .terminator
                .edges_mut()
                .iter_mut()
                .filter(|edge| edge.to == *entry)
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
    for (header, sources) in predecessors(function).iter().enumerate() {
        let (entering, returning) = sources.split_at(sources.partition_point(|&from| from < header));
        let header = Block::new(header);
        for sources in [entering, returning].into_iter().filter(|sources| sources.len() > 1 && !returning.is_empty()) {
            let gather = function.new_block();
            let params = function.blocks[header].params.clone();
            let args = params.into_iter().map(|param| function.add_param_like(gather, param)).collect();
            function.blocks[gather].terminator = Terminator::Jump(Edge { to: header, args });
            for &from in sources {
                let edges = function.blocks[Block::new(from)].terminator.edges_mut().iter_mut();
                edges.filter(|edge| edge.to == header).for_each(|edge| edge.to = gather);
            }
        }
    }
}

/// Gives a block of its own to each edge of a branch that has arguments or meets another.
fn split_branch_edges(function: &mut Function) {
    let predecessors = predecessors(function);
    for block in function.blocks.keys() {
        let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
        if let Terminator::Branch(_, edges) = &mut terminator {
            for edge in edges.iter_mut().filter(|edge| predecessors[edge.to.index()].len() > 1 || !edge.args.is_empty())
            {
                let middle = function.new_block();
                function.blocks[middle].terminator = Terminator::Jump(std::mem::replace(edge, Edge::plain(middle)));
            }
        }
        function.blocks[block].terminator = terminator;
    }
}
