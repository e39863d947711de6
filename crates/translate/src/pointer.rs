//! Address spaces and stack objects.

use smallvec::smallvec;
use wavelift_abi::{Aperture, ApertureSource};
use wavelift_ir::{self as ir, AddressSpace, Align, Operand, Type};
use wavelift_isa::Reg;

use super::{Origin, Translator};
use crate::Error;
use crate::expand::Words;
use wavelift_lir::Sign::Unsigned;
use wavelift_lir::{ObjectData, Op, Space, Value};

impl Translator<'_> {
    pub(super) fn address_space(&self, pointer: Type) -> AddressSpace {
        self.module.types.address_space(self.module.types.scalar(pointer)).unwrap_or(AddressSpace::FLAT)
    }

    pub(super) fn space(&self, pointer: Type) -> Result<Space, Error> {
        match self.address_space(pointer) {
            AddressSpace::FLAT => Ok(Space::Flat),
            AddressSpace::GLOBAL | AddressSpace::CONSTANT => Ok(Space::Global),
            AddressSpace::LOCAL => Ok(Space::Lds),
            AddressSpace::PRIVATE => Ok(Space::Private),
            AddressSpace::BUFFER_FAT_POINTER => Ok(Space::Buffer),
            AddressSpace::BUFFER_RESOURCE => {
                Err(self.unsupported("a buffer resource used as an address; cast it to address space 7"))
            }
            other => Err(self.unsupported(format_args!("a pointer into address space {}", other.0))),
        }
    }

    /// The high word of every flat pointer into LDS or the stack.
    pub(super) fn aperture(&mut self, space: Space) -> Result<Value, Error> {
        let (aperture, register) = if space == Space::Lds {
            (Aperture::Lds, Reg::SHARED_BASE)
        } else {
            (Aperture::Private, Reg::PRIVATE_BASE)
        };
        let source = self.context.interface.aperture(self.context.target, aperture);
        Ok(match source.map_err(|error| Error::of_abi(self.position, error))? {
            ApertureSource::Register => self.builder.op(Op::Aperture(register), &[]),
            ApertureSource::Memory { base, offset } => {
                let pointer = self.input_pointer(base, offset);
                self.memory().load(pointer, 4)[0]
            }
        })
    }

    pub(super) fn cast_pointer(&mut self, pointer: &[Value], from: Type, to: Type) -> Result<Words, Error> {
        if (self.address_space(from), self.address_space(to))
            == (AddressSpace::BUFFER_RESOURCE, AddressSpace::BUFFER_FAT_POINTER)
        {
            return Ok([Value::ZERO].iter().chain(pointer).copied().collect());
        }
        let (from, to) = (self.space(from)?, self.space(to)?);
        match (from, to) {
            _ if from == to => Ok(Words::from_slice(pointer)),
            (_, Space::Buffer) => Err(self.unsupported("a cast to a buffer pointer; use llvm.amdgcn.make.buffer.rsrc")),
            (_, Space::Flat) => self.flatten(pointer, from),
            (Space::Flat, _) => {
                let pair = [pointer[0], pointer[1]];
                let origin = self.builder.flat_origin(pair, 0).filter(|&(space, _)| space == to);
                Ok(match (to, origin) {
                    (_, Some((_, original))) => Words::from_slice(&original[..to.pointer_dwords()]),
                    (Space::Global, None) => Words::from_slice(&pair),
                    // An aperture's high word is never zero.
                    (_, None) => {
                        let is_null = self.builder.equal(pair[1], 0);
                        smallvec![self.builder.select(is_null, Aperture::NULL, pair[0])]
                    }
                })
            }
            _ => Err(self.unsupported("a cast between two address spaces of which neither is flat")),
        }
    }

    pub(super) fn flatten(&mut self, pointer: &[Value], space: Space) -> Result<Words, Error> {
        let second = match space {
            Space::Flat => return Ok(Words::from_slice(pointer)),
            Space::Global => pointer[1],
            Space::Lds | Space::Private => self.aperture(space)?,
            Space::Buffer => return Err(self.unsupported("a cast from a buffer pointer to a flat one")),
        };
        Ok(Words::from_slice(&self.builder.op64(Op::ToFlat(space), &[pointer[0], second])))
    }

    pub(super) fn alloca(
        &mut self,
        inst: ir::Inst,
        element: Type,
        count: Operand,
        align: Align,
    ) -> Result<Words, Error> {
        let words = self.get(count)?;
        let words = self.resize(Unsigned, &words, self.width(self.type_of(count)), 128);
        let count =
            self.builder.as_u128(&words).ok_or_else(|| self.unsupported("an alloca whose size is not constant"))?;
        let size = u64::try_from(count).unwrap_or(u64::MAX).saturating_mul(self.module.types.alloc_size(element));
        let object = ObjectData { space: Space::Private, size: Some(size), align };
        let address = [self.object(Origin::Alloca(self.frame.id, inst), object)];
        match self.space(self.frame.function.result_type(inst))? {
            Space::Private => Ok(Words::from_slice(&address)),
            Space::Flat => self.flatten(&address, Space::Private),
            _ => Err(self.unsupported("an alloca outside address space 5")),
        }
    }
}
