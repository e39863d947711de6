//! LLVM finds no wait, `s_nop` or other guard against a hazard missing from wavelift's code.
//!
//! The compiler and the emulator share their hazard rules, so a mistake in those passes both. This test uses neither:
//! it rewrites the command's assembly as LLVM's MIR, runs the passes that insert waits and wait states, and fails
//! if they add or strengthen any. It must not call wavelift's crates.
//!
//! Waits that only order memory are `llvm_memory_model`'s subject. Calls are inlined, as LLVM sees one function at a
//! time and would not know what a callee has waited for.

mod counts;
mod findings;
mod flat;
mod listing;
mod matrix;
mod mir;
mod mutations;
mod pseudo;
mod rdna;
mod sequences;
mod tools;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use tools::Processor;

const FOLDERS: [&str; 3] = ["examples", "tests/codegen", "tests/execute"];

/// One of each design.
const PROCESSORS: [Processor; 9] = [
    Processor::new("gfx600"),
    Processor::new("gfx700"),
    Processor::new("gfx803"),
    Processor { name: "gfx900", features: "-xnack" },
    Processor { name: "gfx900", features: "+xnack" },
    Processor::new("gfx908"),
    Processor::new("gfx90a"),
    Processor::new("gfx942"),
    Processor::new("gfx950"),
];

const WAVE32: &str = "+wavefrontsize32";
const WAVE64: &str = "+wavefrontsize64";

/// Each design of RDNA in both sizes of wave. To save time, each has one budget, by its index, and one level.
const RDNA: [(Processor, usize); 8] = [
    (Processor { name: "gfx1030", features: WAVE32 }, 1),
    (Processor { name: "gfx1030", features: WAVE64 }, 0),
    (Processor { name: "gfx1100", features: WAVE32 }, 0),
    (Processor { name: "gfx1100", features: WAVE64 }, 1),
    (Processor { name: "gfx1150", features: WAVE32 }, 1),
    (Processor { name: "gfx1150", features: WAVE64 }, 0),
    (Processor { name: "gfx1201", features: WAVE32 }, 0),
    (Processor { name: "gfx1201", features: WAVE64 }, 1),
];

/// The default, and one that makes both kinds of register spill.
const BUDGETS: [&[&str]; 2] = [&[], &["--max-vgprs=12", "--max-sgprs=24"]];

/// The optimiser both makes new sequences and folds away many that the inputs were written to show.
const LEVELS: [&str; 2] = ["-O0", "-O2"];

/// For each processor, budget and level.
const LEAST_INSTRUCTIONS: usize = 20_000;

fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

fn inputs() -> Vec<PathBuf> {
    let entries = FOLDERS.iter().flat_map(|folder| WalkDir::new(project_root().join(folder)).sort_by_file_name());
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "ll")).collect()
}

struct Outcome<'a> {
    compiled: Vec<&'a PathBuf>,
    failures: Vec<String>,
}

/// An input may need what the processor lacks, or more registers than the budget. `--nocapture` shows those.
fn check<'a>(inputs: &'a [PathBuf], processor: Processor, budget: &[&str]) -> Outcome<'a> {
    let options = format!("--mcpu={processor} {}", budget.join(" "));
    let mut compiled = Vec::new();
    let mut functions = Vec::new();
    let levels = if processor.is_rdna() { &LEVELS[1..] } else { &LEVELS };
    for (path, &level) in inputs.iter().flat_map(|path| levels.iter().map(move |level| (path, level))) {
        let source = format!("{} {options} {level}", path.display());
        match tools::compile(path, processor, &[budget, &[level, "--inline=all"]].concat()) {
            Ok(assembly) => {
                functions.extend(listing::parse(&tools::show_instructions(&assembly, processor), &source));
                compiled.push(path);
            }
            Err(refusal) => println!("{source}: {refusal}"),
        }
    }
    let count: usize = functions.iter().map(|function| function.instructions.len()).sum();
    println!("{options}: {count} instructions from {} of {} compiles", compiled.len(), inputs.len() * levels.len());

    let mut failures: Vec<_> = flat::find(&functions, processor).iter().map(ToString::to_string).collect();
    if count < LEAST_INSTRUCTIONS * levels.len() {
        failures.push(format!("{options}: only {count} instructions were checked"));
    }
    Outcome { compiled, failures }
}

#[test]
fn llvm_adds_nothing() {
    let inputs = inputs();
    let of_gcn = PROCESSORS.iter().flat_map(|&processor| BUDGETS.map(|budget| (processor, budget)));
    let runs: Vec<_> = of_gcn.chain(RDNA.map(|(processor, budget)| (processor, BUDGETS[budget]))).collect();
    let outcomes: Vec<_> = runs.into_par_iter().map(|(processor, budget)| check(&inputs, processor, budget)).collect();

    let failures: Vec<_> = outcomes.iter().flat_map(|outcome| &outcome.failures).map(String::as_str).collect();
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));

    let compiled: HashSet<_> = outcomes.iter().flat_map(|outcome| outcome.compiled.iter().copied()).collect();
    let unchecked: Vec<_> = inputs.iter().filter(|path| !compiled.contains(path)).collect();
    assert!(unchecked.is_empty(), "these compile for no processor: {unchecked:?}");
}
