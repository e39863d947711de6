//! The [`Pointer`] for an access through an operand: its words, and what the input tells of the memory behind it.

use cranelift_entity::EntityRef;
use wavelift_abi::Region;
use wavelift_ir::{self as ir, AddressSpace, Align, CastOp, ConstKind, Flags, Operand, ParamFlags, Type, ValueDef};
use wavelift_lir::{Builder, Space, Stability, Value, Words};

use crate::bases::moved_pointer;
use crate::context::OptLevel;
use crate::emitter::{Emitter, Origin};
use crate::error::Error;
use crate::expand::memory::Pointer;
use crate::frame::{Frame, Provenance};
use crate::operations::address_space::space_of;

/// How many `getelementptr`s are looked through for the argument or object that a pointer is based on.
const SEARCH_DEPTH: u32 = 8;

/// A pointer to load through. `flags` are those of the access.
pub fn source_pointer(
    out: &mut Emitter,
    frame: &Frame,
    operand: Operand,
    align: Align,
    flags: Flags,
) -> Result<Pointer, Error> {
    let ty = frame.type_of(operand);
    let words = frame.get(out, operand)?;
    let Provenance { region, is_read_only } = provenance(out, frame, operand);
    let mut pointer = plain_pointer(out, ty, &words, align)?;
    if pointer.space == Space::Flat
        && let Some(origin) = out.builder.global_origin(pointer.base)
    {
        pointer = Pointer::new(Space::Global, &origin, align);
    }
    let is_constant = out.layout.address_space(ty) == AddressSpace::CONSTANT;
    let stability = if flags.contains(Flags::VOLATILE) {
        Stability::Ordered
    } else if pointer.space != Space::Global {
        Stability::Plain
    } else if flags.contains(Flags::INVARIANT) || is_constant || is_read_only {
        Stability::Invariant
    } else if flags.contains(Flags::NOCLOBBER) && frame.is_entry && !out.context.interface.is_callable() {
        Stability::Unwritten
    } else {
        Stability::Plain
    };
    let pointer = Pointer { stability, region, is_nontemporal: flags.contains(Flags::NONTEMPORAL), ..pointer };
    Ok(if stability == Stability::Ordered { pointer.made_volatile(out.builder.processor) } else { pointer })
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

/// The pointer with the alias scopes of the instruction that accesses it, where they tell more than its region does.
#[inline]
pub fn with_scopes(out: &Emitter, frame: &Frame, inst: ir::Inst, pointer: Pointer) -> Pointer {
    // A callee's scopes hold within one call only.
    let Some(scopes) = frame.function.alias_scopes(inst).filter(|_| frame.is_entry) else { return pointer };
    let is_own = |region| matches!(region, Region::Own(_));
    let knows_better = is_own(pointer.region) || frame.provenances.iter().any(|known| is_own(known.region));
    if knows_better || out.context.level == OptLevel::O0 {
        return pointer;
    }
    Pointer { region: Region::Scoped(scopes), ..pointer }
}

pub fn provenance(out: &Emitter, frame: &Frame, mut pointer: Operand) -> Provenance {
    let unknown = Provenance::writable(Region::Unknown);
    let function = frame.function;
    if out.types.address_space(frame.type_of(pointer)) == Some(AddressSpace::BUFFER_FAT_POINTER) {
        return unknown;
    }
    for _ in 0..SEARCH_DEPTH {
        let Operand::Value(value) = pointer else { break };
        let next = match function.value_def(value) {
            ValueDef::Param(ir::Block::ENTRY) => {
                let index = function.block_params(ir::Block::ENTRY).iter().position(|&param| param == value);
                return index.map_or(unknown, |index| frame.provenances[index]);
            }
            ValueDef::Result(inst) if !matches!(function[inst].op, ir::Op::Select { .. }) => {
                moved_pointer(&function[inst].op)
            }
            _ => frame.plan.base(frame.module, value),
        };
        let Some(next) = next else { break };
        pointer = next;
    }
    Provenance::writable(object_region(out, frame, pointer).unwrap_or(Region::Unknown))
}

/// The region of the variable or the `alloca` that a pointer is the start of.
fn object_region(out: &Emitter, frame: &Frame, pointer: Operand) -> Option<Region> {
    let origin = match pointer {
        Operand::Value(value) if let ValueDef::Result(inst) = frame.function.value_def(value) => {
            Origin::Alloca(frame.id, inst)
        }
        Operand::Value(_) => return None,
        Operand::Const(mut constant) => loop {
            match *frame.module.constants.kind(constant) {
                ConstKind::Global(global) => break Origin::Variable(global),
                ConstKind::Cast(CastOp::AddrSpaceCast, from) | ConstKind::GetElementPtr { base: from, .. } => {
                    constant = from;
                }
                _ => return None,
            }
        },
    };
    // All dynamic LDS starts at one address.
    let object = out.object(origin).filter(|&object| out.builder.function.objects[object].size.is_some())?;
    Some(own_region(2 * object.index() + 1))
}

/// Of the parameter of a kernel or shader that has this index.
pub fn argument_provenance((index, param): (usize, &ir::Param)) -> Provenance {
    if !param.flags.contains(ParamFlags::NOALIAS) {
        return Provenance::writable(Region::Given);
    }
    Provenance { region: own_region(2 * index), is_read_only: param.flags.contains(ParamFlags::READONLY) }
}

/// A region that overlaps no other. Arguments take the even numbers and objects the odd ones, while numbers last.
fn own_region(number: usize) -> Region {
    u8::try_from(number).map_or(Region::Unknown, Region::Own)
}
