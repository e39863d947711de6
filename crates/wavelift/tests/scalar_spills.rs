//! SGPRs that spill beyond the lanes of VGPRs, into scratch.

use std::fmt::Write;

use wavelift::{Argument, Launch, Options, Spill, policy};

/// Enough that their lanes would take all but one of [`VGPRS`].
const PHIS: usize = 350;
const VGPRS: u32 = 7;
const ROUNDS: u32 = 3;
/// A whole wave and part of another.
const ITEMS: u32 = 70;

/// A loop with this many scalar phis, which two of every three work-items run, beside a stack object of this size.
/// Its body has a divergent branch, so that a mask lives across spill code, and the first lane is never active.
fn kernel(phis: usize, stack_dwords: u32) -> String {
    let mut text = format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %seed, i32 %rounds) {{
        entry:
          %stack = alloca [{stack_dwords} x i32], addrspace(5)
          %item = call i32 @llvm.amdgcn.workitem.id.x()
          store volatile i32 %item, ptr addrspace(5) %stack
          %place = getelementptr i32, ptr addrspace(1) %out, i32 %item
          %third = urem i32 %item, 3
          %runs = icmp ne i32 %third, 0
          br i1 %runs, label %loop, label %end
        loop:
          %round = phi i32 [0, %entry], [%next, %latch]\n"
    );
    for index in 0..phis {
        writeln!(text, "%x{index} = phi i32 [{index}, %entry], [%y{index}, %latch]").unwrap();
    }
    text += "%is_turn = icmp eq i32 %third, %round
          br i1 %is_turn, label %turn, label %latch
        turn:
          store volatile i32 %x7, ptr addrspace(1) %place
          br label %latch
        latch:\n";
    for index in 0..phis {
        writeln!(text, "%m{index} = mul i32 %x{index}, %seed").unwrap();
        writeln!(text, "%y{index} = xor i32 %m{index}, %x{}", (index + 1) % phis).unwrap();
    }
    text += "%next = add i32 %round, 1
          %more = icmp ult i32 %next, %rounds
          br i1 %more, label %loop, label %sum
        sum:
          %s0 = add i32 0, 0\n";
    for index in 0..phis {
        writeln!(text, "%s{} = add i32 %s{index}, %y{index}", index + 1).unwrap();
    }
    text + &format!(
        "%early = load volatile i32, ptr addrspace(1) %place
          %kept = load volatile i32, ptr addrspace(5) %stack
          %both = add i32 %early, %kept
          %total = add i32 %both, %s{phis}
          store i32 %total, ptr addrspace(1) %place
          br label %end
        end:
          ret void
        }}"
    )
}

fn expected(phis: usize, seed: u32, item: u32) -> u32 {
    if item.is_multiple_of(3) {
        return 0;
    }
    let mut values: Vec<u32> = (0..phis as u32).collect();
    let mut early = 0;
    for round in 0..ROUNDS {
        if item % 3 == round {
            early = values[7];
        }
        values = (0..phis).map(|index| values[index].wrapping_mul(seed) ^ values[(index + 1) % phis]).collect();
    }
    values.into_iter().fold(early.wrapping_add(item), u32::wrapping_add)
}

fn options(processor: &str, vgprs: u32) -> Options {
    let mut options = Options::default();
    options.processor = Some(processor.into());
    options.max_vgprs = Some(vgprs);
    options.max_sgprs = Some(40);
    options.verify = true;
    options.report = true;
    options
}

/// Runs the kernel, and says whether the report has SGPRs in scratch.
fn check(stack_dwords: u32, options: &Options) -> bool {
    const SEED: u32 = 0x9E37_79B1;
    let output = wavelift::compile(kernel(PHIS, stack_dwords), options).unwrap();
    let used = output.kernels[0].resources;
    assert!(Some(used.vgprs) <= options.max_vgprs && Some(used.sgprs) <= options.max_sgprs, "{used:?}");

    let mut results = vec![0; 4 * ITEMS as usize];
    let seed = SEED.to_le_bytes();
    let rounds = ROUNDS.to_le_bytes();
    let mut arguments = [Argument::Buffer(&mut results), Argument::Value(&seed), Argument::Value(&rounds)];
    wavelift::run(&output.bytes, &Launch::new(&[ITEMS], &[ITEMS]), &mut arguments).unwrap();
    let wanted: Vec<u8> = (0..ITEMS).flat_map(|item| expected(PHIS, SEED, item).to_le_bytes()).collect();
    assert_eq!(results, wanted, "{:?} {:?}", options.processor, options.regalloc);
    output.reports[0].sgprs.reserved.iter().any(|reserved| reserved.cause.key == "scratch_spills")
}

#[test]
fn sgprs_reach_near_and_far_scratch_on_each_kind_of_processor() {
    for processor in ["gfx600", "gfx803", "gfx900", "gfx942"] {
        for stack_dwords in [1, 1500] {
            assert!(check(stack_dwords, &options(processor, VGPRS)), "{processor}");
        }
    }
}

#[test]
fn sgprs_reach_scratch_with_every_policy_and_heuristic() {
    let policies = policy::builtins().map(|policy| (policy.name, Spill::Furthest));
    for (policy, spill) in policies.chain([("ion", Spill::Rarest), ("ion", Spill::Ion)]) {
        let mut options = options("gfx900", VGPRS);
        options.regalloc = Some(policy.into());
        options.spill = spill;
        assert!(check(1, &options), "{policy} {spill:?}");
    }
}

#[test]
fn sgprs_stay_in_lanes_while_those_leave_room() {
    assert!(!check(1, &options("gfx900", 24)));
}

#[test]
fn sgprs_reach_scratch_however_its_descriptor_is_made() {
    for triple in ["amdgcn-mesa-mesa3d", "amdgcn-amd-amdpal", "amdgcn--"] {
        let mut options = options("gfx900", VGPRS);
        options.triple = Some(triple.into());
        assert!(check(1, &options), "{triple}");
    }
}
