//! The intrinsics: one row each, under its family, with the name after `llvm.` and the signature.
//!
//! A row reads `Variant = "name" | "older name" [overloads] (parameters) -> result`. `A` to `D` stand for the
//! overloaded types, in the order in which they are appended to the name. An intrinsic that the parser drops, or reads
//! as other instructions, has no row. Nor have those of CDNA's matrix core, which come from the instruction table.

use super::matrix::MatrixIntrinsic;
use super::{Class, IntrinsicSignature, Slot};
use crate::{AddressSpace, Type};

const A: Slot = Slot::Overload(0);
const B: Slot = Slot::Overload(1);
const C: Slot = Slot::Overload(2);
const D: Slot = Slot::Overload(3);
const ELEMENT: Slot = Slot::Element;
const BOOLS: Slot = Slot::Bools;
const VOID: Slot = Slot::Fixed(Type::VOID);
const I1: Slot = Slot::Fixed(Type::I1);
const I32: Slot = Slot::Fixed(Type::I32);
const I64: Slot = Slot::Fixed(Type::I64);
const I16: Slot = Slot::Fixed(Type::I16);
const I8: Slot = Slot::Fixed(Type::I8);
const F32: Slot = Slot::Fixed(Type::FLOAT);
const V2I16: Slot = Slot::Vector(Type::I16, 2);
const V2F16: Slot = Slot::Vector(Type::HALF, 2);
const V2F32: Slot = Slot::Vector(Type::FLOAT, 2);
const V4I32: Slot = Slot::Vector(Type::I32, 4);
const FLAT_PTR: Slot = Slot::Fixed(Type::known_pointer(AddressSpace::FLAT));
const CONSTANT_PTR: Slot = Slot::Fixed(Type::known_pointer(AddressSpace::CONSTANT));
const RESOURCE: Slot = Slot::Fixed(Type::known_pointer(AddressSpace::BUFFER_RESOURCE));
const F16: Slot = Slot::Fixed(Type::HALF);
const BF16: Slot = Slot::Fixed(Type::BFLOAT);
const V2BF16: Slot = Slot::Vector(Type::BFLOAT, 2);
const V6I32: Slot = Slot::Vector(Type::I32, 6);
const V16F32: Slot = Slot::Vector(Type::FLOAT, 16);
const V32F32: Slot = Slot::Vector(Type::FLOAT, 32);
const V32F16: Slot = Slot::Vector(Type::HALF, 32);
const V32BF16: Slot = Slot::Vector(Type::BFLOAT, 32);
const GLOBAL_PTR: Slot = Slot::Fixed(Type::known_pointer(AddressSpace::GLOBAL));
const LDS_PTR: Slot = Slot::Fixed(Type::known_pointer(AddressSpace::LOCAL));
const TWO_I32: Slot = Slot::Pair(&I32, &I32);
const IMM1: Slot = Slot::Immediate(Type::I1);
const IMM16: Slot = Slot::Immediate(Type::I16);
const IMM32: Slot = Slot::Immediate(Type::I32);
const IMM64: Slot = Slot::Immediate(Type::I64);
const ROUNDING: Slot = Slot::Rounding;
const INTEGER: Slot = Slot::Unnamed(Class::Int);
const POINTER: Slot = Slot::Unnamed(Class::Pointer);
const PART: Slot = Slot::Unnamed(Class::Vector);
const PARTS: Slot = Slot::Unnamed(Class::Struct);
const A_AND_BOOLS: Slot = Slot::Pair(&A, &BOOLS);
const A_AND_B: Slot = Slot::Pair(&A, &B);
const TWO_A: Slot = Slot::Pair(&A, &A);

macro_rules! intrinsics {
    ($($(#[$doc:meta])+ $family:ident {
        $($variant:ident = $name:literal $(| $old:literal)* [$($class:ident),*] ($($param:ident),*) -> $result:ident;)*
    })*) => {
        /// A built-in operation. After verification its arguments match the signature in its documentation: `A` to
        /// `D` are the overloaded types in brackets, and `IMM` marks a constant integer.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic {
            $($(
                #[doc = concat!("`llvm.", $name, " ", stringify!([$($class),*] ($($param),*) -> $result), "`")]
                $variant,
            )*)*
            Mfma(MatrixIntrinsic),
        }

        /// Intrinsics that are compiled alike.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Family {
            $($(#[$doc])+ $family,)*
            /// Products of matrices.
            Matrix,
        }

        impl Intrinsic {
            /// Every intrinsic.
            pub fn all() -> impl Iterator<Item = Self> {
                [$($(Self::$variant,)*)*].into_iter().chain(MatrixIntrinsic::all().map(Self::Mfma))
            }

            /// The name, with `llvm.` and without type suffixes.
            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$variant => concat!("llvm.", $name),)*)*
                    Self::Mfma(matrix) => matrix.name(),
                }
            }

            pub fn family(self) -> Family {
                match self {
                    $($(Self::$variant)|* => Family::$family,)*
                    Self::Mfma(_) => Family::Matrix,
                }
            }

            pub(crate) fn from_stem(stem: &str) -> Option<Self> {
                match stem {
                    $($($name $(| $old)* => Some(Self::$variant),)*)*
                    _ => MatrixIntrinsic::from_stem(stem).map(Self::Mfma),
                }
            }

            pub fn signature(self) -> &'static IntrinsicSignature {
                match self {
                    $($(Self::$variant => {
                        &IntrinsicSignature { overloads: &[$(Class::$class),*], params: &[$($param),*], result: $result }
                    })*)*
                    Self::Mfma(matrix) => matrix.signature(),
                }
            }
        }
    };
}

