//! Instructions and their operands. Their meaning is LLVM's.

use crate::keyword::keyword_enum;
use crate::{
    Align, AssemblyId, Atomic, AtomicOp, Const, Flags, Func, Intrinsic, List, Ordering, Position, SignatureId, Type,
    Value,
};

/// An input of an instruction. [`Module::type_of`](crate::Module::type_of) gives its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Value(Value),
    Const(Const),
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<Const> for Operand {
    fn from(constant: Const) -> Self {
        Self::Const(constant)
    }
}

/// An operation with its result.
#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub flags: Flags,
    /// Absent exactly when the result's type is `void`.
    pub result: Option<Value>,
    pub position: Position,
}

/// The element of a shuffle mask that selects nothing.
pub const UNDEFINED_LANE: u32 = u32::MAX;

/// What an instruction does. Arithmetic, comparisons, casts and `select` work on vectors element by element.
#[derive(Clone, Debug)]
pub enum Op {
    Binary {
        op: BinaryOp,
        lhs: Operand,
        rhs: Operand,
    },
    FNeg(Operand),
    /// Compares integers or pointers.
    ICmp {
        predicate: IntPredicate,
        lhs: Operand,
        rhs: Operand,
    },
    FCmp {
        predicate: FloatPredicate,
        lhs: Operand,
        rhs: Operand,
    },
    /// Converts to the result's type.
    Cast {
        op: CastOp,
        value: Operand,
    },
    /// The condition may be a scalar when the values are vectors.
    Select {
        condition: Operand,
        if_true: Operand,
        if_false: Operand,
    },
    Freeze(Operand),
    /// Address arithmetic. The first index steps over whole `element`s and later ones into it. Indices are signed and
    /// of any width; one into a struct is a constant. If the base or an index is a vector, so is the result.
    GetElementPtr {
        element: Type,
        base: Operand,
        indices: List<Operand>,
    },
    /// Reads a value of the result's type.
    Load {
        pointer: Operand,
        align: Align,
        atomic: Option<Atomic>,
    },
    Store {
        pointer: Operand,
        value: Operand,
        align: Align,
        atomic: Option<Atomic>,
    },
    /// Room on the stack for `count` elements. It may stand in any block, and `count` need not be constant.
    /// The result is a private pointer or a flat one.
    Alloca {
        element: Type,
        count: Operand,
        align: Align,
    },
    /// Gives the old value.
    AtomicRmw {
        op: AtomicOp,
        pointer: Operand,
        value: Operand,
        align: Align,
        atomic: Atomic,
    },
    /// Gives `{ old value, i1 success }`. `atomic` holds the ordering on success.
    CmpXchg {
        pointer: Operand,
        expected: Operand,
        new: Operand,
        align: Align,
        atomic: Atomic,
        failure: Ordering,
    },
    Fence(Atomic),
    /// The index is unsigned and of any width. Out of range, even as a constant, it gives poison.
    ExtractElement {
        vector: Operand,
        index: Operand,
    },
    /// The index is as for [`Op::ExtractElement`].
    InsertElement {
        vector: Operand,
        element: Operand,
        index: Operand,
    },
    /// Each mask element indexes `first` and `second` joined, or is [`UNDEFINED_LANE`].
    ShuffleVector {
        first: Operand,
        second: Operand,
        mask: List<u32>,
    },
    ExtractValue {
        aggregate: Operand,
        indices: List<u32>,
    },
    InsertValue {
        aggregate: Operand,
        value: Operand,
        indices: List<u32>,
    },
    /// A direct call that matches the callee's signature. The callee may be only a declaration.
    Call {
        callee: Func,
        args: List<Operand>,
    },
    /// A call through a flat pointer, by the convention `ccc`. The pointer may be a constant: a direct call reads as
    /// this if its signature is not its callee's.
    IndirectCall {
        pointer: Operand,
        signature: SignatureId,
        args: List<Operand>,
    },
    /// A call of inline assembly. With several outputs, the result is a struct of them.
    Assembly {
        statement: AssemblyId,
        args: List<Operand>,
    },
    /// `aligns` holds the `align` attributes of the first two arguments, which `memcpy` and its like rely on.
    Intrinsic {
        intrinsic: Intrinsic,
        args: List<Operand>,
        aligns: [Align; 2],
    },
    /// Valid LLVM that cannot be compiled, as a noun phrase such as "a variadic call". It is an error only if reached.
    Unsupported(Box<str>),
}

keyword_enum! {
    /// An operation on two values of one type.
    BinaryOp {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        UDiv = "udiv",
        SDiv = "sdiv",
        URem = "urem",
        SRem = "srem",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        And = "and",
        Or = "or",
        Xor = "xor",
        FAdd = "fadd",
        FSub = "fsub",
        FMul = "fmul",
        FDiv = "fdiv",
        FRem = "frem",
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }

    pub(crate) fn allowed_flags(self) -> Flags {
        match self {
            Self::Add | Self::Sub | Self::Mul | Self::Shl => Flags::NUW | Flags::NSW,
            Self::UDiv | Self::SDiv | Self::LShr | Self::AShr => Flags::EXACT,
            Self::Or => Flags::DISJOINT,
            Self::URem | Self::SRem | Self::And | Self::Xor => Flags::empty(),
            Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem => Flags::FAST,
        }
    }
}

