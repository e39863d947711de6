//! Float arithmetic and memory accesses, written with the operations that the hardware has.
//!
//! These build on the low IR's builder, and know nothing of the input's instructions.

mod atomic;
mod bfloat;
mod buffer;
mod convert;
mod copy;
mod elementary;
mod float;
mod math;
mod memory;
mod rounding;

pub use atomic::{Synchronisation, Update};
pub use buffer::{BufferPlace, make_resource};
pub use elementary::Base;
pub use float::{Accuracy, Float, FloatOp, Floats};
pub use memory::{Memory, Pointer};

pub use wavelift_lir::{FixedPoint, Overflowing, Words};
