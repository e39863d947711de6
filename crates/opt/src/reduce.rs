//! Makes addresses in global memory and LDS cheaper: by reassociation, and in loops by strength reduction.
//!
//! Each address is read as a sum of terms. Accesses whose sums differ only in a constant get one base, so that they can
//! merge and need no arithmetic of their own. A base that grows by the same amount in each round of a loop becomes a
//! parameter of its header. Scalar terms are kept apart from the others, which is the form that `global_*` takes.
//!
//! Assumes and ensures structured control flow and no pending replacements. May leave dead code. Runs before variance
//! is known, and raises its lower bounds. Where one proves too low, the code is only slower.

mod induction;
mod linear;
mod sums;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use wavelift_abi::{GlobalAccess, Target};
use wavelift_cfg::{BlockMap, Graph, Structure};
use wavelift_isa::Feature;
use wavelift_lir::{Access, Args, Block, Builder, Inst, Pair, Space, Words};

use self::induction::{Induction, Scope};
use self::linear::{Linear, Term, Terms};
use self::sums::{Parts, Sums, fit_dword};
use crate::loops::invariant::Hoister;
use crate::variance::estimate_variance;

/// For each loop. A pointer holds registers all through it, and costs an addition in each round.
const MOST_POINTERS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
struct GroupId(u32);
entity_impl!(GroupId);

/// The accesses whose addresses have the same terms.
#[derive(Default)]
struct Group {
    terms: Terms,
    dwords: usize,
    /// Each with its whole constant offset.
    members: Vec<(Inst, i32)>,
    /// The block of the first member.
    first_block: Block,
    /// The last block that dominates them all.
    anchor: Block,
    /// How many different bases they have now.
    base_count: usize,
}

/// What tells one pointer that a loop steps from another.
#[derive(PartialEq, Eq, Hash)]
struct Pointer {
    header: Block,
    dwords: usize,
    start: Terms,
    stride: Terms,
}

struct Reducer<'b, 'a> {
    builder: &'b mut Builder<'a>,
    structure: &'b Structure,
    has_scalar_base: bool,
    hoister: Hoister<'b>,
    sums: Sums<'b>,
    pointers: FxHashMap<Pointer, Words>,
    pointer_counts: BlockMap<usize>,
    /// The instructions that are to stand before an access.
    prefixes: FxHashMap<Inst, Vec<Inst>>,
}

pub fn reduce_addresses(builder: &mut Builder, structure: &Structure, target: &Target) {
    let mut groups = find_groups(builder, structure);
    groups.retain(|group| group.base_count > 1 || structure.header(group.anchor).is_some());
    if groups.is_empty() {
        return;
    }
    estimate_variance(builder.function, structure);
    let mut reducer = Reducer {
        structure,
        has_scalar_base: target.global_access() == GlobalAccess::Global,
        hoister: Hoister::new(builder.function, structure),
        sums: Sums::new(structure),
        pointers: FxHashMap::default(),
        pointer_counts: builder.function.block_map(0),
        prefixes: FxHashMap::default(),
        builder,
    };
    for group in &groups {
        reducer.rewrite(group);
    }
    reducer.finish();
}

/// In the order of their first members.
fn find_groups(builder: &Builder, structure: &Structure) -> Vec<Group> {
    let function = &*builder.function;
    // A pointer of which no bits are known could not keep its offsets apart there.
    let suits_lds = !builder.processor.has(Feature::LdsChecksBaseAlone);
    let is_suitable = |access: &Access| access.space == Space::Global || access.space == Space::Lds && suits_lds;
    let mut groups = PrimaryMap::<GroupId, Group>::new();
    let mut order = Vec::new();
    let mut by_terms = FxHashMap::<(Terms, usize), GroupId>::default();
    let mut by_base = FxHashMap::<(Pair, usize), (GroupId, i64)>::default();
    for (block, data) in &function.blocks {
        for &inst in &data.insts {
            let Some(access) = function.insts[inst].op.access().filter(is_suitable) else { continue };
            let dwords = access.space.pointer_dwords();
            let base = &function.args(inst)[..dwords];
            let (id, constant) = *by_base.entry(([base[0], base[dwords - 1]], dwords)).or_insert_with(|| {
                let Linear { terms, constant, .. } = Linear::of(builder, base);
                let new_group = |(terms, _): &(Terms, usize)| {
                    groups.push(Group { terms: terms.clone(), dwords, ..Group::default() })
                };
                let id = *by_terms.entry((terms, dwords)).or_insert_with_key(new_group);
                groups[id].base_count += 1;
                (id, constant)
            });
            let group = &mut groups[id];
            if let Some(offset) = Access::offset_from(constant.saturating_add(access.offset.into())) {
                if group.members.is_empty() {
                    group.first_block = block;
                    group.anchor = block;
                    order.push(id);
                } else if !structure.dominators.dominates(group.anchor, block) {
                    group.anchor = structure.dominators.common(group.anchor, block);
                }
                group.members.push((inst, offset));
            }
        }
    }
    order.into_iter().map(|id| std::mem::take(&mut groups[id])).collect()
}

