//! The intrinsics: one row each, with the name after `llvm.` and the signature.
//!
//! A row reads `Variant = "name" [overloads] (parameters) -> result`. `A`, `B` and `C` stand for the overloaded types,
//! in the order in which they are appended to the name. Calls that say nothing about a program's behaviour or its
//! stack, such as `llvm.dbg.*` and `llvm.experimental.noalias.scope.decl`, are dropped by the parser and have no row.

use crate::{AddressSpace, Type};

/// The types that an overload accepts.
#[derive(Clone, Copy, Debug)]
pub enum Class {
    /// An integer or a vector of them.
    Ints,
    /// A float or a vector of them.
    Floats,
    Int,
    Float,
    IntVector,
    FloatVector,
    Pointer,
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
    /// A struct of two fields.
    Pair(&'static Slot, &'static Slot),
}

/// The types that an intrinsic takes and gives.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub overloads: &'static [Class],
    pub params: &'static [Slot],
    pub result: Slot,
}

const A: Slot = Slot::Overload(0);
const B: Slot = Slot::Overload(1);
const C: Slot = Slot::Overload(2);
const ELEMENT: Slot = Slot::Element;
const BOOLS: Slot = Slot::Bools;
const VOID: Slot = Slot::Fixed(Type::VOID);
const I1: Slot = Slot::Fixed(Type::I1);
const I32: Slot = Slot::Fixed(Type::I32);
const I64: Slot = Slot::Fixed(Type::I64);
const I8: Slot = Slot::Fixed(Type::I8);
const F32: Slot = Slot::Fixed(Type::FLOAT);
const V2I16: Slot = Slot::Vector(Type::I16, 2);
const V2F16: Slot = Slot::Vector(Type::HALF, 2);
const FLAT_PTR: Slot = Slot::Fixed(Type::known_pointer(AddressSpace::FLAT));
const CONSTANT_PTR: Slot = Slot::Fixed(Type::known_pointer(AddressSpace::CONSTANT));
const IMM1: Slot = Slot::Immediate(Type::I1);
const IMM32: Slot = Slot::Immediate(Type::I32);
const A_AND_BOOLS: Slot = Slot::Pair(&A, &BOOLS);
const A_AND_B: Slot = Slot::Pair(&A, &B);
const TWO_A: Slot = Slot::Pair(&A, &A);

macro_rules! intrinsics {
    ($($variant:ident = $name:literal $(| $old:literal)* [$($class:ident),*] ($($param:ident),*) -> $result:ident;)*) => {
        /// A built-in operation. After verification its arguments match the signature in its documentation: `A`, `B`
        /// and `C` are the overloaded types in brackets, with equal vector lengths, and `IMM` marks a constant integer.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic {
            $(
                #[doc = concat!("`llvm.", $name, " ", stringify!([$($class),*] ($($param),*) -> $result), "`")]
                $variant,
            )*
        }

        impl Intrinsic {
            /// Every intrinsic.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name, with `llvm.` and without type suffixes.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!("llvm.", $name),)*
                }
            }

            fn from_stem(stem: &str) -> Option<Self> {
                match stem {
                    $($name $(| $old)* => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub fn signature(self) -> &'static Signature {
                const SIGNATURES: &[Signature] =
                    &[$(Signature { overloads: &[$(Class::$class),*], params: &[$($param),*], result: $result },)*];
                &SIGNATURES[self as usize]
            }
        }
    };
}

impl Intrinsic {
    /// The intrinsic that a name such as `llvm.fma.v4f32` calls.
    pub fn from_name(name: &str) -> Option<Self> {
        let mut stem = name.strip_prefix("llvm.")?;
        // A stem may itself end like a type, as `amdgcn.mul.i24` does, so the longest match wins.
        loop {
            if let Some(intrinsic) = Self::from_stem(stem) {
                return Some(intrinsic);
            }
            let (rest, suffix) = stem.rsplit_once('.')?;
            let digits = suffix.strip_prefix("bf").or_else(|| suffix.strip_prefix(['i', 'f', 'v', 'p']))?;
            if !digits.starts_with(|c: char| c.is_ascii_digit()) {
                return None;
            }
            stem = rest;
        }
    }
}

