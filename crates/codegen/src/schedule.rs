//! Issues loads early, as far as registers allow.
//!
//! Each load moves up its block, taking the instructions that make its address with it, until its latency is covered,
//! something that it depends on is met, or the pressure would cost a wave of occupancy. All else keeps its order, so
//! the peak pressure never rises above that limit. Instructions that pass SCC or VCC to each other move as one.

use std::ops::Range;

use smallvec::SmallVec;
use wavelift_abi::{Budget, Target};
use wavelift_isa::{Access, Format, Implicit};
use wavelift_mir::{Arg, BlockData, Condition, File, Function, Inst, Op, Terminator, Var};
use wavelift_regalloc::Pressure;

const FILES: [File; 2] = [File::Scalar, File::Vector];
/// The most units that one load takes with it.
const MOST_CARRIED: usize = 24;
/// SGPRs left for the masks of control flow, which do not exist yet.
const MASK_ALLOWANCE: u32 = 12;

/// What the scheduler gives up for what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Balance {
    /// As few registers as it can, whatever the waiting.
    Pressure,
    /// Hides latency with the registers that cost no wave.
    #[default]
    Occupancy,
    /// Hides latency with the whole budget.
    Latency,
}

/// A number of SGPRs and of VGPRs.
type Counts = [u32; 2];

/// The memories that an instruction may touch, as a set.
type Memories = u8;
const GLOBAL: Memories = 1;
const LDS: Memories = 2;
const SCRATCH: Memories = 4;
const ALL: Memories = GLOBAL | LDS | SCRATCH;

/// Instructions that stay together.
#[derive(Clone)]
struct Unit {
    insts: Range<u32>,
    /// The registers in use after it, at most.
    live: Counts,
    reads: Memories,
    writes: Memories,
    /// For a load, over how many units its latency stretches.
    latency: u16,
    was_hoisted: bool,
}

struct Scheduler<'a> {
    function: &'a Function,
    limits: Counts,
    /// By file and variable.
    use_counts: [Vec<u32>; 2],
    is_loaded: [Vec<bool>; 2],
}

/// The most registers to have live, so that the waves which the unscheduled code allows still fit after allocation.
fn limits(target: &Target, budget: &Budget, balance: Balance, peaks: Counts) -> Counts {
    let with_slack = |count: u32| count + count / 16 + 1;
    let waves = target.occupancy(0, with_slack(peaks[1]).min(budget.vgprs.into()) as u16);
    let room = match balance {
        Balance::Pressure => return peaks,
        Balance::Occupancy => budget.for_waves(target, waves.min(*budget.waves.end())),
        Balance::Latency => budget.clone(),
    };
    [u32::from(room.sgprs).saturating_sub(MASK_ALLOWANCE), (u32::from(room.vgprs) * 15 / 16).saturating_sub(1)]
}

pub fn schedule(function: &mut Function, target: &Target, budget: &Budget, balance: Balance) {
    let pressures = FILES.map(|file| Pressure::new(function, file));
    let mut use_counts = FILES.map(|file| vec![0; function.var_count(file)]);
    for data in function.blocks.values() {
        let args = data.insts.iter().flat_map(Inst::sources).chain(&data.args);
        args.flat_map(|arg| function.vars(arg)).for_each(|var| use_counts[var.file() as usize][var.index()] += 1);
    }
    let limits = limits(target, budget, balance, pressures.each_ref().map(Pressure::peak));
    let mut is_loaded = FILES.map(|file| vec![false; function.var_count(file)]);
    for block in function.blocks.keys() {
        let data = &function.blocks[block];
        if !data.insts.iter().any(|inst| latency(inst) > 0) {
            continue;
        }
        let mut scheduler = Scheduler { function, limits, use_counts, is_loaded };
        let mut units =
            scheduler.units(data, |index| pressures.each_ref().map(|pressure| pressure.before(block, index)));
        for position in 1..units.len() {
            if units[position].latency > 0 {
                scheduler.hoist(&data.insts, &mut units[..=position]);
            }
        }
        let insts = scheduler.flatten(&data.insts, &units[1..], target.xnack_may_be_on());
        (use_counts, is_loaded) = (scheduler.use_counts, scheduler.is_loaded);
        function.blocks[block].insts = insts;
    }
}

