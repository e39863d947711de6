//! What is read is printed back as it stood.

use wavelift_lir::{Block, Stage, Value};

use crate::support::Setting;

/// Every form of name, attribute and fact, as the printer writes it.
const EVERY_FORM: &str = "  changes-float-mode
  object @0 lds size 64 align 16
  object @1 lds dynamic align 4
  object @2 private size 8 align 4
b0:
  %low, %high = input.kernarg-ptr
  %id = work-item-id.y max 1024
  %1: zeros 0xff = load.global.4 %low, %high offset -16 align 16 invariant region given
  %2: sign-bits 9 = load.flat.4 %low, %high ordered region 3 coherent agent nontemporal
  %3, %4 = load.lds.8 %id second-offset 256
  %5 = load.buffer.4 %id, 1, 2, 3, 4, 0, %id indexed cache-policy 3 formatted
  store.private.2 %id, 0x12345678 offset 2
  %old = atomic.cmpswap.global.4 %low, %high, 1, -1 coherent system
  %field = extract.s %id offset 3 width 5
  %less = cmp64.slt %low, %high, 0, 0
  %a, %b = replace %1, 7, %id, %id
  %tile = address @0
  %c, %d = symbol 0 align 8
  %base = aperture.lds
  %e, %f = to-flat.lds %tile, %base
  %sum: uniform = add %1, 4
  %scaled, %was_scaled = v_div_scale_f32 %id, %id, 0x3f800000
  %fused = v_div_fmas_f32 %id, %id, %id, %was_scaled
  %saturated = v_add_u32 %id, 1 clamp
  %dot = v_dot4_u32_u8 %id, %id, 0 clamp
  %below = v_mbcnt_lo_u32_b32 -1, 0
  %swizzled = ds_swizzle_b32 %id offset 31
  %moved = dpp %id, 0 control 0x111 row-mask 10 bank-mask 5 bound-ctrl
  %all = whole-wave %moved
  s_setreg_b32 %1 imm 1
  wait vm 0 exp 1 lgkm 2
  branch %less, b1(%id, true), b2
b1(%i: divergent zeros 0x3, %again: bool): divergent-loop
  branch %again, b1(0, false), b2
b2:
  return
";

#[test]
fn every_form_comes_back() {
    let setting = Setting::kernel("gfx906");
    let function = setting.parse(EVERY_FORM).unwrap();
    setting.verify(&function, Stage::Tidy).unwrap();
    assert_eq!(function.display().to_string(), EVERY_FORM);
}

#[test]
fn other_spellings_mean_the_same() {
    let body =
        "object @tile lds size 0x10\r| start: ; a comment\r|\t%a = add 1.5, 4294967295 | jump end() | end(): | return";
    let expected = "  object @0 lds size 16 align 4\nb0:\n  %a = add 0x3fc00000, -1\n  jump b1\nb1:\n  return\n";
    assert_eq!(Setting::kernel("gfx900").parse(body).unwrap().display().to_string(), expected);
}

#[test]
fn facts_are_derived_through_a_later_definition() {
    let setting = Setting::kernel("gfx900");
    let body = "b0: | jump b2 | b1: | %both = and %test, %test | branch %both, b3, b3 \
                | b2: | %id = lane-id | %test = cmp.eq %id, 0 | jump b1 | b3: | return";
    setting.verify(&setting.parse(body).unwrap(), Stage::Raw).unwrap();
}

#[test]
fn values_keep_the_order_of_their_numbers() {
    let function = Setting::kernel("gfx900").parse("b0: | %9 = lane-id | %2 = lane-id | return").unwrap();
    let values: Vec<Value> = function.values_defined_in(Block::ENTRY).collect();
    assert!(values[0] > values[1]);
}

#[test]
fn pending_replacements_are_printed_and_stay_pending() {
    let mut function = Setting::kernel("gfx900").parse("b0: | %a = lane-id | fence %a | return").unwrap();
    let id = function.values_defined_in(Block::ENTRY).next().unwrap();
    function.replace(id, Value::ONE);
    assert!(function.display().to_string().contains("fence 1\n"));
    assert_eq!(function.args(function.blocks[Block::ENTRY].insts[1]), [id]);
}
