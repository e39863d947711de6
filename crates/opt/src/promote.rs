//! Keeps stack objects in values rather than memory.
//!
//! An object qualifies if its address is only ever the base of plain accesses that lie within it, or if it is small,
//! of dword accesses at any index. Each of its dwords then becomes a variable, and SSA construction gives the variables
//! block parameters at their dominance frontiers.
//!
//! Assumes and ensures that each block is reachable and comes after its dominators. May leave pending replacements.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_cfg::{BlockMap, CurrentValues, Dominators, Graph, Variable, VariableUses, place_params};
use wavelift_ir::Align;
use wavelift_lir::{
    Access, Block, Builder, Function, Inst, Object, ObjectData, Op, PlaceInObject, Sign, Space, Stability, Value,
};

use crate::dead_code::remove_dead_code;
use crate::settle::settle;
use crate::simplify::apply_replacements;

/// An access at an index takes an instruction or two for every dword of the object, so this is the limit.
const MOST_INDEXED_DWORDS: u64 = 32;

/// Promoting an object can free the pointers that were stored in it, and so others. This bounds the rounds.
const MOST_ROUNDS: usize = 8;

/// An object that is accessed at an index is promoted only if it has at most `most_indexed_dwords`.
pub fn promote_objects(builder: &mut Builder, most_indexed_dwords: u64) {
    if builder.function.objects.is_empty() {
        return;
    }
    for _ in 0..MOST_ROUNDS {
        apply_replacements(builder);
        remove_dead_code(builder.function);
        let Some(may_promote_more) = promote(builder, most_indexed_dwords) else { break };
        settle(builder);
        if !may_promote_more {
            break;
        }
    }
}

/// If it promotes any, tells whether another round may promote more. A promoted object stays behind with a size of zero.
fn promote(builder: &mut Builder, most_indexed_dwords: u64) -> Option<bool> {
    if builder.function.objects.values().all(|object| object.space != Space::Private) {
        return None;
    }
    let candidates = Candidates::find(builder.function, most_indexed_dwords.min(MOST_INDEXED_DWORDS));
    candidates.promotable().next()?;
    let predecessors = builder.function.predecessors();
    let dominators = Dominators::new(&predecessors);
    let Variables { numbers, uses, lines } = Variables::find(builder.function, &candidates);
    let param_variables = place_params(uses, &predecessors, &dominators);
    for (block, variables) in &param_variables {
        for &variable in variables {
            builder.function.line = lines[variable];
            builder.function.add_param(block, false);
        }
    }
    let current = CurrentValues::new(lines.keys().map(|_| Value::ZERO).collect());
    let mut promoter = Promoter { builder, candidates: &candidates, variables: numbers, current, param_variables };
    for block in dominators.preorder() {
        promoter.current.enter(block, &dominators);
        promoter.rewrite_block(block);
    }
    for object in candidates.promotable() {
        builder.function.objects[object] = ObjectData { space: Space::Private, size: Some(0), align: Align::ONE };
    }
    Some(candidates.has_indirect_uses)
}

fn stack_place(function: &Function, address: Value) -> Option<PlaceInObject> {
    function.place_in_object(address).filter(|place| function.objects[place.object].space == Space::Private)
}

