//! `wavelift run`: its flags, its files and its messages, on code that is put together here instruction by instruction.

use wavelift_abi::{Input, Inputs, Interface, Resources, Target, TargetRequest, Usage};
use wavelift_isa::Opcode::*;
use wavelift_isa::{Generation, Inst, Listing, Modifiers, Operand, Reg, Waitcnt};
use wavelift_object::{Entry, Program, Symbol};

use crate::folder::Folder;

fn s(number: u16) -> Operand {
    Reg::sgpr(number).into()
}

fn v(number: u16) -> Operand {
    Reg::vgpr(number).into()
}

/// An object whose one function has the signature in `source` and the code in `insts`.
fn object(triple: &str, source: &str, inputs: Inputs, insts: Vec<Inst>) -> Vec<u8> {
    let module = wavelift_ir::parse(source).unwrap();
    let request = TargetRequest { triple: Some(triple), processor: Some("gfx900"), ..TargetRequest::default() };
    let (target, _) = Target::resolve(&module, &request).unwrap();
    let function = module.functions.values().next().unwrap();
    let interface = Interface::new(&module, function, &target).unwrap();
    let entry = Entry {
        symbol: Symbol { name: function.name.clone(), linkage: function.linkage, visibility: function.visibility },
        resources: Resources::new(&target, &interface, Usage { sgprs: 8, vgprs: 4, inputs, ..Usage::default() })
            .unwrap(),
        listing: Listing { insts, ..Listing::default() },
        interface,
    };
    Program { target, entries: vec![entry], data: Vec::new() }.relocatable().unwrap()
}

/// Adds `step` to the float of each work-item in one work-group.
fn kernel() -> Vec<u8> {
    let source = "define amdgpu_kernel void @add(ptr addrspace(1) %values, float %step) { ret void }";
    let wait = Inst::waitcnt(Waitcnt::ALL, Generation::Gfx9);
    let insts = vec![
        Inst::new(s_load_dwordx2, &[s(2), s(0)]),
        Inst::new(s_load_dword, &[s(4), s(0)]).with(Modifiers { offset: 8, ..Modifiers::default() }),
        Inst::new(v_lshlrev_b32, &[v(0), Operand::Const(2), v(0)]),
        wait,
        Inst::new(global_load_dword, &[v(1), v(0), s(2)]),
        wait,
        Inst::new(v_add_f32, &[v(1), s(4), v(1)]),
        Inst::new(global_store_dword, &[v(0), v(1), s(2)]),
        Inst::new(s_endpgm, &[]),
    ];
    object("amdgcn-amd-amdhsa", source, Inputs::default().with(Input::KernargPtr), insts)
}

/// Gives `x + a`, and twice `b`.
fn shader() -> Vec<u8> {
    let source = "define amdgpu_cs { float, i32 } @main(float inreg %a, i32 inreg %b, float %x) { unreachable }";
    let insts = vec![Inst::new(v_add_f32, &[v(0), s(0), v(0)]), Inst::new(s_add_u32, &[s(0), s(1), s(1)])];
    object("amdgcn--amdpal", source, Inputs::default(), insts)
}

fn objects() -> Folder {
    let folder = Folder::empty();
    folder.write("kernel.o", kernel());
    folder.write("shader.o", shader());
    folder
}

#[track_caller]
fn assert_says(folder: &Folder, arguments: &str, expected: &str) {
    assert_eq!(folder.says(&format!("run {arguments}")), (0, expected.to_owned()));
}

/// A NumPy file with this header.
fn npy(header: &str, data: &[u8]) -> Vec<u8> {
    [b"\x93NUMPY\x01\x00", &(header.len() as u16 + 1).to_le_bytes()[..], header.as_bytes(), b"\n", data].concat()
}

