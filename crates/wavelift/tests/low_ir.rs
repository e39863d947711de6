//! The text of the low IR reads back as it was written, and no edit of it makes the compiler fail in itself.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use wavelift::{ErrorKind, Options, compile};

const MUTANTS_OF_EACH_TEXT: u64 = 20;

/// The last pass of each stage, and the first where it has several.
const PASSES: [&str; 9] =
    ["translate", "promote", "place", "structure", "waterfall", "uniformity", "merge", "memory", "whole-wave"];
const PROCESSORS: [&str; 3] = ["gfx803", "gfx900", "gfx942"];

const CONTROL_FLOW: &str = "
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is_small = icmp ult i32 %n, 4
  br i1 %is_small, label %loop, label %body
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %is_done = icmp uge i32 %i, %id
  br i1 %is_done, label %exit, label %body
body:
  %j = phi i32 [ %n, %entry ], [ %i, %loop ]
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %j
  store i32 %id, ptr addrspace(1) %slot
  %next = add i32 %j, 3
  %is_far = icmp ugt i32 %next, 100
  br i1 %is_far, label %exit, label %loop
exit:
  %was_done = phi i1 [ %is_done, %loop ], [ %is_small, %body ]
  %float = uitofp i32 %id to float
  %ratio = fdiv float 3.0, %float
  %chosen = select i1 %was_done, float %ratio, float 1.0
  store float %chosen, ptr addrspace(1) %out
  ret void
}";

const MEMORY: &str = "
@tile = addrspace(3) global [64 x i32] poison
@table = addrspace(4) constant [2 x i16] [i16 1, i16 2]
define amdgpu_kernel void @k(ptr %flat, ptr addrspace(8) %resource, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %array = alloca [8 x i32], addrspace(5)
  %large = alloca [64 x i32], addrspace(5)
  store i32 %id, ptr addrspace(5) %array
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %n
  %a = load i32, ptr addrspace(5) %element
  %place = getelementptr i32, ptr addrspace(5) %large, i32 %id
  store volatile i32 %a, ptr addrspace(5) %place
  %pair = load <2 x i32>, ptr addrspace(3) @tile, align 4
  call void @llvm.amdgcn.s.barrier()
  store <2 x i32> %pair, ptr %flat
  %old = atomicrmw add ptr %flat, i32 %a seq_cst
  %short = load i16, ptr addrspace(4) @table
  call void @llvm.amdgcn.raw.ptr.buffer.store.i16(i16 %short, ptr addrspace(8) %resource, i32 8, i32 %old, i32 0)
  ret void
}";

const WAVE: &str = r#"
target triple = "amdgcn-amd-amdpal"
define amdgpu_cs { i32, float } @s(i32 inreg %s, i32 %v) {
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %v, i32 0)
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %filled, i32 273, i32 15, i32 15, i1 false)
  %sum = add i32 %filled, %moved
  %all = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  %last = call i32 @llvm.amdgcn.readlane.i32(i32 %all, i32 %s)
  %is_less = icmp slt i32 %all, %last
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 %is_less)
  %shifted = lshr i64 %mask, 7
  %bits = trunc i64 %shifted to i32
  %float = sitofp i32 %all to float
  %first = insertvalue { i32, float } poison, i32 %bits, 0
  %both = insertvalue { i32, float } %first, float %float, 1
  ret { i32, float } %both
}"#;

/// Words that the texts may lack.
const EXTRA_WORDS: [&str; 16] = [
    "true",
    "false",
    "0",
    "-1",
    "33",
    "255",
    "4096",
    "0x80000000",
    "indexed",
    "invariant",
    "ordered",
    "scalar",
    "uniform",
    "divergent",
    "bool",
    "divergent-loop",
];

fn text_after(source: &str, processor: &str, pass: &str) -> String {
    let mut options = Options::default();
    options.processor = Some(processor.to_owned());
    options.stop_after = Some(pass.to_owned());
    options.verify = true;
    String::from_utf8(compile(source, &options).unwrap().bytes).unwrap()
}

