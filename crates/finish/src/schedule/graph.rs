//! The dependences among a block's instructions.
//!
//! Instructions that pass SCC, VCC or M0 to each other form one unit. Stores and ordered instructions keep their order
//! and follow the loads before them; a load follows the last of them that may touch its bytes. Time is counted in
//! instructions.

use std::ops::Range;

use wavelift_isa::{Cause, Cost, Field, Format, Need, Processor};
use wavelift_mir::{Arg, BlockData, Condition, File, Function, Inst, LiveFlags, Terminator, Var};

use super::FILES;

const VECTOR_MEMORY_LATENCY: u8 = 110;
/// Of LDS and scalar memory.
const NEAR_MEMORY_LATENCY: u8 = 20;
/// How many stores a load is compared with before it is taken to depend on one.
const MOST_STORES_PASSED: usize = 32;
const NO_EDGE: u32 = u32::MAX;

/// A run of a block's instructions.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub fn among(self, insts: &[Inst]) -> &[Inst] {
        &insts[self.start as usize..self.end as usize]
    }
}

#[derive(Clone)]
pub struct Unit {
    pub insts: Span,
    /// Its own position, or an earlier one from which its results would reach their users in time.
    pub due: i32,
    /// How many units must still come before it.
    pub waiting: u32,
    /// The SGPRs and VGPRs that it defines.
    pub results: [u8; 2],
    /// Everything before it must stay so.
    pub is_pinned: bool,
    /// Moving it up may keep its result from sharing a register with the parameter that it is passed to.
    pub is_passed: bool,
    /// Until its results can be used by an instruction of the scalar or the vector unit.
    latency: u8,
    is_vector: bool,
    sources: Range<u32>,
    first_edge: u32,
}

struct Edge {
    to: u32,
    next: u32,
    latency: u8,
}

#[derive(Clone, Copy, Default)]
struct VarState {
    uses_left: u32,
    /// One more than the number of its unit among those of all blocks.
    maker: u32,
    is_passed: bool,
}

/// The wait states that a result of the vector unit needs before another vector instruction reads it.
#[derive(Clone, Copy)]
struct Gaps {
    scalar: u8,
    transcendental: u8,
    packed: u8,
}

pub struct Graph {
    pub units: Vec<Unit>,
    edges: Vec<Edge>,
    /// The variables of this block that each unit reads.
    sources: Vec<Var>,
    vars: [Vec<VarState>; 2],
    /// The `maker` of this block's parameters. Those of its units follow.
    start: u32,
    gaps: Gaps,
    /// The stores and ordered instructions so far, each with its unit, and the units of the loads since the last.
    stores: Vec<(usize, u32)>,
    loads: Vec<u32>,
}

pub fn format(inst: &Inst) -> Option<Format> {
    inst.opcode().map(|opcode| opcode.row().format)
}

fn touches_memory(format: Format) -> bool {
    format.counts_on_vmcnt() || format.counts_on_lgkmcnt()
}

/// Whether this goes through a buffer resource of the input's, which can lay its bytes out in any way.
fn uses_given_resource(function: &Function, inst: &Inst) -> bool {
    let resource = || Some(function.vars(&inst.args[inst.opcode()?.row().position(Field::Base)?]));
    format(inst) == Some(Format::Mubuf)
        && !inst.mods.addr64
        && resource() != function.scratch_descriptor.as_ref().map(|words| &words[..])
}

/// The memories that an access may touch, as a set of global memory, LDS and scratch.
fn memories(function: &Function, inst: &Inst) -> u8 {
    match format(inst) {
        Some(Format::Ds) => 0b010,
        Some(Format::Scratch) => 0b100,
        Some(Format::Mubuf) if !inst.mods.addr64 && !uses_given_resource(function, inst) => 0b100,
        Some(Format::Flat) if !inst.mods.known_global => 0b111,
        _ => 0b001,
    }
}

/// The operands that an access adds its offset to, and the bytes that it then covers.
fn extent(function: &Function, inst: &Inst) -> Option<([Option<Arg>; 2], Range<i32>)> {
    let row = inst.opcode().filter(|_| !uses_given_resource(function, inst))?.row();
    let bytes = row.memory.filter(|memory| memory.pair_stride.is_none())?.bytes;
    let address = [Field::Address, Field::Base].map(|field| row.position(field).map(|index| inst.args[index]));
    Some((address, inst.mods.offset..inst.mods.offset + i32::from(bytes)))
}

