//! Matrix instructions, against a plain matrix product, and the checks and the timing that they have.

use wavelift_isa::Opcode::*;
use wavelift_isa::{Element, Factor, Feature, Format, Matrix, MatrixKind, Place, Type};

use super::*;
use crate::noise::Noise;

const PROCESSORS: [&str; 4] = ["gfx908", "gfx90a", "gfx942", "gfx950"];

/// Where the operands are loaded. C is copied from there to the AGPRs from 0, and D is in those from 32.
const A: u16 = 2;
const B: u16 = 10;
const C: u16 = 18;
const INDICES: u16 = 50;
const SCALES: [u16; 2] = [51, 52];
const VGPRS: u16 = 53;
const D: u16 = 32;

/// Every element type holds these exactly, and so does every sum of their products.
const VALUES: [f64; 7] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -4.0];

fn kernel_with_many_registers(processor: &str) -> TestKernel {
    let mut kernel = TestKernel::new(processor);
    kernel.entry.descriptor.set(Field::VGPR_BLOCKS, 15);
    kernel.entry.descriptor.set(Field::ACCUM_OFFSET, 15);
    kernel
}

fn nop(wait_states: u32) -> Inst {
    op(s_nop, [c(wait_states - 1)])
}

/// One of [`VALUES`] in an element type.
fn encode(element: Element, value: f64, processor: &Processor) -> u64 {
    let extra_bias = u64::from(!processor.has(Feature::Cdna4Matrix));
    let (fraction_bits, bias) = match element {
        Element::I8 | Element::I4 => return u64::from(value as i8 as u8),
        Element::F64 => (52, 1023),
        Element::F32 | Element::Xf32 => (23, 127),
        Element::F16 => (10, 15),
        Element::Bf16 => (7, 127),
        Element::Fp8 => (3, 7 + extra_bias),
        Element::Bf8 => (2, 15 + extra_bias),
        Element::Fp6 => (3, 1),
        Element::Bf6 => (2, 3),
        Element::Fp4 => (1, 1),
    };
    if value == 0.0 {
        return 0;
    }
    let magnitude = (value.abs().to_bits() - ((1023 - bias) << 52)) >> (52 - fraction_bits);
    u64::from(value < 0.0) << (element.bits() - 1) | magnitude
}

fn encode_result(ty: Type, value: f64) -> u64 {
    match ty {
        Type::F64 => value.to_bits(),
        Type::F32 => (value as f32).to_bits().into(),
        _ => u64::from(value as i32 as u32),
    }
}

/// The contents of some registers.
struct RegisterImage(Vec<[u32; 64]>);

impl RegisterImage {
    fn put(&mut self, first: u16, place: Place, width: u8, bits: u64) {
        for bit in 0..usize::from(width) {
            let position = place.item * usize::from(width) + bit;
            self.0[usize::from(first) + position / 32][place.lane] |= ((bits >> bit & 1) as u32) << (position % 32);
        }
    }
}

/// Random operands for one instruction, as plain matrices and as the registers that hold them.
struct Problem {
    matrix: Matrix,
    /// By block, line and `k`, with any scale applied.
    factors: [Vec<Vec<Vec<f64>>>; 2],
    registers: RegisterImage,
    noise: Noise,
}

impl Problem {
    fn new(inst: &Inst, processor: &Processor) -> Self {
        let matrix = inst.matrix().unwrap();
        let registers = RegisterImage(vec![[0; 64]; VGPRS.into()]);
        let mut problem =
            Self { matrix, factors: Default::default(), registers, noise: Noise::new(inst.opcode as u64) };
        for factor in [Factor::A, Factor::B] {
            for block in 0..matrix.blocks.into() {
                let lines = (0..matrix.lines(factor)).map(|line| problem.line(inst, factor, block, line, processor));
                let lines = lines.collect();
                problem.factors[factor as usize].push(lines);
            }
        }
        problem
    }

    fn pick(&mut self, count: usize) -> usize {
        self.noise.word() as usize % count
    }

