//! What the caller decides before a function is translated.

use wavelift_abi::{Convention, Interface, Target};
use wavelift_ir::Module;

use crate::call_graph::CallGraph;
use crate::symbols::Symbols;

/// What a function is compiled within.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub module: &'a Module,
    pub target: &'a Target,
    pub symbols: &'a Symbols,
    pub calls: &'a CallGraph,
    /// For each data object, the bytes that code may take for granted.
    pub constant_data: &'a [&'a [u8]],
    pub interface: &'a Interface,
    pub fp_contract: FpContract,
    pub level: OptLevel,
}

impl Context<'_> {
    /// False for an ordinary function, and for a shader that returns values, which runs on into whatever follows it.
    pub fn ends_program(&self) -> bool {
        match &self.interface.convention {
            Convention::Kernel(_) => true,
            Convention::Shader(signature) => signature.ends_program,
            Convention::Callable(_) => false,
        }
    }
}

/// Which products may be fused into a sum, besides those where both instructions have the flag `contract`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FpContract {
    /// None.
    Off,
    /// Those of `llvm.fmuladd`.
    #[default]
    On,
    /// All.
    Fast,
}

/// How much the code is optimised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum OptLevel {
    /// Only as a code generator does.
    O0,
    /// Also in the ways that do not make it longer.
    O1,
    /// Also by unrolling loops.
    #[default]
    O2,
}
