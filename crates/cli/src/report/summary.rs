//! The first lines of a report, in plain words.

use std::cmp::Reverse;
use std::collections::HashMap;

use wavelift::Options;
use wavelift::report::{Limit, MoveKind, Registers, Report, Resource};

use super::facts::{
    amount, count_all_spills, count_moves, count_reserved, count_spills, limiters, register_files, resource_name,
};
use super::source::Source;
use crate::prose::{listed, plural};

/// The most spilled values that a sentence names.
const MOST_CULPRITS: usize = 4;

/// Paragraphs that say why the kernel spills, and what would gain a wave.
pub fn paragraphs(report: &Report, source: &Source, trials: &mut Trials) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for (name, registers) in register_files(report).into_iter().filter(|(_, registers)| count_spills(registers) > 0) {
        let overflows = registers.reserved.iter().any(|reserved| reserved.cause.key == "scratch_spills");
        let place = match name {
            "SGPR" if overflows => " to lanes of VGPRs and to scratch",
            "SGPR" => " to lanes of VGPRs",
            _ if report.resources.scratch_bytes == 0 => " to AGPRs",
            _ => "",
        };
        paragraphs.push(why_it_spills(name, registers, source) + " " + &what_spills(registers, place, source));
    }
    if paragraphs.is_empty() {
        let demand = demand("VGPR", &report.vgprs, source);
        let budget = report.vgprs.budget;
        paragraphs.push(format!("It does not spill. It needs {demand}, and the budget is {budget}."));
    }
    for (name, registers) in register_files(report) {
        if let Some(reason) = &registers.substitution {
            paragraphs.push(format!("Its {name}s were not allocated as asked: {}.", reason.text));
        }
    }
    paragraphs.push(what_gains_a_wave(report, trials));
    if report.uses_dynamic_lds && report.dynamic_lds_bytes == 0 {
        paragraphs.push("The LDS that its launch adds can cost waves. --dynamic-lds counts it.".to_owned());
    }
    paragraphs
}

/// Such as `84 VGPRs at line 31 (%b)`.
fn demand(name: &str, registers: &Registers, source: &Source) -> String {
    let place = match registers.peak_line.map(|line| (line, source.name(line))) {
        Some((line, Some(value))) => format!("{} ({value})", source.cite(line)),
        Some((line, None)) => source.cite(line),
        None => "its peak".to_owned(),
    };
    format!("{} at {place}", plural(registers.peak, name))
}

fn why_it_spills(name: &str, registers: &Registers, source: &Source) -> String {
    let Registers { peak, budget, budget_rule, .. } = registers;
    let demand = demand(name, registers, source);
    let budget = format!("{budget}, set by {}", budget_rule.text);
    if *peak <= registers.budget {
        let cause = "Reserved registers and gaps in the allocation take the rest";
        return format!("It spills {name}s, though it needs only {demand} and the budget is {budget}. {cause}.");
    }
    let needed = peak + count_reserved(registers);
    let remedy = match registers.thresholds.iter().rfind(|step| step.registers >= needed) {
        Some(step) if budget_rule.key != "hardware" => {
            format!("Easing that would let the peak fit, with at most {} per SIMD", plural(step.waves, "wave"))
        }
        _ => "No budget is that large, so only fewer live values would help".to_owned(),
    };
    format!("It spills {name}s. It needs {demand}, but the budget is {budget}. {remedy}.")
}

fn what_spills(registers: &Registers, place: &str, source: &Source) -> String {
    let mut spilled = registers.spilled.clone();
    spilled.sort_by_key(|value| Reverse(value.registers));
    let mut culprits: Vec<_> = spilled.iter().take(MOST_CULPRITS).map(|value| source.label(value.line)).collect();
    culprits.extend((spilled.len() > MOST_CULPRITS).then(|| format!("{} more", spilled.len() - MOST_CULPRITS)));
    let [stores, reloads] =
        [MoveKind::Store, MoveKind::Reload].map(|kind| plural(count_moves(registers, kind), kind.key()));
    format!("Spilling {}{place} takes {stores} and {reloads}.", listed(&culprits))
}

fn what_gains_a_wave(report: &Report, trials: &mut Trials) -> String {
    let limiters = limiters(report);
    let runs = format!("It runs {} per SIMD", plural(report.resources.waves_per_simd, "wave"));
    if limiters.iter().any(|limit| limit.resource == Resource::Processor) {
        return format!("{runs}, the most that {} holds.", report.processor);
    }
    let names: Vec<_> = limiters.iter().map(|limit| resource_name(limit.resource).to_owned()).collect();
    let limited = format!("{runs}, limited by {}.", listed(&names));
    let cut = |limit: &&Limit| {
        let (unit, used) = amount(report, limit.resource)?;
        let excess = limit.excess?;
        Some(format!("{} (from {used} to {})", plural(excess, unit), used - excess))
    };
    let Some(cuts) = limiters.iter().map(cut).collect::<Option<Vec<_>>>() else {
        return format!("{limited} Using fewer registers would not gain a wave.");
    };
    let advice = format!("{limited} To gain a wave, {} must go.", listed(&cuts));
    match limiters.iter().any(|limit| limit.resource == Resource::Lds) {
        true => advice,
        false => advice + " " + &trials.one_more_wave(report),
    }
}

/// Compilations for other occupancies. The scheduler adapts to the budget, so only trying tells what a wave costs.
pub struct Trials<'a> {
    inputs: &'a [wavelift::Source],
    options: Options,
    /// For each target that was tried, the spills of each kernel that reached it.
    spills: HashMap<u32, HashMap<String, u32>>,
}

impl<'a> Trials<'a> {
    pub fn new(inputs: &'a [wavelift::Source], options: Options) -> Self {
        Self { inputs, options, spills: HashMap::new() }
    }

    fn one_more_wave(&mut self, report: &Report) -> String {
        let waves = report.resources.waves_per_simd + 1;
        self.options.waves = Some(waves);
        let attempt = || {
            let reports =
                wavelift::compile_linked(self.inputs, &self.options).into_iter().flat_map(|done| done.reports);
            let reached = reports.filter(|trial| trial.resources.waves_per_simd >= waves);
            reached.map(|trial| (trial.name.clone(), count_all_spills(&trial))).collect()
        };
        match self.spills.entry(waves).or_insert_with(attempt).get(&report.name) {
            Some(0) => format!("--waves {waves} does that without spilling."),
            Some(spills) => format!("--waves {waves} does that with {spills} stores and reloads."),
            None => format!("--waves {waves} cannot do that."),
        }
    }
}
