//! Compiles a file with a live-range splitter of its own, and compares that with no splitter.
//!
//!     cargo run --bin splitter -- FILE.ll gfx900 32

use std::error::Error;
use std::process::ExitCode;
use std::sync::Arc;

use custom_policy::{count, read_arguments};
use wavelift::policy::{Code, Instruction, Split, Splitter};
use wavelift::report::MoveKind;

/// Splits each value at the start of a loop that reads it. The part in the loop can then keep its register, even if
/// the part before the loop is spilled.
struct BeforeLoops;

impl Splitter for BeforeLoops {
    fn split(&self, code: &Code) -> Vec<Split> {
        let instructions: Vec<Instruction> = code.instructions().collect();
        let mut splits = Vec::new();
        for (index, &[entry, first]) in instructions.array_windows().enumerate() {
            if first.loop_depth() <= entry.loop_depth() {
                continue;
            }
            let body = instructions[index + 1..].iter().take_while(|inside| inside.loop_depth() >= first.loop_depth());
            let points = first.point()..=body.last().unwrap_or(&first).point();
            for value in code.values().filter(|value| value.is_live_before(entry) && !value.is_pinned()) {
                if value.uses().any(|user| points.contains(&user.point())) {
                    splits.push(Split::new(value, entry));
                }
            }
        }
        splits
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let (source, default) = read_arguments("splitter")?;
    let mut custom = default.clone();
    custom.custom_splitter = Some(Arc::new(BeforeLoops));

    for (name, options) in [("whole", default), ("split", custom)] {
        for report in wavelift::compile(&source, &options)?.reports {
            let reloads = count(&report, MoveKind::Reload);
            let copies = count(&report, MoveKind::Copy);
            println!("{} {name}: {} values, {reloads} reloads, {copies} copies", report.name, report.vgprs.values);
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
