//! The tables of a report, which the text and the page both show.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use wavelift::report::{CallGraph, CallNode, Limit, Registers, Report, Value};

use super::facts::{amount, register_files, resource_name};
use super::source::Source;
use crate::prose::{listed, plural};
use crate::table::Column::{Numbers, Words};
use crate::table::Table;

/// The most names in one row.
const MOST_NAMES: usize = 24;

/// The tables that have rows, each with its title.
pub fn sections(report: &Report, source: &Source) -> Vec<(String, Table)> {
    let dynamic_lds = match report.dynamic_lds_bytes {
        0 => String::new(),
        bytes => format!(" and {bytes} more from the launch"),
    };
    let footprint = format!(
        "Registers ({} of code, {} of LDS{dynamic_lds}, {} of scratch per lane)",
        plural(report.code_bytes, "byte"),
        report.resources.lds_bytes,
        report.resources.scratch_bytes
    );
    let mut sections = vec![(footprint, registers_table(report)), ("Occupancy".to_owned(), occupancy_table(report))];
    sections.extend(report.call_graph.as_ref().map(|graph| (calls_title(report), calls_table(graph))));
    for (name, registers) in register_files(report) {
        let place = registers.peak_line.map(|line| format!(", {}", source.cite(line))).unwrap_or_default();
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
            registers.reserved.iter().map(|kept| format!("{} for {}", kept.count, kept.cause.text)).collect();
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

fn calls_title(report: &Report) -> String {
    let is_outside = |graph: &CallGraph| graph.vgprs_set_by.is_none() || graph.sgprs_set_by.is_none();
    let notes = [
        (report.resources.has_dynamic_stack, "the stack is dynamic"),
        (report.call_graph.as_ref().is_some_and(is_outside), "code from outside is granted the whole budget"),
    ];
    let notes: Vec<&str> = notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect();
    if notes.is_empty() { "Calls".to_owned() } else { format!("Calls ({})", notes.join("; ")) }
}

fn calls_table(graph: &CallGraph) -> Table {
    let row = |function: &CallNode| {
        let name = &function.name;
        let limits = [
            (graph.vgprs_set_by.as_ref() == Some(name), "VGPRs"),
            (graph.sgprs_set_by.as_ref() == Some(name), "SGPRs"),
            (graph.scratch_set_by.contains(name) && function.frame_bytes > 0, "scratch"),
        ];
        let limits: Vec<&str> = limits.into_iter().filter_map(|(is_set, limit)| is_set.then_some(limit)).collect();
        let mut callees: Vec<String> =
            function.callees.iter().map(|callee| callee.escape_debug().to_string()).collect();
        callees.extend(function.calls_indirectly.then(|| "(any address)".to_owned()));
        let counts = [function.vgprs, function.sgprs, function.frame_bytes].map(|count| count.to_string());
        [name.escape_debug().to_string()]
            .into_iter()
            .chain(counts)
            .chain([limits.join(", "), callees.join(", ")])
            .collect()
    };
    let columns =
        [Words("Function"), Numbers("VGPRs"), Numbers("SGPRs"), Numbers("Frame"), Words("Sets"), Words("Calls")];
    Table::new(&columns, graph.functions.iter().map(row))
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
            (Some(first), last) => source.cite_span(first, last.unwrap_or(first)),
            (None, _) => String::new(),
        };
        vec![total(&values).to_string(), lines, operation.to_owned(), names(&values, source)]
    };
    Table::new(&[Numbers("Registers"), Words("Lines"), Words("Made by"), Words("Values")], groups.into_iter().map(row))
}

fn names(values: &[Value], source: &Source) -> String {
    if values.len() > 1 && values.iter().all(|value| value.line.and_then(|line| source.name(line)).is_none()) {
        return format!("unnamed values of {} lines", values.len());
    }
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
            vec![moves.count.to_string(), format!("{name} {}", moves.kind.key()), moves.cause.text.clone()]
        })
    });
    Table::new(&[Numbers("Count"), Words("Move"), Words("Because")], rows)
}
