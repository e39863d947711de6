//! Loads and stores of values of any type.

use cranelift_entity::EntityRef;
use wavelift_abi::Region;
use wavelift_ir::{self as ir, AddressSpace, Align, Flags, Operand, ParamFlags, Type, ValueDef};

use super::Translator;
use crate::Error;
use crate::expand::{Pointer, Words};
use wavelift_lir::Sign::Unsigned;
use wavelift_lir::{Space, Stability, Value};

impl Translator<'_> {
    pub(super) fn pointer(&mut self, operand: Operand, align: Align, flags: Flags) -> Result<Pointer, Error> {
        let (ty, (region, is_read_only)) = (self.type_of(operand), self.region(operand)?);
        let stability = if flags.contains(Flags::VOLATILE) {
            Stability::Ordered
        } else if flags.contains(Flags::INVARIANT) || self.address_space(ty) == AddressSpace::CONSTANT || is_read_only {
            Stability::Invariant
        } else if flags.contains(Flags::NOCLOBBER) && self.callers.is_empty() {
            Stability::Unwritten
        } else {
            Stability::Plain
        };
        let words = self.get(operand)?;
        let pointer = self.plain_pointer(ty, &words, align)?;
        let is_shared = matches!(pointer.space, Space::Global) || stability == Stability::Ordered;
        Ok(Pointer {
            stability: if is_shared { stability } else { Stability::Plain },
            region,
            is_nontemporal: flags.contains(Flags::NONTEMPORAL) && stability != Stability::Ordered,
            ..pointer
        })
    }

    /// A pointer of type `ty`, or an element of a vector of them, of which nothing more is known.
    pub(super) fn plain_pointer(&mut self, ty: Type, words: &[Value], align: Align) -> Result<Pointer, Error> {
        Ok(match self.space(ty)? {
            Space::Buffer => self.buffer_pointer(words[0], &words[1..], align),
            space => Pointer::new(space, words, align),
        })
    }

    /// What a pointer stays within, and whether the kernel can only read that.
    fn region(&mut self, mut pointer: Operand) -> Result<(Region, bool), Error> {
        let function = self.frame.function;
        if self.space(self.type_of(pointer))? == Space::Buffer {
            return Ok((Region::Unknown, false));
        }
        // The numbers of arguments and of objects alternate.
        let own = |number: usize| u8::try_from(number).map_or(Region::Unknown, Region::Own);
        for _ in 0..8 {
            let Operand::Value(value) = pointer else { break };
            match function.value_def(value) {
                ValueDef::Result(inst) if let ir::Op::GetElementPtr { base, .. } = function[inst].op => pointer = base,
                ValueDef::Param(ir::Block::ENTRY) if self.callers.is_empty() => {
                    let index = function.block_params(ir::Block::ENTRY).iter().position(|&param| param == value);
                    let restricted = index.filter(|&index| function.params[index].flags.contains(ParamFlags::NOALIAS));
                    let is_read_only = |index: usize| function.params[index].flags.contains(ParamFlags::READONLY);
                    return Ok(restricted.map_or((Region::Given, false), |index| (own(2 * index), is_read_only(index))));
                }
                _ => break,
            }
        }
        // An address that was computed as an integer need not stay within the object that it started from.
        let (base, low_ir) = (self.get(pointer)?[0], &self.builder.function);
        let object = low_ir.place_in_object(base).filter(|place| place.index == Value::ZERO).map(|place| place.object);
        let sized = object.filter(|&object| low_ir.objects[object].size.is_some());
        Ok((sized.map_or(Region::Unknown, |object| own(2 * object.index() + 1)), false))
    }

    pub(super) fn checked_size(&mut self, ty: Type) -> Result<u32, Error> {
        let size = self.module.types.store_size(ty);
        self.spend(size as usize / 4)?;
        Ok(size as u32)
    }

    pub(super) fn load(&mut self, pointer: Pointer, ty: Type) -> Result<Words, Error> {
        let mut words = Words::new();
        for (leaf, offset) in self.leaves(ty) {
            let size = self.checked_size(leaf)?;
            let packed = self.memory().load(pointer.plus(offset as u32), size);
            words.extend(self.unpack(&packed, leaf));
        }
        Ok(words)
    }

    pub(super) fn store(&mut self, pointer: Pointer, mut words: &[Value], ty: Type) -> Result<(), Error> {
        for (leaf, offset) in self.leaves(ty) {
            let (own, rest) = words.split_at(self.word_count(leaf));
            words = rest;
            let packed = self.pack_for_memory(own, leaf);
            let size = self.checked_size(leaf)?;
            self.memory().store(pointer.plus(offset as u32), &packed, size);
        }
        Ok(())
    }

    /// The dwords to store for a scalar or vector. The rest of its last byte is zero.
    pub(super) fn pack_for_memory(&mut self, words: &[Value], ty: Type) -> Words {
        let packed = self.pack(words, ty);
        let bits = self.module.types.bits(ty);
        if bits.is_multiple_of(8) { packed } else { self.builder.normalise(Unsigned, &packed, bits) }
    }

    /// `ty` is the result's.
    pub(super) fn access(&mut self, inst: ir::Inst, ty: Type) -> Result<Words, Error> {
        let instruction = &self.frame.function[inst];
        match instruction.op {
            ir::Op::Load { pointer, align, atomic: None } => {
                let pointer = self.pointer(pointer, align, instruction.flags)?;
                return self.load(pointer, ty);
            }
            ir::Op::Store { pointer, value, align, atomic: None } => {
                let (pointer, words) = (self.destination(pointer, align, instruction.flags)?, self.get(value)?);
                self.store(pointer, &words, self.type_of(value))?;
            }
            _ => return self.atomic(inst),
        }
        Ok(Words::new())
    }

    /// A pointer to store through.
    pub(super) fn destination(&mut self, operand: Operand, align: Align, flags: Flags) -> Result<Pointer, Error> {
        let pointer = self.pointer(operand, align, flags)?;
        Ok(Pointer { stability: pointer.stability.max(Stability::Plain), ..pointer })
    }
}
