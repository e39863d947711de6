//! The ways to choose registers.
//!
//! `ion` has regalloc2 work on the function itself. Every other policy solves a [`Problem`] of webs, and so keeps each
//! variable in one register for its whole life.

mod best_fit;
mod custom;
pub(crate) mod first_fit;
mod linear_scan;

use std::fmt;
use std::sync::Arc;

pub(crate) use self::custom::CustomAnswer;
pub use self::custom::CustomProblem;
use crate::problem::{Problem, Solution};

#[derive(Clone, Debug)]
pub enum Policy {
    Builtin(&'static Builtin),
    Custom(Custom),
}

#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub summary: &'static str,
    /// Nothing for `ion`.
    pub(crate) solve: Option<fn(&Problem) -> Solution>,
}

/// The first is the default.
pub static BUILTIN_POLICIES: [Builtin; 4] = [
    Builtin {
        name: "ion",
        summary: "regalloc2's Ion allocator, which splits live ranges where they do not fit whole",
        solve: None,
    },
    Builtin {
        name: "best-fit",
        summary: "Tuples first, then each other value in program order, in the tightest gap that holds it",
        solve: Some(best_fit::solve),
    },
    Builtin {
        name: "first-fit",
        summary: "Widest and longest-lived first, each in the lowest registers that are free",
        solve: Some(first_fit::solve),
    },
    Builtin {
        name: "linear-scan",
        summary: "One pass in program order that never uses the holes in a live range, as a baseline",
        solve: Some(linear_scan::solve),
    },
];

/// Gives the first register of each web. Its answers are not trusted.
#[derive(Clone)]
pub struct Custom(pub Arc<Solver>);

type Solver = dyn Fn(&CustomProblem) -> Vec<u32> + Send + Sync;

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Custom")
    }
}

impl Policy {
    pub const ION: Self = Self::Builtin(&BUILTIN_POLICIES[0]);
    pub const BEST_FIT: Self = Self::Builtin(&BUILTIN_POLICIES[1]);

    /// The built-in policy with this name. `windows` is another name for `ion`.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "windows" => Some(Self::ION),
            _ => BUILTIN_POLICIES.iter().find(|builtin| builtin.name == name).map(Self::Builtin),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Builtin(builtin) => builtin.name,
            Self::Custom(_) => "custom",
        }
    }

    pub fn is_ion(&self) -> bool {
        matches!(self, Self::Builtin(Builtin { solve: None, .. }))
    }
}
