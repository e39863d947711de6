//! Lowers a block's pressure by moving each node down to its first user, if that shortens more live ranges than it
//! lengthens.

use cranelift_entity::{EntityRef, PrimaryMap};
use wavelift_mir::{Function, Inst, Var};

use super::graph::{Graph, Node, NodeId};
use super::per_file::{FILES, PerFile, VarMap};

/// The cost of keeping one register live. A value that several nodes read costs each of them a share.
const REGISTER_COST: u32 = 60;

pub struct Sinker {
    /// For each variable, the node before which its last reader in its own block now stands.
    last_uses: VarMap<NodeId>,
}

impl Sinker {
    pub fn new(function: &Function) -> Self {
        Self { last_uses: VarMap::new(function, NodeId::new(0)) }
    }

    /// The instructions in their new order, if any moved. Only nodes with results in a file that is over its goal move.
    pub fn sink(&mut self, graph: &Graph, insts: &[Inst], is_over: PerFile<bool>) -> Option<Vec<Inst>> {
        let costs = Costs::of(graph);
        // For each node, the one that it now stands before, or itself.
        let mut places: PrimaryMap<NodeId, NodeId> = graph.nodes.keys().collect();
        let mut has_moved = false;
        for (id, node) in graph.nodes.iter().rev() {
            let freed: u32 = FILES.into_iter().filter(|&file| is_over[file]).map(|file| node.results[file]).sum();
            if freed > 0
                && may_sink(node)
                && let Some(first_user) = graph.edges_from(id).map(|edge| places[edge.to]).min()
            {
                let lengthened = graph.sources(id).iter().filter(|&&var| self.last_uses[var] < first_user);
                let cost: u32 = lengthened.map(|&var| costs.of_use(var)).sum();
                if cost < REGISTER_COST * freed {
                    places[id] = first_user;
                    has_moved |= first_user.index() > id.index() + 1;
                }
            }
            for &var in graph.sources(id) {
                self.last_uses[var] = self.last_uses[var].max(places[id]);
            }
        }
        has_moved.then(|| graph.sorted_by_key(insts, |node| places[node]))
    }
}

/// A matrix instruction stays, as its sums are mostly live before it too.
#[inline]
fn may_sink(node: &Node) -> bool {
    !node.is_pinned && node.passes == 0
}

struct Costs<'a> {
    graph: &'a Graph,
    /// The cost of keeping one result of each node live, or else the sources from which it could be made later.
    per_result: PrimaryMap<NodeId, u32>,
}

impl<'a> Costs<'a> {
    fn of(graph: &'a Graph) -> Self {
        let mut costs = Self { graph, per_result: PrimaryMap::with_capacity(graph.nodes.len()) };
        for (id, node) in &graph.nodes {
            let sources: u32 = graph.sources(id).iter().map(|&var| costs.of_use(var)).sum();
            let results: u32 = FILES.into_iter().map(|file| node.results[file]).sum();
            let cost = if may_sink(node) { REGISTER_COST.min(sources / results.max(1)) } else { REGISTER_COST };
            costs.per_result.push(cost);
        }
        costs
    }

    /// The cost of moving one use of a variable down. With its only use, its definition can sink too.
    #[inline]
    fn of_use(&self, var: Var) -> u32 {
        let uses = self.graph.uses_left(var);
        match self.graph.definition(var).and_then(|node| self.per_result.get(node)) {
            Some(&cost) if uses == 1 => cost,
            _ => REGISTER_COST / uses,
        }
    }
}
