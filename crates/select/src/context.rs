//! What is known of the low-IR function before selection starts. Nothing here changes during selection.

use std::cell::OnceCell;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use wavelift_abi::call::spare_sgpr_pair;
use wavelift_abi::{Interface, Target};
use wavelift_cfg::Structure;
use wavelift_isa::{Processor, Reg, Type};
use wavelift_lir::{Block, Function, Homes, Inst, Op, Terminator, Value, Variance};

/// The registers that a call may overwrite, in rising order, given the callee's symbol if it is known.
pub type ClobbersOf<'a> = &'a dyn Fn(Option<u32>) -> Vec<Reg>;

pub struct Context<'a> {
    pub source: &'a Function,
    pub structure: &'a Structure,
    pub target: &'a Target,
    pub interface: &'a Interface,
    pub processor: &'static Processor,
    pub clobbers_of: ClobbersOf<'a>,
    /// The call that the function's exit is to jump to, as the callee can return for it.
    pub tail_call: Option<Inst>,
    /// The block that defines each value.
    pub homes: Homes,
    pub use_counts: SecondaryMap<Value, u32>,
    reads_y_or_z_id: OnceCell<bool>,
    reused_addends: OnceCell<FxHashSet<Inst>>,
}

impl<'a> Context<'a> {
    pub fn new(
        source: &'a Function,
        structure: &'a Structure,
        target: &'a Target,
        interface: &'a Interface,
        clobbers_of: ClobbersOf<'a>,
    ) -> Self {
        Self {
            source,
            structure,
            target,
            interface,
            processor: target.processor,
            clobbers_of,
            tail_call: interface.is_callable().then(|| find_tail_call(source, target.processor)).flatten(),
            homes: source.homes(),
            use_counts: source.use_counts(),
            reads_y_or_z_id: OnceCell::new(),
            reused_addends: OnceCell::new(),
        }
    }

    #[inline]
    pub fn is_scalar(&self, value: Value) -> bool {
        self.source.facts(value).variance == Variance::Scalar
    }

    #[inline]
    pub fn is_boolean(&self, value: Value) -> bool {
        self.source.facts(value).is_boolean
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<u32> {
        self.source.as_constant(value)
    }

    /// Whether a dword is a constant that has no inline encoding.
    #[inline]
    pub fn is_literal(&self, value: Value) -> bool {
        self.constant(value).is_some_and(|bits| !Type::B32.is_inline(bits.into(), self.processor))
    }

    /// The operation and arguments that give a value, unless a pattern must not look at them.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<(Op, &'a [Value])> {
        self.source.source(value)
    }

    /// Whether the function reads the work-item id of y or z.
    pub fn reads_y_or_z_id(&self) -> bool {
        *self.reads_y_or_z_id.get_or_init(|| {
            let mut insts = self.source.blocks.values().flat_map(|data| &data.insts);
            insts.any(|&inst| matches!(self.source.insts[inst].op, Op::WorkItemId { dimension: 1.., .. }))
        })
    }

    /// The matrix instructions whose C is read again later in their block.
    pub fn reused_addends(&self) -> &FxHashSet<Inst> {
        self.reused_addends.get_or_init(|| find_reused_addends(self.source))
    }
}

fn find_reused_addends(function: &Function) -> FxHashSet<Inst> {
    let mut reused = FxHashSet::default();
    // For each value, the block in which a later instruction reads it.
    let mut read_in = SecondaryMap::<Value, Option<Block>>::new();
    for (block, data) in &function.blocks {
        for &inst in data.insts.iter().rev() {
            let args = function.args(inst);
            if let Op::Matrix(product) = function.insts[inst].op
                && args[product.addend()].iter().any(|&arg| read_in[arg] == Some(block))
            {
                reused.insert(inst);
            }
            for &arg in args {
                read_in[arg] = Some(block);
            }
        }
    }
    reused
}

fn find_tail_call(function: &Function, processor: &Processor) -> Option<Inst> {
    let mut exits = function.blocks.values().filter_map(|data| match &data.terminator {
        Terminator::Return(values) => Some((data.insts.last(), values)),
        _ => None,
    });
    let (Some((Some(&last), values)), None) = (exits.next(), exits.next()) else { return None };
    let Op::Call(call) = function.insts[last].op else { return None };
    let gives_results = function.insts[last].results().take(values.len()).eq(values.iter().copied());
    (call.is_tail && gives_results && spare_sgpr_pair(processor, call.sgprs.into()).is_some()).then_some(last)
}