keyword_enum! {
    /// A conversion.
    CastOp {
        Trunc = "trunc",
        ZExt = "zext",
        SExt = "sext",
        FpTrunc = "fptrunc",
        FpExt = "fpext",
        FpToUi = "fptoui",
        FpToSi = "fptosi",
        UiToFp = "uitofp",
        SiToFp = "sitofp",
        /// Truncates or zero-extends as needed. `ptrtoaddr` reads as this.
        PtrToInt = "ptrtoint",
        /// Truncates or zero-extends as needed.
        IntToPtr = "inttoptr",
        /// The two types may be the same.
        Bitcast = "bitcast",
        AddrSpaceCast = "addrspacecast",
    }
}

impl CastOp {
    pub(crate) fn allowed_flags(self) -> Flags {
        match self {
            Self::Trunc => Flags::NUW | Flags::NSW,
            Self::ZExt | Self::UiToFp => Flags::NNEG,
            Self::FpTrunc | Self::FpExt => Flags::FAST,
            _ => Flags::empty(),
        }
    }

    /// Flags that LLVM 23 added, and that are read but not kept.
    pub(crate) fn ignored_flags(self) -> Flags {
        if matches!(self, Self::UiToFp | Self::SiToFp) { Flags::FAST } else { Flags::empty() }
    }
}

keyword_enum! {
    /// The test of an `icmp`.
    IntPredicate {
        Eq = "eq",
        Ne = "ne",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        Sgt = "sgt",
        Sge = "sge",
        Slt = "slt",
        Sle = "sle",
    }
}

keyword_enum! {
    /// The test of an `fcmp`. As a number, its bits accept equal (1), greater (2), less (4) and unordered (8).
    FloatPredicate {
        False = "false",
        Oeq = "oeq",
        Ogt = "ogt",
        Oge = "oge",
        Olt = "olt",
        Ole = "ole",
        One = "one",
        Ord = "ord",
        Uno = "uno",
        Ueq = "ueq",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        Une = "une",
        True = "true",
    }
}

/// Calls `visit` with a reference to each operand of an operation. A macro, so that one definition serves shared and
/// mutable references.
macro_rules! for_each_operand {
    ($op:expr, $pool:expr, $visit:expr, $($borrow:tt)+) => {{
        let mut list = List::<Operand>::EMPTY;
        match $op {
            Op::Binary { lhs: a, rhs: b, .. }
            | Op::ICmp { lhs: a, rhs: b, .. }
            | Op::FCmp { lhs: a, rhs: b, .. }
            | Op::Store { pointer: a, value: b, .. }
            | Op::AtomicRmw { pointer: a, value: b, .. }
            | Op::ExtractElement { vector: a, index: b }
            | Op::ShuffleVector { first: a, second: b, .. }
            | Op::InsertValue { aggregate: a, value: b, .. } => {
                $visit(a);
                $visit(b);
            }
            Op::FNeg(a)
            | Op::Freeze(a)
            | Op::Cast { value: a, .. }
            | Op::Load { pointer: a, .. }
            | Op::Alloca { count: a, .. }
            | Op::ExtractValue { aggregate: a, .. } => $visit(a),
            Op::Select { condition: a, if_true: b, if_false: c }
            | Op::CmpXchg { pointer: a, expected: b, new: c, .. }
            | Op::InsertElement { vector: a, element: b, index: c } => {
                $visit(a);
                $visit(b);
                $visit(c);
            }
            Op::GetElementPtr { base, indices, .. } => {
                $visit(base);
                list = *indices;
            }
            Op::IndirectCall { pointer, args, .. } => {
                $visit(pointer);
                list = *args;
            }
            Op::Call { args, .. } | Op::Assembly { args, .. } | Op::Intrinsic { args, .. } => list = *args,
            Op::Fence(_) | Op::Unsupported(_) => {}
        }
        for operand in $($borrow)+ $pool[list.range()] {
            $visit(operand);
        }
    }};
}

impl Op {
    /// Calls `visit` with each operand in turn, given the function's table of operand lists.
    #[inline]
    pub(crate) fn visit_operands(&self, pool: &[Operand], mut visit: impl FnMut(Operand)) {
        let mut visit_copy = |operand: &Operand| visit(*operand);
        for_each_operand!(self, pool, visit_copy, &);
    }

    pub(crate) fn update_operands(&mut self, pool: &mut [Operand], mut update: impl FnMut(&mut Operand)) {
        for_each_operand!(self, pool, update, &mut);
    }
}
