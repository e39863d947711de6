//! A sweep for programs: JSON and CSV. Both have the same fields, which docs/workbench.md lists.

use serde_json::{Map, Value, json};
use wavelift::sweep::Measures;

use super::results::{Kernel, Variant};
use crate::Failure;

/// A spreadsheet evaluates a cell that starts with one of these, even in quotes.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

type Getter = fn(&Kernel, &Variant) -> Value;

/// New fields go at the end, so that the columns of CSV keep their places.
const FIELDS: [(&str, Getter); 22] = [
    ("file", |kernel, _| json!(kernel.file)),
    ("kernel", |kernel, _| json!(kernel.name)),
    ("processor", |kernel, _| json!(kernel.processor)),
    ("policy", |_, variant| json!(variant.policy())),
    ("target", |_, variant| json!(variant.target())),
    ("waves", |_, variant| measure(variant, |measures| measures.waves)),
    ("vgprs", |_, variant| measure(variant, |measures| measures.vgprs)),
    ("sgprs", |_, variant| measure(variant, |measures| measures.sgprs)),
    ("vgpr_spills", |_, variant| measure(variant, |measures| measures.vgpr_spills)),
    ("sgpr_spills", |_, variant| measure(variant, |measures| measures.sgpr_spills)),
    ("scratch_bytes", |_, variant| measure(variant, |measures| measures.scratch_bytes)),
    ("code_bytes", |_, variant| measure(variant, |measures| measures.code_bytes)),
    ("compile_ms", |_, variant| measure(variant, compile_ms)),
    ("executed_instructions", |_, variant| measure(variant, |measures| measures.run.map(|run| run.instructions))),
    ("modelled_cycles", |_, variant| measure(variant, |measures| measures.run.map(|run| run.cycles))),
    ("best", |_, variant| json!(variant.row.is_best)),
    ("error", |_, variant| json!(variant.row.outcome.as_ref().err().map(ToString::to_string))),
    ("spill", |_, variant| json!(variant.spill_name())),
    ("baseline", |_, variant| json!(variant.row.is_baseline.then_some(&variant.row.name))),
    ("elapsed_cycles", |_, variant| json!(variant.elapsed_cycles())),
    ("rank", |_, variant| json!(variant.row.rank)),
    ("winner", |_, variant| json!(variant.row.is_winner)),
];

/// Null for a variant that has no measures.
fn measure<T: Into<Value>>(variant: &Variant, get: fn(&Measures) -> T) -> Value {
    variant.row.outcome.as_ref().map_or(Value::Null, |measures| get(measures).into())
}

fn compile_ms(measures: &Measures) -> Option<f64> {
    measures.compile_time.map(|time| time.as_micros() as f64 / 1e3)
}

pub fn record(kernel: &Kernel, variant: &Variant) -> Map<String, Value> {
    FIELDS.iter().map(|(name, get)| (name.to_string(), get(kernel, variant))).collect()
}

fn records(kernels: &[Kernel]) -> impl Iterator<Item = Map<String, Value>> {
    kernels.iter().flat_map(|kernel| kernel.variants.iter().map(move |variant| record(kernel, variant)))
}

pub fn json(kernels: &[Kernel]) -> Result<Vec<u8>, Failure> {
    Ok(format!("{:#}\n", json!({ "variants": Value::from_iter(records(kernels)) })).into_bytes())
}

pub fn csv(kernels: &[Kernel]) -> Result<Vec<u8>, Failure> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(FIELDS.map(|(name, _)| name)).map_err(Failure::refused)?;
    for record in records(kernels) {
        writer.write_record(record.into_values().map(csv_cell)).map_err(Failure::refused)?;
    }
    writer.into_inner().map_err(Failure::refused)
}

fn csv_cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.starts_with(FORMULA_STARTS) => format!("'{text}"),
        Value::String(text) => text,
        other => other.to_string(),
    }
}
