//! A code generator for AMD GCN GPUs: LLVM IR text in; assembly, an ELF object or a loadable code object out.

#![warn(missing_docs)]

mod compile;
mod diagnostic;
mod options;
#[cfg(feature = "emulator")]
mod run;

pub use compile::{Compilation, Dump, PassTime, compile};
pub use diagnostic::{Diagnostic, Error, ErrorKind, Location};
pub use options::{Abi, Format, Options};
#[cfg(feature = "emulator")]
pub use run::{Argument, Launch, RunError, RunErrorKind, RunStats, run};
