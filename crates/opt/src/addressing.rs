//! Fits each access to an address mode of the instruction that will make it, and spells out casts to flat pointers
//! and the indexing that the hardware cannot do.
//!
//! Assumes known variance, and applies pending replacements. Ensures that every offset can be encoded, and may
//! leave dead code.
//!
//! An offset is kept apart from its base only where the hardware gives the same result as adding it: scratch, buffers,
//! and LDS on gfx6 may check the base alone, and a flat access picks its memory by the base alone.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_abi::{Aperture, GlobalAccess, Target};
use wavelift_isa::{Feature, Format, Opcode};
use wavelift_lir::{Access, Builder, Inst, Op, Pair, Space, Value, Variance, pair_stride};

/// A sum that has gone unused for this many instructions is made again rather than kept in registers.
const SUM_LIFETIME: usize = 64;

struct Addressing<'b, 'a> {
    builder: &'b mut Builder<'a>,
    target: &'b Target,
    /// The sums that were made in this block, by their terms.
    sums: FxHashMap<[Pair; 2], Sum>,
}

struct Sum {
    value: Pair,
    /// A position in the block.
    last_use: usize,
}

/// At most `most_indexed` VGPRs are indexed as one tuple. Tells whether a flat pointer to the stack is made.
pub fn choose_address_modes(builder: &mut Builder, target: &Target, most_indexed: usize) -> bool {
    let mut pass = Addressing { builder, target, sums: FxHashMap::default() };
    let mut has_flat_stack = false;
    for block in pass.builder.function.blocks.keys() {
        pass.builder.block = block;
        pass.sums.clear();
        let insts = std::mem::take(&mut pass.builder.function.blocks[block].insts);
        pass.builder.reserve(insts.len() + insts.len() / 8);
        for inst in insts {
            pass.builder.function.resolve_args(inst);
            pass.builder.function.stand_in_for(inst);
            let op = pass.builder.function.insts[inst].op;
            if let Op::ToFlat(space) = op {
                has_flat_stack |= space == Space::Private;
                pass.expand_cast(inst, space);
                continue;
            } else if matches!(op, Op::Element | Op::Replace(_)) && !pass.can_index(inst, most_indexed) {
                let args = pass.builder.function.args(inst).to_vec();
                let words = pass.builder.spell_out(op, &args);
                pass.replace_results(inst, &words);
                continue;
            } else if matches!(op, Op::FirstLane | Op::PreferScalar)
                && let source = pass.builder.function.args(inst)[0]
                && pass.builder.function.as_constant(source).is_some()
            {
                // What was spelt out has become a constant, and no later pass folds.
                pass.replace_results(inst, &[source]);
                continue;
            } else if let Some(access) = op.access() {
                pass.fit(inst, access);
            }
            pass.builder.function.blocks[block].insts.push(inst);
        }
        pass.builder.function.resolve_terminator(block);
    }
    builder.function.has_replacements = false;
    has_flat_stack
}

impl Addressing<'_, '_> {
    fn is_scalar(&self, words: &[Value]) -> bool {
        words.iter().all(|&word| self.builder.function.facts(word).variance == Variance::Scalar)
    }

    fn expand_cast(&mut self, inst: Inst, space: Space) {
        let builder = &mut *self.builder;
        let mut words = [builder.function.args(inst)[0], builder.function.args(inst)[1]];
        if space.pointer_dwords() == 1 {
            let is_null = builder.equal(words[0], Aperture::NULL);
            words = words.map(|word| builder.select(is_null, 0, word));
        }
        self.replace_results(inst, &words);
    }

    /// Later instructions were told which variance to expect, so a word that has less is copied.
    fn replace_results(&mut self, inst: Inst, words: &[Value]) {
        let builder = &mut *self.builder;
        for (old, mut new) in builder.function.insts[inst].results().zip(words.iter().copied()) {
            let variance = builder.function.facts(old).variance;
            if builder.function.facts(new).variance < variance {
                new = builder.machine(Opcode::v_mov_b32, &[new]);
                builder.function.values[new].facts.variance = variance;
            }
            builder.function.replace(old, new);
        }
    }

    fn can_index(&self, inst: Inst, most_indexed: usize) -> bool {
        let function = &*self.builder.function;
        let args = function.args(inst);
        function.facts(args[0]).variance != Variance::Divergent
            && !self.is_scalar(&args[1..])
            && args.len() <= most_indexed + 2
    }

    /// The sum of two addresses, shared with any that was made lately.
    fn sum(&mut self, space: Space, a: Pair, b: Pair) -> Pair {
        let builder = &mut *self.builder;
        let now = builder.function.blocks[builder.block].insts.len();
        let sum = match self.sums.get(&[a, b]) {
            Some(sum) if now - sum.last_use <= SUM_LIFETIME => sum.value,
            _ if space.pointer_dwords() == 2 => builder.add64(a, b),
            _ => [builder.add(a[0], b[0]), Value::ZERO],
        };
        self.sums.insert([a, b], Sum { value: sum, last_use: now });
        sum
    }

