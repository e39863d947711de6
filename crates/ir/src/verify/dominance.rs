//! Checks that definitions dominate their uses, with dominators from the simple Lengauer-Tarjan algorithm.
//!
//! Inside this file a reachable block is known by its number in a depth-first preorder. Nothing recurses.

use std::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap};

use super::Result;
use crate::{Block, Function, Operand, Position, Value, ValueDef};

const NONE: u32 = u32::MAX;

pub(super) fn check(function: &Function) -> Result {
    if function.is_declaration() {
        return Ok(());
    }
    let search = Search::new(function);
    let subtrees = subtrees(&immediate_dominators(&search));
    // Preorder visits a dominator first, so a dominating definition has been seen when its use is reached.
    let mut defined_in = vec![NONE; function.value_count()];
    let mut last_edge_from = vec![NONE; function.block_count()];
    for (number, &block) in (0..).zip(&search.blocks) {
        let here = subtrees[number as usize].start;
        let check_use = |defined_in: &[u32], first_bad: &mut Option<Value>, operand| {
            if let Operand::Value(value) = operand
                && !subtrees.get(defined_in[value.index()] as usize).is_some_and(|subtree| subtree.contains(&here))
            {
                first_bad.get_or_insert(value);
            }
        };
        let mut bad = None;
        function.block_params(block).iter().for_each(|param| defined_in[param.index()] = number);
        for &inst in function.block_insts(block) {
            function.visit_operands(inst, |operand| check_use(&defined_in, &mut bad, operand));
            report(function, bad, function[inst].position, "here")?;
            if let Some(result) = function[inst].result {
                defined_in[result.index()] = number;
            }
        }
        let (terminator, position) = (function.terminator(block), function.terminator_position(block));
        terminator.operand().into_iter().for_each(|operand| check_use(&defined_in, &mut bad, operand));
        report(function, bad, position, "here")?;
        for target in terminator.targets() {
            // Edges to one block have equal arguments, so the first stands for all.
            if std::mem::replace(&mut last_edge_from[target.block.index()], number) != number {
                function[target.args].iter().for_each(|&arg| check_use(&defined_in, &mut bad, arg));
            }
        }
        report(function, bad, position, "by a phi after this branch")?;
    }
    Ok(())
}

#[inline]
fn report(function: &Function, bad: Option<Value>, position: Position, place: &str) -> Result {
    let Some(value) = bad else { return Ok(()) };
    let definition = match function.value_def(value) {
        _ if position.line == 0 => format!("the definition of {value}"),
        ValueDef::Result(inst) => format!("the definition on line {}", function[inst].position.line),
        ValueDef::Param(block) => {
            format!("a phi of the block that ends on line {}", function.terminator_position(block).line)
        }
    };
    Err(problem!(Structure, "{definition} does not dominate its use {place}").at(position, &function.name))
}

/// A depth-first search from the entry block.
struct Search {
    blocks: Vec<Block>,
    parents: Vec<u32>,
    /// Each edge as `(to, from)`, sorted.
    edges: Vec<(u32, u32)>,
}

impl Search {
    fn new(function: &Function) -> Self {
        let count = function.block_count();
        let mut search = Self {
            blocks: Vec::with_capacity(count),
            parents: Vec::with_capacity(count),
            edges: Vec::with_capacity(2 * count),
        };
        let mut numbers = SecondaryMap::with_default(NONE);
        numbers.resize(count);
        let mut stack = vec![(Block::ENTRY, 0)];
        while let Some((block, from)) = stack.pop() {
            if numbers[block] == NONE {
                numbers[block] = search.blocks.len() as u32;
                search.blocks.push(block);
                search.parents.push(from);
                stack.extend(function.terminator(block).targets().map(|target| (target.block, numbers[block])));
            }
            search.edges.push((numbers[block], from));
        }
        search.edges.sort_unstable();
        search
    }
}

/// The part of the search tree that has been processed, with compressed paths.
struct Forest {
    ancestors: Vec<u32>,
    /// The block of least semidominator on the compressed path.
    best: Vec<u32>,
    semidominators: Vec<u32>,
    path: Vec<usize>,
}

impl Forest {
    fn best_above(&mut self, block: u32) -> u32 {
        let mut node = block as usize;
        while self.ancestors.get(self.ancestors[node] as usize).is_some_and(|&above| above != NONE) {
            self.path.push(node);
            node = self.ancestors[node] as usize;
        }
        while let Some(node) = self.path.pop() {
            let above = self.ancestors[node] as usize;
            if self.semidominator(self.best[above]) < self.semidominator(self.best[node]) {
                self.best[node] = self.best[above];
            }
            self.ancestors[node] = self.ancestors[above];
        }
        self.best[block as usize]
    }

    fn semidominator(&self, block: u32) -> u32 {
        self.semidominators[block as usize]
    }
}

fn immediate_dominators(search: &Search) -> Vec<u32> {
    let count = search.blocks.len();
    let identity: Vec<u32> = (0..count as u32).collect();
    let mut forest =
        Forest { ancestors: vec![NONE; count], best: identity.clone(), semidominators: identity, path: Vec::new() };
    // For each block, a linked list of those whose semidominator it is.
    let (mut first_waiting, mut next_waiting) = (vec![NONE; count], vec![NONE; count]);
    let mut dominators = vec![0; count];
    for edges in search.edges.chunk_by(|a, b| a.0 == b.0).rev().take(count - 1) {
        let block = edges[0].0 as usize;
        for &(_, from) in edges {
            let best = forest.best_above(from);
            forest.semidominators[block] = forest.semidominators[block].min(forest.semidominator(best));
        }
        next_waiting[block] =
            std::mem::replace(&mut first_waiting[forest.semidominators[block] as usize], block as u32);
        let parent = search.parents[block];
        forest.ancestors[block] = parent;
        let mut waiting = std::mem::replace(&mut first_waiting[parent as usize], NONE);
        while waiting != NONE {
            let best = forest.best_above(waiting);
            let is_deferred = forest.semidominator(best) < forest.semidominator(waiting);
            dominators[waiting as usize] = if is_deferred { best } else { parent };
            waiting = next_waiting[waiting as usize];
        }
    }
    for block in 1..count {
        if dominators[block] != forest.semidominators[block] {
            dominators[block] = dominators[dominators[block] as usize];
        }
    }
    dominators
}

/// For each block, the range that it and those it dominates take in a preorder of the dominator tree.
fn subtrees(dominators: &[u32]) -> Vec<Range<u32>> {
    let mut sizes = vec![1; dominators.len()];
    for block in (1..dominators.len()).rev() {
        sizes[dominators[block] as usize] += sizes[block];
    }
    // Each range starts out holding only its block, and grows as the children are placed.
    let mut ranges = vec![0..1; dominators.len()];
    for block in 1..dominators.len() {
        let parent = &mut ranges[dominators[block] as usize];
        let start = parent.end;
        parent.end += sizes[block];
        ranges[block] = start..start + 1;
    }
    ranges
}
