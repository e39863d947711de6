//! Follows a block's `schedule_group` and `interleave` hints, as far as its dependences allow.
//!
//! A pipeline is a list of stages, each of which takes the next few instructions of some kinds. The instructions that
//! it takes exchange places until they are in its order, and whatever they depend on moves up with them. Each stretch
//! between two full barriers has its own pipelines.

use std::collections::{BTreeMap, VecDeque};

use cranelift_entity::PrimaryMap;
use wavelift_abi::{InstKind, KindMask, ScheduleHint};
use wavelift_mir::{Inst, Op};

use super::barriers::is_full_barrier;
use super::graph::{Graph, NodeId};
use super::kind::kind_of;

#[derive(Clone, Copy)]
struct Stage {
    kinds: KindMask,
    size: u16,
}

/// For each node, the one whose place it takes.
type Places = PrimaryMap<NodeId, NodeId>;

#[inline]
pub fn asks_for_pipeline(inst: &Inst) -> bool {
    matches!(inst.op, Op::Hint(ScheduleHint::Group { .. } | ScheduleHint::Interleave(_)))
}

/// The instructions in their new order.
pub fn follow(graph: &Graph, insts: &[Inst]) -> Vec<Inst> {
    let mut places: Places = graph.nodes.keys().collect();
    let mut stretch = Stretch::default();
    for (id, node) in &graph.nodes {
        let insts = &insts[node.insts.indices()];
        if insts.iter().any(is_full_barrier) {
            std::mem::take(&mut stretch).arrange(&mut places);
        } else if !node.is_pinned {
            stretch.add(id, insts);
        }
    }
    stretch.arrange(&mut places);

    for node in graph.nodes.keys().rev() {
        places[node] = graph.edges_from(node).map(|edge| places[edge.to]).fold(places[node], NodeId::min);
    }
    graph.sorted_by_key(insts, |node| places[node])
}

#[derive(Default)]
struct Stretch {
    /// By kind, the nodes that no stage has taken.
    free: [VecDeque<NodeId>; InstKind::ALL.len()],
    pipelines: BTreeMap<u8, Vec<Stage>>,
    /// The strategy of an `interleave` hint.
    strategy: Option<u8>,
}

impl Stretch {
    fn add(&mut self, node: NodeId, insts: &[Inst]) {
        for inst in insts {
            match inst.op {
                Op::Hint(ScheduleHint::Group { kinds, size, pipeline }) => {
                    self.pipelines.entry(pipeline).or_default().push(Stage { kinds, size });
                }
                Op::Hint(ScheduleHint::Interleave(strategy)) => self.strategy = Some(strategy),
                _ => {}
            }
        }
        self.free[kind_of(&insts[0]) as usize].push_back(node);
    }

    fn arrange(mut self, places: &mut Places) {
        let products = self.free[InstKind::Matrix as usize].len();
        let between_products = self.strategy.and_then(stage_between_products);
        let interleaving =
            between_products.map(|stage| [stage, Stage { kinds: KindMask::MATRIX, size: 1 }].repeat(products));
        for stages in std::mem::take(&mut self.pipelines).into_values().chain(interleaving) {
            let mut taken = Vec::new();
            for stage in stages {
                taken.extend(std::iter::from_fn(|| self.take_first(stage.kinds)).take(stage.size.into()));
            }
            let mut in_old_order = taken.clone();
            in_old_order.sort_unstable();
            for (node, place) in taken.into_iter().zip(in_old_order) {
                places[node] = place;
            }
        }
    }

    fn take_first(&mut self, kinds: KindMask) -> Option<NodeId> {
        let queues = InstKind::ALL.into_iter().zip(&mut self.free);
        let candidates = queues.filter(|(kind, queue)| kinds.contains(*kind) && !queue.is_empty());
        candidates.map(|(_, queue)| queue).min_by_key(|queue| queue[0])?.pop_front()
    }
}

/// What goes before each matrix instruction. The first two strategies are for products of matrices in LDS, and the
/// next two for attention, with its exponentials.
fn stage_between_products(strategy: u8) -> Option<Stage> {
    match strategy {
        0 | 1 => Some(Stage { kinds: KindMask::LDS, size: 2 }),
        2 | 3 => Some(Stage { kinds: KindMask::TRANSCENDENTAL, size: 1 }),
        _ => None,
    }
}
