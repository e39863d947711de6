//! `alloca`, which becomes a stack object of a fixed size.

use wavelift_ir::{self as ir, Align, Operand, Type};
use wavelift_lir::{ObjectData, Space, Words};

use crate::emitter::{Emitter, Origin};
use crate::error::Error;
use crate::frame::Frame;
use crate::operations::address_space::{space_of, to_flat};

pub fn alloca(
    out: &mut Emitter,
    frame: &Frame,
    inst: ir::Inst,
    element: Type,
    count: Operand,
    align: Align,
) -> Result<Words, Error> {
    let count = frame.get_unsigned(out, count, u128::BITS)?;
    let count = out.builder.as_u128(&count).ok_or_else(|| out.unsupported("an alloca whose size is not constant"))?;
    let size = u64::try_from(count).unwrap_or(u64::MAX).saturating_mul(out.types.alloc_size(element));
    let object = ObjectData { space: Space::Private, size: Some(size), align };
    let address = [out.object_address(Origin::Alloca(frame.id, inst), object)];
    match space_of(out, frame.function.result_type(inst))? {
        Space::Private => Ok(Words::from_slice(&address)),
        Space::Flat => to_flat(out, &address, Space::Private),
        _ => Err(out.unsupported("an alloca outside address space 5")),
    }
}
