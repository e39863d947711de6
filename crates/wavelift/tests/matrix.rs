//! Compiles every intrinsic of the matrix core, and holds what the emulator gives against a plain matrix product.

use fastrand::Rng;
use wavelift::{Argument, Launch, Options};
use wavelift_ir::{Intrinsic, MatrixIntrinsic, Slot, Types};
use wavelift_isa::{Element, Factor, Feature, Matrix, MatrixKind, Place, Processor, Type};

const PROCESSORS: [&str; 4] = ["gfx908", "gfx90a", "gfx942", "gfx950"];
const LANES: usize = 64;

/// Where the operands are in each lane's record, in dwords. D replaces C.
const FACTORS: [usize; 2] = [0, 8];
const ADDEND: usize = 16;
const INDICES: usize = 48;
const SCALES: [usize; 2] = [49, 50];
const RECORD: usize = 64;

/// Every element type holds these exactly.
const VALUES: [f64; 5] = [1.0, -1.0, 2.0, 3.0, -4.0];

/// One call, with its constant arguments.
#[derive(Clone, Copy, Debug)]
struct Call {
    processor: &'static Processor,
    intrinsic: MatrixIntrinsic,
    cbsz: u8,
    abid: u8,
    blgp: u8,
    /// Without them, a scaled intrinsic gets zeros for its scales.
    scale_bytes: Option<[usize; 2]>,
    /// The value of every element of C, if that is a constant.
    constant_addend: Option<f64>,
}

impl Call {
    fn all() -> impl Iterator<Item = Call> {
        PROCESSORS.into_iter().flat_map(|name| {
            let processor = Processor::by_name(name).unwrap();
            Intrinsic::all().filter_map(move |intrinsic| {
                let Intrinsic::Mfma(intrinsic) = intrinsic else { return None };
                processor.same_product(intrinsic.opcode())?;
                Some(Call { processor, intrinsic, cbsz: 0, abid: 0, blgp: 0, scale_bytes: None, constant_addend: None })
            })
        })
    }

    fn of_kind(kind: MatrixKind) -> impl Iterator<Item = Call> {
        Self::all().filter(move |call| call.matrix().kind == kind)
    }

    fn matrix(self) -> Matrix {
        self.intrinsic.matrix().with_formats(self.cbsz, self.blgp).unwrap()
    }