#[test]
fn results_are_printed_in_their_type() {
    let folder = objects();
    let expected = "arg0[0] = 0.5 1.5 2.5 3.5 4.5 5.5 6.5 7.5\narg0[8] = 8.5 9.0\n";
    assert_says(&folder, "kernel.o --grid 9 --arg f32[10]=iota --arg f32=0.5 --print 0", expected);
    assert_says(&folder, "kernel.o --grid 1 --arg f32[1] --arg hex=0000803f --print 0:u16", "arg0[0] = 0 16256\n");
    let stats = "{\"waves\": 2, \"instructions\": 18, \"cycles\": 960, \"elapsed_cycles\": 882}\n";
    assert_says(&folder, "kernel.o --kernel add --block 128 --arg f32[128] --arg f32=1 --stats -", stats);
}

#[test]
fn naming_another_processor_than_the_objects_gets_a_warning() {
    let folder = objects();
    let launch = "kernel.o --arg f32[64] --arg f32=1";
    assert_says(&folder, &format!("{launch} --mcpu fiji --mcpu gfx900:xnack-"), "");
    let warning = "warning: kernel.o is compiled for gfx900, so --mcpu has no effect\n";
    assert_says(&folder, &format!("{launch} --mcpu fiji"), warning);
}

#[test]
fn a_trace_follows_one_wave_up_to_its_fault() {
    let folder = objects();
    let trace = |flags: &str, expected_status| {
        let (status, text) =
            folder.says(&format!("run kernel.o --grid 70 --block 70 --arg f32[66]=iota --arg f32=1 {flags}"));
        assert_eq!(status, expected_status, "{text}");
        text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect::<Vec<_>>()
    };
    let first = trace("--trace", 1);
    assert_eq!(first[1], "0x0008 ffffffffffffffff s_load_dword s4, s[0:1], 0x8 s4 = 0x3f800000");
    assert!(first[2].ends_with("v0, 2, v0 v0 = 0x0 + 4 * lane"), "{first:?}");
    assert!(first[4].ends_with("v1 = 0x0 0x3f800000 0x40000000 0x40400000 ..."), "{first:?}");
    assert!(first[8].ends_with("s_endpgm") && first[9].starts_with("error"), "{first:?}");
    let second = trace("--trace-wave 1 --trace-lane 1", 1);
    assert!(second[2].contains(" 000000000000003f ") && second[2].ends_with("v0 = 0x104"), "{second:?}");
    assert!(second[7].starts_with("error"), "{second:?}");
    assert!(trace("--trace-lane 1", 1)[7].ends_with("stores v1 = 0x40000000"));
    assert!(trace("--trace-wave 2", 2)[0].contains("no wave 2 to trace; the last in its work-group is 1"));
    assert!(trace("--trace-group 0,1", 2)[0].contains("no work-group 0,1,0 to trace; the last is 0,0,0"));
}

#[test]
fn files_go_in_and_come_out() {
    let folder = objects();
    let floats = |values: [f32; 2]| values.map(f32::to_le_bytes).concat();
    folder.write("in.npy", npy("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 1), }", &floats([1.0, 2.0])));
    assert_says(&folder, "kernel.o --grid 2 --arg file=in.npy --arg f32=1 --save 0=out.npy --save 0=raw", "");
    assert_eq!(folder.read("raw"), floats([2.0, 3.0]));
    assert!(String::from_utf8_lossy(&folder.read("out.npy")).contains("'shape': (2, 1"));
    assert_says(&folder, "kernel.o --grid 2 --arg file=out.npy --arg f32=1 --print 0", "arg0[0] = 3.0 4.0\n");
    assert_says(&folder, "kernel.o --grid 1 --arg file=raw --arg f32=1 --print 0:f32", "arg0[0] = 3.0 3.0\n");
}

#[test]
fn a_closed_pipe_costs_no_file() {
    let folder = objects();
    let outputs = "--trace --save 0=- --save 0=größe --stats stats.json";
    assert_eq!(folder.status_on_closed_pipe(&format!("run kernel.o --grid 1 --arg f32[1] --arg f32=2 {outputs}")), 0);
    assert!(folder.read("größe") == 2f32.to_le_bytes() && folder.text("stats.json").contains("cycles"));
}

