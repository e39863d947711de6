//! The typed indices into a function's tables.

use cranelift_entity::entity_impl;
use smallvec::SmallVec;

/// A dword or a boolean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);
entity_impl!(Value);

impl Value {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
    pub const ZERO: Self = Self(2);
    pub const ONE: Self = Self(3);

    pub fn boolean(truth: bool) -> Self {
        Self(truth.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inst(u32);
entity_impl!(Inst);

/// The dwords of a wider value, low first.
pub type Words = SmallVec<[Value; 4]>;

/// The low and high word of 64 bits.
pub type Pair = [Value; 2];

/// A variable in LDS or on the stack that has no address yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Object(u32);
entity_impl!(Object);
