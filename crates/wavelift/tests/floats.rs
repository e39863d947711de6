//! `half` and `bfloat` against exact arithmetic, and C's special cases, in every denormal mode and on each kind of
//! processor.

use fastrand::Rng;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round};
use wavelift::{Argument, Launch, Options};

/// Without 16-bit instructions or roundings of `f64`, with both, and the newest.
const PROCESSORS: [&str; 3] = ["gfx600", "gfx803", "gfx942"];
const CASES: usize = 2048;

/// A float type of the IR, with the software float that models it.
trait Format: Float + FloatConvert<Double> {
    const NAME: &str;
    const SUFFIX: &str;

    fn nearest(value: f64) -> Self;

    fn widen(self) -> f64 {
        let double: Double = self.convert(&mut false).value;
        f64::from_bits(double.to_bits() as u64)
    }

    fn flushed(self, flushes: bool) -> Self {
        if flushes && self.is_denormal() { Self::ZERO.copy_sign(self) } else { self }
    }
}

macro_rules! format_of {
    ($float:ty, $name:literal, $suffix:literal) => {
        impl Format for $float {
            const NAME: &str = $name;
            const SUFFIX: &str = $suffix;

            fn nearest(value: f64) -> Self {
                Double::from_bits(value.to_bits().into()).convert(&mut false).value
            }
        }
    };
}
format_of!(Half, "half", "f16");
format_of!(BFloat, "bfloat", "bf16");
format_of!(Single, "float", "f32");

#[derive(Clone, Copy, Debug)]
struct Setup {
    processor: &'static str,
    flushes_general: bool,
    flushes_single: bool,
}

impl Setup {
    fn all() -> impl Iterator<Item = Setup> {
        let modes = [(false, false), (false, true), (true, false), (true, true)];
        PROCESSORS.into_iter().flat_map(move |processor| {
            modes.map(|(flushes_general, flushes_single)| Setup { processor, flushes_general, flushes_single })
        })
    }

    fn flushes<F: Format>(self) -> bool {
        if F::BITS == 32 { self.flushes_single } else { self.flushes_general }
    }

    /// Runs `body` once for each row. It has the row as `%a`, `%b` and `%c` of these types, and leaves `%r`.
    /// In it, `$T` and `$S` stand for the name of `F` and its suffix.
    fn run<F: Format>(self, types: [&str; 4], body: &str, rows: &[[u64; 3]]) -> Vec<u64> {
        let mode = |flushes| if flushes { "preservesign" } else { "ieee" };
        let general = mode(self.flushes_general);
        let single = mode(self.flushes_single);
        let [a, b, c, result] = types;
        let source = format!(
            "define amdgpu_kernel void @k(ptr addrspace(1) %rows, ptr addrspace(1) %results)
                denormal_fpenv({general}, float: {single}) {{
              %group = call i32 @llvm.amdgcn.workgroup.id.x()
              %lane = call i32 @llvm.amdgcn.workitem.id.x()
              %first = mul i32 %group, 64
              %id = add i32 %first, %lane
              %a.at = getelementptr [3 x i64], ptr addrspace(1) %rows, i32 %id, i32 0
              %b.at = getelementptr [3 x i64], ptr addrspace(1) %rows, i32 %id, i32 1
              %c.at = getelementptr [3 x i64], ptr addrspace(1) %rows, i32 %id, i32 2
              %a = load {a}, ptr addrspace(1) %a.at
              %b = load {b}, ptr addrspace(1) %b.at
              %c = load {c}, ptr addrspace(1) %c.at
              {body}
              %r.at = getelementptr i64, ptr addrspace(1) %results, i32 %id
              store {result} %r, ptr addrspace(1) %r.at
              ret void
            }}"
        );
        let mut options = Options::default();
        options.processor = Some(self.processor.into());
        options.verify = true;
        let code = wavelift::compile(source.replace("$T", F::NAME).replace("$S", F::SUFFIX), &options).unwrap();

        let lanes = rows.len().next_multiple_of(64);
        let mut inputs: Vec<u8> = rows.iter().flatten().flat_map(|word| word.to_le_bytes()).collect();
        inputs.resize(24 * lanes, 0);
        let mut outputs = vec![0; 8 * lanes];
        let arguments = &mut [Argument::Buffer(&mut inputs), Argument::Buffer(&mut outputs)];
        wavelift::run(&code.bytes, &Launch::new(&[lanes as u32], &[64]), arguments).unwrap();
        outputs.as_chunks().0.iter().take(rows.len()).map(|bytes| u64::from_le_bytes(*bytes)).collect()
    }

