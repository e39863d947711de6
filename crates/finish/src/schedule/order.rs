//! List scheduling that can always fall back on the old order.
//!
//! Of the nodes whose operands have arrived, the one with the earliest deadline goes next. A node may overtake others
//! only if finishing in the old order would then still keep the pressure within its limit, so no choice is ever undone.
//! A matrix instruction also waits for the matrix core, and other nodes fill that time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap};
use smallvec::SmallVec;

use super::graph::{Graph, NodeId, Span};
use super::limits::Limits;
use super::per_file::{Counts, FILES, PerFile};

/// The most nodes that one overtakes.
const WINDOW: i32 = 256;
/// How long before its deadline a node may go, to fill a stall.
const MAX_LEAD: i32 = 96;

/// A node in its new place.
pub struct Placed {
    pub insts: Span,
    /// The registers in use after it, at most.
    pub live: Counts,
}

#[derive(Clone, Copy, Default)]
struct NodeState {
    /// When its operands will have arrived.
    ready_time: i32,
    is_placed: bool,
    /// The linked list of the nodes that are put off until this one is the oldest left.
    first_deferred: PackedOption<NodeId>,
    next_deferred: PackedOption<NodeId>,
}

/// Nodes with a time for each. The earliest comes out first.
type Queue = BinaryHeap<Reverse<(i32, NodeId)>>;

/// Its tables serve one block after another.
#[derive(Default)]
pub struct ListScheduler {
    /// One more than there are nodes. The last stands for the end of the block, and is never placed.
    states: PrimaryMap<NodeId, NodeState>,
    /// The pressure before each node, if those that are left keep their order.
    pressure: PerFile<Vec<i32>>,
    /// The nodes whose operands are on their way, by the time of arrival.
    stalled: Queue,
    /// The nodes that can issue now, by deadline.
    ready: Queue,
    /// The matrix instructions that wait only for the matrix core, by deadline.
    products: Queue,
    /// When the matrix core can take another instruction.
    core_free_time: i32,
    /// How many nodes at the start of the old order are all placed.
    placed_prefix: usize,
    now: i32,
    placed: Vec<Placed>,
}

impl ListScheduler {
    /// `live_before` gives the old pressure before the instruction with an index.
    pub fn order(&mut self, graph: &mut Graph, live_before: impl Fn(usize) -> Counts, limits: Limits) -> &[Placed] {
        self.reset(graph, live_before);
        for (id, node) in &graph.nodes {
            if node.predecessors_left == 0 {
                self.states[id].ready_time = node.stall.into();
                self.enqueue(graph, id);
            }
        }
        while let Some(node) = self.pick(graph) {
            let growth = graph.consume_sources(node);
            if let Some(until) = self.blocked_until(graph, node, growth, limits) {
                graph.restore_sources(node);
                self.defer(node, until);
            } else {
                self.place(graph, node, growth);
            }
        }
        &self.placed
    }

    /// The time that the last order takes, with its stalls.
    pub fn elapsed(&self) -> u32 {
        self.now.cast_unsigned()
    }

    fn reset(&mut self, graph: &Graph, live_before: impl Fn(usize) -> Counts) {
        self.placed_prefix = 0;
        self.now = 0;
        self.core_free_time = 0;
        self.placed.clear();
        self.placed.reserve(graph.nodes.len());
        self.states.clear();
        self.states.extend(std::iter::repeat_n(NodeState::default(), graph.nodes.len() + 1));
        let end = graph.nodes.values().next_back().map(|node| node.insts.end);
        for file in FILES {
            let starts = graph.nodes.values().map(|node| node.insts.start).chain(end);
            self.pressure[file].clear();
            self.pressure[file].extend(starts.map(|inst| live_before(inst.index())[file] as i32));
        }
    }

    /// The first node of the old order that is not placed yet.
    #[inline]
    fn oldest(&self) -> NodeId {
        NodeId::new(self.placed_prefix)
    }

    /// Takes a node whose predecessors are all placed.
    #[inline]
    fn enqueue(&mut self, graph: &Graph, id: NodeId) {
        let node = &graph.nodes[id];
        let stays = node.is_pinned || node.defines_jump_arg && !is_critical(graph, id);
        let earliest_time = (id.old_time() - WINDOW).max(node.deadline - MAX_LEAD).max(0);
        let earliest = if stays { id } else { NodeId::new(earliest_time as usize) };
        let ready_time = self.states[id].ready_time;
        if earliest > self.oldest() {
            self.defer(id, earliest);
        } else if ready_time > self.now {
            self.stalled.push(Reverse((ready_time, id)));
        } else {
            self.make_ready(graph, id);
        }
    }