impl Reducer<'_, '_> {
    fn rewrite(&mut self, group: &Group) {
        self.builder.function.stand_in_for(group.members[0].0);
        let stepped = self.structure.header(group.anchor).and_then(|header| self.stepped_parts(group, header));
        if stepped.is_none() && group.base_count == 1 {
            return;
        }
        self.builder.block = group.anchor;
        let old_len = self.builder.function.blocks[group.anchor].insts.len();
        let base = match stepped {
            Some([pointer, rest]) => self.builder.add_words(&pointer, &rest),
            None => self.sums.address(self.builder, &group.terms, group.dwords),
        };
        let function = &mut *self.builder.function;
        if group.first_block == group.anchor {
            self.prefixes.insert(group.members[0].0, function.blocks[group.anchor].insts.split_off(old_len));
        }
        for &(inst, offset) in &group.members {
            let op = function.insts[inst].op;
            let Some(access) = op.access() else { continue };
            let mut args = Args::from_slice(function.args(inst));
            args[..group.dwords].copy_from_slice(&base);
            function.redefine(inst, op.with_access(Access { offset, ..access }), &args);
        }
    }

    /// The base as a pointer that the loop steps plus an invariant, if it is of that kind and not yet in that form.
    fn stepped_parts(&mut self, group: &Group, header: Block) -> Option<[Words; 2]> {
        let function = &*self.builder.function;
        let scope = Scope { structure: self.structure, header, dwords: group.dwords };
        let mut start = Terms::new();
        let mut inductions = Vec::new();
        for &term in &group.terms {
            if self.hoister.are_invariant(function, header, term.factor.values()) {
                start.push(term);
            } else {
                inductions.push((Induction::find(function, &self.hoister, scope, term.factor)?, term.scale));
            }
        }
        let is_pointer_already = matches!(
            group.terms[..],
            [Term { factor, scale: 1 }] if factor.values().len() == group.dwords
        );
        if inductions.is_empty() || is_pointer_already || self.pointer_counts[header] == MOST_POINTERS {
            return None;
        }

        self.builder.block = self.structure.preheader(header);
        for &value in start.iter().flat_map(|term| term.factor.values()) {
            self.hoister.hoist_value(self.builder.function, header, value);
        }
        let mut stride = Terms::new();
        for (induction, scale) in inductions {
            let (first, step) = induction.build(self.builder, &mut self.hoister, scope);
            start.push(Term { factor: first, scale });
            stride.push(Term { factor: step, scale });
        }

        let function = &*self.builder.function;
        let Parts { scalar, lane } = Parts::of(function, &start);
        let stays_scalar = self.has_scalar_base
            && group.dwords == 2
            && fit_dword(function, &lane)
            && stride.iter().all(|term| term.factor.is_scalar(function));
        let (start, rest) = if stays_scalar { (scalar, lane) } else { (start, Terms::new()) };
        let rest = self.sums.sum(self.builder, &rest, group.dwords);
        Some([self.pointer(Pointer { header, dwords: group.dwords, start, stride }), rest])
    }

    /// The parameters for a pointer, which are made if the loop has none like it. Assumes the builder in the preheader.
    fn pointer(&mut self, pointer: Pointer) -> Words {
        if let Some(params) = self.pointers.get(&pointer) {
            return params.clone();
        }
        let Pointer { header, dwords, .. } = pointer;
        let builder = &mut *self.builder;
        let first = self.sums.address(builder, &pointer.start, dwords);
        let stride = self.sums.address(builder, &pointer.stride, dwords);
        let params: Words = first.iter().map(|&word| builder.function.add_param_like(header, word)).collect();
        for &param in &params {
            self.hoister.homes[param] = header;
        }
        // A latch that is only an edge needs no block in the end, as long as it stays empty.
        let latch = self.structure.latch(header);
        builder.block = if let [test] = self.structure.predecessors[latch][..] { test } else { latch };
        let next = builder.add_words(&params, &stride);
        for (from, args) in [(self.structure.preheader(header), first), (latch, next)] {
            builder.function.blocks[from].terminator.edges_mut()[0].args.extend(args);
        }
        self.pointer_counts[header] += 1;
        self.pointers.insert(pointer, params.clone());
        params
    }

    fn finish(mut self) {
        self.hoister.finish(self.builder.function);
        if self.prefixes.is_empty() {
            return;
        }
        for data in self.builder.function.blocks.values_mut() {
            for inst in std::mem::take(&mut data.insts) {
                data.insts.extend(self.prefixes.remove(&inst).into_iter().flatten());
                data.insts.push(inst);
            }
        }
    }
}
