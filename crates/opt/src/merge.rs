//! Merges the accesses of a block that share a base into wider ones: narrow ones into dwords, and dwords into tuples.
//!
//! A merged load stands where the first of its parts stood, and a merged store where the last did. So accesses join a
//! group only while nothing that they may conflict with comes between.
//!
//! Assumes known variance, and that address modes are not yet chosen. Ensures that the target has an instruction for
//! each merged access. The results of merged loads are left as pending replacements.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_abi::Target;
use wavelift_ir::Align;
use wavelift_isa::{Feature, Opcode};
use wavelift_lir::{Access, Builder, Inst, Op, Sign, Space, Stability, Value, Variance, pair_stride};

/// A group closes this many slots after it opens, which bounds how long merging keeps values alive.
const WINDOW: usize = 512;
const MOST_OPEN_GROUPS: usize = 16;

#[derive(Clone, Copy)]
struct Member {
    inst: Inst,
    /// Its index in [`Merger::slots`].
    position: usize,
    access: Access,
}

/// What the members of a group have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    is_store: bool,
    /// Of a load. Its users were told which register file to expect.
    variance: Option<Variance>,
    base: [Value; 2],
    /// With no offset or alignment.
    access: Access,
}

struct Group {
    key: Key,
    members: SmallVec<[Member; 8]>,
}

struct Merger<'b, 'a> {
    builder: &'b mut Builder<'a>,
    target: &'b Target,
    most_scalar_dwords: usize,
    /// Two for each instruction of the block. The first is kept free for a load that the second will take a part of.
    slots: Vec<Option<Inst>>,
    /// By slot: the instructions that pack narrow data for a store, which stand before that slot.
    packing: FxHashMap<usize, Vec<Inst>>,
    open: Vec<Group>,
}

/// No scalar load is made wider than `most_scalar_dwords`.
pub fn merge_accesses(builder: &mut Builder, target: &Target, most_scalar_dwords: usize) {
    let mut merger = Merger {
        builder,
        packing: FxHashMap::default(),
        target,
        most_scalar_dwords,
        slots: Vec::new(),
        open: Vec::new(),
    };
    for block in merger.builder.function.blocks.keys() {
        let insts = &merger.builder.function.blocks[block].insts;
        if insts.iter().filter(|&&inst| merger.builder.function.insts[inst].op.access().is_some()).nth(1).is_none() {
            continue;
        }
        merger.builder.block = block;
        merger.slots.extend(merger.builder.function.blocks[block].insts.drain(..).flat_map(|inst| [None, Some(inst)]));
        for position in (1..merger.slots.len()).step_by(2) {
            merger.visit(position);
        }
        merger.close(|_| true);
        let insts = &mut merger.builder.function.blocks[block].insts;
        for (position, slot) in merger.slots.drain(..).enumerate() {
            if !merger.packing.is_empty() {
                insts.extend(merger.packing.remove(&position).into_iter().flatten());
            }
            insts.extend(slot);
        }
    }
}

impl Merger<'_, '_> {
    fn visit(&mut self, position: usize) {
        let Some(inst) = self.slots[position] else { return };
        let op = self.builder.function.insts[inst].op;
        let is_store = matches!(op, Op::Store(_));
        let Some(access) = op.access().filter(|access| access.stability != Stability::Ordered) else {
            if op.has_effect() {
                self.close(|group| group.key.access.stability != Stability::Invariant);
            }
            return;
        };
        let function = &*self.builder.function;
        let args = function.args(inst);
        let base = [args[0], args[access.address_len() - 1]];
        let variance = function.insts[inst].results().next().map(|result| function.facts(result).variance);
        let key = Key { is_store, variance, base, access: Access { offset: 0, align: Align::ONE, ..access } };
        let overlaps = |member: &Member| member.access.offset.abs_diff(access.offset) < access.bytes.into();
        self.close(|group| {
            let other = group.key;
            let conflicts = (is_store || other.is_store)
                && other.access.space.may_overlap(access.space)
                && other.access.region.may_overlap(access.region)
                && other.access.stability != Stability::Invariant
                && access.stability == Stability::Plain
                && (other != key || group.members.iter().any(overlaps));
            conflicts || group.members[0].position + WINDOW < position
        });
        if access.space == Space::Buffer
            || access.bytes > 4
            || access.bytes < 4 && access.space == Space::Private
            || access.space == Space::Private && !self.target.processor.has(Feature::ArchitectedScratch)
        {
            return;
        }
        let member = Member { inst, position, access };
        match self.open.iter_mut().find(|group| group.key == key) {
            Some(group) => group.members.push(member),
            None => {
                if self.open.len() == MOST_OPEN_GROUPS {
                    let oldest = self.open.remove(0);
                    self.merge(oldest);
                }
                self.open.push(Group { key, members: smallvec::smallvec![member] });
            }
        }
    }