    /// Moves what cannot be encoded of the offset into the base.
    fn fit(&mut self, inst: Inst, mut access: Access) {
        let function = &*self.builder.function;
        let data = function.insts[inst];
        let args = SmallVec::<[Value; 8]>::from_slice(function.args(inst));
        // With no apertures, a flat pointer can only lead to global memory.
        let is_redirected = access.space == Space::Flat && !self.target.processor.has(Feature::Flat);
        if is_redirected {
            access.space = Space::Global;
        }
        let (address, rest) = args.split_at(access.space.pointer_dwords());
        let mut base = [address[0], address.get(1).copied().unwrap_or(Value::ZERO)];
        let is_scalar_load = matches!(data.op, Op::Load(_)) && self.is_scalar(&[data.result(0)]);
        let mut index = None;
        if access.space == Space::Global
            && !is_scalar_load
            && self.target.global_access() == GlobalAccess::Global
            && let Some((scalar_base, lane_offset)) = self.scalar_base(base)
        {
            base = scalar_base;
            index = Some(lane_offset);
        }
        // A load into LDS would add its offset on both sides.
        let is_into_lds = matches!(data.op, Op::LoadIntoLds { .. });
        let kept = if is_into_lds { 0 } else { self.encodable_part(access, base, is_scalar_load) };
        if kept == access.offset && index.is_none() && !is_redirected {
            return;
        }
        let moved = self.builder.constant64(i64::from(access.offset - kept) as u64);
        base = self.sum(access.space, base, moved);
        access.offset = kept;
        access.is_indexed |= index.is_some();
        let args: SmallVec<[Value; 8]> = base[..address.len()].iter().chain(&index).chain(rest).copied().collect();
        self.builder.function.redefine(inst, data.op.with_access(access), &args);
    }

    /// The part of the offset that stays in the instruction. The rest is a round number, so that neighbours can share it.
    fn encodable_part(&self, access: Access, base: Pair, is_scalar_load: bool) -> i32 {
        let processor = self.target.processor;
        let offset = access.offset;
        let may_be_negative = !self.builder.function.facts(base[0]).is_non_negative();
        let format = match (access.space, self.target.global_access()) {
            (Space::Flat, _) => return 0,
            (Space::Private | Space::Buffer, _) if may_be_negative => return 0,
            // Only some processors can add both a register and a constant.
            (Space::Buffer, _) if is_scalar_load && base[0] != Value::ZERO => return 0,
            (Space::Lds, _) if may_be_negative && processor.has(Feature::LdsChecksBaseAlone) => return 0,
            (Space::Global | Space::Buffer, _) if is_scalar_load && offset % 4 != 0 => return 0,
            (Space::Global | Space::Buffer, _) if is_scalar_load => Format::Smem,
            (Space::Global, GlobalAccess::Global) => Format::Global,
            (Space::Global, GlobalAccess::Flat) => Format::Flat,
            (Space::Global | Space::Private | Space::Buffer, _) => Format::Mubuf,
            (Space::Lds, _) => Format::Ds,
        };
        if let Some(distance) = access.second_offset.map(i32::from) {
            let stride = pair_stride(u32::from(access.bytes) / 2, distance as u32).unwrap_or(1) as i32;
            let fits = |kept: i32| kept >= 0 && kept % stride == 0 && (kept + distance) / stride <= u8::MAX.into();
            return [offset, offset % (128 * stride) / stride * stride]
                .into_iter()
                .find(|&kept| fits(kept))
                .unwrap_or(0);
        }
        let range = processor.offset_range(format);
        match offset {
            _ if range.contains(&offset) => offset,
            ..0 if *range.start() == 0 => 0,
            // With signed offsets, each round number serves both sides of it.
            _ if *range.start() < 0 => {
                (offset - range.start()).rem_euclid(range.end() - range.start() + 1) + range.start()
            }
            _ => offset % (*range.end() as u32 + 1).next_power_of_two() as i32,
        }
    }

    /// The address as a scalar base plus an unsigned dword, if it is a sum of that kind.
    fn scalar_base(&mut self, address: Pair) -> Option<(Pair, Value)> {
        let mut terms = SmallVec::<[Pair; 8]>::from_slice(&[address]);
        let mut index = None;
        let mut scalars = SmallVec::<[Pair; 4]>::new();
        while let Some(term) = terms.pop() {
            let function = &*self.builder.function;
            match function.source64(term) {
                _ if self.is_scalar(&term) => scalars.push(term),
                _ if term[1] == Value::ZERO && index.is_none() => index = Some(term[0]),
                Some((Op::Add64, &[a, b, c, d])) if terms.len() + scalars.len() < 4 => terms.extend([[c, d], [a, b]]),
                _ => return None,
            }
        }
        let base = scalars.into_iter().reduce(|a, b| self.sum(Space::Global, a, b))?;
        Some((base, index.unwrap_or(Value::ZERO)))
    }
}
