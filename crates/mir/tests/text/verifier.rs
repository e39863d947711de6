//! Each rule of the verifier, with a function that breaks it.

use wavelift_abi::Inputs;
use wavelift_mir::Stage::{self, *};
use wavelift_mir::{Arg, Block, Function};

use crate::support::{Case, Setting, assert_faults, parse};

#[track_caller]
fn refused_framed(setting: &Setting, stage: Stage, cases: &[Case], frame: impl Fn(&str) -> String) {
    // A fault of syntax must not pass for one that the verifier found.
    let check = |body: &str| setting.verify(&parse(body).unwrap_or_else(|error| panic!("{body}: {error:?}")), stage);
    assert_faults(cases, frame, check);
}

#[track_caller]
fn refused_in(setting: &Setting, stage: Stage, cases: &[Case]) {
    refused_framed(setting, stage, cases, str::to_owned);
}

#[track_caller]
fn refused(stage: Stage, cases: &[Case]) {
    refused_in(&Setting::kernel("gfx900"), stage, cases);
}

/// Each case stands in one block, after definitions of `%v0`, `%v1`, `%v2:2`, `%s0`, `%s1`, `%s2:2` and `%s4:4`.
#[track_caller]
fn refused_insts_on(processor: &str, cases: &[Case]) {
    let frame =
        |insts: &str| format!("b0: | %v0, %v1, %v2:2 = fence | %s0, %s1, %s2:2, %s4:4 = fence | {insts} | exit");
    refused_framed(&Setting::kernel(processor), Selected, cases, frame);
}

#[track_caller]
fn refused_insts(cases: &[Case]) {
    refused_insts_on("gfx900", cases);
}

#[test]
fn terminators() {
    refused(
        Selected,
        &[
            ("b0: | !jump b1", "there is no block b1"),
            ("b0: | !jump b1(1, 2) | b1(%v0): | exit", "it must pass 1 dword, not 2"),
            ("outputs(v0, s0) | b0: | !exit", "it must pass 2 dwords, not 0"),
            ("b0: | %v0 = fence | !jump b1(%v0) | b1(%s0): | exit", "%v0 cannot be passed there"),
            ("b0: | !jump b1(0x100000000) | b1(%s0): | exit", "cannot be passed there"),
            ("b0: | !jump b1(m0) | b1(%s0): | exit", "m0 cannot be passed there"),
            (
                "b0: | !branch scc, b1, b2 | b1(%s0): | exit | b2: | exit",
                "only a jump can lead to a block with parameters",
            ),
            ("b0: | !branch execz, b1, b2 | b1: | exit | b2: | exit", "only `linearise` makes a branch on EXEC"),
            ("b0: | %s0 = fence | !branch %s0, b1, b2 | b1: | exit | b2: | exit", "a mask is 2 virtual SGPRs"),
        ],
    );
}

#[test]
fn structured_control_flow() {
    refused(
        Selected,
        &[
            ("!b0: | branch scc, b1, b2 | b1: | jump b2 | b2: | exit", "b0 branches to b2, which has another edge"),
            ("b0: | jump b1 | !b1 divergent-loop: | exit", "b1 starts no loop"),
        ],
    );
}

#[test]
fn linear_control_flow() {
    refused(
        Linear,
        &[
            ("b0: | %s0:2 = fence | !branch %s0, b1, b2 | b1: | exit | b2: | exit", "no branch on a mask is left"),
            ("b0: | !branch execz, b1, b2 | b1: | jump b2 | b2: | jump b1", "into the middle of the loop at b1"),
            ("b0: | !jump b0", "the edge back to b0 does not close a loop of its own"),
            ("b0: | jump b1 | b1: | !branch execz, b1, b2 | b2: | exit", "only a jump can lead back"),
            ("b0: | exit | !b1: | fence | exit", "no earlier block leads to b1"),
        ],
    );
}

