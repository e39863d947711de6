//! The driver: takes each function of a module through the passes, and gathers the results.
//!
//! `passes.rs` is the list of passes, and `pipeline.rs` runs it on one function. The passes themselves are in the
//! crates `translate`, `opt`, `select`, `regalloc` and `finish`.

mod accumulators;
mod allocate;
mod body;
mod callees;
mod entries;
mod error;
mod frame;
mod function;
mod job;
mod limits;
mod low_passes;
mod machine_passes;
mod module;
mod options;
mod passes;
mod pipeline;
mod program;
mod reach;
mod report;
mod shortage;
mod text;

pub use wavelift_finish::Schedule;
pub use wavelift_regalloc as regalloc;
pub use wavelift_translate::{FpContract, Inline, OptLevel};

pub use crate::entries::live_entries;
pub use crate::error::{Error, ErrorKind};
pub use crate::function::Input;
pub use crate::limits::{Limits, Rule, WaveCap};
pub use crate::module::{Output, compile};
pub use crate::options::Options;
pub use crate::passes::Pass;
pub use crate::pipeline::Plan;
pub use crate::reach::{Reach, Reached};
pub use crate::report::{Allocation, Trace};
pub use crate::text::{Document, display_header};
