//! Control flow, and SSA form for the variables that cross it.
//!
//! Terminators are written last, when every block's parameters are known. A block has parameters for the variables
//! that differ between its edges or that a loop may change, so other values reach their uses directly, out of loops too.

use cranelift_entity::{PrimaryMap, entity_impl};
use wavelift_ir::{BinaryOp, Block, IntPredicate, Operand, Type};

use super::Lowerer;
use super::slots::Slot;
use crate::Feature;
use crate::plan::{Kind, Node, Statement, Uniformity};

#[derive(Default)]
pub(super) struct Flow {
    labels: PrimaryMap<Label, LabelData>,
    exits: PrimaryMap<Exit, ExitData>,
    /// For each enclosing graph, the labels that an escape may go to.
    escapes: Vec<Vec<Label>>,
}

/// A place that edges can lead to before it has a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Label(u32);
entity_impl!(Label);

/// The end of a block.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Exit(u32);
entity_impl!(Exit);

#[derive(Default)]
struct LabelData {
    incoming: Vec<Exit>,
    block: Option<Block>,
    /// The slots of `Lowerer::values` that are its parameters.
    params: Vec<usize>,
}

struct ExitData {
    block: Block,
    choice: Choice,
    labels: Vec<Label>,
    values: Vec<Slot>,
}

pub(super) enum Choice {
    Always,
    /// True selects the first label.
    Branch(Operand),
    /// The first label is the default, and each later one has its number here.
    Switch(Operand, Vec<u128>),
}

/// The most iterations of any loop in one graph.
const MAX_ITERATIONS: usize = 5;

impl Lowerer<'_, '_> {
    pub(super) fn new_label(&mut self) -> Label {
        self.flow.labels.push(LabelData::default())
    }

    pub(super) fn exit(&mut self, choice: Choice, labels: Vec<Label>) {
        for &label in &labels {
            self.flow.labels[label].incoming.push(self.flow.exits.next_key());
        }
        self.flow.exits.push(ExitData { block: self.block, choice, labels, values: self.values.clone() });
    }

    /// Starts the label's block, in which the first `slots` values are live. `changing` lists the slots that edges yet
    /// to come may change. If nothing leads to the label, it gives false and does nothing.
    pub(super) fn enter(&mut self, label: Label, slots: usize, changing: &[usize]) -> bool {
        let mut incoming = self.flow.labels[label].incoming.iter().map(|&exit| &self.flow.exits[exit].values);
        let Some(first) = incoming.next() else { return false };
        self.values = first[..slots].to_vec();
        let varies =
            |slot: &usize| changing.contains(slot) || incoming.clone().any(|other| other[*slot] != first[*slot]);
        let params: Vec<usize> = (0..slots).filter(|&slot| !self.is_on_stack(slot)).filter(varies).collect();
        self.block = self.builder.add_block(&params.iter().map(|&slot| self.slot_type(slot)).collect::<Vec<_>>());
        self.builder.switch_to(self.block);
        for (&slot, &value) in params.iter().zip(self.builder.block_params(self.block)) {
            self.values[slot] = Slot::Value(value.into());
        }
        self.flow.labels[label].block = Some(self.block);
        self.flow.labels[label].params = params;
        true
    }

    pub(super) fn graph(&mut self, uniformity: Uniformity, nodes: &[Node], depth: u32) {
        let labels: Vec<Label> = (0..=nodes.len()).map(|_| self.new_label()).collect();
        let end = labels[nodes.len()];
        let zero = self.number(Type::I32, 0);
        let counter = self.push_slot(zero);
        let mut changing = vec![counter];
        for node in nodes {
            assigned(&node.body, &mut changing);
        }
        for (index, node) in nodes.iter().enumerate() {
            let rng = self.rng.fork();
            let is_header = nodes[index..].iter().any(|later| later.targets.contains(&index));
            if index == 0 && is_header {
                self.exit(Choice::Always, vec![labels[0]]);
            }
            if index > 0 || is_header {
                let is_reachable = self.enter(labels[index], counter + 1, if is_header { &changing } else { &[] });
                if !is_reachable {
                    continue;
                }
            }
            // An escape must neither bypass a guard nor split up work-items that will meet at a barrier.
            let escapes = match uniformity {
                Uniformity::Group => Vec::new(),
                _ if node.guarded => vec![end],
                _ => labels[index + 1..].to_vec(),
            };
            self.with_escapes(escapes, &node.body);
            // An edge back to an unreachable node leaves the graph instead.
            let is_open = |target: usize| target > index || self.flow.labels[labels[target]].block.is_some();
            let targets =
                node.targets.iter().map(|&target| if is_open(target) { labels[target] } else { end }).collect();
            self.scoped(rng, uniformity, |this| this.end_node(targets, node.guarded.then_some(counter), depth));
        }
        self.enter(end, counter, &[]);
    }

    /// Lowers statements that may escape to these labels and further out. With none, they may not escape at all.
    pub(super) fn with_escapes(&mut self, labels: Vec<Label>, statements: &[Statement]) {
        self.flow.escapes.push(labels);
        self.statements(statements);
        self.flow.escapes.pop();
    }

