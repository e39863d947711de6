//! Machine IR: GCN instructions over virtual registers, in SSA form with block parameters.
//!
//! Every [`Var`] is one dword, and an operand lists the dwords that must be adjacent. Blocks are numbered in layout
//! order: a loop is a run of blocks that ends in its only back edge, and every other edge leads forward. Only a
//! [`Terminator::Jump`] or [`Terminator::Exit`] passes arguments.

mod flags;
mod function;
mod inst;
mod print;

pub use flags::LiveFlags;
pub use function::{Block, BlockData, Condition, Function, Loop, Terminator};
pub use inst::{Arg, File, Inst, Op, Region, Var};
