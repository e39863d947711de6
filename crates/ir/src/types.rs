//! Interned types, with their sizes and alignments under the module's data layout.
//!
//! Types are structural, so two handles are equal exactly when the types are. The layout is worked out once, with
//! saturating arithmetic; the verifier then refuses any type that is malformed or past the limits.

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use crate::layout::DataLayout;
use crate::{AddressSpace, Align};

/// A handle into [`Types`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type(u32);
entity_impl!(Type, "type");

impl Type {
    pub const VOID: Self = Self(0);
    pub const I1: Self = Self(1);
    pub const I8: Self = Self(2);
    pub const I16: Self = Self(3);
    pub const I32: Self = Self(4);
    pub const I64: Self = Self(5);
    pub const HALF: Self = Self(6);
    pub const BFLOAT: Self = Self(7);
    pub const FLOAT: Self = Self(8);
    pub const DOUBLE: Self = Self(9);
    const FIRST_POINTER: u32 = 10;

    /// The pointer type for one of the named address spaces, which every module holds.
    pub(crate) const fn known_pointer(space: AddressSpace) -> Self {
        Self(Self::FIRST_POINTER + space.0)
    }
}

/// What a [`Type`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    /// An integer of this many bits.
    Int(u32),
    Half,
    BFloat,
    Float,
    Double,
    Pointer(AddressSpace),
    /// Integers, floats or pointers, packed bit by bit.
    Vector {
        element: Type,
        length: u32,
    },
    Array {
        element: Type,
        length: u64,
    },
    Struct {
        fields: Box<[Type]>,
        packed: bool,
    },
    /// A type with no size here, such as `fp128`, `token` or an opaque struct, by its spelling. Its values can only be
    /// passed around: as parameters, arguments and results, or through `select` and `freeze`.
    Opaque(Box<str>),
}

pub(crate) fn is_wide_float(spelling: &str) -> bool {
    matches!(spelling, "fp128" | "x86_fp80" | "ppc_fp128")
}

#[derive(Clone, Debug)]
struct TypeData {
    kind: TypeKind,
    layout: Layout,
}

#[derive(Clone, Debug, Default)]
struct Layout {
    /// Of a scalar or vector, else 0.
    bits: u64,
    store_size: u64,
    align: Align,
    field_offsets: Box<[u64]>,
    scalar_count: u64,
    depth: u32,
    sized: bool,
}

/// The types of a module.
#[derive(Clone, Debug)]
pub struct Types {
    table: PrimaryMap<Type, TypeData>,
    /// All but the predefined ones.
    interned: FxHashMap<TypeKind, Type>,
    data_layout: DataLayout,
}

impl Default for Types {
    fn default() -> Self {
        Self::new(DataLayout::default())
    }
}

impl Types {
    pub(crate) fn new(data_layout: DataLayout) -> Self {
        use TypeKind::*;
        let mut types = Self { table: PrimaryMap::with_capacity(32), interned: FxHashMap::default(), data_layout };
        let scalars = [Void, Int(1), Int(8), Int(16), Int(32), Int(64), Half, BFloat, Float, Double];
        for kind in scalars.into_iter().chain(AddressSpace::named().map(Pointer)) {
            types.push(kind);
        }
        types
    }

    /// The same types under the same handles, with the sizes that another layout gives them.
    pub(crate) fn under_layout(&self, data_layout: DataLayout) -> Self {
        let mut types = Self { table: PrimaryMap::new(), interned: self.interned.clone(), data_layout };
        for data in self.table.values() {
            types.push(data.kind.clone());
        }
        types
    }

    pub(crate) fn layout(&self) -> &DataLayout {
        &self.data_layout
    }

    pub fn int(&mut self, bits: u32) -> Type {
        match bits {
            1 => Type::I1,
            8 => Type::I8,
            16 => Type::I16,
            32 => Type::I32,
            64 => Type::I64,
            _ => self.intern(TypeKind::Int(bits)),
        }
    }

    pub fn pointer(&mut self, space: AddressSpace) -> Type {
        if space.is_named() { Type::known_pointer(space) } else { self.intern(TypeKind::Pointer(space)) }
    }

    pub fn vector(&mut self, element: Type, length: u32) -> Type {
        self.intern(TypeKind::Vector { element, length })
    }

