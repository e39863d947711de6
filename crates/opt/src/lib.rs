//! The passes over the low IR, one in each file. Each file's header says what its pass assumes and ensures, and the
//! driver in `wavelift-codegen` has their order.

mod addressing;
mod cfg_edits;
mod dead_code;
mod exit_test;
mod hoist;
mod lane_reads;
mod merge;
mod place;
mod promote;
mod recompute;
mod simplify;
mod stability;
mod structure;
mod tidy;
mod uniformity;
mod variance;
mod waterfall;
mod whole_wave;

pub use addressing::choose_address_modes;
pub use dead_code::remove_dead_code;
pub use exit_test::test_stepped_counters;
pub use hoist::hoist_invariants;
pub use lane_reads::keep_read_lanes;
pub use merge::merge_accesses;
pub use place::{Footprint, place_objects};
pub use promote::promote_objects;
pub use recompute::recompute_addresses;
pub use simplify::simplify;
pub use stability::mark_unwritten_loads;
pub use structure::make_structured;
pub use tidy::tidy;
pub use uniformity::find_uniformity;
pub use waterfall::add_waterfall_loops;
pub use whole_wave::{OutOfReach, expand_whole_wave};
