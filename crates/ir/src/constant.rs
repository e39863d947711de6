//! Interned constants.

use cranelift_entity::{PrimaryMap, entity_impl};
use num_bigint::{BigInt, BigUint};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{BinaryOp, CastOp, Flags, Func, Global, IntPredicate, Type, Types};

/// A handle into [`Constants`]. Equal handles have equal values; the reverse does not hold for addresses and aggregates.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Const(u32);
entity_impl!(Const, "const");

/// What a [`Const`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstKind {
    /// A scalar integer, zero-extended from its width.
    Int(u128),
    /// The same, where that is 2^128 or more.
    WideInt(BigUint),
    /// A scalar float: its bits in its own format, zero-extended.
    Float(u64),
    /// All bits zero: `null`, or `zeroinitializer` of a vector or aggregate. Never a scalar integer or float.
    Zero,
    Undef,
    Poison,
    /// Each member of a vector, array or struct.
    Aggregate(Box<[Const]>),
    /// A vector with this scalar in every element.
    Splat(Const),
    /// An array of `i8`.
    Bytes(Box<[u8]>),
    /// The address of a variable.
    Global(Global),
    /// The address of a function.
    Function(Func),
    /// As [`Op::GetElementPtr`](crate::Op::GetElementPtr).
    GetElementPtr {
        flags: Flags,
        element: Type,
        base: Const,
        indices: Box<[Const]>,
    },
    /// A conversion to the constant's type.
    Cast(CastOp, Const),
    Binary(BinaryOp, Const, Const),
    /// Compares integers or pointers. LLVM 18 was the last to write it.
    ICmp(IntPredicate, Const, Const),
    /// A condition and two choices. LLVM 16 was the last to write it.
    Select(Const, Const, Const),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct ConstData {
    ty: Type,
    kind: ConstKind,
}

/// The constants of a module.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    table: PrimaryMap<Const, ConstData>,
    /// Integers and floats below 2^64, which most operands are, under a key that is cheap to hash.
    scalars: FxHashMap<(Type, u64), Const>,
    others: FxHashMap<ConstData, Const>,
}

impl Constants {
    /// The integer or float of scalar type `ty` with these bits, cut to its width.
    pub fn scalar(&mut self, types: &Types, ty: Type, bits: u128) -> Const {
        let bits = bits & u128::MAX.checked_shr(128u32.saturating_sub(types.bits(ty))).unwrap_or(0);
        let Ok(low) = u64::try_from(bits) else { return self.intern(ty, ConstKind::Int(bits)) };
        *self.scalars.entry((ty, low)).or_insert_with(|| {
            let kind = if types.is_float(ty) { ConstKind::Float(low) } else { ConstKind::Int(bits) };
            self.table.push(ConstData { ty, kind })
        })
    }

    /// The integer of type `ty` that has the same low bits as `value`.
    pub(crate) fn integer(&mut self, types: &Types, ty: Type, value: BigInt) -> Const {
        let (_, bits) = (value & ((BigInt::from(1) << types.bits(ty)) - 1u32)).into_parts();
        match u128::try_from(&bits) {
            Ok(bits) => self.scalar(types, ty, bits),
            Err(_) => self.intern(ty, ConstKind::WideInt(bits)),
        }
    }

    /// The value of any type with all bits zero.
    pub fn zero(&mut self, types: &Types, ty: Type) -> Const {
        if types.is_int(ty) || types.is_float(ty) {
            self.scalar(types, ty, 0)
        } else {
            self.intern(ty, ConstKind::Zero)
        }
    }

    /// Any constant that [`Self::scalar`] and [`Self::zero`] do not make.
    pub fn intern(&mut self, ty: Type, kind: ConstKind) -> Const {
        *self.others.entry(ConstData { ty, kind }).or_insert_with_key(|key| self.table.push(key.clone()))
    }

    /// A constant whose kind is given later by [`Self::define`], for a symbol that is used before its definition.
    pub(crate) fn reserve(&mut self, ty: Type) -> Const {
        self.table.push(ConstData { ty, kind: ConstKind::Poison })
    }

    pub(crate) fn define(&mut self, reserved: Const, kind: ConstKind) {
        self.table[reserved].kind = kind;
    }

    /// These constants and all that they are made of, each once. A variable's initialiser is no part of its address.
    pub fn parts_of(&self, mut worklist: Vec<Const>) -> FxHashSet<Const> {
        let mut parts = FxHashSet::default();
        while let Some(part) = worklist.pop() {
            match *self.kind(part) {
                _ if !parts.insert(part) => {}
                ConstKind::Aggregate(ref members) => worklist.extend(members),
                ConstKind::GetElementPtr { base, ref indices, .. } => worklist.extend(indices.iter().chain([&base])),
                ConstKind::Splat(inner) | ConstKind::Cast(_, inner) => worklist.push(inner),
                ConstKind::Binary(_, a, b) | ConstKind::ICmp(_, a, b) => worklist.extend([a, b]),
                ConstKind::Select(condition, a, b) => worklist.extend([condition, a, b]),
                _ => {}
            }
        }
        parts
    }

    pub fn iter(&self) -> impl Iterator<Item = Const> + use<> {
        self.table.keys()
    }

    #[inline]
    pub fn ty(&self, constant: Const) -> Type {
        self.table[constant].ty
    }

    #[inline]
    pub fn kind(&self, constant: Const) -> &ConstKind {
        &self.table[constant].kind
    }

    /// The value of a scalar integer, zero-extended, if that is below 2^128.
    #[inline]
    pub fn as_int(&self, constant: Const) -> Option<u128> {
        match *self.kind(constant) {
            ConstKind::Int(value) => Some(value),
            _ => None,
        }
    }

    /// The field that a `getelementptr` index into a struct selects: an integer, or a vector of one integer.
    pub fn as_field_index(&self, constant: Const) -> Option<u64> {
        let scalar = match self.kind(constant) {
            ConstKind::Zero => return Some(0),
            ConstKind::Splat(element) => *element,
            ConstKind::Aggregate(elements) => *elements.first().filter(|&first| elements.iter().all(|e| e == first))?,
            _ => constant,
        };
        self.as_int(scalar)?.try_into().ok()
    }
}