    pub fn array(&mut self, element: Type, length: u64) -> Type {
        self.intern(TypeKind::Array { element, length })
    }

    pub fn structure(&mut self, fields: &[Type], packed: bool) -> Type {
        self.intern(TypeKind::Struct { fields: fields.into(), packed })
    }

    pub fn opaque(&mut self, spelling: &str) -> Type {
        self.intern(TypeKind::Opaque(spelling.into()))
    }

    /// `scalar`, or a vector of it if `shape` is a vector.
    pub fn shaped_like(&mut self, shape: Type, scalar: Type) -> Type {
        self.vector_length(shape).map_or(scalar, |length| self.vector(scalar, length))
    }

    fn intern(&mut self, kind: TypeKind) -> Type {
        if let Some(&ty) = self.interned.get(&kind) {
            return ty;
        }
        let ty = self.push(kind.clone());
        self.interned.insert(kind, ty);
        ty
    }

    fn push(&mut self, kind: TypeKind) -> Type {
        let layout = self.lay_out(&kind);
        self.table.push(TypeData { kind, layout })
    }

    fn lay_out(&self, kind: &TypeKind) -> Layout {
        let rules = &self.data_layout;
        let scalar = |bits: u64, align| Layout {
            bits,
            store_size: bits.div_ceil(8),
            align,
            scalar_count: 1,
            sized: true,
            ..Layout::default()
        };
        match *kind {
            TypeKind::Void | TypeKind::Opaque(_) => Layout::default(),
            TypeKind::Int(bits) => scalar(bits.into(), rules.integer_align(bits)),
            TypeKind::Half | TypeKind::BFloat => scalar(16, rules.float_align(16)),
            TypeKind::Float => scalar(32, rules.float_align(32)),
            TypeKind::Double => scalar(64, rules.float_align(64)),
            TypeKind::Pointer(space) => scalar(rules.pointer_bits(space).into(), rules.pointer_align(space)),
            TypeKind::Vector { element, length } => {
                let bits = self.table[element].layout.bits.saturating_mul(length.into());
                Layout {
                    scalar_count: length.into(),
                    depth: self.depth(element) + 1,
                    sized: self.is_sized(element),
                    ..scalar(bits, rules.vector_align(bits, self.align(element)))
                }
            }
            TypeKind::Array { element, length } => Layout {
                store_size: self.alloc_size(element).saturating_mul(length),
                align: self.align(element),
                scalar_count: self.scalar_count(element).max(1).saturating_mul(length),
                depth: self.depth(element) + 1,
                sized: self.is_sized(element),
                ..Layout::default()
            },
            TypeKind::Struct { ref fields, packed } => self.lay_out_struct(fields, packed),
        }
    }

    fn lay_out_struct(&self, fields: &[Type], packed: bool) -> Layout {
        let mut layout = Layout { sized: true, ..Layout::default() };
        let mut offsets = Vec::with_capacity(fields.len());
        for &field in fields {
            let align = if packed { Align::ONE } else { self.align(field) };
            let offset = align.round_up(layout.store_size);
            offsets.push(offset);
            layout.store_size = offset.saturating_add(self.alloc_size(field));
            layout.align = layout.align.max(align);
            layout.scalar_count = layout.scalar_count.saturating_add(self.scalar_count(field).max(1));
            layout.depth = layout.depth.max(self.depth(field) + 1);
            layout.sized &= self.is_sized(field);
        }
        layout.store_size = layout.align.round_up(layout.store_size);
        if !packed {
            layout.align = layout.align.max(self.data_layout.aggregate_align());
        }
        Layout { field_offsets: offsets.into(), ..layout }
    }

    /// Every type, each after the types that it contains.
    pub fn iter(&self) -> impl Iterator<Item = Type> + use<> {
        self.table.keys()
    }

    #[inline]
    pub fn kind(&self, ty: Type) -> &TypeKind {
        &self.table[ty].kind
    }

    /// The width of a scalar, or of all the elements of a vector; 0 for any other type.
    #[inline]
    pub fn bits(&self, ty: Type) -> u32 {
        u32::try_from(self.table[ty].layout.bits).unwrap_or(u32::MAX)
    }

