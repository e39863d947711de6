//! Matches a call of an intrinsic against its row in the table.

use wavelift_isa_defs::{Factor, Matrix, MatrixKind};

use super::{Result, rules};
use crate::Intrinsic::{self, *};
use crate::intrinsic::{Class, Family, Slot};
use crate::{AddressSpace, Function, Module, Operand, Rounding, Type, TypeKind, Types};

/// The types that a call gives to the overloads `A` to `D`; `void` for those that it leaves open.
pub(crate) fn overloads(
    types: &Types,
    intrinsic: Intrinsic,
    args: impl Iterator<Item = Type>,
    result: Type,
) -> [Type; 4] {
    fn bind(types: &Types, slot: Slot, ty: Type, bound: &mut [Type; 4]) {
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
    let mut bound = [Type::VOID; 4];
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
    let types = &module.types;
    let signature = intrinsic.signature();
    let name = intrinsic.name();
    let needed = signature.params.len();
    let given = args.len();
    ensure!(needed == given, "the number of arguments for `{name}` must be {needed}, not {given}");
    let bound = overloads(types, intrinsic, args.iter().map(|&arg| module.type_of(function, arg)), result);
    let fits = |slot, ty| fits(types, signature.overloads, &bound, slot, ty);
    for ((&slot, &arg), number) in signature.params.iter().zip(args).zip(1..) {
        let ty = module.type_of(function, arg);
        ensure!(fits(slot, ty), "argument {number} of `{name}` cannot have type {}", types.display(ty));
        let is_known = !matches!(slot, Slot::Immediate(_) | Slot::Rounding) || module.as_int(arg).is_some();
        ensure!(is_known, "argument {number} of `{name}` must be a constant");
    }
    ensure!(fits(signature.result, result), "with these arguments `{name}` cannot return {}", types.display(result));
    let call = Call { module, function, args, result };
    ensure!(call.widths_fit(intrinsic), "`{name}` does not exist for these widths");
    ensure!(call.shapes_fit(intrinsic), "`{name}` does not exist for these vectors");
    ensure!(call.immediates_fit(intrinsic), "a constant argument of `{name}` is out of range");
    Ok(())
}

/// A call that matches its signature, for the rules that a signature cannot state.
struct Call<'a> {
    module: &'a Module,
    function: &'a Function,
    args: &'a [Operand],
    result: Type,
}

