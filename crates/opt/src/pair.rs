//! Pairs independent `f32` additions, multiplications and fused multiply-adds into packed instructions.
//!
//! A packed instruction takes each source from an aligned pair of registers, and one move would undo its gain. So each
//! value gets a *slot* in a register pair: loads and stores give theirs, and a value that has none yet can be
//! paired with any other. Two operations are packed only if all their sources and their results can lie side by side.
//!
//! Assumes known variance and merged accesses. Leaves pending replacements.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{Processor, Type};
use wavelift_lir::{Block, Builder, Def, Function, Inst, Op, Pair, Terminator, Value, Variance, Words};

use crate::whole_wave::has_whole_wave_code;

/// How many later operations of the same kind are tried as a partner.
const MOST_TRIED: usize = 12;
/// How far apart two partners may stand. The later one moves up, with all that it needs.
const WINDOW: usize = 96;
const SIGN_BIT: u32 = 1 << 31;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Slot {
    #[default]
    Free,
    /// In a pair with this partner.
    Low(Value),
    High(Value),
    /// The low one of a pair, with no partner.
    Alone,
}

#[derive(Clone, Copy)]
struct Candidate {
    inst: Inst,
    position: usize,
    /// How many effects stand before it. Nothing moves across one.
    segment: usize,
    packed: Opcode,
    /// The longest chain of candidates that leads to it. Two of equal depth are independent.
    depth: u32,
}

struct Pairer<'a> {
    function: &'a mut Function,
    processor: &'static Processor,
    slots: SecondaryMap<Value, Slot>,
    depths: SecondaryMap<Value, u32>,
}

/// Two operations with their sources side by side.
#[derive(Clone)]
struct Match {
    insts: [Inst; 2],
    sources: SmallVec<[Pair; 3]>,
    /// How many of the sources sit together already.
    score: u32,
}

fn packed_form(op: Op) -> Option<Opcode> {
    match op {
        Op::Machine(v_add_f32) => Some(v_pk_add_f32),
        Op::Machine(v_mul_f32) => Some(v_pk_mul_f32),
        Op::Machine(v_fma_f32) => Some(v_pk_fma_f32),
        _ => None,
    }
}

pub fn pair_float_operations(builder: &mut Builder) {
    if !builder.processor.supports(v_pk_fma_f32) || builder.function.changes_float_mode {
        return;
    }
    let mut pairer = Pairer {
        function: builder.function,
        processor: builder.processor,
        slots: SecondaryMap::new(),
        depths: SecondaryMap::new(),
    };
    let mut is_allowed = None;
    for block in pairer.function.blocks.keys() {
        let function = &*pairer.function;
        let ops = || function.blocks[block].insts.iter().map(|&inst| function.insts[inst].op);
        // A packed instruction cannot run in the shadow of a matrix instruction.
        if ops().filter_map(packed_form).nth(1).is_some()
            && !ops().any(|op| matches!(op, Op::Matrix(_)))
            && *is_allowed.get_or_insert_with(|| !has_whole_wave_code(function))
        {
            let matches = pairer.find_matches(block);
            pairer.rewrite(block, &matches);
        }
        pairer.pair_params_after(block);
    }
}

