//! Matches a call of an intrinsic against its row in the table.

use super::{Result, rules};
use crate::intrinsic::{Class, Slot};
use crate::{Function, Intrinsic, Module, Operand, Type, TypeKind, Types};

/// The types that a call gives to the overloads `A`, `B` and `C`; `void` for those that it leaves open.
pub(crate) fn overloads(
    types: &Types,
    intrinsic: Intrinsic,
    args: impl Iterator<Item = Type>,
    result: Type,
) -> [Type; 3] {
    fn bind(types: &Types, slot: Slot, ty: Type, bound: &mut [Type; 3]) {
        match slot {
            Slot::Overload(index) if bound[index] == Type::VOID => bound[index] = ty,
            Slot::Pair(first, second) => {
                for (index, &slot) in [(0, first), (1, second)] {
                    bind(types, slot, types.member(ty, index).unwrap_or(Type::VOID), bound);
                }
            }
            _ => {}
        }
    }
    let signature = intrinsic.signature();
    let mut bound = [Type::VOID; 3];
    for (&slot, ty) in signature.params.iter().zip(args).chain([(&signature.result, result)]) {
        bind(types, slot, ty, &mut bound);
    }
    bound
}

pub(super) fn check(
    module: &Module,
    function: &Function,
    intrinsic: Intrinsic,
    args: &[Operand],
    result: Type,
) -> Result {
    let (types, signature, name) = (&module.types, intrinsic.signature(), intrinsic.name());
    let (needed, given) = (signature.params.len(), args.len());
    ensure!(needed == given, "the number of arguments for `{name}` must be {needed}, not {given}");
    let bound = overloads(types, intrinsic, args.iter().map(|&arg| module.type_of(function, arg)), result);
    let fits = |slot, ty| fits(types, signature.overloads, &bound, slot, ty);
    for ((&slot, &arg), number) in signature.params.iter().zip(args).zip(1..) {
        let ty = module.type_of(function, arg);
        ensure!(fits(slot, ty), "argument {number} of `{name}` cannot have type {}", types.display(ty));
        let is_known = !matches!(slot, Slot::Immediate(_)) || module.as_int(arg).is_some();
        ensure!(is_known, "argument {number} of `{name}` must be a constant");
    }
    ensure!(fits(signature.result, result), "with these arguments `{name}` cannot return {}", types.display(result));
    let bits = types.bits(types.scalar(result));
    let width_fits = match intrinsic {
        Intrinsic::Bswap => bits.is_multiple_of(16),
        Intrinsic::SCmp | Intrinsic::UCmp => bits >= 2,
        Intrinsic::PtrMask => bits == types.bits(bound[1]),
        _ => true,
    };
    ensure!(width_fits, "`{name}` does not exist for these widths");
    Ok(())
}

fn fits(types: &Types, classes: &[Class], bound: &[Type; 3], slot: Slot, ty: Type) -> bool {
    let like_first = types.vector_length(ty) == types.vector_length(bound[0]);
    match slot {
        Slot::Fixed(fixed) | Slot::Immediate(fixed) => ty == fixed,
        Slot::Overload(index) => {
            let elementwise = matches!(classes[index], Class::Ints | Class::Floats);
            ty == bound[index] && is_in(types, classes[index], ty) && (like_first || !elementwise)
        }
        Slot::Element => ty == types.scalar(bound[0]),
        Slot::Bools => types.scalar(ty) == Type::I1 && like_first,
        Slot::Vector(element, length) => *types.kind(ty) == TypeKind::Vector { element, length },
        Slot::Pair(&first, &second) => match types.kind(ty) {
            TypeKind::Struct { fields, packed: false } if fields.len() == 2 => {
                fits(types, classes, bound, first, fields[0]) && fits(types, classes, bound, second, fields[1])
            }
            _ => false,
        },
    }
}

fn is_in(types: &Types, class: Class, ty: Type) -> bool {
    let scalar = types.scalar(ty);
    match class {
        Class::Ints => types.is_int(scalar),
        Class::Floats => types.is_float(scalar),
        Class::Int => types.is_int(ty),
        Class::Float => types.is_float(ty),
        Class::IntVector => scalar != ty && types.is_int(scalar),
        Class::FloatVector => scalar != ty && types.is_float(scalar),
        Class::Pointer => types.address_space(ty).is_some(),
        Class::Any => rules::is_scalar(types, scalar),
    }
}
