//! SSA form with LLVM's text syntax.
//!
//! A [`Module`] owns interned [`Types`] and [`Constants`], [`GlobalVariable`]s and [`Function`]s. A function is a
//! table of blocks; a block has parameters (LLVM's phis), instructions and a [`Terminator`]. Nothing changes a module
//! once it is verified, so threads can share it.
//!
//! A module comes from [`parse`], from [`link`], or from a [`Builder`] followed by [`verify`]. Its `Display` is LLVM's
//! text.

mod body;
mod builder;
mod constant;
mod error;
mod files;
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
mod types;
mod verify;

pub use builder::Builder;
pub use constant::{Const, ConstKind, Constants};
pub use error::{Error, ErrorKind, Position, Warning};
pub use files::{File, Files};
pub use function::{
    Block, CallingConvention, Function, Inlining, Inst, KernelArgInfo, KernelMetadata, List, Param, ParamFlags,
    Pointee, PointeeKind, Signature, Value, ValueDef, ValueRange,
};
pub use hints::{AliasScopes, Unroll};
pub use instruction::{
    Atomic, AtomicOp, BinaryOp, Case, CastOp, Flags, FloatPredicate, Instruction, IntPredicate, Op, Operand, Ordering,
    Scope, SyncScope, Target, Terminator, UNDEFINED_LANE,
};
pub use intrinsic::{Class, Family, Intrinsic, IntrinsicSignature, MatrixIntrinsic, Rounding, Slot};
pub use module::{
    Alias, AssemblyId, Func, Global, GlobalVariable, InlineAssembly, Linkage, Module, ModuleAssembly, SignatureId,
    Visibility,
};
pub use parse::{Index, Input, Rejection, decode, link, parse, parse_listing_refusals};
pub use promote::promote_variables;
pub use types::{AddressSpace, Align, Type, TypeKind, Types};
pub use verify::verify;
