//! Tests the generator, the interpreter and the emulator on LLVM's code.

use wavelift_difftest::{Compiler, Plan, Program, Stage, check, check_text};

#[test]
fn llvm_agrees_with_the_interpreter() {
    for seed in 0..16 {
        let processor = ["gfx803", "gfx900"][seed as usize % 2];
        let result = check(&Program::new(&Plan::generate(seed, 10, &[])), &Compiler::Llc(2), processor);
        result.unwrap_or_else(|failure| panic!("seed {seed} on {processor}: {failure}"));
    }
}

#[test]
fn a_wrong_translation_is_noticed() {
    let program = Program::new(&Plan::generate(0, 10, &[]));
    let damaged = program.module.to_string().replace("= xor ", "= or ");
    assert_eq!(check_text(&program, &damaged, &Compiler::Llc(2), "gfx900").unwrap_err().stage, Stage::Compare);
}
