//! What the command, the C library and the Python package share: the flags that make [`wavelift::Options`], and the
//! rendering of diagnostics. For the two that run inside another program, [`embedded`] also keeps panics in.

pub mod embedded;
mod flags;
mod snippet;

pub use flags::{AllocationFlags, CodeFlags, Emit, SpillName};
pub use snippet::annotated;
