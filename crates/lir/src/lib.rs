//! The low IR: SSA in which every value is one dword or one boolean.
//!
//! An operation on 64 bits takes and gives pairs of values, low word first. Floats are plain bits. Constants are
//! values that belong to no block. Each value carries what is known of its bits and how it varies between lanes.

mod address;
mod arithmetic;
mod builder;
mod facts;
mod fold;
mod indexing;
mod op;
mod print;
mod verify;

use std::slice;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use wavelift_ir::Align;

pub use wavelift_cfg::Block;
use wavelift_cfg::{Graph, Structure};

pub use arithmetic::{FixedPoint, Overflowing};
pub use builder::{Builder, Pair};
pub use facts::{Facts, Variance};
pub use op::{Access, BufferKind, Op, Relation, Sign, Space, Stability, Wave, pair_stride};
pub use verify::verify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);
entity_impl!(Value);

/// The constants below this are the values from [`Value::ZERO`] on, and need no search.
const SMALL_CONSTANTS: u32 = 33;

impl Value {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
    pub const ZERO: Self = Self(2);
    pub const ONE: Self = Self(3);

    pub fn boolean(truth: bool) -> Self {
        Self(truth.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inst(u32);
entity_impl!(Inst);

/// The dwords of a wider value, low first.
pub type Words = smallvec::SmallVec<[Value; 4]>;

/// A variable in LDS or on the stack that has no address yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Object(u32);
entity_impl!(Object);

#[derive(Clone, Copy, Debug)]
pub struct ObjectData {
    pub space: Space,
    /// Absent for LDS whose size the launch decides.
    pub size: Option<u64>,
    pub align: Align,
}

#[derive(Clone, Copy, Debug)]
pub struct PlaceInObject {
    pub object: Object,
    /// The object's address.
    pub start: Value,
    /// In bytes.
    pub index: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    /// A boolean constant is 0 or all ones.
    Const(u32),
    Param,
    Result(Inst),
}

#[derive(Clone, Copy, Debug)]
pub struct ValueData {
    pub def: Def,
    pub facts: Facts,
    /// The line of the input that it comes from.
    pub line: u32,
    /// Another value that its uses are to take instead, or itself.
    replacement: Value,
}

#[derive(Clone, Copy, Debug)]
pub struct InstData {
    pub op: Op,
    pub line: u32,
    first_arg: u32,
    arg_count: u8,
    result_count: u8,
    first_result: Value,
}

impl InstData {
    #[inline]
    pub fn results(&self) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + use<> {
        (self.first_result.0..self.first_result.0 + u32::from(self.result_count)).map(Value)
    }

    #[inline]
    pub fn result(&self, index: u32) -> Value {
        Value(self.first_result.0 + index)
    }
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub to: Block,
    pub args: Vec<Value>,
}

impl Edge {
    pub fn plain(to: Block) -> Self {
        Self { to, args: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub enum Terminator {
    Jump(Edge),
    /// Takes the first edge if the condition holds.
    Branch(Value, [Edge; 2]),
    /// With a value for each of a shader's result registers.
    Return(Vec<Value>),
}

impl Default for Terminator {
    fn default() -> Self {
        Self::Return(Vec::new())
    }
}

impl Terminator {
    #[inline]
    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Jump(edge) => slice::from_ref(edge),
            Self::Branch(_, edges) => edges,
            Self::Return(_) => &[],
        }
    }

    #[inline]
    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Jump(edge) => slice::from_mut(edge),
            Self::Branch(_, edges) => edges,
            Self::Return(_) => &mut [],
        }
    }

    /// What it reads itself, rather than passes along an edge.
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Jump(_) => &[],
            Self::Branch(condition, _) => slice::from_ref(condition),
            Self::Return(values) => values,
        }
    }

