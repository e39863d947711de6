//! Runs LLVM's code, on which no check may fire. It needs `llc-22`, and `llc-14` for the old code object versions.

use std::io::Write;
use std::process::{Command, Stdio};

use wavelift_emu::{Argument, Launch, Outcome, Preset};
use wavelift_isa::Reg;
use wavelift_object::CodeObject;

const PROCESSORS: [&str; 11] = [
    "gfx600",
    "gfx700",
    "gfx803",
    "gfx900",
    "gfx906",
    "gfx908",
    "gfx90a",
    "gfx942",
    "gfx950",
    "gfx9-generic",
    "gfx9-4-generic",
];
const RDNA: [&str; 5] = ["gfx1030", "gfx1100", "gfx1151", "gfx1201", "gfx11-generic"];
const HSA: &str = "-mtriple=amdgcn-amd-amdhsa";

/// The relocatable object that a command line makes of `source`.
fn compile(command: &str, source: &str) -> Vec<u8> {
    let mut words = command.split(' ');
    let mut llc = Command::new(words.next().unwrap());
    let child = llc.args(words).arg("-filetype=obj").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|error| panic!("{command}: {error}"));
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{command}");
    output.stdout
}

fn run(command: &str, source: &str, launch: &Launch, arguments: &mut [Argument]) -> Outcome {
    let code = compile(command, source);
    let object = CodeObject::parse(&code).unwrap_or_else(|error| panic!("{command}: {error}"));
    wavelift_emu::run(&object, launch, arguments).unwrap_or_else(|error| panic!("{command}: {error}"))
}

fn group_of(size: u32) -> Launch {
    Launch { block: vec![size], ..Launch::default() }
}

fn words(values: impl Iterator<Item = u32>) -> Argument {
    Argument::Buffer(values.flat_map(u32::to_le_bytes).collect())
}

fn check_memories(command: &str) {
    let mut arguments = [Argument::Value(vec![3]), Argument::Buffer(vec![0; 512])];
    run(command, include_str!("memories.ll"), &group_of(128), &mut arguments);
    assert!(arguments[1] == words((0..128).map(|id| 1000 * (id % 4 + 1) + (127 - id) * 3)), "{command}");
}

fn check_calls(command: &str) {
    let mut arguments = [Argument::Buffer(vec![0; 256])];
    run(command, include_str!("calls.ll"), &group_of(64), &mut arguments);
    assert!(arguments[0] == words((0..64).map(|id| (0..=id % 8).sum::<u32>() + 5 + id)), "{command}");
}

#[test]
fn kernels_run_on_every_system() {
    for processor in PROCESSORS.into_iter().chain(RDNA) {
        for os in ["amdhsa", "mesa3d", "amdpal", "unknown"] {
            check_memories(&format!("llc-22 -mtriple=amdgcn-unknown-{os} -mcpu={processor}"));
        }
    }
}

#[test]
fn calls_use_a_stack_and_flat_pointers() {
    // Before gfx9 and from version 5, llc 22 makes a callee load the scratch aperture through a null pointer.
    for (processor, version) in
        [("gfx700", 4), ("gfx803", 4), ("gfx900", 5), ("gfx906", 6), ("gfx90a", 6), ("gfx942", 6)]
    {
        for level in [0, 2] {
            check_calls(&format!("llc-22 {HSA} -mcpu={processor} -O{level} --amdhsa-code-object-version={version}"));
        }
    }
    check_calls(&format!("llc-22 {HSA} -mcpu=gfx900 -mattr=+enable-flat-scratch"));
}

#[test]
fn rdna_runs_waves_of_both_sizes_in_both_modes() {
    for processor in RDNA {
        for options in ["-O0", "-O2", "-O0 -mattr=+wavefrontsize64,+cumode", "-O2 -mattr=+wavefrontsize64"] {
            let command = format!("llc-22 {HSA} -mcpu={processor} {options}");
            check_memories(&command);
            check_calls(&command);
        }
    }
    check_calls(&format!("llc-22 {HSA} -mcpu=gfx1030 -mattr=+enable-flat-scratch"));
}

