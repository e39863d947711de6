//! Custom spillers and splitters, right and wrong, and the view of the code that they share with policies.

use std::panic::UnwindSafe;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use wavelift::policy::{self, Code, Eviction, Policy, Problem, RegisterFile, Spiller, Split, Splitter, Value};
use wavelift::report::{MoveKind, Report};
use wavelift::{Error, ErrorKind, Options, Spill};

use crate::kernels::{COLLATZ, Kernel, NEST, TILE, WAVE_SCAN, count_of_cause, count_of_kind, options};

/// Lines 2 and 3 load values that are both live on line 4. Only the sum lives on.
const SUM: &str = "define amdgpu_kernel void @k(ptr addrspace(3) %p) {
  %a = load volatile i32, ptr addrspace(3) null
  %b = load volatile i32, ptr addrspace(3) null
  %sum = add i32 %a, %b
  store volatile i32 %sum, ptr addrspace(3) %p
  ret void
}";

/// What users could do with a problem before it held the view, they still can.
const _: () = {
    const fn shareable<T: Copy + Send + Sync + UnwindSafe>() {}
    shareable::<(Problem, policy::Web, Code)>();
};

/// Makes a spiller, a splitter or a policy of a closure.
struct With<F>(F);

impl<F: Fn(&Eviction) -> usize + Send + Sync> Spiller for With<F> {
    fn choose(&self, eviction: &Eviction) -> usize {
        self.0(eviction)
    }
}

impl<F: Fn(&Code) -> Vec<Split> + Send + Sync> Splitter for With<F> {
    fn split(&self, code: &Code) -> Vec<Split> {
        self.0(code)
    }
}

impl<F: Fn(&Problem) -> Vec<u32> + Send + Sync> Policy for With<F> {
    fn assign(&self, problem: &Problem) -> Vec<u32> {
        self.0(problem)
    }
}

fn with_spiller(options: Options, choose: impl Fn(&Eviction) -> usize + Send + Sync + 'static) -> Options {
    let mut options = options;
    options.custom_spiller = Some(Arc::new(With(choose)));
    options
}

fn with_splitter(options: Options, split: impl Fn(&Code) -> Vec<Split> + Send + Sync + 'static) -> Options {
    let mut options = options;
    options.custom_splitter = Some(Arc::new(With(split)));
    options
}

fn value_of_line<'a>(code: &Code<'a>, line: u32) -> Value<'a> {
    code.values().find(|value| value.line() == Some(line)).unwrap()
}

/// Splits the VGPR value of one line before the first instruction of another.
fn split_at(value: u32, before: u32) -> Options {
    with_splitter(options(None), move |code| {
        if code.file() == RegisterFile::Scalar {
            return Vec::new();
        }
        let instruction = code.instructions().find(|instruction| instruction.line() == Some(before)).unwrap();
        vec![Split::new(value_of_line(code, value), instruction)]
    })
}

fn fault(source: &str, options: &Options) -> String {
    let error: Error = wavelift::compile(source, options).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Policy, "{error}");
    error.to_string()
}

fn line_with(kernel: &Kernel, text: &str) -> u32 {
    kernel.source.lines().position(|line| line.contains(text)).unwrap() as u32 + 1
}

/// Gives each web registers of its own.
fn apart(problem: &Problem) -> Vec<u32> {
    let mut next = 0;
    let place = |web: policy::Web| {
        let first = (next..).find(|&first| web.allows(first)).unwrap();
        next = first + web.width();
        first
    };
    problem.webs().map(place).collect()
}

fn random_splits(code: &Code, rng: &mut Rng) -> Vec<Split> {
    let mut splits = Vec::new();
    for value in code.values().filter(|value| !value.is_pinned()) {
        let places: Vec<_> = code.instructions().filter(|&instruction| value.is_live_before(instruction)).collect();
        for _ in 0..rng.usize(..4) {
            splits.extend(rng.choice(&places).map(|&before| Split::new(value, before)));
        }
    }
    rng.shuffle(&mut splits);
    splits
}

fn assert_consistent(report: &Report) {
    for registers in [&report.vgprs, &report.sgprs] {
        assert_eq!(registers.pressure.len(), report.code.len());
        assert_eq!(registers.pressure[registers.peak_instruction], registers.peak);
        for [a, b] in registers.holdings.array_windows() {
            assert!(a.register < b.register || a.instructions.end <= b.instructions.start, "{a:?} {b:?}");
        }
        for kind in [MoveKind::Store, MoveKind::Reload] {
            let marked = registers.added.iter().filter(|&&added| added == Some(kind));
            assert_eq!(marked.count() as u32, count_of_kind(registers, kind));
        }
    }
}

