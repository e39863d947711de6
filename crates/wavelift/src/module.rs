//! A module in memory.

use std::collections::HashMap;
use std::fmt;

use wavelift_ir as ir;

use crate::build::{BuildError, Builder, Type};
use crate::{Compilation, Error, Options};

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
        let functions = ir.functions.iter().map(|(func, function)| (function.name.clone(), Some(func)));
        let others = ir.globals.values().map(|global| &global.name).chain(ir.aliases.iter().map(|alias| &alias.name));
        Ok(Self { symbols: functions.chain(others.map(|name| (name.clone(), None))).collect(), ir })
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
        options.compile(&self.ir, None)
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
