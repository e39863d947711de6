//! The data that `html/report.js` draws. What each instruction has is kept in columns, which keeps large pages small.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use wavelift::report::{Holding, Instruction, MoveKind, Registers, Report};

use super::facts::{count_all_spills, count_reserved, register_files};
use super::sections::sections;
use super::source::Source;
use crate::table::Table;

/// Of a line of the input. A constant vector can go on for pages.
const MOST_QUOTED_CHARS: usize = 300;

pub fn data(reports: &[Report], summaries: &[Vec<String>], source: &Source) -> Value {
    let lines: BTreeSet<u32> = reports.iter().flat_map(mentioned_lines).collect();
    let quote = |line: u32| {
        let text: String = source.text(line).chars().take(MOST_QUOTED_CHARS).collect();
        let quoted = json!({
            "name": source.label(Some(line)),
            "operation": source.operation(line),
            "place": source.cite(line),
            "number": source.number(line),
            "text": text,
        });
        (line.to_string(), quoted)
    };
    let kernels = reports.iter().zip(summaries).map(|(report, summary)| kernel(report, summary, source));
    json!({ "kernels": Value::from_iter(kernels), "source": Value::from_iter(lines.into_iter().map(quote)) })
}

fn mentioned_lines(report: &Report) -> impl Iterator<Item = u32> {
    let holdings = report.vgprs.holdings.iter().chain(&report.sgprs.holdings);
    report.code.iter().map(|inst| inst.line).chain(holdings.map(|holding| holding.line)).flatten()
}

fn kernel(report: &Report, summary: &[String], source: &Source) -> Value {
    let section = |(title, table): (String, Table)| json!({ "title": title, "table": table.json() });
    let labels =
        |(at, inst): (usize, &Instruction)| (!inst.labels.is_empty()).then(|| (at.to_string(), json!(inst.labels)));
    json!({
        "name": report.name,
        "place": source.place(report),
        "summary": summary,
        "figures": [
            [report.resources.waves_per_simd, "waves per SIMD"],
            [report.vgprs.used, "VGPRs"],
            [report.sgprs.used, "SGPRs"],
            [count_all_spills(report), "spill moves"],
        ],
        "sections": Value::from_iter(sections(report, source).into_iter().map(section)),
        "code": Value::from_iter(report.code.iter().map(|inst| inst.text.as_str())),
        "lines": Value::from_iter(report.code.iter().map(|inst| inst.line.unwrap_or(0))),
        "labels": Value::from_iter(report.code.iter().enumerate().filter_map(labels)),
        "files": register_files(report).map(|(name, registers)| file(name, registers)),
    })
}

fn file(name: &str, registers: &Registers) -> Value {
    let holding = |Holding { register, instructions, line, .. }: &Holding| {
        json!([register, instructions.start, instructions.end, line.unwrap_or(0)])
    };
    json!({
        "name": format!("{name}s"),
        "prefix": name[..1].to_lowercase(),
        "used": registers.used,
        "reserved": count_reserved(registers),
        "budget": registers.budget,
        "peak": registers.peak,
        "peakAt": registers.peak_instruction,
        "steps": Value::from_iter(registers.thresholds.iter().map(|step| [step.waves, step.registers])),
        "pressure": registers.pressure,
        "roles": Value::from_iter(registers.added.iter().map(|kind| kind.map_or("", MoveKind::key))),
        "holdings": Value::from_iter(registers.holdings.iter().map(holding)),
    })
}
