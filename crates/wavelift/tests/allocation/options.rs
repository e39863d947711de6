//! Limits on registers, the other knobs of allocation, and custom policies that are right and wrong.

use std::fmt::Write;
use std::sync::Arc;

use wavelift::policy::{self, Policy, Problem, RegisterFile};
use wavelift::{Error, ErrorKind, Options, Rematerialisation, Resources, Spill};

/// Lines 2 and 3 load values that are both live on line 4.
const PAIR: &str = "define amdgpu_kernel void @k(ptr addrspace(3) %p) {
  %a = load volatile i32, ptr addrspace(3) null
  %b = load volatile i32, ptr addrspace(3) null
  %sum = add i32 %a, %b
  %wide = load volatile i64, ptr addrspace(3) %p
  store volatile i32 %sum, ptr addrspace(3) %p
  store volatile i64 %wide, ptr addrspace(3) %p
  ret void
}";

/// A kernel that loads vectors of this length, and keeps them all live until it stores them again.
fn hoard(name: &str, vectors: usize, length: usize) -> String {
    let mut text = format!("define amdgpu_kernel void @{name}(ptr addrspace(1) %p, ptr addrspace(1) %q) {{\n");
    for index in 0..vectors {
        writeln!(text, "%v{index} = load volatile <{length} x i32>, ptr addrspace(1) %p").unwrap();
    }
    for index in 0..vectors {
        writeln!(text, "store volatile <{length} x i32> %v{index}, ptr addrspace(1) %q").unwrap();
    }
    text + "ret void\n}\n"
}

fn compile(source: &str, processor: &str, change: impl FnOnce(&mut Options)) -> Result<Vec<Resources>, Error> {
    let mut options = Options::default();
    options.processor = Some(processor.into());
    options.verify = true;
    change(&mut options);
    Ok(wavelift::compile(source, &options)?.kernels.into_iter().map(|kernel| kernel.resources).collect())
}

#[test]
fn limits_hold_with_every_policy_and_heuristic() {
    let source = hoard("k", 20, 3);
    for processor in ["gfx600", "gfx803", "gfx900", "gfx908", "gfx942"] {
        for (policy, spill) in policy::builtins().flat_map(|it| [(it, Spill::Furthest), (it, Spill::Rarest)]) {
            let used = compile(&source, processor, |options| {
                options.regalloc = Some(policy.name.into());
                options.spill = spill;
                options.max_vgprs = Some(17);
                options.max_sgprs = Some(21);
            });
            let used = used.unwrap()[0];
            assert!(used.vgprs <= 17 && used.sgprs <= 21 && used.spilled_vgprs > 0, "{processor} {policy:?}: {used:?}");
        }
    }
}

#[test]
fn a_limit_never_raises_the_budget() {
    // A work-group of 1024 needs four waves on each SIMD.
    let used =
        compile(&hoard("k", 30, 4), "gfx900", |options| (options.max_vgprs, options.waves) = (Some(999), Some(1)));
    assert!(used.unwrap()[0].vgprs <= 64);
}

#[test]
fn waves_are_reached_or_refused() {
    let source = hoard("k", 14, 4);
    for waves in 1..=10 {
        let used = compile(&source, "gfx900", |options| options.waves = Some(waves)).unwrap()[0];
        assert!(used.waves_per_simd >= waves, "{waves}: {used:?}");
    }
    for (processor, waves, range) in
        [("gfx900", 0, "1 to 10"), ("gfx900", u32::MAX, "1 to 10"), ("gfx942", 9, "1 to 8")]
    {
        let error = compile(&source, processor, |options| options.waves = Some(waves)).unwrap_err();
        assert!(error.kind == ErrorKind::Options && error.to_string().contains(range), "{error}");
    }
}

#[test]
fn waves_that_lds_rules_out_get_a_warning() {
    let source = "@all = addrspace(3) global [16384 x i32] poison
        define amdgpu_kernel void @k() { store volatile i32 0, ptr addrspace(3) @all  ret void }";
    let mut options = Options::default();
    options.processor = Some("gfx900".into());
    options.waves = Some(8);
    let warnings = wavelift::compile(source, &options).unwrap().warnings;
    assert!(warnings[0].message.starts_with("'k' cannot have 8 waves") && warnings[0].message.ends_with("allow 4"));
}

#[test]
fn the_least_budget_that_an_error_names_works_for_the_whole_module() {
    let source = hoard("narrow", 9, 1) + &hoard("wide", 9, 4);
    for processor in ["gfx600", "gfx803", "gfx900", "gfx90a", "gfx942"] {
        for (vgprs, sgprs) in [(Some(0), None), (None, Some(3)), (Some(2), Some(0))] {
            let within = |[vgprs, sgprs]: [Option<u32>; 2]| {
                compile(&source, processor, |options| (options.max_vgprs, options.max_sgprs) = (vgprs, sgprs))
            };
            let error = within([vgprs, sgprs]).unwrap_err();
            assert_eq!(error.kind, ErrorKind::Limit);
            let (_, advice) = error.diagnostic.message.split_once("the least that works is ").unwrap();
            let number = |unit| advice.split(" and ").find_map(|part| part.strip_suffix(unit)?.parse().ok());
            let least = [number(" VGPRs"), number(" SGPRs")];
            assert_eq!(least.map(|it| it.is_some()), [vgprs.is_some(), sgprs.is_some()], "{error}");
            within(least).unwrap();
            assert!(within(least.map(|it| it.map(|count| count - 1))).is_err(), "{processor}: {error}");
        }
    }
}

