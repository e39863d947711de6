//! The layer that gives instructions and labels.

use wavelift_asm::Code;
use wavelift_isa::Processor;

fn parse(text: &str) -> Result<Code, String> {
    Code::parse(text, Processor::by_name("gfx900").unwrap()).map_err(|error| error.to_string())
}

#[test]
fn it_gives_instructions_labels_and_symbols() {
    let text = "1: s_add_u32 s0, s0, table@rel32@lo+4\n.rept 2\n s_cbranch_scc0 2f\n.endr\n\
                s_mov_b32 s1, later\ns_branch 1b\n2:\nlater = -1";
    let code = parse(text).unwrap();
    let printed = code.listing.display(Processor::by_name("gfx900").unwrap(), ".L", &code.symbols).to_string();
    let expected = ".L2:\n\ts_add_u32 s0, s0, table@rel32@lo+4\n\ts_cbranch_scc0 .L0\n\ts_cbranch_scc0 .L1\n\
                    \ts_mov_b32 s1, -1\n\ts_branch .L2\n.L0:\n.L1:\n";
    assert_eq!(printed, expected);
    let places: Vec<_> = code.positions.iter().map(|position| (position.line, position.column)).collect();
    assert_eq!(places, [(1, 4), (3, 2), (3, 2), (5, 1), (6, 1)]);
    assert!(parse("; only a comment").unwrap().listing.insts.is_empty());
}

#[test]
fn it_refuses_what_a_compiler_could_not_move() {
    for (text, message) in [
        (".long 0", "1:1: `.long` cannot stand here"),
        ("s_branch outside", "1:10: a branch must go to an instruction of this text"),
        ("a: s_mov_b32 s0, .-a", "1:18: only a branch can refer to a label here"),
        ("s_mov_b32 s0, typo", "1:15: `typo` is undefined, or lacks an `@rel32@lo` or its like"),
    ] {
        assert_eq!(parse(text).unwrap_err(), message);
    }
}
