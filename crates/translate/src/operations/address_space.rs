//! Which memory a pointer leads to, and casts between address spaces.

use smallvec::smallvec;
use wavelift_abi::{Aperture, ApertureSource};
use wavelift_ir::{AddressSpace, Type};
use wavelift_isa::Reg;
use wavelift_lir::{Op, Pair, Space, Value, Words};

use super::inputs::input_pointer;
use crate::context::OptLevel;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::memory;

/// The memory that a pointer of this type, or a vector of them, leads to.
pub fn space_of(out: &Emitter, pointer: Type) -> Result<Space, Error> {
    match out.layout.address_space(pointer) {
        AddressSpace::FLAT => Ok(Space::Flat),
        AddressSpace::GLOBAL | AddressSpace::CONSTANT => Ok(Space::Global),
        AddressSpace::LOCAL => Ok(Space::Lds),
        AddressSpace::PRIVATE => Ok(Space::Private),
        AddressSpace::BUFFER_FAT_POINTER => Ok(Space::Buffer),
        AddressSpace::BUFFER_RESOURCE => {
            Err(out.unsupported("a buffer resource used as an address; cast it to address space 7"))
        }
        other => Err(out.unsupported(format_args!("a pointer into address space {}", other.0))),
    }
}

/// The high word of every flat pointer into LDS or the stack.
pub fn aperture(out: &mut Emitter, space: Space) -> Result<Value, Error> {
    let aperture = if space == Space::Lds { Aperture::Lds } else { Aperture::Private };
    let source = out.context.interface.aperture(out.context.target, aperture);
    Ok(match source.map_err(|error| Error::of_abi(out.position(), error))? {
        ApertureSource::Register => {
            let register = if space == Space::Lds { Reg::SHARED_BASE } else { Reg::PRIVATE_BASE };
            out.builder.op(Op::Aperture(register), &[])
        }
        ApertureSource::Memory { base, offset } => {
            let pointer = input_pointer(out, base, offset);
            memory::load(&mut out.memory(), pointer, 4)[0]
        }
    })
}

/// `addrspacecast` of one pointer.
pub fn cast_pointer(out: &mut Emitter, pointer: &[Value], from: Type, to: Type) -> Result<Words, Error> {
    if out.layout.address_space(from) == AddressSpace::BUFFER_RESOURCE
        && out.layout.address_space(to) == AddressSpace::BUFFER_FAT_POINTER
    {
        return Ok([Value::ZERO].iter().chain(pointer).copied().collect());
    }
    match (space_of(out, from)?, space_of(out, to)?) {
        (from, to) if from == to => Ok(Words::from_slice(pointer)),
        (_, Space::Buffer) => Err(out.unsupported("a cast to a buffer pointer; use llvm.amdgcn.make.buffer.rsrc")),
        (from, Space::Flat) => to_flat(out, pointer, from),
        (Space::Flat, to) => Ok(from_flat(out, [pointer[0], pointer[1]], to)),
        _ => Err(out.unsupported("a cast between two address spaces of which neither is flat")),
    }
}

pub fn to_flat(out: &mut Emitter, pointer: &[Value], from: Space) -> Result<Words, Error> {
    let high = match from {
        Space::Flat => return Ok(Words::from_slice(pointer)),
        Space::Global => pointer[1],
        Space::Lds | Space::Private => aperture(out, from)?,
        Space::Buffer => return Err(out.unsupported("a cast from a buffer pointer to a flat one")),
    };
    Ok(Words::from_slice(&out.builder.op64(Op::ToFlat(from), &[pointer[0], high])))
}

/// Notes that a value, if it is a flat pointer, comes from the host. That can only point to global memory.
pub fn mark_as_global(out: &mut Emitter, words: &mut Words, ty: Type) {
    if out.context.level > OptLevel::O0 && out.types.address_space(ty) == Some(AddressSpace::FLAT) {
        *words = Words::from_slice(&out.builder.op64(Op::ToFlat(Space::Global), words));
    }
}

/// Arithmetic on an integer can lead anywhere, unlike that on a pointer. So a flat pointer that is made of one is not
/// taken to be in the space of another that went into it.
pub fn hide_origin(out: &mut Emitter, words: &mut Words, ty: Type) {
    let is_computed = |pointer: Pair| {
        let function = &*out.builder.function;
        function.as_constant64(pointer).is_none() && !matches!(function.source64(pointer), Some((Op::ToFlat(_), _)))
    };
    if out.layout.address_space(ty) == AddressSpace::FLAT && is_computed([words[0], words[1]]) {
        *words = Words::from_slice(&out.builder.op64(Op::ToFlat(Space::Flat), words));
    }
}

fn from_flat(out: &mut Emitter, pointer: Pair, to: Space) -> Words {
    if let Some((space, original)) = out.builder.flat_origin(pointer, 0)
        && space == to
    {
        return Words::from_slice(&original[..to.pointer_dwords()]);
    }
    if to == Space::Global {
        return Words::from_slice(&pointer);
    }
    // An aperture's high word is never zero.
    let is_null = out.builder.equal(pointer[1], 0);
    smallvec![out.builder.select(is_null, Aperture::NULL, pointer[0])]
}
