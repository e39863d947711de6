//! Adds waits, hazard padding and far branches to allocated GCN code.
//!
//! The steps, in the order in which they must run:
//!
//! 1. [`tidy_branches`]
//! 2. [`shorten()`]
//! 3. [`move_shift_amounts`]
//! 4. [`insert_waits`]
//! 5. [`pad_hazards`]
//! 6. [`relax_branches`], which gives the [`Listing`](wavelift_isa::Listing)
//! 7. [`count_registers`]

mod code;
mod hazards;
mod relax;
mod shifts;
mod shorten;
mod tidy;
mod usage;
mod waits;

pub use code::{Code, Machine};
pub use hazards::pad_hazards;
pub use relax::relax_branches;
pub use shifts::move_shift_amounts;
pub use shorten::shorten;
pub use tidy::tidy_branches;
pub use usage::{RegisterUse, count_registers};
pub use waits::insert_waits;
