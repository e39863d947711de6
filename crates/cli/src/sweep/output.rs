//! A sweep as a table, JSON, CSV or a page. The fields of JSON and CSV are the same; docs/workbench.md lists them.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::Target;
use super::variant::{Error, Kernel, Measures, Variant};
use crate::prose::{printable, wrap};
use crate::table::Column::{Numbers, Words};
use crate::table::Table;
use crate::{Failure, html};

/// A measure's field, the head of its column, and its value.
type Measure = (&'static str, &'static str, fn(&Measures) -> Value);

const MEASURES: [Measure; 10] = [
    ("waves", "Waves", |measures| measures.waves.into()),
    ("vgprs", "VGPRs", |measures| measures.vgprs.into()),
    ("sgprs", "SGPRs", |measures| measures.sgprs.into()),
    ("vgpr_spills", "V-spills", |measures| measures.vgpr_spills.into()),
    ("sgpr_spills", "S-spills", |measures| measures.sgpr_spills.into()),
    ("scratch_bytes", "Scratch", |measures| measures.scratch_bytes.into()),
    ("code_bytes", "Code", |measures| measures.code_bytes.into()),
    ("compile_ms", "ms", |measures| (measures.compile_time.as_micros() as f64 / 1e3).into()),
    ("executed_instructions", "Executed", |measures| measures.cost.map(|cost| cost.instructions).into()),
    ("modelled_cycles", "Cycles", |measures| measures.cost.map(|cost| cost.cycles).into()),
];
/// The last of those need a run.
const RUN_MEASURES: usize = 2;

/// A spreadsheet evaluates a cell that starts with one of these, even in quotes.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

const FIRST_FIELDS: [&str; 5] = ["file", "kernel", "processor", "policy", "target"];
const LAST_FIELDS: [&str; 2] = ["best", "error"];

fn fields() -> impl Iterator<Item = &'static str> {
    FIRST_FIELDS.into_iter().chain(MEASURES.map(|(field, ..)| field)).chain(LAST_FIELDS)
}

/// In the order of [`fields`].
fn values(
    kernel: &Kernel,
    Variant { policy, target, outcome, is_best }: &Variant,
) -> impl Iterator<Item = Value> + use<> {
    let first = [json!(kernel.file), json!(kernel.name), json!(kernel.processor), json!(policy), json!(target)];
    let measures = MEASURES.map(|(.., value)| outcome.as_ref().map_or(Value::Null, value));
    first.into_iter().chain(measures).chain([json!(is_best), json!(outcome.as_ref().err().map(Error::to_string))])
}

fn record(kernel: &Kernel, variant: &Variant) -> Map<String, Value> {
    fields().map(str::to_owned).zip(values(kernel, variant)).collect()
}

fn variants(kernels: &[Kernel]) -> impl Iterator<Item = (&Kernel, &Variant)> {
    kernels.iter().flat_map(|kernel| kernel.variants.iter().map(move |variant| (kernel, variant)))
}

pub fn json(kernels: &[Kernel]) -> Result<Vec<u8>, Failure> {
    let records = Value::from_iter(variants(kernels).map(|(kernel, variant)| record(kernel, variant)));
    Ok(format!("{:#}\n", json!({ "variants": records })).into_bytes())
}

