//! A quick run of random programs through the compiler.

use rayon::prelude::*;
use wavelift_difftest::{Compiler, Knobs, PROCESSORS, Plan, Program, check};

#[test]
fn compiled_programs_agree_with_the_interpreter() {
    let failures = (0..100).into_par_iter().filter_map(|seed| {
        let processor = PROCESSORS[seed as usize % PROCESSORS.len()];
        let plan = Plan::generate(seed, 30, processor, &[]);
        let failure =
            check(&Program::new(&plan), &Compiler::Wavelift(Knobs::generate(&plan, true)), processor).err()?;
        Some(format!("difftest --seeds {seed} --mcpu {processor}: {failure}\n"))
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}
