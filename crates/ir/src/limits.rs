//! Limits on input, well above real use. They bound every recursion and every loop over a type or a constant.

/// Bytes of IR text.
pub const SOURCE_BYTES: usize = 1 << 30;
/// Depth of a type, of a constant, and of brackets in the text.
pub const NESTING: u32 = 64;
/// Width of an integer type. Constants wider than 128 bits must lie in `0..2^128`.
pub const INTEGER_BITS: u32 = 4096;
/// Elements of a vector.
pub const VECTOR_LENGTH: u32 = 4096;
/// Allocated bytes of a type.
pub const TYPE_BYTES: u64 = 1 << 40;
/// Operations in a constant expression.
pub const EXPRESSION_SIZE: u32 = 4096;
/// Scalars in the type of an operand, a result or a parameter; see [`crate::Types::scalar_count`].
pub const VALUE_SCALARS: u64 = 1 << 16;
