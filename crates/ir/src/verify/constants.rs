//! Checks constants as they are used, each once.

use cranelift_entity::SecondaryMap;

use super::{Result, rules};
use crate::{AddressSpace, Const, ConstKind, Module, Type, TypeKind, limits};

/// The size of a constant's tree. A depth of 0 marks a constant that has not been checked yet.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: u32,
    /// The operations in its largest expression. A shared operand counts at each use.
    operations: u32,
}

pub(super) struct ConstantChecker<'a> {
    module: &'a Module,
    extents: SecondaryMap<Const, Extent>,
}

impl<'a> ConstantChecker<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, extents: SecondaryMap::new() }
    }

    #[inline]
    pub fn check(&mut self, constant: Const) -> Result {
        if self.extents[constant].depth > 0 {
            return Ok(());
        }
        match self.module.constants.kind(constant) {
            // Not recorded, so that checking one number does not cost a table of all the constants.
            ConstKind::Int(_) | ConstKind::Float(_) => self.check_type(constant),
            _ => self.visit(constant, 0).map(drop),
        }
    }

    fn visit(&mut self, constant: Const, enclosing: u32) -> Result<Extent> {
        let known = self.extents[constant];
        let most = limits::NESTING;
        ensure!(enclosing + known.depth.max(1) <= most + 1, Limit, "a constant is cyclic or nested deeper than {most}");
        if known.depth > 0 {
            return Ok(known);
        }
        let (members, operands): (&[Const], &[Const]) = match *self.module.constants.kind(constant) {
            ConstKind::Aggregate(ref members) => (members, &[]),
            ConstKind::Splat(member) => (&[member], &[]),
            ConstKind::Cast(_, value) => (&[], &[value]),
            ConstKind::Binary(_, lhs, rhs) | ConstKind::ICmp(_, lhs, rhs) => (&[], &[lhs, rhs]),
            ConstKind::Select(condition, if_true, if_false) => (&[], &[condition, if_true, if_false]),
            ConstKind::GetElementPtr { base, ref indices, .. } => (indices, &[base]),
            _ => (&[], &[]),
        };
        let is_expression = !operands.is_empty();
        let mut extent = Extent { depth: 1, operations: is_expression.into() };
        for &part in members.iter().chain(operands) {
            let inner = self.visit(part, enclosing + 1)?;
            extent.depth = extent.depth.max(inner.depth + 1);
            extent.operations = if is_expression {
                extent.operations.saturating_add(inner.operations)
            } else {
                extent.operations.max(inner.operations)
            };
        }
        let most = limits::EXPRESSION_SIZE;
        ensure!(extent.operations <= most, Limit, "a constant expression has more than {most} operations");
        self.check_type(constant)?;
        self.extents[constant] = extent;
        Ok(extent)
    }

    fn check_type(&self, constant: Const) -> Result {
        let Module { types, constants, globals, .. } = self.module;
        let ty = constants.ty(constant);
        let fits = match *constants.kind(constant) {
            ConstKind::Int(value) => types.is_int(ty) && value.checked_shr(types.bits(ty)).unwrap_or(0) == 0,
            ConstKind::WideInt(ref value) => types.is_int(ty) && value.bits() <= types.bits(ty).into(),
            ConstKind::Float(bits) => types.is_float(ty) && bits.checked_shr(types.bits(ty)).unwrap_or(0) == 0,
            ConstKind::Zero => types.is_sized(ty) && !types.is_int(ty) && !types.is_float(ty),
            ConstKind::Undef | ConstKind::Poison => ty != Type::VOID,
            ConstKind::Aggregate(ref members) => {
                let count = members.len() as u64;
                ensure!(types.member_count(ty) == Some(count), "{count} members do not make {}", types.display(ty));
                for (index, &member) in (0..).zip(members) {
                    rules::same(types, "a member", constants.ty(member), types.member(ty, index).unwrap_or(ty))?;
                }
                return Ok(());
            }
            ConstKind::Splat(member) => types.vector_length(ty).is_some() && constants.ty(member) == types.scalar(ty),
            ConstKind::Bytes(ref bytes) => {
                *types.kind(ty) == TypeKind::Array { element: Type::I8, length: bytes.len() as u64 }
            }
            ConstKind::Global(global) => types.address_space(ty) == Some(globals[global].address_space),
            ConstKind::Function(_) => types.address_space(ty) == Some(AddressSpace::FLAT),
            ConstKind::GetElementPtr { element, base, ref indices, .. } => {
                let indices = indices.iter().map(|&index| (index.into(), constants.ty(index)));
                return rules::address(types, constants, element, constants.ty(base), ty, indices);
            }
            ConstKind::Cast(op, value) => return rules::cast(types, op, constants.ty(value), ty),
            ConstKind::Binary(op, lhs, rhs) => {
                rules::binary(types, op, constants.ty(lhs), constants.ty(rhs))?;
                constants.ty(lhs) == ty
            }
            ConstKind::ICmp(_, lhs, rhs) => {
                rules::compare_integers(types, constants.ty(lhs), constants.ty(rhs))?;
                return rules::comparison_result(types, constants.ty(lhs), ty);
            }
            ConstKind::Select(condition, if_true, if_false) => {
                rules::select(types, constants.ty(condition), constants.ty(if_false), ty)?;
                constants.ty(if_true) == ty
            }
        };
        ensure!(fits, "this constant cannot have type {}", types.display(ty));
        Ok(())
    }
}
