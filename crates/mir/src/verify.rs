//! Checks machine IR. It runs after every pass on request, and always on a function that was read from text, so it must
//! guarantee whatever the passes assume.
//!
//! At every stage:
//! - each virtual register is defined once, as a whole, and before its uses;
//! - each instruction has the operands, classes, widths and modifiers that its row in the table allows;
//! - constraints and clobbers can be met, and a jump has an argument of the right file for each parameter;
//! - SCC, VCC and M0 are written in the block that reads them.
//!
//! Each [`Stage`] says what it adds. `docs/lir-and-mir.md` lists what is not checked.

mod constraints;
mod control_flow;
mod divergence;
mod encoding;
mod fault;
mod flags;
mod instruction;
mod interface;
mod scope;
mod values;

use wavelift_text::Result;

use self::fault::in_inst;
pub use self::scope::{Scope, Stage};
use crate::function::Function;

/// The line of an error is that of the statement at fault.
pub fn verify(function: &Function, stage: Stage, scope: &Scope) -> Result<()> {
    // Each check may rely on those before it.
    let structure = control_flow::check(function, stage)?;
    interface::check(function, stage, scope)?;
    for data in function.blocks.values() {
        for (index, inst) in data.insts.iter().enumerate() {
            let next = data.insts.get(index + 1);
            instruction::check(function, inst, next, stage, scope).map_err(in_inst(function, inst))?;
            constraints::check(function, inst, stage, scope.target.processor).map_err(in_inst(function, inst))?;
        }
    }
    flags::check(function)?;
    values::check(function, stage, structure.as_ref())?;
    match structure {
        Some(structure) => divergence::check(function, &structure),
        None => Ok(()),
    }
}
