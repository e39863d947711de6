//! The assembler and the disassembler, without LLVM.

mod errors;
mod inline;
mod objects;
mod rows;
#[path = "../../../isa/tests/samples/mod.rs"]
mod samples;
#[path = "../shared/mod.rs"]
mod shared;
