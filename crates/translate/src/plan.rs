//! Decides, once for each function of the input, which of its blocks and branches need no counterpart.
//!
//! An edge to a block that holds only `unreachable` is never taken. A choice between a few short, harmless arms that
//! meet again is *flattened*: all the arms run, and selects pick among their results.

use std::cell::OnceCell;

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;
use wavelift_ir::{
    BinaryOp, Block, CastOp, Function, Inst, Intrinsic, Module, Op, Operand, Target, Terminator, Type, Value,
};

use wavelift_cfg::reverse_postorder;

/// The most edges that a flattened choice has.
const MOST_WAYS: usize = 8;
/// For each way, about as many instructions as its branch and its changes of EXEC would take.
const COST_PER_WAY: usize = 3;

/// How a block is reached, once choices are flattened.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Arrival {
    #[default]
    Never,
    /// Only by a jump from the block before it in the order.
    InLine,
    /// Only from earlier blocks.
    Forward,
    Loop,
}

pub struct Plan<'a> {
    function: &'a Function,
    /// In reverse postorder, without the arms of flattened choices.
    pub order: Vec<Block>,
    pub arrivals: SecondaryMap<Block, Arrival>,
    /// For a block whose choice is flattened, where the arms meet.
    pub joins: SecondaryMap<Block, Option<Block>>,
    use_counts: OnceCell<SecondaryMap<Value, u32>>,
}

impl<'a> Plan<'a> {
    pub fn new(module: &Module, function: &'a Function) -> Self {
        let mut plan = Self {
            function,
            order: Vec::new(),
            arrivals: SecondaryMap::new(),
            joins: SecondaryMap::with_capacity(function.block_count()),
            use_counts: OnceCell::new(),
        };
        let mut edge_counts = SecondaryMap::<Block, usize>::with_capacity(function.block_count());
        function
            .blocks()
            .flat_map(|block| function.terminator(block).targets())
            .for_each(|to| edge_counts[to.block] += 1);
        for block in function.blocks() {
            plan.joins[block] = plan.flattened_join(module, block, &edge_counts);
        }
        plan.order = reverse_postorder(function.block_count(), |block| plan.successors(block));
        plan.arrivals = plan.find_arrivals();
        plan
    }

    /// The edges of a block that can be taken, with the default of a switch first.
    pub fn targets(&self, block: Block) -> impl Iterator<Item = &'a Target> + use<'a> {
        let function = self.function;
        function.terminator(block).targets().filter(move |target| !is_dead_end(function, target.block))
    }

    fn successors(&self, block: Block) -> impl Iterator<Item = Block> + use<'a> {
        let join = self.joins[block];
        self.targets(block).map(|target| target.block).take_while(move |_| join.is_none()).chain(join)
    }

    fn find_arrivals(&self) -> SecondaryMap<Block, Arrival> {
        let mut arrivals = SecondaryMap::with_capacity(self.function.block_count());
        let mut is_passed = vec![false; self.function.block_count()];
        for &block in &self.order {
            is_passed[block.index()] = true;
            for to in self.successors(block) {
                arrivals[to] = match arrivals[to] {
                    _ if is_passed[to.index()] => Arrival::Loop,
                    Arrival::Never if self.joins[block].is_some() => Arrival::InLine,
                    _ => Arrival::Forward,
                };
            }
        }
        arrivals
    }

    /// The edge on which a way through a flattened choice reaches the join.
    pub fn last_edge(&self, way: &'a Target, join: Block) -> &'a Target {
        match self.function.terminator(way.block) {
            Terminator::Jump(onward) if way.block != join => onward,
            _ => way,
        }
    }

    /// A block with one way on counts as flattened too.
    fn flattened_join(&self, module: &Module, block: Block, edge_counts: &SecondaryMap<Block, usize>) -> Option<Block> {
        let function = self.function;
        let ways: SmallVec<[&Target; MOST_WAYS + 1]> = self.targets(block).take(MOST_WAYS + 1).collect();
        let beyond = |way: &Target| match function.terminator(way.block) {
            Terminator::Jump(onward)
                if function.block_params(way.block).is_empty()
                    && edge_counts[way.block] == ways.iter().filter(|other| other.block == way.block).count() =>
            {
                Some(onward.block)
            }
            _ => None,
        };
        let first = match ways[..] {
            [only] => return Some(only.block),
            [first, ..] if ways.len() <= MOST_WAYS => first,
            _ => return None,
        };
        let is_join = |&join: &Block| ways.iter().all(|way| way.block == join || beyond(way) == Some(join));
        let join = [first.block].into_iter().chain(beyond(first)).find(is_join)?;
        let passed = |way| &function[self.last_edge(way, join).args];
        let mut cost = 0;
        for &way in &ways {
            let insts = if way.block == join { &[] } else { function.block_insts(way.block) };
            let differing = passed(way).iter().zip(passed(first)).filter(|(own, other)| own != other);
            let selects = differing.map(|(&arg, _)| dwords(module, module.type_of(function, arg)));
            for each in insts.iter().map(|&inst| cost_if_harmless(module, function, inst)).chain(selects) {
                cost = Some(cost + each?).filter(|&cost| cost < COST_PER_WAY * ways.len())?;
            }
        }
        Some(join)
    }

    pub fn use_count(&self, value: Value) -> u32 {
        let function = self.function;
        let counts = self.use_counts.get_or_init(|| {
            let mut counts = SecondaryMap::new();
            counts.resize(function.value_count());
            let mut count = |operand| {
                if let Operand::Value(value) = operand {
                    counts[value] += 1;
                }
            };
            for block in function.blocks() {
                function.block_insts(block).iter().for_each(|&inst| function.visit_operands(inst, &mut count));
                let terminator = function.terminator(block);
                let passed = terminator.targets().flat_map(|target| &function[target.args]).copied();
                passed.chain(terminator.operand()).for_each(&mut count);
            }
            counts
        });
        counts[value]
    }
}

pub fn is_dead_end(function: &Function, block: Block) -> bool {
    matches!(function.terminator(block), Terminator::Unreachable) && function.block_insts(block).is_empty()
}

/// The registers of a scalar or vector.
fn dwords(module: &Module, ty: Type) -> Option<usize> {
    let types = &module.types;
    let lanes = types.vector_length(ty).unwrap_or(1) as usize;
    (!types.is_aggregate(ty)).then(|| lanes * types.bits(types.scalar(ty)).div_ceil(32) as usize)
}

/// About how many instructions this takes, if it is cheap and can run where the input would not run it.
fn cost_if_harmless(module: &Module, function: &Function, inst: Inst) -> Option<usize> {
    use {BinaryOp::*, CastOp::*, Intrinsic::*};
    let each = match function[inst].op {
        Op::Binary { op: UDiv | SDiv | URem | SRem | FDiv | FRem, .. } => return None,
        Op::Binary { op: Mul, .. } | Op::GetElementPtr { .. } => 2,
        Op::Binary { .. } | Op::FNeg(_) | Op::ICmp { .. } | Op::FCmp { .. } | Op::Select { .. } | Op::Freeze(_) => 1,
        Op::Cast { op: CastOp::Trunc | ZExt | SExt | Bitcast, .. } => 1,
        Op::Intrinsic { intrinsic: Fshl | Fshr | SMin | SMax | UMin | UMax, .. } => 1,
        Op::Intrinsic { intrinsic: Fabs | Fma | FMulAdd | MinNum | MaxNum, .. } => 1,
        _ => return None,
    };
    Some(each * dwords(module, function.result_type(inst))?)
}
