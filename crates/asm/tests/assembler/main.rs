//! The assembler and the disassembler, without LLVM.

mod code;
mod errors;
mod objects;
mod rows;
#[path = "../../../isa/tests/samples/mod.rs"]
mod samples;
#[path = "../shared/mod.rs"]
mod shared;
