//! What the parser refuses, and where.

use crate::support::{Case, assert_faults, parse};

#[track_caller]
fn refused(cases: &[Case]) {
    assert_faults(cases, str::to_owned, |body| parse(body).map(drop));
}

/// Each case is one statement, after definitions of `%v0:2` and `%s0`.
#[track_caller]
fn refused_insts(cases: &[Case]) {
    let frame = |inst: &str| format!("b0: | %v0:2, %s0 = fence | !{inst} | exit");
    assert_faults(cases, frame, |body| parse(body).map(drop));
}

#[test]
fn statements_before_the_blocks() {
    refused(&[
        ("!wave-size 16 | b0: | exit", "expected a wave size"),
        ("wave-size 64 | !wave-size 64 | b0: | exit", "`wave-size` is given twice"),
        ("!enable luck | b0: | exit", "expected an input"),
        ("!scratch-descriptor(%s0:4) | b0: | exit", "a descriptor is four SGPRs of one dword each"),
        ("!outputs(%v0) | b0: | exit", "expected a register"),
    ]);
}

#[test]
fn blocks() {
    refused(&[
        ("!b1: | exit", "expected `b0`"),
        ("!b0 | exit", "expected `:`"),
        ("b0: | fence | !b1: | exit", "b0 must end in `jump`, `branch` or `exit`"),
        ("b0: | !jump next", "expected a block"),
        ("b0: | !jump b4294967295", "expected a block"),
        ("b0: | !exit now", "expected the end of the line"),
        ("!b0(%v0): | exit", "expected `in`"),
        ("!b0(%v0:2 in v255): | exit", "2 SGPRs or VGPRs cannot start at v255"),
    ]);
}

#[test]
fn registers() {
    refused_insts(&[
        ("%x1 = fence", "expected the name of a register"),
        ("%slot1 = fence", "expected the name of a register"),
        ("%v2:0 = fence", "a register has from 1 to 32 dwords"),
        ("%v2:33 = fence", "a register has from 1 to 32 dwords"),
        ("%v4000000000 = fence", "registers are numbered below"),
        ("%av1 = fence", "%av1 takes number 1, as a register on line 2 does"),
        ("fence %v2", "%v2 is not defined before this"),
        ("fence %v1", "there is no %v1, as its number belongs to %v0"),
        ("fence %v0.2", "%v0.2 is not one of the 2 dwords of %v0"),
        (&format!("fence [%v0{}]", ", %v0".repeat(16)), "an operand has at most 32 dwords"),
    ]);
}

#[test]
fn instructions() {
    refused_insts(&[
        ("v_wish_b32 %v0", "expected an instruction"),
        ("fence 1, 2, 3, 4, 5, 6, 7, 8, 9", "an instruction has at most"),
        ("fence 1,", "expected an operand"),
        ("%s1 = s_mov_b32 -2147483649", "does not fit in 32 bits"),
        ("%s1:2 = address symbol(0, near, 0)", "expected a relocation"),
        ("fence clobbers(vcc)", "cannot start at vcc"),
        ("fence quickly", "expected an attribute"),
        ("fence ordered ordered", "`ordered` is given twice"),
        ("fence mul2 div2", "`scale` is given twice"),
        ("wait(vm 0, vm 1)", "`vm` is given twice"),
        ("wait(all 0)", "expected a counter"),
        ("%v2 = dpp(0xffff, 15, 15, 1) %v0.0", "expected a DPP control"),
    ]);
}
