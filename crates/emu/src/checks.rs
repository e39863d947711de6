//! The rules about the order and spacing of instructions, which hardware relies on but does not enforce.

mod alu_hazards;
mod calls;
mod clause;
mod hazards;
mod history;
mod matrix_hazards;
mod reg_set;
mod register_bounds;
mod replay;
mod waits;

pub(crate) use calls::Calls;
pub(crate) use clause::Clause;
pub(crate) use hazards::{HazardRoles, Hazards};
pub(crate) use history::History;
pub(crate) use matrix_hazards::MatrixHazards;
pub(crate) use reg_set::RegSet;
pub(crate) use register_bounds::RegisterBounds;
pub(crate) use replay::check_replay;
pub(crate) use waits::{Counts, Request, RequestKind, Waits};
