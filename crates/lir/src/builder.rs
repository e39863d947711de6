//! Appends instructions and blocks to a function as they are. The methods that fold are in `fold`.

use wavelift_cfg::Block;
use wavelift_isa::{Processor, Waits};

use crate::block::{Edge, Terminator};
use crate::entities::{Inst, Pair, Value, Words};
use crate::function::Function;
use crate::op::Op;

pub struct Builder<'a> {
    pub function: &'a mut Function,
    pub processor: &'static Processor,
    /// For each symbol, the bytes that it is known to hold all through the run. They may be none.
    pub constant_data: &'a [&'a [u8]],
    /// Where instructions are appended.
    pub block: Block,
}

/// A value, or the bits of a constant.
pub trait Operand {
    fn value(self, builder: &mut Builder) -> Value;
}

impl Operand for Value {
    #[inline]
    fn value(self, _: &mut Builder) -> Value {
        self
    }
}

impl Operand for u32 {
    #[inline]
    fn value(self, builder: &mut Builder) -> Value {
        builder.constant(self)
    }
}

impl<'a> Builder<'a> {
    pub fn new(function: &'a mut Function, processor: &'static Processor, constant_data: &'a [&'a [u8]]) -> Self {
        Self { function, processor, constant_data, block: Block::ENTRY }
    }

    #[inline]
    pub fn constant(&mut self, bits: u32) -> Value {
        self.function.constant(bits)
    }

    pub fn constant64(&mut self, bits: u64) -> Pair {
        [self.constant(bits as u32), self.constant((bits >> 32) as u32)]
    }

    /// Makes room for this many more instructions in the block.
    pub fn reserve(&mut self, insts: usize) {
        self.function.blocks[self.block].insts.reserve(insts);
    }

    /// Appends an instruction as it is.
    #[inline]
    pub fn push(&mut self, op: Op, args: &[Value]) -> Inst {
        let inst = self.function.new_inst(op, args);
        self.function.blocks[self.block].insts.push(inst);
        inst
    }

    /// Appends an instruction as it is, and gives all its results.
    pub fn push_for_results(&mut self, op: Op, args: &[Value]) -> Words {
        let inst = self.push(op, args);
        self.function.insts[inst].results().collect()
    }

    pub fn wait(&mut self, wait: Waits) {
        if wait != Waits::NONE {
            self.push(Op::Wait(wait), &[]);
        }
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        self.function.blocks[self.block].terminator = terminator;
    }

    pub fn jump(&mut self, to: Block, args: &[Value]) {
        self.terminate(Terminator::Jump(Edge { to, args: args.to_vec() }));
    }

    /// A new block with a parameter of the same kind as each of these values.
    pub fn block_like(&mut self, values: &[Value]) -> Block {
        let block = self.function.new_block();
        for &value in values {
            self.function.add_param(block, self.function.facts(value).is_boolean);
        }
        block
    }

    /// Goes on in `block`, and gives its parameters.
    pub fn enter(&mut self, block: Block) -> Vec<Value> {
        self.block = block;
        self.function.blocks[block].params.clone()
    }

    /// A loop that runs at least once. `step` changes the state and tells whether to go on. Gives the last state.
    pub fn repeat(&mut self, start: &[Value], step: impl FnOnce(&mut Self, &mut [Value]) -> Value) -> Vec<Value> {
        let header = self.block_like(start);
        let exit = self.function.new_block();
        self.jump(header, start);
        let mut state = self.enter(header);
        let again = step(self, &mut state);
        self.terminate(Terminator::Branch(again, [Edge { to: header, args: state.clone() }, Edge::plain(exit)]));
        self.block = exit;
        state
    }

    /// Runs `body` only if the condition holds. Gives what it gives, or else `otherwise`.
    pub fn when(
        &mut self,
        condition: Value,
        otherwise: &[Value],
        body: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        let then = self.function.new_block();
        let join = self.block_like(otherwise);
        self.terminate(Terminator::Branch(condition, [Edge::plain(then), Edge { to: join, args: otherwise.to_vec() }]));
        self.block = then;
        let results = body(self);
        self.jump(join, &results);
        self.enter(join)
    }
}
