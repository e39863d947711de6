//! The passes over the low IR. The `pipeline` module gives their order.

pub mod addressing;
pub mod dead_code;
pub mod lane_reads;
pub mod loops;
pub mod merge;
pub mod place;
pub mod promote;
pub mod recompute;
pub mod simplify;
pub mod stability;
pub mod structure;
pub mod tidy;
pub mod uniformity;
pub mod waterfall;
pub mod whole_wave;
