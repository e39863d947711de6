//! Turns the allocator's record of one register file into [`Registers`].

use std::collections::{BTreeMap, HashMap, HashSet};

use wavelift_abi::{Interface, SpecialSgprs, Target};
use wavelift_codegen::regalloc::record::{self, Cause, Home, Kind, Record, Substitution};
use wavelift_codegen::{Allocation, Rule, Trace, WaveCap};
use wavelift_isa::{Feature, Listing, Reg};
use wavelift_object::Entry;

use super::occupancy::thresholds;
use super::{Holding, MoveKind, Moves, Reason, Registers, Reserved, Threshold, Value, known};

pub fn vector(target: &Target, entry: &Entry, trace: &Trace) -> Registers {
    let Entry { resources, interface, .. } = entry;
    let usage = &resources.usage;
    let own = usage.vgprs + resources.debugger_vgprs.len() as u16;
    let with_accumulators = target.vector_count(own, trace.accumulator_agprs);
    let reserved = [
        ("sgpr_spills", "spilled SGPRs", trace.sgpr_spill_vgprs as u16),
        ("debugger", "the debugger", resources.debugger_vgprs.len() as u16),
        ("accumulators", "accumulators in AGPRs", with_accumulators - own),
        ("agprs", "spills to AGPRs", target.vector_count(own, usage.agprs).saturating_sub(with_accumulators)),
    ];
    let rule = budget_rule(trace.vector.rule, "vgpr", interface);
    let thresholds = thresholds(1..=Reg::VGPRS.max(resources.vgpr_count), |count| target.occupancy(0, count));
    registers(entry, &trace.vector, &trace.lines, resources.vgpr_count, &reserved, rule, thresholds)
}

pub fn scalar(target: &Target, entry: &Entry, trace: &Trace) -> Registers {
    let Entry { resources, interface, .. } = entry;
    let usage = &resources.usage;
    let special = SpecialSgprs::of(target, usage.vcc, usage.flat_scratch);
    let has_init_bug = target.processor.has(Feature::SgprInitBug);
    let padding = if has_init_bug { resources.sgpr_count - special.total() - usage.sgprs } else { 0 };
    let reserved = [
        ("scratch_spills", "spills of SGPRs to scratch", trace.overflow_sgprs as u16),
        ("vcc", "VCC", special.vcc),
        ("xnack_mask", "the XNACK mask", special.xnack_mask),
        ("flat_scratch", "flat_scratch", special.flat_scratch),
        ("init_bug", "a hardware bug that fixes the count", padding),
    ];
    let rule = budget_rule(trace.scalar.rule, "sgpr", interface);
    let most = target.max_sgprs(1).min(target.processor.addressable_sgprs + special.total());
    let counts = if has_init_bug { resources.sgpr_count..=resources.sgpr_count } else { 1..=most };
    let thresholds = thresholds(counts, |count| target.occupancy(count, 0));
    registers(entry, &trace.scalar, &trace.lines, resources.sgpr_count, &reserved, rule, thresholds)
}

fn budget_rule(rule: Rule, register: &str, interface: &Interface) -> Reason {
    let items = interface.work_group.flat_size.end();
    match rule {
        Rule::Hardware => Reason::new("hardware", "the hardware's limit for one wave"),
        Rule::WorkGroupSize => Reason::new(
            "work_group_size",
            format!("the need to fit {items} work-items (amdgpu-flat-work-group-size) on one compute unit"),
        ),
        Rule::WavesAttribute => Reason::new("waves_attribute", "the minimum in amdgpu-waves-per-eu"),
        Rule::CountAttribute => Reason::new("count_attribute", format!("the attribute amdgpu-num-{register}")),
        Rule::AgprAttribute => Reason::new("agpr_attribute", "the AGPRs that amdgpu-agpr-alloc sets aside"),
        Rule::RaisedCount(cap) => raised_count(cap),
        Rule::Inputs => {
            Reason::new("inputs", "the inputs that arrive in registers, which outnumber what attributes allow")
        }
        Rule::WavesLimit => Reason::new("waves_option", "the option --waves"),
        Rule::CountLimit => Reason::new("count_option", format!("the option --max-{register}s")),
    }
}

fn raised_count(cap: WaveCap) -> Reason {
    let (key, cause) = match cap {
        WaveCap::WorkGroupSize => ("work_group_size", "the size of a work-group (amdgpu-flat-work-group-size)"),
        WaveCap::Lds => ("lds", "the LDS of a work-group"),
        WaveCap::WavesAttribute => ("waves_attribute", "the maximum in amdgpu-waves-per-eu"),
    };
    Reason::new(key, format!("{cause}, with which the fewer registers of amdgpu-num-vgpr would gain no wave"))
}

fn substitution(substitution: Substitution) -> Reason {
    match substitution {
        Substitution::FixedRegisters => {
            Reason::new("fixed_registers", "ion ran, as no other policy can meet fixed operands and clobbers")
        }
        Substitution::SpillsByIon => Reason::new("spills_by_ion", "ion ran, as regalloc2 was to choose what to spill"),
        Substitution::TooManyValues => {
            Reason::new("too_many_values", "best-fit ran, as there are more values than regalloc2 can number")
        }
        Substitution::LaneReads => Reason::new(
            "lane_reads",
            "the heuristic furthest ran, as regalloc2 could spill a value whose inactive lanes are read",
        ),
    }
}

