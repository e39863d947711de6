//! Checks that a graph has the shape which the analyses assume. Every edge must lead to a block that exists.

use crate::dominators::Dominators;
use crate::graph::{Block, Graph};
use crate::structure::Structure;

/// A block that breaks a rule, and the rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misshapen {
    pub block: Block,
    pub message: String,
}

fn misshapen<T>(block: Block, message: String) -> Result<T, Misshapen> {
    Err(Misshapen { block, message })
}

/// Checks that an earlier block leads to each block, and none to the entry. Dominators then come first.
pub fn check_ordered(graph: &impl Graph) -> Result<(), Misshapen> {
    for (block, sources) in &graph.predecessors() {
        match sources.first() {
            None if block == Block::ENTRY => {}
            Some(&from) if block == Block::ENTRY => return misshapen(from, format!("{from} leads back to the entry")),
            Some(&from) if from < block => {}
            _ => return misshapen(block, format!("no earlier block leads to {block}")),
        }
    }
    Ok(())
}

/// Checks the rules in the header of the `structure` module.
pub fn check_structured(graph: &impl Graph) -> Result<(), Misshapen> {
    check_ordered(graph)?;
    let predecessors = graph.predecessors();
    let dominators = Dominators::new(&predecessors);
    for (block, sources) in &predecessors {
        let branches = |&&from: &&Block| graph.successors(from).count() > 1;
        if let Some(&from) = sources.iter().find(branches).filter(|_| sources.len() > 1) {
            return misshapen(from, format!("{from} branches to {block}, which has another edge leading to it"));
        }
        match sources[..] {
            [.., last] if last < block => {}
            [] => {}
            [_, latch] if dominators.dominates(block, latch) => {}
            [_, _] => return misshapen(block, format!("the loop at {block} has more than one entry")),
            _ => return misshapen(block, format!("the loop at {block} must have one preheader and one latch")),
        }
    }
    let layout = Structure::layout(graph);
    if let Some((block, wanted)) = predecessors.keys().zip(layout).find(|(block, wanted)| block != wanted) {
        return misshapen(wanted, format!("{wanted} must stand where {block} does, for a wave to follow the blocks"));
    }
    let structure = Structure::of(graph);
    for block in predecessors.keys() {
        if let Some(header) = structure.header(block).filter(|&header| block > structure.latch(header)) {
            return misshapen(block, format!("{block} is part of the loop at {header}, but stands after its latch"));
        }
    }
    Ok(())
}
