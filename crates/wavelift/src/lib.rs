//! A code generator for AMD GPUs (GCN, CDNA and RDNA) that needs neither LLVM nor a linker.
//!
//! A [`Module`] is [built](build) by calls or [parsed](Module::parse) from LLVM IR text. It compiles to assembly, an ELF
//! object or a loadable HSA code object, in memory and with each [`Kernel`]'s argument layout and resource use.
//! [`compile()`] goes from text to bytes in one step, and [`compile_linked`] does so for several texts.
//! [`assemble()`] takes assembly instead. With the feature `emulator`, which is on by default, `run` executes a
//! code object without a GPU. Nothing has run on a real one.
//!
//! ```
//! use wavelift::build::{AddressSpace, Axis, IntPredicate, Type};
//!
//! // y[i] = a * x[i] + y[i] for each i below n.
//! let mut module = wavelift::Module::new();
//! let mut b = module.build_kernel("saxpy")?;
//! let buffer = Type::pointer(AddressSpace::Global);
//! let a = b.param("a", Type::F32)?;
//! let x = b.param("x", buffer)?;
//! let y = b.param("y", buffer)?;
//! let n = b.param("n", Type::I32)?;
//! let i = b.global_id(Axis::X)?;
//! let update = b.block();
//! let done = b.block();
//! let inside = b.icmp(IntPredicate::Ult, i, n)?;
//! b.branch(inside, update, &[], done, &[])?;
//! b.switch_to(update)?;
//! let x_at = b.offset(Type::F32, x, i)?;
//! let y_at = b.offset(Type::F32, y, i)?;
//! let factors = [a, b.load(Type::F32, x_at)?, b.load(Type::F32, y_at)?];
//! let [result] = b.intrinsic("llvm.fma", &factors, [Type::F32])?;
//! b.store(y_at, result)?;
//! b.jump(done, &[])?;
//! b.switch_to(done)?;
//! b.ret(None)?;
//! b.finish()?;
//!
//! let mut options = wavelift::Options::default();
//! options.processor = Some("gfx900".into());
//! let compiled = module.compile(&options)?;
//! assert_eq!(compiled.kernels[0].parameters[2].offset, 16);
//!
//! # #[cfg(feature = "emulator")] {
//! use wavelift::Argument::{Buffer, Value};
//! let a = 2.5f32.to_le_bytes();
//! let n = 2u32.to_le_bytes();
//! let mut x = [2.0, 4.0].map(f32::to_le_bytes).concat();
//! let mut y = [1.0, 1.0].map(f32::to_le_bytes).concat();
//! wavelift::run(&compiled.bytes, &Default::default(), &mut [Value(&a), Buffer(&mut x), Buffer(&mut y), Value(&n)])?;
//! assert_eq!(y, [6.0, 11.0].map(f32::to_le_bytes).concat());
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate has no global state and leaves no threads behind. Its types are `Send` and `Sync`, and the same module and
//! options give the same bytes every time.
//!
//! A program that uses these items keeps working with later releases. The generated code and the words of messages
//! can change, and passes can be added.

#![warn(missing_docs, missing_debug_implementations)]

mod assemble;
pub mod build;
mod compilation;
mod compile;
mod diagnostic;
mod disagreement;
mod errors;
mod kernel;
mod link;
mod module;
mod options;
mod plan;
pub mod policy;
pub mod report;
#[cfg(feature = "emulator")]
mod run;
mod source;
#[cfg(feature = "emulator")]
pub mod sweep;
mod warnings;

pub use assemble::assemble;
pub use compilation::{Compilation, Dump, PassTime, SourceLine};
pub use compile::{compile, processors};
pub use diagnostic::{Diagnostic, Error, ErrorKind, Location};
pub use kernel::{Kernel, Parameter, ParameterKind, Resources};
pub use link::compile_linked;
pub use module::Module;
pub use options::{Abi, Format, FpContract, Inline, OptLevel, Options, Rematerialisation, Schedule, Spill};
#[cfg(feature = "emulator")]
pub use run::{Argument, FaultSite, Launch, RunError, RunErrorKind, RunStats, run};
pub use source::Source;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

#[cfg(all(doctest, feature = "emulator"))]
#[doc = include_str!("../../../README.md")]
struct Readme;
