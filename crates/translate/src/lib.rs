//! Translates one function to the low IR, inlining calls and splitting its values into dwords.
//!
//! Assumes a verified module. Undefined and poison values become zero. Whatever cannot be compiled is refused here. It
//! too becomes zero, so that translation can go on and find the rest.
//!
//! Each layer uses only those below it:
//!
//! | Layer | Job |
//! |---|---|
//! | `function` | Arguments and results, blocks and branches, and inlining |
//! | `instructions` | One instruction of the input |
//! | `intrinsics`, `assembly` | One file for each family of intrinsics, and inline assembly |
//! | `frame`, `pointer_operand` | What an operand stands for in the function that is being translated |
//! | `constant` | Constants and constant expressions |
//! | `operations` | The input's operations on words, which instructions and constant expressions share |
//! | `emitter` | The function that is being built, with the refusals so far |
//! | `layout`, `plan`, `bases`, `functions` | How values are split into words, and what is known of a function beforehand |
//! | `expand` | Float arithmetic and memory accesses, from the operations that the hardware has |
//!
//! `symbols`, `data` and `call_graph` stand apart: they work once for all the functions of a module.

mod assembly;
mod bases;
mod call_graph;
mod constant;
mod context;
mod data;
mod emitter;
mod error;
mod expand;
mod frame;
mod function;
mod functions;
mod instructions;
mod intrinsics;
mod layout;
mod operations;
mod plan;
mod pointer_operand;
mod symbols;

use rustc_hash::FxHashSet;
use wavelift_lir::{Function, Inst};

pub use call_graph::{CallGraph, Inline, is_exported};
pub use context::{Context, FpContract, OptLevel};
pub use data::{Definitions, constant_bytes, define_symbols};
pub use error::{Error, ErrorKind, Refusals};
pub use symbols::Symbols;

/// All that is unsupported in a function. It does not count if the code that it stands in turns out to be dead.
pub struct Refused {
    error: Error,
    markers: FxHashSet<Inst>,
}

impl Refused {
    /// Fails unless all of that code is gone. None of it may have been copied.
    pub fn check(self, function: &Function) -> Result<(), Error> {
        let mut insts = function.blocks.values().flat_map(|data| &data.insts);
        if insts.any(|inst| self.markers.contains(inst)) { Err(self.error) } else { Ok(()) }
    }
}

pub struct Translation {
    pub function: Function,
    pub refused: Option<Refused>,
    /// Whether it has an `alloca` of run-time size.
    pub has_dynamic_stack: bool,
}

pub fn translate(context: Context, id: wavelift_ir::Func) -> Result<Translation, Error> {
    let input = &context.module.functions[id];
    let expected_insts = input.inst_count() * 3 / 2 + 2 * input.params.len();
    let mut output = Function::with_capacity(context.target.processor, expected_insts);
    let mut out = emitter::Emitter::new(context, id, &mut output);
    if let Err(error) = function::translate_entry(&mut out, id, expected_insts) {
        out.refusals.note(error)?;
        out.refusals.check()?;
    }
    let has_dynamic_stack = out.has_dynamic_stack;
    let refused = out.refusals.check().err().map(|error| Refused { error, markers: out.markers });
    Ok(Translation { function: output, refused, has_dynamic_stack })
}
