//! `memcpy`, `memmove`, `memset` and their kin.

use wavelift_ir::{Flags, Intrinsic};

use super::Translator;
use super::intrinsic::Call;
use crate::Error;
use crate::expand::{Pointer, Words};
use wavelift_lir::{Sign, Space};

impl Translator<'_> {
    pub(super) fn transfer(&mut self, call: Call) -> Result<Words, Error> {
        let Call { intrinsic, operands, aligns, .. } = call;
        let flags = if self.immediate(operands[3]) == 1 { Flags::VOLATILE } else { Flags::empty() };
        let to = self.destination(operands[0], aligns[0], flags)?;
        let length = self.get(operands[2])?;
        let length = self.resize(Sign::Unsigned, &length, self.width(self.type_of(operands[2])), 64);
        match intrinsic {
            Intrinsic::Memset | Intrinsic::MemsetInline => {
                let byte = self.get(operands[1])?[0];
                self.memory().fill(to, byte, &length);
            }
            Intrinsic::MemsetPattern => {
                let ty = self.type_of(operands[1]);
                let words = self.get(operands[1])?;
                let pattern = self.pack_for_memory(&words, ty);
                let size = self.module.types.store_size(ty) as u32;
                let stride = self.module.types.alloc_size(ty) as u32;
                self.memory().repeat_pattern(to, &pattern, size, stride, &length);
            }
            _ => {
                let from = self.pointer(operands[1], aligns[1], flags)?;
                if intrinsic != Intrinsic::Memmove || !to.space.may_overlap(from.space) {
                    self.memory().copy(to, from, &length);
                } else if to.space == Space::Buffer || from.space == Space::Buffer {
                    return Err(self.refuse_intrinsic(intrinsic, " on a buffer; use memcpy"));
                } else if to.space == from.space {
                    self.memory().copy_overlapping(to, from, &length);
                } else {
                    let to = self.flat_pointer(to)?;
                    let from = self.flat_pointer(from)?;
                    self.memory().copy_overlapping(to, from, &length);
                }
            }
        }
        Ok(Words::new())
    }

    fn flat_pointer(&mut self, pointer: Pointer) -> Result<Pointer, Error> {
        let flat = self.flatten(pointer.address(), pointer.space)?;
        Ok(Pointer { space: Space::Flat, base: [flat[0], flat[1]], ..pointer })
    }
}
