//! Arithmetic and memory operations of any width, written with the operations that the hardware has.
//!
//! These are methods of the low IR's builder and know nothing of the input's instructions. An integer is its
//! [`Words`], low first. The bits of the last word above the integer's width are undefined, so an operation that
//! would read them extends first.

mod atomic;
mod bfloat;
mod bits;
mod buffer;
mod convert;
mod copy;
mod divide;
mod elementary;
mod fixed_point;
mod float;
mod integer;
mod lanes;
mod math;
mod memory;
mod rounding;

pub use atomic::{Synchronisation, Update};
pub use buffer::BufferPlace;
pub use elementary::Base;
pub use fixed_point::FixedPoint;
pub use float::{Accuracy, Float, FloatOp, Floats};
pub use integer::Overflowing;
pub use memory::{Memory, Pointer};

use crate::lir::Value;

pub type Words = smallvec::SmallVec<[Value; 4]>;
