//! Takes machine IR to finished instructions: every pass after selection but register allocation. Each file's header
//! says what its pass assumes and ensures, and the driver in `wavelift-codegen` has their order.
//!
//! [`emit()`] is the border. The passes before it work on machine IR, and those after it on [`Code`].

mod clauses;
mod code;
mod combine_waits;
mod delays;
mod dual_issue;
mod emit;
mod frame;
mod hazards;
mod inactive_lanes;
mod inst_index;
mod linearise;
mod prologue;
mod reg_set;
mod relax;
mod release;
mod schedule;
mod shifts;
mod spill_descriptor;
mod text;
mod tidy;
mod usage;
mod verify;
mod waits;

pub use clauses::form_clauses;
pub use code::{Code, Machine};
pub use combine_waits::combine_waits;
pub use delays::insert_delays;
pub use dual_issue::{PAIRING_DISTANCE, pair_instructions};
pub use emit::{AssemblyError, EmitError, Emitted, Setting, emit};
pub use frame::{Frame, saved_sgprs};
pub use hazards::pad_hazards;
pub use inactive_lanes::protect_inactive_lanes;
pub use linearise::linearise;
pub use prologue::Prologue;
pub use relax::relax_branches;
pub use release::release_vgprs;
pub use schedule::{Room, Schedule, schedule};
pub use shifts::move_shift_amounts;
pub use spill_descriptor::SpillDescriptor;
pub use text::{ReadListing, display_listing, parse_listing};
pub use tidy::tidy_branches;
pub use usage::{RegisterUse, count_assembly_registers, count_registers};
pub use verify::{Fault, verify_code, verify_listing};
pub use waits::insert_waits;