#[test]
fn random_spillers_and_splitters_leave_the_results_alone() {
    let policies: Vec<_> = policy::builtins().collect();
    let asked = Arc::new([AtomicU32::new(0), AtomicU32::new(0)]);
    let mut copies = [0, 0];
    for kernel in [TILE, COLLATZ, NEST, WAVE_SCAN] {
        let (expected, _) = kernel.run(&options(None));
        for seed in 0..16 {
            let mut rng = Rng::with_seed(seed);
            let mut options = options(Some(rng.u32(14..40)));
            options.processor = rng.choice(["gfx803", "gfx900", "gfx908", "gfx942"]).map(String::from);
            options.max_sgprs = Some(rng.u32(28..48));
            options.regalloc = Some(policies[seed as usize % policies.len()].name.into());
            options.spill = rng.choice([Spill::Furthest, Spill::Rarest, Spill::Ion]).unwrap();
            if seed / 4 != 0 {
                let rng = Mutex::new(rng.fork());
                options = with_splitter(options, move |code| random_splits(code, &mut rng.lock().unwrap()));
            }
            if seed / 4 != 1 {
                let rng = Mutex::new(rng.fork());
                let asked = asked.clone();
                options = with_spiller(options, move |eviction| {
                    asked[usize::from(eviction.code.file() == RegisterFile::Scalar)].fetch_add(1, Ordering::Relaxed);
                    rng.lock().unwrap().usize(..eviction.candidates.len())
                });
            }
            let (found, report) = kernel.run(&options);
            assert!(found == expected, "{} with seed {seed}", report.name);
            assert_consistent(&report);
            if report.vgprs.policy != "ion" {
                copies[0] += count_of_cause(&report.vgprs, "split");
                copies[1] += count_of_cause(&report.sgprs, "split");
            }
        }
    }
    assert!(asked.iter().all(|count| count.load(Ordering::Relaxed) > 0), "both files must spill somewhere");
    assert!(copies.iter().all(|&count| count > 0), "both files must keep a split somewhere");
}

#[test]
fn a_spiller_decides_what_is_spilled_even_beside_spill_ion() {
    // Line 2 loads the address, and lines 3 to 10 the values.
    let loads = (3..=10).map(|line| format!("%v{line} = load volatile i32, ptr addrspace(3) %p\n"));
    let stores = (3..=10).map(|line| format!("store volatile i32 %v{line}, ptr addrspace(3) %p\n"));
    let body: String = loads.chain(stores).collect();
    let source = format!(
        "define amdgpu_kernel void @k() {{\n%p = load volatile ptr addrspace(3), ptr addrspace(3) null\n{body}ret void }}"
    );
    for spill in [Spill::Furthest, Spill::Ion] {
        let mut options = with_spiller(options(Some(8)), |eviction| {
            let lines = eviction.candidates.iter().map(|candidate| candidate.value.line().filter(|&line| line > 2));
            lines.enumerate().min_by_key(|&(_, line)| line.unwrap_or(u32::MAX)).unwrap().0
        });
        options.regalloc = Some("best-fit".into());
        options.spill = spill;
        let vgprs = wavelift::compile(&source, &options).unwrap().reports.remove(0).vgprs;
        assert!(vgprs.policy == "best-fit" && vgprs.substitution.is_none());
        // The default would keep this one, as it is needed first.
        assert_eq!(vgprs.spilled[0].line, Some(3), "{:?}", vgprs.spilled);
    }
}

#[test]
fn candidates_come_with_their_next_use() {
    let next_rounds = Arc::new(AtomicU32::new(0));
    let counter = next_rounds.clone();
    let options = with_spiller(options(Some(16)), move |Eviction { instruction, candidates, .. }| {
        for candidate in candidates {
            assert!(!candidate.value.is_pinned());
            let Some(next) = candidate.next_use else { continue };
            assert!(candidate.value.uses().any(|user| user.point() == next.point()), "{candidate:?}");
            // Room for a block's phis is made one point before its first instruction.
            if next.point() <= instruction.point() && candidate.distance > 1 {
                assert!(next.loop_depth() > 0 && instruction.loop_depth() > 0);
                counter.fetch_add(1, Ordering::Relaxed);
            } else {
                assert!(candidate.distance >= next.point() - instruction.point());
            }
        }
        (0..candidates.len()).max_by_key(|&index| candidates[index].distance).unwrap()
    });
    NEST.report(&options);
    TILE.report(&options);
    assert!(next_rounds.load(Ordering::Relaxed) > 0);
}

