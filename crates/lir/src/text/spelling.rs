//! The words and the defaults of the text form, which the printer and the parser share.

use wavelift_abi::{Input, RegisterFile};
use wavelift_ir::{Align, Scope, Unroll};
use wavelift_isa::{Atomic, Reg};
use wavelift_text::Spellings;

use crate::access::{BufferKind, Space, Stability};
use crate::facts::{Facts, Variance};
use crate::op::Relation::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
use crate::op::Sign::{self, Signed, Unsigned};
use crate::op::{Op, Wave};

/// The operations whose name says all that there is to say of them.
pub const PLAIN_OPS: Spellings<Op> = Spellings {
    what: "an operation",
    words: &[
        (Op::Add, "add"),
        (Op::Sub, "sub"),
        (Op::Mul, "mul"),
        (Op::ShortMul, "mul24"),
        (Op::MulHigh(Unsigned), "umul-high"),
        (Op::MulHigh(Signed), "smul-high"),
        (Op::And, "and"),
        (Op::Or, "or"),
        (Op::Xor, "xor"),
        (Op::Shl, "shl"),
        (Op::Shr(Unsigned), "lshr"),
        (Op::Shr(Signed), "ashr"),
        (Op::Min(Unsigned), "umin"),
        (Op::Min(Signed), "smin"),
        (Op::Max(Unsigned), "umax"),
        (Op::Max(Signed), "smax"),
        (Op::FunnelRight, "fshr"),
        (Op::Halves, "pack-halves"),
        (Op::CountOnes, "ctpop"),
        (Op::LeadingZeros, "ctlz"),
        (Op::TrailingZeros, "cttz"),
        (Op::ReverseBits, "bitreverse"),
        (Op::Select, "select"),
        (Op::Compare(Equal), "cmp.eq"),
        (Op::Compare(Unequal), "cmp.ne"),
        (Op::Compare(Less(Unsigned)), "cmp.ult"),
        (Op::Compare(AtMost(Unsigned)), "cmp.ule"),
        (Op::Compare(Greater(Unsigned)), "cmp.ugt"),
        (Op::Compare(AtLeast(Unsigned)), "cmp.uge"),
        (Op::Compare(Less(Signed)), "cmp.slt"),
        (Op::Compare(AtMost(Signed)), "cmp.sle"),
        (Op::Compare(Greater(Signed)), "cmp.sgt"),
        (Op::Compare(AtLeast(Signed)), "cmp.sge"),
        (Op::Element, "element"),
        (Op::Compare64(Equal), "cmp64.eq"),
        (Op::Compare64(Unequal), "cmp64.ne"),
        (Op::Compare64(Less(Unsigned)), "cmp64.ult"),
        (Op::Compare64(AtMost(Unsigned)), "cmp64.ule"),
        (Op::Compare64(Greater(Unsigned)), "cmp64.ugt"),
        (Op::Compare64(AtLeast(Unsigned)), "cmp64.uge"),
        (Op::Compare64(Less(Signed)), "cmp64.slt"),
        (Op::Compare64(AtMost(Signed)), "cmp64.sle"),
        (Op::Compare64(Greater(Signed)), "cmp64.sgt"),
        (Op::Compare64(AtLeast(Signed)), "cmp64.sge"),
        (Op::Add64, "add64"),
        (Op::Sub64, "sub64"),
        (Op::Shl64, "shl64"),
        (Op::Shr64(Unsigned), "lshr64"),
        (Op::Shr64(Signed), "ashr64"),
        (Op::MulWide(Unsigned), "umul-wide"),
        (Op::MulWide(Signed), "smul-wide"),
        (Op::PreferScalar, "prefer-scalar"),
        (Op::PerLane, "per-lane"),
        (Op::FirstLane, "first-lane"),
        (Op::ReadLane, "read-lane"),
        (Op::Wave(Wave::Ballot), "ballot"),
        (Op::SetInactive, "set-inactive"),
        (Op::EnterWholeWave, "enter-whole-wave"),
        (Op::LeaveWholeWave, "leave-whole-wave"),
        (Op::LaneId, "lane-id"),
        (Op::WaveId, "wave-id"),
        (Op::Aperture(Reg::SHARED_BASE), "aperture.lds"),
        (Op::Aperture(Reg::PRIVATE_BASE), "aperture.private"),
        (Op::StaticLdsSize, "static-lds-size"),
        (Op::FrameSize, "frame-size"),
        (Op::RaiseStack, "raise-stack"),
        (Op::Fence, "fence"),
    ],
};

pub const SIGNS: Spellings<Sign> = Spellings { what: "a sign", words: &[(Unsigned, "u"), (Signed, "s")] };

