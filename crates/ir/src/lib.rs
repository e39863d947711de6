//! SSA form with LLVM's text syntax.
//!
//! A [`Module`] owns interned [`Types`] and [`Constants`], [`GlobalVariable`]s and [`Function`]s. A function is a
//! table of blocks; a block has parameters (LLVM's phis), instructions and a [`Terminator`]. Nothing changes a module
//! once it is verified, so threads can share it.
//!
//! A module comes from [`parse`], from [`link`], or from a [`Builder`] followed by [`verify`]. Its `Display` is LLVM's
//! text.

mod address_space;
mod align;
mod atomic;
mod body;
mod builder;
mod constant;
mod error;
mod files;
mod flags;
mod function;
mod hints;
mod instruction;
mod intrinsic;
mod keyword;
mod layout;
pub mod limits;
mod module;
mod parse;
mod print;
mod promote;
mod terminator;
mod types;
mod verify;

pub use address_space::AddressSpace;
pub use align::Align;
pub use atomic::{Atomic, AtomicOp, Ordering, Scope, SyncScope};
pub use builder::Builder;
pub use constant::{Const, ConstKind, Constants};
pub use error::{Error, ErrorKind, Position, Warning};
pub use files::{File, Files};
pub use flags::Flags;
pub use function::{
    Block, CallingConvention, Function, Inlining, Inst, KernelArgInfo, KernelMetadata, List, Param, ParamFlags,
    Pointee, PointeeKind, Signature, Value, ValueDef, ValueRange,
};
pub use hints::{AliasScopes, Unroll};
pub use instruction::{BinaryOp, CastOp, FloatPredicate, Instruction, IntPredicate, Op, Operand, UNDEFINED_LANE};
pub use intrinsic::{Class, Family, Intrinsic, IntrinsicSignature, MatrixIntrinsic, Rounding, Slot};
pub use module::{
    Alias, AssemblyId, Func, Global, GlobalVariable, InlineAssembly, Linkage, Module, ModuleAssembly, SignatureId,
    Visibility,
};
pub use parse::{Index, Input, Rejection, decode, link, parse, parse_listing_refusals};
pub use promote::promote_variables;
pub use terminator::{Case, Target, Terminator};
pub use types::{Type, TypeKind, Types};
pub use verify::verify;
