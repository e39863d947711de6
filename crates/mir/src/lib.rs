//! Machine IR: GCN instructions over virtual registers, in SSA form with block parameters.
//!
//! A virtual register ([`VReg`]) has a class and a width, and is defined as a whole. Each of its dwords is a [`Var`].
//! Liveness is kept by dword, so the part of a tuple that is no longer needed takes no register. An operand ([`Arg`])
//! lists the dwords that must lie side by side: a whole register, a part of one, or parts of several.
//!
//! Blocks are numbered in layout order. A loop is a run of blocks that ends in its only back edge, and every other edge
//! leads forward. The verifier's header has the invariants of each [`Stage`].

mod flags;
mod function;
mod inst;
mod operand;
mod register;
mod text;
mod verify;

pub use flags::LiveFlags;
pub use function::{BlockData, Condition, Constraint, FixedRegisters, Function, Loop, Preload, Terminator};
pub use inst::{Inst, Op};
pub use operand::Arg;
pub use register::{Class, File, VReg, Var};
pub use text::{INPUTS, parse};
pub use verify::{Scope, Stage, verify};
pub use wavelift_cfg::Block;