pub fn csv(kernels: &[Kernel]) -> Result<Vec<u8>, Failure> {
    let cell = |value| match value {
        Value::Null => String::new(),
        Value::String(text) if text.starts_with(FORMULA_STARTS) => format!("'{text}"),
        Value::String(text) => text,
        other => other.to_string(),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(fields()).map_err(Failure::refused)?;
    for (kernel, variant) in variants(kernels) {
        writer.write_record(values(kernel, variant).map(cell)).map_err(Failure::refused)?;
    }
    writer.into_inner().map_err(Failure::refused)
}

pub fn target_name(target: Target) -> String {
    target.map_or("none".to_owned(), |waves| waves.to_string())
}

/// For people, neighbouring targets that gave the same figures share a row: the first of them, and all their names.
fn rows(kernel: &Kernel) -> impl Iterator<Item = (&Variant, String)> {
    let figures = |variant: &Variant| {
        variant.outcome.clone().map(|measures| Measures { compile_time: Duration::ZERO, ..measures })
    };
    let runs = kernel.variants.chunk_by(move |a, b| a.policy == b.policy && figures(a) == figures(b));
    runs.map(|run| (&run[0], target_names(run)))
}

/// Such as `none,1-4`.
fn target_names(variants: &[Variant]) -> String {
    let spans = variants.chunk_by(|a, b| a.target.is_some_and(|waves| b.target == Some(waves + 1)));
    let name = |span: &[Variant]| match span {
        [first, .., last] => format!("{}-{}", target_name(first.target), target_name(last.target)),
        _ => target_name(span[0].target),
    };
    spans.map(name).collect::<Vec<_>>().join(",")
}

fn table(kernel: &Kernel) -> Table {
    let shown = &MEASURES[..MEASURES.len() - if kernel.was_run() { 0 } else { RUN_MEASURES }];
    let mut columns = vec![Words(""), Words("Policy"), Words("Target")];
    columns.extend(shown.iter().map(|&(_, head, _)| Numbers(head)));
    let cell =
        |value: Value| value.as_f64().filter(|_| value.is_f64()).map_or(value.to_string(), |ms| format!("{ms:.1}"));
    let row = |(variant, targets): (&Variant, String)| {
        let mut row = vec![if variant.is_best { "*" } else { "" }.to_owned(), variant.policy.clone(), targets];
        match &variant.outcome {
            Ok(measures) => row.extend(shown.iter().map(|(.., value)| cell(value(measures)))),
            Err(Error::Impossible(cause)) => row.push(cause.clone()),
            Err(Error::Wrong(cause)) => row.push(format!("WRONG: {cause}")),
        }
        row
    };
    Table::new(&columns, rows(kernel).map(row))
}

fn notes(was_run: bool) -> Vec<&'static str> {
    let mut notes = vec![match was_run {
        true => "* No other variant does as well on both waves and cycles, and better on one.",
        false => "* No other variant does as well on waves, spills and code, and better on one.",
    }];
    notes.push("Spills count stores and reloads, scratch and code count bytes, and ms is the file's compile time.");
    notes.extend(was_run.then_some(
        "Every variant with figures gave the same results. Cycles are modelled, each wave alone, so they leave out the \
         latency that more waves would hide.",
    ));
    notes
}

fn place(kernel: &Kernel) -> String {
    format!("{}, {}", kernel.file, kernel.processor)
}

pub fn text(kernels: &[Kernel]) -> String {
    let title = |kernel: &Kernel| printable(&format!("{} ({})", kernel.name, place(kernel)));
    let mut text: String =
        kernels.iter().map(|kernel| format!("{}\n{}\n", title(kernel), table(kernel).text())).collect();
    if !kernels.is_empty() {
        text.extend(notes(kernels.iter().any(Kernel::was_run)).iter().map(|note| wrap(note, 0) + "\n"));
    }
    text
}

pub fn page(kernels: &[Kernel]) -> Result<Vec<u8>, Failure> {
    let data = |kernel: &Kernel| {
        let row = |(variant, targets): (&Variant, String)| {
            Value::from_iter(record(kernel, variant).into_iter().chain([("targets".to_owned(), targets.into())]))
        };
        json!({
            "name": kernel.name,
            "place": place(kernel),
            "variants": Value::from_iter(rows(kernel).map(row)),
            "table": table(kernel).json(),
            "notes": notes(kernel.was_run()),
        })
    };
    Ok(html::page(html::SWEEP, &json!({ "kernels": Value::from_iter(kernels.iter().map(data)) })).into_bytes())
}
