//! Typing rules that instructions and constant expressions share.

use super::Result;
use crate::{BinaryOp, CastOp, Constants, Operand, Type, Types};

pub(super) fn is_scalar(types: &Types, ty: Type) -> bool {
    types.is_int(ty) || types.is_float(ty) || types.address_space(ty).is_some()
}

#[inline]
pub(super) fn same(types: &Types, what: &str, found: Type, needed: Type) -> Result {
    ensure!(found == needed, "{what} has type {}, but must be {}", types.display(found), types.display(needed));
    Ok(())
}

#[inline]
pub(super) fn sized(types: &Types, ty: Type) -> Result {
    if types.is_sized(ty) {
        return Ok(());
    }
    Err(match types.wide_float_in(ty) {
        Some(float) => problem!(Unsupported, "{}", wide_float_message(types, float)),
        None => problem!(Type, "type {} has no size on this target", types.display(ty)),
    })
}

/// The parser says the same, so that a list of refusals has it once.
pub(crate) fn wide_float_message(types: &Types, float: Type) -> String {
    format!("type {} has no size on this target", types.display(float))
}

#[inline]
pub(super) fn pointer(types: &Types, ty: Type) -> Result {
    ensure!(types.address_space(ty).is_some(), "an address must be a pointer, not {}", types.display(ty));
    Ok(())
}

pub(super) fn integer(types: &Types, what: &str, ty: Type) -> Result {
    ensure!(types.is_int(ty), "{what} must be an integer, not {}", types.display(ty));
    Ok(())
}

#[inline]
pub(super) fn floats(types: &Types, name: &str, ty: Type) -> Result {
    ensure!(
        types.is_float(types.scalar(ty)),
        "`{name}` needs half, bfloat, float or double, not {}",
        types.display(ty)
    );
    Ok(())
}

#[inline]
pub(super) fn binary(types: &Types, op: BinaryOp, lhs: Type, rhs: Type) -> Result {
    same(types, "the second operand", rhs, lhs)?;
    if op.is_float() {
        return floats(types, op.keyword(), lhs);
    }
    ensure!(types.is_int(types.scalar(lhs)), "`{op}` needs integers, not {}", types.display(lhs));
    Ok(())
}

pub(super) fn compare_integers(types: &Types, lhs: Type, rhs: Type) -> Result {
    let scalar = types.scalar(lhs);
    let comparable = types.is_int(scalar) || types.address_space(scalar).is_some();
    ensure!(comparable, "`icmp` needs integers or pointers, not {}", types.display(lhs));
    same(types, "the second operand", rhs, lhs)
}

pub(super) fn comparison_result(types: &Types, operand: Type, result: Type) -> Result {
    let fits = types.scalar(result) == Type::I1 && types.vector_length(result) == types.vector_length(operand);
    ensure!(fits, "a comparison of {} cannot give {}", types.display(operand), types.display(result));
    Ok(())
}

pub(super) fn select(types: &Types, condition: Type, if_false: Type, result: Type) -> Result {
    let lanes_fit = types.vector_length(condition).is_none_or(|n| types.vector_length(result) == Some(n));
    let fits = types.scalar(condition) == Type::I1 && lanes_fit;
    ensure!(fits, "{} cannot select among {}", types.display(condition), types.display(result));
    same(types, "the second choice", if_false, result)
}

pub(super) fn cast(types: &Types, op: CastOp, from: Type, to: Type) -> Result {
    let source = types.scalar(from);
    let result = types.scalar(to);
    let ints = types.is_int(source) && types.is_int(result);
    let floats = types.is_float(source) && types.is_float(result);
    let widens = types.bits(source) < types.bits(result);
    let narrows = types.bits(source) > types.bits(result);
    let source_space = types.address_space(source);
    let result_space = types.address_space(result);
    let scalars_fit = match op {
        CastOp::Trunc => ints && narrows,
        CastOp::ZExt | CastOp::SExt => ints && widens,
        CastOp::FpTrunc => floats && narrows,
        CastOp::FpExt => floats && widens,
        CastOp::FpToUi | CastOp::FpToSi => types.is_float(source) && types.is_int(result),
        CastOp::UiToFp | CastOp::SiToFp => types.is_int(source) && types.is_float(result),
        CastOp::PtrToInt => source_space.is_some() && types.is_int(result),
        CastOp::IntToPtr => types.is_int(source) && result_space.is_some(),
        CastOp::AddrSpaceCast => source_space.is_some() && result_space.is_some() && source_space != result_space,
        CastOp::Bitcast => source_space == result_space && is_scalar(types, source) && is_scalar(types, result),
    };
    let shapes_fit = match op {
        CastOp::Bitcast => types.bits(from) == types.bits(to),
        _ => types.vector_length(from) == types.vector_length(to),
    };
    ensure!(scalars_fit && shapes_fit, "`{op}` cannot convert {} to {}", types.display(from), types.display(to));
    Ok(())
}

/// Checks a `getelementptr` with these indices and their types.
pub(super) fn address(
    types: &Types,
    constants: &Constants,
    element: Type,
    base: Type,
    result: Type,
    indices: impl Iterator<Item = (Operand, Type)>,
) -> Result {
    pointer(types, types.scalar(base))?;
    sized(types, element)?;
    let mut length = types.vector_length(base);
    let mut current = None;
    for (index, ty) in indices {
        integer(types, "an index", types.scalar(ty))?;
        if let Some(own) = types.vector_length(ty) {
            ensure!(*length.get_or_insert(own) == own, "the vectors of this `getelementptr` differ in length");
        }
        current = Some(match current {
            None => element,
            Some(outer) => step_into(types, constants, outer, index, ty)?,
        });
    }
    let fits = types.scalar(result) == types.scalar(base) && types.vector_length(result) == length;
    ensure!(fits, "this `getelementptr` does not give {}", types.display(result));
    Ok(())
}

fn step_into(types: &Types, constants: &Constants, outer: Type, index: Operand, index_type: Type) -> Result<Type> {
    use crate::TypeKind::*;
    let inner = match (types.kind(outer), index) {
        (&Array { element, .. } | &Vector { element, .. }, _) => Some(element),
        (Struct { .. }, Operand::Const(index)) if types.scalar(index_type) == Type::I32 => {
            constants.as_field_index(index).and_then(|field| types.member(outer, field))
        }
        (Struct { .. }, _) => return Err(problem!(Type, "an index into a struct must be an i32 constant")),
        _ => None,
    };
    inner.ok_or_else(|| problem!(Type, "an index selects nothing in {}", types.display(outer)))
}
