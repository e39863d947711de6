//! Encodes, decodes, prints and parses GCN and RDNA instructions, all driven by the tables that it re-exports.
//!
//! [`Inst`] is one instruction with its registers assigned, and [`Listing`] a finished function.

mod alu_hazard;
mod check;
mod decode;
mod dpp;
mod dual;
mod encode;
mod halves;
mod hazard;
mod inst;
mod lanes;
mod listing;
mod matrix;
mod modifiers;
mod operand;
mod parse;
mod print;
mod shorten;
mod syntax;
mod waits;
mod wmma;

pub use alu_hazard::{ScalarSet, ScalarUse};
pub use check::Illegal;
pub use decode::DecodeError;
pub use dpp::{Dpp, Dpp8, DppControl};
pub use dual::Dual;
pub use hazard::HazardRoles;
pub use inst::Inst;
pub use lanes::reads_inactive_lanes;
pub use listing::{EncodeError, Encoded, Fixup, Listing, PlacedLabel, branch_distance};
pub use matrix::{MatrixAccess, MatrixWait};
pub use modifiers::{Form, Modifiers, Omod, Sdwa, Select, Unused};
pub use operand::{Label, Operand, Relocation, SymbolRef};
pub use parse::{ParseError, ParseErrorKind, Role, Scope, ScopeError, Term, is_name_character, is_register_name};
pub use print::Names;
pub use wavelift_isa_defs::*;
