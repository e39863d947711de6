//! The [`Pointer`] for an access through an operand: its words, and what the input tells of the memory behind it.

use cranelift_entity::EntityRef;
use wavelift_abi::Region;
use wavelift_ir::{self as ir, AddressSpace, Align, Flags, Operand, ParamFlags, Type, ValueDef};
use wavelift_lir::{Builder, Space, Stability, Value, Words};

use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::memory::Pointer;
use crate::frame::Frame;
use crate::operations::address_space::space_of;

/// How many `getelementptr`s are looked through for the argument or object that a pointer is based on.
const SEARCH_DEPTH: u32 = 8;

/// What a pointer is based on.
struct Provenance {
    /// The memory that it stays within.
    region: Region,
    /// Whether the kernel can only read that memory.
    is_read_only: bool,
}

impl Provenance {
    fn writable(region: Region) -> Self {
        Self { region, is_read_only: false }
    }
}

/// A pointer to load through. `flags` are those of the access.
pub fn source_pointer(
    out: &mut Emitter,
    frame: &Frame,
    operand: Operand,
    align: Align,
    flags: Flags,
) -> Result<Pointer, Error> {
    let ty = frame.type_of(operand);
    let Provenance { region, is_read_only } = provenance(out, frame, operand)?;
    let words = frame.get(out, operand)?;
    let pointer = plain_pointer(out, ty, &words, align)?;
    let is_constant = out.layout.address_space(ty) == AddressSpace::CONSTANT;
    let stability = if flags.contains(Flags::VOLATILE) {
        Stability::Ordered
    } else if pointer.space != Space::Global {
        Stability::Plain
    } else if flags.contains(Flags::INVARIANT) || is_constant || is_read_only {
        Stability::Invariant
    } else if flags.contains(Flags::NOCLOBBER) && frame.is_entry {
        Stability::Unwritten
    } else {
        Stability::Plain
    };
    let is_nontemporal = flags.contains(Flags::NONTEMPORAL) && stability != Stability::Ordered;
    Ok(Pointer { stability, region, is_nontemporal, ..pointer })
}

/// A pointer to store through.
pub fn destination_pointer(
    out: &mut Emitter,
    frame: &Frame,
    operand: Operand,
    align: Align,
    flags: Flags,
) -> Result<Pointer, Error> {
    let pointer = source_pointer(out, frame, operand, align, flags)?;
    Ok(Pointer { stability: pointer.stability.max(Stability::Plain), ..pointer })
}

/// A pointer of type `ty`, or an element of a vector of them, of which nothing more is known.
pub fn plain_pointer(out: &mut Emitter, ty: Type, words: &[Value], align: Align) -> Result<Pointer, Error> {
    Ok(match space_of(out, ty)? {
        Space::Buffer => buffer_pointer(&mut out.builder, words[0], &words[1..], align),
        space => Pointer::new(space, words, align),
    })
}

/// The pointer for a buffer access that is made in the current block, which needs its resource in SGPRs.
pub fn buffer_pointer(builder: &mut Builder, offset: Value, resource: &[Value], align: Align) -> Pointer {
    let resource = resource.iter().map(|&word| builder.prefer_scalar(word));
    let words: Words = [offset].into_iter().chain(resource).collect();
    Pointer::new(Space::Buffer, &words, align)
}

fn provenance(out: &mut Emitter, frame: &Frame, mut pointer: Operand) -> Result<Provenance, Error> {
    if space_of(out, frame.type_of(pointer))? == Space::Buffer {
        return Ok(Provenance::writable(Region::Unknown));
    }
    let function = frame.function;
    for _ in 0..SEARCH_DEPTH {
        let Operand::Value(value) = pointer else { break };
        match function.value_def(value) {
            ValueDef::Result(inst) if let ir::Op::GetElementPtr { base, .. } = function[inst].op => pointer = base,
            ValueDef::Param(ir::Block::ENTRY) if frame.is_entry => return Ok(argument_provenance(function, value)),
            _ => break,
        }
    }
    let base = frame.get(out, pointer)?[0];
    let output = &out.builder.function;
    // An address that was computed as an integer need not stay within the object that it started from.
    let region = match output.place_in_object(base) {
        Some(place) if place.index == Value::ZERO && output.objects[place.object].size.is_some() => {
            own_region(2 * place.object.index() + 1)
        }
        _ => Region::Unknown,
    };
    Ok(Provenance::writable(region))
}

fn argument_provenance(function: &ir::Function, argument: ir::Value) -> Provenance {
    match function.block_params(ir::Block::ENTRY).iter().position(|&param| param == argument) {
        Some(index) if function.params[index].flags.contains(ParamFlags::NOALIAS) => Provenance {
            region: own_region(2 * index),
            is_read_only: function.params[index].flags.contains(ParamFlags::READONLY),
        },
        _ => Provenance::writable(Region::Given),
    }
}

/// A region that overlaps no other. Arguments take the even numbers and objects the odd ones, while numbers last.
fn own_region(number: usize) -> Region {
    u8::try_from(number).map_or(Region::Unknown, Region::Own)
}
