//! The layer that gives instructions and labels to the compiler.

use wavelift_abi::{Os, Target, Triple};
use wavelift_asm::{InlineAssembler, template};
use wavelift_isa::{Processor, Reg};

fn parse(module_text: &str, text: &str) -> Result<String, String> {
    let processor = Processor::by_name("gfx900").unwrap();
    let target = Target::new(processor, Triple::of(Os::Hsa));
    let listing = InlineAssembler::new(&target, module_text).unwrap().parse(text).map_err(|error| error.to_string())?;
    Ok(listing.display(processor, ".L", &[]).to_string())
}

#[test]
fn it_gives_instructions_and_labels() {
    let text = "1: s_nop 0\n.rept 2\n s_cbranch_scc0 2f\n.endr\ns_mov_b32 s1, later\ns_branch 1b\n2:\nlater = -1";
    let expected = ".L2:\n\ts_nop 0\n\ts_cbranch_scc0 .L0\n\ts_cbranch_scc0 .L1\n\
                    \ts_mov_b32 s1, -1\n\ts_branch .L2\n.L0:\n.L1:\n";
    assert_eq!(parse("", text).unwrap(), expected);
    assert_eq!(parse("", "; only a comment").unwrap(), "");
}

#[test]
fn it_sees_the_macros_and_constants_of_the_module_but_not_its_labels() {
    let module_text = ".set rounds, 3\n.macro pause count\n s_nop \\count\n.endm\nhelper: s_endpgm";
    assert_eq!(parse(module_text, "pause rounds").unwrap(), "\ts_nop 3\n");
    assert!(parse(module_text, "s_branch helper").is_err());
}

#[test]
fn it_refuses_what_a_compiler_could_not_follow() {
    for (text, message) in [
        (".long 0", "1:1: `.long` cannot stand here"),
        ("s_branch outside", "1:10: a branch must go to a label of this statement"),
        ("s_branch 2", "1:1: `s_branch` cannot stand here: a branch must go to a label"),
        ("a: s_mov_b32 s0, .-a", "1:18: this is no constant; pass an address as an operand"),
        ("s_mov_b32 s0, table@abs32@lo", "1:15: this is no constant; pass an address as an operand"),
        (
            "s_setpc_b64 s[0:1]",
            "1:1: `s_setpc_b64` cannot stand here: the code at that address could overwrite any register",
        ),
        (
            "s_movrels_b32 s0, s1",
            "1:1: `s_movrels_b32` cannot stand here: the registers that an index reaches cannot be known",
        ),
    ] {
        assert_eq!(parse("", text).unwrap_err(), message);
    }
}

#[test]
fn a_hole_must_lie_within_its_operand() {
    let operands = [Some(Reg::vgpr(4).tuple(3)), None];
    assert_eq!(template::fill("${0:1:2} $$ ${0:0:1}", &operands).unwrap(), "v[5:6] $ v4");
    for text in ["${0:2:2}", "${1:0:1}", "${2:0:1}", "${0:0:0}", "${0:0}", "$0", "${0:255:255}"] {
        assert_eq!(template::fill(text, &operands), None, "{text}");
    }
}
