//! A report in words: first the answers, then the tables behind them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use wavelift::report::{Limit, MoveKind, Registers, Report, Resource, Value};

use super::source::Source;
use super::table::Column::{Numbers, Words};
use super::table::{Table, listed, plural, printable, wrap};
use super::{count_moves, count_reserved, count_spills, kind_name, register_files};

/// The most names in a row of a table, and in a sentence.
const MOST_NAMES: usize = 24;
const MOST_CULPRITS: usize = 4;

pub fn render(report: &Report, source: &Source) -> String {
    let mut text = printable(&format!("{} ({})", report.name, source.place(report))) + "\n";
    text.extend(summary(report, source).iter().map(|paragraph| format!("\n{}\n", wrap(paragraph, 0))));
    text.extend(sections(report, source).iter().map(|(title, table)| format!("\n{title}\n{}", table.text())));
    text
}

/// Paragraphs that say why the kernel spills, and what would gain a wave.
pub fn summary(report: &Report, source: &Source) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for (name, registers) in register_files(report).into_iter().filter(|(_, registers)| count_spills(registers) > 0) {
        paragraphs.push(format!("{} {}", why_it_spills(name, registers, source), what_spills(registers, source)));
    }
    if paragraphs.is_empty() {
        let (demand, budget) = (demand("VGPR", &report.vgprs, source), report.vgprs.budget);
        paragraphs.push(format!("It does not spill. It needs {demand}, and the budget is {budget}."));
    }
    paragraphs.push(what_gains_a_wave(report));
    paragraphs
}

/// Such as `84 VGPRs at line 31 (%b)`.
fn demand(name: &str, registers: &Registers, source: &Source) -> String {
    let place = match registers.peak_line.map(|line| (line, source.name(line))) {
        Some((line, Some(value))) => format!("line {line} ({value})"),
        Some((line, None)) => format!("line {line}"),
        None => "its peak".to_owned(),
    };
    format!("{} at {place}", plural(registers.peak, name))
}

fn why_it_spills(name: &str, registers: &Registers, source: &Source) -> String {
    let Registers { peak, budget, budget_rule, .. } = registers;
    let (demand, budget) = (demand(name, registers, source), format!("{budget}, set by {}", budget_rule.text));
    if *peak <= registers.budget {
        let cause = "Reserved registers and gaps in the allocation take the rest";
        return format!("It spills {name}s, though it needs only {demand} and the budget is {budget}. {cause}.");
    }
    let needed = peak + count_reserved(registers);
    let remedy = match registers.thresholds.iter().rfind(|&&(_, most)| most >= needed) {
        Some(&(waves, _)) if budget_rule.key != "hardware" => {
            format!("Easing that would let the peak fit, with at most {} per SIMD", plural(waves, "wave"))
        }
        _ => "No budget is that large, so only fewer live values would help".to_owned(),
    };
    format!("It spills {name}s. It needs {demand}, but the budget is {budget}. {remedy}.")
}

fn what_spills(registers: &Registers, source: &Source) -> String {
    let mut spilled = registers.spilled.clone();
    spilled.sort_by_key(|value| Reverse(value.registers));
    let mut culprits: Vec<_> = spilled.iter().take(MOST_CULPRITS).map(|value| source.label(value.line)).collect();
    culprits.extend((spilled.len() > MOST_CULPRITS).then(|| format!("{} more", spilled.len() - MOST_CULPRITS)));
    let [stores, reloads] =
        [MoveKind::Store, MoveKind::Reload].map(|kind| plural(count_moves(registers, kind), kind_name(kind)));
    format!("Spilling {} takes {stores} and {reloads}.", listed(&culprits))
}

fn resource_name(resource: Resource) -> &'static str {
    match resource {
        Resource::Vgprs => "VGPRs",
        Resource::Sgprs => "SGPRs",
        Resource::Lds => "LDS",
        Resource::WorkGroup => "the work-group size",
        Resource::Attribute => "the maximum in amdgpu-waves-per-eu",
        _ => "the processor",
    }
}

/// What a resource is measured in, and how much of it is used.
fn amount(report: &Report, resource: Resource) -> Option<(&'static str, u32)> {
    match resource {
        Resource::Vgprs => Some(("VGPR", report.vgprs.used)),
        Resource::Sgprs => Some(("SGPR", report.sgprs.used)),
        Resource::Lds => Some(("LDS byte", report.resources.lds_bytes)),
        _ => None,
    }
}

/// The resources that hold the kernel at its occupancy. Where the processor does, no other matters.
pub fn limiters(report: &Report) -> Vec<&Limit> {
    let (processor, others): (Vec<_>, Vec<_>) =
        (report.limits.iter().filter(|limit| limit.waves <= report.resources.waves_per_simd))
            .partition(|limit| limit.resource == Resource::Processor);
    if processor.is_empty() { others } else { processor }
}

fn what_gains_a_wave(report: &Report) -> String {
    let (limiters, runs) =
        (limiters(report), format!("It runs {} per SIMD", plural(report.resources.waves_per_simd, "wave")));
    if limiters.iter().any(|limit| limit.resource == Resource::Processor) {
        return format!("{runs}, the most that {} holds.", report.processor);
    }
    let names: Vec<_> = limiters.iter().map(|limit| resource_name(limit.resource).to_owned()).collect();
    let limited = format!("{runs}, limited by {}.", listed(&names));
    let cut = |limit: &&Limit| {
        let ((unit, used), excess) = (amount(report, limit.resource)?, limit.excess?);
        Some(format!("{} (from {used} to {})", plural(excess, unit), used - excess))
    };
    let Some(cuts) = limiters.iter().map(cut).collect::<Option<Vec<_>>>() else {
        return format!("{limited} Using fewer registers would not gain a wave.");
    };
    let outlook = limiters.iter().filter_map(|limit| outlook(report, limit));
    outlook.fold(format!("{limited} To gain a wave, {} must go.", listed(&cuts)), |text, more| text + " " + &more)
}

