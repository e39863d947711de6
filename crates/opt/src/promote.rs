//! Keeps stack objects in values rather than memory.
//!
//! An object qualifies if its address is only ever the base of plain accesses that lie within it, or if it is small,
//! of dword accesses at any index. Each of its dwords then becomes a variable.
//! Assumes and ensures tidy control flow. Leaves replacements.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_ir::Align;

use crate::dead_code::remove_dead_code;
use crate::simplify::simplify;
use crate::tidy::tidy;
use wavelift_cfg::{BlockList, BlockMap, Dominators, Graph};
use wavelift_lir::{
    Access, Block, Builder, Function, Inst, Object, ObjectData, Op, PlaceInObject, Sign, Space, Stability, Value,
};

/// One dword of an object, numbered as it is first met.
type Cell = usize;

struct Promoter<'b, 'a> {
    builder: &'b mut Builder<'a>,
    qualifies: SecondaryMap<Object, Option<bool>>,
    cells: FxHashMap<(Object, u32), Cell>,
    /// What each cell holds now.
    contents: Vec<Value>,
    /// The contents that were overwritten on the way down the dominator tree.
    overwritten: Vec<(Cell, Value)>,
    /// For each block, the cells that its last parameters stand for.
    merged: BlockMap<Vec<Cell>>,
}

/// An access at an index takes an instruction or two for every dword of the object, so this many bytes is the limit.
const LARGEST_INDEXED: u64 = 64;

fn stack_place(function: &Function, address: Value) -> Option<PlaceInObject> {
    function.place_in_object(address).filter(|place| function.objects[place.object].space == Space::Private)
}

struct Candidates {
    /// For each object, whether it is used and qualifies.
    qualifies: SecondaryMap<Object, Option<bool>>,
    /// Whether an object's address is stored or cast, from where promoting others may bring it back.
    has_hidden: bool,
}

fn fits(function: &Function, place: PlaceInObject, access: Access) -> bool {
    let ObjectData { size, align, .. } = function.objects[place.object];
    if place.index != Value::ZERO {
        return access.bytes == 4 && access.align.min(align).bytes() >= 4 && matches!(size, Some(4..=LARGEST_INDEXED));
    }
    u64::try_from(access.offset).is_ok_and(|start| Some(start + u64::from(access.bytes)) <= size)
}

fn candidates(function: &Function) -> Candidates {
    let mut found = Candidates { qualifies: SecondaryMap::new(), has_hidden: false };
    let mut note = |address: Value, user: Option<Op>, is_first: bool| {
        let Some(place) = stack_place(function, address) else { return };
        let access = user.and_then(Op::access).filter(|access| access.space == Space::Private && is_first);
        let fits = access.is_some_and(|access| access.stability != Stability::Ordered && fits(function, place, access));
        found.qualifies[place.object] = Some(fits && found.qualifies[place.object] != Some(false));
        found.has_hidden |= access.is_none() && matches!(user, Some(Op::Store(_) | Op::ToFlat(_)));
    };
    let mut is_address = vec![false; function.values.len()];
    for data in function.blocks.values() {
        for &inst in &data.insts {
            let (own, args) = (&function.insts[inst], function.args(inst));
            if !matches!(own.op, Op::Object(_)) && !args.iter().any(|arg| is_address[arg.index()]) {
                continue;
            }
            // The uses of an indexed address are looked at instead of that of its start.
            let place =
                matches!(own.op, Op::Add | Op::Object(_)).then(|| stack_place(function, own.result(0))).flatten();
            let skipped = place.and_then(|place| args.iter().rposition(|&arg| arg == place.start));
            if place.is_some() {
                is_address[own.result(0).index()] = true;
            }
            (0..args.len())
                .filter(|&index| Some(index) != skipped)
                .for_each(|index| note(args[index], Some(own.op), index == 0));
        }
        let passed = data.terminator.edges().iter().flat_map(|edge| &edge.args).chain(data.terminator.operands());
        passed.filter(|value| is_address[value.index()]).for_each(|&value| note(value, None, false));
    }
    found
}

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
    let Candidates { qualifies, has_hidden } = candidates(builder.function);
    if !qualifies.values().any(|&qualifies| qualifies == Some(true)) {
        return false;
    }
    let predecessors = builder.function.predecessors();
    let dominators = Dominators::new(&predecessors);
    let merged = builder.function.block_map(Vec::new());
    let mut promoter = Promoter {
        builder,
        qualifies,
        cells: FxHashMap::default(),
        contents: Vec::new(),
        overwritten: Vec::new(),
        merged,
    };
    promoter.add_params(&dominators.frontiers(&predecessors));
    // For each block on the path from the entry, how much had been overwritten before it.
    let mut path: Vec<(Block, usize)> = Vec::new();
    for block in dominators.preorder() {
        while let Some((_, kept)) = path.pop_if(|&mut (above, _)| above != dominators.parent(block)) {
            promoter.overwritten.drain(kept..).rev().for_each(|(cell, value)| promoter.contents[cell] = value);
        }
        path.push((block, promoter.overwritten.len()));
        promoter.rewrite(block);
    }
    let Promoter { builder, qualifies, .. } = promoter;
    for (object, _) in qualifies.iter().filter(|&(_, &qualifies)| qualifies == Some(true)) {
        builder.function.objects[object] = ObjectData { space: Space::Private, size: Some(0), align: Align::ONE };
    }
    has_hidden
}

impl Promoter<'_, '_> {
    /// The object and the access, if this instruction is to go.
    fn promoted(&self, inst: Inst) -> Option<(PlaceInObject, Access)> {
        let function = &*self.builder.function;
        let access = function.insts[inst].op.access()?;
        let place = stack_place(function, function.args(inst)[0])?;
        (self.qualifies[place.object] == Some(true)).then_some((place, access))
    }

