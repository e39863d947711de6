//! The intrinsics that only RDNA has give the same results from llc's code as from ours, in both wave sizes.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

// Each case is a result, a name and arguments. An argument with a space is a constant, and any other is loaded.
// `half*8/4` is a vector of eight in a wave of 32 lanes, and of four in a wave of 64.
const EVERY_RDNA: &[&str] = &[
    "i32 permlane16(i32, i32, i32 305419896, i32 -1698898192, i1 false, i1 false)",
    "i64 permlanex16(i64, i64, i32 305419896, i32 -1698898192, i1 true, i1 true)",
    "i32 mov.dpp8(i32, i32 342391)",
    "float fma.legacy(float, float, float)",
    "float fdot2(half*2, half*2, float, i1 false)",
    "float fdot2(half*2, <2 x half> splat (half 1.0), float, i1 false)",
    "i32 udot4(i32, i32 3, i32, i1 true)",
    "i32 sdot4(i32, i32, i32, i1 false)",
    "i32 sdot8(i32, i32, i32, i1 true)",
];

const SINCE_GFX11: &[&str] = &[
    "i32 sudot4(i1 true, i32, i1 false, i32, i32, i1 false)",
    "i32 sudot8(i1 false, i32, i1 true, i32, i32, i1 true)",
    "half fdot2.f16.f16(half*2, half*2, half)",
    "bfloat fdot2.bf16.bf16(bfloat*2, bfloat*2, bfloat)",
    "float fdot2.f32.bf16(bfloat*2, bfloat*2, float, i1 false)",
];

const GFX11: &[&str] = &[
    "float*8/4 wmma.f32.16x16x16.f16(half*16, half*16, float*8/4)",
    "float*8/4 wmma.f32.16x16x16.bf16(i16*16, i16*16, float*8/4)",
    "half*16/8 wmma.f16.16x16x16.f16.tied(half*16, half*16, half*16/8, i1 true)",
    "i16*16/8 wmma.bf16.16x16x16.bf16.tied(i16*16, i16*16, i16*16/8, i1 false)",
    "i32*8/4 wmma.i32.16x16x16.iu8(i1 true, i32*4, i1 false, i32*4, i32*8/4, i1 false)",
    "i32*8/4 wmma.i32.16x16x16.iu4(i1 false, i32*2, i1 true, i32*2, i32*8/4, i1 true)",
];

const GFX12: &[&str] = &[
    "i32 permlane16.var(i32, i32, i32, i1 false, i1 false)",
    "i32 permlanex16.var(i32, i32, i32, i1 false, i1 true)",
    "float dot4.f32.fp8.bf8(i32, i32, float)",
    "float dot4.f32.bf8.fp8(i32, i32, float)",
    "float cvt.f32.fp8(i32, i32 2)",
    "float*2 cvt.pk.f32.bf8(i32, i1 true)",
    "i32 cvt.pk.fp8.f32(float, float, i32, i1 true)",
    "i32 cvt.sr.bf8.f32(float, i32, i32, i32 1)",
    "i32 wave.id()",
    "float*8/4 wmma.f32.16x16x16.f16(half*8/4, half*8/4, float*8/4)",
    "float*8/4 wmma.f32.16x16x16.bf16(i16*8/4, i16*8/4, float*8/4)",
    "half*8/4 wmma.f16.16x16x16.f16(half*8/4, half*8/4, half*8/4, i1 false)",
    "i16*8/4 wmma.bf16.16x16x16.bf16(i16*8/4, i16*8/4, i16*8/4, i1 false)",
    "i32*8/4 wmma.i32.16x16x16.iu8(i1 true, i32*2/1, i1 false, i32*2/1, i32*8/4, i1 false)",
    "i32*8/4 wmma.i32.16x16x16.iu4(i1 false, i32, i1 true, i32, i32*8/4, i1 false)",
    "i32*8/4 wmma.i32.16x16x32.iu4(i1 true, i32*2/1, i1 true, i32*2/1, i32*8/4, i1 true)",
    "float*8/4 wmma.f32.16x16x16.fp8.bf8(i32*2/1, i32*2/1, float*8/4)",
    "float*8/4 wmma.f32.16x16x16.bf8.fp8(i32*2/1, i32*2/1, float*8/4)",
    "float*8/4 swmmac.f32.16x16x32.f16(half*8/4, half*16/8, float*8/4, i16 u0xe84d)",
    "i16*8/4 swmmac.bf16.16x16x32.bf16(i16*8/4, i16*16/8, i16*8/4, i16 u0xe84d)",
    "i32*8/4 swmmac.i32.16x16x32.iu8(i1 true, i32*2/1, i1 false, i32*4/2, i32*8/4, i16 u0xe84d, i1 false)",
    "i32*8/4 swmmac.i32.16x16x32.iu4(i1 false, i32, i1 true, i32*2/1, i32*8/4, i16 u0xe84d, i1 false)",
    "float*8/4 swmmac.f32.16x16x32.fp8.bf8(i32*2/1, i32*4/2, float*8/4, i16 u0xe84d)",
];

