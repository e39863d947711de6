//! Intrinsics: the form of a signature, and how a name leads to a row of the table.

mod matrix;
mod table;

pub use self::matrix::MatrixIntrinsic;
pub use self::table::{Family, Intrinsic};
use crate::Type;
use crate::keyword::keyword_enum;

/// The types that an overload accepts.
#[derive(Clone, Copy, Debug)]
pub enum Class {
    /// An integer or a vector of them.
    Ints,
    /// A float or a vector of them.
    Floats,
    /// A pointer or a vector of them.
    Pointers,
    Int,
    Float,
    /// Unlike with `Ints`, its length is not tied to that of the first overload.
    IntOrVector,
    IntVector,
    FloatVector,
    BoolVector,
    PointerVector,
    Vector,
    Pointer,
    Struct,
    /// Any scalar or vector.
    Any,
}

/// The type of a parameter or result.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
    Fixed(Type),
    /// The same, and the argument must be a constant integer.
    Immediate(Type),
    /// The overloaded type with this index.
    Overload(usize),
    /// The element type of the first overload.
    Element,
    /// `i1`, or a vector of them as long as the first overload.
    Bools,
    Vector(Type, u32),
    /// Any type of the class. Unlike an overload, it is no part of the name.
    Unnamed(Class),
    /// A [`Rounding`]: metadata in the text, and its number as a constant `i32` here.
    Rounding,
    /// A struct of two fields.
    Pair(&'static Slot, &'static Slot),
}

/// The types that an intrinsic takes and gives.
#[derive(Clone, Copy, Debug)]
pub struct IntrinsicSignature {
    pub overloads: &'static [Class],
    pub params: &'static [Slot],
    pub result: Slot,
}

keyword_enum! {
    /// A direction of rounding, numbered as C's `FLT_ROUNDS` has it.
    Rounding {
        TowardZero = "round.towardzero",
        NearestEven = "round.tonearest",
        Upward = "round.upward",
        Downward = "round.downward",
        NearestAway = "round.tonearestaway",
    }
}

impl Intrinsic {
    /// The intrinsic that a name such as `llvm.fma.v4f32` calls.
    pub fn from_name(name: &str) -> Option<Self> {
        stems(name.strip_prefix("llvm.")?).find_map(Self::from_stem)
    }
}

/// A name, and then what is left as its type suffixes come off one by one. A stem may itself end like a type, as
/// `amdgcn.mul.i24` does, so the longest that is known counts.
pub(crate) fn stems(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| {
        let (stem, suffix) = name.rsplit_once('.')?;
        spells_a_type(suffix).then_some(stem)
    })
}

/// The call's types decide what an intrinsic does, so a suffix may spell a type in any usual way: `v4f32`, `float`,
/// `float4`. Any other word may belong to the name of an intrinsic that is unknown here, such as `amdgcn.rsq.foo`.
fn spells_a_type(suffix: &str) -> bool {
    const WITH_NUMBER: &[&str] = &["i", "u", "f", "bf", "fp", "p", "v", "a"];
    const WORDS: &[&str] = &[
        "half", "bfloat", "float", "double", "ptr", "bool", "char", "uchar", "short", "ushort", "int", "uint", "long",
        "ulong",
    ];
    match suffix.find(|c: char| c.is_ascii_digit()).map(|at| &suffix[..at]) {
        Some(letters) => WITH_NUMBER.contains(&letters) || WORDS.contains(&letters) || letters == "<",
        None => WORDS.contains(&suffix),
    }
}
