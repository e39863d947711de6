//! Each rule of the verifier, with a function that breaks only that one.

use wavelift_ir::Align;
use wavelift_isa::{Atomic, Opcode};
use wavelift_lir::Stage::{self, *};
use wavelift_lir::{Access, Block, Function, Op, Space, Value};

use crate::support::{Setting, assert_fault};

const STAGES: [Stage; 7] = [Raw, Tidy, Placed, Structured, Uniform, Fitted, Selectable];

/// Asserts that `stage` is the first to refuse the body.
#[track_caller]
fn refused_in(setting: &Setting, stage: Stage, body: &str, message: &str) {
    let function = setting.parse(body).unwrap();
    for earlier in STAGES.into_iter().filter(|&earlier| earlier < stage) {
        setting.verify(&function, earlier).unwrap();
    }
    assert_fault(body, setting.verify(&function, stage).err(), message);
}

#[track_caller]
fn refused(stage: Stage, body: &str, message: &str) {
    refused_in(&Setting::kernel("gfx900"), stage, body, message);
}

/// One block, in which `%v` is a divergent dword, `%u` a uniform one, and `%s` and `%t` are scalar.
fn in_block(insts: &str) -> String {
    format!("b0: | %v = lane-id | %u = v_add_f32 1, 2 | %s, %t = input.kernarg-ptr | {insts} | return")
}

#[track_caller]
fn refused_on(processor: &str, stage: Stage, insts: &str, message: &str) {
    refused_in(&Setting::kernel(processor), stage, &in_block(insts), message);
}

#[track_caller]
fn refused_insts(stage: Stage, insts: &str, message: &str) {
    refused_on("gfx900", stage, insts, message);
}

/// For what only the last stages allow at all.
#[track_caller]
fn refused_at_selection(processor: &str, insts: &str, message: &str) {
    let setting = Setting::kernel(processor);
    let body = in_block(insts);
    assert_fault(&body, setting.verify(&setting.parse(&body).unwrap(), Selectable).err(), message);
}

#[test]
fn kinds() {
    refused_insts(Raw, "!%a = add %v, true", "in `%a = add %v, true`: true must be a dword, not a boolean");
    refused_insts(Raw, "!%a = and true, %v", "%v must be a boolean, not a dword");
    refused_insts(Raw, "!%a = select %v, 1, 2", "%v must be a boolean");
    refused_insts(Raw, "!%a = v_cndmask_b32 1, 2, %v", "%v must be a boolean");
    refused_insts(Raw, "!%a: bool = add %v, 1", "%a must be a dword");
    refused(Raw, "b0: | !branch 1, b1, b1 | b1: | return", "1 must be a boolean");
    refused(Raw, "b0: | !jump b1(1) | b1(%a: bool): | return", "1 must be a boolean");
}

#[test]
fn what_the_processor_lacks() {
    refused_on("gfx803", Raw, "!%a = pack-halves %v, %v", "gfx803 has no packed math");
    refused_on("gfx700", Raw, "!%a = v_mul_u32_u24 %v, %v clamp", "has no integer clamp");
    refused_on("gfx900", Raw, "!%a = dpp %v control 0x151", "has no such DPP control");
    refused_on("gfx803", Raw, "!%a = aperture.lds", "has no aperture registers");
    refused_on("gfx600", Raw, "!%a, %b = to-flat.lds 0, 0", "has no flat pointers");
    refused_on("gfx803", Raw, "!wait vm 20", "has no wait for so high a count");

    let body = in_block("!%a = v_add_f16 %v, %v");
    let function = Setting::kernel("gfx900").parse(&body).unwrap();
    assert_fault(&body, Setting::kernel("gfx600").verify(&function, Raw).err(), "gfx600 has no v_add_f16");
}

#[test]
fn what_the_interface_lacks() {
    refused_insts(Raw, "!%a = argument.sgpr 0", "no such argument");
    refused_insts(Raw, "!%a, %b = symbol 1", "no such symbol");
    refused_insts(Raw, "!%a = work-item-id.x max 63", "the id can be as high as 1023");
    refused_insts(Raw, "!s_setreg_b32 0 imm 1", "must say `changes-float-mode`");
    refused(Raw, "b0: | !return 1", "of which the function has 0");

    let shader = &Setting::shader();
    refused_in(shader, Raw, "b0: | !%a = argument.vgpr 1 | return", "no such argument");
    refused_in(shader, Raw, "b0: | !%a, %b = input.kernarg-ptr | return", "a shader has no kernel inputs");
    refused_in(shader, Raw, "b0: | !%a = work-item-id.x | return", "a shader has no kernel inputs");
    refused_in(shader, Raw, "b0: | !return 1, 2", "of which the function has 1");
    refused_in(shader, Raw, "b0: | !return true", "must be a dword");
    refused_in(shader, Selectable, "b0: | %a = argument.vgpr 0 | !%b = argument.vgpr 0 | return %b", "read before");
}

