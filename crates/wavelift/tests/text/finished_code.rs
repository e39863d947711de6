//! Each rule for the text of finished code, with a body that breaks it.

use wavelift::{ErrorKind, Options, compile};

/// In a body, `|` ends a line and `>` marks the line that is at fault.
#[track_caller]
fn refused(pass: &str, body: &str, message: &str) {
    let marked = format!("wavelift mir 1|target gfx803|after {pass}|function \"f\" {{{body}|}}");
    let line = marked.split('|').position(|line| line.contains('>')).expect("a line is marked") + 1;
    let error = compile(marked.replace('|', "\n").replace('>', ""), &Options::default()).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Invalid, "{error}");
    assert!(error.to_string().contains(message), "{error}");
    assert_eq!(error.diagnostic.location.unwrap().line as usize, line, "{body}");
}

#[test]
fn labels() {
    refused("emit", "| .L0: | >.L0:", ".L0 stands twice");
    refused("emit", "| .L0: | >.L2:", "there is no .L1");
    refused("emit", "> | s_endpgm | .L0:", "the code must start with .L0");
    refused("branches", "| .L0: | >s_branch .L1", "there is no such label");
}

#[test]
fn notes() {
    refused("emit", "| .L0: | >s_nop 0 !soon", "expected a note");
    refused("emit", "| .L0: | >v_movrels_b32_e32 v0, v1 !reach 0 1 !reach 0 2", "`reach` is given twice");
    refused("emit", "| .L0: | >v_movrels_b32_e32 v0, v255 !reach 0 1", "operand 1 cannot reach 1 further VGPRs");
}

#[test]
fn instructions() {
    refused("emit", "| .L0: | >v_add_f32_e64 v0, s0, s1", "constant bus");
    refused("emit", "| .L0: | >s_setpc_b64 s[0:1] | s_nop 0", "it must end its block");
    refused("emit", "| .L0: | >s_branch 3", "a branch must go to a label");
    refused("emit", "| .L0: | >s_endpgm | s_nop 0", "it must end its block");
    // The two words of the scratch resource and the function come before it.
    refused("emit", "| .L0: | >s_mov_b32 s0, symbol3@abs32@lo", "there is no such symbol");
}

#[test]
fn a_branch_must_be_in_range() {
    // Each move has a literal, and so takes two of the 32,768 dwords that a branch can pass.
    let moves = "s_mov_b32 s0, 1000 |".repeat(16_385);
    refused("branches", &format!("| >s_branch .L0 | {moves} .L0: | s_endpgm"), "out of range");
}