    fn source(self) -> String {
        let Call { cbsz, abid, blgp, .. } = self;
        let intrinsic = Intrinsic::Mfma(self.intrinsic);
        let [a_type, b_type, c_type] = [0, 1, 2].map(|index| spell(intrinsic.signature().params[index]));
        let rest = match (self.matrix().kind, self.scale_bytes) {
            (MatrixKind::Dense, _) => format!("i32 {cbsz}, i32 {abid}, i32 {blgp}"),
            (MatrixKind::Sparse, _) => format!("i32 %indices, i32 {cbsz}, i32 {abid}"),
            (_, Some([a, b])) => format!("i32 {cbsz}, i32 {blgp}, i32 {a}, i32 %a.scales, i32 {b}, i32 %b.scales"),
            (_, None) => format!("i32 {cbsz}, i32 {blgp}, i32 0, i32 0, i32 0, i32 0"),
        };
        let addend = match (self.constant_addend, self.matrix().result_type()) {
            (None, _) => "%c".to_owned(),
            (Some(value), Type::F64) if c_type == "double" => format!("{value:.1}"),
            (Some(value), Type::F64) => format!("splat (double {value:.1})"),
            (Some(value), Type::F32) => format!("splat (float {value:.1})"),
            (Some(value), _) => format!("splat (i32 {value})"),
        };
        let load = |name: &str, ty: &str, dword: usize| {
            format!(
                "%{name}.at = getelementptr [{RECORD} x i32], ptr addrspace(1) %records, i32 %lane, i32 {dword}
                 %{name} = load {ty}, ptr addrspace(1) %{name}.at, align 4\n"
            )
        };
        let loads = [
            load("a", &a_type, FACTORS[0]),
            load("b", &b_type, FACTORS[1]),
            load("c", &c_type, ADDEND),
            load("indices", "i32", INDICES),
            load("a.scales", "i32", SCALES[0]),
            load("b.scales", "i32", SCALES[1]),
        ];
        format!(
            "define amdgpu_kernel void @product(ptr addrspace(1) %records) {{
               %lane = call i32 @llvm.amdgcn.workitem.id.x()
               {}
               %d = call {c_type} @{}({a_type} %a, {b_type} %b, {c_type} {addend}, {rest})
               store {c_type} %d, ptr addrspace(1) %c.at, align 4
               ret void
             }}",
            loads.concat(),
            intrinsic.name()
        )
    }

    /// Runs it on random matrices. Block `n` of D must be the product of the blocks `sources(n)`, plus C.
    fn check(self, sources: impl Fn(usize) -> [usize; 2]) {
        let matrix = self.matrix();
        let ty = matrix.result_type();
        let mut problem = Problem { call: self, records: Records::new(), random: Rng::with_seed(1) };
        let [a, b] = [Factor::A, Factor::B].map(|factor| problem.factor(factor));
        let sign =
            |source: u8| if matrix.takes_neg(self.processor) && self.blgp >> source & 1 != 0 { -1.0 } else { 1.0 };

        let mut sums = Vec::new();
        for block in 0..matrix.blocks.into() {
            let [a_block, b_block] = sources(block);
            for (row, a_row) in a[a_block].iter().enumerate() {
                for (column, b_column) in b[b_block].iter().enumerate() {
                    let addend = self.constant_addend.unwrap_or_else(|| problem.random.u8(1..).into());
                    let product: f64 = a_row.iter().zip(b_column).map(|(a, b)| a * b).sum();
                    let place = matrix.result_place(block, row, column);
                    problem.records.put(ADDEND, place, 32 * ty.dwords(), encode_sum(ty, addend));
                    sums.push((place, sign(0) * sign(1) * product + sign(2) * addend));
                }
            }
        }
        let mut expected = problem.records.clone();
        for (place, sum) in sums {
            expected.put(ADDEND, place, 32 * ty.dwords(), encode_sum(ty, sum));
        }

        let mut options = Options::default();
        options.processor = Some(self.processor.name.into());
        options.verify = true;
        let source = self.source();
        let code = wavelift::compile(&source, &options).unwrap_or_else(|error| panic!("{error}\n{source}"));
        let Records(mut bytes) = problem.records;
        let launch = Launch::new(&[LANES as u32], &[LANES as u32]);
        wavelift::run(&code.bytes, &launch, &mut [Argument::Buffer(&mut bytes)]).unwrap();
        assert!(bytes == expected.0, "the product is wrong on {}:\n{source}", self.processor.name);
    }
}

fn spell(slot: Slot) -> String {
    let types = Types::default();
    match slot {
        Slot::Fixed(ty) => types.display(ty).to_string(),
        Slot::Vector(element, length) => format!("<{length} x {}>", types.display(element)),
        _ => "<8 x i32>".to_owned(),
    }
}

/// The bytes of every lane's record.
#[derive(Clone)]
struct Records(Vec<u8>);

impl Records {
    fn new() -> Self {
        Self(vec![0; 4 * RECORD * LANES])
    }

    fn put(&mut self, first_dword: usize, place: Place, width: u8, bits: u64) {
        let start = 32 * (place.lane * RECORD + first_dword) + place.item * usize::from(width);
        for bit in 0..usize::from(width) {
            let byte = &mut self.0[(start + bit) / 8];
            let shift = (start + bit) % 8;
            *byte = *byte & !(1 << shift) | (bits >> bit & 1).to_le_bytes()[0] << shift;
        }
    }
}

/// Makes random operands, and puts them in the records.
struct Problem {
    call: Call,
    records: Records,
    random: Rng,
}

impl Problem {
    /// By block, line and `k`, with any scale applied.
    fn factor(&mut self, factor: Factor) -> Vec<Vec<Vec<f64>>> {
        let matrix = self.call.matrix();
        let lines_of = |block| (0..matrix.lines(factor)).map(|line| self.line(factor, block, line)).collect();
        (0..matrix.blocks.into()).map(lines_of).collect()
    }