    /// Checks that each result, of type `F`, is within `ulps` of the right one. Zero, infinity and NaN must be exact.
    fn check<F: Format>(
        self,
        inputs: [&str; 3],
        body: &str,
        rows: &[[u64; 3]],
        ulps: u64,
        right: impl Fn([u64; 3]) -> F,
    ) {
        let [a, b, c] = inputs;
        for (&row, got) in rows.iter().zip(self.run::<F>([a, b, c, "$T"], body, rows)) {
            let got = F::from_bits(got.into());
            let wanted = right(row).flushed(self.flushes::<F>());
            let slack = if wanted.is_finite_non_zero() { ulps } else { 0 };
            let is_close = got.to_bits().abs_diff(wanted.to_bits()) <= slack.into();
            // A result that only rounding makes normal may be flushed before that.
            let is_flushed_early = self.flushes::<F>() && got.is_zero() && wanted.abs() == F::smallest_normalized();
            assert!(
                if wanted.is_nan() { got.is_nan() } else { is_close || is_flushed_early },
                "`{body}` on {} of {row:x?} gave {:#x}, not {:#x}, with {self:?}",
                F::NAME,
                got.to_bits(),
                wanted.to_bits()
            );
        }
    }

    /// An operand as arithmetic sees it.
    fn read<F: Format>(self, bits: u64) -> F {
        F::from_bits(bits.into()).flushed(self.flushes::<F>())
    }
}

/// The bits of a 16-bit float: as often tiny, special or near 1 as anywhere.
fn operand<F: Format>(rng: &mut Rng) -> u64 {
    let fraction_bits = F::PRECISION - 1;
    let one = F::nearest(1.0).to_bits() as u64;
    let magnitude = match rng.u8(..8) {
        0 | 1 => rng.u64(..2 << fraction_bits),
        2 => [F::ZERO, F::INFINITY, F::NAN, F::largest(), F::SMALLEST][rng.usize(..5)].to_bits() as u64,
        3..=5 => one - (2 << fraction_bits) + rng.u64(..4 << fraction_bits),
        _ => rng.u64(..F::INFINITY.to_bits() as u64),
    };
    magnitude | u64::from(rng.bool()) << 15
}

fn operands<F: Format>() -> Vec<[u64; 3]> {
    let mut rng = Rng::with_seed(1);
    (0..CASES).map(|_| [(); 3].map(|()| operand::<F>(&mut rng))).collect()
}

fn arithmetic<F: Format>() {
    type Exact<F> = fn([F; 3]) -> F;
    let operations: [(&str, Exact<F>); 9] = [
        ("%r = fadd $T %a, %b", |[a, b, _]| (a + b).value),
        ("%r = fsub $T %a, %b", |[a, b, _]| (a - b).value),
        ("%r = fmul $T %a, %b", |[a, b, _]| (a * b).value),
        ("%r = fdiv $T %a, %b", |[a, b, _]| (a / b).value),
        ("%r = frem $T %a, %b", |[a, b, _]| a.c_fmod(b).value.copy_sign(a)),
        ("%r = call $T @llvm.fma.$S($T %a, $T %b, $T %c)", |[a, b, c]| a.mul_add(b, c).value),
        ("%r = call $T @llvm.sqrt.$S($T %a)", |[a, ..]| F::nearest(a.widen().sqrt())),
        ("%r = call $T @llvm.floor.$S($T %a)", |[a, ..]| a.round_to_integral(Round::TowardNegative).value),
        ("%less = fcmp olt $T %a, %b\n%r = uitofp i1 %less to $T", |[a, b, _]| F::nearest(f64::from(a < b))),
    ];
    let rows = operands::<F>();
    for setup in Setup::all() {
        for (body, exact) in operations {
            setup.check(["$T"; 3], body, &rows, 0, |row| exact(row.map(|bits| setup.read(bits))));
        }
    }
}