#[test]
fn divergence() {
    let after_mask = |rest: &str| format!("outputs(s0) | b0: | %s0:2 = fence | {rest}");
    let cases = [
        (
            "branch %s0, b1, b2 | b1: | jump b3(1) | b2: | jump b3(2) | !b3(%s2): | exit(0)",
            "%s2 is an SGPR, but lanes come to b3 over several edges at once",
        ),
        ("jump b1 | b1: | !branch %s0, b2, b3 | b2: | jump b1 | b3: | exit(0)", "b1 must be a `divergent-loop`"),
        ("branch %s0, b1, b2 | b1: | !exit(1) | b2: | exit(2)", "passes outputs while lanes may be waiting for b2"),
        (
            "jump b1 | b1 divergent-loop: | %s2 = fence | branch %s0, b2, b3 | b2: | jump b1 | b3: | !exit(%s2)",
            "%s2 is an SGPR, and is used after lanes have left its loop",
        ),
    ];
    refused_framed(&Setting::shader(), Selected, &cases, after_mask);
}

#[test]
fn preloads_and_descriptors() {
    let before_exit = |statements: &str| format!("{statements} | b0: | exit");
    let gfx900 = Setting::kernel("gfx900");
    let scratch = "!scratch-descriptor(%s0, %s1, %s2, %s3)";
    let addr64 = "!addr64-descriptor(%s0, %s1, %s2, %s3)";
    let in_kernel = [
        ("!preload %v0 = work-item-id-x", "%v0 must be a parameter of the entry block"),
        ("!preload %s0 = work-item-id-x", "a work-item id arrives in a VGPR"),
        ("preload %s0 = work-group-id-x | !preload %s1 = work-group-id-x", "%s1 repeats a preload"),
        ("!preload %s0:4 = scratch-descriptor", "the prologue loads the scratch descriptor itself"),
        ("!preload %s0 = kernarg-ptr", "%s0 must have 2 dwords"),
        ("!preload %s0 = scalar-argument 0", "%s0 is no argument's register"),
        (addr64, "this target does not use addr64"),
    ];
    refused_framed(&gfx900, Selected, &in_kernel, before_exit);

    let in_shader = [
        ("!preload %s0 = work-group-id-x", "a shader has no kernel inputs"),
        ("!preload %s0 = scalar-argument 1", "%s0 is no argument's register"),
    ];
    refused_framed(&Setting::shader(), Selected, &in_shader, before_exit);

    let with_architected_scratch = [(scratch, "this target reaches scratch memory without a descriptor")];
    refused_framed(&Setting::kernel("gfx942"), Selected, &with_architected_scratch, before_exit);

    let left = ["!preload %s0:2 = kernarg-ptr", scratch, addr64].map(|case| (case, "is left after `prologue`"));
    refused_framed(&gfx900, PrologueAdded, &left, before_exit);
}

#[test]
fn inputs_and_outputs() {
    refused(
        Selected,
        &[
            ("wave-size 32 | !b0: | exit", "the function's waves must have 64 lanes"),
            ("!b0(%v0 in s0): | exit", "%v0 cannot arrive in s0"),
            ("!b0(%s0 in s0): | exit", "%s0 must be a preload"),
            ("!b0(%v0 in v2): | exit", "nothing arrives in v2"),
            ("enable work-item-id-x | !b0(%v0 in v0, %v1 in v0): | exit", "two parameters arrive in v0"),
            ("outputs(m0) | !b0: | exit(0)", "m0 cannot be an output"),
            ("outputs(v0, v0) | !b0: | exit(0, 0)", "two outputs are left in v0"),
        ],
    );
    refused(VgprsAllocated, &[("outputs(v0) | !b0: | exit(0)", "v0 cannot be an output once its file is allocated")]);
    refused_in(&Setting::shader(), Selected, &[("enable kernarg-ptr | !b0: | exit", "a shader has no kernel inputs")]);
}

#[test]
fn operands() {
    refused_insts(&[
        ("!fence [%v0, %s0]", "operand 0 mixes classes"),
        ("!%s8 = s_mov_b32 symbol(0, rel32-hi, 0)", "only `address` takes a relative symbol"),
        ("!%s8 = s_mov_b32 symbol(0, gotpcrel32-lo, 0)", "only `address` takes a relative symbol"),
        ("!%s8:2 = address symbol(1, rel32-lo, 0)", "there is no symbol 1"),
        ("!%v4 = v_mov_b32 v7", "v7 is the allocator's to give"),
        ("!%s8 = s_mov_b32 vcc_hi", "vcc_hi cannot be named until SGPRs are allocated"),
        ("!exec = s_mov_b64 %s2", "nothing may write EXEC yet"),
        ("!%s8:2 = s_and_saveexec_b64 %s2", "nothing may write EXEC yet"),
    ]);
}

