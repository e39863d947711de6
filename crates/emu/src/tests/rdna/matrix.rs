//! RDNA's matrix instructions against products worked out here. The layouts are restated case by case, as AMD's matrix
//! calculator gives them: which row of 16 lanes has an element. Within a lane, elements always stand in rising order.

use wavelift_isa::{Element, Factor, Type, Wmma};

use super::*;
use crate::float::small::{Round, SmallFloat};

/// The bits that each lane has in a tuple, from the lowest up.
#[derive(Clone)]
struct Operands(Vec<Vec<bool>>);

impl Operands {
    fn new(size: WaveSize) -> Self {
        Self(vec![Vec::new(); size.lanes() as usize])
    }

    fn push(&mut self, lane: usize, bits: u32, width: u8) {
        self.0[lane].extend((0..width).map(|bit| bits >> bit & 1 != 0));
    }

    fn register(&self, index: usize) -> Vec<u32> {
        let dword = |bits: &Vec<bool>| {
            bits.iter().skip(32 * index).take(32).rfold(0, |dword, &bit| dword << 1 | u32::from(bit))
        };
        self.0.iter().map(dword).collect()
    }
}

fn factor_rows(wmma: Wmma, factor: Factor, size: WaveSize, k: usize) -> Vec<usize> {
    if wmma.repeats_factors {
        return (0..size.lanes() as usize / 16).collect();
    }
    vec![match (size, wmma.is_sparse, wmma.a.bits(), wmma.k) {
        (Wave32, false, 16, _) => k / 4 % 2,
        (Wave32, true, 16, _) => k / 8 % 2,
        (Wave32, _, _, 16) | (Wave64, false, 4, 16) | (Wave64, true, 16, _) => k / 8,
        (Wave32, _, _, 32) => k / 16,
        (Wave32, ..) => k / 32,
        (Wave64, false, 16, _) => k / 4,
        (Wave64, false, 8, _) => 2 * (k / 4 % 2) + k / 8,
        (Wave64, true, 4, 32) if factor == Factor::A => k / 16,
        (Wave64, _, _, 32) => 2 * (k / 8 % 2) + k / 16,
        (Wave64, ..) => 2 * (k / 16 % 2) + k / 32,
    }]
}

fn encode(element: Element, value: i32) -> u32 {
    let format = SmallFloat::of(element, Processor::by_name("gfx1201").unwrap());
    format.map_or(value as u32, |format| format.encode(value.into(), Round::NearestEven, false))
}

/// C or D. On gfx11, an element of 16 bits is in the high half, above a mark that must stay.
fn results(wmma: Wmma, size: WaveSize, value: impl Fn(usize, usize) -> i32) -> Operands {
    let mut operands = Operands::new(size);
    for (row, column) in (0..16).flat_map(|row| (0..16).map(move |column| (row, column))) {
        let lane_row = match size {
            _ if wmma.repeats_factors => row % (size.lanes() as usize / 16),
            Wave32 => row / 8,
            Wave64 => 2 * (row / 4 % 2) + row / 8,
        };
        let value = value(row, column);
        let (bits, width) = match wmma.result {
            Type::F16 => (encode(Element::F16, value), 16),
            Type::Bf16 => (encode(Element::Bf16, value), 16),
            Type::F32 => ((value as f32).to_bits(), 32),
            _ => (value as u32, 32),
        };
        if width == 16 && wmma.repeats_factors {
            operands.push(16 * lane_row + column, 0x1234, 16);
        }
        operands.push(16 * lane_row + column, bits, width);
    }
    operands
}

/// The two of each four columns that a sparse A has.
fn kept_columns(row: usize, k: usize) -> [usize; 2] {
    [[0, 1], [0, 3], [1, 2], [2, 3], [1, 3]][(row + k / 4) % 5]
}

fn check_product(opcode: Opcode, wmma: Wmma, size: WaveSize) {
    let is_kept = |row, k: usize| !wmma.is_sparse || kept_columns(row, k).contains(&(k % 4));
    let a_at = |row: usize, k: usize| if is_kept(row, k) { (row * 3 + k * k / 3) as i32 % 5 - 2 } else { 0 };
    let b_at = |k: usize, column: usize| (column * k + k / 3 + column) as i32 % 4;
    let c_at = |row: usize, column: usize| row as i32 - 2 * column as i32;

    let mut a = Operands::new(size);
    let mut b = Operands::new(size);
    let mut indices = Operands::new(size);
    for (line, k) in (0..16).flat_map(|line| (0..wmma.k.into()).map(move |k| (line, k))) {
        for lane_row in factor_rows(wmma, Factor::A, size, k).into_iter().filter(|_| is_kept(line, k)) {
            a.push(16 * lane_row + line, encode(wmma.a, a_at(line, k)), wmma.a.bits());
            indices.push(16 * lane_row + line, k as u32 % 4, 2);
        }
        for lane_row in factor_rows(wmma, Factor::B, size, k) {
            b.push(16 * lane_row + line, encode(wmma.b, b_at(k, line)), wmma.b.bits());
        }
    }
    let c = results(wmma, size, c_at);

    // The indices are in the last set, and a signed A meets an unsigned B.
    let last_set = if wmma.is_sparse { wmma.index_sets(size) - 1 } else { 0 };
    for bits in &mut indices.0 {
        *bits = [vec![false; usize::from(last_set) * bits.len()], bits.clone()].concat();
    }
    let is_high = wmma.repeats_factors && matches!(wmma.result, Type::F16 | Type::Bf16);
    let neg = u8::from(wmma.result == Type::B32);
    let mods = Modifiers { neg, op_sel: if is_high { 4 } else { last_set }, ..Modifiers::default() };
    let product = op(opcode, [v(8), v(16), v(24), v(if wmma.is_sparse { 32 } else { 8 })]).with(mods).in_wave(size);

    let mut kernel = TestKernel::rdna(if wmma.repeats_factors { "gfx1100" } else { "gfx1201" }, size);
    let dwords = [c, a, b, indices].into_iter().flat_map(|tuple| (0..8).flat_map(move |index| tuple.register(index)));
    kernel.arguments = vec![Argument::Buffer(dwords.flat_map(u32::to_le_bytes).collect())];
    let load = |vgpr| format!("global_load_b32 v{vgpr}, v1, s[10:11]; v_add_nc_u32 v1, {}, v1;", 4 * size.lanes());
    let loads = kernel.parse(&((8..=32).map(load).collect::<String>() + "s_wait_idle; s_mov_b64 exec, 1"));
    let registers = kernel.passes(&[loads, vec![product]].concat()).registers;

    let sum = |row, column| c_at(row, column) + (0..wmma.k.into()).map(|k| a_at(row, k) * b_at(k, column)).sum::<i32>();
    let expected = results(wmma, size, sum);
    for index in 0..wmma.result_dwords(size) {
        let found = registers.values(Reg::vgpr(8 + u16::from(index))).unwrap();
        assert_eq!(found, expected.register(index.into()), "{opcode:?} {size:?}");
    }
}