intrinsics! {
    /// Float arithmetic, element by element.
    Float {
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
        IsFpClass = "is.fpclass" [Floats] (A, IMM32) -> BOOLS;
        FpToSiSat = "fptosi.sat" [Ints, Floats] (B) -> A;
        FpToUiSat = "fptoui.sat" [Ints, Floats] (B) -> A;
        Modf = "modf" [Floats] (A) -> TWO_A;
        FpTruncRound = "fptrunc.round" [Floats, Floats] (B, ROUNDING) -> A;

        // `Native` marks those whose plain name is a generic intrinsic's.
        Rcp = "amdgcn.rcp" [Float] (A) -> A;
        Rsq = "amdgcn.rsq" [Float] (A) -> A;
        LogClamp = "amdgcn.log.clamp" [Float] (A) -> A;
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
        FMadFtz = "amdgcn.fmad.ftz" [Float] (A, A, A) -> A;
        FDivFast = "amdgcn.fdiv.fast" [] (F32, F32) -> F32;
        DivScale = "amdgcn.div.scale" [Float] (A, A, IMM1) -> A_AND_BOOLS;
        DivFmas = "amdgcn.div.fmas" [Float] (A, A, A, I1) -> A;
        DivFixup = "amdgcn.div.fixup" [Float] (A, A, A) -> A;
        TrigPreop = "amdgcn.trig.preop" [Float] (A, I32) -> A;
        CvtPkRtz = "amdgcn.cvt.pkrtz" [] (F32, F32) -> V2F16;
    }

    /// Integer arithmetic, element by element.
    Integer {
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
        SMulFix = "smul.fix" [Ints] (A, A, IMM32) -> A;
        UMulFix = "umul.fix" [Ints] (A, A, IMM32) -> A;
        SMulFixSat = "smul.fix.sat" [Ints] (A, A, IMM32) -> A;
        UMulFixSat = "umul.fix.sat" [Ints] (A, A, IMM32) -> A;
        SDivFix = "sdiv.fix" [Ints] (A, A, IMM32) -> A;
        UDivFix = "udiv.fix" [Ints] (A, A, IMM32) -> A;
        SDivFixSat = "sdiv.fix.sat" [Ints] (A, A, IMM32) -> A;
        UDivFixSat = "udiv.fix.sat" [Ints] (A, A, IMM32) -> A;
        CarrylessMul = "clmul" [Ints] (A, A) -> A;
        GetVectorLength = "experimental.get.vector.length" [Int] (A, IMM32, IMM1) -> I32;
        PtrMask = "ptrmask" [Pointers, Ints] (A, B) -> A;
    }

    /// One vector instruction, with the operands in its order.
    Instruction {
        CvtPkU8F32 = "amdgcn.cvt.pk.u8.f32" [] (F32, I32, I32) -> I32;
        CvtPkI16 = "amdgcn.cvt.pk.i16" [] (I32, I32) -> V2I16;
        CvtPkU16 = "amdgcn.cvt.pk.u16" [] (I32, I32) -> V2I16;
        CvtPkNormI16 = "amdgcn.cvt.pknorm.i16" [] (F32, F32) -> V2I16;
        CvtPkNormU16 = "amdgcn.cvt.pknorm.u16" [] (F32, F32) -> V2I16;
        CvtOffF32I4 = "amdgcn.cvt.off.f32.i4" [] (I32) -> F32;
        CubeId = "amdgcn.cubeid" [] (F32, F32, F32) -> F32;
        CubeSc = "amdgcn.cubesc" [] (F32, F32, F32) -> F32;
        CubeTc = "amdgcn.cubetc" [] (F32, F32, F32) -> F32;
        CubeMa = "amdgcn.cubema" [] (F32, F32, F32) -> F32;
        RcpLegacy = "amdgcn.rcp.legacy" [] (F32) -> F32;
        RsqLegacy = "amdgcn.rsq.legacy" [] (F32) -> F32;
        FMulLegacy = "amdgcn.fmul.legacy" [] (F32, F32) -> F32;
        FmaLegacy = "amdgcn.fma.legacy" [] (F32, F32, F32) -> F32;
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
        QsadPkU16U8 = "amdgcn.qsad.pk.u16.u8" [] (I64, I32, I64) -> I64;
        MqsadPkU16U8 = "amdgcn.mqsad.pk.u16.u8" [] (I64, I32, I64) -> I64;
        Prng = "amdgcn.prng.b32" [] (I32) -> I32;
        AshrPkI8 = "amdgcn.ashr.pk.i8.i32" [] (I32, I32, I32) -> I16;
        AshrPkU8 = "amdgcn.ashr.pk.u8.i32" [] (I32, I32, I32) -> I16;
        BitOp3 = "amdgcn.bitop3" [Int] (A, A, A, IMM32) -> A;
        MqsadU32U8 = "amdgcn.mqsad.u32.u8" [] (I64, I32, V4I32) -> V4I32;
    }

    /// Dot products. A constant before a factor says that it is signed, and one at the end asks for clamping.
    Dot {
        FDot2 = "amdgcn.fdot2" [] (V2F16, V2F16, F32, IMM1) -> F32;
        BFDot2 = "amdgcn.fdot2.f32.bf16" [] (V2BF16, V2BF16, F32, IMM1) -> F32;
        BFDot2C = "amdgcn.fdot2c.f32.bf16" [] (V2BF16, V2BF16, F32, IMM1) -> F32;
        SDot2 = "amdgcn.sdot2" [] (V2I16, V2I16, I32, IMM1) -> I32;
        UDot2 = "amdgcn.udot2" [] (V2I16, V2I16, I32, IMM1) -> I32;
        SDot4 = "amdgcn.sdot4" [] (I32, I32, I32, IMM1) -> I32;
        UDot4 = "amdgcn.udot4" [] (I32, I32, I32, IMM1) -> I32;
        SDot8 = "amdgcn.sdot8" [] (I32, I32, I32, IMM1) -> I32;
        UDot8 = "amdgcn.udot8" [] (I32, I32, I32, IMM1) -> I32;
        MixedDot4 = "amdgcn.sudot4" [] (IMM1, I32, IMM1, I32, I32, IMM1) -> I32;
        MixedDot8 = "amdgcn.sudot8" [] (IMM1, I32, IMM1, I32, I32, IMM1) -> I32;
        HalfDot2 = "amdgcn.fdot2.f16.f16" [] (V2F16, V2F16, F16) -> F16;
        BFloatDot2 = "amdgcn.fdot2.bf16.bf16" [] (V2BF16, V2BF16, BF16) -> BF16;
        Dot4Fp8Fp8 = "amdgcn.dot4.f32.fp8.fp8" [] (I32, I32, F32) -> F32;
        Dot4Fp8Bf8 = "amdgcn.dot4.f32.fp8.bf8" [] (I32, I32, F32) -> F32;
        Dot4Bf8Fp8 = "amdgcn.dot4.f32.bf8.fp8" [] (I32, I32, F32) -> F32;
        Dot4Bf8Bf8 = "amdgcn.dot4.f32.bf8.bf8" [] (I32, I32, F32) -> F32;
    }

    /// RDNA's products of matrices, each named as its instruction is. They take A, B and C, and a sparse one then the
    /// indices of A. Constants are as in a dot product, but after a C of 16 bits one chooses the half of its dwords.
    Wmma {
        WmmaF32F16 = "amdgcn.wmma.f32.16x16x16.f16" [FloatVector, FloatVector] (B, B, A) -> A;
        WmmaF32Bf16 = "amdgcn.wmma.f32.16x16x16.bf16" [FloatVector, IntVector] (B, B, A) -> A;
        WmmaF16 = "amdgcn.wmma.f16.16x16x16.f16" [FloatVector, FloatVector] (B, B, A, IMM1) -> A;
        WmmaBf16 = "amdgcn.wmma.bf16.16x16x16.bf16" [IntVector, IntVector] (B, B, A, IMM1) -> A;
        WmmaF16Tied = "amdgcn.wmma.f16.16x16x16.f16.tied" [FloatVector, FloatVector] (B, B, A, IMM1) -> A;
        WmmaBf16Tied = "amdgcn.wmma.bf16.16x16x16.bf16.tied" [IntVector, IntVector] (B, B, A, IMM1) -> A;
        WmmaI8 = "amdgcn.wmma.i32.16x16x16.iu8" [IntVector, IntOrVector] (IMM1, B, IMM1, B, A, IMM1) -> A;
        WmmaI4 = "amdgcn.wmma.i32.16x16x16.iu4" [IntVector, IntOrVector] (IMM1, B, IMM1, B, A, IMM1) -> A;
        WmmaDeepI4 = "amdgcn.wmma.i32.16x16x32.iu4" [IntVector, IntOrVector] (IMM1, B, IMM1, B, A, IMM1) -> A;
        WmmaFp8Fp8 = "amdgcn.wmma.f32.16x16x16.fp8.fp8" [FloatVector, IntOrVector] (B, B, A) -> A;
        WmmaFp8Bf8 = "amdgcn.wmma.f32.16x16x16.fp8.bf8" [FloatVector, IntOrVector] (B, B, A) -> A;
        WmmaBf8Fp8 = "amdgcn.wmma.f32.16x16x16.bf8.fp8" [FloatVector, IntOrVector] (B, B, A) -> A;
        WmmaBf8Bf8 = "amdgcn.wmma.f32.16x16x16.bf8.bf8" [FloatVector, IntOrVector] (B, B, A) -> A;
        SparseF32F16 = "amdgcn.swmmac.f32.16x16x32.f16" [FloatVector, FloatVector, FloatVector, Int] (B, C, A, D) -> A;
        SparseF32Bf16 = "amdgcn.swmmac.f32.16x16x32.bf16" [FloatVector, IntVector, IntVector, Int] (B, C, A, D) -> A;
        SparseF16 = "amdgcn.swmmac.f16.16x16x32.f16" [FloatVector, FloatVector, FloatVector, Int] (B, C, A, D) -> A;
        SparseBf16 = "amdgcn.swmmac.bf16.16x16x32.bf16" [IntVector, IntVector, IntVector, Int] (B, C, A, D) -> A;
        SparseI8 = "amdgcn.swmmac.i32.16x16x32.iu8" [IntVector, IntOrVector, IntOrVector, Int] (IMM1, B, IMM1, C, A, D, IMM1) -> A;
        SparseI4 = "amdgcn.swmmac.i32.16x16x32.iu4" [IntVector, IntOrVector, IntOrVector, Int] (IMM1, B, IMM1, C, A, D, IMM1) -> A;
        SparseDeepI4 = "amdgcn.swmmac.i32.16x16x64.iu4" [IntVector, IntOrVector, IntOrVector, Int] (IMM1, B, IMM1, C, A, D, IMM1) -> A;
        SparseFp8Fp8 = "amdgcn.swmmac.f32.16x16x32.fp8.fp8" [FloatVector, IntOrVector, IntOrVector, Int] (B, C, A, D) -> A;
        SparseFp8Bf8 = "amdgcn.swmmac.f32.16x16x32.fp8.bf8" [FloatVector, IntOrVector, IntOrVector, Int] (B, C, A, D) -> A;
        SparseBf8Fp8 = "amdgcn.swmmac.f32.16x16x32.bf8.fp8" [FloatVector, IntOrVector, IntOrVector, Int] (B, C, A, D) -> A;
        SparseBf8Bf8 = "amdgcn.swmmac.f32.16x16x32.bf8.bf8" [FloatVector, IntOrVector, IntOrVector, Int] (B, C, A, D) -> A;
    }

    /// Conversions of small floats, each named as its instruction is. The constants at the end choose the byte or half
    /// of the source, and then that of the result. The rest of the result comes from an argument.
    Conversion {
        CvtF32Fp8 = "amdgcn.cvt.f32.fp8" [] (I32, IMM32) -> F32;
        CvtPkF32Fp8 = "amdgcn.cvt.pk.f32.fp8" [] (I32, IMM1) -> V2F32;
        CvtPkFp8F32 = "amdgcn.cvt.pk.fp8.f32" [] (F32, F32, I32, IMM1) -> I32;
        CvtSrFp8F32 = "amdgcn.cvt.sr.fp8.f32" [] (F32, I32, I32, IMM32) -> I32;
        CvtF32Bf8 = "amdgcn.cvt.f32.bf8" [] (I32, IMM32) -> F32;
        CvtPkF32Bf8 = "amdgcn.cvt.pk.f32.bf8" [] (I32, IMM1) -> V2F32;
        CvtPkBf8F32 = "amdgcn.cvt.pk.bf8.f32" [] (F32, F32, I32, IMM1) -> I32;
        CvtSrBf8F32 = "amdgcn.cvt.sr.bf8.f32" [] (F32, I32, I32, IMM32) -> I32;
        CvtSrF16F32 = "amdgcn.cvt.sr.f16.f32" [] (V2F16, F32, I32, IMM1) -> V2F16;
        CvtSrBf16F32 = "amdgcn.cvt.sr.bf16.f32" [] (V2BF16, F32, I32, IMM1) -> V2BF16;
        ScalePkFp8F32 = "amdgcn.cvt.scalef32.pk.fp8.f32" [] (V2I16, F32, F32, F32, IMM1) -> V2I16;
        ScalePkBf8F32 = "amdgcn.cvt.scalef32.pk.bf8.f32" [] (V2I16, F32, F32, F32, IMM1) -> V2I16;
        ScaleSrFp8F32 = "amdgcn.cvt.scalef32.sr.fp8.f32" [] (I32, F32, I32, F32, IMM32) -> I32;
        ScaleSrBf8F32 = "amdgcn.cvt.scalef32.sr.bf8.f32" [] (I32, F32, I32, F32, IMM32) -> I32;
        ScalePkF32Fp8 = "amdgcn.cvt.scalef32.pk.f32.fp8" [] (I32, F32, IMM1) -> V2F32;
        ScalePkF32Bf8 = "amdgcn.cvt.scalef32.pk.f32.bf8" [] (I32, F32, IMM1) -> V2F32;
        ScaleF32Fp8 = "amdgcn.cvt.scalef32.f32.fp8" [] (I32, F32, IMM32) -> F32;
        ScaleF32Bf8 = "amdgcn.cvt.scalef32.f32.bf8" [] (I32, F32, IMM32) -> F32;
        ScalePkFp4F32 = "amdgcn.cvt.scalef32.pk.fp4.f32" [] (I32, F32, F32, F32, IMM32) -> I32;
        ScaleSrPkFp4F32 = "amdgcn.cvt.scalef32.sr.pk.fp4.f32" [] (I32, V2F32, I32, F32, IMM32) -> I32;
        ScalePkF32Fp4 = "amdgcn.cvt.scalef32.pk.f32.fp4" [] (I32, F32, IMM32) -> V2F32;
        ScalePkFp8F16 = "amdgcn.cvt.scalef32.pk.fp8.f16" [] (V2I16, V2F16, F32, IMM1) -> V2I16;
        ScalePkBf8F16 = "amdgcn.cvt.scalef32.pk.bf8.f16" [] (V2I16, V2F16, F32, IMM1) -> V2I16;
        ScaleSrFp8F16 = "amdgcn.cvt.scalef32.sr.fp8.f16" [] (I32, F16, I32, F32, IMM32) -> I32;
        ScaleSrBf8F16 = "amdgcn.cvt.scalef32.sr.bf8.f16" [] (I32, F16, I32, F32, IMM32) -> I32;
        ScalePkFp8Bf16 = "amdgcn.cvt.scalef32.pk.fp8.bf16" [] (V2I16, V2BF16, F32, IMM1) -> V2I16;
        ScalePkBf8Bf16 = "amdgcn.cvt.scalef32.pk.bf8.bf16" [] (V2I16, V2BF16, F32, IMM1) -> V2I16;
        ScaleSrFp8Bf16 = "amdgcn.cvt.scalef32.sr.fp8.bf16" [] (I32, BF16, I32, F32, IMM32) -> I32;
        ScaleSrBf8Bf16 = "amdgcn.cvt.scalef32.sr.bf8.bf16" [] (I32, BF16, I32, F32, IMM32) -> I32;
        ScalePkF16Fp8 = "amdgcn.cvt.scalef32.pk.f16.fp8" [] (I32, F32, IMM1) -> V2F16;
        ScalePkF16Bf8 = "amdgcn.cvt.scalef32.pk.f16.bf8" [] (I32, F32, IMM1) -> V2F16;
        ScaleF16Fp8 = "amdgcn.cvt.scalef32.f16.fp8" [] (V2F16, I32, F32, IMM32, IMM1) -> V2F16;
        ScaleF16Bf8 = "amdgcn.cvt.scalef32.f16.bf8" [] (V2F16, I32, F32, IMM32, IMM1) -> V2F16;
        ScalePkFp4F16 = "amdgcn.cvt.scalef32.pk.fp4.f16" [] (I32, V2F16, F32, IMM32) -> I32;
        ScalePkFp4Bf16 = "amdgcn.cvt.scalef32.pk.fp4.bf16" [] (I32, V2BF16, F32, IMM32) -> I32;
        ScaleSrPkFp4F16 = "amdgcn.cvt.scalef32.sr.pk.fp4.f16" [] (I32, V2F16, I32, F32, IMM32) -> I32;
        ScaleSrPkFp4Bf16 = "amdgcn.cvt.scalef32.sr.pk.fp4.bf16" [] (I32, V2BF16, I32, F32, IMM32) -> I32;
        ScalePkF16Fp4 = "amdgcn.cvt.scalef32.pk.f16.fp4" [] (I32, F32, IMM32) -> V2F16;
        ScalePkBf16Fp4 = "amdgcn.cvt.scalef32.pk.bf16.fp4" [] (I32, F32, IMM32) -> V2BF16;
        Scale2xPk16Fp6F32 = "amdgcn.cvt.scalef32.2xpk16.fp6.f32" [] (V16F32, V16F32, F32) -> V6I32;
        Scale2xPk16Bf6F32 = "amdgcn.cvt.scalef32.2xpk16.bf6.f32" [] (V16F32, V16F32, F32) -> V6I32;
        ScaleSrPk32Fp6F32 = "amdgcn.cvt.scalef32.sr.pk32.fp6.f32" [] (V32F32, I32, F32) -> V6I32;
        ScaleSrPk32Bf6F32 = "amdgcn.cvt.scalef32.sr.pk32.bf6.f32" [] (V32F32, I32, F32) -> V6I32;
        ScalePk32F32Fp6 = "amdgcn.cvt.scalef32.pk32.f32.fp6" [] (V6I32, F32) -> V32F32;
        ScalePk32F32Bf6 = "amdgcn.cvt.scalef32.pk32.f32.bf6" [] (V6I32, F32) -> V32F32;
        ScalePk32Fp6F16 = "amdgcn.cvt.scalef32.pk32.fp6.f16" [] (V32F16, F32) -> V6I32;
        ScalePk32Fp6Bf16 = "amdgcn.cvt.scalef32.pk32.fp6.bf16" [] (V32BF16, F32) -> V6I32;
        ScalePk32Bf6F16 = "amdgcn.cvt.scalef32.pk32.bf6.f16" [] (V32F16, F32) -> V6I32;
        ScalePk32Bf6Bf16 = "amdgcn.cvt.scalef32.pk32.bf6.bf16" [] (V32BF16, F32) -> V6I32;
        ScaleSrPk32Fp6F16 = "amdgcn.cvt.scalef32.sr.pk32.fp6.f16" [] (V32F16, I32, F32) -> V6I32;
        ScaleSrPk32Fp6Bf16 = "amdgcn.cvt.scalef32.sr.pk32.fp6.bf16" [] (V32BF16, I32, F32) -> V6I32;
        ScaleSrPk32Bf6F16 = "amdgcn.cvt.scalef32.sr.pk32.bf6.f16" [] (V32F16, I32, F32) -> V6I32;
        ScaleSrPk32Bf6Bf16 = "amdgcn.cvt.scalef32.sr.pk32.bf6.bf16" [] (V32BF16, I32, F32) -> V6I32;
        ScalePk32F16Fp6 = "amdgcn.cvt.scalef32.pk32.f16.fp6" [] (V6I32, F32) -> V32F16;
        ScalePk32Bf16Fp6 = "amdgcn.cvt.scalef32.pk32.bf16.fp6" [] (V6I32, F32) -> V32BF16;
        ScalePk32F16Bf6 = "amdgcn.cvt.scalef32.pk32.f16.bf6" [] (V6I32, F32) -> V32F16;
        ScalePk32Bf16Bf6 = "amdgcn.cvt.scalef32.pk32.bf16.bf6" [] (V6I32, F32) -> V32BF16;
        ScalePkBf16Fp8 = "amdgcn.cvt.scalef32.pk.bf16.fp8" [] (I32, F32, IMM1) -> V2BF16;
        ScalePkBf16Bf8 = "amdgcn.cvt.scalef32.pk.bf16.bf8" [] (I32, F32, IMM1) -> V2BF16;
    }

    /// Reductions over the elements of a vector.
    Reduction {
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
        PartialReduceAdd = "vector.partial.reduce.add" | "experimental.vector.partial.reduce.add" [IntVector, IntVector] (A, B) -> A;
        PartialReduceFAdd = "vector.partial.reduce.fadd" [FloatVector, FloatVector] (A, B) -> A;
    }

    /// Rearranging and searching vectors, and making masks.
    Vector {
        Reverse = "vector.reverse" | "experimental.vector.reverse" [Vector] (A) -> A;
        SpliceLeft = "vector.splice.left" [Vector] (A, A, I32) -> A;
        SpliceRight = "vector.splice.right" [Vector] (A, A, I32) -> A;
        ExtractVector = "vector.extract" | "experimental.vector.extract" [Vector, Vector] (B, IMM64) -> A;
        InsertVector = "vector.insert" | "experimental.vector.insert" [Vector, Vector] (A, B, IMM64) -> A;
        Interleave2 = "vector.interleave2" | "experimental.vector.interleave2" [Vector] (PART, PART) -> A;
        Interleave3 = "vector.interleave3" [Vector] (PART, PART, PART) -> A;
        Interleave4 = "vector.interleave4" [Vector] (PART, PART, PART, PART) -> A;
        Interleave5 = "vector.interleave5" [Vector] (PART, PART, PART, PART, PART) -> A;
        Interleave6 = "vector.interleave6" [Vector] (PART, PART, PART, PART, PART, PART) -> A;
        Interleave7 = "vector.interleave7" [Vector] (PART, PART, PART, PART, PART, PART, PART) -> A;
        Interleave8 = "vector.interleave8" [Vector] (PART, PART, PART, PART, PART, PART, PART, PART) -> A;
        Deinterleave2 = "vector.deinterleave2" | "experimental.vector.deinterleave2" [Vector] (A) -> PARTS;
        Deinterleave3 = "vector.deinterleave3" [Vector] (A) -> PARTS;
        Deinterleave4 = "vector.deinterleave4" [Vector] (A) -> PARTS;
        Deinterleave5 = "vector.deinterleave5" [Vector] (A) -> PARTS;
        Deinterleave6 = "vector.deinterleave6" [Vector] (A) -> PARTS;
        Deinterleave7 = "vector.deinterleave7" [Vector] (A) -> PARTS;
        Deinterleave8 = "vector.deinterleave8" [Vector] (A) -> PARTS;
        StepVector = "stepvector" | "experimental.stepvector" [IntVector] () -> A;
        Compress = "experimental.vector.compress" [Vector] (A, BOOLS, A) -> A;
        ExtractLastActive = "experimental.vector.extract.last.active" [Vector] (A, BOOLS, ELEMENT) -> ELEMENT;
        CttzElements = "experimental.cttz.elts" [Int, IntVector] (B, IMM1) -> A;
        Match = "experimental.vector.match" [IntVector, IntVector] (A, B, BOOLS) -> BOOLS;
        ActiveLaneMask = "get.active.lane.mask" [BoolVector, Int] (B, B) -> A;
        ReadAfterWriteMask = "loop.dependence.raw.mask" [BoolVector] (FLAT_PTR, FLAT_PTR, IMM64) -> A;
        WriteAfterReadMask = "loop.dependence.war.mask" [BoolVector] (FLAT_PTR, FLAT_PTR, IMM64) -> A;
    }

    /// Copies and fills. The last argument says whether one is volatile.
    Transfer {
        Memcpy = "memcpy" [Pointer, Pointer, Int] (A, B, C, IMM1) -> VOID;
        MemcpyInline = "memcpy.inline" [Pointer, Pointer, Int] (A, B, C, IMM1) -> VOID;
        Memmove = "memmove" [Pointer, Pointer, Int] (A, B, C, IMM1) -> VOID;
        Memset = "memset" [Pointer, Int] (A, I8, B, IMM1) -> VOID;
        MemsetInline = "memset.inline" [Pointer, Int] (A, I8, B, IMM1) -> VOID;
        MemsetPattern = "experimental.memset.pattern" [Pointer, Any, Int] (A, B, C, IMM1) -> VOID;
    }

    /// Accesses of the elements that a mask chooses.
    Masked {
        MaskedLoad = "masked.load" [Vector, Pointer] (B, BOOLS, A) -> A;
        MaskedStore = "masked.store" [Vector, Pointer] (A, B, BOOLS) -> VOID;
        Gather = "masked.gather" [Vector, PointerVector] (B, BOOLS, A) -> A;
        Scatter = "masked.scatter" [Vector, PointerVector] (A, B, BOOLS) -> VOID;
        ExpandLoad = "masked.expandload" [Vector] (POINTER, BOOLS, A) -> A;
        CompressStore = "masked.compressstore" [Vector] (A, POINTER, BOOLS) -> VOID;
        HistogramAdd = "experimental.vector.histogram.add" [PointerVector, Int] (A, B, BOOLS) -> VOID;
        HistogramAddSat = "experimental.vector.histogram.uadd.sat" [PointerVector, Int] (A, B, BOOLS) -> VOID;
        HistogramMax = "experimental.vector.histogram.umax" [PointerVector, Int] (A, B, BOOLS) -> VOID;
        HistogramMin = "experimental.vector.histogram.umin" [PointerVector, Int] (A, B, BOOLS) -> VOID;
    }

    /// Accesses through a buffer resource. After it come any index, two offsets, any format, and the cache policy.
    Buffer {
        MakeResource = "amdgcn.make.buffer.rsrc" [Pointer, Pointer] (B, I16, INTEGER, I32) -> A;
        ScalarBufferLoad = "amdgcn.s.buffer.load" [Any] (V4I32, I32, IMM32) -> A;
        RawLoad = "amdgcn.raw.ptr.buffer.load" [Any] (RESOURCE, I32, I32, IMM32) -> A;
        RawAtomicLoad = "amdgcn.raw.ptr.atomic.buffer.load" [Any] (RESOURCE, I32, I32, IMM32) -> A;
        RawLoadFormat = "amdgcn.raw.ptr.buffer.load.format" [Any] (RESOURCE, I32, I32, IMM32) -> A;
        RawStore = "amdgcn.raw.ptr.buffer.store" [Any] (A, RESOURCE, I32, I32, IMM32) -> VOID;
        RawStoreFormat = "amdgcn.raw.ptr.buffer.store.format" [Any] (A, RESOURCE, I32, I32, IMM32) -> VOID;
        RawLoadTyped = "amdgcn.raw.ptr.tbuffer.load" [Any] (RESOURCE, I32, I32, IMM32, IMM32) -> A;
        RawStoreTyped = "amdgcn.raw.ptr.tbuffer.store" [Any] (A, RESOURCE, I32, I32, IMM32, IMM32) -> VOID;
        RawCmpSwap = "amdgcn.raw.ptr.buffer.atomic.cmpswap" [Int] (A, A, RESOURCE, I32, I32, IMM32) -> A;
        RawSwap = "amdgcn.raw.ptr.buffer.atomic.swap" [Any] (A, RESOURCE, I32, I32, IMM32) -> A;
        RawAdd = "amdgcn.raw.ptr.buffer.atomic.add" [Int] (A, RESOURCE, I32, I32, IMM32) -> A;
        RawSub = "amdgcn.raw.ptr.buffer.atomic.sub" [Int] (A, RESOURCE, I32, I32, IMM32) -> A;
        RawSMin = "amdgcn.raw.ptr.buffer.atomic.smin" [Int] (A, RESOURCE, I32, I32, IMM32) -> A;
        RawUMin = "amdgcn.raw.ptr.buffer.atomic.umin" [Int] (A, RESOURCE, I32, I32, IMM32) -> A;
        RawSMax = "amdgcn.raw.ptr.buffer.atomic.smax" [Int] (A, RESOURCE, I32, I32, IMM32) -> A;
        RawUMax = "amdgcn.raw.ptr.buffer.atomic.umax" [Int] (A, RESOURCE, I32, I32, IMM32) -> A;
        RawAnd = "amdgcn.raw.ptr.buffer.atomic.and" [Int] (A, RESOURCE, I32, I32, IMM32) -> A;
        RawOr = "amdgcn.raw.ptr.buffer.atomic.or" [Int] (A, RESOURCE, I32, I32, IMM32) -> A;
        RawXor = "amdgcn.raw.ptr.buffer.atomic.xor" [Int] (A, RESOURCE, I32, I32, IMM32) -> A;
        RawInc = "amdgcn.raw.ptr.buffer.atomic.inc" [Int] (A, RESOURCE, I32, I32, IMM32) -> A;
        RawDec = "amdgcn.raw.ptr.buffer.atomic.dec" [Int] (A, RESOURCE, I32, I32, IMM32) -> A;
        RawFAdd = "amdgcn.raw.ptr.buffer.atomic.fadd" [Floats] (A, RESOURCE, I32, I32, IMM32) -> A;
        RawFMin = "amdgcn.raw.ptr.buffer.atomic.fmin" [Floats] (A, RESOURCE, I32, I32, IMM32) -> A;
        RawFMax = "amdgcn.raw.ptr.buffer.atomic.fmax" [Floats] (A, RESOURCE, I32, I32, IMM32) -> A;
        StructLoad = "amdgcn.struct.ptr.buffer.load" [Any] (RESOURCE, I32, I32, I32, IMM32) -> A;
        StructAtomicLoad = "amdgcn.struct.ptr.atomic.buffer.load" [Any] (RESOURCE, I32, I32, I32, IMM32) -> A;
        StructLoadFormat = "amdgcn.struct.ptr.buffer.load.format" [Any] (RESOURCE, I32, I32, I32, IMM32) -> A;
        StructStore = "amdgcn.struct.ptr.buffer.store" [Any] (A, RESOURCE, I32, I32, I32, IMM32) -> VOID;
        StructStoreFormat = "amdgcn.struct.ptr.buffer.store.format" [Any] (A, RESOURCE, I32, I32, I32, IMM32) -> VOID;
        StructLoadTyped = "amdgcn.struct.ptr.tbuffer.load" [Any] (RESOURCE, I32, I32, I32, IMM32, IMM32) -> A;
        StructStoreTyped = "amdgcn.struct.ptr.tbuffer.store" [Any] (A, RESOURCE, I32, I32, I32, IMM32, IMM32) -> VOID;
        StructCmpSwap = "amdgcn.struct.ptr.buffer.atomic.cmpswap" [Int] (A, A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructSwap = "amdgcn.struct.ptr.buffer.atomic.swap" [Any] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructAdd = "amdgcn.struct.ptr.buffer.atomic.add" [Int] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructSub = "amdgcn.struct.ptr.buffer.atomic.sub" [Int] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructSMin = "amdgcn.struct.ptr.buffer.atomic.smin" [Int] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructUMin = "amdgcn.struct.ptr.buffer.atomic.umin" [Int] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructSMax = "amdgcn.struct.ptr.buffer.atomic.smax" [Int] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructUMax = "amdgcn.struct.ptr.buffer.atomic.umax" [Int] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructAnd = "amdgcn.struct.ptr.buffer.atomic.and" [Int] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructOr = "amdgcn.struct.ptr.buffer.atomic.or" [Int] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructXor = "amdgcn.struct.ptr.buffer.atomic.xor" [Int] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructInc = "amdgcn.struct.ptr.buffer.atomic.inc" [Int] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructDec = "amdgcn.struct.ptr.buffer.atomic.dec" [Int] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructFAdd = "amdgcn.struct.ptr.buffer.atomic.fadd" [Floats] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructFMin = "amdgcn.struct.ptr.buffer.atomic.fmin" [Floats] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
        StructFMax = "amdgcn.struct.ptr.buffer.atomic.fmax" [Floats] (A, RESOURCE, I32, I32, I32, IMM32) -> A;
    }

    /// Transposing reads of LDS, and loads into it. Those take the source, the place in LDS, the bytes for each lane,
    /// for a buffer any index and two offsets, an offset for both sides, and the cache policy.
    Lds {
        ReadTransposed4 = "amdgcn.ds.read.tr4.b64" [Any] (LDS_PTR) -> A;
        ReadTransposed6 = "amdgcn.ds.read.tr6.b96" [Any] (LDS_PTR) -> A;
        ReadTransposed8 = "amdgcn.ds.read.tr8.b64" [Any] (LDS_PTR) -> A;
        ReadTransposed16 = "amdgcn.ds.read.tr16.b64" [Any] (LDS_PTR) -> A;
        LoadToLds = "amdgcn.load.to.lds" [Pointer] (A, LDS_PTR, IMM32, IMM32, IMM32) -> VOID;
        GlobalLoadLds = "amdgcn.global.load.lds" [] (GLOBAL_PTR, LDS_PTR, IMM32, IMM32, IMM32) -> VOID;
        RawLoadLds = "amdgcn.raw.ptr.buffer.load.lds" [] (RESOURCE, LDS_PTR, IMM32, I32, I32, IMM32, IMM32) -> VOID;
        StructLoadLds = "amdgcn.struct.ptr.buffer.load.lds" [] (RESOURCE, LDS_PTR, IMM32, I32, I32, I32, IMM32, IMM32) -> VOID;

        // The program waits for these itself, with the last two.
        AsyncLoadToLds = "amdgcn.load.async.to.lds" [Pointer] (A, LDS_PTR, IMM32, IMM32, IMM32) -> VOID;
        AsyncGlobalLoadLds = "amdgcn.global.load.async.lds" [] (GLOBAL_PTR, LDS_PTR, IMM32, IMM32, IMM32) -> VOID;
        AsyncRawLoadLds = "amdgcn.raw.ptr.buffer.load.async.lds" [] (RESOURCE, LDS_PTR, IMM32, I32, I32, IMM32, IMM32) -> VOID;
        AsyncStructLoadLds = "amdgcn.struct.ptr.buffer.load.async.lds" [] (RESOURCE, LDS_PTR, IMM32, I32, I32, I32, IMM32, IMM32) -> VOID;
        AsyncMark = "amdgcn.asyncmark" [] () -> VOID;
        WaitAsyncMark = "amdgcn.wait.asyncmark" [] (IMM16) -> VOID;
    }

    /// Hints and questions for an optimiser. The parser drops the size that lifetime markers had before LLVM 22.
    Hint {
        ObjectSize = "objectsize" [Int, Pointer] (B, IMM1, IMM1, IMM1) -> A;
        LaunderInvariantGroup = "launder.invariant.group" [Pointer] (A) -> A;
        StripInvariantGroup = "strip.invariant.group" [Pointer] (A) -> A;
        LifetimeStart = "lifetime.start" [Pointer] (A) -> VOID;
        LifetimeEnd = "lifetime.end" [Pointer] (A) -> VOID;
        StackSave = "stacksave" [Pointer] () -> A;
        StackRestore = "stackrestore" [Pointer] (A) -> VOID;
        Assume = "assume" [] (I1) -> VOID;
        Expect = "expect" | "expect.with.probability" [Ints] (A, A) -> A;
        IsConstant = "is.constant" [Any] (A) -> I1;
        ArithmeticFence = "arithmetic.fence" [Floats] (A) -> A;
    }

    /// What the dispatch tells a kernel.
    Launch {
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
        WaveId = "amdgcn.wave.id" [] () -> I32;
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
        IsShared = "amdgcn.is.shared" [] (FLAT_PTR) -> I1;
        IsPrivate = "amdgcn.is.private" [] (FLAT_PTR) -> I1;
    }

    /// Synchronisation, traps, clocks and the wave's state.
    Control {
        Trap = "trap" | "ubsantrap" [] () -> VOID;
        DebugTrap = "debugtrap" [] () -> VOID;
        Barrier = "amdgcn.s.barrier" [] () -> VOID;
        BarrierSignal = "amdgcn.s.barrier.signal" [] (IMM32) -> VOID;
        BarrierWait = "amdgcn.s.barrier.wait" [] (IMM16) -> VOID;
        WaveBarrier = "amdgcn.wave.barrier" [] () -> VOID;
        SchedBarrier = "amdgcn.sched.barrier" [] (IMM32) -> VOID;
        SchedGroupBarrier = "amdgcn.sched.group.barrier" [] (IMM32, IMM32, IMM32) -> VOID;
        IglpOpt = "amdgcn.iglp.opt" [] (IMM32) -> VOID;
        Waitcnt = "amdgcn.s.waitcnt" [] (IMM32) -> VOID;
        WaitLoads = "amdgcn.s.wait.loadcnt" [] (IMM16) -> VOID;
        WaitStores = "amdgcn.s.wait.storecnt" [] (IMM16) -> VOID;
        WaitLds = "amdgcn.s.wait.dscnt" [] (IMM16) -> VOID;
        WaitScalars = "amdgcn.s.wait.kmcnt" [] (IMM16) -> VOID;
        WaitExports = "amdgcn.s.wait.expcnt" [] (IMM16) -> VOID;
        WaitSamples = "amdgcn.s.wait.samplecnt" [] (IMM16) -> VOID;
        WaitRays = "amdgcn.s.wait.bvhcnt" [] (IMM16) -> VOID;
        Sleep = "amdgcn.s.sleep" [] (IMM32) -> VOID;
        MemTime = "amdgcn.s.memtime" [] () -> I64;
        MemRealTime = "amdgcn.s.memrealtime" [] () -> I64;
        GetReg = "amdgcn.s.getreg" [] (IMM32) -> I32;
        EndPgm = "amdgcn.endpgm" [] () -> VOID;
        SetReg = "amdgcn.s.setreg" [] (IMM32, I32) -> VOID;
        SetPriority = "amdgcn.s.setprio" [] (IMM16) -> VOID;
        SetHalt = "amdgcn.s.sethalt" [] (IMM32) -> VOID;
        Nop = "amdgcn.s.nop" [] (IMM16) -> VOID;
        SendMessage = "amdgcn.s.sendmsg" [] (IMM32, I32) -> VOID;
        SendMessageHalt = "amdgcn.s.sendmsghalt" [] (IMM32, I32) -> VOID;
        SendMessageForResult = "amdgcn.s.sendmsg.rtn" [Int] (IMM32) -> A;
        SleepVariable = "amdgcn.s.sleep.var" [] (I32) -> VOID;
        TraceConstant = "amdgcn.s.ttracedata.imm" [] (IMM16) -> VOID;
        TraceData = "amdgcn.s.ttracedata" [] (I32) -> VOID;
        IncPerfLevel = "amdgcn.s.incperflevel" [] (IMM32) -> VOID;
        DecPerfLevel = "amdgcn.s.decperflevel" [] (IMM32) -> VOID;
        GetPc = "amdgcn.s.getpc" [] () -> I64;
        DcacheInv = "amdgcn.s.dcache.inv" [] () -> VOID;
        DcacheInvVol = "amdgcn.s.dcache.inv.vol" [] () -> VOID;
        DcacheWb = "amdgcn.s.dcache.wb" [] () -> VOID;
        DcacheWbVol = "amdgcn.s.dcache.wb.vol" [] () -> VOID;
        WbInvL1 = "amdgcn.buffer.wbinvl1" [] () -> VOID;
        WbInvL1Vol = "amdgcn.buffer.wbinvl1.vol" [] () -> VOID;
        DsAppend = "amdgcn.ds.append" [Pointer] (A, IMM1) -> I32;
        DsConsume = "amdgcn.ds.consume" [Pointer] (A, IMM1) -> I32;
        BitReplicate = "amdgcn.s.bitreplicate" [] (I32) -> I64;
        QuadMask = "amdgcn.s.quadmask" [Int, Int] (B) -> A;
        WholeQuadMask = "amdgcn.s.wqm" [Int, Int] (B) -> A;
    }

    /// The clocks that every target has, by whatever means.
    Clock {
        ReadCycleCounter = "readcyclecounter" [] () -> I64;
        ReadSteadyCounter = "readsteadycounter" [] () -> I64;
    }

    /// The rounding mode, the denormal modes and the exception flags.
    FloatEnvironment {
        GetRounding = "get.rounding" | "flt.rounds" [] () -> I32;
        SetRounding = "set.rounding" [] (I32) -> VOID;
        GetFpEnv = "get.fpenv" [Int] () -> A;
        SetFpEnv = "set.fpenv" [Int] (A) -> VOID;
        GetFpMode = "get.fpmode" [Int] () -> A;
    }

    /// Operations across the lanes of a wave.
    Wave {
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
        MovDpp8 = "amdgcn.mov.dpp8" [Any] (A, IMM32) -> A;
        Permlane16 = "amdgcn.permlane16" [Any] (A, A, I32, I32, IMM1, IMM1) -> A;
        PermlaneX16 = "amdgcn.permlanex16" [Any] (A, A, I32, I32, IMM1, IMM1) -> A;
        Permlane16Variable = "amdgcn.permlane16.var" [] (I32, I32, I32, IMM1, IMM1) -> I32;
        PermlaneX16Variable = "amdgcn.permlanex16.var" [] (I32, I32, I32, IMM1, IMM1) -> I32;
        Permlane64 = "amdgcn.permlane64" [Any] (A) -> A;
        WaveShuffle = "amdgcn.wave.shuffle" [Any] (A, I32) -> A;
        Permlane16Swap = "amdgcn.permlane16.swap" [] (I32, I32, IMM1, IMM1) -> TWO_I32;
        Permlane32Swap = "amdgcn.permlane32.swap" [] (I32, I32, IMM1, IMM1) -> TWO_I32;
        SetInactive = "amdgcn.set.inactive" [Any] (A, A) -> A;
        WholeWave = "amdgcn.strict.wwm" | "amdgcn.wwm" [Any] (A) -> A;
    }

    /// Reductions over the active lanes. The last argument suggests a method.
    WaveReduction {
        WaveAdd = "amdgcn.wave.reduce.add" [Int] (A, IMM32) -> A;
        WaveSub = "amdgcn.wave.reduce.sub" [Int] (A, IMM32) -> A;
        WaveSMin = "amdgcn.wave.reduce.min" [Int] (A, IMM32) -> A;
        WaveSMax = "amdgcn.wave.reduce.max" [Int] (A, IMM32) -> A;
        WaveUMin = "amdgcn.wave.reduce.umin" [Int] (A, IMM32) -> A;
        WaveUMax = "amdgcn.wave.reduce.umax" [Int] (A, IMM32) -> A;
        WaveAnd = "amdgcn.wave.reduce.and" [Int] (A, IMM32) -> A;
        WaveOr = "amdgcn.wave.reduce.or" [Int] (A, IMM32) -> A;
        WaveXor = "amdgcn.wave.reduce.xor" [Int] (A, IMM32) -> A;
        WaveFAdd = "amdgcn.wave.reduce.fadd" [Float] (A, IMM32) -> A;
        WaveFSub = "amdgcn.wave.reduce.fsub" [Float] (A, IMM32) -> A;
        WaveFMin = "amdgcn.wave.reduce.fmin" [Float] (A, IMM32) -> A;
        WaveFMax = "amdgcn.wave.reduce.fmax" [Float] (A, IMM32) -> A;
    }
}
