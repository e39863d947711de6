//! Lowers a block's pressure by moving each unit down to its first user, if that ends more lives than it prolongs.

use wavelift_mir::{Function, Inst, Var};

use super::FILES;
use super::graph::Graph;

/// One register. A value that several units read costs each of them a share.
const WHOLE: u32 = 60;

pub struct Sinker {
    /// By file and variable, where its last reader in its own block now stands.
    last_uses: [Vec<u32>; 2],
}

impl Sinker {
    pub fn new(function: &Function) -> Self {
        Self { last_uses: FILES.map(|file| vec![0; function.var_count(file)]) }
    }

    /// The instructions in their new order, if any moved. Only units with results in a crowded file move.
    pub fn sink(&mut self, graph: &Graph, insts: &[Inst], is_crowded: [bool; 2]) -> Option<Vec<Inst>> {
        // What it takes to keep each unit's results, or else the values from which it could make them later.
        let mut costs: Vec<u32> = Vec::with_capacity(graph.units.len());
        let cost = |costs: &[u32], var: Var| match graph.origin(var) {
            (Some(maker), 1) if maker < costs.len() => costs[maker],
            (_, uses) => WHOLE / uses,
        };
        for (index, unit) in graph.units.iter().enumerate() {
            let inputs: u32 = graph.sources(index).iter().map(|&var| cost(&costs, var)).sum();
            let results = u32::from(unit.results[0]) + u32::from(unit.results[1]);
            costs.push(if unit.is_pinned { WHOLE } else { WHOLE.min(inputs / results.max(1)) });
        }
        // For each unit, the one that it now stands before, or itself.
        let mut anchors: Vec<usize> = (0..graph.units.len()).collect();
        let mut has_moved = false;
        for (index, unit) in graph.units.iter().enumerate().rev() {
            let freed: u32 = (0..2).filter(|&file| is_crowded[file]).map(|file| u32::from(unit.results[file])).sum();
            let first_user = graph.users(index).map(|(user, _)| anchors[user]).min();
            if let Some(anchor) = first_user.filter(|_| freed > 0 && !unit.is_pinned) {
                let prolonged = graph
                    .sources(index)
                    .iter()
                    .filter(|var| (self.last_uses[var.file() as usize][var.index()] as usize) < anchor);
                if prolonged.map(|&var| cost(&costs, var)).sum::<u32>() < WHOLE * freed {
                    anchors[index] = anchor;
                    has_moved |= anchor > index + 1;
                }
            }
            for &var in graph.sources(index) {
                let last = &mut self.last_uses[var.file() as usize][var.index()];
                *last = (anchors[index] as u32).max(*last);
            }
        }
        has_moved.then(|| {
            let mut order: Vec<usize> = (0..anchors.len()).collect();
            order.sort_by_key(|&unit| anchors[unit]);
            let mut moved = Vec::with_capacity(insts.len());
            order.into_iter().for_each(|unit| moved.extend_from_slice(graph.units[unit].insts.among(insts)));
            moved
        })
    }
}
