//! Register allocation for GCN, with its checker.
//!
//! One call of [`allocate()`] allocates one register file. AGPRs and VGPRs go first, on the graph that a single lane
//! follows, and SGPRs later, on the graph that the wave follows; each is then an ordinary scalar problem. The allocator
//! works on SSA form, and keeps spilling apart from assignment. Start reading at `allocate.rs`, which lists the steps.
//!
//! The words used throughout:
//! - a *variable* is one dword of a virtual register;
//! - a *slot* is one dword of the spill area;
//! - a *web* is a set of coalesced variables, whose registers are fixed relative to each other;
//! - *pressure* is the number of variables that are live at a point.

mod accumulators;
mod agpr_copies;
mod allocate;
mod assignment;
mod check;
mod coalesce;
mod error;
mod fixed;
mod frequency;
mod hooks;
mod index;
mod insertions;
mod ion;
mod lane_reads;
mod liveness;
mod lower;
mod mover;
mod occupancy;
mod overflow;
mod parallel_move;
mod points;
mod policy;
mod pressure;
mod problem;
pub mod record;
mod recorder;
mod request;
mod rewrite;
mod scratch;
mod slots;
mod spill;
mod split;
mod substitution;
mod transfers;
mod vcc;
mod view;
mod webs;

pub use wavelift_mir::{File, Var};

pub use crate::accumulators::{AccumulatorRoom, Accumulators, place_accumulators};
pub use crate::allocate::{Outcome, allocate};
pub use crate::error::Error;
pub use crate::hooks::{Spiller, Split, Splitter};
pub use crate::index::WebId;
pub use crate::overflow::{Overflow, OverflowSgprs};
pub use crate::policy::{BUILTIN_POLICIES, Builtin, Custom, CustomProblem, Policy};
pub use crate::pressure::Pressure;
pub use crate::problem::Problem;
pub use crate::record::Origin;
pub use crate::request::{Request, SpillHeuristic, Strategy};
pub use crate::scratch::{Direction, Scratch};
pub use crate::vcc::assign_vcc;
pub use crate::view::{InstId, View};
