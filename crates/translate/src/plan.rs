//! Decides, once for each function of the input, which of its blocks and branches need no counterpart.
//!
//! An edge to a block that holds only `unreachable` is never taken. A branch or switch between a few short arms that
//! are safe to speculate and meet again is *flattened* (if-converted): all the arms run, and selects pick among their
//! results.

use std::cell::OnceCell;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use smallvec::SmallVec;
use wavelift_cfg::{Dominators, Graph, Reachable, blocks_in_cycles, reverse_postorder};
use wavelift_ir::{
    BinaryOp, Block, CastOp, Function, Inst, Intrinsic, Module, Op, Operand, Target, Terminator, Type, Unroll, Value,
};

use crate::bases::Bases;
use crate::layout::Layout;

/// The most edges that a flattened switch has.
const MAX_ARMS: usize = 8;
/// For each arm, about as many instructions as its branch and its changes of EXEC would take.
const COST_PER_ARM: usize = 3;

/// How a block is reached, once branches are flattened.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Arrival {
    #[default]
    Never,
    /// Only by a jump from the block before it in the order.
    FallThrough,
    /// Only from earlier blocks.
    Forward,
    Loop,
}

pub struct Plan<'a> {
    pub function: &'a Function,
    /// In reverse postorder, without the arms of flattened branches.
    pub order: Vec<Block>,
    pub arrivals: SecondaryMap<Block, Arrival>,
    /// For a block whose branch is flattened, where the arms meet. A block with one successor counts as flattened too.
    pub joins: SecondaryMap<Block, Option<Block>>,
    /// For the header of a loop, what its back edges ask for.
    pub unroll_hints: SecondaryMap<Block, Unroll>,
    use_counts: OnceCell<SecondaryMap<Value, u32>>,
    bases: OnceCell<Bases>,
    is_reducible: OnceCell<bool>,
    cyclic_blocks: OnceCell<EntitySet<Block>>,
}

impl<'a> Plan<'a> {
    pub fn new(module: &Module, function: &'a Function) -> Self {
        let mut plan = Self {
            function,
            order: Vec::new(),
            arrivals: SecondaryMap::new(),
            joins: SecondaryMap::with_capacity(function.block_count()),
            unroll_hints: SecondaryMap::new(),
            use_counts: OnceCell::new(),
            bases: OnceCell::new(),
            is_reducible: OnceCell::new(),
            cyclic_blocks: OnceCell::new(),
        };
        let mut incoming_edges = SecondaryMap::<Block, usize>::with_capacity(function.block_count());
        for block in function.blocks() {
            for target in function.terminator(block).targets() {
                incoming_edges[target.block] += 1;
            }
        }
        for block in function.blocks() {
            plan.joins[block] = plan.flattened_join(module, block, &incoming_edges);
        }
        plan.order = reverse_postorder(function.block_count(), |block| plan.successors(block));
        plan.find_arrivals();
        plan
    }

    /// Whether a block needs a low block of its own, rather than going on in the one before.
    pub fn starts_low_block(&self, block: Block) -> bool {
        matches!(self.arrivals[block], Arrival::Forward | Arrival::Loop)
    }

    /// The edges of a block that can be taken, with the default of a switch first.
    pub fn targets(&self, block: Block) -> impl Iterator<Item = &'a Target> + use<'a> {
        let function = self.function;
        function.terminator(block).targets().filter(move |target| !is_dead_end(function, target.block))
    }