#[test]
fn machine_instructions() {
    refused_insts(&[
        ("!s_endpgm", "only a terminator may branch or end the program"),
        ("!%v4 = v_movrels_b32 %v0", "registers are indexed by `read_indexed` and `write_indexed`"),
        ("!s_waitcnt 0", "a wait names its counters"),
        ("!s_sendmsg 1", "it must be wrapped in `with_m0`"),
        ("!%v4:2 = v_mov_b64 %v2", "gfx900 has no such instruction"),
        ("!%v4 = v_mov_b32 %v0, %v1", "it takes 2 operands"),
        ("!%v4, %v5 = v_mov_b32", "it has 1 result"),
        ("!%v4 = v_mac_f32 %v0, %v1", "it reads its result, which must be tied"),
        ("!%v4 = v_swap_b32 %v0 tied %v1", "it writes a source, which SSA form cannot say"),
        ("!%v4 = v_mov_b32 %v2", "operand 1 must have 1 dword, not 2"),
        ("!vcc = s_mov_b32 0", "operand 0 names only a part of VCC"),
        ("!%v4 = v_add_f32 %s0, %s1", "constant bus"),
        ("%s8:32, %s40:32, %s72:32, %s104:32 = fence | !%s136:32 = v_div_scale_f32 %s8, %s40, %s72, %s104", "too wide"),
        ("!%s8 = s_mov_b32 %v0", "operand 1 is of the wrong kind"),
    ]);
    refused_insts_on("gfx942", &[("%av4 = fence | !%v5 = v_add_f32 %av4, %v0", "operand 1 is of the wrong kind")]);
}

#[test]
fn pseudo_instructions() {
    refused_insts(&[
        ("!fence glc", "a pseudo-instruction takes no modifiers"),
        ("!%v4 = dpp(0x111, 15, 15, 0) %v0", "a lane may get nothing, so the result must be tied"),
        ("!%v4:2 = write_indexed(2) %v0, %s0", "the result must be tied"),
        ("!%v4 = read_indexed(3) %v2, %s0", "operand 1 must be 3 VGPRs"),
        ("!%v4 = read_indexed(2) %v2, %v0", "operand 2 must be 1 SGPR"),
        ("!%v4 = read_indexed(0) %v2, %s0", "a tuple cannot be empty"),
        ("!%s8:2 = enter_whole_wave", "it must be `ordered`"),
        ("!%s8:2 = address symbol(0, abs32-lo, 0)", "one source such as"),
        ("!wait(lgkm 200)", "a count is too high for this processor"),
        ("!%v4 = wait(vm 0)", "it has 0 results"),
        ("!wait(vm 0) %v0", "it takes 0 operands"),
        ("!%v4 = move %v0", "only the allocator makes this"),
        ("!%v4 = with_m0(v_mov_b32) %v0, %s0", "the instruction does not read M0"),
        ("!%v4 = with_m0(v_movrels_b32) %v0, %s0", "it cannot be wrapped in `with_m0`"),
        ("!with_m0(s_sendmsg) 1, %v0", "operand 1 goes to M0, so it must be one scalar dword"),
    ]);
    let left = ("b0: | !%s0:2 = enter_whole_wave ordered | exit", "none is left after `inactive-lanes`");
    refused(LanesProtected, &[left]);
}

#[test]
fn constraints() {
    refused_insts(&[
        ("!%v4 = v_mac_f32 %v0, %v1 tied %v2", "a tied source must be like the one result"),
        ("!%v4 = v_mac_f32 %v0, %v1 tied %v0 early-clobber", "a tied result cannot be an early clobber"),
        ("!%v4 = v_mac_f32 %v0, %v1 tied %v0 clobbers(v9)", "a tied result can have no fixed registers"),
        ("!fence 1 in v0", "operand 0 is not in v0"),
        ("!%v4 in v1 = fence clobbers(v0:2)", "v1 is written twice"),
        ("!fence %v0 in v5, %v1 in v5", "v5 must hold two sources"),
        ("!%v4 in v5 = fence %v0 in v5 early-clobber", "v5 is a source, and an early clobber"),
        ("!fence %v0 in s0", "s0 is not of the operand's class"),
        ("!fence %s4 in s100", "goes past the last register"),
        ("!fence %s2 in s1", "is misaligned"),
    ]);
}