pub const DIMENSIONS: Spellings<u8> = Spellings { what: "a dimension", words: &[(0, "x"), (1, "y"), (2, "z")] };

pub const FILES: Spellings<RegisterFile> =
    Spellings { what: "a register file", words: &[(RegisterFile::Scalar, "sgpr"), (RegisterFile::Vector, "vgpr")] };

/// The inputs that an [`Op::Input`] can read. The others belong to the prologue, or to [`Op::WorkItemId`].
pub const INPUTS: Spellings<Input> = Spellings {
    what: "an input",
    words: &[
        (Input::KernargPtr, "kernarg-ptr"),
        (Input::DispatchPtr, "dispatch-ptr"),
        (Input::QueuePtr, "queue-ptr"),
        (Input::DispatchId, "dispatch-id"),
        (Input::ImplicitArgPtr, "implicit-arg-ptr"),
        (Input::StackPointer, "stack-pointer"),
        (Input::WorkGroupIdX, "work-group-id-x"),
        (Input::WorkGroupIdY, "work-group-id-y"),
        (Input::WorkGroupIdZ, "work-group-id-z"),
        (Input::ImplicitBufferPtr, "implicit-buffer-ptr"),
    ],
};

pub const SPACES: Spellings<Space> = Spellings {
    what: "an address space",
    words: &[
        (Space::Global, "global"),
        (Space::Flat, "flat"),
        (Space::Lds, "lds"),
        (Space::Private, "private"),
        (Space::Buffer, "buffer"),
    ],
};

/// [`Stability::Plain`] has no word.
pub const STABILITIES: Spellings<Stability> = Spellings {
    what: "a stability",
    words: &[(Stability::Invariant, "invariant"), (Stability::Unwritten, "unwritten"), (Stability::Ordered, "ordered")],
};

/// [`BufferKind::Bytes`] has no word.
pub const BUFFER_KINDS: Spellings<BufferKind> = Spellings {
    what: "a kind of buffer access",
    words: &[(BufferKind::Formatted, "formatted"), (BufferKind::Scalar, "scalar")],
};

pub const SCOPES: Spellings<Scope> = Spellings {
    what: "a scope",
    words: &[
        (Scope::SingleThread, "singlethread"),
        (Scope::Wavefront, "wavefront"),
        (Scope::Workgroup, "workgroup"),
        (Scope::Cluster, "cluster"),
        (Scope::Agent, "agent"),
        (Scope::System, "system"),
    ],
};

pub const ATOMICS: Spellings<Atomic> = Spellings {
    what: "an atomic operation",
    words: &[
        (Atomic::Swap, "swap"),
        (Atomic::CompareSwap, "cmpswap"),
        (Atomic::Add, "add"),
        (Atomic::Sub, "sub"),
        (Atomic::ReverseSub, "rsub"),
        (Atomic::ClampedSub, "sub-clamp"),
        (Atomic::ConditionalSub, "cond-sub"),
        (Atomic::SignedMin, "smin"),
        (Atomic::UnsignedMin, "umin"),
        (Atomic::SignedMax, "smax"),
        (Atomic::UnsignedMax, "umax"),
        (Atomic::And, "and"),
        (Atomic::Or, "or"),
        (Atomic::Xor, "xor"),
        (Atomic::Inc, "inc"),
        (Atomic::Dec, "dec"),
        (Atomic::FloatAdd, "fadd"),
        (Atomic::PackedHalfAdd, "pk-fadd"),
        (Atomic::FloatMin, "fmin"),
        (Atomic::FloatMax, "fmax"),
    ],
};

pub const VARIANCES: Spellings<Variance> = Spellings {
    what: "a variance",
    words: &[(Variance::Scalar, "scalar"), (Variance::Uniform, "uniform"), (Variance::Divergent, "divergent")],
};

/// The highest work-item id, where the text gives none.
pub const DEFAULT_MAX_ID: u16 = 1023;

/// The alignment of an access, where the text gives none.
pub fn default_align(bytes: u8) -> Align {
    Align::covering(bytes.min(4).into())
}

/// The sign bits of a value with these zeros, where the text gives none.
pub fn default_sign_bits(implied: Facts, zeros: u32) -> u8 {
    implied.sign_bits.max(zeros.leading_ones() as u8)
}

pub const UNROLL_HINTS: Spellings<Unroll> = Spellings { what: "a count or a hint", words: &Unroll::WORDS };

/// As attributes of a call.
pub fn passed_input_word(input: Input) -> &'static str {
    if input == Input::WorkItemIdX { "work-item-ids" } else { INPUTS.word(input) }
}