#[test]
fn every_product_is_right_in_both_sizes_of_wave() {
    for (opcode, wmma) in Opcode::ALL.iter().filter_map(|&opcode| Some((opcode, opcode.row().wmma?))) {
        for size in WaveSize::ALL {
            check_product(opcode, wmma, size);
        }
    }
}

/// Gives every lane of some VGPRs one value.
fn fill(vgprs: std::ops::Range<u16>, value: u32) -> String {
    vgprs.map(|vgpr| format!("v_mov_b32 v{vgpr}, {value};")).collect()
}

#[test]
fn signs_constants_and_saturation() {
    let mut kernel = TestKernel::rdna("gfx1201", Wave32);
    // Each pair of factors is 1 and 2, so the plain product is 8 * (1 + 4).
    let product = fill(16..20, 0x4000_3c00) + "v_wmma_f32_16x16x16_f16 v[8:15], v[16:19], v[16:19], -4.0";
    let cases = [("", 36f32), ("neg_lo:[1,0,0]", 20.0), ("neg_hi:[0,1,0]", -28.0), ("neg_hi:[0,0,1]", 44.0)];
    for (modifiers, expected) in cases {
        assert_eq!(kernel.after(v(15), &format!("{product} {modifiers}"))[31], expected.to_bits(), "{modifiers}");
    }
    let product =
        fill(8..16, 0x7fff_ffff) + &fill(16..17, 0x1111_1111) + "v_wmma_i32_16x16x16_iu4 v[8:15], v16, v16, v[8:15]";
    assert_eq!(kernel.after(v(8), &product)[0], 0x8000_000f);
    assert_eq!(kernel.after(v(8), &(product + " clamp"))[0], 0x7fff_ffff);
}

#[test]
fn undefined_products_fault() {
    let text = fill(16..18, 0) + "@; v_wmma_i32_16x16x16_iu4 v[8:15], v[16:17], v[16:17], 0";
    let cause = TestKernel::rdna("gfx1100", Wave32).cause_with(&text, "v_and_b32 v16, 15, v0", "v_mov_b32 v16, v0");
    assert_matches!(cause, Cause::Undefined(_));

    let mut kernel = TestKernel::rdna("gfx1201", Wave32);
    assert_matches!(kernel.cause_with("v_wmma_i32_16x16x16_iu4 v[8:15], v16, @, 0", "v7", "v8"), Cause::Undefined(_));
    let text = "v_mov_b32 v2, @; v_swmmac_i32_16x16x32_iu4 v[8:15], v16, v[18:19], v2";
    assert_matches!(kernel.cause_with(text, "0x4444", "0x4454"), Cause::Undefined(_));
}

#[test]
fn a_transposing_load_turns_tiles_of_eight_by_eight() {
    // Lane n reads from byte 8n on, whatever the width of an element.
    let bytes = "v_lshlrev_b32 v1, 3, v0; global_load_tr_b64 v[2:3], v1, s[10:11]";
    let halves = "v_lshlrev_b32 v1, 3, v0; global_load_tr_b128 v[2:5], v1, s[10:11]";
    let mut kernel = TestKernel::rdna("gfx1201", Wave32);
    assert_eq!(kernel.after(v(3), bytes)[9].to_le_bytes(), [97, 105, 113, 121]);
    assert_eq!(kernel.after(v(4), halves)[9].to_le_bytes(), [98, 99, 106, 107]);
    assert_matches!(kernel.cause_with(&format!("s_mov_b32 exec_lo, @; {bytes}"), "0", "1"), Cause::Undefined(_));
    let found = TestKernel::rdna("gfx1201", Wave64).after(v(2), &bytes.replace("v[2:3]", "v2"));
    assert_eq!([found[9], found[41]].map(u32::to_le_bytes), [[65, 73, 81, 89], [97, 105, 113, 121]]);
}
