//! Arithmetic on integers of any width, as methods of the builder.
//!
//! An integer is its [`Words`](crate::Words), low first. The bits of the last word above the integer's width are
//! undefined, so an operation that would read them extends first.

mod bits;
mod divide;
mod fixed_point;
mod integer;
mod overflow;
mod pack;

pub use fixed_point::FixedPoint;
pub use overflow::Overflowing;
