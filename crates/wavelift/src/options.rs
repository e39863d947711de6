//! The choices of one compilation.

use std::num::NonZeroUsize;

/// What to make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Text in the syntax of LLVM's assembler.
    Assembly,
    /// A relocatable ELF file, for a linker.
    Object,
    /// A loadable ELF file, for a runtime.
    #[default]
    CodeObject,
}

/// Whose rules decide implicit arguments and register budgets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Abi {
    /// Those of LLVM 22.
    #[default]
    Llvm22,
    /// Those of LLVM between 2013 and 2020.
    Classic,
}

/// Start from [`Options::default`], which makes a code object for the target that the module names.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What to make.
    pub format: Format,
    /// A name such as `gfx900`, an alias such as `fiji`, or a target id such as `gfx906:xnack-`.
    /// The default is the module's `target-cpu`.
    pub processor: Option<String>,
    /// The default is the module's triple, or else `amdgcn-amd-amdhsa`.
    pub triple: Option<String>,
    /// Target features, such as `+xnack,-trap-handler`.
    pub features: String,
    /// From 2 to 6. The default is the module's flag, or else 6.
    pub code_object_version: Option<u32>,
    /// Whose rules decide implicit arguments and register budgets.
    pub abi: Abi,
    /// The name of a register allocation policy.
    pub regalloc: Option<String>,
    /// The most threads to compile functions on. The default is one for each processor core.
    /// The output does not depend on it.
    pub threads: Option<NonZeroUsize>,
    /// Whether to check the result of each pass, register allocation included.
    pub verify: bool,
    /// The passes whose results are to be kept as text in [`Compilation::dumps`](crate::Compilation::dumps).
    pub dump_after: Vec<String>,
    /// The name that errors and warnings give to the source.
    pub file_name: Option<String>,
}