    fn line(&mut self, inst: &Inst, factor: Factor, block: usize, line: usize, processor: &Processor) -> Vec<f64> {
        let matrix = self.matrix;
        let element = matrix.element(factor);
        let mut values = vec![0.0; matrix.k.into()];
        for stored in 0..matrix.stored_depth(factor) {
            let place = matrix.factor_place(factor, block, line, stored);
            let value = VALUES[self.pick(VALUES.len())];
            self.registers.put([A, B][factor as usize], place, element.bits(), encode(element, value, processor));
            let mut k = stored;
            if matrix.kind == MatrixKind::Sparse && factor == Factor::A {
                let index = 2 * (stored % 2) + self.pick(2);
                let item = place.item + usize::from(inst.mods.abid) * matrix.factor_items(factor);
                self.registers.put(INDICES, Place { item, ..place }, 2, index as u64);
                k = 4 * (stored / 2) + index;
            }
            values[k] = value;
        }
        if inst.row().format == Format::ScaledMfma {
            for (run, values) in values.chunks_mut(32).enumerate() {
                let exponent = self.pick(4);
                let place = Place { lane: line + run * matrix.lines(factor), item: inst.scale_byte(factor).into() };
                self.registers.put(SCALES[factor as usize], place, 8, 126 + exponent as u64);
                values.iter_mut().for_each(|value| *value *= [0.5, 1.0, 2.0, 4.0][exponent]);
            }
        }
        values
    }
}

/// Runs the instruction on random matrices. Block `n` of D must be the product of the blocks `sources(n)`, plus C.
fn check_product(processor: &str, opcode: Opcode, mods: Modifiers, sources: impl Fn(usize) -> [usize; 2]) {
    let mut kernel = kernel_with_many_registers(processor);
    let is_sparse = opcode.row().matrix.unwrap().kind == MatrixKind::Sparse;
    let operands = [a(D), v(A), v(B), if is_sparse { v(INDICES) } else { a(0) }, v(SCALES[0]), v(SCALES[1])];
    let inst = Inst::new(opcode, &operands[..opcode.row().operands().len()]).with(mods);
    let mut problem = Problem::new(&inst, kernel.target.processor);
    let matrix = problem.matrix;
    let ty = matrix.result_type();
    let sign = |source: u8| if mods.neg >> source & 1 != 0 { -1.0 } else { 1.0 };

    let mut expected = RegisterImage(vec![[0; 64]; matrix.result_dwords().into()]);
    for block in 0..matrix.blocks.into() {
        let [a_block, b_block] = sources(block);
        for row in 0..matrix.m.into() {
            for column in 0..matrix.n.into() {
                let addend = problem.pick(100) as f64 + 0.0625 * f64::from(ty != Type::B32);
                let pairs = problem.factors[0][a_block][row].iter().zip(&problem.factors[1][b_block][column]);
                let product: f64 = pairs.map(|(a, b)| a * b).sum();
                let sum = sign(0) * sign(1) * product + sign(2) * addend;
                let place = matrix.result_place(block, row, column);
                problem.registers.put(C, place, 32 * ty.dwords(), encode_result(ty, addend));
                expected.put(0, place, 32 * ty.dwords(), encode_result(ty, sum));
            }
        }
    }

    // Each lane's dwords lie together.
    let by_lane = (0..64).flat_map(|lane| problem.registers.0.iter().map(move |register| register[lane]));
    kernel.arguments = vec![Argument::Buffer(by_lane.flat_map(u32::to_le_bytes).collect())];
    let mut code = vec![op(v_mul_u32_u24, [v(1), c(VGPRS.into()), v(1)])];
    let load = |n: u16| op(global_load_dword, [v(n), v(1), BUFFER]).with(immediate_offset(4 * i32::from(n)));
    code.extend((A..VGPRS).map(load));
    code.push(kernel.wait_all());
    code.extend((0..32).map(|n| op(v_accvgpr_write_b32, [a(if is_sparse { D + n } else { n }), v(C + n)])));
    // A matrix instruction works on inactive lanes too.
    code.extend([op(s_mov_b64, [EXEC, c(1)]), nop(4), inst]);
    let registers = kernel.passes(&code).registers;
    for (number, expected) in (D..).zip(&expected.0) {
        let found = registers.values(Reg::agpr(number)).unwrap();
        assert!(found == expected, "a{number} of {} on {processor}", inst.display(kernel.target.processor));
    }
}

