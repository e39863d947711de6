//! A function: its tables, the ways to change them, and the questions that patterns ask of values.

use std::borrow::Cow;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use wavelift_cfg::{Block, Graph, Structure};
use wavelift_isa::{Feature, Processor};

use crate::assembly::{Statement, StatementId};
use crate::block::BlockData;
use crate::data::{Def, InstData, ObjectData, ValueData};
use crate::entities::{Inst, Object, Pair, Value};
use crate::facts::{Facts, Variance};
use crate::infer;
use crate::op::{NoWrap, Op};

/// The constants below this are the values from [`Value::ZERO`] on, and need no search.
const SMALL_CONSTANTS: u32 = 33;

#[derive(Clone, Copy, Debug)]
pub struct PlaceInObject {
    pub object: Object,
    /// The object's address.
    pub start: Value,
    /// In bytes.
    pub index: Value,
}

/// The block that defines each value. Constants count as the entry's.
pub type Homes = SecondaryMap<Value, Block>;

#[derive(Clone, Debug)]
pub struct Function {
    pub blocks: PrimaryMap<Block, BlockData>,
    pub insts: PrimaryMap<Inst, InstData>,
    pub values: PrimaryMap<Value, ValueData>,
    pub objects: PrimaryMap<Object, ObjectData>,
    pub statements: PrimaryMap<StatementId, Statement>,
    /// Whether [`Function::replace`] was called since the uses were last rewritten.
    pub has_replacements: bool,
    /// Whether it was read from text and not yet simplified. The builder folds what it makes, but the parser does not.
    pub is_unfolded: bool,
    /// Whether it may change how floats are rounded or flushed. Float arithmetic must then stay where it is.
    pub changes_float_mode: bool,
    /// Whether the processor has each [`scalar_twin`](crate::scalar_twin).
    pub(crate) has_scalar_floats: bool,
    /// The line of the input that new instructions and parameters come from.
    pub line: u32,
    /// What the values were called, if it was read from text.
    pub(crate) names: SecondaryMap<Value, Option<Box<str>>>,
    args: Vec<Value>,
    constants: FxHashMap<u32, Value>,
}

impl Function {
    /// A function with an empty entry block, and room for about this many instructions.
    pub fn with_capacity(processor: &Processor, insts: usize) -> Self {
        let mut function = Self {
            blocks: PrimaryMap::new(),
            insts: PrimaryMap::with_capacity(insts),
            values: PrimaryMap::with_capacity(2 * SMALL_CONSTANTS as usize + insts + insts / 3),
            objects: PrimaryMap::new(),
            statements: PrimaryMap::new(),
            has_replacements: false,
            is_unfolded: false,
            changes_float_mode: false,
            has_scalar_floats: processor.has(Feature::ScalarFloats),
            line: 0,
            names: SecondaryMap::new(),
            args: Vec::with_capacity(3 * insts),
            constants: FxHashMap::with_capacity_and_hasher(28, Default::default()),
        };
        function.new_block();
        function.new_value(Def::Const(0), Facts::BOOLEAN);
        function.new_value(Def::Const(u32::MAX), Facts::BOOLEAN);
        for bits in 0..SMALL_CONSTANTS {
            function.new_value(Def::Const(bits), Facts::of_constant(bits));
        }
        function
    }

    #[inline]
    fn new_value(&mut self, def: Def, facts: Facts) -> Value {
        self.values.push(ValueData { def, facts, line: self.line, replacement: self.values.next_key() })
    }