    /// Ends a node with a branch to one of the labels. With a `counter`, it takes the first after a few iterations.
    fn end_node(&mut self, mut labels: Vec<Label>, counter: Option<usize>, depth: u32) {
        if labels.len() == 1 {
            return self.exit(Choice::Always, labels);
        }
        let guard = counter.map(|counter| self.count_iteration(counter, depth));
        if labels.len() > 2 || self.chance(10) {
            return self.switch(labels, guard, depth);
        }
        let mut onward = match guard {
            Some(guard) if self.chance(50) => guard,
            Some(guard) => {
                let condition = self.condition(depth);
                let likely = self.condition(0);
                let condition = self.builder.binary(BinaryOp::Or, condition, likely);
                self.builder.binary(BinaryOp::And, guard, condition)
            }
            None => return self.branch_on_condition(labels[1], labels[0], depth),
        };
        if self.chance(30) {
            onward = self.with_number(BinaryOp::Xor, onward, 1);
        } else {
            labels.reverse();
        }
        self.exit(Choice::Branch(onward), labels);
    }

    /// Steps the counter, and returns whether it was below its limit.
    fn count_iteration(&mut self, counter: usize, depth: u32) -> Operand {
        let rounds = self.rng.u128(1..MAX_ITERATIONS as u128);
        let limit =
            if self.chance(30) { self.number(Type::I32, rounds) } else { self.index_below(MAX_ITERATIONS, depth) };
        let count = self.variable(counter);
        let next = self.with_number(BinaryOp::Add, count, 1);
        self.set_slot(counter, next);
        self.builder.icmp(IntPredicate::Ult, count, limit)
    }

    fn switch(&mut self, labels: Vec<Label>, guard: Option<Operand>, depth: u32) {
        let ty = self.pick(&[Type::I32, Type::I32, Type::I8, Type::I16, Type::I64]);
        let index = self.index_below(labels.len().next_power_of_two(), depth);
        let base = self.pick(&[0, 0, 100, u128::MAX]);
        let index = self.resize(index, ty, false);
        let mut value = if base == 0 { index } else { self.with_number(BinaryOp::Add, index, base) };
        if let Some(guard) = guard {
            let default = self.number(ty, base);
            value = self.builder.select(guard, value, default);
        }
        let numbers = (1..labels.len() as u128).map(|case| base.wrapping_add(case)).collect();
        self.exit(Choice::Switch(value, numbers), labels);
    }

    pub(super) fn escape(&mut self, depth: u32) {
        let open = self.flow.escapes.iter().rev().take_while(|labels| !labels.is_empty()).flatten().copied();
        let Some(target) = self.rng.choice(open.collect::<Vec<_>>()) else { return };
        self.uniformity = self.pick(&[Uniformity::Uniform, Uniformity::Divergent, Uniformity::Divergent]);
        let next = self.new_label();
        self.branch_on_condition(target, next, depth);
        self.enter(next, self.values.len(), &[]);
    }

    pub(super) fn early_return(&mut self, depth: u32) {
        if self.plan.routines[self.index].convergence.of_group && self.plan.has(Feature::Barriers) {
            return;
        }
        // Seldom taken, since a work-item that returns writes no more results.
        let condition = self.condition(depth);
        let index = self.index_below(4, 0);
        let rare = self.compare_with(IntPredicate::Eq, index, 1);
        let condition = self.builder.binary(BinaryOp::And, condition, rare);
        let returning = self.new_label();
        let next = self.new_label();
        let slots = self.values.len();
        self.exit(Choice::Branch(condition), vec![returning, next]);
        self.enter(returning, slots, &[]);
        self.emit_return(depth);
        self.enter(next, slots, &[]);
    }

    pub(super) fn finish_edges(&mut self) {
        for (_, ExitData { block, choice, labels, values }) in std::mem::take(&mut self.flow.exits) {
            let mut targets = Vec::new();
            for label in labels {
                let LabelData { block, ref params, .. } = self.flow.labels[label];
                let args: Vec<_> = params.clone().into_iter().map(|slot| self.resolve(slot, values[slot])).collect();
                targets.push(self.builder.target(block.expect("a label with an edge to it is entered"), &args));
            }
            self.builder.switch_to(block);
            match choice {
                Choice::Always => self.builder.terminate(wavelift_ir::Terminator::Jump(targets[0])),
                Choice::Branch(condition) => self.builder.branch(condition, targets[0], targets[1]),
                Choice::Switch(value, numbers) => {
                    let cases: Vec<_> = numbers.into_iter().zip(targets[1..].iter().copied()).collect();
                    self.builder.switch(value, targets[0], &cases);
                }
            }
        }
    }
}

/// Adds the variables that the statements may change.
pub(super) fn assigned(statements: &[Statement], variables: &mut Vec<usize>) {
    for statement in statements {
        match &statement.kind {
            &(Kind::Assign { variable }
            | Kind::Pattern { variable, .. }
            | Kind::Call { variable, .. }
            | Kind::OwnAtomic { variable }
            | Kind::Exchange { variable }) => variables.push(variable),
            Kind::Loop { counted, variable } => {
                variables.push(*variable);
                assigned(&counted.body, variables);
            }
            Kind::Graph { nodes, .. } => {
                for node in nodes {
                    assigned(&node.body, variables);
                }
            }
            _ => {}
        }
    }
}
