//! Compares the assembler with `llvm-mc-22`, on texts that people, `llc-22` and the disassembler write.

#[path = "../../isa/tests/samples/mod.rs"]
mod samples;
mod shared;

use std::fs;
use std::process::Command;

use shared::{PROGRAM, contents, disassembly, linkage, object, spellings};
use wavelift_abi::TargetRequest;
use wavelift_isa::{AluDelay, Feature, Inst, Opcode, Operand, Processor};

const HSA: &str = "amdgcn-amd-amdhsa";

/// Recursion, an indirect call, a group, an alias, and data of each kind.
const MODULE: &str = r#"
@table = addrspace(1) global [2 x ptr] [ptr @f, ptr @g]
@text = private unnamed_addr addrspace(4) constant [5 x i8] c"hi\0A\22\00"
@zeros = addrspace(1) global [100 x i32] zeroinitializer
@common = common addrspace(1) global i32 0
@own = internal addrspace(1) global i32 0
@outside = external addrspace(1) global i32
@alias = alias void (), ptr @g
$f = comdat any
declare void @undefined(ptr addrspace(4))
define linkonce_odr hidden void @f() noinline comdat {
  store volatile i32 1, ptr addrspace(1) @outside
  store volatile i32 1, ptr addrspace(1) @own
  ret void
}
define void @g() noinline {
  call void @g()
  call void @undefined(ptr addrspace(4) @text)
  ret void
}
define amdgpu_kernel void @k(ptr %p, i32 %n) {
  call void @f()
  call void @alias()
  call void %p()
  ret void
}"#;

/// Runs a tool on a file with these contents, and gives the file that it writes.
fn tool(program: &str, flags: &[&str], input: impl AsRef<[u8]>) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), &input).unwrap();
    let output = Command::new(program).args(flags).args(["in", "-o", "out"]).current_dir(&folder).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{program}: {said}\n{}", String::from_utf8_lossy(input.as_ref()));
    fs::read(folder.path().join("out")).unwrap()
}

fn llvm_mc(triple: &str, processor: &str, text: &str) -> Vec<u8> {
    tool("llvm-mc-22", &["-filetype=obj", "-triple", triple, "-mcpu", processor], format!("{text}\n"))
}

#[track_caller]
fn assert_same(ours: &[u8], theirs: &[u8], text: &str) {
    assert_eq!(linkage(ours), linkage(theirs), "{text}");
    assert_eq!(contents(ours), contents(theirs), "{text}");
}

/// The instructions that differ, other than branches.
fn differences(ours: &[u8], theirs: &[u8]) -> String {
    let [ours, theirs] = [ours, theirs].map(|file| {
        let text = disassembly(file);
        let code = text.lines().filter_map(|line| line.split_once(';')).map(|(code, _)| code.trim().to_owned());
        code.filter(|code| !code.contains("branch")).collect::<Vec<_>>()
    });
    let different = ours.iter().zip(&theirs).filter(|(ours, theirs)| ours != theirs);
    different.map(|(ours, theirs)| format!("{ours}, and not {theirs}\n")).collect()
}

#[test]
fn what_people_write_means_the_same() {
    for (processor, text, _) in spellings::CASES.iter().chain(&[("gfx900", PROGRAM, "")]) {
        assert_same(&object(processor, text), &llvm_mc(HSA, processor, text), text);
    }
}

#[test]
fn every_row_means_the_same_without_its_suffix_and_as_llvm_prints_it() {
    // LLVM prints the rows of these as it does those of a neighbour.
    const AS_ANOTHER: [&str; 6] = ["gfx600", "gfx900", "gfx906", "gfx90a", "gfx942", "gfx1100"];
    for name in samples::REPRESENTATIVES.into_iter().filter(|name| !AS_ANOTHER.contains(name)) {
        let processor = Processor::by_name(name).unwrap();
        let mut insts = samples::legal_instructions(processor, 3);
        // LLVM prints this literal as a float where it can, and then reads that as zero.
        insts.retain(|inst| inst.opcode != Opcode::s_setreg_imm32_b32);
        // LLVM prints these fields of `s_delay_alu` as comments, or drops them, where they are out of range.
        let is_odd_delay = |inst: &Inst| matches!(inst.operands[0], Operand::Const(bits) if AluDelay::from_bits(bits as u16).is_none());
        insts.retain(|inst| inst.opcode != Opcode::s_delay_alu || !is_odd_delay(inst));
        // For gfx12, LLVM reads the halves of registers only on request.
        let names_half =
            |inst: &Inst| [".l", ".h"].iter().any(|half| inst.display(processor).to_string().contains(half));
        insts.retain(|inst| processor.has(Feature::True16Syntax) || !names_half(inst));
        let text: String = insts.iter().map(|inst| format!("{}\n", inst.display(processor))).collect();
        let printed = String::from_utf8(tool("llvm-mc-22", &["-triple", HSA, "-mcpu", name], &text)).unwrap();
        let bare = ["_e64_dpp ", "_e32 ", "_e64 ", "_sdwa ", "_dpp "]
            .iter()
            .fold(text, |text, suffix| text.replace(suffix, " "));
        for text in [printed, bare] {
            let ours = object(name, &text);
            let theirs = llvm_mc(HSA, name, &text);
            assert!(contents(&ours) == contents(&theirs), "on {name}:\n{}", differences(&ours, &theirs));
        }
    }
}

#[test]
fn what_llc_writes_means_the_same() {
    let hsa = ["gfx700", "gfx802", "gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"]
        .map(|processor| (HSA, processor));
    let others = [("amdgcn-mesa-mesa3d", "gfx803"), ("amdgcn--", "gfx1100"), ("amdgcn--", "gfx600")];
    for (triple, processor) in hsa.into_iter().chain(others) {
        let text = String::from_utf8(tool("llc-22", &["-mtriple", triple, "-mcpu", processor], MODULE)).unwrap();
        let theirs = llvm_mc(triple, processor, &text);
        let ours = |text: &str| wavelift_asm::assemble(text, &TargetRequest::default()).unwrap().relocatable();
        assert_same(&ours(&text), &theirs, &text);
        if triple == HSA {
            let text = disassembly(&theirs);
            assert_same(&ours(&text), &theirs, &text);
            assert_same(&llvm_mc(triple, processor, &text), &theirs, &text);
        }
    }
}

#[test]
fn a_linker_makes_the_same_of_either_object() {
    let text = PROGRAM.replace("s_mov_b32 s0, elsewhere@abs32@lo", "");
    let link = |object| contents(&tool("ld.lld-22", &["-shared"], object));
    assert_eq!(link(object("gfx900", &text)), link(llvm_mc(HSA, "gfx900", &text)));
}
