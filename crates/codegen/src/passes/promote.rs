//! Keeps stack objects in values rather than memory.
//!
//! An object qualifies if its address is only ever the base of plain accesses that lie within it. Each of its dwords
//! then becomes a variable. Assumes no dead code and no pending replacements; leaves replacements, and parameters
//! that may be mere copies.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::tidy;
use crate::lir::{Access, Block, Builder, Function, Object, Op, Sign, Space, Stability, Value};

/// An object and the index of one of its dwords.
type Cell = (Object, u32);

struct Promoter<'b, 'a> {
    builder: &'b mut Builder<'a>,
    predecessors: Vec<SmallVec<[usize; 2]>>,
    /// What each cell holds at the end of a block, or so far in the block at hand.
    contents: FxHashMap<(Cell, Block), Value>,
    /// Parameters that were added for cells, in order, and still need their arguments.
    unfilled: Vec<(Cell, Block)>,
}

fn object_at(function: &Function, address: Value) -> Option<Object> {
    match function.source(address)? {
        (Op::Object(object), _) if function.objects[object].space == Space::Private => Some(object),
        _ => None,
    }
}

/// For each object, whether it is used and qualifies.
fn candidates(function: &Function) -> SecondaryMap<Object, Option<bool>> {
    let mut qualifies = SecondaryMap::new();
    let mut note = |value: Value, access: Option<Access>| {
        let Some(object) = object_at(function, value) else { return };
        let fits = access.is_some_and(|access| {
            let end = u64::try_from(access.offset).map(|start| start + u64::from(access.bytes));
            access.stability != Stability::Ordered && end.is_ok_and(|end| Some(end) <= function.objects[object].size)
        });
        qualifies[object] = Some(fits && qualifies[object] != Some(false));
    };
    for data in function.blocks.values() {
        for &inst in &data.insts {
            let access = function.insts[inst].op.access().filter(|access| access.space == Space::Private);
            function.args(inst).iter().enumerate().for_each(|(index, &arg)| note(arg, access.filter(|_| index == 0)));
        }
        let passed = data.terminator.edges().iter().flat_map(|edge| &edge.args);
        passed.chain(data.terminator.operands()).for_each(|&value| note(value, None));
    }
    qualifies
}

/// Tells whether any object was promoted.
pub fn promote(builder: &mut Builder) -> bool {
    let qualifies = candidates(builder.function);
    if !qualifies.values().any(|&qualifies| qualifies == Some(true)) {
        return false;
    }
    let predecessors = tidy::predecessors(builder.function);
    let mut promoter = Promoter { builder, predecessors, contents: FxHashMap::default(), unfilled: Vec::new() };
    for block in promoter.builder.function.blocks.keys() {
        promoter.builder.block = block;
        for inst in std::mem::take(&mut promoter.builder.function.blocks[block].insts) {
            let function = &mut *promoter.builder.function;
            let data = function.insts[inst];
            let object = data.op.access().and_then(|_| object_at(function, function.args(inst)[0]));
            match (data.op, object.filter(|&object| qualifies[object] == Some(true))) {
                (Op::Load(access), Some(object)) => {
                    let value = promoter.load(object, access);
                    promoter.builder.function.replace(data.result(0), value);
                }
                (Op::Store(access), Some(object)) => {
                    let value = function.resolve(function.args(inst)[1]);
                    promoter.store(object, access, value);
                }
                _ => function.blocks[block].insts.push(inst),
            }
        }
    }
    promoter.fill_params();
    true
}

impl Promoter<'_, '_> {
    /// What a cell holds in a block that is done or at hand. Blocks with one predecessor come after it.
    fn read(&mut self, cell: Cell, block: Block) -> Value {
        let mut passed = SmallVec::<[Block; 4]>::new();
        let mut at = block;
        let value = loop {
            if let Some(&value) = self.contents.get(&(cell, at)) {
                break value;
            }
            passed.push(at);
            match self.predecessors[at.index()][..] {
                [] => break Value::ZERO,
                [only] => at = Block::new(only),
                _ => {
                    self.unfilled.push((cell, at));
                    break self.builder.function.add_param(at, false);
                }
            }
        };
        self.contents.extend(passed.into_iter().map(|block| ((cell, block), value)));
        value
    }

    fn fill_params(&mut self) {
        let mut next = 0;
        while let Some(&(cell, block)) = self.unfilled.get(next) {
            next += 1;
            let mut predecessors = self.predecessors[block.index()].clone();
            predecessors.dedup();
            for from in predecessors.into_iter().map(Block::new) {
                let value = self.read(cell, from);
                let edges = self.builder.function.blocks[from].terminator.edges_mut().iter_mut();
                edges.filter(|edge| edge.to == block).for_each(|edge| edge.args.push(value));
            }
        }
    }

    fn load(&mut self, object: Object, access: Access) -> Value {
        let (index, skipped, width) =
            (access.offset as u32 / 4, access.offset as u32 % 4 * 8, u32::from(access.bytes) * 8);
        let low = self.read((object, index), self.builder.block);
        let high = if skipped + width > 32 { self.read((object, index + 1), self.builder.block) } else { Value::ZERO };
        let skipped = self.builder.constant(skipped);
        let bits = self.builder.op(Op::FunnelRight, &[high, low, skipped]);
        self.builder.extend(Sign::Unsigned, bits, width)
    }

    fn store(&mut self, object: Object, access: Access, value: Value) {
        let (index, skipped, block) = (access.offset as u32 / 4, access.offset as u32 % 4 * 8, self.builder.block);
        let mask = ((1u64 << (8 * access.bytes)) - 1) << skipped;
        for (index, mask, is_high) in [(index, mask as u32, false), (index + 1, (mask >> 32) as u32, true)] {
            if mask != 0 {
                let placed =
                    if is_high { self.builder.lshr(value, 32 - skipped) } else { self.builder.shl(value, skipped) };
                let old = if mask == u32::MAX { Value::ZERO } else { self.read((object, index), block) };
                let new = self.builder.blend(mask, placed, old);
                self.contents.insert(((object, index), block), new);
            }
        }
    }
}