    /// Replaces its operands and the arguments of its edges.
    pub fn map_values(&mut self, mut new: impl FnMut(Value) -> Value) {
        match self {
            Self::Jump(_) => {}
            Self::Branch(condition, _) => *condition = new(*condition),
            Self::Return(values) => values.iter_mut().for_each(|value| *value = new(*value)),
        }
        self.edges_mut().iter_mut().flat_map(|edge| &mut edge.args).for_each(|value| *value = new(*value));
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub params: Vec<Value>,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
    /// Whether it is the header of a loop that lanes leave in different rounds. The uniformity pass finds these.
    pub is_divergent_loop: bool,
}

/// The block that defines each value. Constants count as the entry's.
pub type Homes = SecondaryMap<Value, Block>;

#[derive(Debug)]
pub struct Function {
    pub blocks: PrimaryMap<Block, BlockData>,
    pub insts: PrimaryMap<Inst, InstData>,
    pub values: PrimaryMap<Value, ValueData>,
    pub objects: PrimaryMap<Object, ObjectData>,
    /// Whether [`Function::replace`] was called since the uses were last rewritten.
    pub has_replacements: bool,
    /// Whether it may change how floats are rounded or flushed. Float arithmetic must then stay where it is.
    pub changes_float_mode: bool,
    /// The line of the input that new instructions and parameters come from.
    pub line: u32,
    args: Vec<Value>,
    constants: FxHashMap<u32, Value>,
}

impl Function {
    /// A function with an empty entry block, and room for about this many instructions.
    pub fn with_capacity(insts: usize) -> Self {
        let mut function = Self {
            blocks: PrimaryMap::new(),
            insts: PrimaryMap::with_capacity(insts),
            values: PrimaryMap::with_capacity(2 * SMALL_CONSTANTS as usize + insts + insts / 3),
            objects: PrimaryMap::new(),
            has_replacements: false,
            changes_float_mode: false,
            line: 0,
            args: Vec::with_capacity(3 * insts),
            constants: FxHashMap::with_capacity_and_hasher(28, Default::default()),
        };
        function.new_block();
        function.new_value(Def::Const(0), Facts::BOOLEAN);
        function.new_value(Def::Const(u32::MAX), Facts::BOOLEAN);
        (0..SMALL_CONSTANTS).for_each(|bits| _ = function.new_value(Def::Const(bits), Facts::of_constant(bits)));
        function
    }

    #[inline]
    fn new_value(&mut self, def: Def, facts: Facts) -> Value {
        self.values.push(ValueData { def, facts, line: self.line, replacement: self.values.next_key() })
    }

    #[inline]
    pub fn constant(&mut self, bits: u32) -> Value {
        if bits < SMALL_CONSTANTS {
            return Value(Value::ZERO.0 + bits);
        }
        let next = self.values.next_key();
        let value = *self.constants.entry(bits).or_insert(next);
        if value == next { self.new_value(Def::Const(bits), Facts::of_constant(bits)) } else { value }
    }

    pub fn new_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// A parameter that is not yet in any block's list.
    pub fn new_param(&mut self, is_boolean: bool) -> Value {
        self.new_value(Def::Param, if is_boolean { Facts::BOOLEAN } else { Facts::UNKNOWN })
    }

    pub fn add_param(&mut self, block: Block, is_boolean: bool) -> Value {
        let param = self.new_param(is_boolean);
        self.blocks[block].params.push(param);
        param
    }

    pub fn add_param_like(&mut self, block: Block, value: Value) -> Value {
        self.line = self.values[value].line;
        self.add_param(block, self.facts(value).is_boolean)
    }

    /// An instruction that is not yet in any block's list.
    #[inline]
    pub fn new_inst(&mut self, op: Op, args: &[Value]) -> Inst {
        let (first_arg, first_result) = (self.args.len() as u32, self.values.next_key());
        self.args.extend(args.iter().copied());
        let result_count = op.result_count();
        let (line, arg_count) = (self.line, args.len() as u8);
        let inst = self.insts.push(InstData { op, line, first_arg, arg_count, result_count, first_result });
        for index in 0..result_count {
            self.new_value(Def::Result(inst), facts::of_result(self, op, args, index));
        }
        inst
    }