impl Call<'_> {
    fn arg_type(&self, index: usize) -> Type {
        self.module.type_of(self.function, self.args[index])
    }

    fn width(&self, ty: Type) -> u32 {
        self.module.types.bits(self.module.types.scalar(ty))
    }

    fn length(&self, ty: Type) -> u32 {
        self.module.types.vector_length(ty).unwrap_or(1)
    }

    fn immediate(&self, index: usize) -> u128 {
        self.module.as_int(self.args[index]).unwrap_or(0)
    }

    fn widths_fit(&self, intrinsic: Intrinsic) -> bool {
        let width = self.width(self.result);
        let space = self.module.types.address_space(self.module.types.scalar(self.result));
        match intrinsic {
            Bswap => width.is_multiple_of(16),
            SCmp | UCmp => width >= 2,
            QuadMask | WholeQuadMask => self.arg_type(0) == self.result,
            StepVector => width >= 8,
            PtrMask => space.is_some_and(|space| space.index_bits() == self.width(self.arg_type(1))),
            FpTruncRound => width < self.width(self.arg_type(0)),
            MakeResource => matches!(space, Some(AddressSpace::BUFFER_RESOURCE | AddressSpace::BUFFER_FAT_POINTER)),
            _ => true,
        }
    }

    fn have_same_elements(&self, a: Type, b: Type) -> bool {
        self.module.types.scalar(a) == self.module.types.scalar(b)
    }

    /// Whether these vectors are all alike, and together have the elements of `whole`.
    fn are_parts(&self, parts: &[Type], whole: Type) -> bool {
        let is_part = |&part: &Type| {
            self.module.types.vector_length(part).is_some()
                && self.have_same_elements(part, whole)
                && self.length(part) as usize * parts.len() == self.length(whole) as usize
        };
        parts.iter().all(is_part)
    }

    fn shapes_fit(&self, intrinsic: Intrinsic) -> bool {
        match intrinsic {
            Gather => self.length(self.arg_type(0)) == self.length(self.result),
            Scatter => self.length(self.arg_type(0)) == self.length(self.arg_type(1)),
            ExtractVector => self.have_same_elements(self.arg_type(0), self.result),
            InsertVector | Match => self.have_same_elements(self.arg_type(0), self.arg_type(1)),
            PartialReduceAdd | PartialReduceFAdd => {
                self.have_same_elements(self.arg_type(1), self.result)
                    && self.length(self.arg_type(1)).is_multiple_of(self.length(self.result))
            }
            Interleave2 | Interleave3 | Interleave4 | Interleave5 | Interleave6 | Interleave7 | Interleave8 => {
                let parts: Vec<Type> = (0..self.args.len()).map(|index| self.arg_type(index)).collect();
                self.are_parts(&parts, self.result)
            }
            Deinterleave2 | Deinterleave3 | Deinterleave4 | Deinterleave5 | Deinterleave6 | Deinterleave7
            | Deinterleave8 => {
                let TypeKind::Struct { fields, .. } = self.module.types.kind(self.result) else { return false };
                // The name ends in the number of parts.
                let factor = intrinsic.name().strip_prefix("llvm.vector.deinterleave");
                factor.and_then(|factor| factor.parse().ok()) == Some(fields.len())
                    && self.are_parts(fields, self.arg_type(0))
            }
            Mfma(mfma) if mfma.matrix().kind == MatrixKind::MixedFormats => self.holds_formats(mfma.matrix()),
            _ => true,
        }
    }

    /// Whether A and B have enough dwords for the formats that the call chooses. It may choose none that exist.
    fn holds_formats(&self, widest: Matrix) -> bool {
        let Some(matrix) = self.with_formats(widest) else { return true };
        [(0, Factor::A), (1, Factor::B)].into_iter().all(|(index, factor)| {
            let ty = self.arg_type(index);
            let dwords = self.length(ty);
            self.width(ty) == 32 && matches!(dwords, 4 | 6 | 8) && dwords >= matrix.factor_dwords(factor).into()
        })
    }

    fn with_formats(&self, widest: Matrix) -> Option<Matrix> {
        widest.with_formats(self.immediate(3).try_into().ok()?, self.immediate(4).try_into().ok()?)
    }

    fn matrix_immediates_fit(&self, matrix: Matrix) -> bool {
        match matrix.kind {
            MatrixKind::Dense => self.immediate(3) < 8 && self.immediate(4) < 16 && self.immediate(5) < 8,
            MatrixKind::Sparse => self.immediate(4) < 8 && self.immediate(5) < 16,
            MatrixKind::MixedFormats => {
                self.with_formats(matrix).is_some() && self.immediate(5) < 4 && self.immediate(7) < 4
            }
        }
    }

    fn immediates_fit(&self, intrinsic: Intrinsic) -> bool {
        let lies_within =
            |start: u128, part: Type, whole: Type| start + u128::from(self.length(part)) <= self.length(whole).into();
        match intrinsic {
            SMulFix | SMulFixSat | SDivFix | SDivFixSat => self.immediate(2) < self.width(self.result).into(),
            UMulFix | UMulFixSat | UDivFix | UDivFixSat => self.immediate(2) <= self.width(self.result).into(),
            ExtractVector => lies_within(self.immediate(1), self.result, self.arg_type(0)),
            InsertVector => lies_within(self.immediate(2), self.arg_type(1), self.result),
            FpTruncRound => self.immediate(1) < Rounding::ALL.len() as u128,
            Mfma(mfma) => self.matrix_immediates_fit(mfma.matrix()),
            SendMessageForResult => self.immediate(0) <= u8::MAX.into(),
            BitOp3 => self.immediate(3) <= u8::MAX.into(),
            _ if intrinsic.family() == Family::Conversion => {
                let mut params = intrinsic.signature().params.iter().enumerate();
                params.all(|(index, slot)| !matches!(slot, Slot::Immediate(_)) || self.immediate(index) < 4)
            }
            ReadAfterWriteMask | WriteAfterReadMask => self.immediate(2) > 0,
            _ => true,
        }
    }
}

fn fits(types: &Types, classes: &[Class], bound: &[Type; 4], slot: Slot, ty: Type) -> bool {
    let like_first = types.vector_length(ty) == types.vector_length(bound[0]);
    match slot {
        Slot::Fixed(fixed) | Slot::Immediate(fixed) => ty == fixed,
        Slot::Overload(index) => {
            let elementwise = matches!(classes[index], Class::Ints | Class::Floats);
            ty == bound[index] && is_in(types, classes[index], ty) && (like_first || !elementwise)
        }
        Slot::Unnamed(class) => is_in(types, class, ty),
        Slot::Rounding => ty == Type::I32,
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
        Class::Ints | Class::IntOrVector => types.is_int(scalar),
        Class::Floats => types.is_float(scalar),
        Class::Pointers => types.address_space(scalar).is_some(),
        Class::Int => types.is_int(ty),
        Class::Float => types.is_float(ty),
        Class::IntVector => scalar != ty && types.is_int(scalar),
        Class::FloatVector => scalar != ty && types.is_float(scalar),
        Class::BoolVector => scalar != ty && scalar == Type::I1,
        Class::PointerVector => scalar != ty && types.address_space(scalar).is_some(),
        Class::Vector => scalar != ty,
        Class::Struct => matches!(types.kind(ty), TypeKind::Struct { packed: false, .. }),
        Class::Pointer => types.address_space(ty).is_some(),
        Class::Any => rules::is_scalar(types, scalar),
    }
}
