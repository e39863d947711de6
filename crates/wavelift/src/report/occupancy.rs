//! What limits a kernel's waves, found by asking the ABI's rules what less of each resource would give.

use std::ops::RangeInclusive;

use wavelift_abi::Target;
use wavelift_isa::Feature;
use wavelift_object::Entry;

use super::{Limit, Resource, Threshold};

/// The waves per SIMD that work-groups of this much LDS leave room for. The ABI's rule rounds up to whole blocks.
pub fn waves_with_lds(target: &Target, entry: &Entry, lds_bytes: u32) -> u16 {
    if lds_bytes > target.processor.lds_bytes { 0 } else { entry.interface.resident_waves(target, lds_bytes) }
}

/// `lds_bytes` includes what the launch adds.
pub fn limits(target: &Target, entry: &Entry, lds_bytes: u32) -> Vec<Limit> {
    let fixed = |resource, waves: u16| Limit { resource, waves: waves.into(), excess: None };
    let resident = |lds_bytes| waves_with_lds(target, entry, lds_bytes);
    let resources = &entry.resources;

    let vgprs = reducible(Resource::Vgprs, resources.vgpr_count.into(), |count| target.occupancy(0, count as u16));
    let mut sgprs = reducible(Resource::Sgprs, resources.sgpr_count.into(), |count| target.occupancy(count as u16, 0));
    sgprs.excess = sgprs.excess.filter(|_| !target.processor.has(Feature::SgprInitBug));
    let mut limits = vec![vgprs, sgprs];
    // The rule for LDS includes that for work-groups, so each is named only where it takes something away.
    if lds_bytes > target.processor.lds_bytes {
        limits.push(Limit { resource: Resource::Lds, waves: 0, excess: Some(lds_bytes - target.processor.lds_bytes) });
    } else if resident(lds_bytes) < resident(0) {
        limits.push(reducible(Resource::Lds, lds_bytes, resident));
    }
    limits.extend((resident(0) < target.max_waves()).then(|| fixed(Resource::WorkGroup, resident(0))));
    limits.push(fixed(Resource::Processor, target.max_waves()));

    // A cap is enforced by asking for registers that the code does not use.
    let allowed = *resources.budget.waves.end();
    if allowed < resident(lds_bytes) {
        limits.push(fixed(Resource::Attribute, target.occupancy(resources.padded_sgprs, target.min_vgprs(allowed))));
    }
    limits
}

fn reducible(resource: Resource, used: u32, waves_with: impl Fn(u32) -> u16) -> Limit {
    let waves = waves_with(used);
    Limit { resource, waves: waves.into(), excess: (1..=used).find(|less| waves_with(used - less) > waves) }
}

/// Each occupancy that these counts can give, in rising order, with the highest count that gives it.
pub fn thresholds(counts: RangeInclusive<u16>, waves_with: impl Fn(u16) -> u16) -> Vec<Threshold> {
    let step = |count| Threshold { waves: waves_with(count).into(), registers: count.into() };
    let mut steps: Vec<_> = counts.rev().map(step).collect();
    steps.dedup_by_key(|step| step.waves);
    steps
}