    /// The join of a flattened block, or else its targets.
    fn successors(&self, block: Block) -> impl Iterator<Item = Block> + use<'a> {
        let join = self.joins[block];
        self.targets(block).map(|target| target.block).take_while(move |_| join.is_none()).chain(join)
    }

    fn find_arrivals(&mut self) {
        let mut is_visited = vec![false; self.function.block_count()];
        for &block in &self.order {
            is_visited[block.index()] = true;
            for to in self.successors(block) {
                self.arrivals[to] = match self.arrivals[to] {
                    _ if is_visited[to.index()] => Arrival::Loop,
                    Arrival::Never if self.joins[block].is_some() => Arrival::FallThrough,
                    _ => Arrival::Forward,
                };
                if is_visited[to.index()] {
                    self.unroll_hints[to] = self.unroll_hints[to].and(self.function.unroll_hint(block));
                }
            }
        }
    }

    /// Whether every loop has one entry. Only then is a block dead if no earlier one leads to it.
    pub fn is_reducible(&self) -> bool {
        *self.is_reducible.get_or_init(|| {
            if self.arrivals.values().all(|&arrival| arrival != Arrival::Loop) {
                return true;
            }
            let graph = Reachable::new(self.function.block_count(), |block| self.successors(block));
            let predecessors = graph.predecessors();
            Dominators::new(&predecessors).is_reducible(&predecessors)
        })
    }

    /// Whether a block can run more than once in a call of the function.
    pub fn is_in_cycle(&self, block: Block) -> bool {
        let find = || {
            let successors = |block| self.targets(block).map(|target| target.block);
            let graph = Reachable::new(self.function.block_count(), successors);
            let is_in_cycle = blocks_in_cycles(&graph.predecessors());
            let mut blocks = EntitySet::new();
            blocks.extend(graph.nodes.iter().filter(|&(number, _)| is_in_cycle[number]).map(|(_, &block)| block));
            blocks
        };
        block != Block::ENTRY && self.cyclic_blocks.get_or_init(find).contains(block)
    }

    /// The one pointer that a phi or a select of pointers is based on.
    pub fn base(&self, module: &Module, pointer: Value) -> Option<Operand> {
        let function = self.function;
        let successors = |block| function.terminator(block).targets().map(|target| target.block);
        let find = || Bases::find(module, function, &reverse_postorder(function.block_count(), successors));
        self.bases.get_or_init(find).of(pointer)
    }

    /// The edge on which an arm of a flattened branch reaches the join.
    pub fn edge_into_join(&self, arm: &'a Target, join: Block) -> &'a Target {
        match self.function.terminator(arm.block) {
            Terminator::Jump(onward) if arm.block != join => onward,
            _ => arm,
        }
    }

    /// Where the arms of a block's branch meet, if it is to be flattened.
    fn flattened_join(
        &self,
        module: &Module,
        block: Block,
        incoming_edges: &SecondaryMap<Block, usize>,
    ) -> Option<Block> {
        let function = self.function;
        let arms: SmallVec<[&Target; MAX_ARMS + 1]> = self.targets(block).take(MAX_ARMS + 1).collect();
        let first = match arms[..] {
            [only] => return Some(only.block),
            [first, ..] if arms.len() <= MAX_ARMS => first,
            _ => return None,
        };
        // Where an arm jumps to, if it has no parameters and only this branch leads to it.
        let successor = |arm: &Target| {
            let Terminator::Jump(onward) = function.terminator(arm.block) else { return None };
            let own_edges = arms.iter().filter(|other| other.block == arm.block).count();
            let is_simple = function.block_params(arm.block).is_empty() && incoming_edges[arm.block] == own_edges;
            is_simple.then_some(onward.block)
        };
        let is_join = |&join: &Block| arms.iter().all(|arm| arm.block == join || successor(arm) == Some(join));
        let join = [first.block].into_iter().chain(successor(first)).find(is_join)?;
        self.is_worth_flattening(module, &arms, join).then_some(join)
    }

    /// Whether the arms and their selects are safe to run for every lane, and cost less than the branch.
    fn is_worth_flattening(&self, module: &Module, arms: &[&'a Target], join: Block) -> bool {
        let function = self.function;
        let first_args = &function[self.edge_into_join(arms[0], join).args];
        let mut total = 0;
        for &arm in arms {
            let insts = if arm.block == join { &[] } else { function.block_insts(arm.block) };
            let inst_costs = insts.iter().map(|&inst| speculation_cost(module, function, inst));
            let args = &function[self.edge_into_join(arm, join).args];
            let differing_args = args.iter().zip(first_args).filter(|(arg, first)| arg != first);
            let select_costs = differing_args.map(|(&arg, _)| register_count(module, module.type_of(function, arg)));
            for cost in inst_costs.chain(select_costs) {
                let Some(cost) = cost else { return false };
                total += cost;
                if total >= COST_PER_ARM * arms.len() {
                    return false;
                }
            }
        }
        true
    }

    pub fn use_count(&self, value: Value) -> u32 {
        self.use_counts.get_or_init(|| count_uses(self.function))[value]
    }
}

fn count_uses(function: &Function) -> SecondaryMap<Value, u32> {
    let mut counts = SecondaryMap::new();
    counts.resize(function.value_count());
    let mut count = |operand| {
        if let Operand::Value(value) = operand {
            counts[value] += 1;
        }
    };
    for block in function.blocks() {
        for &inst in function.block_insts(block) {
            function.visit_operands(inst, &mut count);
        }
        function.visit_terminator_operands(block, &mut count);
    }
    counts
}

pub fn is_dead_end(function: &Function, block: Block) -> bool {
    matches!(function.terminator(block), Terminator::Unreachable) && function.block_insts(block).is_empty()
}

/// The registers of a scalar or vector. An aggregate is never worth a select.
fn register_count(module: &Module, ty: Type) -> Option<usize> {
    (!module.types.is_aggregate(ty)).then(|| Layout::new(&module.types).word_count(ty))
}

/// About how many instructions this takes, if it is cheap and can run where the input would not run it.
fn speculation_cost(module: &Module, function: &Function, inst: Inst) -> Option<usize> {
    use {BinaryOp::*, CastOp::*, Intrinsic::*};
    let cost_per_register = match function[inst].op {
        Op::Binary { op: UDiv | SDiv | URem | SRem | FDiv | FRem, .. } => return None,
        Op::Binary { op: Mul, .. } | Op::GetElementPtr { .. } => 2,
        Op::Binary { .. } | Op::FNeg(_) | Op::ICmp { .. } | Op::FCmp { .. } | Op::Select { .. } | Op::Freeze(_) => 1,
        Op::Cast { op: CastOp::Trunc | ZExt | SExt | Bitcast, .. } => 1,
        Op::Intrinsic { intrinsic: Fshl | Fshr | SMin | SMax | UMin | UMax, .. } => 1,
        Op::Intrinsic { intrinsic: Fabs | Fma | FMulAdd | MinNum | MaxNum, .. } => 1,
        _ => return None,
    };
    Some(cost_per_register * register_count(module, function.result_type(inst))?)
}
