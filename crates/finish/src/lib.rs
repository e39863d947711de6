//! Adds waits, hazard padding and far branches to allocated GCN code.
//!
//! The steps, in the order in which they must run:
//!
//! 1. [`tidy_branches`]
//! 2. [`shorten()`]
//! 3. [`insert_waits`]
//! 4. [`pad_hazards`]
//! 5. [`relax_branches`], which gives the [`Listing`](wavelift_isa::Listing)
//! 6. [`count_registers`]

mod code;
mod hazards;
mod relax;
mod shorten;
mod tidy;
mod usage;
mod waits;

pub use code::{Code, Machine};
pub use hazards::pad_hazards;
pub use relax::relax_branches;
pub use shorten::shorten;
pub use tidy::tidy_branches;
pub use usage::{RegisterUse, count_registers};
pub use waits::insert_waits;