    /// Merges the open groups that can take no more members.
    fn close(&mut self, mut must_close: impl FnMut(&Group) -> bool) {
        while let Some(index) = self.open.iter().position(&mut must_close) {
            let group = self.open.remove(index);
            self.merge(group);
        }
    }

    fn merge(&mut self, Group { mut members, key }: Group) {
        members.sort_by_key(|member| (member.access.offset, member.position));
        // A group holds no two stores to one place, so what is repeated is a load.
        members.dedup_by(|later, first| {
            let is_repeat = later.access.offset == first.access.offset;
            if is_repeat {
                self.builder.function.share_results(first.inst, later.inst);
                self.slots[later.position] = None;
            }
            is_repeat
        });
        // What one member knows of the base's alignment holds for all.
        if let Some(best) = members.iter().map(|member| member.access).max_by_key(|access| access.align) {
            for access in members.iter_mut().map(|member| &mut member.access) {
                access.align = access.align.max(best.align.at_offset(access.offset.abs_diff(best.offset).into()));
            }
        }
        if key.access.bytes < 4 {
            members = self.widen(key, &members);
        }
        let mut runs = SmallVec::<[&[Member]; 8]>::new();
        for mut adjacent in members.chunk_by(|a, b| a.access.offset + 4 == b.access.offset) {
            while !adjacent.is_empty() {
                let count =
                    (2..=adjacent.len().min(16)).rev().find(|&count| self.allows(key, adjacent[0].access, count));
                runs.extend(adjacent.split_off(..count.unwrap_or(1)));
            }
        }
        let mut rest = runs.as_slice();
        while let [first, after @ ..] = rest {
            let second = after.first().filter(|second| key.access.space == Space::Lds && can_pair(first, second));
            self.join(key, first, second.copied().unwrap_or_default());
            rest = &after[usize::from(second.is_some())..];
        }
    }

    /// Replaces each run of narrow accesses that covers a dword by one access to that. Gives those.
    fn widen(&mut self, key: Key, mut members: &[Member]) -> SmallVec<[Member; 8]> {
        let bytes = key.access.bytes;
        let mut dwords = SmallVec::new();
        let count = usize::from(4 / bytes);
        while let Some(run) = members.get(..count) {
            let access = Access { bytes: 4, ..run[0].access };
            let is_aligned =
                access.align.bytes() >= 4 || access.space == Space::Global && self.target.unaligned_global_access();
            let is_adjacent = |pair: &[Member]| pair[0].access.offset + i32::from(bytes) == pair[1].access.offset;
            if !is_aligned || !run.windows(2).all(is_adjacent) {
                members = &members[1..];
                continue;
            }
            self.builder.function.stand_in_for(run[0].inst);
            dwords.push(if key.is_store {
                self.widen_stores(key, run, access)
            } else {
                self.widen_loads(key, run, access)
            });
            members = &members[count..];
        }
        dwords
    }

    fn widen_loads(&mut self, key: Key, run: &[Member], access: Access) -> Member {
        let inst = self.builder.function.new_inst(Op::Load(access), &key.base[..access.address_len()]);
        let dword = self.builder.function.insts[inst].result(0);
        self.builder.function.values[dword].facts.variance = key.variance.unwrap_or(Variance::Divergent);
        for (offset, member) in (0..32).step_by(8 * usize::from(key.access.bytes)).zip(run) {
            let field = Op::Extract { sign: Sign::Unsigned, offset, width: 8 * key.access.bytes };
            self.builder.function.redefine(member.inst, field, &[dword]);
        }
        let position = run.iter().map(|member| member.position - 1).min().unwrap_or(0);
        self.slots[position] = Some(inst);
        Member { inst, position, access }
    }

