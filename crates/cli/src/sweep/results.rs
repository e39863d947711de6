//! The rows of a sweep, each with the flags that made it.

use clap::ValueEnum;
use wavelift::sweep::{Row, VariantError};
use wavelift_interface::SpillName;

/// The waves per SIMD that a variant is compiled for, if any.
pub type Target = Option<u32>;

pub fn target_name(target: Target) -> String {
    target.map_or("none".to_owned(), |waves| waves.to_string())
}

/// One value on each axis of the sweep.
#[derive(Clone)]
pub struct Choice {
    pub policy: String,
    pub spill: SpillName,
    pub target: Target,
}

impl Choice {
    pub fn spill_name(&self) -> String {
        self.spill.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// The flags with which `wavelift compile` makes this variant.
    pub fn flags(&self) -> String {
        let waves = self.target.map(|waves| format!(" --waves {waves}")).unwrap_or_default();
        format!("--regalloc {} --spill {}{waves}", self.policy, self.spill_name())
    }
}

pub struct Variant {
    /// Absent for the baseline.
    pub choice: Option<Choice>,
    /// Its name is the choice's flags, or the baseline's file.
    pub row: Row,
}

impl Variant {
    pub fn policy(&self) -> &str {
        self.choice.as_ref().map_or("baseline", |choice| &choice.policy)
    }

    pub fn spill_name(&self) -> Option<String> {
        self.choice.as_ref().map(Choice::spill_name)
    }

    pub fn target(&self) -> Target {
        self.choice.as_ref()?.target
    }

    pub fn elapsed_cycles(&self) -> Option<u64> {
        self.row.outcome.as_ref().ok()?.run?.elapsed_cycles
    }

    pub fn went_wrong(&self) -> bool {
        matches!(self.row.outcome, Err(VariantError::Wrong(_)))
    }
}

pub struct Kernel {
    pub file: String,
    pub name: String,
    pub processor: &'static str,
    pub variants: Vec<Variant>,
}

impl Kernel {
    pub fn was_run(&self) -> bool {
        self.variants.iter().any(|variant| variant.row.rank.is_some())
    }

    pub fn has_several_spills(&self) -> bool {
        let mut spills = self.variants.iter().filter_map(|variant| Some(variant.choice.as_ref()?.spill));
        spills.next().is_some_and(|first| spills.any(|other| other != first))
    }
}
