//! Handles to values, and constants.

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use wavelift_ir::{self as ir, ConstKind};

use super::{Result, Type};

/// Tells the handles of one builder from those of every other. It is random, so that no counter is shared between
/// threads, and it never reaches the output.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Owner(u64);

impl Owner {
    pub fn unique() -> Self {
        Self(RandomState::new().hash_one(()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Constant(u64),
    Made(Owner, ir::Operand),
}

/// A constant, which any function can use; or what a [`Builder`](super::Builder) gave, which only that builder can.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value {
    pub(super) ty: Type,
    pub(super) source: Source,
}

impl Value {
    /// The integer, the float or the address with these bits, which are cut or extended with zeros to fit. A vector has
    /// it in every lane.
    pub const fn constant(ty: Type, bits: u64) -> Self {
        Self { ty, source: Source::Constant(bits) }
    }

    /// Its type.
    pub const fn ty(self) -> Type {
        self.ty
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.source {
            Source::Constant(bits) => write!(f, "{} {bits:#x}", self.ty),
            Source::Made(_, ir::Operand::Value(value)) => write!(f, "{} {value}", self.ty),
            Source::Made(_, ir::Operand::Const(address)) => write!(f, "{} {address}", self.ty),
        }
    }
}

macro_rules! constants_from {
    ($($number:ty => $ty:ident $(by $bits:ident)?,)*) => {$(
        impl From<$number> for Value {
            fn from(number: $number) -> Self {
                Self::constant(Type::$ty, number$(.$bits())? as u64)
            }
        }
    )*};
}

constants_from! {
    bool => BOOL,
    u8 => I8,
    u16 => I16,
    u32 => I32,
    u64 => I64,
    i8 => I8 by cast_unsigned,
    i16 => I16 by cast_unsigned,
    i32 => I32 by cast_unsigned,
    i64 => I64 by cast_unsigned,
    f32 => F32 by to_bits,
    f64 => F64 by to_bits,
}

pub(super) fn constant(module: &mut ir::Module, ty: Type, bits: u64) -> Result<ir::Const> {
    let lowered = ty.lower(&mut module.types)?;
    let kind = match (ty.lanes(), ty.address_space()) {
        _ if bits == 0 => return Ok(module.constants.zero(&module.types, lowered)),
        (None, None) => return Ok(module.constants.scalar(&module.types, lowered, bits.into())),
        (None, Some(_)) => ConstKind::Cast(ir::CastOp::IntToPtr, constant(module, Type::I64, bits)?),
        (Some(_), _) => ConstKind::Splat(constant(module, ty.element(), bits)?),
    };
    Ok(module.constants.intern(lowered, kind))
}
