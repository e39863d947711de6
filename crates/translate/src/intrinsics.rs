//! Calls of intrinsics. Each [`wavelift_ir::Family`] has the file of its name, whose `translate` takes a [`Call`].
//!
//! A new intrinsic is a row under its family in the IR's table, and an arm in that file.

mod buffer;
mod call;
mod clock;
mod control;
mod conversion;
mod dispatch;
mod dot;
mod float;
mod float_environment;
mod hint;
mod instruction;
mod integer;
mod launch;
mod lds;
mod masked;
mod matrix;
mod reduction;
mod synchronisation;
mod transfer;
mod vector;
mod wave;
mod wave_reduction;
mod wmma;

pub use call::Call;
pub use dispatch::translate_intrinsic;
