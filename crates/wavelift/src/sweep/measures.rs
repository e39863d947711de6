//! What a sweep measures of one kernel in one variant.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use wavelift_abi::{Target, WorkGroup};
use wavelift_object::EntryPoint;

use crate::RunStats;
use crate::report::{MoveKind, Registers, Report};

/// The figures of one kernel. Those that only the compiler knows are absent for a baseline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Measures {
    /// The occupancy, in waves per SIMD.
    pub waves: u32,
    /// The vector registers that the code object declares.
    pub vgprs: u32,
    /// The scalar registers that it declares, with the reserved ones.
    pub sgprs: u32,
    /// The stores and reloads of vector registers, as they stand in the code.
    pub vgpr_spills: Option<u32>,
    /// Those of scalar registers.
    pub sgpr_spills: Option<u32>,
    /// Scratch memory for each work-item.
    pub scratch_bytes: u32,
    /// The size of the instructions.
    pub code_bytes: u32,
    /// For the whole source, summed over threads.
    pub compile_time: Option<Duration>,
    /// What the launch cost, if it is of this kernel. It always has [`RunStats::elapsed_cycles`].
    pub run: Option<RunStats>,
}

/// Why a variant has no measures. It displays as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VariantError {
    /// The kernel does not fit, as is to be expected of some limits; it got another policy or heuristic than the
    /// variant's; or the variant has no such kernel.
    Impossible(String),
    /// It gave other results or faulted, or the compiler or a custom policy failed.
    Wrong(String),
}

impl fmt::Display for VariantError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Impossible(message) | Self::Wrong(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for VariantError {}

impl Measures {
    pub(super) fn of_report(report: &Report, compile_time: Duration) -> Self {
        Self {
            waves: report.resources.waves_per_simd,
            vgprs: report.vgprs.used,
            sgprs: report.sgprs.used,
            vgpr_spills: Some(count_spills(&report.vgprs)),
            sgpr_spills: Some(count_spills(&report.sgprs)),
            scratch_bytes: report.resources.scratch_bytes,
            code_bytes: report.code_bytes,
            compile_time: Some(compile_time),
            run: None,
        }
    }

    /// For a kernel from any compiler. A descriptor counts registers in whole blocks, so the exact counts are taken
    /// from the metadata where there is any. That makes them comparable with those of a report.
    pub(super) fn of_entry(entry: &EntryPoint, target: &Target, dynamic_lds: u32) -> Self {
        let descriptor = &entry.descriptor;
        let target = &descriptor.target(target);
        let granted_vgprs = descriptor.vector_count(target);
        let info = entry.info.as_ref();
        let vgprs = info.map_or(granted_vgprs.into(), |info| info.vgpr_count);
        let sgprs = info.map_or(descriptor.granted_sgprs(target).into(), |info| info.sgpr_count);

        // A step of occupancy can lie inside a block of SGPRs, and a descriptor can ask for more than the code uses.
        let padded_sgprs = sgprs.clamp(descriptor.least_sgprs().into(), descriptor.granted_sgprs(target).into());
        let by_registers = target.occupancy(padded_sgprs as u16, granted_vgprs);
        let lds_bytes = descriptor.lds_bytes.saturating_add(dynamic_lds);
        let by_groups = if lds_bytes > target.processor.lds_bytes {
            0
        } else {
            target.waves_for_groups(group_waves(entry, target), lds_bytes.next_multiple_of(target.lds_block_bytes()))
        };
        Self {
            waves: by_registers.min(by_groups).into(),
            vgprs,
            sgprs,
            scratch_bytes: descriptor.scratch_bytes,
            code_bytes: u32::try_from(entry.code_size).unwrap_or(u32::MAX),
            ..Self::default()
        }
    }

    pub(super) fn elapsed_cycles(&self) -> Option<u64> {
        self.run?.elapsed_cycles
    }
}

fn count_spills(registers: &Registers) -> u32 {
    let spills = registers.moves.iter().filter(|moves| matches!(moves.kind, MoveKind::Store | MoveKind::Reload));
    spills.map(|moves| moves.count).sum()
}

/// How many waves a work-group of the kernel can have.
fn group_waves(entry: &EntryPoint, target: &Target) -> RangeInclusive<u32> {
    let waves = |items: u32| items.clamp(1, WorkGroup::MAX_SIZE).div_ceil(target.wave_size.lanes());
    let Some(info) = &entry.info else { return 1..=waves(WorkGroup::MAX_SIZE) };
    match info.required_work_group_size.filter(|size| !size.contains(&0)) {
        Some(size) => {
            let required = waves(size.into_iter().fold(1, u32::saturating_mul));
            required..=required
        }
        None => 1..=waves(info.max_work_group_size),
    }
}
