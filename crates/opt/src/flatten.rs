//! If-conversion: lets all lanes run the short sides of a branch, which then needs no change of EXEC.
//!
//! Two sides that meet at once become selects, and the two tests of `a && b` or `a || b` become one. Translation does so
//! only for a branch that is plain in the input. This sees nested ones, and what inlining and forwarding have left.
//!
//! Assumes and ensures structured control flow and no pending replacements. May leave dead code.

use std::cell::OnceCell;

use cranelift_entity::SecondaryMap;
use wavelift_cfg::{BlockMap, Structure};
use wavelift_lir::{Block, Builder, Edge, Function, Inst, Op, Terminator, Value};

use crate::settle::restructure;
use crate::whole_wave::has_whole_wave_code;

/// The most instructions and selects that take the place of one branch.
const MOST_SPECULATED: usize = 8;
/// A longer side is not searched for its live instructions.
const LONGEST_SIDE: usize = 4 * MOST_SPECULATED;

struct Flattener<'b, 'a> {
    builder: &'b mut Builder<'a>,
    incoming_edges: BlockMap<usize>,
    /// Of the values that there were before any change.
    use_counts: OnceCell<SecondaryMap<Value, u32>>,
}

/// Tells whether control flow has changed.
pub fn flatten_branches(builder: &mut Builder, structure: &Structure) -> bool {
    if builder.function.blocks.len() == 1 || has_whole_wave_code(builder.function) {
        return false;
    }
    let incoming_edges = structure.predecessors.values().map(|sources| sources.len()).collect();
    let mut flattener = Flattener { builder, incoming_edges, use_counts: OnceCell::new() };
    let mut has_changed = false;
    // Inner branches go first.
    for block in flattener.builder.function.blocks.keys().rev() {
        let Terminator::Branch(condition, edges) = &flattener.builder.function.blocks[block].terminator else {
            continue;
        };
        let branch = Branch { block, condition: *condition, sides: edges.each_ref().map(|edge| edge.to) };
        // A loop's own test stays apart, so that its rounds can be counted.
        has_changed |= flattener.make_selects(branch)
            || !structure.is_header(block) && (0..2).any(|side| flattener.merge_tests(branch, side));
    }
    if has_changed {
        restructure(builder);
    }
    has_changed
}

#[derive(Clone, Copy)]
struct Branch {
    block: Block,
    condition: Value,
    /// Where it leads if the condition holds, and where otherwise.
    sides: [Block; 2],
}

impl Flattener<'_, '_> {
    /// Replaces a branch whose sides both jump to one block. Tells whether it did.
    fn make_selects(&mut self, branch: Branch) -> bool {
        let function = &*self.builder.function;
        let [Some(first), Some(second)] = branch.sides.map(|side| jump_of(function, side)) else { return false };
        if first.to != second.to || !self.is_worth_speculating(&branch.sides, first, second) {
            return false;
        }
        let edges = [first.clone(), second.clone()];
        self.speculate(branch.block, &branch.sides);
        let edge = self.select_edge(branch.condition, edges);
        let join = edge.to;
        self.incoming_edges[join] -= 1;
        // The whole may be the side of a branch around it, which must be one block.
        if self.incoming_edges[join] == 1 && self.builder.function.blocks[join].insts.len() <= LONGEST_SIDE {
            self.append(branch.block, edge);
        } else {
            self.builder.terminate(Terminator::Jump(edge));
        }
        true
    }

