//! The check fires: LLVM repairs code that is damaged on purpose, at the place of the damage.

use crate::tools::{self, Assembly, Processor};
use crate::{PROCESSORS, RDNA, flat, listing, project_root};

/// Replaces the first instruction that contains `pattern`, and returns what LLVM wants first, and how many
/// instructions after the damage.
fn repair(example: &str, processor: Processor, pattern: &str, replacement: &str) -> (String, usize) {
    let mut assembly = tools::compile(&project_root().join("examples").join(example), processor, &[]).unwrap();
    let intact = listing::parse(&tools::show_instructions(&assembly, processor), example);
    let place = intact[0].instructions.iter().position(|instruction| instruction.text.contains(pattern)).unwrap();

    let victim = assembly.text.lines().find(|line| line.contains(pattern)).unwrap();
    assembly.text = assembly.text.replacen(victim, replacement, 1);
    let damaged = listing::parse(&tools::show_instructions(&assembly, processor), example);
    let findings = flat::find(&damaged, processor);
    let first = findings.first().unwrap_or_else(|| panic!("{processor}: damage to `{pattern}` went unseen"));
    (first.wanted.to_string(), first.index - place)
}

#[test]
fn a_missing_vmcnt_is_found() {
    for processor in PROCESSORS {
        let (wanted, distance) = repair("reduce.ll", processor, "vmcnt(0)", "");
        assert!(wanted.contains("vmcnt(0)"), "{processor}: {wanted}");
        assert_eq!(distance, 0, "{processor}");
    }
}

#[test]
fn a_missing_lgkmcnt_is_found() {
    for processor in PROCESSORS {
        let (wanted, distance) = repair("reduce.ll", processor, "lgkmcnt(0)", "");
        assert!(wanted.contains("lgkmcnt(0)"), "{processor}: {wanted}");
        assert_eq!(distance, 0, "{processor}");
    }
}

#[test]
fn a_weak_wait_is_found() {
    for processor in PROCESSORS {
        let (wanted, distance) = repair("reduce.ll", processor, "vmcnt(0)", "s_waitcnt vmcnt(1)");
        assert!(wanted.contains("vmcnt(0)"), "{processor}: {wanted}");
        assert_eq!(distance, 0, "{processor}");
    }
}

#[test]
fn a_missing_wait_of_rdna_is_found() {
    for (processor, _) in RDNA {
        let waits = if processor.name == "gfx1201" { ["loadcnt", "kmcnt"] } else { ["vmcnt", "lgkmcnt"] };
        for wait in waits {
            let (wanted, _) = repair("reduce.ll", processor, wait, "");
            assert!(wanted.starts_with("s_wait") && !wanted.contains("depctr"), "{processor}: {wanted}");
        }
    }
}

/// The one finding that is excused must not hide a wait that is too weak for a later use.
#[test]
fn a_count_after_a_flat_access_is_excused_only_where_it_holds() {
    let count_findings = |accesses: [&str; 3], last_wait: &str| {
        let accesses = accesses.join("\n");
        let text = format!(
            ".type k,@function
             k:
               {accesses}
               s_waitcnt vmcnt(1)
               v_mov_b32 v4, v2
               {last_wait}
               v_mov_b32 v5, v3
               s_endpgm
             .size k, 0"
        );
        let processor = Processor { name: "gfx900", features: "-xnack" };
        let listing = tools::show_instructions(&Assembly { text, triple: tools::HSA }, processor);
        flat::find(&listing::parse(&listing, "a test"), processor).len()
    };
    let flat = "flat_store_dword v[0:1], v0";
    let first = "global_load_dword v2, v[0:1], off";
    let second = "global_load_dword v3, v[0:1], off";
    assert_eq!(count_findings([flat, first, second], "s_waitcnt vmcnt(0)"), 0);
    assert_eq!(count_findings([flat, first, second], ""), 1);
    assert_eq!(count_findings([second, first, flat], "s_waitcnt vmcnt(0)"), 1);
}

/// The hazard is a DPP read of a register that was just written.
#[test]
fn a_missing_nop_is_found() {
    for name in ["gfx803", "gfx90a", "gfx942"] {
        let (wanted, distance) = repair("wave_reduce.ll", Processor::new(name), "s_nop", "");
        assert!(wanted.starts_with("s_nop"), "{name}: {wanted}");
        assert_eq!(distance, 0, "{name}");
    }
}
