//! Differential testing of the compiler.
//!
//! A seed gives a [`Plan`], a tree of statements. Any such tree lowers to a [`Program`] with exactly one right result,
//! so a failing plan can be [`shrink`]ed by cutting the tree. [`check`] compiles a program, runs it on the emulator and
//! compares what it wrote with what [`interpret`] says.

mod check;
mod hardware;
mod interpret;
mod knobs;
mod lower;
mod plan;
mod report;
mod shrink;

pub use check::{Compiler, Failure, Stage, check, check_text};
pub use interpret::{Grid, interpret};
pub use knobs::Knobs;
pub use lower::Program;
pub use plan::{Feature, PROCESSORS, Plan};
pub use report::write_reproduction;
pub use shrink::shrink;
