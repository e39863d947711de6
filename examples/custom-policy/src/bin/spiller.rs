//! Compiles a file with a spill heuristic of its own, and compares it with the default.
//!
//!     cargo run --bin spiller -- FILE.ll gfx900 32

use std::cmp::Reverse;
use std::error::Error;
use std::process::ExitCode;
use std::sync::Arc;

use custom_policy::{count, read_arguments};
use wavelift::policy::{Candidate, Eviction, Spiller};
use wavelift::report::MoveKind;

/// Spills the value whose uses run least often. Among equals, it takes the one that is needed last.
struct Coldest;

impl Spiller for Coldest {
    fn choose(&self, eviction: &Eviction) -> usize {
        let cost = |candidate: &Candidate| {
            let frequency: u64 = candidate.value.uses().map(|user| 8u64.pow(user.loop_depth().min(8))).sum();
            (frequency, Reverse(candidate.distance))
        };
        let indices = 0..eviction.candidates.len();
        indices.min_by_key(|&index| cost(&eviction.candidates[index])).expect("there is always a candidate")
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let (source, default) = read_arguments("spiller")?;
    let mut custom = default.clone();
    custom.custom_spiller = Some(Arc::new(Coldest));

    for (name, options) in [("furthest", default), ("coldest", custom)] {
        for report in wavelift::compile(&source, &options)?.reports {
            let stores = count(&report, MoveKind::Store);
            let reloads = count(&report, MoveKind::Reload);
            println!("{} with {name}: {stores} stores, {reloads} reloads", report.name);
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