#[test]
fn operations_out_of_their_stages() {
    refused(Placed, "object @a lds size 4 | b0: | !%a = address @a | return", "must have been placed");
    refused_insts(Placed, "!%a = static-lds-size", "must have been placed");
    refused_insts(Fitted, "!%a, %b = to-flat.global %s, %t", "casts must have been expanded");
    refused_insts(Selectable, "!%a = whole-wave %v", "whole-wave code must have been expanded");
    refused_insts(Selectable, "!%a = first-lane 5", "must have been folded");
    refused_insts(Raw, "!%a = enter-whole-wave | leave-whole-wave %a", "would still move code");
    refused_insts(Raw, "!%a = load.global.4 %s, %t, %v indexed", "cannot be indexed before");
}

#[test]
fn edges_and_dominance() {
    refused(Raw, "!b0(%a): | return", "the entry cannot have parameters");
    refused(Raw, "b0: | !jump b0", "no edge can lead to the entry");
    refused(Raw, "b0: | !jump b1 | b1(%a): | return", "b1 needs an argument for each parameter");
    refused_insts(Raw, "!fence %a | %a = lane-id", "%a is not defined on every path");
    refused(Raw, "b0: | !fence %a | return | b1: | %a = lane-id | return", "%a is not defined on every path");
    refused(Raw, "b0: | branch true, b1, b2 | b1: | %a = lane-id | jump b2 | b2: | !fence %a | return", "every path");
}

#[test]
fn shape() {
    refused(Tidy, "b0: | return | !b1: | return", "no earlier block leads to b1");
    refused(Structured, "b0: | !branch true, b1(1), b2 | b1(%a): | return | b2: | return", "only a jump");
    refused(Structured, "!b0: | branch true, b1, b2 | b1: | jump b2 | b2: | return", "another edge leading to it");
    let two_latches = "b0: | jump b1 | !b1: | branch true, b2, b3 | b2: | jump b1 | b3: | jump b1";
    refused(Structured, two_latches, "one preheader and one latch");
    let two_entries = "b0: | branch true, b1, b3 | b1: | jump b2 | !b2: | return | b3: | jump b2";
    refused(Structured, two_entries, "more than one entry");
    let exit_first = "b0: | jump b1 | b1: | branch true, b2, b3 | b2: | return | !b3: | jump b1";
    refused(Structured, exit_first, "b3 must stand where b2 does");
}

#[test]
fn variance_of_instructions() {
    refused_insts(Uniform, "!%a: uniform = add %v, 1", "varies more than is recorded");
    refused_insts(Uniform, "!%a: divergent = cmp.eq %s, 1", "varies less than is recorded");
    refused_insts(Uniform, "!%a: uniform = first-lane %v", "varies less than is recorded");
    refused_insts(Uniform, "!%a, %b: divergent = add64 %s, %t, 1, 0", "the same variance");
    refused_insts(Uniform, "!%a = load.buffer.4 %v, %s, %u, 0, 0, 0", "%u must be scalar");
    refused_insts(Uniform, "!s_sendmsg %v imm 1", "%v must be scalar");
    refused_insts(Fitted, "!%a = element %v, %u, %u", "by an index that all lanes share");
    refused_insts(Fitted, "!%a = element %s, 1, 2", "indexes only VGPRs");
    refused_at_selection("gfx900", "!%a = load.global.4 %v, %t, %v indexed", "%v must be scalar");
}

#[test]
fn variance_from_control_flow() {
    let start = "b0: | %v = lane-id | %c = cmp.eq %v, 0";
    refused(Uniform, &format!("{start} | !jump b1(%v) | b1(%a): | return"), "%v varies more than %a");
    refused(Uniform, &format!("{start} | jump b1 | !b1: divergent-loop | return"), "only a loop's header");

    let diamond = format!("{start} | branch %c, b1, b2 | b1: | jump b3(1) | b2: | jump b3(2) | !b3(%a): | return");
    refused(Uniform, &diamond, "must be divergent dwords");
    let of_booleans = diamond.replace("(1)", "(true)").replace("(2)", "(%c)").replace("(%a)", "(%a: bool divergent)");
    refused(Uniform, &of_booleans, "must be divergent dwords");

    let rest = "branch %c, b2, b3 | b2: | jump b1(1) | b3:";
    refused(Uniform, &format!("{start} | jump b1(0) | !b1(%i): | {rest} | return"), "must be marked `divergent-loop`");
    let marked = format!("{start} | jump b1(0) | b1(%i): divergent-loop");
    refused(Uniform, &format!("{marked} | {rest} | !fence %i | return"), "%i leaves a divergent loop");
    let copied = format!("{marked} | %last = per-lane %i | {rest} | !jump b4(%last) | b4(%a: uniform): | return");
    refused(Uniform, &copied, "%last varies more than %a");
}