/// Whether the values could fit in the registers that one more wave leaves.
fn outlook(report: &Report, limit: &Limit) -> Option<String> {
    let (name, registers) = match limit.resource {
        Resource::Vgprs => ("VGPR", &report.vgprs),
        Resource::Sgprs => ("SGPR", &report.sgprs),
        _ => return None,
    };
    let room = (registers.used - limit.excess?).saturating_sub(count_reserved(registers));
    Some(match registers.peak.saturating_sub(room) {
        0 => format!(
            "The peak of {} would fit, so --waves {} or another policy may do it without spills.",
            plural(registers.peak, name),
            limit.waves + 1
        ),
        over => format!(
            "The peak would be {} over that, so --waves {} would spill unless fewer values are live.",
            plural(over, name),
            limit.waves + 1
        ),
    })
}

/// The tables that have rows, each with its title.
pub fn sections(report: &Report, source: &Source) -> Vec<(String, Table)> {
    let footprint = format!(
        "Registers ({} of code, {} of LDS, {} of scratch per lane)",
        plural(report.code_bytes, "byte"),
        report.resources.lds_bytes,
        report.resources.scratch_bytes
    );
    let mut sections = vec![(footprint, registers_table(report)), ("Occupancy".to_owned(), occupancy_table(report))];
    for (name, registers) in register_files(report) {
        let place = registers.peak_line.map(|line| format!(", line {line}")).unwrap_or_default();
        sections.push((format!("Live at the {name} peak{place}"), values_table(&registers.live, source)));
    }
    for (name, registers) in register_files(report) {
        sections.push((format!("Spilled from {name}s"), values_table(&registers.spilled, source)));
    }
    sections.push(("Spills and copies".to_owned(), moves_table(report)));
    sections.retain(|(_, table)| !table.rows.is_empty());
    sections
}

fn registers_table(report: &Report) -> Table {
    let row = |(name, registers): (&str, &Registers)| {
        let reserved: Vec<_> =
            registers.reserved.iter().map(|(why, count)| format!("{count} for {}", why.text)).collect();
        let reserved = if reserved.is_empty() { String::new() } else { format!(". Reserved: {}", listed(&reserved)) };
        let [used, peak, budget] = [registers.used, registers.peak, registers.budget].map(|count| count.to_string());
        vec![format!("{name}s"), used, peak, budget, format!("Budget: {}{reserved}.", registers.budget_rule.text)]
    };
    let columns = [Words("File"), Numbers("Used"), Numbers("Peak"), Numbers("Budget"), Words("Why")];
    Table::new(&columns, register_files(report).map(row))
}

fn occupancy_table(report: &Report) -> Table {
    let row = |limit: &Limit| {
        let advice = amount(report, limit.resource).zip(limit.excess);
        let advice = advice.map(|((unit, used), excess)| format!("at most {}", plural(used - excess, unit)));
        vec![resource_name(limit.resource).to_owned(), limit.waves.to_string(), advice.unwrap_or_default()]
    };
    Table::new(&[Words("Limit"), Numbers("Waves"), Words("For more")], report.limits.iter().map(row))
}

/// A row for each operation, those with the most registers first.
fn values_table(values: &[Value], source: &Source) -> Table {
    let mut groups: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for &value in values {
        groups.entry(value.line.map_or("", |line| source.operation(line))).or_default().push(value);
    }
    let total = |values: &[Value]| values.iter().map(|value| value.registers).sum::<u32>();
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, values)| Reverse(total(values)));
    let row = |(operation, values): (&str, Vec<Value>)| {
        let lines = match (values[0].line, values[values.len() - 1].line) {
            (Some(first), Some(last)) if first < last => format!("{first}-{last}"),
            (first, _) => first.map(|line| line.to_string()).unwrap_or_default(),
        };
        vec![total(&values).to_string(), lines, operation.to_owned(), names(&values, source)]
    };
    Table::new(&[Numbers("Registers"), Words("Lines"), Words("Made by"), Words("Values")], groups.into_iter().map(row))
}

fn names(values: &[Value], source: &Source) -> String {
    let name = |value: &Value| match value.registers {
        count if count > 1 && values.len() > 1 => format!("{}({count})", source.label(value.line)),
        _ => source.label(value.line),
    };
    let names = values.iter().take(MOST_NAMES).map(name).collect::<Vec<_>>().join(", ");
    if values.len() > MOST_NAMES { format!("{names} and {} more", values.len() - MOST_NAMES) } else { names }
}

fn moves_table(report: &Report) -> Table {
    let rows = register_files(report).into_iter().flat_map(|(name, registers)| {
        registers.moves.iter().map(move |moves| {
            vec![moves.count.to_string(), format!("{name} {}", kind_name(moves.kind)), moves.cause.text.clone()]
        })
    });
    Table::new(&[Numbers("Count"), Words("Move"), Words("Because")], rows)
}
