//! A quick run of random programs through the compiler.

use rayon::prelude::*;
use wavelift_difftest::{Compiler, Plan, Program, check};

#[test]
fn compiled_programs_agree_with_the_interpreter() {
    let failures = (0..100).into_par_iter().filter_map(|seed| {
        let processor = ["gfx803", "gfx900"][seed as usize % 2];
        let program = Program::new(&Plan::generate(seed, 30, &[]));
        let failure = check(&program, &Compiler::Wavelift { regalloc: None }, processor).err()?;
        Some(format!("difftest --seeds {seed} --mcpu {processor}: {failure}\n"))
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}