    /// Takes a node whose operands have arrived.
    #[inline]
    fn make_ready(&mut self, graph: &Graph, id: NodeId) {
        let node = &graph.nodes[id];
        let queue = if node.passes > 0 { &mut self.products } else { &mut self.ready };
        queue.push(Reverse((node.deadline, id)));
    }

    /// Puts a node off until `until` is the oldest.
    fn defer(&mut self, node: NodeId, until: NodeId) {
        self.states[node].next_deferred = self.states[until].first_deferred;
        self.states[until].first_deferred = node.into();
    }

    /// The ready node with the earliest deadline, unless the matrix core is idle and has work. If none is ready, time
    /// passes until one is.
    #[inline]
    fn pick(&mut self, graph: &Graph) -> Option<NodeId> {
        loop {
            while let Some(&Reverse((ready_time, node))) = self.stalled.peek()
                && ready_time <= self.now
            {
                self.stalled.pop();
                self.make_ready(graph, node);
            }
            let core_time = (!self.products.is_empty()).then_some(self.core_free_time);
            let queue =
                if core_time.is_some_and(|time| time <= self.now) { &mut self.products } else { &mut self.ready };
            if let Some(Reverse((_, node))) = queue.pop() {
                return Some(node);
            }
            let arrival_time = self.stalled.peek().map(|&Reverse((ready_time, _))| ready_time);
            self.now = arrival_time.into_iter().chain(core_time).min()?;
        }
    }

    /// If placing a node now would pass a limit, the node that must be the oldest before it is tried again.
    #[inline]
    fn blocked_until(&self, graph: &Graph, node: NodeId, growth: PerFile<i32>, limits: Limits) -> Option<NodeId> {
        if node == self.oldest() {
            return None;
        }
        let limits = if is_critical(graph, node) { limits.critical } else { limits.filler };
        let last_too_high = |file| {
            let overtaken: &[i32] = &self.pressure[file][self.placed_prefix..=node.index()];
            let allowed = limits[file] as i32 - growth[file];
            // The maximum alone is far quicker to find, and usually settles it.
            let highest = overtaken.iter().fold(0, |highest, &live| highest.max(live));
            if highest > allowed { overtaken.iter().rposition(|&live| live > allowed) } else { None }
        };
        let distance = FILES.into_iter().filter(|&file| growth[file] > 0).filter_map(last_too_high).max()?;
        Some(node.min(NodeId::new(self.placed_prefix + distance + 1)))
    }

    #[inline]
    fn place(&mut self, graph: &mut Graph, node: NodeId, growth: PerFile<i32>) {
        for file in FILES {
            let growth = growth[file];
            if growth != 0 {
                for live in &mut self.pressure[file][self.placed_prefix..=node.index()] {
                    *live += growth;
                }
            }
        }
        let insts = graph.nodes[node].insts;
        let issue_time = self.now;
        self.now += insts.indices().len() as i32;
        self.core_free_time = self.core_free_time.max(issue_time + i32::from(graph.nodes[node].passes));
        self.states[node].is_placed = true;

        let mut successors = SmallVec::<[NodeId; 16]>::new();
        for edge in graph.edges_from(node) {
            let ready_time = &mut self.states[edge.to].ready_time;
            *ready_time = (*ready_time).max(issue_time + i32::from(edge.latency));
            successors.push(edge.to);
        }
        self.advance_oldest(graph);
        for successor in successors {
            graph.nodes[successor].predecessors_left -= 1;
            if graph.nodes[successor].predecessors_left == 0 {
                self.states[successor].ready_time += i32::from(graph.nodes[successor].stall);
                self.enqueue(graph, successor);
            }
        }
        let live = Counts::from_fn(|file| self.pressure[file][self.placed_prefix] as u32);
        self.placed.push(Placed { insts, live });
    }

    /// Moves past the nodes that are placed, and takes up those that were put off until then.
    #[inline]
    fn advance_oldest(&mut self, graph: &Graph) {
        while self.states[self.oldest()].is_placed {
            self.placed_prefix += 1;
            let mut deferred = self.states[self.oldest()].first_deferred;
            while let Some(node) = deferred.expand() {
                deferred = self.states[node].next_deferred;
                self.enqueue(graph, node);
            }
        }
    }
}

/// Whether some user would stall if this node kept its old place.
#[inline]
fn is_critical(graph: &Graph, node: NodeId) -> bool {
    graph.nodes[node].deadline < node.old_time()
}