    fn line(&mut self, factor: Factor, block: usize, line: usize) -> Vec<f64> {
        let matrix = self.call.matrix();
        let element = matrix.element(factor);
        let mut values = vec![0.0; matrix.k.into()];
        for stored in 0..matrix.stored_depth(factor) {
            let place = matrix.factor_place(factor, block, line, stored);
            let value = self.random.choice(VALUES).unwrap();
            self.records.put(
                FACTORS[factor as usize],
                place,
                element.bits(),
                encode(element, value, self.call.processor),
            );
            let mut k = stored;
            if matrix.stored_depth(factor) < values.len() {
                let index = 2 * (stored % 2) + self.random.usize(..2);
                let item = place.item + usize::from(self.call.abid) * matrix.factor_items(factor);
                self.records.put(INDICES, Place { item, ..place }, 2, index as u64);
                k = 4 * (stored / 2) + index;
            }
            values[k] = value;
        }
        if let Some(bytes) = self.call.scale_bytes {
            for (run, values) in values.chunks_mut(Matrix::SCALE_BLOCK).enumerate() {
                let exponent = self.random.u8(..3);
                let lane = matrix.scale_lane(factor, line, run * Matrix::SCALE_BLOCK);
                let place = Place { lane, item: bytes[factor as usize] };
                self.records.put(SCALES[factor as usize], place, 8, 127 + u64::from(exponent));
                values.iter_mut().for_each(|value| *value *= f64::from(1 << exponent));
            }
        }
        values
    }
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
    let magnitude = (value.abs().to_bits() - ((1023 - bias) << 52)) >> (52 - fraction_bits);
    u64::from(value < 0.0) << (element.bits() - 1) | magnitude
}

fn encode_sum(ty: Type, value: f64) -> u64 {
    match ty {
        Type::F64 => value.to_bits(),
        Type::F32 => (value as f32).to_bits().into(),
        _ => u64::from(value as i32 as u32),
    }
}

fn same_block(block: usize) -> [usize; 2] {
    [block; 2]
}

#[test]
fn every_intrinsic_computes_its_product() {
    assert_eq!(Call::all().map(|call| call.check(same_block)).count(), 20 + 27 + 46 + 66);
}

#[test]
fn the_addend_can_be_constant() {
    // The first is an inline constant, and the second is not.
    for value in [2.0, 100.0] {
        for call in Call::all().filter(|call| call.processor.name != "gfx950" && call.matrix().k <= 32) {
            Call { constant_addend: Some(value), ..call }.check(same_block);
        }
    }
}

#[test]
fn blocks_are_broadcast() {
    for call in Call::all().filter(|call| call.matrix().blocks > 1 && call.matrix().a != Element::F64) {
        let half = usize::from(call.matrix().blocks) / 2;
        Call { cbsz: 1, abid: 1, blgp: 2, ..call }.check(|block| [block | 1, half + block % half]);
    }
}

#[test]
fn the_last_argument_negates_doubles() {
    for call in Call::all().filter(|call| call.matrix().takes_neg(call.processor)) {
        for blgp in [1, 2, 4] {
            Call { blgp, ..call }.check(same_block);
        }
    }
}

#[test]
fn a_sparse_product_chooses_its_indices() {
    for call in Call::of_kind(MatrixKind::Sparse).filter(|call| call.matrix().factor_items(Factor::A) <= 8) {
        Call { abid: 1, ..call }.check(same_block);
    }
}

#[test]
fn formats_and_scales_are_chosen() {
    for call in Call::of_kind(MatrixKind::MixedFormats) {
        for cbsz in 0..5 {
            let blgp = (cbsz + 2) % 5;
            let bytes = [usize::from(cbsz) % 4, usize::from(blgp) % 4];
            Call { cbsz, blgp, ..call }.check(same_block);
            Call { cbsz, blgp, scale_bytes: Some(bytes), ..call }.check(same_block);
        }
    }
}
