//! Tests the generator, the interpreter and the emulator on LLVM's code.

use wavelift_difftest::{Compiler, Feature, PROCESSORS, Plan, Program, Stage, check, check_text};

fn plan(seed: u64, size: usize, processor: &str) -> Plan {
    Plan::generate(seed, size, processor, &Feature::LACKING_IN_LLVM)
}

#[test]
fn llvm_agrees_with_the_interpreter() {
    for seed in 0..20 {
        let processor = PROCESSORS[seed as usize % PROCESSORS.len()];
        let result = check(&Program::new(&plan(seed, 10, processor)), &Compiler::Llc(2), processor);
        result.unwrap_or_else(|failure| panic!("seed {seed} on {processor}: {failure}"));
    }
}

#[test]
fn a_wrong_translation_is_mostly_noticed() {
    let is_noticed = |&seed: &u64| {
        let program = Program::new(&plan(seed, 30, "gfx900"));
        let damaged = program.text().replace("= xor ", "= or ");
        check_text(&program, &damaged, &Compiler::Llc(2), "gfx900")
            .is_err_and(|failure| failure.stage == Stage::Compare)
    };
    let noticed = (0..8).filter(is_noticed).count();
    assert!(noticed > 4, "only {noticed} of 8");
}