fn for_each_instruction(mut test: impl FnMut(&str, Opcode, Matrix)) {
    for name in PROCESSORS {
        let processor = Processor::by_name(name).unwrap();
        for opcode in processor.opcodes(Format::Mfma).chain(processor.opcodes(Format::ScaledMfma)) {
            test(name, opcode, opcode.row().matrix.unwrap());
        }
    }
}

#[test]
fn every_instruction_computes_its_product() {
    let mut count = 0;
    for_each_instruction(|processor, opcode, _| {
        check_product(processor, opcode, Modifiers::default(), |block| [block; 2]);
        count += 1;
    });
    assert_eq!(count, 20 + 27 + 46 + 68);
}

#[test]
fn blocks_are_broadcast() {
    for_each_instruction(|processor, opcode, matrix| {
        let blocks = usize::from(matrix.blocks);
        if blocks == 1 || matrix.a == Element::F64 {
            return;
        }
        let with = |cbsz, abid, blgp| Modifiers { cbsz, abid, blgp, ..Modifiers::default() };
        let half = blocks / 2;
        check_product(processor, opcode, with(1, 1, 2), |block| [block | 1, half + block % half]);
        check_product(processor, opcode, with(blocks.ilog2() as u8, 0, 1), |block| [0, block % half]);
        if blocks >= 4 {
            let quarter = blocks / 4;
            check_product(processor, opcode, with(0, 0, 3), |block| [block, (block + quarter) % blocks]);
            check_product(processor, opcode, with(2, 2, 7), |block| [block / 4 * 4 + 2, 3 * quarter + block % quarter]);
        }
    });
}

#[test]
fn formats_scales_signs_and_index_sets_are_chosen() {
    let none = Modifiers::default();
    for_each_instruction(|processor, opcode, matrix| {
        let is_scaled = opcode.row().format == Format::ScaledMfma;
        let choices: Vec<_> = match matrix.kind {
            MatrixKind::MixedFormats => (0..5)
                .map(|format| Modifiers {
                    cbsz: format,
                    blgp: (format + 2) % 5,
                    op_sel: if is_scaled { format % 4 } else { 0 },
                    op_sel_hi: is_scaled.then_some(format % 3 + 1),
                    ..none
                })
                .collect(),
            MatrixKind::Sparse => vec![Modifiers { abid: (16 / matrix.factor_items(Factor::A) - 1) as u8, ..none }],
            _ if matrix.takes_neg(Processor::by_name(processor).unwrap()) => {
                [1, 2, 4].map(|neg| Modifiers { neg, ..none }).into()
            }
            _ => Vec::new(),
        };
        for mods in choices {
            check_product(processor, opcode, mods, |block| [block; 2]);
        }
    });
}

/// The first element of D, where every dword of A and B has these bits and C is a constant.
fn first_result(kernel: &mut TestKernel, opcode: Opcode, factors: [u32; 2], addend: u32) -> u32 {
    let set = |number, bits| Inst { form: Form::Native, ..op(v_mov_b32, [v(number), c(bits)]) };
    let mut code: Vec<_> = (2..6).map(|number| set(number, factors[usize::from(number / 4)])).collect();
    code.extend([nop(2), op(opcode, [v(8), v(2), v(4), c(addend)])]);
    kernel.values(v(8), &code)[0]
}

#[test]
fn a_constant_is_added_to_every_element() {
    let mut kernel = TestKernel::new("gfx942");
    assert_eq!(first_result(&mut kernel, v_mfma_i32_4x4x4_16b_i8, [0x0101_0101, 0xff02_0202], 7), 12);
    assert_eq!(first_result(&mut kernel, v_mfma_f32_4x4x1_16b_f32, [0, 0], 2f32.to_bits()), 2f32.to_bits());
}

