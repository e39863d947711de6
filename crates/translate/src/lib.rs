//! Translates one entry function to the low IR, inlining its calls and splitting its values into dwords.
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
//! | `intrinsics` | One file for each family of intrinsics |
//! | `frame`, `pointer_operand` | What an operand stands for in the function that is being translated |
//! | `constant` | Constants and constant expressions |
//! | `operations` | The input's operations on words, which instructions and constant expressions share |
//! | `emitter` | The function that is being built, with the refusals so far |
//! | `layout`, `plan`, `bases`, `functions` | How values are split into words, and what is known of a function beforehand |
//! | `expand` | Float arithmetic and memory accesses, from the operations that the hardware has |
//!
//! `data` stands apart: it lays out the module's variables, once for all its functions.

mod bases;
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

use rustc_hash::FxHashSet;
use wavelift_lir::{Function, Inst};

pub use context::{Context, FpContract, OptLevel};
pub use data::{DataIndices, collect_data, constant_bytes};
pub use error::{Error, ErrorKind, Refusals};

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

/// Translates a kernel or shader.
pub fn translate(context: Context, id: wavelift_ir::Func) -> Result<(Function, Option<Refused>), Error> {
    let input = &context.module.functions[id];
    let expected_insts = input.inst_count() * 3 / 2 + 2 * input.params.len();
    let mut output = Function::with_capacity(expected_insts);
    let mut out = emitter::Emitter::new(context, id, &mut output);
    if let Err(error) = function::translate_entry(&mut out, id, expected_insts) {
        out.refusals.note(error)?;
        out.refusals.check()?;
    }
    let refused = out.refusals.check().err().map(|error| Refused { error, markers: out.markers });
    Ok((output, refused))
}
