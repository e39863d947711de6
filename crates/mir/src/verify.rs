//! Checks machine IR. It runs after every pass on request, and always on a function that was read from text.
//!
//! At every stage:
//! - each virtual register is defined once, as a whole, and before its uses;
//! - each instruction has the operands, classes, widths and modifiers that its row in the table allows;
//! - constraints and clobbers can be met, and a jump has an argument of the right file for each parameter;
//! - SCC, VCC and M0 are written in the block that reads them.
//!
//! Each [`Stage`] says what it adds. Not checked: that an access which is marked `invariant`, or with a region, really
//! keeps to that, and that a branch on SCC or a loop without the mark `divergent-loop` is the same for all lanes.

mod control_flow;
mod instruction;
mod interface;
mod scope;
mod values;

use wavelift_text::{Error, Result};

pub use self::scope::{Scope, Stage};
use crate::function::Function;

/// The line of an error is that of the instruction at fault.
pub fn verify(function: &Function, stage: Stage, scope: &Scope) -> Result<()> {
    let structure = control_flow::check(function, stage)?;
    interface::check(function, stage, scope)?;
    for data in function.blocks.values() {
        for (index, inst) in data.insts.iter().enumerate() {
            instruction::check(function, inst, data.insts.get(index + 1), stage, scope).map_err(|fault| {
                Error::on_line(inst.line, format_args!("in `{}`: {fault}", function.display_inst(inst)))
            })?;
        }
    }
    values::check(function, stage, structure.as_ref())
}
