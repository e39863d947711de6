//! Encodes, decodes and prints GCN instructions.

mod inst;
mod modifiers;
mod operand;

pub use inst::Inst;
pub use modifiers::{Dpp, DppControl, Form, Modifiers, Omod, Sdwa, Select, Unused};
pub use operand::{Label, Operand, Relocation, SymbolRef};
pub use wavelift_isa_defs::*;
