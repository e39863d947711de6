//! The input's instructions, except for calls and terminators. `dispatch` has an arm for each.

mod alloca;
mod atomic;
mod contract;
mod dispatch;
mod index_constant;
mod packed;
mod range;
mod reassociate;

pub use alloca::alloca;
pub use dispatch::{translate_dword_instruction, translate_instruction};
pub use range::apply_range;
