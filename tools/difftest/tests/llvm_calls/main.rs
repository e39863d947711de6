//! Links llc's callers with wavelift's callees, and the other way round. It needs `llc-22` and `ld.lld-22`.

mod text;

use std::fs;
use std::path::Path;
use std::process::Command;

use text::{OUTPUTS, ROW_BYTES, Side, Signature, WORK_ITEMS};
use wavelift_difftest::{Grid, interpret};
use wavelift_emu::{Argument, Launch};
use wavelift_isa::{Feature, Processor};
use wavelift_object::CodeObject;

const PROCESSORS: [&str; 8] = ["gfx700", "gfx803", "gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"];
const HEADER: &str = "target triple = \"amdgcn-amd-amdhsa\"
!llvm.module.flags = !{!0}
!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 500}
";

/// For a callee in another object, llc's kernel declares the registers of the largest function in its own.
fn largest_function(processor: &str) -> String {
    let has_large_file = Processor::by_name(processor).unwrap().has(Feature::LargeVectorFile);
    let last_vgpr = if has_large_file { 191 } else { 127 };
    format!("define void @largest() {{ call void asm sideeffect \"\", \"~{{v{last_vgpr}}},~{{s95}}\"() ret void }}\n")
}

fn signatures() -> Vec<Signature> {
    let words = |count| vec!["i32"; count];
    let narrow =
        ["i1", "i1|zeroext", "i1|signext", "i8", "i8|signext", "i8|zeroext", "i16", "i16|signext", "i24|signext"];
    let floats = ["half", "float", "double", "<2 x half>", "<3 x half>", "<3 x float>", "<2 x double>"];
    let vectors = ["<2 x i16>", "<3 x i16>", "<2 x i8>", "<3 x i8>", "<4 x i1>", "<1 x i16>", "<3 x i64>", "i128"];
    let aggregates = ["{ i8, i16, i64 }", "[3 x i16]", "{ half, [2 x { float, i8 }], <2 x i16> }"];
    let pointers = [
        "ptr addrspace(5)|byval([3 x i32]) align 4",
        "ptr addrspace(5)",
        "ptr addrspace(5)|byval([5 x i8]) align 4",
        "ptr",
        "ptr addrspace(5)|byval([2 x i64]) align 16",
    ];
    let scalars = ["i32|inreg", "i32", "i64|inreg", "i16|inreg signext", "<2 x i16>|inreg", "float|inreg", "i8|inreg"];
    let mut all = vec![(Vec::new(), "void"), (vec!["ptr addrspace(5)|sret([6 x i32]) align 4", "i32"], "void")];
    // Each group goes in registers, across their end, and on the stack.
    for (group, results) in [
        (&narrow[..], ["i1|signext", "i8|zeroext", "i16|signext"]),
        (&floats, ["half", "<3 x half>", "double"]),
        (&vectors, ["<3 x i8>", "<3 x i16>", "<4 x i1>"]),
        (&aggregates, ["{ i8, i16, i64 }", "[32 x i32]", "[33 x i32]"]),
        (&pointers, ["i1", "{ <16 x i32>, <16 x i32>, i8 }", "i128"]),
        (&scalars, ["i32|inreg", "i64", "<32 x float>"]),
    ] {
        for (before, result) in [0, 28, 31].into_iter().zip(results) {
            all.push(([&words(before), group].concat(), result));
        }
    }
    all.push(([&["i32|inreg"; 13][..], &["<3 x i32>|inreg", "<4 x i32>|inreg"]].concat(), "i32"));
    all.into_iter().map(|(params, result)| Signature { params, result }).collect()
}

fn run_tool(folder: &Path, command: &str) {
    let mut words = command.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).current_dir(folder).output().expect(command);
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
}

/// A code object with llc's code for one side and wavelift's for the other.
fn link(processor: &str, for_llc: &Side, for_wavelift: &Side) -> Vec<u8> {
    let module = |own: &Side, other: &Side| [HEADER, &own.definitions, &other.declarations].concat();
    let mut options = wavelift::Options::default();
    options.processor = Some(processor.into());
    options.format = wavelift::Format::Object;
    options.verify = true;
    let ours = wavelift::compile(module(for_wavelift, for_llc), &options).unwrap_or_else(|error| panic!("{error}"));
    assert!(ours.warnings.is_empty(), "{:?}", ours.warnings);

    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("ours.o"), ours.bytes).unwrap();
    fs::write(folder.join("theirs.ll"), module(for_llc, for_wavelift) + &largest_function(processor)).unwrap();
    run_tool(folder, &format!("llc-22 -mcpu={processor} -filetype=obj theirs.ll -o theirs.o"));
    run_tool(folder, "ld.lld-22 -shared --no-undefined ours.o theirs.o -o linked");
    fs::read(folder.join("linked")).unwrap()
}

/// Who compiles the near side, and for which processor.
#[derive(Clone, Copy, Debug)]
struct Build {
    processor: &'static str,
    has_llc_kernel: bool,
}

impl Build {
    /// Where there is a scratch descriptor, llc's caller overwrites it with the `inreg` arguments, which llc's callee
    /// expects from `s16` on.
    fn can_pass_inreg(self) -> bool {
        !self.has_llc_kernel || Processor::by_name(self.processor).unwrap().has(Feature::ArchitectedScratch)
    }
}

fn linked_both_ways([near, far]: &[Side; 2]) -> impl Iterator<Item = (Build, Vec<u8>)> {
    PROCESSORS.into_iter().flat_map(|processor| {
        [
            (Build { processor, has_llc_kernel: true }, link(processor, near, far)),
            (Build { processor, has_llc_kernel: false }, link(processor, far, near)),
        ]
    })
}

