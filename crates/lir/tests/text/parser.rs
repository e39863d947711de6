//! What the parser refuses.

use crate::support::{Setting, assert_fault};

#[track_caller]
fn refused(body: &str, message: &str) {
    assert_fault(body, Setting::kernel("gfx900").parse(body).err(), message);
}

#[track_caller]
fn refused_inst(inst: &str, message: &str) {
    refused(&format!("b0: | !{inst} | return"), message);
}

#[test]
fn statements_out_of_place() {
    refused("!return", "expected a block's label");
    refused("b0: | return | !fence", "expected a block's label or `}`");
    refused("b0: | fence | !b1: | return", "b0 must end with");
    refused("b0: | !branch true, b0", "expected `,`");
    refused("!b0: loop | return", "expected the end of the line");
    refused("!object @a global size 4 | b0: | return", "expected `lds` or `private`");
    refused("!object @a private dynamic | b0: | return", "expected `size`");
    refused("!object @a lds size 4 align 3 | b0: | return", "a power of two");
}

#[test]
fn names() {
    refused("b0: | %a = lane-id | !%a = lane-id | return", "%a is defined twice");
    refused("b0: | return | !b0: | return", "b0 is defined twice");
    refused("object @a lds size 4 | !object @a lds size 4 | b0: | return", "@a is defined twice");
    refused("b0: | !jump b4000000000", "no block is called b4000000000");
    refused("b0: | %a = add %b, 1 | !%b = add %a, 1 | return", "depends on its own result");
    refused_inst("%a = add %4000000000, 1", "%4000000000 is not defined");
    refused_inst("%a = address @b", "@b is not defined");
    refused_inst("% = lane-id", "expected a name");
}

#[test]
fn operations() {
    refused_inst("%a = plus 1, 2", "expected an operation, not `plus`");
    refused_inst("%a = load.heap.4 0", "expected an address space (global, flat, lds, private, buffer)");
    refused_inst("%a = load.lds.400 0", "expected a size in bytes");
    refused_inst("%a = v_fmac_f32 1, 2, 3", "gfx900 has no v_fmac_f32");
    refused_inst("s_endpgm", "s_endpgm cannot stand in the low IR");
    refused_inst("%a = v_readlane_b32 1, 2", "cannot stand in the low IR");
    refused_inst("%a = v_cmpx_eq_u32 1, 2", "cannot stand in the low IR");
    refused_inst("%a, %b = add 1, 2", "`add` gives 1 result, not 2");
    refused_inst("%a = add 1, 0x100000000", "a constant of 32 bits");
    refused_inst("%a = add 1 2", "expected an attribute or the end of the line");
}

#[test]
fn attributes_and_facts() {
    refused_inst("%a = add 1, 2 clamp", "`clamp` cannot stand here");
    refused_inst("%a = load.lds.4 0 offset 4 offset 8", "`offset` is given twice");
    refused_inst("%a = load.lds.4 0 ordered invariant", "`invariant` cannot stand here");
    refused_inst("%a = load.lds.4 0 cache-policy 64", "expected a cache policy");
    refused_inst("%a = dpp 1", "expected `control`");
    refused_inst("%a = dpp 1 control 0x100", "expected a DPP control");
    refused_inst("%a: sign-bits 33 = lane-id", "a count from 1 to 32");
    refused_inst("%a: zeros 1 = cmp.eq 1, 2", "%a is a boolean, so it has no known bits");
}

#[test]
fn signatures() {
    refused_inst("%a = add 1", "takes 2 arguments, not 1");
    refused_inst("%a = ctpop", "takes 1 argument, not 0");
    refused_inst("fence 1, 2", "takes 0 to 1 arguments, not 2");
    refused_inst(&format!("%a = element 0{}", ", 0".repeat(300)), "takes 3 to 33 arguments, not 301");
    refused_inst("%a = v_div_fmas_f32 1, 2, 3", "takes 4 arguments");
    refused_inst("s_trap 1 imm 2", "both words");
    refused_inst("%a = extract.u 1 offset 30 width 8", "lies within its dword");
    refused_inst("%a = extract.u 1", "1 to 31 bits");
    refused_inst("%a = replace 0, 1, 2", "2 to 32 dwords");
    refused_inst("whole-wave", "1 to 32 dwords");
    refused_inst("%a, %b = to-flat.buffer 0, 0", "cannot be cast to flat");
    refused_inst("%a = dpp 1 control 0 row-mask 16", "a DPP mask has 4 bits");
    refused_inst("%a = v_add_f32 1, 2 clamp", "only an integer instruction");
    refused_inst("s_barrier imm 1", "the immediate is out of range");
}

#[test]
fn accesses() {
    refused_inst("%a = load.lds.3 0", "an access has 1, 2, 4");
    refused_inst("%a = load.lds.4 0 offset 2147483647", "the offset is out of range");
    refused_inst("%a = load.lds.4 0, 0 indexed", "can be indexed");
    refused_inst("%a = load.lds.4 0 formatted", "only an access to a buffer");
    refused_inst("store.buffer.4 0, 0, 0, 0, 0, 0, 0 scalar", "only a load without an index");
    refused_inst("%a = load.lds.4 0 second-offset 8", "can have a second offset");
    refused_inst("%a, %b = load.lds.8 0 second-offset 6", "can encode the second offset");
    refused_inst("store.global.4 0, 0, 0 invariant", "a store cannot be invariant");
}

#[test]
fn an_error_points_at_its_token() {
    let error = Setting::kernel("gfx900").parse("b0:|  %a = add 1, %b|return").unwrap_err();
    assert_eq!((error.line, error.column), (2, 15));
}
