//! Random programs in which inline assembly stands for some of the bitwise operations, under random constraints.

use fastrand::Rng;
use rayon::prelude::*;
use wavelift_difftest::{Compiler, Knobs, PROCESSORS, Plan, Program, check_text};

/// `%5 = xor i32 %3, 7`, as its result, its operation and its two operands.
fn bitwise_operation(line: &str) -> Option<[&str; 4]> {
    match line.split([' ', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
        [result, "=", operation @ ("and" | "or" | "xor"), "i32", a, b] => Some([result, operation, a, b]),
        _ => None,
    }
}

/// A call with the same result. The registers that it names lie within the tightest budget.
fn statement(rng: &mut Rng, [result, operation, a, b]: [&str; 4]) -> String {
    let op = format!("v_{operation}_b32");
    let low = rng.u8(..4);
    let high = rng.u8(4..8);
    let sgpr = rng.u8(..12);
    let (text, constraints) = match rng.u8(..8) {
        0 => (format!("{op} $0, $1, $2"), "=v,v,v".into()),
        1 => (format!("{op} $0, $0, $2"), "=v,0,v".into()),
        2 => (format!("v_mov_b32 $0, $1\n{op} $0, $0, $2"), "=&v,v,v".into()),
        3 => (format!("{op} $0, $1, $2"), format!("={{v{}}},{{v{low}}},{{v{high}}}", rng.u8(..8))),
        4 => (format!("v_mov_b32 v{low}, $1\n{op} $0, v{low}, $2"), "=v,v,v".into()),
        5 => (format!("{op} $0, $0, $2\ns_mov_b32 s{sgpr}, 0\ns_mov_b64 vcc, 0\ns_mov_b32 m0, 0"), "=&v,0,v".into()),
        6 => (
            format!("s_cmp_eq_u32 0, 0\ns_cbranch_scc1 1f\ns_endpgm\n1: {op} $0, $1, $2"),
            format!("=v,v,v,~{{v{high}}}"),
        ),
        _ => (format!("v_mov_b32 $0, $1\n{op} $2, $0, $2\nv_mov_b32 $0, $2"), "=v,v,v".into()),
    };
    let effects = if rng.bool() { "sideeffect" } else { "" };
    format!("{result} = call i32 asm {effects} \"{text}\", \"{constraints}\"(i32 {a}, i32 {b})")
}

#[test]
fn inline_assembly_gives_what_the_operations_did() {
    let outcomes = (0..60).into_par_iter().map(|seed| {
        let processor = PROCESSORS[seed as usize % PROCESSORS.len()];
        let plan = Plan::generate(seed, 30, processor, &[]);
        let program = Program::new(&plan);
        let mut rng = Rng::with_seed(seed);
        let rewrite = |line: &str| match bitwise_operation(line).filter(|_| rng.bool()) {
            Some(parts) => statement(&mut rng, parts) + "\n",
            None => format!("{line}\n"),
        };
        let text: String = program.text().lines().map(rewrite).collect();
        let outcome = check_text(&program, &text, &Compiler::Wavelift(Knobs::generate(&plan, true)), processor);
        outcome
            .map(|()| text.matches(" asm ").count())
            .map_err(|failure| format!("seed {seed} on {processor}: {failure}\n"))
    });
    let outcomes: Vec<Result<usize, String>> = outcomes.collect();
    let failures: String = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(failures.is_empty(), "{failures}");
    assert!(outcomes.iter().flatten().sum::<usize>() > outcomes.len());
}
