//! The flags of instructions, and how the text spells them.

use crate::keyword::flag_spellings;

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
