//! Builds a vector instruction from the values that it reads.
//!
//! Sign changes and the choice of bytes and halves fold into modifiers. A source that the instruction still cannot
//! encode is copied to a VGPR.

mod build;
mod constant_bus;
mod halves;
mod packed;
mod sdwa;
mod source;

pub use build::{build, emit, needs_no_copy};
pub use constant_bus::ConstantBus;
