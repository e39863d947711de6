//! Control flow, and SSA form for the variables that cross it.
//!
//! Terminators are written last, when every block's parameters are known. A block has parameters for the variables
//! that differ between its edges or that a loop may change, so other values reach their uses directly, out of loops too.

use wavelift_ir::{BinaryOp, Block, IntPredicate, Operand, Type};

use super::Lowerer;
use crate::Feature;
use crate::plan::{Kind, Level, Node, Statement};

#[derive(Default)]
pub(super) struct Flow {
    labels: Vec<Label>,
    exits: Vec<Exit>,
    /// For each enclosing graph, the labels that an escape may go to.
    escapes: Vec<std::ops::Range<usize>>,
}

/// A place that edges can lead to before it has a block.
#[derive(Default)]
struct Label {
    /// Indices into `Flow::exits`.
    incoming: Vec<usize>,
    block: Option<Block>,
    /// The slots of `Lowerer::values` that are its parameters.
    params: Vec<usize>,
}

/// The end of a block.
struct Exit {
    block: Block,
    choice: Choice,
    labels: Vec<usize>,
    values: Vec<Option<Operand>>,
}

pub(super) enum Choice {
    Always,
    /// True selects the first label.
    Branch(Operand),
    /// The first label is the default, and each later one has its number here.
    Switch(Operand, Vec<u128>),
}

/// The most times that the guarded nodes of one graph let a work-item pass.
const MOST_ROUNDS: usize = 5;

impl Lowerer<'_, '_> {
    pub(super) fn new_labels(&mut self, count: usize) -> usize {
        let first = self.flow.labels.len();
        self.flow.labels.resize_with(first + count, Label::default);
        first
    }

    pub(super) fn exit(&mut self, choice: Choice, labels: Vec<usize>) {
        labels.iter().for_each(|&label| self.flow.labels[label].incoming.push(self.flow.exits.len()));
        self.flow.exits.push(Exit { block: self.block, choice, labels, values: self.values.clone() });
    }

    /// Starts the label's block with the first `slots` values, unless nothing leads there. `changing` lists those that
    /// edges yet to come may change.
    pub(super) fn enter(&mut self, label: usize, slots: usize, changing: &[usize]) -> bool {
        let mut incoming = self.flow.labels[label].incoming.iter().map(|&exit| &self.flow.exits[exit].values);
        let Some(first) = incoming.next() else { return false };
        let varies =
            |slot: &usize| changing.contains(slot) || incoming.clone().any(|other| other[*slot] != first[*slot]);
        let params: Vec<usize> = (0..slots).filter(varies).collect();
        self.values = first[..slots].to_vec();
        self.block = self.b.add_block(&params.iter().map(|&slot| self.slot_type(slot)).collect::<Vec<_>>());
        self.b.switch_to(self.block);
        for (&slot, &value) in params.iter().zip(self.b.block_params(self.block)) {
            self.values[slot] = Some(value.into());
        }
        (self.flow.labels[label].block, self.flow.labels[label].params) = (Some(self.block), params);
        true
    }

    pub(super) fn graph(&mut self, level: Level, nodes: &[Node], depth: u32) {
        let (first, counter) = (self.new_labels(nodes.len() + 1), self.values.len());
        let end = first + nodes.len();
        let zero = self.number(Type::I32, 0);
        self.values.push(Some(zero));
        let mut changing = vec![counter];
        nodes.iter().for_each(|node| assigned(&node.body, &mut changing));
        for (index, node) in nodes.iter().enumerate() {
            let rng = self.rng.fork();
            let is_header = nodes[index..].iter().any(|later| later.targets.contains(&index));
            if index == 0 && is_header {
                self.exit(Choice::Always, vec![first]);
            }
            if (index > 0 || is_header)
                && !self.enter(first + index, counter + 1, if is_header { &changing } else { &[] })
            {
                continue;
            }
            // An escape must neither bypass a guard nor split up work-items that will meet at a barrier.
            let nearest = if node.guarded { end } else { first + index + 1 };
            self.flow.escapes.push(if level == Level::Group { 0..0 } else { nearest..end + 1 });
            self.statements(&node.body);
            self.flow.escapes.pop();
            let is_open = |target: usize| target > index || self.flow.labels[first + target].block.is_some();
            let labels =
                node.targets.iter().map(|&target| if is_open(target) { first + target } else { end }).collect();
            self.scoped(rng, level, |s| s.choose(labels, node.guarded.then_some(counter), depth));
        }
        self.enter(end, counter, &[]);
    }