#[test]
fn state_within_a_block() {
    let enter = "%s8:2 = enter_whole_wave ordered";
    let call = "off = call %s2 clobbers(s30:2) ordered";
    refused_insts(&[
        ("!%s8 = s_cselect_b32 1, 2", "it reads SCC, which has no value here"),
        ("!%v4 = v_cndmask_b32 %v0, %v1, vcc", "it reads VCC, which has no value here"),
        ("!%s8 = s_mov_b32 m0", "it reads M0, which has no value here"),
        ("m0 = s_mov_b32 0 | with_m0(s_sendmsg) 1, 0 | !%s8 = s_mov_b32 m0", "it reads M0"),
        (&format!("s_cmp_eq_u32 %s0, 0 | {enter} | !%s10 = s_cselect_b32 1, 2"), "it reads SCC"),
        (&format!("vcc = v_cmp_eq_u32 %v0, 0 | {call} | !%v4 = v_cndmask_b32 %v0, %v1, vcc"), "it reads VCC"),
        (&format!("{enter} | !{call}"), "it cannot stand in whole-wave code"),
        (&format!("{enter} | !%s10:2 = enter_whole_wave ordered"), "whole-wave code is nested"),
        (&format!("{enter} | !leave_whole_wave %s2 ordered"), "no whole-wave code was entered with this mask"),
    ]);
    refused(
        Selected,
        &[
            (&format!("b0: | {enter} | !exit"), "whole-wave code must be left before the end of its block"),
            ("b0: | s_cmp_eq_u32 0, 0 | jump b1 | b1: | !branch scc, b2, b3 | b2: | exit | b3: | exit", "it reads SCC"),
        ],
    );
}

#[test]
fn values() {
    refused(
        Selected,
        &[
            ("b0: | !%v0 = v_mov_b32 %v0 | exit", "%v0 is used before it is defined"),
            (
                "b0: | %s0:2 = fence | branch %s0, b1, b2 | b1: | %v0 = fence | exit | b2: | !fence %v0 | exit",
                "%v0 is not defined on every path to b2",
            ),
            ("scratch-descriptor(%s0, %s1, %s2, %s3) | b0: | !fence %s1 | exit", "can only be used as a whole"),
        ],
    );
    refused(VgprsAllocated, &[("b0: | !%v0 = fence | exit", "%v0 should have been allocated by now")]);
    refused(Allocated, &[("b0: | !%s0 = fence | exit", "%s0 should have been allocated by now")]);
}

/// A pass can make these faults, but no text can. `damage` gets a function that is valid.
#[track_caller]
fn refused_after(damage: impl Fn(&mut Function), marked_body: &str, message: &str) {
    let setting = Setting::kernel("gfx900");
    assert_faults(&[(marked_body, message)], str::to_owned, |body| {
        let mut function = parse(body).unwrap();
        setting.verify(&function, Selected).unwrap();
        damage(&mut function);
        setting.verify(&function, Selected)
    });
}

#[test]
fn faults_that_have_no_text() {
    let body = "b0: | %v0:2 = fence | !%v2 = fence | exit";
    let set_result = |new: fn(Arg) -> Arg| {
        move |function: &mut Function| {
            let insts = &mut function.blocks[Block::ENTRY].insts;
            insts[1].args[0] = new(insts[0].args[0]);
        }
    };
    let low_half = |pair| if let Arg::Pair([low, _]) = pair { low.into() } else { pair };
    let swapped = |pair| if let Arg::Pair([low, high]) = pair { Arg::Pair([high, low]) } else { pair };
    refused_after(set_result(|pair| pair), body, "%v0 is defined twice");
    refused_after(set_result(low_half), body, "a result must be one whole register");
    refused_after(set_result(swapped), body, "%v0 must be defined as a whole");
    refused_after(set_result(|_| Arg::Slot(0)), body, "a spill slot cannot outlive the allocator");

    let body = "enable work-item-id-x | !b0(%v0 in v0): | exit";
    refused_after(|function| function.inputs.clear(), body, "each parameter of the entry block must have its register");

    let body = "!preload %s0:2 = kernarg-ptr | b0: | exit";
    refused_after(|function| function.enabled_inputs = Inputs::default(), body, "the input in %s0 is not enabled");
}
