//! What the caller decides before a function is translated.

use wavelift_abi::{Convention, Interface, Target};
use wavelift_ir::Module;

use crate::data::DataIndices;

/// What an entry function is compiled within.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub module: &'a Module,
    pub target: &'a Target,
    pub data: &'a DataIndices,
    /// For each data object, the bytes that code may take for granted.
    pub constant_data: &'a [&'a [u8]],
    pub interface: &'a Interface,
    pub fp_contract: FpContract,
    pub level: OptLevel,
}

impl Context<'_> {
    /// False for a shader that returns values, which runs on into whatever follows it.
    pub fn ends_program(&self) -> bool {
        !matches!(&self.interface.convention, Convention::Shader(signature) if !signature.ends_program)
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
