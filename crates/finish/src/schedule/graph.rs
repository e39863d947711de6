//! The dependence graph of one block.
//!
//! - Instructions that pass SCC, VCC or M0 to each other form one node, and move together.
//! - A node follows the nodes that define its sources.
//! - Stores and ordered instructions keep their order, and follow the loads before them.
//! - A load follows the last store or ordered instruction that may touch its bytes.
//! - Nothing crosses a scheduling barrier that stops its kind.

use std::ops::Range;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use wavelift_isa::{Counter, Format, Reg};
use wavelift_mir::{Arg, BlockData, Condition, File, Function, Inst, LiveFlags, Op, Terminator, Var};

use super::alias::{format, may_conflict};
use super::barriers::{Barriers, is_barrier};
use super::latency::{Latencies, loads_into_lds};
use super::per_file::{Counts, PerFile, VarMap};
use crate::inst_index::{InstIndex, indexed};

/// How many stores a load is compared with before it is taken to depend on one.
const MAX_STORES_PASSED: usize = 32;

/// Nodes are numbered in the block's old order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(u32);
entity_impl!(NodeId);

impl NodeId {
    /// When the node would issue in the old order, if each node took one step.
    #[inline]
    pub fn old_time(self) -> i32 {
        self.0 as i32
    }
}

/// A run of a block's instructions.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: InstIndex,
    pub end: InstIndex,
}

impl Span {
    #[inline]
    pub fn indices(self) -> Range<usize> {
        self.start.index()..self.end.index()
    }
}

pub struct Node {
    pub insts: Span,
    /// Its old time, or an earlier one from which its results would reach their users by their deadlines.
    pub deadline: i32,
    /// The edges to it from nodes that are not placed yet.
    pub predecessors_left: u32,
    /// The registers that it defines.
    pub results: Counts,
    /// It may neither overtake a node nor sink.
    pub is_pinned: bool,
    /// A result is an argument of a jump. Moving it up may keep that from sharing a register with its parameter.
    pub defines_jump_arg: bool,
    /// For how long it keeps the matrix core busy. Zero if it is no matrix instruction.
    pub passes: u8,
    /// For how long it is taken to wait for memory, once its predecessors are placed.
    pub stall: u16,
    /// How much earlier than its old time it should issue, for the sake of a wait that no edge leads to.
    lead: u16,
    latency: u16,
    uses_vector_alu: bool,
    /// Its part of [`Graph::sources`].
    sources: Range<u32>,
    first_edge: PackedOption<EdgeId>,
}

impl Node {
    fn new(insts: Span, is_pinned: bool) -> Self {
        Self {
            insts,
            deadline: 0,
            predecessors_left: 0,
            results: Counts::default(),
            is_pinned,
            defines_jump_arg: false,
            passes: 0,
            stall: 0,
            lead: 0,
            latency: 1,
            uses_vector_alu: false,
            sources: 0..0,
            first_edge: None.into(),
        }
    }