#[test]
fn arithmetic_rounds_once() {
    arithmetic::<Half>();
    arithmetic::<BFloat>();
}

/// A factor of 1.5 makes a tie of many products, which then only the addend decides.
fn fused_ties<F: Format>() {
    let mut rows = operands::<F>();
    rows.iter_mut().for_each(|row| row[1] = F::nearest(1.5).to_bits() as u64);
    for setup in Setup::all() {
        setup.check(["$T"; 3], "%r = call $T @llvm.fma.$S($T %a, $T %b, $T %c)", &rows, 0, |row| {
            let [a, b, c] = row.map(|bits| setup.read::<F>(bits));
            a.mul_add(b, c).value
        });
    }
}

#[test]
fn the_smallest_addend_breaks_a_tie() {
    fused_ties::<Half>();
    fused_ties::<BFloat>();
}

fn exponents<F: Format>() {
    let mut rng = Rng::with_seed(2);
    let mut rows = operands::<F>();
    for row in &mut rows {
        let reach = [4, 20, 300, i32::MAX][rng.usize(..4)];
        row[1] = rng.i32(-reach..=reach) as u64;
    }
    let finite: Vec<_> = rows.iter().copied().filter(|row| F::from_bits(row[0].into()).is_finite()).collect();
    let inputs = ["$T", "i32", "i32"];
    let frexp = "%both = call { $T, i32 } @llvm.frexp.$S.i32($T %a)";
    let mantissa = format!("{frexp}\n%r = extractvalue {{ $T, i32 }} %both, 0");
    let exponent = format!("{frexp}\n%e = extractvalue {{ $T, i32 }} %both, 1\n%r = sitofp i32 %e to $T");
    for setup in Setup::all() {
        let ldexp = "%r = call $T @llvm.ldexp.$S.i32($T %a, i32 %b)";
        setup.check(inputs, ldexp, &rows, 0, |[a, n, _]| setup.read::<F>(a).scalbn((n as i32).clamp(-999, 999)));
        setup.check(inputs, &mantissa, &rows, 0, |[a, ..]| setup.read::<F>(a).frexp(&mut 0));
        setup.check(inputs, &exponent, &finite, 0, |[a, ..]| {
            let mut exponent = 0;
            let _mantissa = setup.read::<F>(a).frexp(&mut exponent);
            F::nearest(exponent.into())
        });
    }
}

#[test]
fn exponents_are_added_and_split_off_exactly() {
    exponents::<Half>();
    exponents::<BFloat>();
}