#[test]
fn a_split_is_a_copy_unless_both_ends_get_one_register() {
    let plain = wavelift::compile(SUM, &options(None)).unwrap().reports.remove(0);
    let mut options = split_at(2, 4);
    options.custom_policy = Some(Arc::new(With(apart)));
    let report = wavelift::compile(SUM, &options).unwrap().reports.remove(0);
    assert_eq!((count_of_cause(&report.vgprs, "split"), report.vgprs.values), (1, plain.vgprs.values + 1));
    assert_eq!((report.vgprs.peak, &report.vgprs.live), (plain.vgprs.peak, &plain.vgprs.live));
    let copy = report.vgprs.added.iter().position(|&added| added == Some(MoveKind::Copy)).unwrap();
    assert!(report.code[copy].text.starts_with("v_mov_b32") && report.code[copy].line == Some(4));
    let holdings = report.vgprs.holdings.iter().filter(|holding| holding.line == Some(2));
    assert!(matches!(&holdings.collect::<Vec<_>>()[..], [a, b] if a.instructions.end == b.instructions.start));

    // This policy follows the copy's affinity.
    options.custom_policy = Some(Arc::new(With(|problem: &Problem| {
        let web_of = |value: Value| problem.webs().position(|web| web.values().any(|(_, it)| it.id() == value.id()));
        let mut firsts = apart(problem);
        for value in problem.code().values() {
            for affinity in value.affinities().filter(|affinity| affinity.instruction.mnemonic() == "move") {
                firsts[web_of(value).unwrap()] = firsts[web_of(affinity.value).unwrap()];
            }
        }
        firsts
    })));
    let joined = wavelift::compile(SUM, &options).unwrap().reports.remove(0);
    assert_eq!((count_of_cause(&joined.vgprs, "split"), joined.code.len()), (0, report.code.len() - 1));
    assert_consistent(&joined);
}

#[test]
fn wrong_answers_are_errors_with_a_line() {
    let dead = fault(SUM, &split_at(2, 5));
    assert!(dead.starts_with("5:1: ") && dead.contains("split the value of line 2 before "), "{dead}");
    assert!(dead.ends_with("where it is not live"), "{dead}");
    assert!(fault(SUM, &split_at(4, 4)).ends_with("where it is not live"));

    let read = line_with(&NEST, "%far =");
    let pinned = fault(NEST.source, &split_at(line_with(&NEST, "%kept ="), read));
    assert!(pinned.starts_with(&format!("{read}:1: ")) && pinned.contains("lose its inactive lanes"), "{pinned}");

    // The splits of the VGPRs are given again for the SGPRs.
    let kept = Mutex::new(Vec::new());
    let stale = with_splitter(options(None), move |code| {
        std::mem::replace(&mut kept.lock().unwrap(), random_splits(code, &mut Rng::with_seed(1)))
    });
    assert!(fault(NEST.source, &stale).ends_with("named a value or an instruction of other code"));

    let beyond = fault(TILE.source, &with_spiller(options(Some(20)), |eviction| eviction.candidates.len()));
    assert!(beyond.contains("the spiller chose candidate "), "{beyond}");
    assert!(beyond.starts_with(|c: char| c.is_ascii_digit()), "{beyond}");
}

#[test]
fn the_view_shows_uses_loops_and_phis() {
    let options = with_splitter(options(None), |code| {
        if code.file() == RegisterFile::Vector {
            let sum = value_of_line(code, line_with(&NEST, "%next.sums ="));
            assert_eq!(sum.definition().map(|add| (add.mnemonic(), add.loop_depth())), Some(("v_add_u32", 2)));
            let back_edge = sum.affinities().find(|affinity| affinity.instruction.loop_depth() == 2).unwrap();
            assert!(back_edge.instruction.mnemonic() == "jump" && back_edge.value.definition().is_none());
            assert_eq!(back_edge.value.line(), Some(line_with(&NEST, "%sums =")));

            let kept = value_of_line(code, line_with(&NEST, "%kept ="));
            let read = kept.uses().next().unwrap();
            assert_eq!((read.mnemonic(), read.line()), ("v_readlane_b32", Some(line_with(&NEST, "%far ="))));
            assert!(kept.is_pinned() && kept.live_range().any(|points| points.contains(&read.point())));
            assert_eq!(read.pressure() as usize, code.values().filter(|value| value.is_live_before(read)).count());
            // A value that is not live here ends the compilation, which shows that these checks have run.
            return vec![Split::new(sum, code.instructions().next().unwrap())];
        }
        Vec::new()
    });
    assert!(fault(NEST.source, &options).ends_with("where it is not live"));
}

#[test]
fn asking_for_a_report_does_not_change_the_view() {
    let seen = |report: bool| {
        let lines = Arc::new(Mutex::new(Vec::new()));
        let log = lines.clone();
        let mut options = with_splitter(options(Some(16)), move |code| {
            log.lock().unwrap().extend(code.instructions().map(|it| (it.mnemonic(), it.line())));
            random_splits(code, &mut Rng::with_seed(2))
        });
        options.report = report;
        let bytes = wavelift::compile(NEST.source, &options).unwrap().bytes;
        (lines.lock().unwrap().clone(), bytes)
    };
    assert_eq!(seen(true), seen(false));
}
