//! Tables of GCN instructions, formats, processors and hazards.
//!
//! Everything here is constant data. An [`Opcode`] names a [`Row`], which drives encoding, decoding, printing,
//! parsing and checking; a [`Processor`] says which rows and [`Feature`]s exist.

mod behaviour;
mod constant;
mod format;
mod hardware_register;
mod hazard;
mod layout;
mod opcode;
mod operand;
mod processor;
mod register;
mod row;
mod table;
mod timing;
mod waitcnt;

pub use behaviour::{Access, Atomic, Condition, Cost, Flow, Implicit, Memory, Part};
pub use constant::{Constant, FIRST_FLOAT_CODE, LITERAL_CODE};
pub use format::Format;
pub use hardware_register::{HardwareField, HardwareRegister};
pub use hazard::{Cause, HAZARD_ACROSS_AGPR_COPY, HAZARDS, Hazard, HazardId, HazardSet, MAX_NOP_WAIT_STATES, Need};
pub use layout::{DPP_CODE, Dwords, Layout, NO_BASE_CODE, SDWA_CODE, Slot, Slots};
pub use operand::{Class, Field, MAX_OPERANDS, OperandInfo, Type};
pub use processor::{Feature, Generation, PROCESSORS, Processor};
pub use register::{Reg, RegRange, UnknownRegister};
pub use row::Row;
pub use table::Opcode;
pub use timing::ComputeUnit;
pub use waitcnt::{WaitFields, Waitcnt};
