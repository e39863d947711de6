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
//! | `layout`, `plan` | How a type's values are split into words, and which blocks are needed |
//! | `expand` | Float arithmetic and memory accesses, from the operations that the hardware has |
//!
//! `data` stands apart: it lays out the module's variables, once for all its functions.

mod constant;
mod context;
mod data;
mod emitter;
mod error;
mod expand;
mod frame;
mod function;
mod instructions;
mod intrinsics;
mod layout;
mod operations;
mod plan;
mod pointer_operand;

pub use context::{Context, FpContract, OptLevel};
pub use data::{DataIndices, collect_data};
pub use error::{Error, ErrorKind, Refusals};

/// Translates a kernel or shader. If something is unsupported, the error lists all that is.
pub fn translate(context: Context, id: wavelift_ir::Func) -> Result<wavelift_lir::Function, Error> {
    let input = &context.module.functions[id];
    let expected_insts = input.inst_count() * 3 / 2 + 2 * input.params.len();
    let mut output = wavelift_lir::Function::with_capacity(expected_insts);
    let mut out = emitter::Emitter::new(context, id, &mut output);
    if let Err(error) = function::translate_entry(&mut out, id, expected_insts) {
        out.refusals.note(error)?;
    }
    out.refusals.check()?;
    Ok(output)
}
