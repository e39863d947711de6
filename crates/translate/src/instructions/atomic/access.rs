//! The place, size and ordering of an atomic instruction, checked against what the hardware can take.

use wavelift_ir::{Align, Flags, Operand, Type};
use wavelift_lir::Stability;

use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::memory::{Pointer, Synchronisation};
use crate::frame::Frame;
use crate::pointer_operand::source_pointer;

/// What all atomic instructions have, with a size and alignment that the hardware can take.
#[derive(Clone, Copy)]
pub struct AtomicAccess {
    pub(super) pointer: Pointer,
    pub(super) ty: Type,
    pub(super) bytes: u32,
    pub(super) sync: Synchronisation,
}

impl AtomicAccess {
    pub fn new(
        out: &mut Emitter,
        frame: &Frame,
        pointer: Operand,
        align: Align,
        ty: Type,
        sync: Synchronisation,
    ) -> Result<Self, Error> {
        let bits = out.types.bits(ty);
        if !matches!(bits, 8 | 16 | 32 | 64) {
            return Err(out.unsupported(format_args!("an atomic operation on {bits} bits")));
        }
        let bytes = bits / 8;
        if align.bytes() < bytes.into() {
            return Err(out.unsupported("an atomic operation that is aligned below its size"));
        }
        let pointer = source_pointer(out, frame, pointer, align, Flags::empty())?;
        Ok(Self { pointer: Pointer { stability: Stability::Plain, ..pointer }, ty, bytes, sync })
    }

    pub(super) fn dwords(self) -> usize {
        self.bytes.div_ceil(4) as usize
    }
}
