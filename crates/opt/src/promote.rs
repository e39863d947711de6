//! Keeps stack objects in values rather than memory.
//!
//! An object qualifies if its address is only ever the base of plain accesses that lie within it, or if it is small,
//! of dword accesses at any index. Each of its dwords then becomes a variable, and SSA construction gives the variables
//! block parameters at their dominance frontiers.
//!
//! Assumes and ensures that each block is reachable and comes after its dominators. May leave pending replacements.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_cfg::{BlockList, BlockMap, Dominators, Graph};
use wavelift_ir::Align;
use wavelift_lir::{
    Access, Block, Builder, Function, Inst, Object, ObjectData, Op, PlaceInObject, Sign, Space, Stability, Value,
};

use crate::dead_code::remove_dead_code;
use crate::simplify::simplify;
use crate::tidy::tidy;

/// An access at an index takes an instruction or two for every dword of the object, so this many bytes is the limit.
const LARGEST_INDEXED: u64 = 64;

/// Promoting an object can free the pointers that were stored in it, and so others. This bounds the rounds.
const MOST_ROUNDS: usize = 8;

pub fn promote_objects(builder: &mut Builder) {
    if builder.function.objects.is_empty() {
        return;
    }
    for _ in 0..MOST_ROUNDS {
        if builder.function.has_replacements || builder.function.is_unfolded {
            simplify(builder, None);
        }
        remove_dead_code(builder.function);
        let may_promote_more = promote(builder);
        tidy(builder.function);
        if !may_promote_more {
            break;
        }
    }
}

/// Tells whether another round may promote more. A promoted object stays behind with a size of zero.
fn promote(builder: &mut Builder) -> bool {
    if builder.function.objects.values().all(|object| object.space != Space::Private) {
        return false;
    }
    let candidates = Candidates::find(builder.function);
    if candidates.promotable().next().is_none() {
        return false;
    }
    let predecessors = builder.function.predecessors();
    let dominators = Dominators::new(&predecessors);
    let mut promoter = Promoter {
        param_variables: builder.function.block_map(Vec::new()),
        builder,
        candidates: &candidates,
        variables: FxHashMap::default(),
        current: PrimaryMap::new(),
        undo_log: Vec::new(),
    };
    promoter.add_params(&dominators.frontiers(&predecessors));
    promoter.rewrite_blocks(&dominators);
    for object in candidates.promotable() {
        builder.function.objects[object] = ObjectData { space: Space::Private, size: Some(0), align: Align::ONE };
    }
    candidates.has_indirect_uses
}

fn stack_place(function: &Function, address: Value) -> Option<PlaceInObject> {
    function.place_in_object(address).filter(|place| function.objects[place.object].space == Space::Private)
}

/// Whether an access can be made on the object's variables.
fn can_promote(function: &Function, place: PlaceInObject, access: Access) -> bool {
    let ObjectData { size, align, .. } = function.objects[place.object];
    if access.stability == Stability::Ordered || access.bytes > 4 {
        return false;
    } else if place.index != Value::ZERO {
        return access.bytes == 4 && access.align.min(align).bytes() >= 4 && matches!(size, Some(4..=LARGEST_INDEXED));
    }
    u64::try_from(access.offset).is_ok_and(|start| Some(start + u64::from(access.bytes)) <= size)
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    #[default]
    Unused,
    Promotable,
    NeedsMemory,
}

#[derive(Default)]
struct Candidates {
    usages: SecondaryMap<Object, Usage>,
    /// Whether an object's address is stored or cast. Promoting other objects may turn such uses into direct ones.
    has_indirect_uses: bool,
}

impl Candidates {
    fn find(function: &Function) -> Self {
        let mut candidates = Self::default();
        let mut is_address = SecondaryMap::<Value, bool>::new();
        for block_data in function.blocks.values() {
            for &inst in &block_data.insts {
                let data = &function.insts[inst];
                let args = function.args(inst);
                if !matches!(data.op, Op::Object(_)) && !args.iter().any(|&arg| is_address[arg]) {
                    continue;
                }
                // Adding an index to an object's start is no use of it. The uses of the sum are.
                let mut start_index = None;
                if matches!(data.op, Op::Add | Op::Object(_))
                    && let Some(place) = stack_place(function, data.result(0))
                {
                    is_address[data.result(0)] = true;
                    start_index = args.iter().rposition(|&arg| arg == place.start);
                }
                for (index, &arg) in args.iter().enumerate().filter(|&(index, _)| Some(index) != start_index) {
                    candidates.note_use(function, arg, Some(data.op), index == 0);
                }
            }
            let terminator = &block_data.terminator;
            let used = terminator.edges().iter().flat_map(|edge| &edge.args).chain(terminator.operands());
            for &value in used.filter(|&&value| is_address[value]) {
                candidates.note_use(function, value, None, false);
            }
        }
        candidates
    }