/// Whether an access can be made on the object's variables.
fn can_promote(function: &Function, place: PlaceInObject, access: Access, most_indexed_dwords: u64) -> bool {
    let ObjectData { size, align, .. } = function.objects[place.object];
    if access.stability == Stability::Ordered || access.bytes > 4 {
        return false;
    } else if place.index != Value::ZERO {
        let is_small = size.is_some_and(|size| (4..=4 * most_indexed_dwords).contains(&size));
        return access.bytes == 4 && access.align.min(align).bytes() >= 4 && is_small;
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
    most_indexed_dwords: u64,
}

impl Candidates {
    fn find(function: &Function, most_indexed_dwords: u64) -> Self {
        let mut candidates = Self { most_indexed_dwords, ..Self::default() };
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
        let is_promotable = access.is_some_and(|access| can_promote(function, place, access, self.most_indexed_dwords));
        let usage = if is_promotable { Usage::Promotable } else { Usage::NeedsMemory };
        self.usages[place.object] = self.usages[place.object].max(usage);
        self.has_indirect_uses |= access.is_none() && matches!(user, Some(Op::Store(_) | Op::ToFlat(_)));
    }

    /// The place and the access, if this instruction accesses an object that is being promoted.
    fn promoted_access(&self, function: &Function, inst: Inst) -> Option<(PlaceInObject, Access)> {
        let access = function.insts[inst].op.access()?;
        let place = stack_place(function, function.args(inst)[0])?;
        (self.usages[place.object] == Usage::Promotable).then_some((place, access))
    }

    fn promotable(&self) -> impl Iterator<Item = Object> {
        self.usages.iter().filter(|&(_, &usage)| usage == Usage::Promotable).map(|(object, _)| object)
    }
}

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

fn touched_parts(function: &Function, place: PlaceInObject, access: Access) -> SmallVec<[Part; 2]> {
    if place.index == Value::ZERO {
        return covered_parts(access).collect();
    }
    let dwords = function.objects[place.object].size.unwrap_or(0) as u32 / 4;
    (0..dwords).map(|dword| Part { dword, mask: 0 }).collect()
}

/// A variable for each dword that is accessed.
#[derive(Default)]
struct Variables {
    /// By object and dword.
    numbers: FxHashMap<(Object, u32), Variable>,
    uses: PrimaryMap<Variable, VariableUses>,
    /// Of the first access to each.
    lines: PrimaryMap<Variable, u32>,
}

impl Variables {
    fn find(function: &Function, candidates: &Candidates) -> Self {
        let mut found = Self::default();
        for (block, block_data) in &function.blocks {
            for &inst in &block_data.insts {
                let Some((place, access)) = candidates.promoted_access(function, inst) else { continue };
                let data = &function.insts[inst];
                let is_store = matches!(data.op, Op::Store(_));
                for part in touched_parts(function, place, access) {
                    let variable = *found.numbers.entry((place.object, part.dword)).or_insert_with(|| {
                        found.lines.push(data.line);
                        found.uses.push(VariableUses::default())
                    });
                    if !is_store || part.mask != u32::MAX {
                        found.uses[variable].note_read(block);
                    }
                    if is_store {
                        found.uses[variable].note_write(block);
                    }
                }
            }
        }
        found
    }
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
    current: CurrentValues<Value>,
    /// For each block, the variables that its last parameters stand for.
    param_variables: BlockMap<Vec<Variable>>,
}

impl Promoter<'_, '_> {
    fn rewrite_block(&mut self, block: Block) {
        self.builder.block = block;
        let added_count = self.param_variables[block].len();
        let first_added = self.builder.function.blocks[block].params.len() - added_count;
        for index in 0..added_count {
            let param = self.builder.function.blocks[block].params[first_added + index];
            self.current.write(self.param_variables[block][index], param);
        }
        for inst in std::mem::take(&mut self.builder.function.blocks[block].insts) {
            let data = self.builder.function.insts[inst];
            self.builder.function.line = data.line;
            match (data.op, self.candidates.promoted_access(self.builder.function, inst)) {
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
            edge.args.extend(self.param_variables[edge.to].iter().map(|&variable| self.current.read(variable)));
        }
    }

    fn choice(&mut self, place: PlaceInObject, access: Access) -> Choice {
        let parts = touched_parts(self.builder.function, place, access);
        let variables: Vec<Variable> = parts.iter().map(|part| self.variables[&(place.object, part.dword)]).collect();
        let values = variables.iter().map(|&variable| self.current.read(variable)).collect();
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
            *word = self.current.read(self.variables[&(place.object, part.dword)]);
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
                self.current.write(variable, new);
            }
            return;
        }
        let shift = access.offset as u32 % 4 * 8;
        for (index, part) in covered_parts(access).enumerate() {
            let shifted =
                if index == 0 { self.builder.shl(value, shift) } else { self.builder.lshr(value, 32 - shift) };
            let variable = self.variables[&(place.object, part.dword)];
            let new = self.builder.blend(part.mask, shifted, self.current.read(variable));
            self.current.write(variable, new);
        }
    }
}