#[test]
fn a_stack_overflow_names_the_function_and_the_remedy() {
    for processor in ["gfx900", "gfx942"] {
        let code = compile(&format!("llc-22 {HSA} -mcpu={processor}"), include_str!("calls.ll"));
        let launch = Launch { dynamic_stack: 32, ..group_of(64) };
        let outcome = wavelift_emu::run(&CodeObject::parse(&code).unwrap(), &launch, &mut [words(0..64)]);
        let message = outcome.unwrap_err().to_string();
        assert!(
            ["stack overflow", "--dynamic-stack", "in `triangle`"].iter().all(|part| message.contains(part)),
            "{message}"
        );
    }
}

#[test]
fn a_release_to_the_system_writes_the_cache_back() {
    let source = "define amdgpu_kernel void @k(ptr addrspace(1) %p) {
        store atomic i32 7, ptr addrspace(1) %p release, align 4
        ret void
    }";
    for processor in ["gfx90a", "gfx942"].into_iter().chain(RDNA) {
        let mut arguments = [words(0..1)];
        run(&format!("llc-22 {HSA} -mcpu={processor}"), source, &group_of(1), &mut arguments);
        assert!(arguments[0] == words(7..8), "{processor}");
    }
}

#[test]
fn old_code_object_versions_run() {
    for version in [2, 3] {
        for processor in &PROCESSORS[1..5] {
            let command = format!("llc-14 {HSA} -mcpu={processor} --amdhsa-code-object-version={version}");
            check_memories(&command);
            check_calls(&command);
        }
    }
}

#[test]
fn shaders_run_with_scratch_on_every_system() {
    for (os, first) in [("mesa3d", 3), ("amdpal", 1), ("unknown", 1)] {
        for (stage, processor) in
            [("cs", "gfx600"), ("ps", "gfx700"), ("vs", "gfx803"), ("cs", "gfx900"), ("gs", "gfx900")]
        {
            let presets =
                [(Reg::sgpr(first), vec![3]), (Reg::sgpr(first + 1), vec![4]), (Reg::vgpr(0), (0..64).collect())];
            let shader = Some(presets.map(|(reg, values)| (reg, Preset::Values(values))).to_vec());
            let command = format!("llc-22 -mtriple=amdgcn-unknown-{os} -mcpu={processor}");
            let source = include_str!("shader.ll").replace("STAGE", stage);
            let registers = run(&command, &source, &Launch { shader, ..Launch::default() }, &mut []).registers;
            assert_eq!(registers.values(Reg::sgpr(0)).unwrap(), [7], "{command} {stage}");
            assert!(
                registers.values(Reg::vgpr(0)).unwrap().iter().copied().eq((0..64).map(|x| 3 * x)),
                "{command} {stage}"
            );
        }
    }
}

#[test]
fn scans_across_a_wave_agree_with_lane_order() {
    let gcn = [("gfx803", "DPP"), ("gfx900", "DPP"), ("gfx942", "DPP"), ("gfx700", "Iterative")];
    let rdna = RDNA.into_iter().flat_map(|processor| [(processor, "DPP"), (processor, "DPP -mattr=+wavefrontsize64")]);
    for (processor, strategy) in gcn.into_iter().chain(rdna) {
        let command = format!("llc-22 {HSA} -mcpu={processor} -amdgpu-atomic-optimizer-strategy={strategy}");
        let mut arguments = [Argument::Buffer(vec![0; 4 * 51])];
        run(&command, include_str!("scan.ll"), &group_of(50), &mut arguments);
        assert!(arguments[0] == words([50].into_iter().chain(0..50).map(|count| (0..count).sum())), "{command}");
    }
}