    /// A terminator is no `user`.
    fn note_use(&mut self, function: &Function, value: Value, user: Option<Op>, is_first_arg: bool) {
        let Some(place) = stack_place(function, value) else { return };
        let access = user.and_then(Op::access).filter(|access| access.space == Space::Private && is_first_arg);
        let is_promotable = access.is_some_and(|access| can_promote(function, place, access));
        let usage = if is_promotable { Usage::Promotable } else { Usage::NeedsMemory };
        self.usages[place.object] = self.usages[place.object].max(usage);
        self.has_indirect_uses |= access.is_none() && matches!(user, Some(Op::Store(_) | Op::ToFlat(_)));
    }

    fn promotable(&self) -> impl Iterator<Item = Object> {
        self.usages.iter().filter(|&(_, &usage)| usage == Usage::Promotable).map(|(object, _)| object)
    }
}

/// One dword of an object, numbered as it is first met.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Variable(u32);
entity_impl!(Variable);

/// A dword of an object that an access may touch.
#[derive(Clone, Copy)]
struct Part {
    dword: u32,
    /// The bits that the access surely covers.
    mask: u32,
}

/// The one or two dwords of an object that an access with no index covers.
fn covered_parts(access: Access) -> impl Iterator<Item = Part> {
    let mask = ((1u64 << (8 * access.bytes)) - 1) << (access.offset % 4 * 8);
    let first = access.offset as u32 / 4;
    let parts = [Part { dword: first, mask: mask as u32 }, Part { dword: first + 1, mask: (mask >> 32) as u32 }];
    parts.into_iter().filter(|part| part.mask != 0)
}

struct VariableUses {
    /// The blocks that store to it.
    stores: Vec<Block>,
    /// Whether some block reads what it did not store itself.
    is_live_in: bool,
    /// Of its first access.
    line: u32,
}

/// What an access at an index chooses among.
struct Choice {
    variables: Vec<Variable>,
    values: Vec<Value>,
    /// In dwords.
    index: Value,
}

struct Promoter<'b, 'a> {
    builder: &'b mut Builder<'a>,
    candidates: &'b Candidates,
    /// By object and dword.
    variables: FxHashMap<(Object, u32), Variable>,
    /// What each variable holds at the instruction that is being rewritten.
    current: PrimaryMap<Variable, Value>,
    /// The values that were overwritten on the way down the dominator tree.
    undo_log: Vec<(Variable, Value)>,
    /// For each block, the variables that its last parameters stand for.
    param_variables: BlockMap<Vec<Variable>>,
}

impl Promoter<'_, '_> {
    /// The place and the access, if this instruction accesses an object that is being promoted.
    fn promoted_access(&self, inst: Inst) -> Option<(PlaceInObject, Access)> {
        let function = &*self.builder.function;
        let access = function.insts[inst].op.access()?;
        let place = stack_place(function, function.args(inst)[0])?;
        (self.candidates.usages[place.object] == Usage::Promotable).then_some((place, access))
    }

    fn touched_parts(&self, place: PlaceInObject, access: Access) -> SmallVec<[Part; 2]> {
        if place.index == Value::ZERO {
            return covered_parts(access).collect();
        }
        let dwords = self.builder.function.objects[place.object].size.unwrap_or(0) as u32 / 4;
        (0..dwords).map(|dword| Part { dword, mask: 0 }).collect()
    }

    /// Makes a variable for each dword that is accessed, and tells how each is used.
    fn make_variables(&mut self) -> PrimaryMap<Variable, VariableUses> {
        let mut uses = PrimaryMap::new();
        for (block, block_data) in &self.builder.function.blocks {
            for &inst in &block_data.insts {
                let Some((place, access)) = self.promoted_access(inst) else { continue };
                let data = &self.builder.function.insts[inst];
                let is_store = matches!(data.op, Op::Store(_));
                for part in self.touched_parts(place, access) {
                    let variable = *self.variables.entry((place.object, part.dword)).or_insert_with(|| {
                        self.current.push(Value::ZERO);
                        uses.push(VariableUses { stores: Vec::new(), is_live_in: false, line: data.line })
                    });
                    let uses = &mut uses[variable];
                    if uses.stores.last() != Some(&block) {
                        uses.is_live_in |= !(is_store && part.mask == u32::MAX);
                        uses.stores.extend(is_store.then_some(block));
                    }
                }
            }
        }
        uses
    }

