//! Appends instructions to a block, folding them as they come.

use smallvec::SmallVec;
use wavelift_isa::{Opcode, Processor, Waitcnt};

use super::{Block, Edge, Function, Inst, Op, Pair, Relation, Sign, Terminator, Value};

pub struct Builder<'a> {
    pub function: &'a mut Function,
    pub processor: &'static Processor,
    pub block: Block,
}

macro_rules! binary {
    ($($name:ident = $op:expr;)*) => {$(
        #[inline]
        pub fn $name(&mut self, a: Value, b: impl Operand) -> Value {
            let b = b.value(self);
            self.op($op, &[a, b])
        }
    )*};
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
    pub fn new(function: &'a mut Function, processor: &'static Processor) -> Self {
        Self { function, processor, block: Block::ENTRY }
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
    pub fn push_for_results(&mut self, op: Op, args: &[Value]) -> SmallVec<[Value; 4]> {
        let inst = self.push(op, args);
        self.function.insts[inst].results().collect()
    }

    /// The first two results of an operation.
    #[inline]
    pub fn op64(&mut self, op: Op, args: &[Value]) -> Pair {
        self.fold(op, args).unwrap_or_else(|| {
            let inst = self.push(op, args);
            let known = |value: Value| if self.function.facts(value).max() == 0 { Value::ZERO } else { value };
            let mut results = self.function.insts[inst].results().map(known);
            [results.next().unwrap_or(Value::ZERO), results.next().unwrap_or(Value::ZERO)]
        })
    }

    #[inline]
    pub fn op(&mut self, op: Op, args: &[Value]) -> Value {
        self.op64(op, args)[0]
    }

    pub fn machine(&mut self, opcode: Opcode, args: &[Value]) -> Value {
        self.op(Op::Machine(opcode), args)
    }

    binary! {
        add = Op::Add;
        sub = Op::Sub;
        mul = Op::Mul;
        and = Op::And;
        or = Op::Or;
        xor = Op::Xor;
        shl = Op::Shl;
        lshr = Op::Shr(Sign::Unsigned);
        ashr = Op::Shr(Sign::Signed);
        umin = Op::Min(Sign::Unsigned);
        equal = Op::Compare(Relation::Equal);
        unequal = Op::Compare(Relation::Unequal);
    }

    /// The complement of a dword or a boolean.
    pub fn not(&mut self, value: Value) -> Value {
        if self.function.facts(value).is_boolean { self.xor(value, Value::TRUE) } else { self.xor(value, u32::MAX) }
    }

    pub fn compare(&mut self, relation: Relation, a: Value, b: impl Operand) -> Value {
        let b = b.value(self);
        self.op(Op::Compare(relation), &[a, b])
    }

    pub fn select(&mut self, condition: Value, if_true: impl Operand, if_false: impl Operand) -> Value {
        let args = [condition, if_true.value(self), if_false.value(self)];
        self.op(Op::Select, &args)
    }

    /// The low `width` bits, extended.
    #[inline]
    pub fn extend(&mut self, sign: Sign, value: Value, width: u32) -> Value {
        if width >= 32 { value } else { self.op(Op::Extract { sign, offset: 0, width: width as u8 }, &[value]) }
    }

    /// The bits of `a` where the mask is set, and those of `b` elsewhere.
    pub fn blend(&mut self, mask: u32, a: Value, b: Value) -> Value {
        let (a, b) = (self.and(a, mask), self.and(b, !mask));
        self.or(a, b)
    }

    pub fn add64(&mut self, a: Pair, b: Pair) -> Pair {
        self.op64(Op::Add64, &[a[0], a[1], b[0], b[1]])
    }

    pub fn offset64(&mut self, address: Pair, offset: i64) -> Pair {
        let offset = self.constant64(offset as u64);
        self.add64(address, offset)
    }

    pub fn first_lane_of(&mut self, words: &[Value]) -> SmallVec<[Value; 4]> {
        words.iter().map(|&word| self.op(Op::FirstLane, &[word])).collect()
    }

    /// Asks for a value in an SGPR, which it gets unless it is divergent.
    pub fn prefer_scalar(&mut self, value: Value) -> Value {
        self.op(Op::PreferScalar, &[value])
    }

    pub fn wait(&mut self, wait: Waitcnt) {
        if wait != Waitcnt::NONE {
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
        let (header, exit) = (self.block_like(start), self.function.new_block());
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
        let (then, join) = (self.function.new_block(), self.block_like(otherwise));
        self.terminate(Terminator::Branch(condition, [Edge::plain(then), Edge { to: join, args: otherwise.to_vec() }]));
        self.block = then;
        let results = body(self);
        self.jump(join, &results);
        self.enter(join)
    }
}