#[test]
fn accesses() {
    let no_vector = "has no vector instruction for this access";
    refused_on("gfx600", Raw, "!store.lds.16 %v, 1, 2, 3, 4 align 16", no_vector);
    refused_on("gfx900", Raw, "!%a = atomic.fadd.global.4 %s, %t, 1", no_vector);
    refused_on("gfx900", Raw, "!store.private.8 %v, 1, 2", no_vector);
    refused_on("gfx600", Fitted, "!store.flat.4 %s, %t, 1", no_vector);
    refused_at_selection("gfx803", "!%a = load.global.4 %s, %t, %v indexed", no_vector);
    refused_insts(Uniform, "!%a, %b, %c = load.global.12 %s, %t invariant", "has no scalar instruction");
    refused_insts(Uniform, "!%a, %b, %c, %d, %e, %f, %g, %h = load.global.32 %v, %t invariant", no_vector);
    refused_on("gfx600", Raw, "!store.global.4 %s, %t, 1 align 2", "must be aligned to 4 bytes");
    refused_on("gfx803", Raw, "!store.lds.8 %v, 1, 2", "must be aligned to 8 bytes");
    refused_insts(Raw, "!%a, %b = atomic.add.global.8 %s, %t, 1, 0", "must be aligned to 8 bytes");
    refused_insts(Raw, "!%a = load.buffer.4 0, %s, %t, 0, 0, 4 scalar", "scalar offset must be 0");
    refused_on("gfx908", Selectable, "!%a = atomic.fadd.global.4 %s, %t, 1 | fence %a", "does not give the old value");
}

#[test]
fn offsets() {
    refused_insts(Fitted, "!store.global.4 %s, %t, 1 offset 4096", "the offset cannot be encoded");
    refused_insts(Fitted, "!%a = load.global.4 %s, %t offset 2 invariant", "the offset cannot be encoded");
    refused_insts(Fitted, "!store.lds.8 %v, 1, 2 offset 1020 second-offset 8", "the offset cannot be encoded");
    refused_insts(Fitted, "!store.flat.4 %s, %t, 1 offset 4", "must be added to the base");
    refused_insts(Fitted, "!store.private.4 %s, 1 offset 4", "must be added to the base");
    refused_insts(Fitted, "!%a = load.buffer.4 4, %s, %t, 0, 0, 0 offset 4 invariant scalar", "added to the base");
    refused_on("gfx600", Fitted, "!store.lds.4 %s, 1 offset 4", "must be added to the base");
}

#[test]
fn whole_wave_stretches() {
    let refused = |insts, message| refused_at_selection("gfx900", insts, message);
    refused("!%m = enter-whole-wave", "no `leave-whole-wave` follows");
    refused("%m = enter-whole-wave | !leave-whole-wave true", "must take the result");
    refused(
        "%m = enter-whole-wave | !%a = load.lds.4 %v | leave-whole-wave %m",
        "cannot have effects or access memory",
    );
    refused("%m = enter-whole-wave | %a = add %v, 1 | leave-whole-wave %m | !fence %a", "%a leaves whole-wave code");
}

/// No text can say these things, but a faulty pass can do them.
#[test]
fn faults_of_passes() {
    let setting = Setting::kernel("gfx900");
    let refused = |body: &str, message: &str, change: &dyn Fn(&mut Function)| {
        let mut function = setting.parse(body).unwrap();
        change(&mut function);
        assert_fault(body, setting.verify(&function, Raw).err(), message);
    };
    refused("b0: | !%a = lane-id | return", "%a is defined twice", &|function| {
        function.blocks[Block::ENTRY].insts.extend_from_within(..);
    });
    refused("b0: | %a = lane-id | !fence %a | return", "%a is not defined", &|function| {
        function.blocks[Block::ENTRY].insts.remove(0);
    });
    let redefined = |op: Op, arg_count: usize, message: &str| {
        refused("b0: | !%a = lane-id | return", message, &|function| {
            function.redefine(function.blocks[Block::ENTRY].insts[0], op, &vec![Value::ZERO; arg_count]);
        });
    };
    redefined(Op::Add, 1, "takes 2 arguments");
    redefined(Op::Add64, 4, "the wrong number of results");
    redefined(Op::Machine(Opcode::s_mov_b32), 1, "needs another operation");
    redefined(Op::WorkItemId { dimension: 3, max: 0 }, 0, "three dimensions");
    let access = Access::new(Space::Lds, 4, Align::covering(4));
    redefined(Op::Atomic(access, Atomic::Add), 2, "always ordered");
    redefined(Op::Atomic(access, Atomic::Append), 2, "needs another operation");
}
