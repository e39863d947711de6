//! Limits on input, well above real use. They bound every recursion and every loop over a type or a constant.

use crate::{Error, ErrorKind, Position};

/// Bytes of IR text.
pub const SOURCE_BYTES: usize = 1 << 30;
/// Depth of a type, of a constant, and of brackets in the text.
pub const NESTING: u32 = 64;
/// Width of an integer type.
pub const INTEGER_BITS: u32 = 4096;
/// Elements of a vector.
pub const VECTOR_LENGTH: u32 = 4096;
/// Allocated bytes of a type.
pub const TYPE_BYTES: u64 = 1 << 40;
/// Operations in a constant expression.
pub const EXPRESSION_SIZE: u32 = 4096;
/// Scalars in the type of an operand, a result or a parameter; see [`crate::Types::scalar_count`].
pub const VALUE_SCALARS: u64 = 1 << 16;
/// Bytes of such a type. Nearly all of a larger value would be spilled, which takes too long.
pub const VALUE_BYTES: u64 = 1 << 18;

pub fn check_integer(bits: u32) -> Result<(), Error> {
    check_count("an integer", bits, INTEGER_BITS, "bits")
}

pub fn check_vector(length: u32) -> Result<(), Error> {
    check_count("a vector", length, VECTOR_LENGTH, "elements")
}

fn check_count(whole: &str, count: u32, most: u32, parts: &str) -> Result<(), Error> {
    if !(1..=most).contains(&count) {
        return Err(Error::new(
            ErrorKind::Limit,
            Position::default(),
            format!("{whole} must have 1 to {most} {parts}"),
        ));
    }
    Ok(())
}
