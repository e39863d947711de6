//! A sweep for people: a table in the terminal, or a page with a plot and the same table.

use serde_json::{Value, json};

use super::records::record;
use super::results::{Kernel, Variant, target_name};
use crate::prose::{printable, wrap};
use crate::table::Column::{Numbers, Words};
use crate::table::Table;
use crate::{Failure, html};

/// The field of a record that each column of figures shows, and the column's head.
const COMPILE_COLUMNS: [(&str, &str); 8] = [
    ("waves", "Waves"),
    ("vgprs", "VGPRs"),
    ("sgprs", "SGPRs"),
    ("vgpr_spills", "V-spills"),
    ("sgpr_spills", "S-spills"),
    ("scratch_bytes", "Scratch"),
    ("code_bytes", "Code"),
    ("compile_ms", "ms"),
];
const RUN_COLUMNS: [(&str, &str); 4] = [
    ("executed_instructions", "Executed"),
    ("modelled_cycles", "Cycles"),
    ("elapsed_cycles", "Elapsed"),
    ("rank", "Rank"),
];

/// Neighbouring variants that differ only in their target and compile time share a line. The first stands for all.
fn lines(kernel: &Kernel) -> impl Iterator<Item = &[Variant]> {
    let figures = |variant: &Variant| {
        variant.row.outcome.clone().map(|mut measures| {
            measures.compile_time = None;
            measures
        })
    };
    kernel
        .variants
        .chunk_by(move |a, b| a.policy() == b.policy() && a.spill_name() == b.spill_name() && figures(a) == figures(b))
}

/// Such as `none,1-4`. A baseline has no target.
fn target_names(line: &[Variant]) -> String {
    if line[0].row.is_baseline {
        return String::new();
    }
    let spans = line.chunk_by(|a, b| a.target().is_some_and(|waves| b.target() == Some(waves + 1)));
    let name = |span: &[Variant]| match span {
        [first, .., last] => format!("{}-{}", target_name(first.target()), target_name(last.target())),
        _ => target_name(span[0].target()),
    };
    spans.map(name).collect::<Vec<_>>().join(",")
}

fn figure(value: &Value) -> String {
    match value.as_f64() {
        None => "-".to_owned(),
        Some(milliseconds) if value.is_f64() => format!("{milliseconds:.1}"),
        Some(_) => value.to_string(),
    }
}

fn table(kernel: &Kernel) -> Table {
    let shows_spill = kernel.has_several_spills();
    let mut figures = COMPILE_COLUMNS.to_vec();
    if kernel.was_run() {
        figures.extend(RUN_COLUMNS);
    }
    let mut columns = vec![Words(""), Words("Policy")];
    if shows_spill {
        columns.push(Words("Spill"));
    }
    columns.push(Words("Target"));
    columns.extend(figures.iter().map(|&(_, head)| Numbers(head)));

    let cells = |line: &[Variant]| {
        let variant = &line[0];
        let mark = if variant.row.is_best { "*" } else { "" };
        let mut cells = vec![mark.to_owned(), variant.policy().to_owned()];
        if shows_spill {
            cells.push(variant.spill_name().unwrap_or_default());
        }
        cells.push(target_names(line));
        match &variant.row.outcome {
            Ok(_) => {
                let record = record(kernel, variant);
                cells.extend(figures.iter().map(|&(field, _)| figure(&record[field])));
            }
            Err(cause) if variant.went_wrong() => cells.push(format!("WRONG: {cause}")),
            Err(cause) => cells.push(cause.to_string()),
        }
        cells
    };
    Table::new(&columns, lines(kernel).map(cells))
}

/// Names the winner, if the kernel was run.
fn verdict(kernel: &Kernel) -> Option<String> {
    let winner = kernel.variants.iter().find(|variant| variant.row.is_winner)?;
    let kind = if winner.row.is_baseline { "the baseline " } else { "" };
    Some(format!("Winner: {kind}{}, with {} elapsed cycles.", winner.row.name, winner.elapsed_cycles()?))
}

fn notes(was_run: bool) -> Vec<&'static str> {
    let units = "Spills count stores and reloads, scratch and code count bytes, and ms is the file's compile time.";
    if !was_run {
        return vec!["* No other variant does as well on waves, spills and code, and better on one.", units];
    }
    vec![
        "* No other variant does as well on both waves and cycles, and better on one.",
        units,
        "Every variant with figures gave the same results. Cycles times each wave alone. Elapsed times the whole launch \
         on one compute unit, and gives the rank. Both are modelled, and predict no running time.",
    ]
}

fn place(kernel: &Kernel) -> String {
    format!("{}, {}", kernel.file, kernel.processor)
}

pub fn text(kernels: &[Kernel]) -> String {
    let mut text = String::new();
    for kernel in kernels {
        text += &printable(&format!("{} ({})", kernel.name, place(kernel)));
        text += "\n";
        text += &table(kernel).text();
        if let Some(verdict) = verdict(kernel) {
            text += &format!("\n{}\n", wrap(&verdict, 0));
        }
        text += "\n";
    }
    if !kernels.is_empty() {
        for note in notes(kernels.iter().any(Kernel::was_run)) {
            text += &wrap(note, 0);
            text += "\n";
        }
    }
    text
}

/// One mark of the plot. Those of one series share a shape and a colour.
fn point(kernel: &Kernel, line: &[Variant]) -> Value {
    let variant = &line[0];
    let series = match variant.spill_name().filter(|_| kernel.has_several_spills()) {
        Some(spill) => format!("{}, {spill}", variant.policy()),
        None => variant.policy().to_owned(),
    };
    let mut point = record(kernel, variant);
    point.insert("targets".to_owned(), target_names(line).into());
    point.insert("series".to_owned(), series.into());
    point.into()
}

pub fn page(kernels: &[Kernel]) -> Result<Vec<u8>, Failure> {
    let data = |kernel: &Kernel| {
        json!({
            "name": kernel.name,
            "place": place(kernel),
            "variants": Value::from_iter(lines(kernel).map(|line| point(kernel, line))),
            "table": table(kernel).json(),
            "verdict": verdict(kernel),
            "notes": notes(kernel.was_run()),
        })
    };
    Ok(html::page(html::SWEEP, &json!({ "kernels": Value::from_iter(kernels.iter().map(data)) })).into_bytes())
}