#[test]
fn denormals_are_flushed_as_each_processor_does() {
    let halves = [0x0001_0001, 0x3c00_3c00];
    assert_eq!(first_result(&mut TestKernel::new("gfx90a"), v_mfma_f32_4x4x4f16, halves, 0), 0);
    assert_eq!(first_result(&mut TestKernel::new("gfx942"), v_mfma_f32_4x4x4_16b_f16, halves, 0), (127 - 22) << 23);

    let mut kernel = TestKernel::new("gfx942");
    let floats = [5, 1f32.to_bits()];
    assert_eq!(first_result(&mut kernel, v_mfma_f32_4x4x1_16b_f32, floats, 3), 8);
    kernel.entry.descriptor.set(Field::DENORMALS_32, Denormals::FLUSH.bits());
    assert_eq!(first_result(&mut kernel, v_mfma_f32_4x4x1_16b_f32, floats, 3), 3);
}

#[test]
fn an_undefined_broadcast_faults() {
    for (cbsz, abid) in [(3, 0), (1, 2)] {
        let mods = Modifiers { cbsz, abid, ..Modifiers::default() };
        let product = op(v_mfma_f32_16x16x1f32, [a(0), v(0), v(0), a(0)]).with(mods);
        assert_matches!(TestKernel::new("gfx90a").fault(&[product]).cause, Cause::UndefinedBroadcast(_));
    }
}

#[test]
fn each_use_of_a_product_needs_its_wait_states() {
    let old = |result, addend| op(v_mfma_f32_16x16x16f16, [result, v(2), v(2), addend]);
    let new = |result, addend| op(v_mfma_f32_16x16x16_f16, [result, v(2), v(2), addend]);
    let short = op(v_mfma_f32_4x4x4_16b_f16, [a(0), v(2), v(2), a(0)]);
    let double = op(v_mfma_f64_16x16x4_f64, [a(0), v(2), v(2), c(0)]);
    let cases = [
        ("gfx908", old(a(0), a(4)), op(v_accvgpr_read_b32, [v(2), a(3)]), 10),
        ("gfx908", old(a(0), a(4)), op(v_accvgpr_write_b32, [a(3), v(2)]), 7),
        ("gfx908", old(a(0), a(4)), op(v_accvgpr_write_b32, [a(7), v(2)]), 5),
        ("gfx90a", old(a(0), a(4)), old(a(8), a(2)), 8),
        ("gfx942", short, short, 2),
        ("gfx942", new(v(4), v(4)), op(v_mfma_f32_16x16x16_f16, [a(0), v(6), v(2), c(0)]), 7),
        ("gfx942", double, op(ds_write_b32, [v(1), a(7)]), 18),
        ("gfx950", new(v(4), v(4)), op(ds_read_b32, [v(5), v(1)]), 8),
        ("gfx950", double, op(v_accvgpr_read_b32, [v(2), a(3)]), 19),
    ];
    for (processor, first, second, needed) in cases {
        let spaced = [vec![first], vec![nop(1); needed as usize], vec![second]].concat();
        let cause = TestKernel::new(processor).fault_without(1, &spaced);
        let Cause::MissingWaitStates { needed: stated, found, .. } = cause else { panic!("{cause}") };
        assert_eq!((stated, found), (needed, needed - 1), "{processor}: {:?}", second.opcode);
    }
    TestKernel::new("gfx942").passes(&[new(a(0), a(0)), new(a(0), a(0)), new(a(2), a(0)), new(a(4), a(2))]);
    TestKernel::new("gfx942").passes(&[double, nop(16), nop(2), op(ds_write_b32, [v(1), a(7)])]);
}

#[test]
fn other_instructions_issue_while_the_matrix_core_is_busy() {
    let product = op(v_mfma_f32_32x32x8_f16, [a(0), v(2), v(2), a(0)]);
    let copy = op(v_mov_b32, [v(5), v(0)]);
    let cycles = |code: &[Inst]| TestKernel::new("gfx942").passes(code).cycles;
    assert_eq!(cycles(&[product, product]) - cycles(&[product]), 32);
    assert_eq!(cycles(&[product, copy, copy, product]), cycles(&[product, product]));
}
