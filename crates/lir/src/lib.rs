//! The low IR: SSA in which every value is one dword or one boolean.
//!
//! An operation on 64 bits takes and gives pairs of values, low word first. Floats are plain bits. Constants are
//! values that belong to no block. Each value carries what is known of its bits and how it varies between lanes.

mod access;
mod address;
mod arithmetic;
mod assembly;
mod block;
mod builder;
mod call;
mod data;
mod dot;
mod entities;
mod evaluate;
mod facts;
mod fold;
mod fold_constant;
mod function;
mod indexing;
mod infer;
mod join;
mod matrix;
mod no_wrap;
mod op;
mod refold;
mod scalar_floats;
mod shorthands;
mod signature;
mod text;
mod verify;
mod wave_path;

pub use access::{Access, BufferKind, Space, Stability, pair_stride};
pub use arithmetic::{FixedPoint, Overflowing};
pub use assembly::{Assembly, Statement, StatementId, WIDEST_OPERAND};
pub use block::{BlockData, Edge, Terminator};
pub use builder::Builder;
pub use call::{Call, CallArgs};
pub use data::{Def, InstData, ObjectData, ValueData};
pub use dot::Dot;
pub use entities::{Inst, Object, Pair, Value, Words};
pub use facts::{Facts, Variance};
pub use function::{Function, Homes, PlaceInObject};
pub use join::Join;
pub use matrix::Product;
pub use op::{CACHE_CONTROL_SCOPES, NoWrap, Op, Relation, Sign, Wave};
pub use refold::Args;
pub use scalar_floats::scalar_twin;
pub use signature::{FULL_DPP_MASK, MOST_DWORDS};
pub use text::parse;
pub use verify::{Scope, Stage, verify};
pub use wave_path::{WaveObserver, follow_wave};
pub use wavelift_cfg::Block;