    /// Gives a variable a parameter wherever different stores to it meet, unless it never outlives a block.
    fn add_params(&mut self, frontiers: &BlockMap<BlockList>) {
        for (variable, uses) in self.make_variables().into_iter().filter(|(_, uses)| uses.is_live_in) {
            self.builder.function.line = uses.line;
            let mut worklist = uses.stores;
            while let Some(block) = worklist.pop() {
                for &join in &frontiers[block] {
                    if self.param_variables[join].last() != Some(&variable) {
                        self.param_variables[join].push(variable);
                        self.builder.function.add_param(join, false);
                        worklist.push(join);
                    }
                }
            }
        }
    }

    fn write(&mut self, variable: Variable, value: Value) {
        self.undo_log.push((variable, std::mem::replace(&mut self.current[variable], value)));
    }

    /// Each block starts with the values that its immediate dominator ended with.
    fn rewrite_blocks(&mut self, dominators: &Dominators) {
        // The blocks on the path from the entry, each with the length of the undo log before it.
        let mut path: Vec<(Block, usize)> = Vec::new();
        for block in dominators.preorder() {
            while let Some((_, log_length)) = path.pop_if(|&mut (above, _)| above != dominators.parent(block)) {
                for (variable, value) in self.undo_log.drain(log_length..).rev() {
                    self.current[variable] = value;
                }
            }
            path.push((block, self.undo_log.len()));
            self.rewrite_block(block);
        }
    }

    fn rewrite_block(&mut self, block: Block) {
        self.builder.block = block;
        let added_count = self.param_variables[block].len();
        let first_added = self.builder.function.blocks[block].params.len() - added_count;
        for index in 0..added_count {
            let param = self.builder.function.blocks[block].params[first_added + index];
            self.write(self.param_variables[block][index], param);
        }
        for inst in std::mem::take(&mut self.builder.function.blocks[block].insts) {
            let data = self.builder.function.insts[inst];
            self.builder.function.line = data.line;
            match (data.op, self.promoted_access(inst)) {
                (Op::Load(_), Some((place, access))) => {
                    let value = self.load(place, access);
                    self.builder.function.replace(data.result(0), value);
                }
                (_, Some((place, access))) => {
                    let value = self.builder.function.resolve(self.builder.function.args(inst)[1]);
                    self.store(place, access, value);
                }
                (_, None) => self.builder.function.blocks[block].insts.push(inst),
            }
        }
        for edge in self.builder.function.blocks[block].terminator.edges_mut() {
            edge.args.extend(self.param_variables[edge.to].iter().map(|&variable| self.current[variable]));
        }
    }

    fn choice(&mut self, place: PlaceInObject, access: Access) -> Choice {
        let parts = self.touched_parts(place, access);
        let variables: Vec<Variable> = parts.iter().map(|part| self.variables[&(place.object, part.dword)]).collect();
        let values = variables.iter().map(|&variable| self.current[variable]).collect();
        let index = self.builder.function.resolve(place.index);
        let byte_index = self.builder.add(index, access.offset as u32);
        Choice { variables, values, index: self.builder.lshr(byte_index, 2) }
    }

    fn load(&mut self, place: PlaceInObject, access: Access) -> Value {
        if place.index != Value::ZERO {
            let choice = self.choice(place, access);
            return self.builder.element_at(&choice.values, 1, choice.index)[0];
        }
        let mut words = [Value::ZERO; 2];
        for (word, part) in words.iter_mut().zip(covered_parts(access)) {
            *word = self.current[self.variables[&(place.object, part.dword)]];
        }
        let shift = self.builder.constant(access.offset as u32 % 4 * 8);
        let bits = self.builder.op(Op::FunnelRight, &[words[1], words[0], shift]);
        self.builder.extend(Sign::Unsigned, bits, 8 * u32::from(access.bytes))
    }

    fn store(&mut self, place: PlaceInObject, access: Access, value: Value) {
        if place.index != Value::ZERO {
            let mut choice = self.choice(place, access);
            self.builder.replace_element(&mut choice.values, &[value], choice.index);
            for (variable, new) in choice.variables.into_iter().zip(choice.values) {
                self.write(variable, new);
            }
            return;
        }
        let shift = access.offset as u32 % 4 * 8;
        for (index, part) in covered_parts(access).enumerate() {
            let shifted =
                if index == 0 { self.builder.shl(value, shift) } else { self.builder.lshr(value, 32 - shift) };
            let variable = self.variables[&(place.object, part.dword)];
            let new = self.builder.blend(part.mask, shifted, self.current[variable]);
            self.write(variable, new);
        }
    }
}