fn may_conflict(function: &Function, store: &Inst, load: &Inst) -> bool {
    let is_same = |a: &Option<Arg>, b: &Option<Arg>| match (a, b) {
        (Some(a @ Arg::Tuple { .. }), Some(b)) => function.vars(a) == function.vars(b),
        _ => a == b,
    };
    let lie_apart = || {
        let ((address, bytes), (other, others)) = extent(function, store).zip(extent(function, load))?;
        let has_same_base = format(store) == format(load) && address.iter().zip(&other).all(|(a, b)| is_same(a, b));
        Some(has_same_base && (bytes.end <= others.start || others.end <= bytes.start))
    };
    store.is_ordered
        || memories(function, store) & memories(function, load) != 0
            && store.region.may_overlap(load.region)
            && lie_apart() != Some(true)
}

impl Graph {
    pub fn new(function: &Function, processor: &Processor) -> Self {
        let mut vars = FILES.map(|file| vec![VarState::default(); function.var_count(file)]);
        let mut count = |args: &[Arg], is_passed: bool| {
            function.visit_all_vars(args, |var| {
                let state = &mut vars[var.file() as usize][var.index()];
                (state.uses_left, state.is_passed) = (state.uses_left + 1, state.is_passed || is_passed);
            });
        };
        for data in function.blocks.values() {
            data.insts.iter().for_each(|inst| count(inst.sources(), false));
            count(&data.args, true);
            if let Terminator::Branch { condition: Condition::Lanes { mask, .. }, .. } = data.terminator {
                count(&[mask], false);
            }
        }
        let gaps = Gaps {
            scalar: processor.wait_states(Cause::ValuWritesScalar, Need::ValuReadsScalar),
            transcendental: processor.wait_states(Cause::TranscendentalWritesVgpr, Need::PlainValuReadsVgpr),
            packed: processor.wait_states(Cause::WritesPartOfVgpr, Need::ValuUsesVgpr),
        };
        let longest = function.blocks.values().map(|data| data.insts.len()).max().unwrap_or(0);
        let (units, edges, sources) =
            (Vec::with_capacity(longest), Vec::with_capacity(2 * longest), Vec::with_capacity(2 * longest));
        let (stores, loads) = Default::default();
        Self { units, edges, sources, vars, start: 0, gaps, stores, loads }
    }

    /// Whether any result among these instructions comes late.
    pub fn has_waits(&self, insts: &[Inst]) -> bool {
        let gives_mask = |inst: &Inst| matches!(inst.results(), [Arg::Pair([low, _])] if low.file() == File::Scalar);
        insts.len() > 2 && insts.iter().any(|inst| self.latency(inst) > 1 || self.gaps.scalar > 0 && gives_mask(inst))
    }

    #[inline]
    fn latency(&self, inst: &Inst) -> u8 {
        let Some(row) = inst.opcode().map(|opcode| opcode.row()) else { return 1 };
        match row.format {
            _ if row.cost == Cost::Transcendental => 1 + self.gaps.transcendental,
            Format::Vop3p => 1 + self.gaps.packed,
            format if !touches_memory(format) || inst.results().iter().all(|&result| result == Arg::Off) => 1,
            format if format.is_vmem() => VECTOR_MEMORY_LATENCY,
            _ => NEAR_MEMORY_LATENCY,
        }
    }

    pub fn build(&mut self, function: &Function, data: &BlockData) {
        self.start += self.units.len() as u32 + 1;
        self.find_units(data);
        data.params.iter().for_each(|param| self.vars[param.file() as usize][param.index()].maker = self.start);
        let mut last_barrier = None;
        for unit in 0..self.units.len() as u32 {
            let (Span { start, end }, first_source) = (self.units[unit as usize].insts, self.sources.len());
            if data.insts[start as usize..end as usize].iter().any(Inst::is_scheduling_barrier) {
                (last_barrier.unwrap_or(0)..unit).for_each(|earlier| self.add_edge(earlier, unit, 1));
                last_barrier = Some(unit);
            } else if let Some(barrier) = last_barrier {
                self.add_edge(barrier, unit, 1);
            }
            for index in start as usize..end as usize {
                self.add_operands(function, &data.insts[index], unit);
                self.add_access(function, &data.insts, index, unit);
            }
            self.units[unit as usize].sources = first_source as u32..self.sources.len() as u32;
        }
        for unit in (0..self.units.len()).rev() {
            let dues = self.users(unit).map(|(user, latency)| self.units[user].due - latency);
            self.units[unit].due = dues.fold(unit as i32, i32::min);
        }
    }

    fn find_units(&mut self, data: &BlockData) {
        self.units.clear();
        self.edges.clear();
        self.sources.clear();
        self.stores.clear();
        self.loads.clear();
        let (mut flags, mut end) = (LiveFlags::before(data.terminator), data.insts.len() as u32);
        let mut is_pinned = flags.any();
        for (index, inst) in data.insts.iter().enumerate().rev() {
            flags.step_back(inst);
            is_pinned |= inst.results().iter().any(|&result| matches!(result, Arg::Reg(_)) && result != Arg::VCC);
            if !flags.any() || index == 0 {
                self.units.push(Unit {
                    insts: Span { start: index as u32, end: std::mem::replace(&mut end, index as u32) },
                    due: 0,
                    waiting: 0,
                    results: [0; 2],
                    is_pinned: std::mem::take(&mut is_pinned),
                    is_passed: false,
                    latency: 1,
                    is_vector: false,
                    sources: 0..0,
                    first_edge: NO_EDGE,
                });
            }
        }
        self.units.reverse();
    }