#[test]
fn constants_take_slots_only_without_rematerialisation() {
    let mut source = "define amdgpu_kernel void @k(i32 %n) {\nentry: br label %loop\n".to_owned();
    source += "loop: %i = phi i32 [0, %entry], [%next, %loop]\n";
    (1000..1020).for_each(|bits| writeln!(source, "store volatile i32 {bits}, ptr addrspace(3) null").unwrap());
    source += "%next = add i32 %i, 1  %more = icmp ult i32 %next, %n  br i1 %more, label %loop, label %end\n";
    source += "end: ret void }";
    let spilled = |rematerialisation| {
        let used = compile(&source, "gfx900", |it| (it.max_vgprs, it.rematerialisation) = (Some(8), rematerialisation));
        used.unwrap()[0].spilled_vgprs
    };
    assert_eq!(spilled(Rematerialisation::On), 0);
    assert!(spilled(Rematerialisation::Off) > 0);
}

/// Gives each web the lowest registers that are free, and then spoils its answer for VGPRs.
struct Spoiled(fn(&Problem, &mut Vec<u32>));

impl Policy for Spoiled {
    fn assign(&self, problem: &Problem) -> Vec<u32> {
        let mut taken: Vec<(u32, std::ops::Range<u32>)> = Vec::new();
        let place = |web: policy::Web| {
            let clashes = |first: u32, stay: &policy::Stay| {
                let mut same = taken.iter().filter(|(register, _)| *register == first + stay.offset);
                same.any(|(_, points)| points.start < stay.points.end && stay.points.start < points.end)
            };
            let first =
                (0..).find(|&first| web.allows(first) && !web.stays().any(|stay| clashes(first, &stay))).unwrap();
            taken.extend(web.stays().map(|stay| (first + stay.offset, stay.points)));
            first
        };
        let mut firsts = problem.webs().map(place).collect();
        if problem.file() == RegisterFile::Vector {
            self.0(problem, &mut firsts);
        }
        firsts
    }
}

fn spoiled(source: &str, spoil: fn(&Problem, &mut Vec<u32>)) -> Result<Vec<Resources>, Error> {
    compile(source, "gfx90a", |options| {
        options.custom_policy = Some(Arc::new(Spoiled(spoil)));
        options.verify = false;
    })
}

fn fault(spoil: fn(&Problem, &mut Vec<u32>)) -> String {
    let error = spoiled(PAIR, spoil).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Policy, "{error}");
    error.to_string()
}

#[test]
fn a_custom_policy_decides_the_registers() {
    let plain = spoiled(PAIR, |_, _| {}).unwrap()[0];
    let raised = spoiled(PAIR, |_, firsts| firsts.iter_mut().for_each(|first| *first += 40)).unwrap()[0];
    assert_eq!(raised.vgprs, plain.vgprs + 40);
}

#[test]
fn a_custom_policy_that_passes_the_budget_is_asked_again() {
    let source = hoard("k", 25, 4);
    assert_eq!(spoiled(&source, |_, _| {}).unwrap()[0].spilled_vgprs, 0);
    let raised = spoiled(&source, |_, firsts| firsts.iter_mut().for_each(|first| *first += 60)).unwrap()[0];
    assert!(raised.vgprs <= 128 && raised.spilled_vgprs > 0, "{raised:?}");

    let error = spoiled(PAIR, |_, firsts| firsts.iter_mut().for_each(|first| *first += 200)).unwrap_err();
    assert!(error.to_string().ends_with("VGPRs with this policy, but its budget is 128"), "{error}");
}

#[test]
fn a_clash_names_both_values() {
    let fault = fault(|problem, firsts| {
        let start = |web: policy::Web| web.stays().next().unwrap().points.start;
        let mut order: Vec<_> = problem.webs().enumerate().filter(|(_, web)| web.hint().is_none()).collect();
        order.sort_by_key(|&(_, web)| start(web));
        // The first is the address.
        (firsts[order[1].0], firsts[order[2].0]) = (50, 50);
    });
    assert!(fault.starts_with("3:1: the allocation policy is wrong in function 'k': web "), "{fault}");
    assert!(fault.contains("(the value of line 3) and web") && fault.contains("line 2) are both in v50"), "{fault}");
}

#[test]
fn other_wrong_answers_are_named() {
    let misaligned = fault(|problem, firsts| firsts[problem.webs().position(|web| web.width() == 2).unwrap()] = 51);
    assert!(misaligned.contains("(the value of line 5) is misaligned in v51"), "{misaligned}");
    assert!(fault(|_, firsts| firsts.clear()).contains("it gave 0 registers for "));
    assert!(fault(|_, firsts| firsts.push(0)).contains(" registers for "));
    assert!(fault(|_, firsts| firsts[0] = u32::MAX).contains("is in v4294967295, far beyond the register file"));
}