    /// Lets what is made next come from the same line as this instruction.
    #[inline]
    pub fn stand_in_for(&mut self, inst: Inst) {
        self.line = self.insts[inst].line;
    }

    /// Gives an instruction another operation and arguments. It keeps its results.
    pub fn redefine(&mut self, inst: Inst, op: Op, args: &[Value]) {
        let data = &mut self.insts[inst];
        (data.op, data.first_arg, data.arg_count) = (op, self.args.len() as u32, args.len() as u8);
        self.args.extend_from_slice(args);
    }

    /// Makes one of an instruction's results its only one.
    pub fn keep_only_result(&mut self, inst: Inst, result: Value) {
        let data = &mut self.insts[inst];
        (data.first_result, data.result_count) = (result, 1);
    }

    /// Derives the facts of an instruction's results anew from its arguments.
    pub fn update_facts(&mut self, inst: Inst) {
        let data = self.insts[inst];
        for (index, result) in (0..).zip(data.results()) {
            self.values[result].facts = facts::of_result(self, data.op, self.args(inst), index);
        }
    }

    /// The least variance that an instruction's results have, given its arguments.
    #[inline]
    pub fn variance_from_args(&self, inst: Inst) -> Variance {
        facts::variance(self, self.insts[inst].op, self.args(inst))
    }

    #[inline]
    pub fn update_variance(&mut self, inst: Inst) {
        let variance = self.variance_from_args(inst);
        self.insts[inst].results().for_each(|result| self.values[result].facts.variance = variance);
    }

    #[inline]
    pub fn args(&self, inst: Inst) -> &[Value] {
        let data = &self.insts[inst];
        &self.args[data.first_arg as usize..][..data.arg_count.into()]
    }

    #[inline]
    pub fn args_mut(&mut self, inst: Inst) -> &mut [Value] {
        let data = &self.insts[inst];
        &mut self.args[data.first_arg as usize..][..data.arg_count.into()]
    }

    #[inline]
    pub fn facts(&self, value: Value) -> Facts {
        self.values[value].facts
    }

    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<u32> {
        if let Def::Const(bits) = self.values[value].def { Some(bits) } else { None }
    }

    #[inline]
    pub fn as_constant64(&self, [low, high]: Pair) -> Option<u64> {
        Some(u64::from(self.as_constant(high)?) << 32 | u64::from(self.as_constant(low)?))
    }

    /// The operation and arguments that give a value, whichever result it is. Folds and patterns look back only through
    /// this. It hides the argument of an [`Op::PerLane`], so none of them can reach into a divergent loop from outside.
    #[inline]
    pub fn source(&self, value: Value) -> Option<(Op, &[Value])> {
        let Def::Result(inst) = self.values[value].def else { return None };
        let op = self.insts[inst].op;
        (!matches!(op, Op::PerLane)).then(|| (op, self.args(inst)))
    }

    /// Whether an operation gives the same results wherever it stands in this function, given the same arguments.
    #[inline]
    pub fn can_move(&self, op: Op) -> bool {
        op.is_repeatable() && !(self.changes_float_mode && matches!(op, Op::Machine(_) | Op::Dot { .. }))
    }

    /// Whether a value is the result of an [`Op::PerLane`].
    pub fn is_lane_copy(&self, value: Value) -> bool {
        matches!(self.values[value].def, Def::Result(inst) if self.insts[inst].op == Op::PerLane)
    }

    /// The operation and arguments whose two results are this pair.
    #[inline]
    pub fn source64(&self, [low, high]: Pair) -> Option<(Op, &[Value])> {
        self.source(low).filter(|_| high.index() == low.index() + 1 && self.values[high].def == self.values[low].def)
    }

    /// `(x, c)` if the value is `op(x, c)` for a constant `c`.
    #[inline]
    pub fn with_constant(&self, op: Op, value: Value) -> Option<(Value, u32)> {
        match self.source(value)? {
            (found, &[x, c]) if found == op => Some((x, self.as_constant(c)?)),
            _ => None,
        }
    }