    fn widen_stores(&mut self, key: Key, run: &[Member], access: Access) -> Member {
        let mut parts = SmallVec::<[Value; 4]>::new();
        for member in run {
            let part = self.builder.function.args(member.inst)[access.address_len()];
            parts.push(self.builder.function.resolve(part));
            self.slots[member.position] = None;
        }
        let mut args = SmallVec::<[Value; 4]>::from_slice(&key.base[..access.address_len()]);
        args.extend(self.builder.pack(&parts, 8 * u32::from(key.access.bytes)));
        let function = &mut *self.builder.function;
        let position = run.iter().map(|member| member.position).max().unwrap_or(0);
        self.packing.insert(position, std::mem::take(&mut function.blocks[self.builder.block].insts));
        let inst = function.new_inst(Op::Store(access), &args);
        self.slots[position] = Some(inst);
        Member { inst, position, access }
    }

    /// Whether one instruction can access this many dwords, starting as `first` does.
    fn allows(&self, key: Key, first: Access, dwords: usize) -> bool {
        let processor = self.target.processor;
        let is_natural = first.align.bytes() >= 4 * dwords.next_power_of_two() as u64;
        match (first.space, dwords) {
            _ if key.variance == Some(Variance::Scalar) => {
                dwords.is_power_of_two() && dwords <= self.most_scalar_dwords
            }
            (Space::Global, 2 | 4) => true,
            (Space::Global, 3) => processor.supports(Opcode::flat_load_dwordx3),
            // Before gfx9 a flat access to the stack must not span dwords.
            (Space::Flat, 2 | 4) => is_natural && processor.has(Feature::GlobalAndScratch),
            (Space::Private, 2..=4) => first.align.bytes() >= 4,
            (Space::Lds, 2) => is_natural,
            (Space::Lds, 3 | 4) => is_natural && processor.supports(Opcode::ds_read_b128),
            _ => false,
        }
    }

    /// Replaces a run, and perhaps a second one of the same length, by one access.
    fn join(&mut self, key: Key, first: &[Member], second: &[Member]) {
        let members = || first.iter().chain(second);
        let positions = members().map(|member| member.position);
        let position = if key.is_store { positions.max() } else { positions.min() };
        let Some(position) = position.filter(|_| members().count() > 1) else { return };
        let second_offset = second.first().map(|member| (member.access.offset - first[0].access.offset) as u16);
        let access = Access { bytes: 4 * members().count() as u8, second_offset, ..first[0].access };
        let mut args = SmallVec::<[Value; 8]>::from_slice(&key.base[..access.address_len()]);
        for member in members() {
            args.extend_from_slice(&self.builder.function.args(member.inst)[access.address_len()..]);
        }
        self.builder.function.stand_in_for(first[0].inst);
        let merged =
            self.builder.function.new_inst(if key.is_store { Op::Store(access) } else { Op::Load(access) }, &args);
        for (member, result) in members().zip(self.builder.function.insts[merged].results()) {
            self.builder.function.values[result].line = self.builder.function.insts[member.inst].line;
            self.builder.function.values[result].facts.variance = key.variance.unwrap_or(Variance::Divergent);
            self.builder.function.replace(self.builder.function.insts[member.inst].result(0), result);
        }
        for member in members() {
            self.slots[member.position] = None;
        }
        self.slots[position] = Some(merged);
    }
}

/// Whether one LDS instruction with two offsets can access both runs.
fn can_pair(first: &[Member], second: &[Member]) -> bool {
    let a = first[0].access;
    let b = second[0].access;
    let bytes = 4 * first.len() as u32;
    let distance = a.offset.abs_diff(b.offset);
    first.len() == second.len()
        && bytes <= 8
        && a.align.min(b.align).bytes() >= bytes.into()
        && distance <= u16::MAX.into()
        && pair_stride(bytes, distance).is_some()
}
