//! A module in memory.

use std::collections::HashMap;
use std::fmt;

use wavelift_ir as ir;

use crate::build::{BuildError, Builder, Type};
use crate::{Compilation, Error, Options, Source, link};

/// Kernels, and the functions and variables that they use. It is always valid, and displays as LLVM IR text.
///
/// Parsed and built code mix: a built kernel can [call](Builder::call) a function that came from text.
#[derive(Clone, Default)]
pub struct Module {
    pub(crate) ir: ir::Module,
    pub(crate) symbols: Symbols,
}

/// Every name that is taken, with its function if it names one.
pub(crate) type Symbols = HashMap<String, Option<ir::Func>>;

impl Module {
    /// An empty module. It names no processor, so [`Options::processor`] must.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads and checks LLVM IR text.
    pub fn parse(source: impl AsRef<[u8]>) -> Result<Self, Error> {
        let ir = ir::parse_listing_refusals(source).map_err(|rejection| Options::default().parse_error(&rejection))?;
        Ok(Self::of(ir))
    }

    /// Links LLVM IR modules, as [`compile_linked`](crate::compile_linked) does.
    ///
    /// The result has only what the sources' kernels and shaders reach, and the functions in `keep` with what those
    /// reach. So name there each function that a built kernel will [call](Builder::call).
    pub fn link(sources: &[Source], keep: &[&str]) -> Result<Self, Error> {
        link::link(sources, keep, |rejection| Options::default().parse_error(rejection)).map(Self::of)
    }

    fn of(ir: ir::Module) -> Self {
        let functions = ir.functions.iter().map(|(func, function)| (function.name.clone(), Some(func)));
        let others = ir.globals.values().map(|global| &global.name).chain(ir.aliases.iter().map(|alias| &alias.name));
        Self { symbols: functions.chain(others.map(|name| (name.clone(), None))).collect(), ir }
    }

    /// Starts a kernel. It becomes part of the module on [`Builder::finish`].
    pub fn build_kernel(&mut self, name: &str) -> Result<Builder<'_>, BuildError> {
        let function = ir::Function::new(name, ir::CallingConvention::Kernel, Vec::new(), ir::Type::VOID);
        Builder::new(self, function)
    }

    /// Starts a function for later kernels and functions to [call](Builder::call).
    pub fn build_function(&mut self, name: &str, result: Option<Type>) -> Result<Builder<'_>, BuildError> {
        let result = result.map_or(Ok(ir::Type::VOID), |ty| ty.lower(&mut self.ir.types))?;
        let mut function = ir::Function::new(name, ir::CallingConvention::Callable, Vec::new(), result);
        function.linkage = ir::Linkage::Internal;
        Builder::new(self, function)
    }

    /// Compiles every kernel and shader, as [`compile`](crate::compile()) does for text.
    pub fn compile(&self, options: &Options) -> Result<Compilation, Error> {
        link::compile_module(&self.ir, options)
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.ir.fmt(f)
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let functions: Vec<_> = self.ir.functions.values().map(|function| &function.name).collect();
        f.debug_struct("Module").field("functions", &functions).finish_non_exhaustive()
    }
}