    /// Ends a node. With a `counter`, only the first label stays open after a few rounds.
    fn choose(&mut self, mut labels: Vec<usize>, counter: Option<usize>, depth: u32) {
        if labels.len() == 1 {
            return self.exit(Choice::Always, labels);
        }
        let guard = counter.map(|counter| self.count_round(counter, depth));
        if labels.len() > 2 || self.chance(10) {
            return self.switch(labels, guard, depth);
        }
        let mut onward = match guard {
            Some(guard) if self.chance(50) => guard,
            Some(guard) => {
                let (condition, likely) = (self.condition(depth), self.condition(0));
                let condition = self.b.binary(BinaryOp::Or, condition, likely);
                self.b.binary(BinaryOp::And, guard, condition)
            }
            None => self.condition(depth),
        };
        if guard.is_some() && self.chance(30) {
            onward = self.with_number(BinaryOp::Xor, onward, 1);
        } else {
            labels.reverse();
        }
        self.exit(Choice::Branch(onward), labels);
    }

    /// Steps the counter, and returns whether it was below its limit.
    fn count_round(&mut self, counter: usize, depth: u32) -> Operand {
        let rounds = self.rng.u128(1..MOST_ROUNDS as u128);
        let limit = if self.chance(30) { self.number(Type::I32, rounds) } else { self.index_below(MOST_ROUNDS, depth) };
        let count = self.variable(counter);
        self.values[counter] = Some(self.with_number(BinaryOp::Add, count, 1));
        self.b.icmp(IntPredicate::Ult, count, limit)
    }

    pub(super) fn condition(&mut self, depth: u32) -> Operand {
        if self.chance(50) {
            self.comparison(Type::I1, depth.saturating_sub(1))
        } else {
            self.expression(Type::I1, depth)
        }
    }

    fn switch(&mut self, labels: Vec<usize>, guard: Option<Operand>, depth: u32) {
        let ty = self.pick(&[Type::I32, Type::I32, Type::I8, Type::I16, Type::I64]);
        let (index, base) =
            (self.index_below(labels.len().next_power_of_two(), depth), self.pick(&[0, 0, 100, u128::MAX]));
        let index = self.resize(index, ty, false);
        let mut value = if base == 0 { index } else { self.with_number(BinaryOp::Add, index, base) };
        if let Some(guard) = guard {
            let default = self.number(ty, base);
            value = self.b.select(guard, value, default);
        }
        let numbers = (1..labels.len() as u128).map(|case| base.wrapping_add(case)).collect();
        self.exit(Choice::Switch(value, numbers), labels);
    }

    pub(super) fn escape(&mut self, depth: u32) {
        let open = self.flow.escapes.iter().rev().take_while(|labels| !labels.is_empty()).flat_map(Clone::clone);
        let Some(target) = self.rng.choice(open.collect::<Vec<_>>()) else { return };
        self.level = self.pick(&[Level::Uniform, Level::Divergent, Level::Divergent]);
        let (condition, next) = (self.condition(depth), self.new_labels(1));
        self.exit(Choice::Branch(condition), vec![target, next]);
        self.enter(next, self.values.len(), &[]);
    }

    pub(super) fn early_return(&mut self, depth: u32) {
        if self.is_kernel() && self.plan.has(Feature::Barriers) {
            return;
        }
        // Seldom taken, since a work-item that returns writes no more results.
        let (condition, index) = (self.condition(depth), self.index_below(4, 0));
        let rare = self.compare_with(IntPredicate::Eq, index, 1);
        let (condition, first, slots) =
            (self.b.binary(BinaryOp::And, condition, rare), self.new_labels(2), self.values.len());
        self.exit(Choice::Branch(condition), vec![first, first + 1]);
        self.enter(first, slots, &[]);
        self.leave(depth);
        self.enter(first + 1, slots, &[]);
    }

    pub(super) fn finish_edges(&mut self) {
        for Exit { block, choice, labels, values } in std::mem::take(&mut self.flow.exits) {
            let mut targets = Vec::new();
            for label in labels {
                let Label { block, ref params, .. } = self.flow.labels[label];
                let args: Vec<_> = params.clone().into_iter().map(|slot| self.resolve(slot, values[slot])).collect();
                targets.push(self.b.target(block.expect("a label with an edge to it is entered"), &args));
            }
            self.b.switch_to(block);
            match choice {
                Choice::Always => self.b.terminate(wavelift_ir::Terminator::Jump(targets[0])),
                Choice::Branch(condition) => self.b.branch(condition, targets[0], targets[1]),
                Choice::Switch(value, numbers) => {
                    let cases: Vec<_> = numbers.into_iter().zip(targets[1..].iter().copied()).collect();
                    self.b.switch(value, targets[0], &cases);
                }
            }
        }
    }
}

/// Adds the variables that the statements may change.
fn assigned(statements: &[Statement], variables: &mut Vec<usize>) {
    for statement in statements {
        match &statement.kind {
            &(Kind::Assign { variable }
            | Kind::Pattern { variable, .. }
            | Kind::Call { variable, .. }
            | Kind::OwnAtomic { variable }
            | Kind::Exchange { variable }) => variables.push(variable),
            Kind::Graph { nodes, .. } => nodes.iter().for_each(|node| assigned(&node.body, variables)),
            _ => {}
        }
    }
}