    #[inline]
    fn source_range(&self) -> Range<usize> {
        self.sources.start as usize..self.sources.end as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct EdgeId(u32);
entity_impl!(EdgeId);

/// The edges from each node form a linked list, with the newest first.
pub struct Edge {
    pub to: NodeId,
    pub latency: u16,
    next: PackedOption<EdgeId>,
}

#[derive(Clone, Copy, Default)]
struct VarState {
    /// The reads in the whole function that are not placed yet.
    uses_left: u32,
    /// The [`Graph::epoch`] in which its definition was last seen.
    epoch: u32,
    /// Nothing for a block parameter.
    definition: PackedOption<NodeId>,
    is_jump_arg: bool,
}

/// A store or an ordered instruction.
struct Store {
    inst: InstIndex,
    node: NodeId,
}

/// Its tables serve one block after another.
pub struct Graph {
    pub nodes: PrimaryMap<NodeId, Node>,
    edges: PrimaryMap<EdgeId, Edge>,
    /// The variables of this block that each node reads.
    sources: Vec<Var>,
    vars: VarMap<VarState>,
    /// Counts the calls of [`Graph::build`], so that `vars` need not be cleared between blocks.
    epoch: u32,
    latencies: Latencies,
    /// Whether any block that it was built for has a hint.
    pub has_seen_hint: bool,
    /// While the graph is built, the stores so far.
    stores: Vec<Store>,
    /// While the graph is built, the loads since the last store.
    loads: Vec<NodeId>,
}

impl Graph {
    pub fn new(function: &Function, latencies: Latencies) -> Self {
        let longest = function.blocks.values().map(|data| data.insts.len()).max().unwrap_or(0);
        Self {
            nodes: PrimaryMap::with_capacity(longest),
            edges: PrimaryMap::with_capacity(2 * longest),
            sources: Vec::with_capacity(2 * longest),
            vars: count_uses(function),
            epoch: 0,
            latencies,
            has_seen_hint: false,
            stores: Vec::new(),
            loads: Vec::new(),
        }
    }

    /// Replaces the graph by that of this block.
    pub fn build(&mut self, function: &Function, data: &BlockData) {
        self.epoch += 1;
        self.nodes.clear();
        self.edges.clear();
        self.sources.clear();
        self.stores.clear();
        self.loads.clear();
        for &param in &data.params {
            self.vars[param].epoch = self.epoch;
        }
        self.add_nodes(data);
        self.add_edges(function, &data.insts);
        self.time_loads_into_lds(&data.insts);
        self.set_deadlines();
    }

    /// Cuts the block wherever none of SCC, VCC and M0 is live.
    fn add_nodes(&mut self, data: &BlockData) {
        let mut flags = LiveFlags::before(data.terminator);
        let mut end = InstIndex::end_of(&data.insts);
        // The node that sets SCC for the terminator must stay the last.
        let mut is_pinned = flags.any();
        for (start, inst) in indexed(&data.insts).rev() {
            flags.step_back(inst);
            let is_fixed = |&result: &Arg| matches!(result, Arg::Reg(reg) if result != Arg::VCC && reg != Reg::NULL);
            is_pinned |= inst.results().iter().any(is_fixed);
            if !flags.any() || start == InstIndex::FIRST {
                self.nodes.push(Node::new(Span { start, end }, is_pinned));
                end = start;
                is_pinned = false;
            }
        }
        self.nodes.values_mut().into_slice().reverse();
    }

    fn add_edges(&mut self, function: &Function, insts: &[Inst]) {
        let mut barriers = insts.iter().any(|inst| inst.is_ordered && is_barrier(inst)).then(Barriers::new);
        for node in self.nodes.keys() {
            let span = self.nodes[node].insts;
            if let Some(barriers) = &mut barriers {
                barriers.add(node, &insts[span.indices()], |earlier| self.add_edge(earlier, node, 1));
            }
            let first_source = self.sources.len() as u32;
            for index in span.indices() {
                self.add_operands(function, &insts[index], node);
                self.add_access(function, insts, InstIndex::new(index), node);
            }
            self.nodes[node].sources = first_source..self.sources.len() as u32;
        }
    }

    /// In a block with loads into LDS, makes those urgent, and each wait for vector memory long.
    fn time_loads_into_lds(&mut self, insts: &[Inst]) {
        if !self.stores.iter().any(|store| loads_into_lds(&insts[store.inst.index()])) {
            return;
        }
        for store in &self.stores {
            let inst = &insts[store.inst.index()];
            if loads_into_lds(inst) {
                self.nodes[store.node].lead = self.latencies.vector_memory;
            } else if matches!(inst.op, Op::Wait(wait) if wait[Counter::Load].is_some()) {
                self.nodes[store.node].stall = self.latencies.vector_memory;
            }
        }
    }

    fn set_deadlines(&mut self) {
        for node in self.nodes.keys().rev() {
            let deadlines = self.edges_from(node).map(|edge| self.nodes[edge.to].deadline - i32::from(edge.latency));
            let latest = node.old_time() - i32::from(self.nodes[node].lead);
            self.nodes[node].deadline = deadlines.fold(latest, i32::min);
        }
    }

    #[inline]
    fn add_edge(&mut self, from: NodeId, to: NodeId, latency: u16) {
        if from == to {
            return;
        }
        // All the edges to a node are added together, so only the newest can be the same.
        let next = self.nodes[from].first_edge;
        if let Some(newest) = next.expand()
            && self.edges[newest].to == to
        {
            self.edges[newest].latency = self.edges[newest].latency.max(latency);
            return;
        }
        self.nodes[from].first_edge = self.edges.push(Edge { to, latency, next }).into();
        self.nodes[to].predecessors_left += 1;
    }

    #[inline]
    fn add_operands(&mut self, function: &Function, inst: &Inst, id: NodeId) {
        let uses_vector_alu = format(inst).is_some_and(Format::is_valu);
        let passes = self.latencies.passes(inst);
        let is_addend = |var| passes > 0 && inst.is_tied && function.vars(&inst.args[Inst::TIED]).contains(&var);
        function.visit_all_vars(inst.sources(), |var| {
            let state = self.vars[var];
            if state.epoch != self.epoch {
                return;
            }
            self.sources.push(var);
            if let Some(definition) = state.definition.expand() {
                let mut latency = self.nodes[definition].latency;
                if uses_vector_alu && self.nodes[definition].uses_vector_alu && var.file() == File::Scalar {
                    latency += self.latencies.scalar_result;
                }
                // The matrix core forwards a sum to the next product that adds to it.
                if self.nodes[definition].passes > 0 && is_addend(var) {
                    latency = self.nodes[definition].passes.into();
                } else if passes > 0 && self.nodes[definition].uses_vector_alu {
                    latency = latency.max(1 + self.latencies.before_product);
                }
                self.add_edge(definition, id, latency);
            }
        });

        let node = &mut self.nodes[id];
        node.latency = node.latency.max(self.latencies.latency(inst));
        node.uses_vector_alu |= uses_vector_alu;
        node.passes = node.passes.max(passes);
        function.visit_all_vars(inst.results(), |var| {
            let state = &mut self.vars[var];
            state.epoch = self.epoch;
            state.definition = id.into();
            node.defines_jump_arg |= state.is_jump_arg;
            node.results[var.file()] += 1;
        });
    }

    #[inline]
    fn add_access(&mut self, function: &Function, insts: &[Inst], index: InstIndex, node: NodeId) {
        let inst = &insts[index.index()];
        if let Op::Hint(_) = inst.op {
            self.has_seen_hint = true;
        } else if inst.is_ordered || inst.writes_memory() {
            if let Some(last_store) = self.stores.last() {
                self.add_edge(last_store.node, node, 1);
            }
            while let Some(load) = self.loads.pop() {
                self.add_edge(load, node, 1);
            }
            self.stores.push(Store { inst: index, node });
        } else if !inst.is_invariant && format(inst).is_some_and(Format::is_memory) {
            let stops_load = |&(passed, store): &(usize, &Store)| {
                passed == MAX_STORES_PASSED || may_conflict(function, &insts[store.inst.index()], inst)
            };
            if let Some((_, store)) = self.stores.iter().rev().enumerate().find(stops_load) {
                self.add_edge(store.node, node, 1);
            }
            self.loads.push(node);
        }
    }

    #[inline]
    pub fn edges_from(&self, node: NodeId) -> impl Iterator<Item = &Edge> {
        let edge = |id: PackedOption<EdgeId>| id.expand().map(|id| &self.edges[id]);
        std::iter::successors(edge(self.nodes[node].first_edge), move |previous| edge(previous.next))
    }

    /// The block's instructions, with the nodes sorted by a key. No node may have a greater key than a successor.
    pub fn sorted_by_key<Key: Ord>(&self, insts: &[Inst], key: impl Fn(NodeId) -> Key) -> Vec<Inst> {
        let mut order: Vec<NodeId> = self.nodes.keys().collect();
        // The sort is stable, so nodes with the same key keep their order.
        order.sort_by_key(|&node| key(node));
        let mut sorted = Vec::with_capacity(insts.len());
        for node in order {
            sorted.extend_from_slice(&insts[self.nodes[node].insts.indices()]);
        }
        sorted
    }

    /// The variables of this block that a node reads.
    #[inline]
    pub fn sources(&self, node: NodeId) -> &[Var] {
        &self.sources[self.nodes[node].source_range()]
    }

    /// The node that defines a variable of this block, unless it is a parameter.
    #[inline]
    pub fn definition(&self, var: Var) -> Option<NodeId> {
        self.vars[var].definition.expand()
    }

    #[inline]
    pub fn uses_left(&self, var: Var) -> u32 {
        self.vars[var].uses_left
    }

    /// Counts a node's reads as made, and gives by how much it raises the pressure, at most.
    #[inline]
    pub fn consume_sources(&mut self, id: NodeId) -> PerFile<i32> {
        let node = &self.nodes[id];
        let mut growth = PerFile::from_fn(|file| node.results[file] as i32);
        for &var in &self.sources[node.source_range()] {
            let uses_left = &mut self.vars[var].uses_left;
            *uses_left -= 1;
            growth[var.file()] -= i32::from(*uses_left == 0);
        }
        growth
    }

    /// Undoes [`Self::consume_sources`].
    pub fn restore_sources(&mut self, node: NodeId) {
        for &var in &self.sources[self.nodes[node].source_range()] {
            self.vars[var].uses_left += 1;
        }
    }
}

fn count_uses(function: &Function) -> VarMap<VarState> {
    let mut vars = VarMap::new(function, VarState::default());
    for data in function.blocks.values() {
        for inst in &data.insts {
            function.visit_all_vars(inst.sources(), |var| vars[var].uses_left += 1);
        }
        function.visit_all_vars(&data.args, |var| {
            vars[var].uses_left += 1;
            vars[var].is_jump_arg = true;
        });
        if let Terminator::Branch { condition: Condition::Lanes { mask, .. }, .. } = data.terminator {
            function.visit_all_vars(&[mask], |var| vars[var].uses_left += 1);
        }
    }
    vars
}
