//! The user's limits on registers, and the rules that set a budget.

use std::fmt;

use wavelift_abi::{Budget, Interface, Needs, Target, Warning};
use wavelift_mir::File;
use wavelift_object::Entry;

/// Each can only lower the budget that the hardware and the function's attributes give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// A [`Target::vector_count`], reserved ones included.
    pub vgprs: Option<u16>,
    /// Reserved ones included.
    pub sgprs: Option<u16>,
    /// The waves per SIMD to leave room for, as far as LDS and the attributes allow that many.
    pub waves: Option<u16>,
}

/// What set the budget of one register file. Of several that give the same number, it is the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rule {
    /// All that one wave can have.
    #[default]
    Hardware,
    /// The waves of the largest work-group must fit on a compute unit.
    WorkGroupSize,
    /// `amdgpu-waves-per-eu`.
    WavesAttribute,
    /// `amdgpu-num-vgpr` or `amdgpu-num-sgpr`.
    CountAttribute,
    /// `amdgpu-num-vgpr` asks for so few that more waves would fit than can run, and is raised until they do not.
    RaisedCount(WaveCap),
    /// `amdgpu-agpr-alloc` sets part of a unified file aside.
    AgprAttribute,
    /// An attribute leaves no more registers than the inputs arrive in.
    Inputs,
    /// [`Limits::waves`].
    WavesLimit,
    /// [`Limits::vgprs`] or [`Limits::sgprs`].
    CountLimit,
}

/// What sets the most waves per SIMD. Of several that give the same number, it is the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaveCap {
    WorkGroupSize,
    Lds,
    /// The maximum in `amdgpu-waves-per-eu`.
    WavesAttribute,
}

impl WaveCap {
    fn of(interface: &Interface, target: &Target, needs: Needs) -> Self {
        let most_waves = |interface: &Interface, needs| *interface.budget(target, needs).waves.end();
        let own = most_waves(interface, needs);
        let mut lifted = interface.clone();
        lifted.requests.waves = None;
        if most_waves(&lifted, needs) > own {
            Self::WavesAttribute
        } else if most_waves(&lifted, Needs { lds_bytes: 0, ..needs }) > own {
            Self::Lds
        } else {
            Self::WorkGroupSize
        }
    }
}

pub(crate) fn registers(budget: &Budget, file: File) -> u32 {
    match file {
        File::Vector => budget.vgprs.into(),
        File::Accumulator => budget.agprs.into(),
        File::Scalar | File::Slot => budget.sgprs.into(),
    }
}

impl Limits {
    pub fn budget(self, interface: &Interface, target: &Target, needs: Needs) -> Budget {
        let mut budget = interface.undivided_budget(target, needs);
        if let Some(waves) = self.waves {
            budget = budget.for_waves(target, waves);
        }
        if let Some(count) = self.vgprs {
            let (vgprs, agprs) = target.split_vector_count(count);
            (budget.vgprs, budget.agprs) = (budget.vgprs.min(vgprs), budget.agprs.min(agprs));
        }
        budget.sgprs = budget.sgprs.min(self.sgprs.unwrap_or(u16::MAX).saturating_sub(budget.reserved_sgprs));
        interface.divide_unified_file(target, budget, needs.agprs)
    }

    /// The rule behind one file of [`Limits::budget`], found by lifting the rules until the budget grows.
    pub fn rule(self, interface: &Interface, target: &Target, needs: Needs, file: File) -> Rule {
        let own = registers(&self.budget(interface, target, needs), file);
        let grows =
            |limits: Self, interface: &Interface| registers(&limits.budget(interface, target, needs), file) > own;
        let mut lifted = interface.clone();
        if grows(Self { waves: self.waves, ..Self::default() }, &lifted) {
            return Rule::CountLimit;
        } else if grows(Self::default(), &lifted) {
            return Rule::WavesLimit;
        }
        let layout = interface.input_layout(target, needs.inputs);
        let preloaded = if file == File::Vector { layout.vgprs } else { layout.sgprs };
        if own == preloaded.into() {
            return Rule::Inputs;
        }
        lifted.requests.agprs = None;
        if grows(Self::default(), &lifted) {
            return Rule::AgprAttribute;
        }
        lifted.requests.vgprs = None;
        lifted.requests.sgprs = None;
        if grows(Self::default(), &lifted) {
            let is_raised = file == File::Vector && interface.raises_vgpr_request(target, needs.lds_bytes);
            return if is_raised {
                Rule::RaisedCount(WaveCap::of(interface, target, needs))
            } else {
                Rule::CountAttribute
            };
        }
        lifted.requests.waves = None;
        if grows(Self::default(), &lifted) {
            return Rule::WavesAttribute;
        }
        lifted.work_group.flat_size = 1..=1;
        if grows(Self::default(), &lifted) { Rule::WorkGroupSize } else { Rule::Hardware }
    }

    pub(crate) fn warning(self, entry: &Entry) -> Option<Warning> {
        let most = *entry.resources.budget.waves.end();
        let wanted = self.waves.filter(|&wanted| wanted > most)?;
        Some(Warning::WavesOutOfReach { function: entry.symbol.name.clone(), wanted, most })
    }

    /// The limits with one rule eased by `step` registers or one wave, if that rule is one of them.
    pub(crate) fn eased(mut self, rule: Rule, file: File, step: u16) -> Option<Self> {
        match (rule, file) {
            (Rule::CountLimit, File::Vector) => self.vgprs = Some(self.vgprs? + step),
            (Rule::CountLimit, _) => self.sgprs = Some(self.sgprs? + step),
            (Rule::WavesLimit, _) => self.waves = Some(self.waves? - 1),
            _ => return None,
        }
        Some(self)
    }

    /// Those that differ from `other`, in words.
    pub(crate) fn unlike(self, other: Self) -> impl fmt::Display {
        let rows =
            [(self.vgprs, other.vgprs, "VGPR"), (self.sgprs, other.sgprs, "SGPR"), (self.waves, other.waves, "wave")];
        let words = rows.into_iter().filter_map(|(own, other, unit)| {
            let count = own.filter(|_| own != other)?;
            Some(format!("{count} {unit}{}", if count == 1 { "" } else { "s" }))
        });
        words.collect::<Vec<_>>().join(" and ")
    }
}
