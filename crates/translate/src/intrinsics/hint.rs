//! Hints and questions for an optimiser. Each gets its most cautious answer.

use smallvec::smallvec;
use wavelift_ir::Intrinsic::*;
use wavelift_ir::Operand;
use wavelift_lir::{Sign, Value, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::operations::stack;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    Ok(match call.intrinsic {
        LifetimeStart | LifetimeEnd | Assume => Words::new(),
        StackRestore => {
            let top = call.get(out, 0)?;
            stack::restore_top(out, top[0]);
            Words::new()
        }
        StackSave if out.has_stack_top => {
            let top = stack::save_top(out);
            stack::pointer_to(out, top, call.result, "a saved stack")?
        }
        StackSave => out.layout.zero(call.result),
        Expect | LaunderInvariantGroup | StripInvariantGroup | ArithmeticFence => call.get(out, 0)?,
        IsConstant => smallvec![Value::boolean(matches!(call.operands[0], Operand::Const(_)))],
        // The second operand asks for a lower bound rather than an upper one.
        ObjectSize if call.immediate(1) == 1 => out.layout.zero(call.result),
        ObjectSize => {
            let width = out.layout.width(call.result);
            let unknown = out.builder.highest(Sign::Unsigned, width);
            out.booleans_from_integers(unknown, width)
        }
        _ => return Err(call.refuse_unknown(out)),
    })
}
