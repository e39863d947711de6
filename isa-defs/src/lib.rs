//! Tables of GCN instructions, formats, processors and hazards.
//!
//! Everything here is constant data. An [`Opcode`] names a [`Row`], which drives encoding, decoding, printing,
//! parsing and checking; a [`Processor`] says which rows and [`Feature`]s exist.

mod behaviour;
mod constant;
mod conversion;
mod format;
mod hardware_register;
mod hazard;
mod immediate;
mod layout;
mod matrix;
mod opcode;
mod operand;
mod processor;
mod register;
mod row;
mod table;
mod timing;
mod waitcnt;

pub use behaviour::{Access, Atomic, Condition, Cost, Flow, Implicit, Memory, Part};
pub use constant::{Constant, FIRST_FLOAT_CODE, INLINE_INTEGERS, LITERAL_CODE};
pub use conversion::Conversion;
pub use format::Format;
pub use hardware_register::{HardwareField, HardwareRegister};
pub use hazard::{
    Authority, Cause, HAZARD_ACROSS_AGPR_COPY, HAZARD_ACROSS_F64_MATRIX, HAZARDS, Hazard, HazardId, HazardSet, Need,
};
pub use immediate::{INDEXED_OPERANDS, Message, Swizzle};
pub use layout::{DPP_CODE, Dwords, Layout, NO_BASE_CODE, SCALED_MFMA_SIGNATURE, SDWA_CODE, Slot, Slots};
pub use matrix::hazard::{LONGEST_MATRIX_HAZARD, MATRIX_HAZARDS, MatrixHazard, MatrixNeed};
pub use matrix::layout::Place;
pub use matrix::{Element, Factor, Matrix, MatrixKind, Pipeline};
pub use operand::{Class, Field, MAX_OPERANDS, OperandInfo, Type};
pub use processor::{Feature, Generation, PROCESSORS, Processor};
pub use register::{Reg, RegRange, UnknownRegister};
pub use row::Row;
pub use table::Opcode;
pub use timing::ComputeUnit;
pub use waitcnt::{WaitFields, Waitcnt};