intrinsics! {
    // Floating point.
    Sqrt = "sqrt" [Floats] (A) -> A;
    Fabs = "fabs" [Floats] (A) -> A;
    CopySign = "copysign" [Floats] (A, A) -> A;
    Fma = "fma" [Floats] (A, A, A) -> A;
    FMulAdd = "fmuladd" [Floats] (A, A, A) -> A;
    Floor = "floor" [Floats] (A) -> A;
    Ceil = "ceil" [Floats] (A) -> A;
    Trunc = "trunc" [Floats] (A) -> A;
    Rint = "rint" [Floats] (A) -> A;
    NearbyInt = "nearbyint" [Floats] (A) -> A;
    Round = "round" [Floats] (A) -> A;
    RoundEven = "roundeven" [Floats] (A) -> A;
    LRint = "lrint" [Ints, Floats] (B) -> A;
    LLRint = "llrint" [Ints, Floats] (B) -> A;
    LRound = "lround" [Ints, Floats] (B) -> A;
    LLRound = "llround" [Ints, Floats] (B) -> A;
    MinNum = "minnum" [Floats] (A, A) -> A;
    MaxNum = "maxnum" [Floats] (A, A) -> A;
    Minimum = "minimum" [Floats] (A, A) -> A;
    Maximum = "maximum" [Floats] (A, A) -> A;
    MinimumNum = "minimumnum" [Floats] (A, A) -> A;
    MaximumNum = "maximumnum" [Floats] (A, A) -> A;
    Sin = "sin" [Floats] (A) -> A;
    Cos = "cos" [Floats] (A) -> A;
    SinCos = "sincos" [Floats] (A) -> TWO_A;
    Exp = "exp" [Floats] (A) -> A;
    Exp2 = "exp2" [Floats] (A) -> A;
    Exp10 = "exp10" [Floats] (A) -> A;
    Log = "log" [Floats] (A) -> A;
    Log2 = "log2" [Floats] (A) -> A;
    Log10 = "log10" [Floats] (A) -> A;
    Pow = "pow" [Floats] (A, A) -> A;
    PowI = "powi" [Floats, Int] (A, B) -> A;
    Ldexp = "ldexp" | "amdgcn.ldexp" [Floats, Ints] (A, B) -> A;
    Frexp = "frexp" [Floats, Ints] (A) -> A_AND_B;
    Canonicalize = "canonicalize" [Floats] (A) -> A;
    ArithmeticFence = "arithmetic.fence" [Floats] (A) -> A;
    IsFpClass = "is.fpclass" [Floats] (A, IMM32) -> BOOLS;
    FpToSiSat = "fptosi.sat" [Ints, Floats] (B) -> A;
    FpToUiSat = "fptoui.sat" [Ints, Floats] (B) -> A;

    // Integers.
    Abs = "abs" [Ints] (A, IMM1) -> A;
    SMin = "smin" [Ints] (A, A) -> A;
    SMax = "smax" [Ints] (A, A) -> A;
    UMin = "umin" [Ints] (A, A) -> A;
    UMax = "umax" [Ints] (A, A) -> A;
    SCmp = "scmp" [Ints, Ints] (B, B) -> A;
    UCmp = "ucmp" [Ints, Ints] (B, B) -> A;
    Ctpop = "ctpop" [Ints] (A) -> A;
    Ctlz = "ctlz" [Ints] (A, IMM1) -> A;
    Cttz = "cttz" [Ints] (A, IMM1) -> A;
    Fshl = "fshl" [Ints] (A, A, A) -> A;
    Fshr = "fshr" | "amdgcn.alignbit" [Ints] (A, A, A) -> A;
    Bswap = "bswap" [Ints] (A) -> A;
    BitReverse = "bitreverse" [Ints] (A) -> A;
    SAddSat = "sadd.sat" [Ints] (A, A) -> A;
    UAddSat = "uadd.sat" [Ints] (A, A) -> A;
    SSubSat = "ssub.sat" [Ints] (A, A) -> A;
    USubSat = "usub.sat" [Ints] (A, A) -> A;
    SShlSat = "sshl.sat" [Ints] (A, A) -> A;
    UShlSat = "ushl.sat" [Ints] (A, A) -> A;
    SAddWithOverflow = "sadd.with.overflow" [Ints] (A, A) -> A_AND_BOOLS;
    UAddWithOverflow = "uadd.with.overflow" [Ints] (A, A) -> A_AND_BOOLS;
    SSubWithOverflow = "ssub.with.overflow" [Ints] (A, A) -> A_AND_BOOLS;
    USubWithOverflow = "usub.with.overflow" [Ints] (A, A) -> A_AND_BOOLS;
    SMulWithOverflow = "smul.with.overflow" [Ints] (A, A) -> A_AND_BOOLS;
    UMulWithOverflow = "umul.with.overflow" [Ints] (A, A) -> A_AND_BOOLS;

    // Reductions over the elements of a vector.
    ReduceAdd = "vector.reduce.add" [IntVector] (A) -> ELEMENT;
    ReduceMul = "vector.reduce.mul" [IntVector] (A) -> ELEMENT;
    ReduceAnd = "vector.reduce.and" [IntVector] (A) -> ELEMENT;
    ReduceOr = "vector.reduce.or" [IntVector] (A) -> ELEMENT;
    ReduceXor = "vector.reduce.xor" [IntVector] (A) -> ELEMENT;
    ReduceSMin = "vector.reduce.smin" [IntVector] (A) -> ELEMENT;
    ReduceSMax = "vector.reduce.smax" [IntVector] (A) -> ELEMENT;
    ReduceUMin = "vector.reduce.umin" [IntVector] (A) -> ELEMENT;
    ReduceUMax = "vector.reduce.umax" [IntVector] (A) -> ELEMENT;
    ReduceFAdd = "vector.reduce.fadd" [FloatVector] (ELEMENT, A) -> ELEMENT;
    ReduceFMul = "vector.reduce.fmul" [FloatVector] (ELEMENT, A) -> ELEMENT;
    ReduceFMin = "vector.reduce.fmin" [FloatVector] (A) -> ELEMENT;
    ReduceFMax = "vector.reduce.fmax" [FloatVector] (A) -> ELEMENT;
    ReduceFMinimum = "vector.reduce.fminimum" [FloatVector] (A) -> ELEMENT;
    ReduceFMaximum = "vector.reduce.fmaximum" [FloatVector] (A) -> ELEMENT;

    // Memory. The last argument of a copy or fill says whether it is volatile.
    Memcpy = "memcpy" [Pointer, Pointer, Int] (A, B, C, IMM1) -> VOID;
    MemcpyInline = "memcpy.inline" [Pointer, Pointer, Int] (A, B, C, IMM1) -> VOID;
    Memmove = "memmove" [Pointer, Pointer, Int] (A, B, C, IMM1) -> VOID;
    Memset = "memset" [Pointer, Int] (A, I8, B, IMM1) -> VOID;
    MemsetInline = "memset.inline" [Pointer, Int] (A, I8, B, IMM1) -> VOID;
    PtrMask = "ptrmask" [Pointer, Int] (A, B) -> A;
    ObjectSize = "objectsize" [Int, Pointer] (B, IMM1, IMM1, IMM1) -> A;
    LaunderInvariantGroup = "launder.invariant.group" [Pointer] (A) -> A;
    StripInvariantGroup = "strip.invariant.group" [Pointer] (A) -> A;

    // Hints and traps. The parser drops the size that lifetime markers had before LLVM 22.
    LifetimeStart = "lifetime.start" [Pointer] (A) -> VOID;
    LifetimeEnd = "lifetime.end" [Pointer] (A) -> VOID;
    Assume = "assume" [] (I1) -> VOID;
    Expect = "expect" | "expect.with.probability" [Ints] (A, A) -> A;
    IsConstant = "is.constant" [Any] (A) -> I1;
    Trap = "trap" | "ubsantrap" [] () -> VOID;
    DebugTrap = "debugtrap" [] () -> VOID;
    ReadCycleCounter = "readcyclecounter" [] () -> I64;

    // The dispatch.
    WorkitemIdX = "amdgcn.workitem.id.x" | "r600.read.tidig.x" [] () -> I32;
    WorkitemIdY = "amdgcn.workitem.id.y" | "r600.read.tidig.y" [] () -> I32;
    WorkitemIdZ = "amdgcn.workitem.id.z" | "r600.read.tidig.z" [] () -> I32;
    WorkgroupIdX = "amdgcn.workgroup.id.x" | "r600.read.tgid.x" [] () -> I32;
    WorkgroupIdY = "amdgcn.workgroup.id.y" | "r600.read.tgid.y" [] () -> I32;
    WorkgroupIdZ = "amdgcn.workgroup.id.z" | "r600.read.tgid.z" [] () -> I32;
    DispatchPtr = "amdgcn.dispatch.ptr" [] () -> CONSTANT_PTR;
    QueuePtr = "amdgcn.queue.ptr" [] () -> CONSTANT_PTR;
    KernargSegmentPtr = "amdgcn.kernarg.segment.ptr" [] () -> CONSTANT_PTR;
    ImplicitArgPtr = "amdgcn.implicitarg.ptr" [] () -> CONSTANT_PTR;
    ImplicitBufferPtr = "amdgcn.implicit.buffer.ptr" [] () -> CONSTANT_PTR;
    DispatchId = "amdgcn.dispatch.id" [] () -> I64;
    GroupStaticSize = "amdgcn.groupstaticsize" [] () -> I32;
    WavefrontSize = "amdgcn.wavefrontsize" [] () -> I32;
    ReadNGroupsX = "r600.read.ngroups.x" [] () -> I32;
    ReadNGroupsY = "r600.read.ngroups.y" [] () -> I32;
    ReadNGroupsZ = "r600.read.ngroups.z" [] () -> I32;
    ReadGlobalSizeX = "r600.read.global.size.x" [] () -> I32;
    ReadGlobalSizeY = "r600.read.global.size.y" [] () -> I32;
    ReadGlobalSizeZ = "r600.read.global.size.z" [] () -> I32;
    ReadLocalSizeX = "r600.read.local.size.x" [] () -> I32;
    ReadLocalSizeY = "r600.read.local.size.y" [] () -> I32;
    ReadLocalSizeZ = "r600.read.local.size.z" [] () -> I32;

    // Synchronisation and machine state.
    Barrier = "amdgcn.s.barrier" [] () -> VOID;
    WaveBarrier = "amdgcn.wave.barrier" [] () -> VOID;
    SchedBarrier = "amdgcn.sched.barrier" [] (IMM32) -> VOID;
    Waitcnt = "amdgcn.s.waitcnt" [] (IMM32) -> VOID;
    Sleep = "amdgcn.s.sleep" [] (IMM32) -> VOID;
    MemTime = "amdgcn.s.memtime" [] () -> I64;
    MemRealTime = "amdgcn.s.memrealtime" [] () -> I64;
    GetReg = "amdgcn.s.getreg" [] (IMM32) -> I32;
    EndPgm = "amdgcn.endpgm" [] () -> VOID;
    IsShared = "amdgcn.is.shared" [] (FLAT_PTR) -> I1;
    IsPrivate = "amdgcn.is.private" [] (FLAT_PTR) -> I1;

    // Single floating-point instructions. `Native` marks those whose plain name is a generic intrinsic's.
    Rcp = "amdgcn.rcp" [Float] (A) -> A;
    Rsq = "amdgcn.rsq" [Float] (A) -> A;
    RsqClamp = "amdgcn.rsq.clamp" [Float] (A) -> A;
    NativeSqrt = "amdgcn.sqrt" [Float] (A) -> A;
    NativeLog2 = "amdgcn.log" [Float] (A) -> A;
    NativeExp2 = "amdgcn.exp2" [Float] (A) -> A;
    NativeSin = "amdgcn.sin" [Float] (A) -> A;
    NativeCos = "amdgcn.cos" [Float] (A) -> A;
    Fract = "amdgcn.fract" [Float] (A) -> A;
    FrexpMant = "amdgcn.frexp.mant" [Float] (A) -> A;
    FrexpExp = "amdgcn.frexp.exp" [Int, Float] (B) -> A;
    Class = "amdgcn.class" [Float] (A, I32) -> I1;
    FMed3 = "amdgcn.fmed3" [Float] (A, A, A) -> A;
    FMulLegacy = "amdgcn.fmul.legacy" [] (F32, F32) -> F32;
    FMadFtz = "amdgcn.fmad.ftz" [Float] (A, A, A) -> A;
    FDivFast = "amdgcn.fdiv.fast" [] (F32, F32) -> F32;
    DivScale = "amdgcn.div.scale" [Float] (A, A, IMM1) -> A_AND_BOOLS;
    DivFmas = "amdgcn.div.fmas" [Float] (A, A, A, I1) -> A;
    DivFixup = "amdgcn.div.fixup" [Float] (A, A, A) -> A;
    TrigPreop = "amdgcn.trig.preop" [Float] (A, I32) -> A;
    CvtPkRtz = "amdgcn.cvt.pkrtz" [] (F32, F32) -> V2F16;
    CvtPkU8F32 = "amdgcn.cvt.pk.u8.f32" [] (F32, I32, I32) -> I32;

    // Single integer instructions.
    Ubfe = "amdgcn.ubfe" [Int] (A, I32, I32) -> A;
    Sbfe = "amdgcn.sbfe" [Int] (A, I32, I32) -> A;
    Sffbh = "amdgcn.sffbh" [Int] (A) -> A;
    AlignByte = "amdgcn.alignbyte" [] (I32, I32, I32) -> I32;
    Perm = "amdgcn.perm" [] (I32, I32, I32) -> I32;
    MulI24 = "amdgcn.mul.i24" [Int] (I32, I32) -> A;
    MulU24 = "amdgcn.mul.u24" [Int] (I32, I32) -> A;
    MulHiI24 = "amdgcn.mulhi.i24" [] (I32, I32) -> I32;
    MulHiU24 = "amdgcn.mulhi.u24" [] (I32, I32) -> I32;
    Lerp = "amdgcn.lerp" [] (I32, I32, I32) -> I32;
    SadU8 = "amdgcn.sad.u8" [] (I32, I32, I32) -> I32;
    SadHiU8 = "amdgcn.sad.hi.u8" [] (I32, I32, I32) -> I32;
    SadU16 = "amdgcn.sad.u16" [] (I32, I32, I32) -> I32;
    MsadU8 = "amdgcn.msad.u8" [] (I32, I32, I32) -> I32;

    // Dot products. The last argument asks for clamping.
    FDot2 = "amdgcn.fdot2" [] (V2F16, V2F16, F32, IMM1) -> F32;
    SDot2 = "amdgcn.sdot2" [] (V2I16, V2I16, I32, IMM1) -> I32;
    UDot2 = "amdgcn.udot2" [] (V2I16, V2I16, I32, IMM1) -> I32;
    SDot4 = "amdgcn.sdot4" [] (I32, I32, I32, IMM1) -> I32;
    UDot4 = "amdgcn.udot4" [] (I32, I32, I32, IMM1) -> I32;
    SDot8 = "amdgcn.sdot8" [] (I32, I32, I32, IMM1) -> I32;
    UDot8 = "amdgcn.udot8" [] (I32, I32, I32, IMM1) -> I32;

    // Operations across the lanes of a wave.
    Ballot = "amdgcn.ballot" [Int] (I1) -> A;
    InverseBallot = "amdgcn.inverse.ballot" [Int] (A) -> I1;
    WaveICmp = "amdgcn.icmp" [Int, Int] (B, B, IMM32) -> A;
    WaveFCmp = "amdgcn.fcmp" [Int, Float] (B, B, IMM32) -> A;
    ReadLane = "amdgcn.readlane" [Any] (A, I32) -> A;
    ReadFirstLane = "amdgcn.readfirstlane" [Any] (A) -> A;
    WriteLane = "amdgcn.writelane" [Any] (A, I32, A) -> A;
    MbcntLo = "amdgcn.mbcnt.lo" [] (I32, I32) -> I32;
    MbcntHi = "amdgcn.mbcnt.hi" [] (I32, I32) -> I32;
    DsSwizzle = "amdgcn.ds.swizzle" [] (I32, IMM32) -> I32;
    DsPermute = "amdgcn.ds.permute" [] (I32, I32) -> I32;
    DsBpermute = "amdgcn.ds.bpermute" [] (I32, I32) -> I32;
    MovDpp = "amdgcn.mov.dpp" [Int] (A, IMM32, IMM32, IMM32, IMM1) -> A;
    UpdateDpp = "amdgcn.update.dpp" [Any] (A, A, IMM32, IMM32, IMM32, IMM1) -> A;
}
