//! What is measured of each variant, and which variants no other beats.

use std::fmt;
use std::time::Duration;

use wavelift::ErrorKind;
use wavelift::report::Report;

use super::Target;
use super::runner::Cost;
use crate::report::facts::count_spills;

pub struct Kernel {
    pub file: String,
    pub name: String,
    pub processor: &'static str,
    pub variants: Vec<Variant>,
}

pub struct Variant {
    pub policy: String,
    pub target: Target,
    pub outcome: Result<Measures, Error>,
    pub is_best: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measures {
    pub waves: u32,
    pub vgprs: u32,
    pub sgprs: u32,
    /// The stores and reloads in the code.
    pub vgpr_spills: u32,
    pub sgpr_spills: u32,
    pub scratch_bytes: u32,
    pub code_bytes: u32,
    /// Of the whole file.
    pub compile_time: Duration,
    pub cost: Option<Cost>,
}

/// Why a variant has no measures.
#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    /// The kernel does not fit, as is to be expected of some targets.
    Impossible(String),
    /// It gave other results or faulted, or the compiler failed.
    Wrong(String),
}

impl Error {
    pub fn compiling(error: wavelift::Error) -> Self {
        let message = error.diagnostic.message;
        if error.kind == ErrorKind::Limit { Self::Impossible(message) } else { Self::Wrong(message) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Impossible(message) | Self::Wrong(message)) = self;
        f.write_str(message)
    }
}

impl Measures {
    pub fn new(report: &Report, compile_time: Duration, cost: Option<Cost>) -> Self {
        Self {
            waves: report.resources.waves_per_simd,
            vgprs: report.vgprs.used,
            sgprs: report.sgprs.used,
            vgpr_spills: count_spills(&report.vgprs),
            sgpr_spills: count_spills(&report.sgprs),
            scratch_bytes: report.resources.scratch_bytes,
            code_bytes: report.code_bytes,
            compile_time,
            cost,
        }
    }

    /// What variants are ranked by; less is better. Spills and size stand in for the cycles of code that was not run.
    fn ranks(&self) -> [u64; 3] {
        let waves = u64::MAX - u64::from(self.waves);
        match self.cost {
            Some(cost) => [waves, cost.cycles, 0],
            None => [waves, (self.vgpr_spills + self.sgpr_spills).into(), self.code_bytes.into()],
        }
    }

    fn beats(&self, other: &Self) -> bool {
        let (own, other) = (self.ranks(), other.ranks());
        own != other && own.iter().zip(&other).all(|(own, other)| own <= other)
    }
}

impl Kernel {
    pub fn new(file: String, report: &Report) -> Self {
        Self { file, name: report.name.clone(), processor: report.processor, variants: Vec::new() }
    }

    pub fn mark_best(&mut self) {
        let rivals: Vec<Measures> = self.variants.iter().filter_map(|variant| variant.outcome.clone().ok()).collect();
        for variant in &mut self.variants {
            variant.is_best = variant.outcome.as_ref().is_ok_and(|own| !rivals.iter().any(|rival| rival.beats(own)));
        }
    }

    pub fn was_run(&self) -> bool {
        self.variants.iter().any(|variant| variant.outcome.as_ref().is_ok_and(|measures| measures.cost.is_some()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_beats_another_only_if_it_is_worse_in_nothing() {
        let built = |waves, vgpr_spills, code_bytes| Measures { waves, vgpr_spills, code_bytes, ..Measures::default() };
        assert!(built(4, 0, 100).beats(&built(3, 0, 100)) && built(4, 0, 100).beats(&built(4, 1, 100)));
        assert!(!built(4, 0, 100).beats(&built(4, 0, 100)) && !built(5, 9, 100).beats(&built(4, 0, 200)));

        let run = |cycles, measures| Measures { cost: Some(Cost { instructions: 1, cycles }), ..measures };
        assert!(run(10, built(4, 9, 900)).beats(&run(11, built(4, 0, 100))));
        assert!(!run(10, built(3, 0, 100)).beats(&run(11, built(4, 0, 100))));
    }
}
