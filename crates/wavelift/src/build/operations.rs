//! The choices that a builder's methods take.

use wavelift_ir::{self as ir, Flags, Op};

/// Defines a public enum that stands for the IR's of the same name, so that the IR's stays free to change.
macro_rules! mirrors {
    ($($(#[$meta:meta])* $name:ident { $($variant:ident: $doc:literal,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = $doc] $variant,)*
        }

        impl $name {
            pub(super) fn lower(self) -> ir::$name {
                match self {
                    $(Self::$variant => ir::$name::$variant,)*
                }
            }
        }
    )*};
}

mirrors! {
    /// An operation on two values of one type. Integers wrap. Dividing by zero, dividing the least signed integer by
    /// -1 and shifting by the width or more are undefined.
    BinaryOp {
        Add: "Adds integers.",
        Sub: "Subtracts integers.",
        Mul: "Multiplies integers.",
        UDiv: "Divides unsigned integers.",
        SDiv: "Divides signed integers, towards zero.",
        URem: "The remainder of `UDiv`.",
        SRem: "The remainder of `SDiv`.",
        Shl: "Shifts left.",
        LShr: "Shifts right, filling with zeros.",
        AShr: "Shifts right, filling with the sign.",
        And: "Bitwise and.",
        Or: "Bitwise or.",
        Xor: "Bitwise exclusive or.",
        FAdd: "Adds floats.",
        FSub: "Subtracts floats.",
        FMul: "Multiplies floats.",
        FDiv: "Divides floats.",
        FRem: "C's `fmod`.",
    }

    /// A conversion.
    CastOp {
        Trunc: "To a narrower integer.",
        ZExt: "To a wider integer, filling with zeros.",
        SExt: "To a wider integer, filling with the sign.",
        FpTrunc: "To a narrower float.",
        FpExt: "To a wider float.",
        FpToUi: "From a float to an unsigned integer, towards zero. It must be in range.",
        FpToSi: "From a float to a signed integer, towards zero. It must be in range.",
        UiToFp: "From an unsigned integer to a float.",
        SiToFp: "From a signed integer to a float.",
        PtrToInt: "From a pointer to an integer of any width.",
        IntToPtr: "From an integer of any width to a pointer.",
        Bitcast: "To another type with the same bits.",
        AddrSpaceCast: "To or from a flat pointer, or between a global and a constant one.",
    }

    /// A comparison of integers or pointers.
    IntPredicate {
        Eq: "Equal.",
        Ne: "Not equal.",
        Ugt: "Greater, unsigned.",
        Uge: "Greater or equal, unsigned.",
        Ult: "Less, unsigned.",
        Ule: "Less or equal, unsigned.",
        Sgt: "Greater, signed.",
        Sge: "Greater or equal, signed.",
        Slt: "Less, signed.",
        Sle: "Less or equal, signed.",
    }

    /// A comparison of floats. If either is NaN, those that start with `O` are false and those with `U` true.
    FloatPredicate {
        Oeq: "Equal: Rust's `==`.",
        Ogt: "Greater: Rust's `>`.",
        Oge: "Greater or equal: Rust's `>=`.",
        Olt: "Less: Rust's `<`.",
        Ole: "Less or equal: Rust's `<=`.",
        One: "Less or greater.",
        Ord: "Neither is NaN.",
        Uno: "Either is NaN.",
        Ueq: "Equal, or NaN.",
        Ugt: "Greater, or NaN.",
        Uge: "Greater or equal, or NaN.",
        Ult: "Less, or NaN.",
        Ule: "Less or equal, or NaN.",
        Une: "Not equal, or NaN: Rust's `!=`.",
    }

    /// What an atomic operation leaves in memory, from the old value and the operand.
    AtomicOp {
        Xchg: "The operand.",
        Add: "The sum of integers.",
        Sub: "The old integer less the operand.",
        And: "Bitwise and.",
        Nand: "The complement of bitwise and.",
        Or: "Bitwise or.",
        Xor: "Bitwise exclusive or.",
        Max: "The greater, signed.",
        Min: "The lesser, signed.",
        UMax: "The greater, unsigned.",
        UMin: "The lesser, unsigned.",
        UIncWrap: "One more, or zero if the old value is at least the operand.",
        UDecWrap: "One less, or the operand if the old value is zero or above it.",
        FAdd: "The sum of floats.",
        FSub: "The old float less the operand.",
        FMax: "The greater float, ignoring a NaN.",
        FMin: "The lesser float, ignoring a NaN.",
    }

    /// How an atomic operation orders the memory accesses around it, as in Rust and C++.
    Ordering {
        Monotonic: "Not at all: Rust's `Relaxed`.",
        Acquire: "Later accesses stay after it.",
        Release: "Earlier accesses stay before it.",
        AcqRel: "Both `Acquire` and `Release`.",
        SeqCst: "`AcqRel`, and all such operations have one order.",
    }

    /// The work-items that an atomic operation synchronises with. Fewer are cheaper.
    Scope {
        Wavefront: "Those of one wave.",
        Workgroup: "Those of one work-group.",
        Agent: "All on one GPU.",
        System: "All, and the host.",
    }
}

/// A dimension of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// The first.
    X,
    /// The second.
    Y,
    /// The third.
    Z,
}

/// How far floating-point operations may depart from IEEE 754.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FastMath {
    /// Not at all.
    #[default]
    Off,
    /// A multiplication and an addition may be fused: LLVM's `contract`.
    Contract,
    /// They may also be reordered and approximated, and may assume that there is no NaN, infinity or signed zero:
    /// LLVM's `fast`.
    Fast,
}

impl FastMath {
    /// `is_float` says whether the result is stated to be a float.
    pub(super) fn flags_for(self, op: &Op, is_float: bool) -> Flags {
        let applies = match op {
            Op::Binary { op, .. } => op.is_float(),
            Op::FNeg(_) | Op::FCmp { .. } => true,
            Op::Intrinsic { .. } => is_float,
            _ => false,
        };
        match self {
            Self::Contract if applies => Flags::CONTRACT,
            Self::Fast if applies => Flags::FAST,
            _ => Flags::empty(),
        }
    }
}