    #[inline]
    pub fn constant(&mut self, bits: u32) -> Value {
        if bits < SMALL_CONSTANTS {
            return Value::from_bits(Value::ZERO.as_u32() + bits);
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
        let param = self.add_param(block, self.facts(value).is_boolean);
        self.values[param].line = self.values[value].line;
        param
    }

    /// A parameter of which the same bits are known as of this value.
    pub fn add_param_for(&mut self, block: Block, value: Value) -> Value {
        let param = self.add_param_like(block, value);
        self.values[param].facts = self.facts(value).of_bits();
        param
    }

    /// An instruction that is not yet in any block's list.
    #[inline]
    pub fn new_inst(&mut self, op: Op, args: &[Value]) -> Inst {
        let inst = self.push_inst_data(op, args);
        for index in 0..self.insts[inst].result_count {
            self.new_value(Def::Result(inst), self.implied_facts(op, args, index));
        }
        inst
    }

    /// An instruction whose arguments may not exist yet. They and the facts of its results must be set later.
    pub(crate) fn new_blank_inst(&mut self, op: Op, arg_count: usize) -> Inst {
        let inst = self.push_inst_data(op, &vec![Value::ZERO; arg_count]);
        for _ in 0..self.insts[inst].result_count {
            self.new_value(Def::Result(inst), Facts::UNKNOWN);
        }
        inst
    }

    /// The next values to be made must be the instruction's results.
    #[inline]
    fn push_inst_data(&mut self, op: Op, args: &[Value]) -> Inst {
        let first_arg = self.args.len() as u32;
        self.args.extend(args.iter().copied());
        self.insts.push(InstData {
            op,
            no_wrap: NoWrap::NONE,
            line: self.line,
            first_arg,
            arg_count: args.len() as u8,
            result_count: op.result_count(),
            first_result: self.values.next_key(),
        })
    }

    /// What an operation and its arguments tell of the result with this index.
    #[inline]
    pub(crate) fn implied_facts(&self, op: Op, args: &[Value], index: u8) -> Facts {
        let bits = infer::known_bits(&self.values, &self.objects, op, args, index);
        Facts { variance: infer::variance(&self.values, self.has_scalar_floats, op, args), ..bits }
    }

    /// Lets what is made next come from the same line as this instruction.
    #[inline]
    pub fn stand_in_for(&mut self, inst: Inst) {
        self.line = self.insts[inst].line;
    }

    /// Gives an instruction another operation and arguments. It keeps its results.
    pub fn redefine(&mut self, inst: Inst, op: Op, args: &[Value]) {
        let data = &mut self.insts[inst];
        data.op = op;
        data.no_wrap = NoWrap::NONE;
        data.first_arg = self.args.len() as u32;
        data.arg_count = args.len() as u8;
        self.args.extend_from_slice(args);
    }

    /// Makes one of an instruction's results its only one.
    pub fn keep_only_result(&mut self, inst: Inst, result: Value) {
        let data = &mut self.insts[inst];
        data.first_result = result;
        data.result_count = 1;
    }

    /// Adds to the facts of an instruction's results what its arguments tell by now.
    pub fn refine_facts(&mut self, inst: Inst) {
        let data = self.insts[inst];
        for (index, result) in (0..).zip(data.results()) {
            self.strengthen_facts(result, self.implied_facts(data.op, self.args(inst), index));
        }
    }

    /// Derives the facts of an instruction's results anew from its arguments.
    pub fn update_facts(&mut self, inst: Inst) {
        let data = self.insts[inst];
        for (index, result) in (0..).zip(data.results()) {
            self.values[result].facts = self.implied_facts(data.op, self.args(inst), index);
        }
    }

    /// The least variance that an instruction's results have, given its arguments.
    #[inline]
    pub fn variance_from_args(&self, inst: Inst) -> Variance {
        infer::variance(&self.values, self.has_scalar_floats, self.insts[inst].op, self.args(inst))
    }

    #[inline]
    pub fn update_variance(&mut self, inst: Inst) {
        let variance = self.variance_from_args(inst);
        for result in self.insts[inst].results() {
            self.values[result].facts.variance = variance;
        }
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
        op.is_repeatable() && !(self.changes_float_mode && matches!(op, Op::Machine(_) | Op::Convert(..) | Op::Dot(_)))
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

    /// What the instruction that gives a value promises.
    #[inline]
    pub fn no_wrap(&self, value: Value) -> NoWrap {
        if let Def::Result(inst) = self.values[value].def { self.insts[inst].no_wrap } else { NoWrap::NONE }
    }

    /// Weakens what is known of the bits of a value, so that it holds of another too.
    #[inline]
    pub fn weaken_facts(&mut self, value: Value, other: Value) {
        let known = self.facts(value);
        if !known.is_boolean {
            self.values[value].facts = Facts { variance: known.variance, ..known.or(self.facts(other)) };
        }
    }

    /// Adds to what is known of the bits of a value.
    #[inline]
    pub fn strengthen_facts(&mut self, value: Value, more: Facts) {
        let facts = &mut self.values[value].facts;
        facts.zeros |= more.zeros;
        facts.sign_bits = facts.sign_bits.max(more.sign_bits);
    }

    /// Lets an earlier instruction stand for a later one that gives the same. It then promises only what both did.
    #[inline]
    pub fn share_results(&mut self, earlier: Inst, later: Inst) {
        self.insts[earlier].no_wrap = self.insts[earlier].no_wrap.common(self.insts[later].no_wrap);
        for (kept, dropped) in self.insts[earlier].results().zip(self.insts[later].results()) {
            self.weaken_facts(kept, dropped);
            self.replace(dropped, kept);
        }
    }

    /// Notes that uses of `old` are to take `new`. The next simplification rewrites them.
    pub fn replace(&mut self, old: Value, new: Value) {
        self.values[old].replacement = self.resolve(new);
        self.has_replacements = true;
    }

    /// Notes that uses of an instruction's results are to take these values.
    #[inline]
    pub fn replace_results(&mut self, inst: Inst, values: impl IntoIterator<Item = Value>) {
        for (old, new) in self.insts[inst].results().zip(values) {
            self.replace(old, new);
        }
    }

    /// The value that has replaced this one, or itself.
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

    /// Replaces each value that a block's instructions and terminator use.
    pub fn map_uses(&mut self, block: Block, new: impl Fn(Value) -> Value) {
        for index in 0..self.blocks[block].insts.len() {
            for arg in self.args_mut(self.blocks[block].insts[index]) {
                *arg = new(*arg);
            }
        }
        self.blocks[block].terminator.map_values(new);
    }

    /// The function as it will be once the pending replacements are applied.
    pub(crate) fn resolved(&self) -> Cow<'_, Self> {
        if !self.has_replacements {
            return Cow::Borrowed(self);
        }
        let mut copy = self.clone();
        for (block, data) in &self.blocks {
            for &inst in &data.insts {
                copy.resolve_args(inst);
            }
            copy.resolve_terminator(block);
        }
        copy.has_replacements = false;
        Cow::Owned(copy)
    }

    /// The parameters of a block, and then the results of its instructions.
    pub fn values_defined_in(&self, block: Block) -> impl Iterator<Item = Value> {
        let data = &self.blocks[block];
        data.params.iter().copied().chain(data.insts.iter().flat_map(|&inst| self.insts[inst].results()))
    }

    pub fn homes(&self) -> Homes {
        let mut homes = Homes::new();
        homes.resize(self.values.len());
        for (block, data) in self.blocks.iter().skip(1) {
            for &param in &data.params {
                homes[param] = block;
            }
            for &inst in &data.insts {
                for result in self.insts[inst].results() {
                    homes[result] = block;
                }
            }
        }
        homes
    }

    pub fn use_counts(&self) -> SecondaryMap<Value, u32> {
        let mut counts = SecondaryMap::new();
        counts.resize(self.values.len());
        let mut count = |values: &[Value]| {
            for &value in values {
                counts[value] += 1;
            }
        };
        for data in self.blocks.values() {
            for &inst in &data.insts {
                count(self.args(inst));
            }
            count(data.terminator.operands());
            for edge in data.terminator.edges() {
                count(&edge.args);
            }
        }
        counts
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
        let mut new_numbers = self.block_map(Block::ENTRY);
        for (new, &old) in self.blocks.keys().zip(order) {
            new_numbers[old] = new;
        }
        self.blocks = order.iter().map(|&old| std::mem::take(&mut self.blocks[old])).collect();
        for edge in self.blocks.values_mut().flat_map(|data| data.terminator.edges_mut()) {
            edge.to = new_numbers[edge.to];
        }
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
