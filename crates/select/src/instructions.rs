//! One file for each family of operations. `dispatch` says which family selects an operation.

mod address;
mod assembly;
pub mod boolean;
mod cache;
pub mod call;
mod convert;
pub mod dispatch;
mod effect;
mod indexing;
mod input;
mod integer_opcodes;
mod machine;
mod matrix;
mod memory;
mod permute;
mod scalar;
mod scalar_float;
mod three_operand;
mod vector;
mod vector64;
mod wave;
mod wmma;
