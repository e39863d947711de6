//! The ways to give each web its registers.

mod best_fit;
mod custom;
mod first_fit;
mod linear_scan;
mod windows;

use std::fmt;
use std::sync::Arc;

use wavelift_mir::{File, Function};

use crate::liveness::Liveness;
use crate::webs::Webs;
use crate::{Error, Problem, Request};

#[derive(Clone, Debug)]
pub enum Policy {
    Builtin(&'static Builtin),
    Custom(Custom),
}

#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub summary: &'static str,
    solve: fn(&Problem) -> Result<Vec<u32>, Error>,
}

/// The first is the default.
pub static BUILTIN_POLICIES: [Builtin; 4] = [
    Builtin {
        name: "windows",
        summary: "regalloc2's Ion allocator, one window of the register file at a time",
        solve: windows::solve,
    },
    Builtin {
        name: "best-fit",
        summary: "Tuples first, then each other value in program order, in the tightest gap that holds it",
        solve: |problem| Ok(best_fit::solve(problem)),
    },
    Builtin {
        name: "first-fit",
        summary: "Widest and longest-lived first, each in the lowest registers that are free",
        solve: |problem| Ok(first_fit::solve(problem)),
    },
    Builtin {
        name: "linear-scan",
        summary: "One pass in program order that never uses the holes in a life, as a baseline",
        solve: |problem| Ok(linear_scan::solve(problem)),
    },
];

/// Gives the first register of each web, from the problem and its file. Its answers are not trusted.
#[derive(Clone)]
pub struct Custom(pub Arc<Solver>);

type Solver = dyn Fn(&Problem, File) -> Vec<u32> + Send + Sync;

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Custom")
    }
}

impl Policy {
    /// The first register of each web. It may be beyond the budget, which the caller checks.
    pub(crate) fn solve(
        &self,
        function: &Function,
        liveness: &Liveness,
        webs: &Webs,
        request: &Request,
    ) -> Result<Vec<u32>, Error> {
        match self {
            Self::Builtin(builtin) => (builtin.solve)(&webs.problem),
            Self::Custom(Custom(solve)) => {
                let firsts = solve(&webs.problem, request.file);
                custom::Answer { function, liveness, webs, file: request.file, firsts: &firsts }.check()?;
                Ok(firsts)
            }
        }
    }
}