fn run(code: &[u8], launch: Launch, arguments: &mut [Argument]) -> Result<(), String> {
    let object = CodeObject::parse(code).unwrap();
    let outcome = wavelift_emu::run(&object, &Launch { checks_calls: true, ..launch }, arguments);
    outcome.map(drop).map_err(|error| error.to_string())
}

/// The input and the output. No float in the input is a NaN, whose payload a conversion could change.
fn buffers() -> [Argument; 2] {
    let mut rng = fastrand::Rng::with_seed(1);
    let input = (0..WORK_ITEMS * ROW_BYTES).map(|_| rng.u8(..) & 0xbf).collect();
    [input, vec![0; OUTPUTS * WORK_ITEMS * ROW_BYTES]].map(Argument::Buffer)
}

fn first_difference(found: &Argument, expected: &Argument) -> Result<(), String> {
    let (Argument::Buffer(found), Argument::Buffer(expected)) = (found, expected) else { panic!("both are buffers") };
    let Some(at) = found.iter().zip(expected).position(|(a, b)| a != b) else { return Ok(()) };
    let row = at / ROW_BYTES;
    Err(format!("byte {} of work-item {} in output {} is wrong", at % ROW_BYTES, row % WORK_ITEMS, row / WORK_ITEMS))
}

#[test]
fn arguments_results_and_live_values_survive_calls_between_the_compilers() {
    let signatures = signatures();
    let initial = buffers();
    let common = text::common();
    let mut whole = text::common();
    let mut expected = Vec::new();
    for (number, signature) in signatures.iter().enumerate() {
        let sides = text::sides(number, signature);
        let source: String = sides.iter().chain(&common).map(|side| side.definitions.as_str()).collect();
        let mut arguments = initial.clone();
        let grid = Grid { block: [WORK_ITEMS as u32, 1], groups: 1 };
        interpret(&wavelift_ir::parse(source).unwrap(), grid, &mut arguments).unwrap();
        assert!(arguments[1] != initial[1]);
        expected.push(arguments[1].clone());
        whole.iter_mut().zip(&sides).for_each(|(whole, side)| whole.append(side));
    }

    let mut failures = String::new();
    for (build, code) in linked_both_ways(&whole) {
        let can_be_passed = |(_, signature): &(_, &Signature)| build.can_pass_inreg() || !signature.has_inreg();
        for (number, Signature { params, result }) in signatures.iter().enumerate().filter(can_be_passed) {
            let launch =
                Launch { kernel: Some(format!("kernel{number}")), block: vec![WORK_ITEMS as u32], ..Launch::default() };
            let mut arguments = initial.clone();
            let outcome = run(&code, launch, &mut arguments);
            if let Err(cause) = outcome.and_then(|()| first_difference(&arguments[1], &expected[number])) {
                failures += &format!("{build:?}, {number}: {result} ({}): {cause}\n", params.join(", "));
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn a_callee_sees_the_same_launch_as_its_kernel() {
    let ids = ["workitem", "workgroup"].map(|kind| ["x", "y", "z"].map(|axis| format!("{kind}.id.{axis}")));
    let mut inputs: Vec<_> = ids.concat().into_iter().map(|name| (name, "i32", "zext")).collect();
    inputs.extend(
        ["dispatch.ptr", "queue.ptr", "implicitarg.ptr"].map(|name| (name.into(), "ptr addrspace(4)", "ptrtoint")),
    );
    inputs.push(("dispatch.id".into(), "i64", "bitcast"));
    let mut checksum = "%sum0 = add i64 0, 1\n".to_owned();
    for (index, (name, ty, cast)) in inputs.iter().enumerate() {
        checksum += &format!(
            "%raw{index} = call {ty} @llvm.amdgcn.{name}()\n%input{index} = {cast} {ty} %raw{index} to i64
            %times{index} = mul i64 %sum{index}, 1021\n%sum{} = add i64 %times{index}, %input{index}\n",
            index + 1
        );
    }
    let sum = format!("%sum{}", inputs.len());
    let kernel = format!(
        "define amdgpu_kernel void @kernel(ptr addrspace(1) %count, i32 %unused) {{
        {checksum}%theirs = call i64 @middle()\n%same = icmp eq i64 %theirs, {sum}\n%one = zext i1 %same to i32
        %old = atomicrmw add ptr addrspace(1) %count, i32 %one monotonic\nret void\n}}
        define i64 @inner() noinline {{\n{checksum}ret i64 {sum}\n}}\n"
    );
    // The inputs must outlast a call, and be passed on again.
    let middle = format!(
        "define i64 @middle() {{
        %first = call i64 @inner()\n%second = call i64 @inner()\n{checksum}
        %both = xor i64 %first, %second\n%all = xor i64 %both, {sum}\n%some = and i64 %all, %first\nret i64 %some\n}}\n"
    );
    let sides = [
        Side { definitions: kernel, declarations: "declare i64 @inner()\n".into() },
        Side { definitions: middle, declarations: "declare i64 @middle()\n".into() },
    ];
    for (build, code) in linked_both_ways(&sides) {
        let launch = Launch { grid: vec![10, 6, 8], block: vec![5, 3, 4], ..Launch::default() };
        let mut arguments = [Argument::Buffer(vec![0; 4]), Argument::Value(vec![0; 4])];
        run(&code, launch, &mut arguments).unwrap_or_else(|cause| panic!("{build:?}: {cause}"));
        assert!(arguments[0] == Argument::Buffer(480u32.to_le_bytes().into()), "{build:?}");
    }
}
