//! Checks what the passes and the selector rely on. It is the only guard against a text that was edited by hand.
//!
//! Each [`Stage`] keeps the rules of those before it, and adds its own:
//!
//! - `Raw`: each operation has valid immediates, and arguments of the right number and kinds. The target has its
//!   instruction, its access and its alignment, and the interface has its input, argument or symbol. The entry has no
//!   parameters and no edge leads to it. Edges match their parameters, and returns the shader's results. A value is
//!   defined once, and in reachable code its definition dominates its uses.
//! - `Tidy`: an earlier block leads to every block but the entry.
//! - `Placed`: nothing asks for the address of an object or for the size of LDS.
//! - `Structured`: control flow has the shape that [`Structure`] describes, and only a jump has arguments.
//! - `Uniform`: no value varies less than its arguments or control flow make it. What an instruction takes from SGPRs
//!   or leaves there is scalar. Every divergent loop is marked, and only the result of a `per-lane` leaves one.
//! - `Fitted`: every offset can be encoded, no `to-flat` is left, and what is indexed is in VGPRs, by an index that all
//!   lanes share. Only from here on can an access to global memory be `indexed`.
//! - `Selectable`: no `whole-wave` or `set-inactive` is left, and no shader argument is read twice. Only here can
//!   there be stretches of whole-wave code, each within one block and without effects.
//!
//! Known bits, alignments, regions, `invariant` and `unwritten` are promises of the function's author. They cannot be
//! checked, and a false one makes the function's meaning undefined.

mod access;
mod context;
mod control;
mod operation;
mod selectable;
mod variance;

use wavelift_text::Result;

use self::context::Context;
pub use self::context::{Scope, Stage};
use crate::function::Function;
#[cfg(doc)]
use wavelift_cfg::Structure;

/// Checks the function as it will be once any pending replacements are applied.
pub fn verify(function: &Function, stage: Stage, scope: &Scope) -> Result<()> {
    let context = Context { function: &function.resolved(), stage, scope };
    context.check_each_inst(|inst| operation::check(&context, inst))?;
    control::check(&context)?;
    if stage >= Stage::Uniform {
        variance::check(&context)?;
    }
    context.check_each_inst(|inst| access::check(&context, inst))?;
    if stage >= Stage::Selectable {
        selectable::check(&context)?;
    }
    Ok(())
}
