//! How the values of a type are split into words, and where their parts lie in memory.
//!
//! A value becomes the words of its scalars, in order. An `i1` is one boolean. Any other scalar is as many dwords as
//! cover it, lowest first, and the bits past its width are undefined.

use std::ops::Range;

use smallvec::SmallVec;
use wavelift_ir::{AddressSpace, Type, TypeKind, Types};
use wavelift_lir::{Value, Words};

use crate::expand::float::FloatFormat;

#[derive(Clone, Copy)]
pub struct Layout<'a> {
    types: &'a Types,
}

/// A scalar or vector within a type.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub ty: Type,
    /// In bytes of memory.
    pub offset: u64,
}

pub type Leaves = SmallVec<[Leaf; 2]>;

impl<'a> Layout<'a> {
    pub fn new(types: &'a Types) -> Self {
        Self { types }
    }

    /// The bits of a scalar, or of a vector's element.
    #[inline]
    pub fn width(self, ty: Type) -> u32 {
        self.types.bits(self.types.scalar(ty))
    }

    /// The length of a vector, or 1 for a scalar.
    #[inline]
    pub fn element_count(self, ty: Type) -> usize {
        self.types.vector_length(ty).unwrap_or(1) as usize
    }

    pub fn word_count(self, ty: Type) -> usize {
        match *self.types.kind(ty) {
            // No limit bounds a walk over the element of an empty array.
            TypeKind::Array { length: 0, .. } => 0,
            TypeKind::Array { element, length } => length as usize * self.word_count(element),
            TypeKind::Struct { ref fields, .. } => fields.iter().map(|&field| self.word_count(field)).sum(),
            _ => self.element_count(ty) * self.width(ty).div_ceil(32) as usize,
        }
    }

    /// The format of a float or a vector of them. It is `Single` for any other type.
    pub fn float_format(self, ty: Type) -> FloatFormat {
        match self.types.scalar(ty) {
            Type::HALF => FloatFormat::Half,
            Type::BFLOAT => FloatFormat::BFloat,
            Type::DOUBLE => FloatFormat::Double,
            _ => FloatFormat::Single,
        }
    }

    /// The address space of a pointer or a vector of them.
    pub fn address_space(self, ty: Type) -> AddressSpace {
        self.types.address_space(self.types.scalar(ty)).unwrap_or(AddressSpace::FLAT)
    }

    pub fn leaves(self, ty: Type) -> Leaves {
        let mut leaves = Leaves::new();
        self.collect_leaves(ty, 0, &mut leaves);
        leaves
    }

    fn collect_leaves(self, ty: Type, offset: u64, leaves: &mut Leaves) {
        match *self.types.kind(ty) {
            TypeKind::Void | TypeKind::Opaque(_) => {}
            TypeKind::Array { element, length } => {
                for index in 0..length {
                    self.collect_leaves(element, offset + index * self.types.alloc_size(element), leaves);
                }
            }
            TypeKind::Struct { ref fields, .. } => {
                for (&field, start) in fields.iter().zip(self.types.field_offsets(ty)) {
                    self.collect_leaves(field, offset + start, leaves);
                }
            }
            _ => leaves.push(Leaf { ty, offset }),
        }
    }

    /// The type of each scalar in a value.
    pub fn scalars(self, ty: Type) -> Vec<Type> {
        let elements = |leaf: Leaf| std::iter::repeat_n(self.types.scalar(leaf.ty), self.element_count(leaf.ty));
        self.leaves(ty).into_iter().flat_map(elements).collect()
    }

    pub fn zero(self, ty: Type) -> Words {
        let mut words = Words::new();
        for leaf in self.leaves(ty) {
            let zero = if self.width(leaf.ty) == 1 { Value::FALSE } else { Value::ZERO };
            words.extend(std::iter::repeat_n(zero, self.word_count(leaf.ty)));
        }
        words
    }

    /// Where in an aggregate's words a nested member is.
    pub fn member_words(self, mut ty: Type, indices: &[u32]) -> Range<usize> {
        let mut start = 0;
        for &index in indices {
            let member = self.types.member(ty, index.into()).unwrap_or(Type::VOID);
            start += match self.types.kind(ty) {
                TypeKind::Struct { fields, .. } => {
                    fields[..index as usize].iter().map(|&field| self.word_count(field)).sum()
                }
                _ => index as usize * self.word_count(member),
            };
            ty = member;
        }
        start..start + self.word_count(ty)
    }
}

/// Follows the indices of a `getelementptr` into its type.
pub struct IndexWalk<'a> {
    types: &'a Types,
    ty: Type,
    is_first: bool,
}

/// What one index of a `getelementptr` adds to the address: `offset + index * stride` bytes.
pub struct IndexStep {
    pub offset: u64,
    pub stride: u64,
}

impl<'a> IndexWalk<'a> {
    pub fn new(types: &'a Types, element: Type) -> Self {
        Self { types, ty: element, is_first: true }
    }

    /// Takes the next index. `field` is its value if it is a constant, which it is for a struct.
    pub fn step(&mut self, field: Option<u64>) -> IndexStep {
        let outer = self.ty;
        if std::mem::take(&mut self.is_first) {
            return IndexStep { offset: 0, stride: self.types.alloc_size(outer) };
        }
        match *self.types.kind(outer) {
            TypeKind::Array { element, .. } => {
                self.ty = element;
                IndexStep { offset: 0, stride: self.types.alloc_size(element) }
            }
            // A vector's elements have no padding, however the layout aligns them on their own.
            TypeKind::Vector { element, .. } => {
                self.ty = element;
                IndexStep { offset: 0, stride: self.types.store_size(element) }
            }
            _ => {
                let field = field.unwrap_or(0);
                self.ty = self.types.member(outer, field).unwrap_or(Type::VOID);
                let offset = self.types.field_offsets(outer).get(field as usize).copied().unwrap_or(0);
                IndexStep { offset, stride: 0 }
            }
        }
    }
}
