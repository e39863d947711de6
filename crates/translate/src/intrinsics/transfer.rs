//! `memcpy`, `memmove`, `memset` and their variants.

use wavelift_ir::Flags;
use wavelift_ir::Intrinsic::*;
use wavelift_lir::{Space, Value, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::memory::{self, Pointer};
use crate::operations::address_space::to_flat;
use crate::operations::load_store::pack_for_store;
use crate::pointer_operand::{destination_pointer, source_pointer};

/// The operands are the destination, the source or the value to store, the length, and whether it is volatile.
pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let flags = if call.immediate(3) == 1 { Flags::VOLATILE } else { Flags::empty() };
    let to = destination_pointer(out, call.frame, call.operands[0], call.aligns[0], flags)?;
    let length = call.frame.get_unsigned(out, call.operands[2], 64)?;
    match call.intrinsic {
        Memset | MemsetInline => {
            let byte = call.get(out, 1)?[0];
            memory::fill(&mut out.memory(), to, byte, &length);
        }
        MemsetPattern => {
            let ty = call.type_of(1);
            let words = call.get(out, 1)?;
            let pattern = pack_for_store(out, &words, ty);
            let size = out.types.store_size(ty) as u32;
            let stride = out.types.alloc_size(ty) as u32;
            memory::repeat_pattern(&mut out.memory(), to, &pattern, size, stride, &length);
        }
        Memcpy | MemcpyInline | Memmove => {
            let from = source_pointer(out, call.frame, call.operands[1], call.aligns[1], flags)?;
            if call.intrinsic == Memmove && to.space.may_overlap(from.space) {
                copy_overlapping(out, to, from, &length)?;
            } else {
                memory::copy(&mut out.memory(), to, from, &length);
            }
        }
        _ => return Err(call.refuse_unknown(out)),
    }
    Ok(Words::new())
}

/// The direction of the copy depends on which address is lower, so both must be in one space, or one in a buffer.
fn copy_overlapping(out: &mut Emitter, mut to: Pointer, mut from: Pointer, length: &[Value]) -> Result<(), Error> {
    if to.space != from.space && to.space != Space::Buffer && from.space != Space::Buffer {
        to = flat_pointer(out, to)?;
        from = flat_pointer(out, from)?;
    }
    memory::copy_overlapping(&mut out.memory(), to, from, length);
    Ok(())
}

fn flat_pointer(out: &mut Emitter, pointer: Pointer) -> Result<Pointer, Error> {
    let flat = to_flat(out, pointer.address(), pointer.space)?;
    Ok(Pointer { space: Space::Flat, base: [flat[0], flat[1]], ..pointer })
}
