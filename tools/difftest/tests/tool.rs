//! Tests of the generator, the interpreter and the shrinker, without a compiler.

use std::process::Command;

use wavelift_difftest::{Feature, Grid, Plan, Program, interpret, shrink};
use wavelift_emu::Argument;
use wavelift_ir::parse;

const CALLEES: &str = "
define i32 @ballots(i32 %fuel) {
  %here = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %mask = trunc i64 %here to i32
  %done = icmp eq i32 %fuel, 0
  br i1 %done, label %last, label %deeper
last:
  ret i32 %mask
deeper:
  %less = sub i32 %fuel, 1
  %rest = call i32 @ballots(i32 %less)
  %shifted = shl i32 %rest, 4
  %all = or i32 %shifted, %mask
  ret i32 %all
}
define i32 @seven() { ret i32 7 }
define i32 @nine() { ret i32 9 }
@functions = addrspace(4) constant [2 x ptr] [ptr @seven, ptr @nine]";

/// The two words that two work-items leave after running `body`, which may use `%id` and `%own`, its word's address.
fn run(body: &str) -> Result<[u32; 2], String> {
    let module = parse(format!(
        "@lds = addrspace(3) global [2 x i32] poison
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {{
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
          {body}
          store i32 %result, ptr addrspace(1) %own
          ret void
        }}
        {CALLEES}"
    ));
    let mut arguments = [Argument::Buffer(vec![0; 8])];
    interpret(&module.unwrap(), Grid { block: [2, 1], groups: 1 }, &mut arguments)?;
    let [Argument::Buffer(bytes)] = arguments else { unreachable!() };
    Ok([0, 4].map(|start| u32::from_le_bytes(bytes[start..start + 4].try_into().unwrap())))
}

#[test]
fn work_items_meet_at_a_barrier() {
    let swap = "%mine = getelementptr i32, ptr addrspace(3) @lds, i32 %id
        %value = add i32 %id, 10
        store i32 %value, ptr addrspace(3) %mine
        call void @llvm.amdgcn.s.barrier()
        %other = xor i32 %id, 1
        %theirs = getelementptr i32, ptr addrspace(3) @lds, i32 %other
        %result = load i32, ptr addrspace(3) %theirs";
    assert_eq!(run(swap), Ok([11, 10]));
    assert!(run(&swap.replace("call void @llvm.amdgcn.s.barrier()", "")).unwrap_err().contains("uninitialised"));
}

#[test]
fn a_wave_operation_sees_the_lanes_that_reach_it_together() {
    let body = "%odd = trunc i32 %id to i1\nbr i1 %odd, label %a, label %b
        a: %inside = call i64 @llvm.amdgcn.ballot.i64(i1 true)\nbr label %b
        b: %seen = phi i64 [%inside, %a], [0, %0]\n%after = call i64 @llvm.amdgcn.ballot.i64(i1 true)
        %high = shl i64 %seen, 4\n%both = or i64 %high, %after\n%result = trunc i64 %both to i32";
    assert_eq!(run(body), Ok([0x03, 0x23]));
}

#[test]
fn lanes_part_in_a_callee_and_meet_again_after_it() {
    let body = "%inside = call i32 @ballots(i32 %id)\n%after = call i32 @ballots(i32 0)
        %high = shl i32 %inside, 4\n%result = or i32 %high, %after";
    assert_eq!(run(body), Ok([0x33, 0x233]));
}

#[test]
fn each_lane_calls_its_own_entry_of_a_table() {
    let body = "%entry = getelementptr ptr, ptr addrspace(4) @functions, i32 %id
        %callee = load ptr, ptr addrspace(4) %entry\n%result = call i32 %callee()";
    assert_eq!(run(body), Ok([7, 9]));
}

#[test]
fn a_double_is_rounded_to_half_only_once() {
    // Just above the midpoint of 1 and the next half, by less than a float can hold.
    let body =
        "%h = fptrunc double 0x3FF0020000000001 to half\n%b = bitcast half %h to i16\n%result = zext i16 %b to i32";
    assert_eq!(run(body), Ok([0x3c01; 2]));
}