    /// The dwords that an access may touch, each with the mask of the bits that a store surely replaces.
    fn touched(&self, place: PlaceInObject, access: Access) -> SmallVec<[(u32, u32); 2]> {
        if place.index == Value::ZERO {
            return covered(access).collect();
        }
        (0..self.builder.function.objects[place.object].size.unwrap_or(0) as u32 / 4).map(|dword| (dword, 0)).collect()
    }

    /// The cells that an access at an index chooses among, their contents, and the number of the one chosen.
    fn choice(&mut self, place: PlaceInObject, access: Access) -> (Vec<Cell>, Vec<Value>, Value) {
        let cells: Vec<Cell> =
            self.touched(place, access).iter().map(|&(dword, _)| self.cells[&(place.object, dword)]).collect();
        let index = self.builder.function.resolve(place.index);
        let byte = self.builder.add(index, access.offset as u32);
        let contents = cells.iter().map(|&cell| self.contents[cell]).collect();
        (cells, contents, self.builder.lshr(byte, 2))
    }

    fn cell(&mut self, object: Object, index: u32) -> Cell {
        *self.cells.entry((object, index)).or_insert_with(|| {
            self.contents.push(Value::ZERO);
            self.contents.len() - 1
        })
    }

    /// Gives a cell a parameter wherever different stores to it meet, unless it never outlives a block.
    fn add_params(&mut self, frontiers: &BlockMap<BlockList>) {
        // For each cell: the blocks that store to it, and whether a block reads what it did not store.
        let mut uses: Vec<(Vec<Block>, bool)> = Vec::new();
        let mut lines = Vec::new();
        for block in self.builder.function.blocks.keys() {
            for index in 0..self.builder.function.blocks[block].insts.len() {
                let inst = self.builder.function.blocks[block].insts[index];
                let Some((place, access)) = self.promoted(inst) else { continue };
                let is_store = matches!(self.builder.function.insts[inst].op, Op::Store(_));
                for (dword, mask) in self.touched(place, access) {
                    let cell = self.cell(place.object, dword);
                    uses.resize(self.contents.len(), (Vec::new(), false));
                    lines.resize(self.contents.len(), self.builder.function.insts[inst].line);
                    let (stores, is_carried) = &mut uses[cell];
                    let is_first = stores.last() != Some(&block);
                    *is_carried |= is_first && !(is_store && mask == u32::MAX);
                    stores.extend((is_store && is_first).then_some(block));
                }
            }
        }
        for (cell, (mut waiting, _)) in uses.into_iter().enumerate().filter(|(_, (_, is_carried))| *is_carried) {
            self.builder.function.line = lines[cell];
            while let Some(block) = waiting.pop() {
                for &join in &frontiers[block] {
                    if self.merged[join].last() != Some(&cell) {
                        self.merged[join].push(cell);
                        self.builder.function.add_param(join, false);
                        waiting.push(join);
                    }
                }
            }
        }
    }

    fn write(&mut self, cell: Cell, value: Value) {
        self.overwritten.push((cell, std::mem::replace(&mut self.contents[cell], value)));
    }

    fn rewrite(&mut self, block: Block) {
        self.builder.block = block;
        for back in 1..=self.merged[block].len() {
            let (cells, params) = (&self.merged[block], &self.builder.function.blocks[block].params);
            self.write(cells[cells.len() - back], params[params.len() - back]);
        }
        for inst in std::mem::take(&mut self.builder.function.blocks[block].insts) {
            let data = self.builder.function.insts[inst];
            self.builder.function.line = data.line;
            match (data.op, self.promoted(inst)) {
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
            edge.args.extend(self.merged[edge.to].iter().map(|&cell| self.contents[cell]));
        }
    }

    fn load(&mut self, place: PlaceInObject, access: Access) -> Value {
        if place.index != Value::ZERO {
            let (_, contents, chosen) = self.choice(place, access);
            return self.builder.element_at(&contents, 1, chosen)[0];
        }
        let mut words = [Value::ZERO; 2];
        for (word, (dword, _)) in words.iter_mut().zip(covered(access)) {
            *word = self.contents[self.cells[&(place.object, dword)]];
        }
        let skipped = self.builder.constant(access.offset as u32 % 4 * 8);
        let bits = self.builder.op(Op::FunnelRight, &[words[1], words[0], skipped]);
        self.builder.extend(Sign::Unsigned, bits, 8 * u32::from(access.bytes))
    }

    fn store(&mut self, place: PlaceInObject, access: Access, value: Value) {
        if place.index != Value::ZERO {
            let (cells, mut contents, chosen) = self.choice(place, access);
            self.builder.replace_element(&mut contents, &[value], chosen);
            return cells.into_iter().zip(contents).for_each(|(cell, new)| self.write(cell, new));
        }
        let skipped = access.offset as u32 % 4 * 8;
        for (part, (dword, mask)) in covered(access).enumerate() {
            let placed =
                if part == 0 { self.builder.shl(value, skipped) } else { self.builder.lshr(value, 32 - skipped) };
            let cell = self.cells[&(place.object, dword)];
            let new = self.builder.blend(mask, placed, self.contents[cell]);
            self.write(cell, new);
        }
    }
}

/// The one or two dwords of an object that an access with no index covers, each with the mask of its bits.
fn covered(access: Access) -> impl Iterator<Item = (u32, u32)> {
    let mask = ((1u64 << (8 * access.bytes)) - 1) << (access.offset % 4 * 8);
    (access.offset as u32 / 4..).zip([mask as u32, (mask >> 32) as u32]).filter(|&(_, mask)| mask != 0)
}
