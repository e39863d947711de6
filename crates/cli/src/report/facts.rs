//! Counts and names that several forms of a report need.

use wavelift::report::{Limit, MoveKind, Registers, Report, Resource};

/// Both register files, each with the name of one of its registers.
pub fn register_files(report: &Report) -> [(&'static str, &Registers); 2] {
    [("VGPR", &report.vgprs), ("SGPR", &report.sgprs)]
}

pub fn count_moves(registers: &Registers, kind: MoveKind) -> u32 {
    registers.moves.iter().filter(|moves| moves.kind == kind).map(|moves| moves.count).sum()
}

/// The stores and reloads in the code.
pub fn count_spills(registers: &Registers) -> u32 {
    count_moves(registers, MoveKind::Store) + count_moves(registers, MoveKind::Reload)
}

pub fn count_all_spills(report: &Report) -> u32 {
    count_spills(&report.vgprs) + count_spills(&report.sgprs)
}

/// The reserved registers that come on top of the values, without those that only fill what the values leave.
pub fn count_reserved(registers: &Registers) -> u32 {
    let fixed = registers.reserved.iter().filter(|reserved| !["init_bug", "agprs"].contains(&reserved.cause.key));
    fixed.map(|reserved| reserved.count).sum()
}

pub fn resource_name(resource: Resource) -> &'static str {
    match resource {
        Resource::Vgprs => "VGPRs",
        Resource::Sgprs => "SGPRs",
        Resource::Lds => "LDS",
        Resource::WorkGroup => "the work-group size",
        Resource::Attribute => "the maximum in amdgpu-waves-per-eu",
        Resource::Processor => "the processor",
        other => other.key(),
    }
}

/// For a work-group, with what the launch adds.
pub fn total_lds_bytes(report: &Report) -> u32 {
    report.resources.lds_bytes.saturating_add(report.dynamic_lds_bytes)
}

/// What a resource is measured in, and how much of it is used.
pub fn amount(report: &Report, resource: Resource) -> Option<(&'static str, u32)> {
    match resource {
        Resource::Vgprs => Some(("VGPR", report.vgprs.used)),
        Resource::Sgprs => Some(("SGPR", report.sgprs.used)),
        Resource::Lds => Some(("LDS byte", total_lds_bytes(report))),
        _ => None,
    }
}

/// The resources that hold the kernel at its occupancy. Where the processor does, no other matters.
pub fn limiters(report: &Report) -> Vec<&Limit> {
    let (processor, others): (Vec<_>, Vec<_>) =
        (report.limits.iter().filter(|limit| limit.waves <= report.resources.waves_per_simd))
            .partition(|limit| limit.resource == Resource::Processor);
    if processor.is_empty() { others } else { processor }
}
