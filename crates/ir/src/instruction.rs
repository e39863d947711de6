//! Instructions and terminators. Their meaning is LLVM's.

use std::fmt;

use crate::keyword::{flag_spellings, keyword_enum};
use crate::{Align, AssemblyId, Block, Const, Func, Intrinsic, List, Position, SignatureId, Type, Value};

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

bitflags::bitflags! {
    /// The keywords and marker metadata of an instruction.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const NUW = 1 << 0;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        const INBOUNDS = 1 << 6;
        /// On `getelementptr`. `INBOUNDS` implies it, without this bit being set.
        const NUSW = 1 << 7;

        const NNAN = 1 << 8;
        const NINF = 1 << 9;
        const NSZ = 1 << 10;
        const ARCP = 1 << 11;
        const CONTRACT = 1 << 12;
        const AFN = 1 << 13;
        const REASSOC = 1 << 14;
        /// All seven fast-math flags.
        const FAST = 0x7f << 8;

        const WEAK = 1 << 15;
        const VOLATILE = 1 << 16;
        /// `!invariant.load`
        const INVARIANT = 1 << 17;
        /// `!amdgpu.noclobber`
        const NOCLOBBER = 1 << 18;
        /// `!nontemporal`
        const NONTEMPORAL = 1 << 19;
        /// `!amdgpu.no.fine.grained.memory`
        const NO_FINE_GRAINED_MEMORY = 1 << 20;
        /// `!amdgpu.no.remote.memory`
        const NO_REMOTE_MEMORY = 1 << 21;
        /// `!amdgpu.ignore.denormal.mode`
        const IGNORE_DENORMAL_MODE = 1 << 22;

        /// `tail` or `musttail`, on the call of a function: the callee does not access the caller's stack.
        const TAIL = 1 << 23;
    }
}

// In the order in which LLVM reads them.
flag_spellings!(Flags, KEYWORDS, from_keyword {
    INBOUNDS = "inbounds",
    NUSW = "nusw",
    NUW = "nuw",
    NSW = "nsw",
    EXACT = "exact",
    DISJOINT = "disjoint",
    NNEG = "nneg",
    SAMESIGN = "samesign",
    FAST = "fast",
    REASSOC = "reassoc",
    NNAN = "nnan",
    NINF = "ninf",
    NSZ = "nsz",
    ARCP = "arcp",
    CONTRACT = "contract",
    AFN = "afn",
    WEAK = "weak",
    VOLATILE = "volatile",
});

flag_spellings!(Flags, METADATA_NAMES, from_metadata_name {
    INVARIANT = "invariant.load",
    NOCLOBBER = "amdgpu.noclobber",
    NONTEMPORAL = "nontemporal",
    NO_FINE_GRAINED_MEMORY = "amdgpu.no.fine.grained.memory",
    NO_REMOTE_MEMORY = "amdgpu.no.remote.memory",
    IGNORE_DENORMAL_MODE = "amdgpu.ignore.denormal.mode",
});

impl Flags {
    /// The keywords that `getelementptr` takes.
    pub(crate) const ADDRESSING: Self = Self::INBOUNDS.union(Self::NUSW).union(Self::NUW);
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

keyword_enum! {
    /// The operation of an `atomicrmw`.
    AtomicOp {
        Xchg = "xchg",
        Add = "add",
        Sub = "sub",
        And = "and",
        Nand = "nand",
        Or = "or",
        Xor = "xor",
        Max = "max",
        Min = "min",
        UMax = "umax",
        UMin = "umin",
        UIncWrap = "uinc_wrap",
        UDecWrap = "udec_wrap",
        USubCond = "usub_cond",
        USubSat = "usub_sat",
        FAdd = "fadd",
        FSub = "fsub",
        FMax = "fmax",
        FMin = "fmin",
        FMaximum = "fmaximum",
        FMinimum = "fminimum",
    }
}

impl AtomicOp {
    /// Whether it takes a float or a vector of floats. `Xchg` takes any scalar, and the others an integer.
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMax | Self::FMin | Self::FMaximum | Self::FMinimum)
    }
}

keyword_enum! {
    /// How an atomic operation orders the memory accesses around it.
    Ordering {
        Unordered = "unordered",
        Monotonic = "monotonic",
        Acquire = "acquire",
        Release = "release",
        AcqRel = "acq_rel",
        SeqCst = "seq_cst",
    }
}

