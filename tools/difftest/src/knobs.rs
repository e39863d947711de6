//! The choices of optimisation, register allocation and scheduling that a seed stands for.

use fastrand::Rng;
use wavelift::{OptLevel, Options, Rematerialisation, Schedule, Spill};

use crate::Plan;
use crate::plan::{Feature, fewest_registers, pick};

#[derive(Clone, Debug)]
pub struct Knobs {
    pub opt_level: OptLevel,
    pub regalloc: String,
    max_vgprs: Option<u32>,
    max_sgprs: Option<u32>,
    waves: Option<u32>,
    spill: Spill,
    rematerialisation: Rematerialisation,
    schedule: Schedule,
}

impl Knobs {
    /// The default policy gets half of the seeds on top of its share. With `limits`, some seeds limit the registers.
    pub fn generate(plan: &Plan, limits: bool) -> Self {
        let mut rng = Rng::with_seed(plan.seed.rotate_left(17) ^ 3);
        let policies: Vec<_> = wavelift::policy::builtins().map(|policy| policy.name).collect();
        let regalloc = if rng.bool() { policies[0] } else { pick(&mut rng, &policies) }.to_owned();
        let (vgprs, sgprs) = fewest_registers(&plan.features);
        let mut limit = |choices: &[u32]| Some(pick(&mut rng, choices)).filter(|_| rng.u8(..6) == 0 && limits);
        Self {
            regalloc,
            max_vgprs: limit(&[0, 1, 7, 16, 40]).map(|more| vgprs + more),
            max_sgprs: limit(&[0, 1, 7, 16]).map(|more| sgprs + more),
            // More waves would leave too few VGPRs for calls.
            waves: limit(if plan.features.contains(&Feature::RealCalls) { &[1, 4, 5] } else { &[1, 4, 6, 8] }),
            spill: pick(&mut rng, &[Spill::Furthest, Spill::Furthest, Spill::Furthest, Spill::Rarest, Spill::Ion]),
            rematerialisation: if rng.u8(..4) == 0 { Rematerialisation::Off } else { Rematerialisation::On },
            schedule: pick(
                &mut rng,
                &[Schedule::Occupancy, Schedule::Occupancy, Schedule::Pressure, Schedule::Latency],
            ),
            opt_level: match rng.u8(..10) {
                0 => OptLevel::O0,
                1 | 2 => OptLevel::O1,
                _ => OptLevel::O2,
            },
        }
    }

    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        options.regalloc = Some(self.regalloc.clone());
        options.opt_level = self.opt_level;
        options.verify = true;
        options.max_vgprs = self.max_vgprs;
        options.max_sgprs = self.max_sgprs;
        options.waves = self.waves;
        options.spill = self.spill;
        options.rematerialisation = self.rematerialisation;
        options.schedule = self.schedule;
        options
    }

    /// The same as flags of `wavelift compile`.
    pub(crate) fn flags(&self) -> String {
        let Self { opt_level, regalloc, spill, rematerialisation, schedule, .. } = self;
        let choices = format!("--spill {spill:?} --remat {rematerialisation:?} --schedule {schedule:?}").to_lowercase();
        let limits = [("max-vgprs", self.max_vgprs), ("max-sgprs", self.max_sgprs), ("waves", self.waves)];
        let limits = limits.into_iter().filter_map(|(flag, limit)| Some(format!(" --{flag} {}", limit?)));
        format!("-{opt_level:?} --verify --regalloc {regalloc} {choices}") + &limits.collect::<String>()
    }
}