    #[inline]
    fn add_edge(&mut self, from: u32, to: u32, latency: u8) {
        let next = self.units[from as usize].first_edge;
        match self.edges.get_mut(next as usize) {
            _ if from == to => {}
            Some(edge) if edge.to == to => edge.latency = edge.latency.max(latency),
            _ => {
                self.units[from as usize].first_edge = self.edges.len() as u32;
                self.edges.push(Edge { to, next, latency });
                self.units[to as usize].waiting += 1;
            }
        }
    }

    #[inline]
    fn add_operands(&mut self, function: &Function, inst: &Inst, unit: u32) {
        let is_vector = format(inst).is_some_and(Format::is_valu);
        function.visit_all_vars(inst.sources(), |var| {
            let Some(place) = self.vars[var.file() as usize][var.index()].maker.checked_sub(self.start) else {
                return;
            };
            self.sources.push(var);
            if let Some(maker) = place.checked_sub(1) {
                let Unit { latency, is_vector: is_from_vector, .. } = self.units[maker as usize];
                let has_gap = is_vector && is_from_vector && var.file() == File::Scalar;
                self.add_edge(maker, unit, latency + if has_gap { self.gaps.scalar } else { 0 });
            }
        });
        let latency = self.latency(inst);
        let own = &mut self.units[unit as usize];
        (own.latency, own.is_vector) = (own.latency.max(latency), own.is_vector || is_vector);
        function.visit_all_vars(inst.results(), |var| {
            let state = &mut self.vars[var.file() as usize][var.index()];
            state.maker = self.start + 1 + unit;
            own.is_passed |= state.is_passed;
            own.results[var.file() as usize] = own.results[var.file() as usize].saturating_add(1);
        });
    }

    #[inline]
    fn add_access(&mut self, function: &Function, insts: &[Inst], index: usize, unit: u32) {
        let inst = &insts[index];
        if inst.is_ordered || inst.writes_memory() {
            self.loads.extend(self.stores.last().map(|&(_, last)| last));
            while let Some(earlier) = self.loads.pop() {
                self.add_edge(earlier, unit, 1);
            }
            self.stores.push((index, unit));
        } else if !inst.is_invariant && format(inst).is_some_and(touches_memory) {
            let mut passed = self.stores.iter().rev().enumerate();
            let barrier = passed.find(|&(count, &(store, _))| {
                count == MOST_STORES_PASSED || may_conflict(function, &insts[store], inst)
            });
            if let Some((_, &(_, earlier))) = barrier {
                self.add_edge(earlier, unit, 1);
            }
            self.loads.push(unit);
        }
    }

    /// The units that must follow this one, each with the time that it should follow by.
    #[inline]
    pub fn users(&self, unit: usize) -> impl Iterator<Item = (usize, i32)> {
        let edge = |index: u32| self.edges.get(index as usize);
        std::iter::successors(edge(self.units[unit].first_edge), move |found| edge(found.next))
            .map(|found| (found.to as usize, found.latency.into()))
    }

    /// For a variable of this block, the unit that defines it, unless it is a parameter, and how often it is read.
    #[inline]
    pub fn origin(&self, var: Var) -> (Option<usize>, u32) {
        let state = self.vars[var.file() as usize][var.index()];
        ((state.maker - self.start).checked_sub(1).map(|unit| unit as usize), state.uses_left)
    }

    /// The variables of this block that a unit reads.
    #[inline]
    pub fn sources(&self, unit: usize) -> &[Var] {
        let sources = &self.units[unit].sources;
        &self.sources[sources.start as usize..sources.end as usize]
    }

    /// Counts a unit's reads as made, and gives by how many SGPRs and VGPRs it raises the pressure, at most.
    #[inline]
    pub fn consume(&mut self, unit: usize) -> [i32; 2] {
        let Unit { results, ref sources, .. } = self.units[unit];
        let mut growth = results.map(i32::from);
        for var in &self.sources[sources.start as usize..sources.end as usize] {
            let uses_left = &mut self.vars[var.file() as usize][var.index()].uses_left;
            *uses_left -= 1;
            growth[var.file() as usize] -= i32::from(*uses_left == 0);
        }
        growth
    }

    /// Undoes [`Self::consume`].
    pub fn restore(&mut self, unit: usize) {
        let sources = &self.units[unit].sources;
        for var in &self.sources[sources.start as usize..sources.end as usize] {
            self.vars[var.file() as usize][var.index()].uses_left += 1;
        }
    }
}
