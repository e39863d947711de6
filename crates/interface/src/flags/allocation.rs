//! The flags that steer register allocation.

use clap::{Args, ValueEnum};
use wavelift::{Options, Rematerialisation, Schedule, Spill};

#[derive(Args)]
#[command(next_help_heading = "Allocating registers")]
pub struct AllocationFlags {
    /// The policy that chooses registers; `wavelift policies` lists them [default: ion]
    #[arg(long, value_name = "POLICY")]
    regalloc: Option<String>,
    /// The most VGPRs that a kernel may take
    #[arg(long, value_name = "N")]
    max_vgprs: Option<u32>,
    /// The most SGPRs that a kernel may take, VCC and the other reserved ones included
    #[arg(long, value_name = "N")]
    max_sgprs: Option<u32>,
    /// Use few enough registers for N waves per SIMD
    #[arg(long, value_name = "N")]
    waves: Option<u32>,
    /// Which value leaves its register when there is no room
    #[arg(long, value_enum, default_value_t, value_name = "HEURISTIC")]
    pub spill: SpillName,
    /// Whether constants are made again rather than spilled
    #[arg(long, value_enum, default_value_t, value_name = "SWITCH")]
    remat: Switch,
    /// How many registers the scheduler may spend on hiding latency
    #[arg(long, value_enum, default_value_t, value_name = "GOAL")]
    schedule: ScheduleName,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum SpillName {
    /// The one whose next use is furthest away
    #[default]
    Furthest,
    /// The one with the fewest uses for the length of its life
    Rarest,
    /// Those that regalloc2 leaves without a register, with the policy ion
    Ion,
}

impl From<SpillName> for Spill {
    fn from(name: SpillName) -> Self {
        match name {
            SpillName::Furthest => Spill::Furthest,
            SpillName::Rarest => Spill::Rarest,
            SpillName::Ion => Spill::Ion,
        }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Switch {
    #[default]
    On,
    Off,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum ScheduleName {
    /// None
    Pressure,
    /// Those that cost no wave, or gain more than it does
    #[default]
    Occupancy,
    /// The whole budget
    Latency,
}

impl AllocationFlags {
    pub fn apply(&self, options: &mut Options) {
        options.regalloc = self.regalloc.clone();
        options.max_vgprs = self.max_vgprs;
        options.max_sgprs = self.max_sgprs;
        options.waves = self.waves;
        options.spill = self.spill.into();
        options.rematerialisation = match self.remat {
            Switch::On => Rematerialisation::On,
            Switch::Off => Rematerialisation::Off,
        };
        options.schedule = match self.schedule {
            ScheduleName::Pressure => Schedule::Pressure,
            ScheduleName::Occupancy => Schedule::Occupancy,
            ScheduleName::Latency => Schedule::Latency,
        };
    }
}
