//! Checks that definitions dominate their uses, with dominators from the simple Lengauer-Tarjan algorithm.
//!
//! Reachable blocks are numbered in depth-first preorder, and the algorithm works on those numbers. Nothing recurses.

use std::ops::Range;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};

use super::Result;
use crate::{Block, Files, Function, Operand, Position, Value, ValueDef};

/// A reachable block, by its number in preorder.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Node(u32);
entity_impl!(Node);

const ROOT: Node = Node(0);

pub(super) fn check(function: &Function, files: &Files) -> Result {
    if function.is_declaration() {
        return Ok(());
    }
    let search = DepthFirstSearch::new(function);
    let subtrees = subtrees(&immediate_dominators(&search));
    let mut uses = UseChecker { scopes: vec![0..0; function.value_count()].into(), first_bad: None };
    let mut last_edge_from = SecondaryMap::<Block, PackedOption<Node>>::new();
    last_edge_from.resize(function.block_count());
    // Preorder visits a dominator first, so a dominating definition has been seen when its use is reached.
    for (node, &block) in search.blocks.iter() {
        let subtree = subtrees[node].clone();
        for &param in function.block_params(block) {
            uses.scopes[param] = subtree.clone();
        }
        for &inst in function.block_insts(block) {
            function.visit_operands(inst, |operand| uses.check(operand, &subtree));
            report(function, files, uses.first_bad, function[inst].position, "here")?;
            if let Some(result) = function[inst].result {
                uses.scopes[result] = subtree.clone();
            }
        }
        let terminator = function.terminator(block);
        let position = function.terminator_position(block);
        if let Some(operand) = terminator.operand() {
            uses.check(operand, &subtree);
        }
        report(function, files, uses.first_bad, position, "here")?;
        for target in terminator.targets() {
            // Edges to one block have equal arguments, so the first stands for all.
            if last_edge_from[target.block] == node.into() {
                continue;
            }
            last_edge_from[target.block] = node.into();
            for &arg in &function[target.args] {
                uses.check(arg, &subtree);
            }
        }
        report(function, files, uses.first_bad, position, "by a phi after this branch")?;
    }
    Ok(())
}

struct UseChecker {
    /// The subtree of the block that defines each value. It is empty until the definition has been passed.
    scopes: PrimaryMap<Value, Range<u32>>,
    first_bad: Option<Value>,
}

impl UseChecker {
    /// `user` is the subtree of the block that has the use.
    #[inline]
    fn check(&mut self, operand: Operand, user: &Range<u32>) {
        if let Operand::Value(value) = operand
            && !self.scopes[value].contains(&user.start)
        {
            self.first_bad.get_or_insert(value);
        }
    }
}

#[inline]
fn report(function: &Function, files: &Files, bad: Option<Value>, position: Position, place: &str) -> Result {
    let Some(value) = bad else { return Ok(()) };
    let own_line = |position: Position| files.locate(position.line).1;
    let definition = match function.value_def(value) {
        _ if position.line == 0 => format!("the definition of {value}"),
        ValueDef::Result(inst) => format!("the definition on line {}", own_line(function[inst].position)),
        ValueDef::Param(block) => {
            format!("a phi of the block that ends on line {}", own_line(function.terminator_position(block)))
        }
    };
    Err(problem!(Structure, "{definition} does not dominate its use {place}").at(position, &function.name))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    to: Node,
    from: Node,
}

struct DepthFirstSearch {
    blocks: PrimaryMap<Node, Block>,
    parents: PrimaryMap<Node, Node>,
    /// Sorted by their targets. The first is a made-up edge from the root to itself.
    edges: Vec<Edge>,
}

impl DepthFirstSearch {
    fn new(function: &Function) -> Self {
        let count = function.block_count();
        let mut search = Self {
            blocks: PrimaryMap::with_capacity(count),
            parents: PrimaryMap::with_capacity(count),
            edges: Vec::with_capacity(2 * count),
        };
        let mut nodes = SecondaryMap::<Block, PackedOption<Node>>::new();
        nodes.resize(count);
        let mut stack = vec![(Block::ENTRY, ROOT)];
        while let Some((block, from)) = stack.pop() {
            let to = match nodes[block].expand() {
                Some(visited) => visited,
                None => {
                    let new = search.blocks.push(block);
                    search.parents.push(from);
                    nodes[block] = new.into();
                    stack.extend(function.terminator(block).targets().map(|target| (target.block, new)));
                    new
                }
            };
            search.edges.push(Edge { to, from });
        }
        search.edges.sort_unstable();
        search
    }
}