impl Pairer<'_> {
    fn find_matches(&mut self, block: Block) -> FxHashMap<Inst, Match> {
        let mut candidates = self.survey(block);
        let kind = |candidate: &Candidate| (candidate.segment, candidate.depth, candidate.packed as u16);
        candidates.sort_by_key(kind);
        let mut matches = FxHashMap::default();
        for alike in candidates.chunk_by(|a, b| kind(a) == kind(b)) {
            for (index, first) in alike.iter().enumerate() {
                if matches.contains_key(&first.inst) {
                    continue;
                }
                let near = alike[index + 1..].iter().take_while(|second| second.position <= first.position + WINDOW);
                let unmatched = near.filter(|second| !matches.contains_key(&second.inst)).take(MOST_TRIED);
                let found = unmatched.filter_map(|second| self.try_match(first.inst, second.inst));
                if let Some(best) = found.min_by_key(|found| std::cmp::Reverse(found.score)) {
                    self.assign_slots(&best);
                    matches.extend(best.insts.map(|inst| (inst, best.clone())));
                }
            }
        }
        matches
    }

    /// Gives slots to what the block stores, and gives its candidates.
    fn survey(&mut self, block: Block) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        let mut segment = 0;
        for position in 0..self.function.blocks[block].insts.len() {
            let inst = self.function.blocks[block].insts[position];
            self.function.resolve_args(inst);
            let data = self.function.insts[inst];
            let args = self.function.args(inst);
            let depth = args.iter().map(|&arg| self.depths[arg]).max().unwrap_or(0);
            let packed = packed_form(data.op);
            for result in data.results() {
                self.depths[result] = depth + u32::from(packed.is_some());
            }
            candidates.extend(packed.map(|packed| Candidate { inst, position, segment, packed, depth }));
            segment += usize::from(data.op.has_effect());
            if let Op::Store(access) = data.op
                && access.bytes > 4
            {
                let stored = &args[access.address_len()..];
                for (index, &value) in stored.iter().enumerate() {
                    self.slots[value] = slot_in(stored, index);
                }
            }
        }
        candidates
    }

    /// Gives the parameters that a block passes paired values to the same slots.
    fn pair_params_after(&mut self, block: Block) {
        self.function.resolve_terminator(block);
        let Terminator::Jump(edge) = &self.function.blocks[block].terminator else { return };
        let params = &self.function.blocks[edge.to].params;
        let param_for = |arg: Value| edge.args.iter().position(|&passed| passed == arg).map(|index| params[index]);
        for (&param, &arg) in params.iter().zip(&edge.args) {
            self.slots[param] = match self.slot(arg) {
                Slot::Free => self.slots[param],
                Slot::Low(high) => param_for(high).map_or(Slot::Alone, Slot::Low),
                Slot::High(low) => Slot::High(param_for(low).unwrap_or(low)),
                Slot::Alone => Slot::Alone,
            };
        }
    }

    /// The results of the instruction that gives a value, if it has several.
    fn tuple_of(&self, value: Value) -> Option<Words> {
        let Def::Result(inst) = self.function.values[value].def else { return None };
        let results = self.function.insts[inst].results();
        (results.len() > 1).then(|| results.collect())
    }

    fn slot(&self, value: Value) -> Slot {
        let in_tuple = |tuple: Words| slot_in(&tuple, (value.as_u32() - tuple[0].as_u32()) as usize);
        self.tuple_of(value).map_or(self.slots[value], in_tuple)
    }

    /// A source without its negation, which a packed instruction does itself. It cannot take an absolute value.
    fn bare(&self, source: Value) -> Option<Value> {
        match self.function.source(source) {
            Some((Op::Xor, &[value, mask])) if self.function.as_constant(mask) == Some(SIGN_BIT) => self.bare(value),
            Some((Op::Extract { offset: 0, width: 31, .. }, _)) => None,
            _ => Some(source),
        }
    }

    fn try_match(&self, first: Inst, second: Inst) -> Option<Match> {
        let [a, b] = [first, second].map(|inst| self.function.insts[inst].result(0));
        let insts = match (self.slot(a), self.slot(b)) {
            _ if self.function.facts(a).variance != self.function.facts(b).variance => return None,
            (Slot::High(low), _) if low == b => [second, first],
            (Slot::Low(high), _) if high == b => [first, second],
            (Slot::Free, Slot::Free) => [first, second],
            _ => return None,
        };
        let [low, high] = insts.map(|inst| self.function.args(inst));
        // The first two sources commute.
        let orders = [[0, 1, 2], [1, 0, 2]].into_iter().filter_map(|order| {
            let sources: SmallVec<[Pair; 3]> = low.iter().zip(order).map(|(&low, index)| [low, high[index]]).collect();
            Some(Match { insts, score: self.score(&sources)?, sources })
        });
        orders.min_by_key(|found| std::cmp::Reverse(found.score))
    }

    /// Gives nothing if the sources would need a move.
    fn score(&self, sources: &[Pair]) -> Option<u32> {
        let is_scalar = |value| self.function.facts(value).variance == Variance::Scalar;
        let mut newly_paired = SmallVec::<[Pair; 3]>::new();
        let mut scalar_count = 0;
        let mut score = 0;
        for &[low, high] in sources {
            let pair @ [low, high] = [self.bare(low)?, self.bare(high)?];
            let is_paired_otherwise = |other: &Pair| *other != pair && (other.contains(&low) || other.contains(&high));
            scalar_count += u32::from(is_scalar(low) && !self.is_inline(low));
            match (self.slot(low), self.slot(high)) {
                _ if low == high && (is_scalar(low) || self.tuple_of(low).is_some()) => score += 1,
                _ if newly_paired.iter().any(is_paired_otherwise) => return None,
                (Slot::Free | Slot::Alone, _) if low == high => {
                    newly_paired.push(pair);
                    score += 1;
                }
                (Slot::Low(partner), _) if partner == high => score += 2,
                // Selection swaps the elements only of a pair that one instruction gives.
                (Slot::High(partner), _) if partner == high && self.tuple_of(low).is_some() => score += 2,
                _ if is_scalar(low) || is_scalar(high) => return None,
                (Slot::Free, Slot::Free) => newly_paired.push(pair),
                _ => return None,
            }
        }
        (scalar_count <= 1).then_some(score)
    }

    fn is_inline(&self, value: Value) -> bool {
        self.function.as_constant(value).is_some_and(|bits| Type::F32.is_inline(bits.into(), self.processor))
    }

    fn assign_slots(&mut self, found: &Match) {
        let results = found.insts.map(|inst| self.function.insts[inst].result(0));
        for pair in found.sources.iter().chain([&results]) {
            if let [Some(low), Some(high)] = pair.map(|value| self.bare(value))
                && self.slot(low) == Slot::Free
            {
                self.slots[high] = Slot::High(low);
                self.slots[low] = if low == high { Slot::Alone } else { Slot::Low(high) };
            }
        }
    }

    /// Puts each pair where its first operation stood, after whatever its second one needs.
    fn rewrite(&mut self, block: Block, matches: &FxHashMap<Inst, Match>) {
        if matches.is_empty() {
            return;
        }
        let mut stack = std::mem::take(&mut self.function.blocks[block].insts);
        let mut unplaced: FxHashSet<Inst> = stack.iter().copied().collect();
        stack.reverse();
        while let Some(&inst) = stack.last() {
            let found = matches.get(&inst);
            let members = found.map_or(std::slice::from_ref(&inst), |found| &found.insts);
            let needed = members.iter().flat_map(|&member| self.function.args(member)).find_map(|&arg| {
                let Def::Result(source) = self.function.values[arg].def else { return None };
                unplaced.contains(&source).then_some(source)
            });
            if let Some(source) = needed {
                stack.push(source);
                continue;
            }
            stack.pop();
            if members.iter().all(|member| unplaced.remove(member)) {
                let placed = found.map_or(inst, |found| self.packed_inst(found));
                self.function.blocks[block].insts.push(placed);
            }
        }
    }

    fn packed_inst(&mut self, found: &Match) -> Inst {
        let function = &mut *self.function;
        let first = function.insts[found.insts[0]];
        let op = packed_form(first.op).map_or(first.op, Op::Machine);
        function.stand_in_for(found.insts[0]);
        let packed = function.new_inst(op, found.sources.as_flattened());
        let variance = function.facts(first.result(0)).variance;
        for (old, new) in found.insts.into_iter().zip(function.insts[packed].results()) {
            let old = function.insts[old].result(0);
            function.values[new].facts.variance = variance;
            function.values[new].line = function.values[old].line;
            function.replace(old, new);
        }
        packed
    }
}

/// The slot of the dword with this index in a tuple.
fn slot_in(tuple: &[Value], index: usize) -> Slot {
    match tuple.get(index ^ 1) {
        Some(&high) if index.is_multiple_of(2) => Slot::Low(high),
        Some(&low) => Slot::High(low),
        None => Slot::Alone,
    }
}
