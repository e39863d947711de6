//! How well the built-in heuristics use a budget, and what a report says of who allocated.

use wavelift::Spill;
use wavelift::report::MoveKind;

use crate::kernels::{NEST, TILE, count_of_cause, count_of_kind, options};

#[test]
fn a_larger_budget_is_used_and_spills_no_more() {
    let mut fewest = u32::MAX / 2;
    for budget in (12..=64).step_by(4) {
        let vgprs = TILE.report(&options(Some(budget))).vgprs;
        let spills = count_of_kind(&vgprs, MoveKind::Store) + count_of_kind(&vgprs, MoveKind::Reload);
        // A gap narrower than the kernel's tuples of four can stay empty.
        assert!((budget - 4..=budget).contains(&vgprs.used), "{} of {budget}", vgprs.used);
        assert!(spills <= fewest + fewest / 20, "{spills} at {budget}, but {fewest} with fewer");
        fewest = fewest.min(spills);
    }
}

#[test]
fn reloads_are_batched_under_both_heuristics() {
    for spill in [Spill::Furthest, Spill::Rarest] {
        let mut options = options(Some(32));
        options.spill = spill;
        let report = TILE.report(&options);
        let reloads = count_of_kind(&report.vgprs, MoveKind::Reload) as usize;
        let is_reload = |added: Option<MoveKind>| added == Some(MoveKind::Reload);
        let ends = report.vgprs.added.array_windows().filter(|&&[this, next]| is_reload(this) && !is_reload(next));
        let batches = ends.count();
        assert!(batches > 0 && reloads >= 3 * batches, "{spill:?}: {reloads} reloads in {batches} batches");
    }
}

#[test]
fn regalloc2_splits_live_ranges_and_the_result_is_right() {
    let (expected, _) = TILE.run(&options(None));
    for spill in [Spill::Furthest, Spill::Ion] {
        let mut splits = 0;
        for budget in [12, 20, 32, 40, 48] {
            let mut options = options(Some(budget));
            options.spill = spill;
            options.verify = true;
            let (found, report) = TILE.run(&options);
            assert!(found == expected, "{spill:?} within {budget}");
            assert!(report.vgprs.policy == "ion" && report.vgprs.substitution.is_none());
            splits += count_of_cause(&report.vgprs, "split");
        }
        // After the spiller, live ranges fit whole.
        assert!(splits > 0 || spill == Spill::Furthest);
    }
}

#[test]
fn a_report_names_the_policy_that_ran() {
    let vgprs = |policy: &str, spill| {
        let mut options = options(None);
        options.regalloc = Some(policy.into());
        options.spill = spill;
        TILE.report(&options).vgprs
    };
    let ion = vgprs("windows", Spill::Furthest);
    assert!(ion.policy == "ion" && (1..ion.values).contains(&ion.values_by_regalloc2));

    let best_fit = vgprs("best-fit", Spill::Furthest);
    assert!(best_fit.policy == "best-fit" && best_fit.substitution.is_none() && best_fit.values_by_regalloc2 == 0);

    let substituted = vgprs("best-fit", Spill::Ion);
    assert_eq!((substituted.policy, substituted.substitution.unwrap().key), ("ion", "spills_by_ion"));
}

#[test]
fn a_policy_stays_where_ion_is_not_asked_to_spill_after_all() {
    let mut options = options(None);
    options.regalloc = Some("first-fit".into());
    options.spill = Spill::Ion;
    let vgprs = NEST.report(&options).vgprs;
    assert_eq!((vgprs.policy, vgprs.substitution.unwrap().key), ("first-fit", "lane_reads"));
}