fn registers(
    entry: &Entry,
    allocation: &Allocation,
    lines: &[u32],
    used: u16,
    reserved: &[(&'static str, &str, u16)],
    budget_rule: Reason,
    thresholds: Vec<Threshold>,
) -> Registers {
    let Allocation { record, origins, .. } = allocation;
    let reserved = reserved.iter().filter(|(.., count)| *count > 0);
    let places = places(allocation);
    let own_steps = record.after.iter().zip(&places).filter(|(step, _)| !step.is_spill_code);
    let own_places: Vec<usize> = own_steps.map(|(_, &place)| place).collect();
    let peak_instruction = own_places[record.peak.step].min(lines.len().saturating_sub(1));
    let (earlier, later) = lines.split_at(peak_instruction);
    let mut seen = HashSet::new();
    let in_slots = record.tenancies.iter().filter(|tenancy| matches!(tenancy.home, Home::Slot(_)));
    Registers {
        used: used.into(),
        reserved: reserved
            .map(|&(key, text, count)| Reserved { cause: Reason::new(key, text), count: count.into() })
            .collect(),
        budget: allocation.budget,
        budget_rule,
        policy: record.method.policy,
        substitution: record.method.substitution.map(substitution),
        values: record.method.values,
        values_by_regalloc2: record.method.values_by_regalloc2,
        thresholds,
        peak: record.peak.values.len() as u32,
        peak_instruction,
        peak_line: later.iter().chain(earlier.iter().rev()).copied().find_map(known),
        live: by_line(record.peak.values.iter().copied()),
        spilled: by_line(in_slots.map(|tenancy| tenancy.value).filter(|value| seen.insert(value.var))),
        moves: moves(record),
        pressure: pressure(record, &own_places, lines.len()),
        added: origins.iter().map(|origin| origin.added.map(move_kind)).collect(),
        holdings: holdings(allocation, &entry.listing, &places),
    }
}

/// For each step of [`Record::after`], its last final instruction; or for one that left none, that of the next step.
fn places(Allocation { record, origins, .. }: &Allocation) -> Vec<usize> {
    let mut places = vec![origins.len(); record.after.len()];
    for (at, origin) in origins.iter().enumerate() {
        origin.step.into_iter().for_each(|step| places[step] = at);
    }
    (1..places.len()).rev().for_each(|step| places[step - 1] = places[step - 1].min(places[step]));
    places
}

/// An instruction that the allocator never saw, or added, has the pressure of the next one that it was given.
fn pressure(record: &Record, places: &[usize], length: usize) -> Vec<u32> {
    let mut pressure: Vec<u32> = Vec::with_capacity(length + 1);
    for (step, &place) in record.before.iter().zip(places) {
        pressure.resize(place + 1, step.pressure);
        pressure[place] = pressure[place].max(step.pressure);
    }
    pressure.truncate(length);
    pressure
}

fn holdings(allocation: &Allocation, listing: &Listing, places: &[usize]) -> Vec<Holding> {
    // A register changes hands at the move that fills it on an edge, which belongs to no step.
    let mut handovers = HashMap::new();
    for (at, (origin, inst)) in allocation.origins.iter().zip(&listing.insts).enumerate() {
        if origin.step.is_none() && matches!(origin.added, Some(kind) if kind != Kind::Store) {
            let next = places[places.partition_point(|&place| place < at)];
            let numbers = inst.writes().filter_map(|range| range.first.as_vgpr().or(range.first.as_sgpr()));
            handovers.extend(numbers.map(|number| ((u32::from(number), next), at)));
        }
    }
    let holding = |tenancy: &record::Tenancy| {
        let Home::Register(register) = tenancy.home else { return None };
        let [start, end] = [tenancy.steps.start, tenancy.steps.end].map(|step| places[step as usize]);
        let [start, end] = [start, end].map(|place| handovers.get(&(register, place)).copied().unwrap_or(place));
        (start < end).then(|| Holding { register, instructions: start..end, line: line_of(tenancy.value) })
    };
    let mut holdings: Vec<_> = allocation.record.tenancies.iter().filter_map(holding).collect();
    holdings.sort_unstable_by_key(|holding| (holding.register, holding.instructions.start));
    holdings
}

fn line_of(value: record::Value) -> Option<u32> {
    known(value.line).filter(|_| value.constant.is_none())
}

fn tally<K: Ord>(keys: impl Iterator<Item = K>) -> impl Iterator<Item = (K, u32)> {
    let mut counts = BTreeMap::new();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts.into_iter()
}

fn by_line(values: impl Iterator<Item = record::Value>) -> Vec<Value> {
    tally(values.map(line_of)).map(|(line, registers)| Value { line, registers }).collect()
}

fn moves(record: &Record) -> Vec<Moves> {
    let counts = tally(record.insertions.iter().map(|insertion| (insertion.kind, insertion.cause)));
    counts.map(|((kind, cause), count)| Moves { kind: move_kind(kind), cause: reason(kind, cause), count }).collect()
}

fn move_kind(kind: Kind) -> MoveKind {
    match kind {
        Kind::Store => MoveKind::Store,
        Kind::Reload => MoveKind::Reload,
        Kind::Rematerialisation => MoveKind::Constant,
        Kind::Copy => MoveKind::Copy,
    }
}

fn reason(kind: Kind, cause: Cause) -> Reason {
    match cause {
        Cause::Edge if kind == Kind::Rematerialisation => Reason::new("phi", "it flows into a phi"),
        Cause::Pressure => Reason::new("pressure", "more values are live than the budget holds"),
        Cause::Edge => Reason::new("phi", "a phi and what flows into it are in different places"),
        Cause::Tuple => Reason::new("tuple", "an operand needs adjacent registers"),
        Cause::Tied => Reason::new("tied", "an instruction overwrites a source that is still needed"),
        Cause::Input => Reason::new("input", "a value leaves the register that it arrives in"),
        Cause::Fixed => Reason::new("fixed", "an operand must be in a given register"),
        Cause::Split => Reason::new("split", "a live range changes its register, to fit between others"),
        Cause::Output => Reason::new("output", "a result must be left in a given register"),
    }
}