/// What Lengauer and Tarjan keep for each node.
struct NodeState {
    semidominator: Node,
    /// The link towards the root of the node's tree in the forest. Path compression shortens it.
    ancestor: PackedOption<Node>,
    /// The node with the least semidominator on the compressed path.
    label: Node,
    /// The head of a linked list of the nodes whose semidominator this node is.
    bucket: PackedOption<Node>,
    next_in_bucket: PackedOption<Node>,
}

/// The part of the search tree that has been processed.
struct Forest {
    nodes: PrimaryMap<Node, NodeState>,
    /// Room for the path that `eval` compresses, as pairs of a node and its ancestor.
    path: Vec<(Node, Node)>,
}

impl Forest {
    fn new(search: &DepthFirstSearch) -> Self {
        let none = PackedOption::default();
        let alone =
            |node| NodeState { semidominator: node, ancestor: none, label: node, bucket: none, next_in_bucket: none };
        Self { nodes: search.blocks.keys().map(alone).collect(), path: Vec::new() }
    }

    /// The node with the least semidominator on the way from `start` up to, but without, the root of its tree.
    fn eval(&mut self, start: Node) -> Node {
        let mut node = start;
        while let Some(ancestor) = self.nodes[node].ancestor.expand()
            && self.nodes[ancestor].ancestor.is_some()
        {
            self.path.push((node, ancestor));
            node = ancestor;
        }
        while let Some((node, ancestor)) = self.path.pop() {
            let label_above = self.nodes[ancestor].label;
            if self.semidominator(label_above) < self.semidominator(self.nodes[node].label) {
                self.nodes[node].label = label_above;
            }
            self.nodes[node].ancestor = self.nodes[ancestor].ancestor;
        }
        self.nodes[start].label
    }

    fn semidominator(&self, node: Node) -> Node {
        self.nodes[node].semidominator
    }
}

fn immediate_dominators(search: &DepthFirstSearch) -> PrimaryMap<Node, Node> {
    let count = search.blocks.len();
    let mut forest = Forest::new(search);
    let mut dominators = PrimaryMap::from(vec![ROOT; count]);
    // Every node but the root, in reverse preorder.
    for incoming in search.edges.chunk_by(|a, b| a.to == b.to).rev().take(count - 1) {
        let node = incoming[0].to;
        for edge in incoming {
            let least = forest.eval(edge.from);
            forest.nodes[node].semidominator = forest.semidominator(node).min(forest.semidominator(least));
        }
        let semidominator = forest.semidominator(node);
        forest.nodes[node].next_in_bucket = forest.nodes[semidominator].bucket;
        forest.nodes[semidominator].bucket = node.into();

        let parent = search.parents[node];
        forest.nodes[node].ancestor = parent.into();
        let mut next = forest.nodes[parent].bucket.take();
        while let Some(member) = next {
            let least = forest.eval(member);
            // Then `member` has the dominator of `least`, which the last loop fills in.
            let is_deferred = forest.semidominator(least) < forest.semidominator(member);
            dominators[member] = if is_deferred { least } else { parent };
            next = forest.nodes[member].next_in_bucket.expand();
        }
    }
    for node in search.blocks.keys().skip(1) {
        if dominators[node] != forest.semidominator(node) {
            dominators[node] = dominators[dominators[node]];
        }
    }
    dominators
}

/// For each node, the range that it and the nodes it dominates take in a preorder of the dominator tree.
fn subtrees(dominators: &PrimaryMap<Node, Node>) -> PrimaryMap<Node, Range<u32>> {
    let below_root = (1..dominators.len()).map(Node::new);
    let mut sizes = PrimaryMap::<Node, u32>::from(vec![1; dominators.len()]);
    for node in below_root.clone().rev() {
        sizes[dominators[node]] += sizes[node];
    }
    // Each range starts out holding only its node, and grows as the children are placed.
    let mut ranges = PrimaryMap::<Node, Range<u32>>::from(vec![0..1; dominators.len()]);
    for node in below_root {
        let parent = &mut ranges[dominators[node]];
        let start = parent.end;
        parent.end += sizes[node];
        ranges[node] = start..start + 1;
    }
    ranges
}