const ITEMS: usize = 128;
/// Enough for any operand or result.
const SLOT_BYTES: usize = 32;

fn type_in(notation: &str, lanes: u32) -> String {
    let Some((element, counts)) = notation.split_once('*') else { return notation.into() };
    let (in_32, in_64) = counts.split_once('/').unwrap_or((counts, counts));
    match if lanes == 32 { in_32 } else { in_64 } {
        "1" => element.into(),
        count => format!("<{count} x {element}>"),
    }
}

fn kernel(number: usize, case: &str, lanes: u32) -> String {
    let (result, call) = case.split_once(' ').unwrap();
    let (name, arguments) = call.strip_suffix(')').unwrap().split_once('(').unwrap();
    let result = type_in(result, lanes);
    // A product on gfx11 needs the same factors in every row of 16 lanes.
    let rows = if GFX11.contains(&case) { 16 } else { ITEMS };
    let mut text = format!(
        "define amdgpu_kernel void @k{number}(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
           %item = call i32 @llvm.amdgcn.workitem.id.x()
           %row = urem i32 %item, {rows}\n"
    );
    let mut passed = Vec::new();
    for (index, argument) in arguments.split_terminator(", ").enumerate() {
        if argument.contains(' ') {
            passed.push(argument.to_owned());
            continue;
        }
        let ty = type_in(argument, lanes);
        let table = format!("[{ITEMS} x [{SLOT_BYTES} x i8]]");
        writeln!(text, "%at{index} = getelementptr {table}, ptr addrspace(1) %in, i32 {index}, i32 %row").unwrap();
        writeln!(text, "%a{index} = load {ty}, ptr addrspace(1) %at{index}").unwrap();
        passed.push(format!("{ty} %a{index}"));
    }
    text + &format!(
        "%result = call {result} @llvm.amdgcn.{name}({})
         %to = getelementptr [{SLOT_BYTES} x i8], ptr addrspace(1) %out, i32 %item
         store {result} %result, ptr addrspace(1) %to
         ret void
       }}\n",
        passed.join(", ")
    )
}

/// Bytes of either sign that make a moderate float of every format.
fn input() -> Vec<u8> {
    let byte = |index: usize| (index.wrapping_mul(index) * 7919 / 13) as u8 & 0x8f | 0x30;
    (0..8 * ITEMS * SLOT_BYTES).map(byte).collect()
}

fn output(folder: &Path, program: &str, arguments: &str) -> String {
    let output = Command::new(program).args(arguments.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{program} {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn compare(processor: &str, lanes: u32, cases: &[&str]) {
    let wavelift = env!("CARGO_BIN_EXE_wavelift");
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    let kernels: String = cases.iter().enumerate().map(|(number, case)| kernel(number, case, lanes)).collect();
    fs::write(folder.join("k.ll"), kernels).unwrap();
    fs::write(folder.join("input"), input()).unwrap();

    let target = format!("-mtriple=amdgcn-amd-amdhsa -mcpu={processor} -mattr=+wavefrontsize{lanes}");
    output(folder, "llc-22", &format!("k.ll {target} -filetype=obj -o theirs.o"));
    output(folder, wavelift, &format!("compile k.ll {target} --verify -o ours.o"));
    for (number, case) in cases.iter().enumerate() {
        let words = ITEMS * SLOT_BYTES / 4;
        let launch = format!("--kernel k{number} --block {ITEMS} --arg file=input --arg u32[{words}] --print 1");
        let [theirs, ours] = ["theirs", "ours"].map(|name| output(folder, wavelift, &format!("run {name}.o {launch}")));
        assert!(theirs.split_whitespace().any(|word| word.parse::<u32>().is_ok_and(|word| word != 0)), "{case}");
        assert!(ours == theirs, "{case} on {processor}, with {lanes} lanes");
    }
}

#[test]
fn llcs_code_gives_our_results() {
    for lanes in [32, 64] {
        compare("gfx1030", lanes, EVERY_RDNA);
        compare("gfx1100", lanes, &[EVERY_RDNA, SINCE_GFX11, GFX11].concat());
        compare("gfx1201", lanes, &[EVERY_RDNA, SINCE_GFX11, GFX12].concat());
    }
}