    /// The bytes that a load or store touches: 3 for `i24`, 12 for `<3 x i32>`.
    #[inline]
    pub fn store_size(&self, ty: Type) -> u64 {
        self.table[ty].layout.store_size
    }

    /// The distance between array elements: 4 for `i24`, 16 for `<3 x i32>`.
    #[inline]
    pub fn alloc_size(&self, ty: Type) -> u64 {
        self.align(ty).round_up(self.store_size(ty))
    }

    /// The ABI alignment.
    #[inline]
    pub fn align(&self, ty: Type) -> Align {
        self.table[ty].layout.align
    }

    /// The byte offset of each field of a struct; empty for any other type.
    pub fn field_offsets(&self, ty: Type) -> &[u64] {
        &self.table[ty].layout.field_offsets
    }

    /// How many scalars the type holds. An empty member counts as one, so this bounds a walk over the type.
    #[inline]
    pub fn scalar_count(&self, ty: Type) -> u64 {
        self.table[ty].layout.scalar_count
    }

    /// False for `void`, opaque types and whatever contains one. Their sizes read as 0.
    #[inline]
    pub fn is_sized(&self, ty: Type) -> bool {
        self.table[ty].layout.sized
    }

    /// The float wider than `double`, such as `fp128`, that leaves `ty` without a size.
    pub(crate) fn wide_float_in(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Opaque(spelling) => is_wide_float(spelling).then_some(ty),
            TypeKind::Array { element, .. } => self.wide_float_in(*element),
            TypeKind::Struct { fields, .. } => {
                self.wide_float_in(*fields.iter().find(|&&field| !self.is_sized(field))?)
            }
            _ => None,
        }
    }

    pub(crate) fn depth(&self, ty: Type) -> u32 {
        self.table[ty].layout.depth
    }

    /// The element of a vector; any other type itself.
    #[inline]
    pub fn scalar(&self, ty: Type) -> Type {
        match *self.kind(ty) {
            TypeKind::Vector { element, .. } => element,
            _ => ty,
        }
    }

    #[inline]
    pub fn vector_length(&self, ty: Type) -> Option<u32> {
        match *self.kind(ty) {
            TypeKind::Vector { length, .. } => Some(length),
            _ => None,
        }
    }

    pub(crate) fn array_element(&self, ty: Type) -> Option<Type> {
        match *self.kind(ty) {
            TypeKind::Array { element, .. } => Some(element),
            _ => None,
        }
    }

    /// Whether this is a scalar integer.
    #[inline]
    pub fn is_int(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Int(_))
    }

    /// Whether this is a scalar float.
    #[inline]
    pub fn is_float(&self, ty: Type) -> bool {
        matches!(ty, Type::HALF | Type::BFLOAT | Type::FLOAT | Type::DOUBLE)
    }

    /// Whether this is an array or a struct.
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array { .. } | TypeKind::Struct { .. })
    }

    /// The address space of a scalar pointer.
    #[inline]
    pub fn address_space(&self, ty: Type) -> Option<AddressSpace> {
        match *self.kind(ty) {
            TypeKind::Pointer(space) => Some(space),
            _ => None,
        }
    }

    /// The number of elements or fields of a vector, array or struct.
    pub fn member_count(&self, ty: Type) -> Option<u64> {
        match *self.kind(ty) {
            TypeKind::Vector { length, .. } => Some(length.into()),
            TypeKind::Array { length, .. } => Some(length),
            TypeKind::Struct { ref fields, .. } => Some(fields.len() as u64),
            _ => None,
        }
    }

    /// The type of an element or field, if there is one at `index`.
    pub fn member(&self, ty: Type, index: u64) -> Option<Type> {
        match *self.kind(ty) {
            TypeKind::Vector { element, length } => (index < length.into()).then_some(element),
            TypeKind::Array { element, length } => (index < length).then_some(element),
            TypeKind::Struct { ref fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// The type that the indices of an `extractvalue` or `insertvalue` lead to.
    pub fn nested_member(&self, ty: Type, indices: &[u32]) -> Option<Type> {
        indices.iter().try_fold(ty, |ty, &index| self.member(ty, index.into()).filter(|_| self.is_aggregate(ty)))
    }
}