    /// Merges a branch with the one that ends a side of it, if the two have a way out in common. Tells whether it did.
    fn merge_tests(&mut self, outer: Branch, side: usize) -> bool {
        let function = &*self.builder.function;
        let inner = outer.sides[side];
        let outer_exit = outer.sides[1 - side];
        let Terminator::Branch(inner_condition, inner_edges) = &function.blocks[inner].terminator else { return false };
        let bare_jump = |block: Block| jump_of(function, block).filter(|_| function.blocks[block].insts.is_empty());
        let Some(outer_edge) = bare_jump(outer_exit) else { return false };
        let shared_exit = |index: usize| {
            bare_jump(inner_edges[index].to).filter(|edge| edge.to == outer_edge.to).map(|edge| (index, edge))
        };
        let Some((exit_index, inner_edge)) = (0..2).find_map(shared_exit) else { return false };
        if !self.is_worth_speculating(&[inner], inner_edge, outer_edge) {
            return false;
        }
        let inner_condition = *inner_condition;
        let onward = inner_edges[1 - exit_index].clone();
        let edges = [inner_edge.clone(), outer_edge.clone()];

        self.speculate(outer.block, &[inner]);
        let enters_inner = self.takes_side(outer.condition, side);
        let goes_on = self.takes_side(inner_condition, 1 - exit_index);
        let passes_both = self.builder.and(enters_inner, goes_on);
        let exit_edge = self.select_edge(enters_inner, edges);
        self.incoming_edges[exit_edge.to] -= 1;
        self.builder.function.blocks[outer_exit].terminator = Terminator::Jump(exit_edge);
        self.builder.terminate(Terminator::Branch(passes_both, [onward, Edge::plain(outer_exit)]));
        true
    }

    fn takes_side(&mut self, condition: Value, side: usize) -> Value {
        if side == 0 { condition } else { self.builder.not(condition) }
    }

    /// Whether any lane may run these blocks, and they are short enough with the selects that make one of two edges.
    fn is_worth_speculating(&self, blocks: &[Block], first: &Edge, second: &Edge) -> bool {
        let function = &*self.builder.function;
        let insts = || blocks.iter().flat_map(|&block| &function.blocks[block].insts).copied();
        if insts().nth(LONGEST_SIDE).is_some() || !insts().all(|inst| can_speculate(function, function.insts[inst].op))
        {
            return false;
        }
        let use_counts = self.use_counts.get_or_init(|| function.use_counts());
        let is_used = |value: Value| use_counts.get(value) != Some(&0);
        let is_live = |&inst: &Inst| function.insts[inst].results().any(is_used);
        let selects = first.args.iter().zip(&second.args).filter(|(a, b)| a != b).count();
        insts().filter(is_live).count() + selects <= MOST_SPECULATED
    }

    /// Moves the instructions of `sides` to the end of `block`, and lets the builder go on there.
    fn speculate(&mut self, block: Block, sides: &[Block]) {
        let function = &mut *self.builder.function;
        for &side in sides {
            let insts = std::mem::take(&mut function.blocks[side]).insts;
            function.blocks[block].insts.extend(insts);
        }
        self.builder.block = block;
    }

    /// One edge for two to the same block, of which the first is taken if the condition holds.
    fn select_edge(&mut self, condition: Value, [first, second]: [Edge; 2]) -> Edge {
        self.builder.function.line = self.builder.function.values[condition].line;
        let select = |(&a, &b): (&Value, &Value)| self.builder.select(condition, a, b);
        Edge { to: first.to, args: first.args.iter().zip(&second.args).map(select).collect() }
    }

    /// Lets a block go on with the one that only it leads to.
    fn append(&mut self, block: Block, edge: Edge) {
        let function = &mut *self.builder.function;
        let next = std::mem::take(&mut function.blocks[edge.to]);
        for (param, arg) in next.params.into_iter().zip(edge.args) {
            function.replace(param, arg);
        }
        function.blocks[block].insts.extend(next.insts);
        function.blocks[block].terminator = next.terminator;
    }
}

fn jump_of(function: &Function, block: Block) -> Option<&Edge> {
    if let Terminator::Jump(edge) = &function.blocks[block].terminator { Some(edge) } else { None }
}

/// Whether an operation is one instruction or two, and harmless with any arguments.
fn can_speculate(function: &Function, op: Op) -> bool {
    function.can_move(op) && op.access().is_none() && !matches!(op, Op::Element | Op::Replace(_))
}