/// Doubles, floats and integers on and just beside the ties between two values of `F`.
fn conversions<F: Format>() {
    let mut rng = Rng::with_seed(3);
    let mut rows = Vec::new();
    for _ in 0..CASES {
        let low = F::from_bits(operand::<F>(&mut rng).into());
        let tie = (low.widen() + low.next_up().value.widen()) / 2.0;
        let nudge = rng.i8(-1..=1);
        let double = if rng.u8(..8) == 0 { rng.u64(..) } else { tie.to_bits().wrapping_add_signed(nudge.into()) };
        let single = (tie as f32).to_bits().wrapping_add_signed(nudge.into());
        let integer = (rng.i64(-4096..4096) << rng.u32(..52)) + i64::from(nudge);
        rows.push([double, single.into(), integer as u64]);
    }
    let inputs = ["double", "float", "i64"];
    let narrow = operands::<F>();
    for setup in Setup::all() {
        let check = |body, right: fn([u64; 3]) -> F| setup.check(inputs, body, &rows, 0, right);
        check("%r = fptrunc double %a to $T", |[a, ..]| F::nearest(f64::from_bits(a)));
        check("%r = fptrunc float %b to $T", |[_, b, _]| F::nearest(f32::from_bits(b as u32).into()));
        check("%r = sitofp i64 %c to $T", |[.., c]| F::from_i128((c as i64).into()).value);
        check("%r = uitofp i64 %c to $T", |[.., c]| F::from_u128(c.into()).value);
        check("%n = trunc i64 %c to i32\n%r = sitofp i32 %n to $T", |[.., c]| F::from_i128((c as i32).into()).value);
        check("%n = sext i64 %c to i128\n%r = uitofp i128 %n to $T", |[.., c]| F::from_u128(c as i64 as u128).value);

        let doubles = setup.run::<F>(["$T", "$T", "$T", "double"], "%r = fpext $T %a to double", &narrow);
        let singles = setup.run::<F>(["$T", "$T", "$T", "float"], "%r = fpext $T %a to float", &narrow);
        for ((row, double), single) in narrow.iter().zip(doubles).zip(singles) {
            let wanted = setup.read::<F>(row[0]).widen();
            for got in [f64::from_bits(double), f32::from_bits(single as u32).into()] {
                let is_right = got.to_bits() == wanted.to_bits() || got.is_nan() && wanted.is_nan();
                assert!(is_right, "{} {:#x} became {got:e} with {setup:?}", F::NAME, row[0]);
            }
        }
    }
}

#[test]
fn conversions_round_once() {
    conversions::<Half>();
    conversions::<BFloat>();
}

/// The host's `f64` functions have C's special cases, and far more bits than are compared.
fn check_functions<F: Format>(rows: &[[u64; 3]], ulps: u64) {
    type Host = fn(f64, f64) -> f64;
    let functions: [(&str, Host); 7] = [
        ("exp.$S($T %a)", |x, _| x.exp()),
        ("exp2.$S($T %a)", |x, _| x.exp2()),
        ("exp10.$S($T %a)", |x, _| 10f64.powf(x)),
        ("log.$S($T %a)", |x, _| x.ln()),
        ("log2.$S($T %a)", |x, _| x.log2()),
        ("log10.$S($T %a)", |x, _| x.log10()),
        ("pow.$S($T %a, $T %b)", f64::powf),
    ];
    for setup in Setup::all() {
        for (call, host) in functions {
            let right = |[a, b, _]: [u64; 3]| F::nearest(host(setup.read::<F>(a).widen(), setup.read::<F>(b).widen()));
            setup.check(["$T"; 3], &format!("%r = call $T @llvm.{call}"), rows, ulps, right);
        }
    }
}

#[test]
fn narrow_functions_are_within_an_ulp_down_to_denormals() {
    check_functions::<Half>(&operands::<Half>(), 1);
    check_functions::<BFloat>(&operands::<BFloat>(), 1);
}

fn special_cases<F: Format>(ulps: u64) {
    let one = F::nearest(1.0);
    let ordinary = [0.5, 1.0, 2.0, 3.0].map(F::nearest);
    let edges = [F::ZERO, F::SMALLEST, one.next_down().value, F::largest(), F::INFINITY, F::NAN];
    let values: Vec<_> = ordinary.into_iter().chain(edges).flat_map(|x| [x, -x]).map(|x| x.to_bits() as u64).collect();
    let pairs: Vec<_> = values.iter().flat_map(|&x| values.iter().map(move |&y| [x, y, 0])).collect();
    check_functions::<F>(&pairs, ulps);

    let powers: Vec<_> = values.iter().flat_map(|&x| [0, 1, 2, 3, -1].map(|n: i64| [x, n as u64, 0])).collect();
    for setup in Setup::all() {
        let right = |[x, n, _]: [u64; 3]| F::nearest(setup.read::<F>(x).widen().powi(n as i32));
        setup.check(["$T", "i32", "i32"], "%r = call $T @llvm.powi.$S.i32($T %a, i32 %b)", &powers, 1, right);
    }
}

#[test]
fn special_cases_are_those_of_c() {
    special_cases::<Half>(1);
    special_cases::<BFloat>(1);
    // The error of `pow` grows with the result's exponent.
    special_cases::<Single>(256);
}
