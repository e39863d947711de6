//! Float arithmetic, memory accesses and loops over lanes, written with the operations that the hardware has.
//!
//! These build on the low IR's builder, and know nothing of the input's instructions or types.

pub mod float;
pub mod memory;
pub mod wave;
