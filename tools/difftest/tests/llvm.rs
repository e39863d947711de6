//! Tests the generator, the interpreter and the emulator on LLVM's code.

use wavelift_difftest::{Compiler, Feature, Plan, Program, Stage, check, check_text};

#[test]
fn llvm_agrees_with_the_interpreter() {
    for seed in 0..16 {
        let processor = ["gfx803", "gfx900"][seed as usize % 2];
        let result =
            check(&Program::new(&Plan::generate(seed, 10, &[Feature::OddElements])), &Compiler::Llc(2), processor);
        result.unwrap_or_else(|failure| panic!("seed {seed} on {processor}: {failure}"));
    }
}

#[test]
fn a_wrong_translation_is_mostly_noticed() {
    let is_noticed = |&seed: &u64| {
        let program = Program::new(&Plan::generate(seed, 30, &[Feature::OddElements]));
        let damaged = program.module.to_string().replace("= xor ", "= or ");
        check_text(&program, &damaged, &Compiler::Llc(2), "gfx900")
            .is_err_and(|failure| failure.stage == Stage::Compare)
    };
    let noticed = (0..8).filter(is_noticed).count();
    assert!(noticed > 4, "only {noticed} of 8");
}