    /// The dword that holds the low 16 bits of a value, and whether they are its high half.
    pub fn half_of(&self, value: Value) -> (Value, bool) {
        match self.source(value) {
            Some((Op::Shr(_), &[dword, by])) if self.as_constant(by) == Some(16) => (dword, true),
            Some((Op::Extract { offset: 0, width: 16.., .. }, &[dword])) => self.half_of(dword),
            _ => (value, false),
        }
    }

    /// An address as the start of an object plus an index, which may be zero.
    pub fn place_in_object(&self, address: Value) -> Option<PlaceInObject> {
        let place = |start, index| match self.source(start)? {
            (Op::Object(object), _) => Some(PlaceInObject { object, start, index }),
            _ => None,
        };
        match self.source(address)? {
            (Op::Add, &[a, b]) => place(b, a).or_else(|| place(a, b)),
            _ => place(address, Value::ZERO),
        }
    }

    /// Weakens what is known of the bits of a block's parameters, so that it holds of these arguments too.
    pub fn admit_args(&mut self, edge: &Edge) {
        for (&param, &arg) in self.blocks[edge.to].params.iter().zip(&edge.args) {
            let (known, own) = (self.values[param].facts, self.values[arg].facts);
            if !known.is_boolean {
                self.values[param].facts = known.or(own);
            }
        }
    }

    /// Notes that uses of `old` are to take `new`. The next simplification rewrites them.
    pub fn replace(&mut self, old: Value, new: Value) {
        self.values[old].replacement = self.resolve(new);
        self.has_replacements = true;
    }

    #[inline]
    pub fn resolve(&mut self, mut value: Value) -> Value {
        while self.values[value].replacement != value {
            let further = self.values[self.values[value].replacement].replacement;
            self.values[value].replacement = further;
            value = further;
        }
        value
    }

    /// Applies the replacements to an instruction's arguments, and tells whether there were any.
    #[inline]
    pub fn resolve_args(&mut self, inst: Inst) -> bool {
        let data = self.insts[inst];
        let mut changed = false;
        for at in data.first_arg as usize..data.first_arg as usize + usize::from(data.arg_count) {
            let new = self.resolve(self.args[at]);
            changed |= std::mem::replace(&mut self.args[at], new) != new;
        }
        changed
    }

    pub fn resolve_terminator(&mut self, block: Block) {
        let mut terminator = std::mem::take(&mut self.blocks[block].terminator);
        terminator.map_values(|value| self.resolve(value));
        self.blocks[block].terminator = terminator;
    }

    pub fn homes(&self) -> Homes {
        let mut homes = Homes::new();
        homes.resize(self.values.len());
        for (block, data) in self.blocks.iter().skip(1) {
            data.params.iter().for_each(|&param| homes[param] = block);
            data.insts.iter().for_each(|&inst| self.insts[inst].results().for_each(|result| homes[result] = block));
        }
        homes
    }

    /// Whether lanes that made a value in `home` have left a loop in different rounds when they reach `user`.
    #[inline]
    pub fn leaves_divergent_loop(&self, structure: &Structure, home: Block, user: Block) -> bool {
        home != user && structure.loops_left(home, user).any(|header| self.blocks[header].is_divergent_loop)
    }

    /// Keeps only these blocks, numbered in this order.
    pub fn reorder(&mut self, order: &[Block]) {
        if order.iter().copied().eq(self.blocks.keys()) {
            return;
        }
        let mut numbers = vec![Block::ENTRY; self.blocks.len()];
        order.iter().enumerate().for_each(|(new, old)| numbers[old.index()] = Block::new(new));
        self.blocks = order.iter().map(|&old| std::mem::take(&mut self.blocks[old])).collect();
        let edges = self.blocks.values_mut().flat_map(|data| data.terminator.edges_mut());
        edges.for_each(|edge| edge.to = numbers[edge.to.index()]);
    }
}

impl Graph for Function {
    fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        self.blocks[block].terminator.edges().iter().map(|edge| edge.to)
    }
}