impl Ordering {
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcqRel | Self::SeqCst)
    }

    /// The strongest ordering that this one implies for a load.
    pub fn of_load(self) -> Self {
        match self {
            Self::Release => Self::Monotonic,
            Self::AcqRel => Self::Acquire,
            ordering => ordering,
        }
    }

    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcqRel | Self::SeqCst)
    }
}

keyword_enum! {
    /// The work-items that an atomic operation synchronises with, from fewest to most.
    #[derive(PartialOrd, Ord, Default)]
    Scope {
        SingleThread = "singlethread",
        Wavefront = "wavefront",
        Workgroup = "workgroup",
        Cluster = "cluster",
        Agent = "agent",
        #[default]
        System = "",
    }
}

/// The argument of `syncscope`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SyncScope {
    pub scope: Scope,
    /// The `one-as` forms, which order only the address space of the access.
    pub one_address_space: bool,
}

impl SyncScope {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let before_one_as = if name == "one-as" { Some("") } else { name.strip_suffix("-one-as") };
        let scope = Scope::from_keyword(before_one_as.unwrap_or(name))?;
        Some(Self { scope, one_address_space: before_one_as.is_some() })
    }
}

/// The name, without quotes.
impl fmt::Display for SyncScope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.scope, self.one_address_space) {
            (scope, false) => write!(f, "{scope}"),
            (Scope::System, true) => f.write_str("one-as"),
            (scope, true) => write!(f, "{scope}-one-as"),
        }
    }
}

/// What makes a memory operation atomic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    pub ordering: Ordering,
    pub sync: SyncScope,
}

/// An edge to a block, with one argument for each of the block's parameters.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub block: Block,
    pub args: List<Operand>,
}

/// One arm of a `switch`. The value is a [`ConstKind::Int`](crate::ConstKind::Int).
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub value: Const,
    pub target: Target,
}

/// The end of a block. Several edges may lead to one block, never to the entry block; they then have equal arguments.
#[derive(Clone, Debug)]
pub enum Terminator {
    Return(Option<Operand>),
    Jump(Target),
    Branch {
        condition: Operand,
        if_true: Target,
        if_false: Target,
    },
    /// The cases have distinct values.
    Switch {
        value: Operand,
        default: Target,
        cases: Box<[Case]>,
    },
    Unreachable,
}

/// The edges of a terminator in order. A macro, so that one definition serves shared and mutable references.
macro_rules! targets {
    ($terminator:expr, $iter:ident, $($borrow:tt)+) => {{
        let (first, second, cases): (_, _, $($borrow)+ [Case]) = match $terminator {
            Terminator::Return(_) | Terminator::Unreachable => (None, None, $($borrow)+ []),
            Terminator::Jump(target) => (Some(target), None, $($borrow)+ []),
            Terminator::Branch { if_true, if_false, .. } => (Some(if_true), Some(if_false), $($borrow)+ []),
            Terminator::Switch { default, cases, .. } => (Some(default), None, cases),
        };
        first.into_iter().chain(second).chain(cases.$iter().map(|case| $($borrow)+ case.target))
    }};
}

impl Terminator {
    /// Every edge: true before false, the default before the cases.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        targets!(self, iter, &)
    }

    pub(crate) fn targets_mut(&mut self) -> impl Iterator<Item = &mut Target> {
        targets!(self, iter_mut, &mut)
    }

    /// Updates what it reads itself, and the arguments of its edges.
    pub(crate) fn update_operands(&mut self, pool: &mut [Operand], mut update: impl FnMut(&mut Operand)) {
        if let Self::Return(Some(value)) | Self::Branch { condition: value, .. } | Self::Switch { value, .. } = self {
            update(value);
        }
        for target in self.targets() {
            pool[target.args.range()].iter_mut().for_each(&mut update);
        }
    }

    /// The returned value, the condition or the value switched on.
    pub fn operand(&self) -> Option<Operand> {
        match *self {
            Self::Return(value) => value,
            Self::Branch { condition: value, .. } | Self::Switch { value, .. } => Some(value),
            Self::Jump(_) | Self::Unreachable => None,
        }
    }
}

/// Calls `visit` with a reference to each operand of an operation. A macro, for the same reason as `targets`.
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
