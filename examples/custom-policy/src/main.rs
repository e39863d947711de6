//! Compiles a file with a register allocation policy of its own, and prints the registers that each kernel uses.
//!
//!     cargo run -- FILE.ll gfx900

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::error::Error;
use std::process::ExitCode;
use std::sync::Arc;

use wavelift::policy::{Policy, Problem, Web};

/// Places the widest webs first, each in the lowest registers that are free whenever it needs them.
struct WidestFirst;

impl Policy for WidestFirst {
    fn assign(&self, problem: &Problem) -> Vec<u32> {
        let mut webs: Vec<(usize, Web)> = problem.webs().enumerate().collect();
        webs.sort_by_key(|(_, web)| Reverse(web.width()));
        // From a register and the point at which a stay starts, to the point at which it ends.
        let mut taken = BTreeMap::new();
        let mut firsts = vec![0; webs.len()];
        for (index, web) in webs {
            let is_free = |first: u32| {
                web.stays().all(|stay| {
                    let register = first + stay.offset;
                    let last_before = taken.range((register, 0)..(register, stay.points.end)).next_back();
                    last_before.is_none_or(|(_, &end)| end <= stay.points.start)
                })
            };
            let mut candidates = web.hint().into_iter().chain(0..);
            let first = candidates.find(|&first| web.allows(first) && is_free(first)).expect("numbers never run out");
            taken.extend(web.stays().map(|stay| ((first + stay.offset, stay.points.start), stay.points.end)));
            firsts[index] = first;
        }
        firsts
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: custom-policy FILE.ll [PROCESSOR]")?;
    let source = std::fs::read(&path).map_err(|error| format!("cannot read {path}: {error}"))?;

    let mut options = wavelift::Options::default();
    options.processor = arguments.next();
    options.file_name = Some(path);
    options.custom_policy = Some(Arc::new(WidestFirst));
    for kernel in wavelift::compile(source, &options)?.kernels {
        let wavelift::Resources { vgprs, sgprs, spilled_vgprs, waves_per_simd, .. } = kernel.resources;
        println!(
            "{}: {vgprs} VGPRs, {sgprs} SGPRs, {spilled_vgprs} spilled VGPRs, {waves_per_simd} waves",
            kernel.name
        );
    }
    Ok(())
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