#[test]
fn a_shader_takes_and_gives_registers() {
    let arguments =
        "shader.o --grid 3 --sgpr 0=f32=0.5 --sgpr 1=-2 --vgpr 0=f32[3]=iota --print-reg v0:f32 --print-reg s0:i32";
    assert_says(&objects(), arguments, "v0[0] = 0.5 1.5 2.5\ns0 = -4\n");
}

#[test]
fn a_failure_names_its_cause_and_writes_nothing() {
    let folder = objects();
    folder.write("cut.o", &kernel()[..200]);
    folder.write("short.npy", npy("{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }", &[0; 4]));
    folder.write("big.npy", npy("{'descr': '>f4', 'fortran_order': False, 'shape': (1,), }", &[0; 4]));
    let record = format!("{}'<f4'{}", "[('a', ".repeat(30), ")]".repeat(30));
    folder.write("deep.npy", npy(&format!("{{'descr': {record}, 'fortran_order': False, 'shape': (1,), }}"), &[0; 4]));
    folder.write("out", b"old");
    for (arguments, status, cause) in [
        ("kernel.o --arg f32[4] --arg f32=1", 1, "lane 16"),
        ("kernel.o --arg f32[64] --arg f32=1 --max-steps 3", 1, "not finished after 3 instructions"),
        ("cut.o --arg f32[4]", 1, "cut.o: the file is damaged"),
        ("missing.o --arg f32[4]", 1, "cannot read missing.o"),
        ("kernel.o --arg file=short.npy", 1, "promises 8 bytes of data, but 4 follow"),
        ("kernel.o --arg file=big.npy", 1, "big-endian"),
        ("kernel.o --arg file=deep.npy", 1, "nested too deeply"),
        ("kernel.o --arg f32[4]", 2, "1: a value of 4 bytes (`step`)"),
        ("kernel.o --arg f32[4] --arg f64=1", 2, "argument 1 of `add` must be a value of 4 bytes"),
        ("kernel.o --arg f32[4] --arg u8=1", 2, "not a value of 1 byte\n"),
        ("kernel.o --arg f32[4] --arg f32=one", 2, "in --arg f32=one: `one` is not a number"),
        (
            "kernel.o --arg f32[4] --arg f32=1 --kernel ad",
            2,
            "no kernel `ad`; the object has: add\nhelp: did you mean `add`?",
        ),
        ("kernel.o --arg f32[4] --arg f32=1 --grid 0", 2, "the grid must be at least 1"),
        ("kernel.o --arg f32[4] --arg f32=1 --block 64,64", 2, "allows 1024 work-items"),
        ("kernel.o --arg f32[4] --arg f32=1 --print 1", 2, "argument 1 is not a buffer"),
        ("kernel.o --arg u8[3] --arg f32=1 --print 0:f32", 2, "no whole number of f32"),
        ("shader.o --arg f32[4] --sgpr 0=u32[2]", 2, "s0 cannot hold 2 values"),
        ("shader.o --arg f32[4] --sgpr 0=arg1", 2, "argument 1, but there is none"),
        ("shader.o --arg f32[4] --shader --print-reg v9", 2, "no register v9"),
    ] {
        let (found, said) = folder.says(&format!("run {arguments} --save 0=out"));
        assert!(found == status && said.contains(cause), "{arguments}: {found}, {said}");
        assert_eq!(folder.read("out"), b"old");
    }
}

#[test]
fn the_library_runs_the_same_object() {
    use wavelift::{Argument, Launch, RunErrorKind};
    let mut values = [0; 8];
    let step = 2f32.to_le_bytes();
    let mut run = |launch: &Launch| {
        wavelift::run(&kernel(), launch, &mut [Argument::Buffer(&mut values), Argument::Value(&step)])
    };
    let error = run(&Launch::default()).unwrap_err();
    assert_eq!((error.kind, error.site.unwrap().lane), (RunErrorKind::Fault, Some(16)));
    assert_eq!(run(&Launch::new(&[2], &[2])).unwrap().instructions, 9);
    assert_eq!(values[..], step.repeat(2));
}
