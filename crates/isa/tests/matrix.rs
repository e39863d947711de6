//! The rules and the data that only matrix instructions have.

use std::collections::HashSet;

use wavelift_isa::Opcode::*;
use wavelift_isa::*;

fn cpu(name: &str) -> &'static Processor {
    Processor::by_name(name).unwrap()
}

fn refusal(processor: &str, text: &str) -> Option<ParseErrorKind> {
    Inst::parse(text, cpu(processor)).err().map(|error| error.cause)
}

#[test]
fn operands_follow_the_rules_of_each_processor() {
    use Illegal::{Literal, Modifier, OperandKind, Overlap, Register};
    let cases = [
        ("gfx908", "v_mfma_f32_4x4x1f32 a[1:4], v0, a9, a[2:5]", None),
        ("gfx908", "v_mfma_f32_4x4x1f32 v[0:3], v0, v1, v[0:3]", Some(OperandKind(0))),
        ("gfx908", "v_mfma_f32_4x4x1f32 a[0:3], v0, v1, 0", Some(OperandKind(3))),
        ("gfx90a", "v_mfma_f32_4x4x1f32 v[0:3], v0, v1, 1.0", None),
        ("gfx90a", "v_mfma_f32_4x4x1f32 v[0:3], v0, v1, 0x1234", Some(Literal)),
        ("gfx90a", "v_mfma_f32_4x4x1f32 v[1:4], v0, v1, 0", Some(Register(0))),
        ("gfx90a", "v_mfma_f32_4x4x1f32 v[0:3], s0, v1, 0", Some(OperandKind(1))),
        ("gfx90a", "v_mfma_f32_4x4x1f32 v[0:3], v0, v1, a[0:3]", Some(OperandKind(3))),
        ("gfx90a", "v_mfma_f32_32x32x2f32 a[0:15], v0, v1, a[2:17]", Some(Overlap)),
        ("gfx90a", "v_mfma_f64_4x4x4f64 v[0:1], v[0:1], v[0:1], 0 neg:[1,0,0]", Some(Modifier)),
        ("gfx942", "v_mfma_f64_4x4x4f64 v[0:1], v[0:1], v[0:1], 0 neg:[1,0,0]", None),
        ("gfx942", "v_smfmac_f32_16x16x32_f16 a[0:3], v[0:1], v[2:5], a9", Some(OperandKind(3))),
        ("gfx950", "v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:5], v[0:3], 0 cbsz:2 blgp:4", None),
        ("gfx950", "v_mfma_f32_16x16x128_f8f6f4 a[0:3], v[0:7], v[0:7], 0 cbsz:5", Some(Modifier)),
        ("gfx950", "v_mfma_f32_16x16x8_xf32 a[0:3], v[0:1], v[0:1], 0", Some(Illegal::Opcode)),
    ];
    for (processor, text, expected) in cases {
        assert_eq!(refusal(processor, text), expected.map(ParseErrorKind::Illegal), "{text} on {processor}");
    }
}

#[test]
fn a_product_is_found_under_its_newer_name() {
    assert_eq!(cpu("gfx942").same_product(v_mfma_f32_32x32x4bf16_1k), Some(v_mfma_f32_32x32x4_2b_bf16));
    assert_eq!(cpu("gfx90a").same_product(v_mfma_f32_32x32x4bf16), Some(v_mfma_f32_32x32x4bf16));
    assert_eq!(cpu("gfx942").same_product(v_mfma_f32_32x32x4bf16), None);
    assert_eq!(cpu("gfx942").same_product(v_add_f32), None);
}

#[test]
fn passes_depend_on_the_processor_and_the_formats() {
    let double = v_mfma_f64_16x16x4_f64.row().matrix.unwrap();
    assert_eq!(["gfx942", "gfx950"].map(|name| double.passes(cpu(name))), [8, 16]);
    let mixed = v_mfma_f32_32x32x64_f8f6f4.row().matrix.unwrap();
    let passes = |(cbsz, blgp)| mixed.with_formats(cbsz, blgp).unwrap().passes(cpu("gfx950"));
    assert_eq!([(0, 0), (4, 1), (2, 4)].map(passes), [16, 16, 8]);
}

