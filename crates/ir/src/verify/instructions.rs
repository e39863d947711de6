//! The typing rules of instructions.
//!
//! The parser reads some calls of intrinsics as arithmetic, comparisons, `select` or `freeze`, with the result type that
//! the call states. So those results are checked too. Any other that the operands determine was inferred from them.

use super::{Result, Verifier, intrinsics, rules};
use crate::{
    AddressSpace, Atomic, AtomicOp, Func, Function, Inst, Op, Operand, Ordering, Signature, Type, UNDEFINED_LANE,
};

impl Verifier<'_> {
    pub(super) fn instruction(&mut self, function: &Function, inst: Inst) -> Result {
        let mut operands = Ok(());
        function.visit_operands(inst, |operand| {
            if let (Operand::Const(_), Ok(())) = (operand, &operands) {
                operands = self.operand(function, operand).map(drop);
            }
        });
        operands?;
        let result = function.result_type(inst);
        if result != Type::VOID {
            self.value_type(result)?;
        }
        self.operation(function, &function[inst].op, result)
    }

    pub fn operation(&self, function: &Function, op: &Op, result: Type) -> Result {
        let types = self.types;
        let type_of = |operand| self.module.type_of(function, operand);
        let gives_type_of = |operand| rules::same(types, "the result", result, type_of(operand));
        match *op {
            Op::Binary { op, lhs, rhs } => {
                rules::binary(types, op, type_of(lhs), type_of(rhs))?;
                gives_type_of(lhs)
            }
            Op::FNeg(value) => {
                rules::floats(types, "fneg", type_of(value))?;
                gives_type_of(value)
            }
            Op::Freeze(value) => gives_type_of(value),
            Op::ICmp { lhs, rhs, .. } => {
                rules::compare_integers(types, type_of(lhs), type_of(rhs))?;
                rules::comparison_result(types, type_of(lhs), result)
            }
            Op::FCmp { lhs, rhs, .. } => {
                rules::floats(types, "fcmp", type_of(lhs))?;
                rules::same(types, "the second operand", type_of(rhs), type_of(lhs))?;
                rules::comparison_result(types, type_of(lhs), result)
            }
            Op::Cast { op, value } => rules::cast(types, op, type_of(value), result),
            Op::Select { condition, if_true, if_false } => {
                gives_type_of(if_true)?;
                rules::select(types, type_of(condition), type_of(if_false), result)
            }
            Op::GetElementPtr { element, base, indices } => {
                let indices = function[indices].iter().map(|&index| (index, type_of(index)));
                rules::address(types, &self.module.constants, element, type_of(base), result, indices)
            }
            Op::Load { pointer, atomic, .. } => {
                let forbidden = [Ordering::Release, Ordering::AcqRel];
                self.access("load", type_of(pointer), result, atomic, &forbidden)
            }
            Op::Store { pointer, value, atomic, .. } => {
                let forbidden = [Ordering::Acquire, Ordering::AcqRel];
                self.access("store", type_of(pointer), type_of(value), atomic, &forbidden)
            }
            Op::Alloca { element, count, .. } => {
                rules::sized(types, element)?;
                rules::integer(types, "the count", type_of(count))
            }
            Op::AtomicRmw { op, pointer, value, atomic, .. } => {
                let fits = match op {
                    AtomicOp::Xchg => rules::is_scalar(types, result),
                    _ if op.is_float() => types.is_float(types.scalar(result)),
                    _ => types.is_int(result),
                };
                ensure!(fits, "`atomicrmw {op}` cannot work on {}", types.display(result));
                rules::same(types, "the operand", type_of(value), result)?;
                self.access("atomicrmw", type_of(pointer), result, Some(atomic), &[Ordering::Unordered])
            }
            Op::CmpXchg { pointer, expected, new, atomic, failure, .. } => {
                let ty = type_of(new);
                ensure!(rules::is_scalar(types, ty) && !types.is_float(ty), "`cmpxchg` needs an integer or a pointer");
                rules::same(types, "the expected value", type_of(expected), ty)?;
                let fails_well = matches!(failure, Ordering::Monotonic | Ordering::Acquire | Ordering::SeqCst);
                ensure!(fails_well, "a failing `cmpxchg` cannot be `{failure}`");
                self.access("cmpxchg", type_of(pointer), ty, Some(atomic), &[Ordering::Unordered])
            }
            Op::Fence(Atomic { ordering, .. }) => {
                ensure!(ordering.acquires() || ordering.releases(), "`fence` cannot be `{ordering}`");
                Ok(())
            }
            Op::ExtractElement { vector, index } => {
                self.vector(type_of(vector))?;
                rules::integer(types, "the index", type_of(index))
            }
            Op::InsertElement { element, index, .. } => {
                self.vector(result)?;
                rules::same(types, "the element", type_of(element), types.scalar(result))?;
                rules::integer(types, "the index", type_of(index))
            }
            Op::ShuffleVector { first, second, mask } => {
                let lanes = 2 * self.vector(type_of(first))?;
                let in_range = function[mask].iter().all(|&lane| lane < lanes || lane == UNDEFINED_LANE);
                ensure!(in_range, "the mask must select among {lanes} elements");
                rules::same(types, "the second vector", type_of(second), type_of(first))
            }
            Op::ExtractValue { aggregate, indices } => self.member(type_of(aggregate), &function[indices]).map(drop),
            Op::InsertValue { value, indices, .. } => {
                rules::same(types, "the member", type_of(value), self.member(result, &function[indices])?)
            }
            Op::Call { callee, args } => self.call(callee, function[args].iter().copied().map(type_of)),
            Op::IndirectCall { pointer, signature, args } => {
                rules::same(types, "the callee", type_of(pointer), Type::known_pointer(AddressSpace::FLAT))?;
                self.indirect_call(
                    &self.module.signatures[signature],
                    function[args].iter().copied().map(type_of),
                    result,
                )
            }
            Op::Intrinsic { intrinsic, args, .. } => {
                intrinsics::check(self.module, function, intrinsic, &function[args], result)
            }
            Op::Assembly { .. } | Op::Unsupported(_) => Ok(()),
        }
    }

    #[inline]
    fn access(&self, name: &str, pointer: Type, ty: Type, atomic: Option<Atomic>, forbidden: &[Ordering]) -> Result {
        rules::pointer(self.types, pointer)?;
        rules::sized(self.types, ty)?;
        if let Some(Atomic { ordering, .. }) = atomic {
            ensure!(!forbidden.contains(&ordering), "`{name}` cannot be `{ordering}`");
            let bits = self.types.bits(ty);
            ensure!(bits >= 8 && bits.is_power_of_two(), "{} cannot be accessed atomically", self.types.display(ty));
        }
        Ok(())
    }

    fn vector(&self, ty: Type) -> Result<u32> {
        let length = self.types.vector_length(ty);
        length.ok_or_else(|| problem!(Type, "a vector is needed here, not {}", self.types.display(ty)))
    }

    fn member(&self, aggregate: Type, indices: &[u32]) -> Result<Type> {
        let member = self.types.nested_member(aggregate, indices).filter(|_| !indices.is_empty());
        member.ok_or_else(|| problem!(Type, "indices {indices:?} select nothing in {}", self.types.display(aggregate)))
    }

    fn indirect_call(&self, signature: &Signature, args: impl Iterator<Item = Type>, result: Type) -> Result {
        let matches = args.eq(signature.params.iter().map(|param| param.ty));
        ensure!(matches, "the arguments do not match the signature of the call");
        signature.params.iter().try_for_each(|param| self.param(param))?;
        rules::same(self.types, "the result", result, signature.return_type)
    }

    fn call(&self, callee: Func, args: impl Iterator<Item = Type>) -> Result {
        let callee = &self.module.functions[callee];
        let matches = args.eq(callee.params.iter().map(|param| param.ty));
        ensure!(matches, "the arguments do not match the signature of `@{}`", callee.name);
        Ok(())
    }
}