fn format(inst: &Inst) -> Option<Format> {
    inst.opcode().map(|opcode| opcode.row().format)
}

/// How many instructions run in the time that a load takes, or 0 for anything that is not to be moved.
fn latency(inst: &Inst) -> u16 {
    let memory = inst.opcode().and_then(|opcode| opcode.row().memory);
    match (memory.map(|memory| memory.access), format(inst)) {
        (Some(Access::Load), Some(format)) if !inst.is_ordered => {
            if format.is_vmem() {
                200
            } else {
                48
            }
        }
        _ => 0,
    }
}

fn memories(inst: &Inst) -> Memories {
    match format(inst) {
        _ if inst.is_ordered => ALL,
        _ if inst.is_invariant => 0,
        Some(Format::Ds) => LDS,
        Some(Format::Scratch) => SCRATCH,
        Some(Format::Mubuf) if !inst.mods.addr64 => SCRATCH,
        Some(Format::Flat) if !inst.mods.known_global => ALL,
        Some(Format::Smem | Format::Mubuf | Format::Flat | Format::Global) => GLOBAL,
        _ => 0,
    }
}

impl Scheduler<'_> {
    fn results<'i>(&'i self, insts: &'i [Inst], unit: &Unit) -> impl Iterator<Item = Var> + use<'i> {
        let args = insts[unit.insts.start as usize..unit.insts.end as usize].iter().flat_map(Inst::results);
        args.flat_map(|arg| self.function.vars(arg)).copied()
    }

    fn sources<'i>(&'i self, insts: &'i [Inst], unit: &Unit) -> impl Iterator<Item = Var> + use<'i> {
        let args = insts[unit.insts.start as usize..unit.insts.end as usize].iter().flat_map(Inst::sources);
        args.flat_map(|arg| self.function.vars(arg)).copied()
    }

    /// The block in units, after an empty one that nothing can pass.
    fn units(&mut self, data: &BlockData, live_before: impl Fn(usize) -> Counts) -> Vec<Unit> {
        let blank = |at: usize| Unit {
            insts: at as u32..at as u32,
            live: live_before(at),
            reads: 0,
            writes: 0,
            latency: 0,
            was_hoisted: false,
        };
        let mut units: Vec<Unit> = Vec::with_capacity(data.insts.len() + 1);
        let (mut scc, mut vcc) =
            (matches!(data.terminator, Terminator::Branch { condition: Condition::Scc, .. }), false);
        for (index, inst) in data.insts.iter().enumerate().rev() {
            if units.is_empty() || !(scc || vcc) {
                units.push(blank(index + 1));
            }
            let last = units.len() - 1;
            let unit = &mut units[last];
            unit.insts.start = index as u32;
            unit.latency = if scc || vcc || inst.reads_vcc() {
                0
            } else {
                unit.latency.max(latency(inst)) * u16::from(unit.insts.len() == 1)
            };
            unit.reads |= memories(inst);
            unit.writes |= if inst.is_ordered || inst.writes_memory() { memories(inst) } else { 0 };
            scc = scc && !inst.writes_scc() || inst.reads_implicitly(Implicit::SCC);
            vcc = vcc && !inst.results().contains(&Arg::VCC) || inst.reads_vcc();
            for var in inst.results().iter().filter(|_| latency(inst) > 0).flat_map(|arg| self.function.vars(arg)) {
                self.is_loaded[var.file() as usize][var.index()] = true;
            }
        }
        units.push(blank(0));
        units.reverse();
        units
    }

    /// Moves the last unit, which is a load, up among the others.
    fn hoist(&self, insts: &[Inst], units: &mut [Unit]) {
        let position = units.len() - 1;
        let load = units[position].clone();
        let mut needs: SmallVec<[Var; 32]> = self.sources(insts, &load).collect();
        let mut carried = SmallVec::<[usize; MOST_CARRIED]>::from_slice(&[position]);
        // The registers that the moved units hold over those that they pass.
        let mut extra = [0; 2];
        self.results(insts, &load).for_each(|var| extra[var.file() as usize] += 1);
        let (mut destination, mut extra_there) = (position, extra);
        for at in (position.saturating_sub(load.latency.into()).max(1)..position).rev() {
            let unit = &units[at];
            if unit.writes & load.reads != 0 {
                break;
            } else if self.results(insts, unit).any(|var| needs.contains(&var)) {
                if unit.reads != 0 || unit.latency > 0 || carried.len() == MOST_CARRIED {
                    break;
                }
                let is_shared =
                    |var: &Var| self.use_counts[var.file() as usize][var.index()] > u32::from(needs.contains(var));
                self.results(insts, unit).filter(is_shared).for_each(|var| extra[var.file() as usize] += 1);
                needs.extend(self.sources(insts, unit));
                carried.push(at);
                continue;
            } else if (0..2).any(|file| {
                extra[file] > 0 && unit.live[file].max(units[at - 1].live[file]) + extra[file] > self.limits[file]
            }) {
                break;
            }
            // Loads that are issued together keep their order, which is the order in which they are needed.
            let waits = || self.sources(insts, unit).any(|var| self.is_loaded[var.file() as usize][var.index()]);
            if !unit.was_hoisted || waits() {
                (destination, extra_there) = (at, extra);
            }
        }
        carried.retain(|&mut at| at >= destination);
        let before = units[destination - 1].live;
        for (moved, &at) in carried.iter().rev().enumerate() {
            units[destination + moved..=at].rotate_right(1);
            let unit = &mut units[destination + moved];
            (unit.live, unit.was_hoisted) = (before, true);
        }
        for unit in units[destination..].iter_mut().filter(|_| destination < position) {
            unit.live = [0, 1].map(|file| unit.live[file] + extra_there[file]);
        }
        units[destination].live = if destination < position { units[destination].live } else { load.live };
    }

    /// A run of loads can be replayed after a page fault, so none may overwrite another's address. Keeping the
    /// addresses live to the end of the run avoids the padding that would otherwise split it.
    fn flatten(&self, insts: &[Inst], units: &[Unit], xnack: bool) -> Vec<Inst> {
        let mut flat = Vec::with_capacity(insts.len() + 4);
        let replayed_file =
            |unit: &Unit| match format(&insts[unit.insts.start as usize]).filter(|_| xnack && unit.latency > 0)? {
                Format::Smem => Some(File::Scalar),
                format => format.is_vmem().then_some(File::Vector),
            };
        for run in units.chunk_by(|a, b| replayed_file(a).is_some() && replayed_file(a) == replayed_file(b)) {
            run.iter()
                .for_each(|unit| flat.extend_from_slice(&insts[unit.insts.start as usize..unit.insts.end as usize]));
            let ([_, .., last], Some(file)) = (run, replayed_file(&run[0])) else { continue };
            let mut addresses: SmallVec<[Arg; 16]> = run
                .iter()
                .flat_map(|unit| self.sources(insts, unit))
                .filter(|var| var.file() == file)
                .map(Arg::Var)
                .collect();
            addresses.dedup();
            if last.live[file as usize] + addresses.len().min(8) as u32 <= self.limits[file as usize]
                && addresses.len() <= 16
            {
                flat.extend(addresses.chunks(Inst::TIED).map(|kept| Inst::pseudo(Op::Fence, 0, kept)));
            }
        }
        flat
    }
}
