//! Tables of GCN and RDNA instructions, formats, processors and hazards.
//!
//! Everything here is constant data. An [`Opcode`] names a [`Row`], which drives encoding, decoding, printing,
//! parsing and checking; a [`Processor`] says which rows and [`Feature`]s exist.

mod alu_hazard;
mod alu_wait;
mod behaviour;
mod buffer_format;
mod cache;
mod constant;
mod conversion;
mod counter;
mod dual;
mod feature;
mod format;
mod hardware_register;
mod hazard;
mod immediate;
mod layout;
mod matrix;
mod mnemonic;
mod opcode;
mod operand;
mod processor;
mod register;
mod row;
mod table;
mod timing;
mod waitcnt;
mod wave_size;
mod wmma;

pub use alu_hazard::{
    Exposure, FORWARDING_HAZARD, ForwardingHazard, Presence, Remedy, ScalarHazard, VECTOR_HAZARDS, VectorHazard,
    VectorPair,
};
pub use alu_wait::{AluCounter, AluDelay, AluDependency};
pub use behaviour::{Access, Atomic, Condition, Cost, Flow, Implicit, Memory, Part};
pub use buffer_format::BufferFormat;
pub use cache::{CacheScope, TemporalHint};
pub use constant::{Constant, FIRST_FLOAT_CODE, INLINE_INTEGERS, LITERAL_CODE, ZERO_CODE};
pub use conversion::Conversion;
pub use counter::{Counter, CounterInfo, Event, WaitForm, Waits};
pub use dual::DualOperation;
pub use feature::Feature;
pub use format::Format;
pub use hardware_register::{HardwareField, HardwareRegister};
pub use hazard::{
    Authority, Cause, HAZARD_ACROSS_AGPR_COPY, HAZARD_ACROSS_F64_MATRIX, HAZARDS, Hazard, HazardId, HazardSet, Need,
};
pub use immediate::{INDEXED_OPERANDS, Message, Swizzle};
pub use layout::{
    DPP_CODE, DPP8_CODES, Dwords, Layout, NO_BASE_CODE, SCALED_MFMA_SIGNATURE, SDWA_CODE, Slot, Slots, UNTYPED_FORMAT,
};
pub use matrix::hazard::{LONGEST_MATRIX_HAZARD, MATRIX_HAZARDS, MatrixHazard, MatrixNeed};
pub use matrix::layout::Place;
pub use matrix::{Element, Factor, Matrix, MatrixKind, Pipeline};
pub use operand::{Class, Field, MAX_OPERANDS, OperandInfo, Type};
pub use processor::{Generation, PROCESSORS, Processor};
pub use register::{Reg, RegRange, UnknownRegister};
pub use row::Row;
pub use table::Opcode;
pub use timing::ComputeUnit;
pub use waitcnt::{WaitFields, Waitcnt};
pub use wave_size::WaveSize;
pub use wmma::Wmma;
