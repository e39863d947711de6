//! Machine IR: GCN instructions over virtual registers, in SSA form with block parameters.
//!
//! A virtual register ([`VReg`]) has a class and a width, and is defined as a whole. Each of its dwords is a [`Var`].
//! Liveness is kept by dword, so the part of a tuple that is no longer needed takes no register. An operand ([`Arg`])
//! lists the dwords that must lie side by side: a whole register, a part of one, or parts of several.
//!
//! Blocks are numbered in layout order. A loop is a run of blocks that ends in its only back edge, and every other edge
//! leads forward. Each [`Stage`] lists its invariants, and `docs/lir-and-mir.md` describes the text form.

mod assembly;
mod block;
mod constraint;
mod fixed;
mod flags;
mod function;
mod inputs;
mod inst;
mod loops;
mod masks;
mod operand;
mod register;
mod text;
mod tuples;
mod verify;
mod vregs;

pub use assembly::{Assembly, TextId};
pub use block::{BlockData, Condition, Terminator};
pub use constraint::Constraint;
pub use fixed::FixedRegisters;
pub use flags::LiveFlags;
pub use function::{Function, Preload};
pub use inst::{Inst, Op, suits_dpp};
pub use loops::Loop;
pub use masks::MaskOps;
pub use operand::Arg;
pub use register::{Class, File, VReg, Var};
pub use text::{INPUTS, op_name, parse};
pub use verify::{Scope, Stage, verify};
pub use wavelift_cfg::Block;