fn for_each_text(mut test: impl FnMut(&str, &str, &str)) {
    for source in [CONTROL_FLOW, MEMORY, WAVE] {
        for processor in PROCESSORS {
            for pass in PASSES {
                test(&text_after(source, processor, pass), processor, pass);
            }
        }
    }
}

#[test]
fn a_text_is_printed_back_as_it_stood() {
    for_each_text(|text, processor, pass| assert_eq!(text_after(text, processor, pass), text));
}

#[test]
fn a_compile_goes_on_from_a_text_to_the_same_code() {
    for source in [CONTROL_FLOW, MEMORY, WAVE] {
        let mut options = Options::default();
        options.processor = Some("gfx900".to_owned());
        let direct = compile(source, &options).unwrap().bytes;
        for pass in ["simplify", "uniformity", "merge", "memory", "whole-wave"] {
            assert_eq!(compile(text_after(source, "gfx900", pass), &options).unwrap().bytes, direct, "after {pass}");
        }
    }
}

/// Each token keeps the spaces and punctuation that follow it apart, so the tokens of a line join up to it again.
fn tokens(line: &str) -> Vec<&str> {
    let is_separator = |byte: &u8| b" ,:()=".contains(byte);
    let chunks = line.as_bytes().chunk_by(|a, b| !is_separator(a) && !is_separator(b));
    chunks.map(|chunk| str::from_utf8(chunk).unwrap()).collect()
}

/// Changes a line or a token of the function's body.
fn mutate(text: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let body = lines.iter().position(|line| line.starts_with("function")).unwrap() + 1..lines.len() - 1;
    let at = rng.usize(body.clone());
    let other = rng.usize(body.clone());
    let words: Vec<&str> = text.lines().skip(body.start).flat_map(tokens).chain(EXTRA_WORDS).collect();
    let mut own = tokens(text.lines().nth(at).unwrap());
    let token = rng.choice((0..own.len()).filter(|&index| own[index] != " ").collect::<Vec<_>>()).unwrap();
    // A word like the old one is far more likely to get past the parser.
    let class = |word: &str| word.bytes().next().map(|first| (first == b'%', first.is_ascii_alphanumeric()));
    let similar: Vec<&str> = words.iter().copied().filter(|word| class(word) == class(own[token])).collect();
    let extra = rng.choice(EXTRA_WORDS).unwrap();
    match rng.u32(0..12) {
        0 => drop(lines.remove(at)),
        1 => lines.swap(at, other),
        2 => lines.insert(at, lines[other].clone()),
        3 => lines[at] = format!("{} {extra}", lines[at]),
        4 => lines[at] = lines[at].replacen(" =", &format!(": {extra} ="), 1),
        kind => {
            own[token] = match kind {
                5 => "",
                6 | 7 => extra,
                _ => rng.choice(similar).unwrap(),
            };
            lines[at] = own.concat();
        }
    }
    lines.join("\n")
}

#[test]
fn a_mutated_text_is_compiled_or_refused_with_a_line() {
    let mut options = Options::default();
    options.verify = true;
    let mut rng = Rng::with_seed(1);
    let mut compiled = 0;
    let mut refused = 0;
    for_each_text(|text, _, _| {
        for _ in 0..MUTANTS_OF_EACH_TEXT {
            let mutant = mutate(text, &mut rng);
            match catch_unwind(AssertUnwindSafe(|| compile(&mutant, &options))) {
                Ok(Ok(_)) => compiled += 1,
                Ok(Err(error)) if error.kind != ErrorKind::Internal && error.diagnostic.location.is_some() => {
                    refused += 1;
                }
                Ok(Err(error)) => panic!("{error}\n{mutant}"),
                Err(_) => panic!("the compiler panicked on\n{mutant}"),
            }
        }
    });
    assert!(compiled > refused / 10 && refused > compiled / 10, "{compiled} were compiled and {refused} refused");
}