/// Checks a division of `size`-byte numbers on scattered bit patterns, with and without perturbed reciprocals.
fn check_division(
    processor: &str,
    ty: &str,
    divide: &str,
    denormals: &str,
    size: usize,
    expected: impl Fn(u64, u64) -> Option<u64>,
) {
    let source =
        include_str!("division.ll").replace("TYPE", ty).replace("DIVIDE", divide).replace("DENORMALS", denormals);
    let scattered = |index: u64| (index + 1).pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - 8 * size);
    // Integers of every length, and denormals among the floats.
    let operands: Vec<u64> =
        (0..2048).map(|index| scattered(index) >> (index % 7 * index % 3 * index % (8 * size as u64))).collect();
    for perturb in [false, true] {
        let mut arguments =
            [Argument::Buffer(operands.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(size)).collect())];
        run(&format!("llc-22 {HSA} -mcpu={processor}"), &source, &Launch { perturb, ..group_of(1024) }, &mut arguments);
        let Argument::Buffer(results) = &arguments[0] else { panic!("a buffer stays a buffer") };
        for (pair, result) in operands.chunks(2).zip(results.chunks(2 * size)) {
            let found = result[..size].iter().rfold(0, |bits, byte| bits << 8 | u64::from(*byte));
            let is_right = expected(pair[0], pair[1]).is_none_or(|expected| expected == found);
            assert!(is_right, "{processor} {divide} {ty} {pair:x?} gives {found:#x} with perturb {perturb}");
        }
    }
}

#[test]
fn divisions_are_exact() {
    let single = |flush: fn(f32) -> f32| {
        move |a, b| {
            let quotient = flush(flush(f32::from_bits(a as u32)) / flush(f32::from_bits(b as u32)));
            (!quotient.is_nan()).then(|| quotient.to_bits().into())
        }
    };
    let flushed = |value: f32| if value.is_subnormal() { 0f32.copysign(value) } else { value };
    let double =
        |a, b| Some(f64::from_bits(a) / f64::from_bits(b)).filter(|quotient| !quotient.is_nan()).map(f64::to_bits);
    for processor in ["gfx700", "gfx803", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"] {
        check_division(processor, "float", "fdiv", "ieee", 4, single(|value| value));
        check_division(processor, "float", "fdiv", "preserve-sign", 4, single(flushed));
        check_division(processor, "double", "fdiv", "ieee", 8, double);
        check_division(processor, "i32", "udiv", "ieee", 4, u64::checked_div);
        check_division(processor, "i64", "udiv", "ieee", 8, u64::checked_div);
    }
}

#[test]
fn matrix_products_follow_each_other() {
    for processor in ["gfx908", "gfx90a", "gfx942", "gfx950", "gfx9-4-generic"] {
        for options in ["-O0", "-O2", "-O2 -amdgpu-mfma-vgpr-form=0"] {
            let command = format!("llc-22 {HSA} -mcpu={processor} {options}");
            let mut arguments = [words([1f32.to_bits(); 64].into_iter()), Argument::Value(vec![3, 0, 0, 0])];
            run(&command, include_str!("matrix.ll"), &group_of(64), &mut arguments);
            assert!(arguments[0] == words([76f32.to_bits(); 64].into_iter()), "{command}");
        }
    }
}

#[test]
fn rdna_multiplies_matrices() {
    for (processor, lanes, factors) in
        [("gfx1100", 32, 16), ("gfx1100", 64, 16), ("gfx1201", 32, 8), ("gfx1201", 64, 4)]
    {
        let command = format!("llc-22 {HSA} -mcpu={processor} -mattr=+wavefrontsize{lanes}");
        let source = include_str!("wmma.ll").replace("FACTORS", &factors.to_string());
        let mut arguments = [Argument::Buffer(vec![0; 1024])];
        run(&command, &source.replace("SUMS", &(256 / lanes).to_string()), &group_of(lanes), &mut arguments);
        let sums = (0..256).map(|index| (16 * 2 * (index / (256 / lanes) % 16) + 1) as f32);
        assert!(arguments[0] == words(sums.map(f32::to_bits)), "{command}");
    }
}

#[test]
fn a_matrix_product_is_scaled() {
    let mut arguments = [Argument::Buffer(vec![0; 16]), Argument::Value(vec![0, 126, 130, 0])];
    run(&format!("llc-22 {HSA} -mcpu=gfx950"), include_str!("scaled.ll"), &group_of(64), &mut arguments);
    assert!(arguments[0] == words([(128.0 * 8.0 * 0.5 + 1f32).to_bits(); 4].into_iter()));
}
