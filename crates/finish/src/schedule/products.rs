//! Lowers the pressure of a block that loads many factors and then multiplies them.
//!
//! Each load of a factor moves down as far as it can. Loads that stop at the same place go in the order of their first
//! products. Each product that accumulates in place then moves up to its last operand, and so frees its factors early.
//! So does any other arithmetic that frees more VGPRs than it takes, such as the packing of a factor's elements.

use cranelift_entity::PrimaryMap;
use wavelift_isa::Format;
use wavelift_mir::{File, Inst};

use super::alias::format;
use super::graph::{Graph, NodeId};

/// Where a node goes. These sort as the nodes are to stand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// A node of the old order.
    anchor: NodeId,
    side: Side,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Before { first_product: NodeId },
    At,
}

/// The instructions in their new order.
pub fn pair_with_loads(graph: &Graph, insts: &[Inst]) -> Vec<Inst> {
    let mut places = PrimaryMap::<NodeId, Place>::with_capacity(graph.nodes.len());
    // For each node, the last place among its predecessors.
    let mut earliest: PrimaryMap<NodeId, Option<Place>> = graph.nodes.values().map(|_| None).collect();
    for (id, node) in &graph.nodes {
        let moved = match &insts[node.insts.indices()] {
            _ if node.is_pinned => None,
            [inst] if node.passes > 0 && inst.is_tied => earliest[id],
            [inst] if format(inst).is_some_and(Format::is_memory) && !inst.is_ordered => place_of_load(graph, id),
            [inst] if format(inst).is_some_and(Format::is_valu) && frees_vgprs(graph, id) => earliest[id],
            _ => None,
        };
        let place = moved.unwrap_or(Place { anchor: id, side: Side::At });
        for edge in graph.edges_from(id) {
            earliest[edge.to] = earliest[edge.to].max(Some(place));
        }
        places.push(place);
    }
    graph.sorted_by_key(insts, |node| places[node])
}

fn frees_vgprs(graph: &Graph, node: NodeId) -> bool {
    let last_uses = graph.sources(node).iter().filter(|&&var| var.file() == File::Vector && graph.uses_left(var) == 1);
    last_uses.count() as u32 > graph.nodes[node].results[File::Vector]
}

/// Nothing if no product depends on the load.
fn place_of_load(graph: &Graph, load: NodeId) -> Option<Place> {
    let successors = || graph.edges_from(load).map(|edge| edge.to);
    let first_product = successors().filter(|&node| graph.nodes[node].passes > 0).min()?;
    Some(Place { anchor: successors().min()?, side: Side::Before { first_product } })
}
