//! The types of values. They belong to no module.

use std::fmt;

use wavelift_ir as ir;

use super::{BuildErrorKind, Result, from_ir_error};

/// The memory that a pointer points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AddressSpace {
    /// Any of the others, through a slower pointer of 64 bits. On gfx6, global memory only.
    Flat,
    /// Memory that the host and all work-items share. Pointers have 64 bits.
    Global,
    /// LDS, which the work-items of one work-group share. Pointers have 32 bits.
    Local,
    /// Global memory that does not change while the kernel runs. Pointers have 64 bits.
    Constant,
    /// The stack of one work-item. Pointers have 32 bits.
    Private,
}

impl AddressSpace {
    pub(super) fn lower(self) -> ir::AddressSpace {
        match self {
            Self::Flat => ir::AddressSpace::FLAT,
            Self::Global => ir::AddressSpace::GLOBAL,
            Self::Local => ir::AddressSpace::LOCAL,
            Self::Constant => ir::AddressSpace::CONSTANT,
            Self::Private => ir::AddressSpace::PRIVATE,
        }
    }

    fn lift(space: ir::AddressSpace) -> Option<Self> {
        let all = [Self::Flat, Self::Global, Self::Local, Self::Constant, Self::Private];
        all.into_iter().find(|known| known.lower() == space)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scalar {
    Int(u32),
    /// One of the types that every module holds.
    Float(ir::Type),
    Pointer(AddressSpace),
}

/// An integer, a float, a pointer, or a vector of one of these. It displays as LLVM spells it.
///
/// An integer has no sign: the operations on it do. A struct in memory is reached by byte offsets, with
/// [`Builder::offset`](super::Builder::offset) over [`Type::I8`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    scalar: Scalar,
    lanes: Option<u32>,
}

impl Type {
    /// An integer of one bit, which comparisons give and branches take.
    pub const BOOL: Self = Self::int(1);
    /// An integer of 8 bits.
    pub const I8: Self = Self::int(8);
    /// An integer of 16 bits.
    pub const I16: Self = Self::int(16);
    /// An integer of 32 bits.
    pub const I32: Self = Self::int(32);
    /// An integer of 64 bits.
    pub const I64: Self = Self::int(64);
    /// LLVM's `half`.
    pub const F16: Self = Self::of(Scalar::Float(ir::Type::HALF));
    /// LLVM's `bfloat`.
    pub const BF16: Self = Self::of(Scalar::Float(ir::Type::BFLOAT));
    /// LLVM's `float`.
    pub const F32: Self = Self::of(Scalar::Float(ir::Type::FLOAT));
    /// LLVM's `double`.
    pub const F64: Self = Self::of(Scalar::Float(ir::Type::DOUBLE));

    const fn of(scalar: Scalar) -> Self {
        Self { scalar, lanes: None }
    }

    /// An integer of any width. A builder accepts 1 to 4096 bits.
    pub const fn int(bits: u32) -> Self {
        Self::of(Scalar::Int(bits))
    }

    /// A pointer into `space`.
    pub const fn pointer(space: AddressSpace) -> Self {
        Self::of(Scalar::Pointer(space))
    }

    /// A vector of this type's [element](Self::element). A builder accepts 1 to 4096 lanes.
    pub const fn vector(self, lanes: u32) -> Self {
        Self { scalar: self.scalar, lanes: Some(lanes) }
    }

    /// The type of a vector's lanes, or a scalar type itself.
    pub const fn element(self) -> Self {
        Self::of(self.scalar)
    }

    /// The length of a vector.
    pub const fn lanes(self) -> Option<u32> {
        self.lanes
    }

    /// The width of an integer, or of those in a vector.
    pub const fn int_bits(self) -> Option<u32> {
        if let Scalar::Int(bits) = self.scalar { Some(bits) } else { None }
    }

    /// Whether this is a float, or a vector of them.
    pub const fn is_float(self) -> bool {
        matches!(self.scalar, Scalar::Float(_))
    }

    /// The address space of a pointer, or of those in a vector.
    pub const fn address_space(self) -> Option<AddressSpace> {
        if let Scalar::Pointer(space) = self.scalar { Some(space) } else { None }
    }

    fn intern(self, types: &mut ir::Types) -> ir::Type {
        let scalar = match self.scalar {
            Scalar::Int(bits) => types.int(bits),
            Scalar::Float(float) => float,
            Scalar::Pointer(space) => types.pointer(space.lower()),
        };
        self.lanes.map_or(scalar, |lanes| types.vector(scalar, lanes))
    }

    /// A type past the limits is refused before it is interned, where it would spoil the module.
    pub(crate) fn lower(self, types: &mut ir::Types) -> Result<ir::Type> {
        self.int_bits().map_or(Ok(()), ir::limits::check_integer).map_err(from_ir_error)?;
        self.lanes.map_or(Ok(()), ir::limits::check_vector).map_err(from_ir_error)?;
        Ok(self.intern(types))
    }

    pub(super) fn lift(types: &ir::Types, ty: ir::Type) -> Result<Self> {
        let element = types.scalar(ty);
        let scalar = match *types.kind(element) {
            ir::TypeKind::Int(bits) => Some(Scalar::Int(bits)),
            ir::TypeKind::Pointer(space) => AddressSpace::lift(space).map(Scalar::Pointer),
            _ => types.is_float(element).then_some(Scalar::Float(element)),
        };
        let unknown = || BuildErrorKind::Type.error(format!("a builder cannot hold a {}", types.display(ty)));
        Ok(Self { scalar: scalar.ok_or_else(unknown)?, lanes: types.vector_length(ty) })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut types = ir::Types::default();
        let ty = self.intern(&mut types);
        write!(f, "{}", types.display(ty))
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
