//! `alloca`, which becomes a stack object if it has a fixed size and runs at most once in a call.

use wavelift_ir::{self as ir, Align, Operand, Type};
use wavelift_lir::{ObjectData, Space, Words};

use crate::emitter::{Emitter, Origin};
use crate::error::Error;
use crate::frame::Frame;
use crate::operations::stack;

pub fn alloca(
    out: &mut Emitter,
    frame: &Frame,
    (block, inst): (ir::Block, ir::Inst),
    element: Type,
    count: Operand,
    align: Align,
) -> Result<Words, Error> {
    let count = frame.get_unsigned(out, count, u128::BITS)?;
    let element_bytes = out.types.alloc_size(element);
    let origin = Origin::Alloca(frame.id, inst);
    let address = match out.builder.as_u128(&count) {
        Some(count) if !frame.plan.is_in_cycle(block) => {
            let size = u64::try_from(count).unwrap_or(u64::MAX).saturating_mul(element_bytes);
            let object = ObjectData { space: Space::Private, size: Some(size), align };
            out.object_address(origin, object)
        }
        _ if !out.has_stack_top => return Err(out.unsupported("an alloca whose size is a constant expression")),
        _ => {
            // An earlier inlined copy may have had a fixed size. This one shares its bytes with other `alloca`s, so its
            // accesses must not get the region of that copy's object.
            out.forget_object(origin);
            let bytes = out.builder.mul(count[0], element_bytes as u32);
            stack::allocate(out, bytes, align)
        }
    };
    stack::pointer_to(out, address, frame.function.result_type(inst), "an alloca")
}