#[test]
fn undefined_behaviour_is_refused() {
    for (body, cause) in [
        ("%result = udiv i32 1, %id", "undefined or poison"),
        ("%result = call i32 @llvm.amdgcn.readlane.i32(i32 0, i32 2)", "inactive lane"),
        ("%result = call i32 @llvm.amdgcn.readlane.i32(i32 0, i32 %id)", "must be uniform"),
        ("%result = shl i32 1, 32", "undefined or poison"),
        ("%result = add nsw i32 2147483647, %id", "undefined or poison"),
        ("%minus = sub i32 0, %id\n%wide = zext nneg i32 %minus to i64\n%result = add i32 0, 0", "poison"),
        ("%far = getelementptr inbounds i32, ptr addrspace(1) %own, i32 2\n%result = add i32 0, 0", "poison"),
        ("%back = getelementptr nuw i8, ptr addrspace(1) %own, i32 -1\n%result = add i32 0, 0", "poison"),
        ("%result = load i32, ptr addrspace(1) %own, !range !{i32 1, i32 0}", "outside its range"),
        ("%result = call range(i32 0, 1) i32 @llvm.amdgcn.workitem.id.x()", "outside its range"),
        ("%result = load i32, ptr addrspace(1) %own, !invariant.load !{}", "invariant"),
        ("%result = call i32 @seven(i32 1)", "another signature"),
        (
            "%saved = call ptr addrspace(5) @llvm.stacksave.p5()\n%slot = alloca i32, addrspace(5)
            store i32 1, ptr addrspace(5) %slot\ncall void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
            %result = load i32, ptr addrspace(5) %slot",
            "out of bounds",
        ),
        ("%result = fptosi float 3.0e9 to i32", "poison"),
        ("%result = load i32, ptr addrspace(1) %own, align 8", "misaligned"),
        ("%wide = load i64, ptr addrspace(1) %own, align 4\n%result = trunc i64 %wide to i32", "out of bounds"),
        (
            "%result = add i32 0, 0\n%odd = trunc i32 %id to i1\nbr i1 %odd, label %a, label %b
            a: call void @llvm.amdgcn.s.barrier()\nbr label %b\nb:",
            "barrier",
        ),
    ] {
        assert!(run(body).unwrap_err().contains(cause), "{body}");
    }
}

#[test]
fn generated_programs_are_defined_and_repeatable() {
    for seed in 0..40 {
        let program = Program::new(&Plan::generate(seed, 30, "gfx950", &[]));
        let again = Program::new(&Plan::generate(seed, 30, "gfx950", &[]));
        let text = program.text();
        assert_eq!((&text, &program.arguments), (&again.text(), &again.arguments));
        let mut reread = again;
        reread.module = parse(&text).unwrap();
        assert_eq!(reread.expected_output(), Ok(program.expected_output().unwrap()), "seed {seed}");
    }
}

#[test]
fn shrinking_keeps_the_failure_and_drops_the_rest() {
    let text = |plan: &Plan| Program::new(plan).text();
    let fails = |plan: &Plan| text(plan).contains("switch");
    let plan = (0..).map(|seed| Plan::generate(seed, 60, "gfx950", &[])).find(fails).unwrap();
    let small = shrink(plan.clone(), fails);
    assert!(fails(&small) && Program::new(&small).expected_output().is_ok());
    assert!(text(&small).len() * 10 < text(&plan).len(), "{}", text(&small));
}

#[test]
fn annotations_land_on_their_instructions() {
    let text: String = (0..60).map(|seed| Program::new(&Plan::generate(seed, 30, "gfx950", &[])).text()).collect();
    for (annotation, instructions) in [
        (", !llvm.loop ", &["  br "][..]),
        (", !range ", &[" = load i32"]),
        (" range(i32 ", &[".id."]),
        (", !alias.scope ", &[" = load i32", "  store i32"]),
    ] {
        let lines: Vec<_> = text.lines().filter(|line| line.contains(annotation)).collect();
        assert!(!lines.is_empty(), "no program has {annotation}");
        for line in lines {
            assert!(instructions.iter().any(|instruction| line.contains(instruction)), "{line}");
        }
    }
}

#[test]
fn real_calls_occur_unless_they_are_left_out() {
    let text = |without: &[Feature]| -> String {
        (0..100).map(|seed| Program::new(&Plan::generate(seed, 30, "gfx950", without)).text()).collect()
    };
    let with = text(&[]);
    let without = text(&[Feature::RealCalls]);
    for word in ["noinline", "alwaysinline", "tail call", " inreg", " signext", " sret(", "@functions", "stackrestore"]
    {
        assert!(with.contains(word) && !without.contains(word), "{word}");
    }
}

#[test]
fn a_counted_loop_shrinks() {
    let text = |plan: &Plan| Program::new(plan).text();
    let fails = |plan: &Plan| text(plan).contains("llvm.loop.unroll.count");
    let plan = (0..).map(|seed| Plan::generate(seed, 30, "gfx950", &[])).find(fails).unwrap();
    let small = shrink(plan, fails);
    assert!(fails(&small) && Program::new(&small).expected_output().is_ok());
    assert!(text(&small).lines().count() < 80, "{}", text(&small));
}

#[test]
fn a_closed_pipe_ends_printing_quietly() {
    let (_, closed) = std::io::pipe().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_difftest")).arg("--print").stdout(closed).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_mistyped_name_is_a_wrong_call_and_no_failing_program() {
    for (flag, status) in
        [("--mcpu=gfx90", 2), ("--regalloc=firstfit", 2), ("--opt-level=3", 2), ("--mcpu=fiji,gfx906:xnack-", 0)]
    {
        let output = Command::new(env!("CARGO_BIN_EXE_difftest")).args([flag, "--print", "--seeds=0"]).output();
        assert_eq!(output.unwrap().status.code(), Some(status), "{flag}");
    }
}