#[test]
fn each_layout_fills_its_registers_exactly() {
    let assert_fills = |places: Vec<Place>, items: usize, opcode: Opcode| {
        assert!(places.iter().all(|place| place.lane < 64 && place.item < items), "{opcode:?}");
        let distinct: HashSet<_> = places.iter().map(|place| (place.lane, place.item)).collect();
        assert_eq!((distinct.len(), places.len()), (64 * items, 64 * items), "{opcode:?}");
    };
    let indices = |blocks: u8, lines: usize, depth: usize| {
        (0..usize::from(blocks) * lines * depth).map(move |at| (at / depth / lines, at / depth % lines, at % depth))
    };
    for &opcode in Opcode::ALL {
        let Some(matrix) = opcode.row().matrix else { continue };
        for factor in [Factor::A, Factor::B] {
            let all = indices(matrix.blocks, matrix.lines(factor), matrix.stored_depth(factor));
            let places = all.map(|(block, line, k)| matrix.factor_place(factor, block, line, k));
            assert_fills(places.collect(), matrix.factor_items(factor), opcode);
        }
        let all = indices(matrix.blocks, matrix.m.into(), matrix.n.into());
        let places = all.map(|(block, row, column)| matrix.result_place(block, row, column));
        assert_fills(places.collect(), matrix.result_items(), opcode);
    }
}

/// The places are those that AMD's manuals and matrix calculator give.
#[test]
fn elements_are_where_amd_says() {
    let of = |opcode: Opcode| opcode.row().matrix.unwrap();
    let at = |lane, item| Place { lane, item };
    assert_eq!(of(v_mfma_f32_32x32x1_2b_f32).result_place(1, 31, 31), at(63, 31));
    assert_eq!(of(v_mfma_f32_32x32x1_2b_f32).result_place(0, 12, 1), at(33, 4));
    assert_eq!(of(v_mfma_f32_4x4x4_16b_f16).result_place(1, 3, 0), at(4, 3));
    assert_eq!(of(v_mfma_f64_16x16x4_f64).result_place(0, 5, 0), at(16, 1));
    assert_eq!(of(v_mfma_f64_4x4x4_4b_f64).result_place(2, 1, 3), at(27, 0));
    assert_eq!(of(v_mfma_f64_4x4x4_4b_f64).factor_place(Factor::A, 1, 2, 3), at(54, 0));
    assert_eq!(of(v_mfma_f32_4x4x4_16b_f16).factor_place(Factor::B, 15, 3, 2), at(63, 2));
    assert_eq!(of(v_mfma_i32_32x32x32_i8).factor_place(Factor::A, 0, 17, 21), at(49, 5));
    assert_eq!(of(v_smfmac_f32_16x16x64_f16).factor_place(Factor::B, 0, 0, 42), at(16, 10));
    assert_eq!(of(v_mfma_f32_16x16x128_f8f6f4).factor_place(Factor::A, 0, 0, 81), at(16, 17));
    let fp4 = of(v_mfma_f32_32x32x64_f8f6f4).with_formats(4, 4).unwrap();
    assert_eq!(fp4.factor_place(Factor::A, 0, 3, 49), at(35, 17));
}

#[test]
fn a_generic_processor_waits_as_long_as_its_slowest_member() {
    let wait_states = |name| {
        let parse = |text| Inst::parse(text, cpu(name)).unwrap();
        let product = parse("v_mfma_f32_16x16x16_f16 v[0:3], v[4:5], v[4:5], 0");
        product.matrix_wait_states(&parse("v_mov_b32_e32 v9, v3"), cpu(name))
    };
    assert_eq!(["gfx942", "gfx950", "gfx9-4-generic"].map(wait_states), [7, 8, 8]);
}
