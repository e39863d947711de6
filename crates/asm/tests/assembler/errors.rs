//! What is refused, with its line, its column and its cause.

use wavelift_asm::ErrorKind;

use crate::shared::{PROGRAM, try_assemble};

fn refusal(processor: &str, text: &str) -> (ErrorKind, String) {
    let error = try_assemble(processor, text).and_then(|assembled| assembled.loadable()).expect_err(text);
    (error.kind, error.to_string())
}

#[test]
fn each_error_has_its_place_and_its_cause() {
    const KERNEL: &str = "k:\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n";
    for (text, message) in [
        ("  s_move s0", "1:3: unknown instruction `s_move`"),
        ("v_mov_b64 v[0:1], 0", "1:1: gfx900 lacks `v_mov_b64`; these have it: gfx942, gfx950, gfx9-4-generic"),
        ("image_load v0", "1:1: `image_load`: image instructions are not supported"),
        ("é: s_mov_b32 s0, v1", "1:18: the instruction cannot take this operand here"),
        ("s_mov_b64 s[1:2], 0", "1:11: this register is misaligned, or gfx900 lacks it"),
        ("v_mov_b32 v256, 0", "1:11: there is no register `v256`"),
        ("s_mov_b32 s0, ttmp1", "1:15: the register `ttmp1` is not supported"),
        ("s_mov_b32\u{a0}s0, 0", "1:10: expected a number or a symbol, found the character U+00A0"),
        ("s_mov_b32 s0, 1 2", "1:17: the instruction has no modifier `2`"),
        ("s_mov_b64 s[0:1], -17", "1:19: the operand cannot hold this constant"),
        ("v_rcp_f64 v[0:1], 0.1", "1:19: the operand cannot hold this constant"),
        ("v_add_f16 v0, 1e9, v0", "1:15: the operand cannot hold this constant"),
        ("s_cmpk_eq_u32 s0, -1", "1:19: the operand cannot hold this constant"),
        ("s_nop n\nn = 1", "1:7: `n` must be defined before this line"),
        (
            "v_add_f32 v0, v1, vv2",
            "1:1: `vv2` is no register and has no value yet, and only a 32-bit literal can wait for one",
        ),
        ("s_getreg_b32 s0, hwreg(HW_REG_XCC_ID)", "1:24: `HW_REG_XCC_ID` has no meaning here on this processor"),
        ("s_branch nowhere", "1:10: `nowhere` is undefined"),
        ("s_branch 1b", "1:10: no label `1:` comes before this line"),
        ("s_branch a\n.zero 131072\na:", "1:10: the target is 32768 dwords away, and a branch reaches -32768 to 32767"),
        ("s_mov_b32 s0, x@rel32@lo", "1:15: the symbol \"x\" is undefined; define it, or make an object and link that"),
        (".byte 1\ns_nop 0", "2:1: an instruction must start at a multiple of 4 bytes; add `.p2align 2`"),
        ("a:\n a:", "2:2: `a` is already defined, at line 1"),
        ("a = b\nb = a\n.long a", "1:1: `a` is defined in terms of itself"),
        (".byte 1, 256", "1:10: 256 does not fit in 8 bits"),
        (".long 1/0", "1:7: division by zero"),
        (".long 09", "1:7: `09` is not an integer; a leading 0 means octal"),
        ("a: .long a*2", "1:10: an address can only have a number added to it, or another address taken from it"),
        (".long a@got", "1:8: `@got` is not a kind of relocation, as `@rel32@lo` is"),
        (".ascii \"a", "1:8: the closing quote is missing"),
        (".bss\n.byte 1", "2:7: `.bss` can hold only zeros"),
        (".balign 3", "1:9: an alignment must be a power of two, up to 65536 bytes"),
        (".section .a,\"a\"\n.section .a,\"aw\"", "2:10: `.a` had another type or other flags before"),
        (".lung 1", "1:1: unknown directive `.lung`"),
        (".include \"a.s\"", "1:1: `.include` is not supported: the assembler opens no files"),
        ("s_nop 0 /* a\n", "1:9: this comment has no `*/`"),
        (".if 1\n.else\n.else", "3:1: `.else` follows `.else`"),
        (".if 1", "1:1: this condition has no `.endif`"),
        (".rept 2\ns_nop 0", "1:1: this block has no `.endr`"),
        (".macro m a\n.endm\nm 1, 2", "3:6: the macro takes only 1 arguments"),
        (
            ".macro m a\n s_mov_b32 s0, \\a\n.endm\n\nm v0",
            "2:16: the instruction cannot take this operand here (in a macro that line 5 calls)",
        ),
        (".error \"no\"", "1:1: no"),
        (
            ".amdgcn_target \"amdgcn-amd-amdhsa--gfx906\"",
            "1:1: the text says \"amdgcn-amd-amdhsa--gfx906\", but is assembled for amdgcn-amd-amdhsa--gfx900, code object version 6",
        ),
        (&format!("{KERNEL}.end_amdhsa_kernel"), "2:1: `.amdhsa_next_free_sgpr` is missing"),
        (
            &format!("{KERNEL}.amdhsa_next_free_sgpr 103\n.end_amdhsa_kernel"),
            "4:24: `.amdhsa_next_free_sgpr` is 103, outside 0 to 102",
        ),
        (&format!("{KERNEL}.amdhsa_accum_offset 4"), "4:1: gfx900 has no `.amdhsa_accum_offset`"),
        (&PROGRAM.replace("    .sgpr_count: 36\n", ""), "69:12: in the metadata: `.sgpr_count` is missing here"),
        (
            &PROGRAM.replace("global_buffer", "buffer"),
            "72:9: in the metadata: `.value_kind` must be a kind of argument, such as by_value or global_buffer, and not \"buffer\"",
        ),
    ] {
        assert_eq!(refusal("gfx900", text).1, message);
    }
}

#[test]
fn a_short_text_cannot_take_unbounded_time_or_memory() {
    let nested = format!(".long {}1{}", "(".repeat(100_000), ")".repeat(100_000));
    for (text, message) in [
        (
            ".rept 1<<40\n.rept 1<<40\n.noaltmacro\n.endr\n.endr",
            "1:1: macros and repeats expand to more than the limit of 1048576 lines or 64 MiB",
        ),
        (
            ".macro m a\nm \\a\\a\\a\\a\\a\\a\\a\\a\n.endm\nm x",
            "4:1: macros and repeats expand to more than the limit of 1048576 lines or 64 MiB",
        ),
        (".macro m\nm\n.endm\nm", "2:1: macros and repeats nest more than 100 deep (in a macro that line 4 calls)"),
        (".zero 1<<40", "1:1: the sections take more than 256 MiB"),
        (&nested, "1:208: the expression nests more than 200 deep"),
    ] {
        assert_eq!(refusal("gfx900", text), (ErrorKind::Limit, message.to_owned()));
    }
    // Neither a long chain of symbols nor one that doubles at each link is too much.
    let chain: String = (0..50_000).map(|index| format!("a{index} = a{0} - a{0} + a{0}\n", index + 1)).collect();
    let file = crate::shared::object("gfx900", &format!("{chain}a50000 = 7\n.byte a0\n.rept 1<<60\n.endr"));
    assert_eq!(crate::shared::contents(&file)[".text"], [7]);
}
